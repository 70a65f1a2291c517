"""One key for 2 to 64 members. It does no I/O, and has had no review.

Member 1 starts, and 2n - 1 messages then go round the ring, each to the next member.
Every member gets the key on its second turn.

>>> from isokex import SecretKey
>>> from isokex.group import Member, Roster
>>> keys = [SecretKey.generate("x25519-ctidh512") for _ in range(2)]
>>> roster = Roster(key.public_key() for key in keys)
>>> ann, bob = (Member(key, roster) for key in keys)
>>> first = ann.start(scheme="x25519-ctidh512")
>>> second = bob.step(first.message)
>>> anns = ann.step(second.message, state=first.state)
>>> bob.step(anns.message, state=second.state).key.key == anns.key.key
True
"""

from ._native import GroupKey, Member, Message, Roster, State, Step

__all__ = ["GroupKey", "Member", "Message", "Roster", "State", "Step"]
