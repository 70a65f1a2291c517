"""Raw values and blinding."""

import io
import json
import os

import isokex
import pytest
from isokex import PublicKey, SecretKey, broken, hazmat
from isokex.hazmat import RawSecret


def test_raw_values_are_the_command_lines(cli, tmp_path):
    stream = os.urandom(20_000)
    source = io.BytesIO(stream)
    secret = RawSecret.generate("ctidh512", random=source.read)
    peer = SecretKey.generate("ctidh512").public_key()
    kem = broken.RawSecret.generate("sike-p434")
    ciphertext, shared = hazmat.encap(kem.public_key(), random=bytes)
    assert kem.decap(ciphertext) == shared
    secrets = [bytes([i] * 32) for i in range(1, 4)]
    passes, values = hazmat.ring("chs", secrets)

    ctidh = {"scheme": "ctidh512", "secret": bytes(secret)}
    cases = [
        (
            {**ctidh, "op": "sample", "random": stream},
            {"secret": bytes(secret), "used": source.tell()},
        ),
        ({**ctidh, "op": "public"}, {"public": secret.public_bytes()}),
        ({**ctidh, "op": "shared", "public": bytes(peer)}, {"shared": secret.shared(peer)}),
        (
            {
                "scheme": "sike-p434",
                "op": "encap",
                "public": kem.public_bytes(),
                "random": bytes(16),
            },
            {"ciphertext": ciphertext, "shared": shared},
        ),
        ({"scheme": "chs", "op": "ring", "secrets": secrets}, {"passes": passes, "shared": values}),
    ]
    requests = "\n".join(json.dumps(request, default=bytes.hex) for request, _ in cases)
    answers = [json.loads(line) for line in cli("raw", input=requests).splitlines()]
    assert answers == json.loads(json.dumps([answer for _, answer in cases], default=bytes.hex))


def test_blinding_commutes_with_agreement():
    alice, bob = (SecretKey.generate("ctidh512") for _ in range(2))
    factor, a, b = (
        RawSecret.generate("ctidh512"),
        RawSecret.from_key(alice),
        RawSecret.from_key(bob),
    )
    assert a == RawSecret.from_pem(alice.to_pem()) != b
    blinded = factor.blind(PublicKey.from_bytes("ctidh512", a.shared(bob.public_key())))
    assert bytes(blinded) == b.shared(factor.blind(alice.public_key()))
    with pytest.raises(isokex.UnsupportedError, match="blinding"):
        RawSecret.generate("hrss").blind(alice.public_key())


def test_a_failed_random_source_makes_no_key():
    def unplugged(_):
        raise OSError("unplugged")

    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(isokex.RandomError, match="unplugged") as caught:
        RawSecret.generate("ctidh512", random=unplugged)
    assert isinstance(caught.value.__cause__, OSError)
    with pytest.raises(isokex.RandomError, match="gave 5 bytes for 32"):
        RawSecret.generate("x25519", random=io.BytesIO(b"short").read)
    with pytest.raises(KeyboardInterrupt):
        RawSecret.generate("x25519", random=interrupted)
