"""Groups, alone and with the command line as a member."""

import pickle

import isokex
import pytest
from isokex import PublicKey, SecretKey, broken
from isokex.group import Member, Message, Roster, State

SMALL = broken.Parameters.from_json(broken.Parameters.generate(3, 64).to_json())


def group(scheme, count):
    keys = [SecretKey.generate(scheme) for _ in range(count)]
    roster = pickle.loads(pickle.dumps(Roster(key.public_key() for key in keys)))
    return [Member(key, roster) for key in keys]


@pytest.fixture
def members():
    return group("x25519", 3)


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
    assert all(key.is_fresh for key in keys) and len(keys[0].fingerprint) == 79
    assert keys[0].is_confirmed_by(2, 1, keys[2].confirmation(2, 1))
    assert all(state.is_finished for state in states.values())


def test_the_command_line_is_a_member(cli, tmp_path):
    mine = SecretKey.generate("x25519")
    roster = mine.public_key().to_pem() + cli("keygen -s x25519 -o cli.key")
    (tmp_path / "roster").write_text(roster)
    member = Member(mine, Roster(PublicKey.all_from_pem(roster)))
    first = member.start(scheme="x25519-ctidh512")
    (tmp_path / "1").write_text(first.message.to_text())
    assert not cli("group step -k cli.key --roster roster --state state 1 -o 2")
    last = member.step(Message.from_text((tmp_path / "2").read_bytes()), state=first.state)
    (tmp_path / "3").write_text(last.message.to_text())
    key = cli("group step -k cli.key --roster roster --state state 3")
    assert last.key.key.hex() == key.strip()


def test_a_replayed_pass_gives_the_last_member_no_key():
    ann, bob = group("x25519", 2)
    first = ann.start(scheme="x25519")
    second = bob.step(first.message)
    closing = ann.step(second.message, state=first.state).message
    assert closing.is_closing and not second.message.is_closing

    replayed = bob.step(first.message)
    assert (second.key, replayed.key, replayed.finished) == (None, None, None)
    for state, words in [(replayed.state, "another run"), (None, "out of order")]:
        with pytest.raises(isokex.GroupError, match=words):
            bob.step(closing, state=state)
    last = bob.step(closing, state=State.from_text(second.state.to_text()))
    assert last.key and last.finished.is_finished and last.message is None


@pytest.mark.parametrize(
    ("roster", "run", "lacking"),
    [
        ("x25519-ctidh512", "chs", "post-quantum"),
        ("x25519-ctidh512", "ctidh512", "classical"),
        ("ctidh512", "x25519", "post-quantum"),
    ],
)
def test_a_downgrade_must_be_asked_for(roster, run, lacking):
    ann, bob = group(roster, 2)
    first = ann.start(scheme=run)
    with pytest.raises(isokex.GroupError, match=f"downgrade.* lacks the {lacking}.*to accept"):
        bob.step(first.message)
    second = bob.step(first.message, scheme=run)
    anns = ann.step(second.message, state=first.state)
    assert bob.step(anns.message, state=second.state).key.key == anns.key.key


def test_a_start_is_repeated_only_given_its_state(members):
    first = members[0].start(scheme="chs")
    assert members[0].start(scheme="chs").message != first.message
    assert members[0].start(scheme="chs", state=first.state).message == first.message


def test_a_run_that_the_first_release_began_is_finished(fixtures):
    def read(name):
        return (fixtures.parent / "group_fixtures" / name).read_bytes()

    roster = Roster(PublicKey.all_from_pem(read("roster")))
    ann = Member(SecretKey.from_pem(read("1.key")), roster)
    key = ann.step(Message.from_text(read("a.2")), state=State.from_text(read("a.state1"))).key
    assert key.key.hex().encode() in read("result")
    assert key.fingerprint[:24].encode() in read("result")


@pytest.mark.parametrize(
    "mangle",
    [
        lambda text: 'PEER="' + text.replace("\n", "\\n") + '"',
        lambda text: text.replace("-----BEGIN", "- -----BEGIN").replace("-----END", "- -----END"),
        lambda text: text.replace("-----", "\u2014\u2014-"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_every_text_has_the_librarys_reader(members, mangle):
    key, step = SecretKey.generate("x25519"), members[0].start(scheme="chs")
    publics = [key.public_key(), SecretKey.generate("x25519").public_key()]
    assert SecretKey.from_pem(mangle(key.to_pem())) == key
    assert PublicKey.all_from_pem(mangle("".join(key.to_pem() for key in publics))) == publics
    assert Message.from_text(mangle(step.message.to_text())) == step.message
    assert State.from_text(mangle(step.state.to_text())).to_text() == step.state.to_text()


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
