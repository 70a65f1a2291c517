"""Long work lets other threads run, and fits in any thread."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from isokex import SecretKey, broken, hazmat


def test_the_gil_is_released():
    """With no forced switches, the main thread runs early only if the worker lets go."""
    key, events = SecretKey.generate("ctidh2048"), []

    def work():
        while len(events) < 50 and "main" not in events:
            key.agree(key.public_key())
            events.append("agreed")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        events.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert events[-1] == "agreed"


def test_a_small_stack_is_enough():
    def work():
        key = SecretKey.generate("ctidh2048")
        secrets = [b"\1\0\0\0"] * 2
        return key.agree(key.public_key()), hazmat.ring(parameters.scheme(), secrets)

    parameters = broken.Parameters.generate(2, 64)
    usual = threading.stack_size(128 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            key, (_, values) = pool.submit(work).result()
    finally:
        threading.stack_size(usual)
    assert len(key) == 32 and values[0] == values[1]
