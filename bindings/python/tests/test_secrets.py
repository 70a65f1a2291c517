"""No copy of a secret stays in memory or reaches an error."""

import os
import subprocess
import sys
from pathlib import Path

import isokex
import pytest
from isokex import PublicKey, SecretKey, broken, hazmat
from isokex.group import Member, Message, Roster, State

# The child gets a secret in `data`, uses it, wipes what it owns, and waits to be searched.
CHILD = """
import array, ctypes, mmap, sys
import isokex
from isokex import PublicKey, SecretKey, hazmat
from isokex.group import Member, Roster, State
from isokex.hazmat import RawSecret

SCHEME = "x25519-ctidh512"
data = bytearray(int(sys.argv[1]))
sys.stdin.buffer.raw.readinto(data)
owned = [data]

def own(value):
    owned.append(value)
    return value

def filled(buffer, step=1):
    view = memoryview(own(buffer)).cast("B")[::step]
    for i, byte in enumerate(data):
        view[i] = byte
    return view if step > 1 else buffer

def refused(read, value):
    try:
        read(value)
    except isokex.Error:
        return
    sys.exit("accepted")

exec(sys.argv[2])
for value in owned:
    if isinstance(value, (bytes, str)):
        ctypes.memset(id(value) + sys.getsizeof(value) - len(value) - 1, 0, len(value))
    else:
        view = memoryview(value).cast("B")
        view[:] = bytes(len(view))
print(flush=True)
sys.stdin.buffer.raw.read(1)
"""

KEY = SecretKey.from_seed("x25519-ctidh512", bytes(range(32)))
PEER = SecretKey.from_seed("x25519-ctidh512", bytes(32)).public_key()
STATE = Member(KEY, Roster([KEY.public_key(), PEER])).start(scheme="chs").state.to_text()
PEM, SEED = KEY.to_pem().encode(), bytes(range(100, 132))
FORMS = {
    "raw": bytes(KEY),
    "seed": SEED,
    "pem": PEM,
    "utf16": KEY.to_pem().encode("utf-16"),
    "state": STATE.encode(),
}
SECRETS = [
    bytes(KEY)[:32],
    bytes(KEY)[32:],
    PEM.splitlines()[1],
    STATE.encode().splitlines()[-3],
    SEED,
    bytes(SecretKey.from_seed("x25519", SEED)),
    KEY.agree(PEER),
    hazmat.RawSecret.from_key(KEY).shared(PEER),
]
AGREE = f"own(SecretKey.from_pem(data).agree(PublicKey.from_pem({PEER.to_pem()!r})))"
JOIN = f"""
peers = [PublicKey.from_pem({PEER.to_pem()!r}), SecretKey.generate(SCHEME).public_key()]
key = SecretKey.from_pem(data)
Member(key, Roster([key.public_key(), *peers]))
del key
"""


def copies(form, code):
    """How often the ends of the secrets occur in the child. Freeing overwrites their starts."""
    command = [sys.executable, "-c", CHILD, str(len(FORMS[form])), code]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        os.write(child.stdin.fileno(), FORMS[form])
        assert child.stdout.readline()
        count, process = 0, Path(f"/proc/{child.pid}")
        with open(process / "mem", "rb", 0) as memory:
            for line in (process / "maps").read_text().splitlines():
                addresses, mode, *_ = line.split()
                start, end = (int(address, 16) for address in addresses.split("-"))
                if mode.startswith("rw"):
                    content = os.pread(memory.fileno(), end - start, start)
                    count += sum(content.count(secret[-16:]) for secret in SECRETS)
    return count


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it reads a child through /proc")


@needs_proc
def test_the_search_finds_a_planted_copy():
    assert copies("pem", "kept = bytes(data)") > 0


@needs_proc
@pytest.mark.parametrize(
    ("form", "code"),
    [
        ("pem", "SecretKey.from_pem(data)"),
        ("pem", "SecretKey.from_pem(memoryview(data))"),
        ("pem", "SecretKey.from_pem(own(data.decode()))"),
        ("pem", "SecretKey.from_pem(filled(mmap.mmap(-1, len(data))))"),
        ("pem", "RawSecret.from_pem(filled(bytearray(2 * len(data)), 2))"),
        ("pem", "refused(PublicKey.from_pem, data)"),
        ("pem", AGREE),
        ("pem", JOIN),
        ("utf16", "SecretKey.from_pem(data)"),
        ("raw", "SecretKey.from_bytes(SCHEME, filled(array.array('H', bytes(len(data)))))"),
        ("raw", "own(SecretKey.from_bytes(SCHEME, own(bytes(data))).to_pem())"),
        ("raw", "own(RawSecret.from_bytes(SCHEME, data).to_bytes())"),
        ("raw", "hazmat.ring(SCHEME, [data, memoryview(data)])"),
        ("seed", "SecretKey.from_seed('x25519', data)"),
        ("seed", "RawSecret.generate('chs', random=lambda _: memoryview(data)).public_key()"),
        ("state", "own(State.from_text(data).to_text())"),
    ],
    ids=lambda value: value[:60],
)
def test_no_copy_stays(form, code):
    assert copies(form, code) == 0


@pytest.mark.parametrize("secret", ["c0ffee4242", '"c0ffee4242"', "4242c0ffee", "c0ffee4242\ud800"])
def test_no_error_quotes_an_argument(secret):
    for call in [
        SecretKey.generate,
        SecretKey.from_pem,
        PublicKey.all_from_pem,
        Message.from_text,
        State.from_text,
        Roster,
        KEY.agree,
        KEY.decap,
        isokex.select_backend,
        broken.Parameters.from_json,
        lambda text: SecretKey.from_bytes(text, b""),
        lambda text: broken.SecretKey.generate("sidh-p434", side=text),
        lambda text: hazmat.ring(text, []),
    ]:
        with pytest.raises((isokex.Error, TypeError, ValueError)) as caught:
            call(secret)
        assert "4242" not in str(caught.value)
