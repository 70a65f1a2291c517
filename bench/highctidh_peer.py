"""Plays the other party with highctidh, at the size given as the argument.

Each input line is a public key in hex. The answer is a fresh public key, the raw shared
curve, and the nanoseconds of CPU time that validation and agreement took.
"""

import sys
import time

from highctidh import ctidh  # type: ignore[import-not-found]


def main(size: int) -> None:
    library = ctidh(size)
    for line in sys.stdin:
        peer = library.public_key_from_hex(line.strip())
        secret = library.generate_secret_key()
        public = library.derive_public_key(secret)
        # `blind` is `dh` without the final hash. Like `dh`, it validates the key once.
        start = time.thread_time_ns()
        shared = library.blind(secret, peer)
        elapsed = time.thread_time_ns() - start
        print(bytes(public).hex(), bytes(shared).hex(), elapsed, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
