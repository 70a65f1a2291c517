"""What Python adds to an agreement, and what a second thread gains. Run `cargo xtask overhead`."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import isokex

# The agreements in one sample of each scheme.
COUNTS = {"x25519-ctidh2048": 1, "x25519-ctidh512": 2, "x25519": 200, "chs": 1000}
SAMPLES = 12


def measure(scheme: str, count: int, rust: "subprocess.Popen[str]") -> tuple[float, float, float]:
    """The best seconds of a sample: in Rust, in Python, and in each of two Python threads."""
    key = isokex.SecretKey.from_seed(scheme, bytes([1] * 32))
    peer = isokex.SecretKey.from_seed(scheme, bytes([2] * 32)).public_key()

    def agree(count: int) -> None:
        for _ in range(count):
            key.agree(peer, context=b"bench")

    samples = []
    assert rust.stdin and rust.stdout
    with ThreadPoolExecutor(2) as pool:
        for _ in range(SAMPLES):
            print(scheme, count, file=rust.stdin, flush=True)
            native, start = float(rust.stdout.readline()), time.perf_counter()
            agree(count)
            middle = time.perf_counter()
            list(pool.map(agree, [count, count]))
            samples.append((native, middle - start, time.perf_counter() - middle))
    native, one, two = map(min, zip(*samples))
    return native, one, two


def main() -> None:
    print(f"{isokex.backend()} back end, {os.cpu_count()} CPUs, load {os.getloadavg()[0]:.1f}")
    print(f"{'scheme':18}{'Rust, us':>12}{'Python, us':>12}{'overhead':>10}{'two threads':>13}")
    pipe = subprocess.PIPE
    with subprocess.Popen(sys.argv[1], stdin=pipe, stdout=pipe, text=True) as rust:
        for scheme, count in COUNTS.items():
            native, one, two = (seconds / count * 1e6 for seconds in measure(scheme, count, rust))
            ratios = f"{one / native - 1:10.1%}{2 * one / two:12.2f}x"
            print(f"{scheme:18}{native:12.1f}{one:12.1f}{ratios}")


if __name__ == "__main__":
    main()
