"""Groups, alone and with the command line as a member."""

import pickle

import isokex
import pytest
from isokex import PublicKey, SecretKey, broken
from isokex.group import Member, Message, Roster, State

SMALL = broken.Parameters.from_json(broken.Parameters.generate(3, 64).to_json())


@pytest.fixture
def members():
    keys = [SecretKey.generate("x25519") for _ in range(3)]
    roster = pickle.loads(pickle.dumps(Roster(key.public_key() for key in keys)))
    return [Member(key, roster) for key in keys]


@pytest.mark.parametrize(
    "scheme", ["ctidh512", broken.Parameters.p747().scheme(), SMALL.merged_scheme()], ids=str
)
def test_a_run_gives_one_key(members, scheme):
    step = members[0].start(scheme=scheme)
    states, keys = {1: step.state}, []
    while step.message:
        message = pickle.loads(pickle.dumps(step.message))
        number = message.recipient
        step = members[number - 1].step(message, scheme=scheme, state=states.get(number))
        states[number] = State.from_text((step.finished or step.state).to_text())
        keys += [step.key] if step.key else []
    assert keys == [keys[0]] * 3 and len(keys[0].key) == 32
    assert [key.is_fresh for key in keys] == [False, True, True]
    assert keys[0].is_confirmed_by(2, 1, keys[2].confirmation(2, 1))
    assert all(state.is_finished for state in states.values())


def test_the_command_line_is_a_member(cli, tmp_path):
    mine = SecretKey.generate("x25519")
    roster = mine.public_key().to_pem() + cli("keygen -s x25519 -o cli.key")
    (tmp_path / "roster").write_text(roster)
    member = Member(mine, Roster(PublicKey.all_from_pem(roster)))
    first = member.start(scheme="x25519-ctidh512")
    (tmp_path / "1").write_text(first.message.to_text())
    key = cli("group step -k cli.key --roster roster --state state 1 -o 2")
    last = member.step(Message.from_text((tmp_path / "2").read_bytes()), state=first.state)
    assert last.key.key.hex() == key.strip()


def test_refusals(members):
    message = members[0].start(scheme="x25519").message
    with pytest.raises(isokex.GroupError, match="misaddressed"):
        members[2].step(message)
    with pytest.raises(isokex.GroupError, match="another scheme"):
        members[1].step(message, scheme="chs")
    with pytest.raises(isokex.GroupError, match="truncated"):
        Message.from_text(message.to_text()[:-60])
    with pytest.raises(isokex.GroupError, match="group size"):
        Roster([])
    with pytest.raises(isokex.BrokenSchemeError, match="Parameters"):
        members[0].start(scheme="sidh-p747")
    with pytest.raises(isokex.BrokenSchemeError, match="Parameters"):
        members[1].step(members[0].start(scheme=SMALL.scheme()).message)
