"""Hazardous: blinding and bare operations, with no key derivation.

A raw shared value is not a key. It is not uniform, it binds neither party's public key,
and a peer can steer it. Hash it with your transcript.

>>> from isokex.hazmat import RawSecret
>>> a, b, c = (RawSecret.generate("ctidh512") for _ in range(3))
>>> c.shared(b.blind(a.public_key())) == b.shared(c.blind(a.public_key()))
True
"""

from ._native import RawSecret, encap, ring

__all__ = ["RawSecret", "encap", "ring"]
