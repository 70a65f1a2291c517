use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use getrandom::SysRng;

use super::{Error, GroupKey, Member, Message, RingScheme, Roster, State, Step, hazmat};
use crate::{PublicKey, Scheme, SecretKey};

fn keys(count: u8) -> Vec<SecretKey> {
    (0..count).map(|i| SecretKey::from_seed(Scheme::X25519, &[i; 32]).unwrap()).collect()
}

fn roster(keys: &[SecretKey]) -> Result<Roster, Error> {
    Roster::new(keys.iter().map(|key| key.public_key().clone()).collect())
}

/// A whole run, with the results of every turn.
struct Run {
    members: Vec<Member>,
    scheme: RingScheme,
    steps: Vec<Step>,
}

impl Run {
    fn new(keys: &[SecretKey], scheme: Scheme) -> Self {
        let (roster, scheme) = (roster(keys).unwrap(), scheme.try_into().unwrap());
        let members =
            Vec::from_iter(keys.iter().map(|key| Member::new(key, roster.clone()).unwrap()));
        let steps = vec![members[0].start(&scheme, None, &mut SysRng).unwrap()];
        let mut run = Self { members, scheme, steps };
        for turn in 1..=2 * keys.len() - 1 {
            let message = Message::from_text(&run.pass(turn).to_text()).unwrap();
            run.steps.push(run.step(turn, &message).unwrap());
        }
        run
    }

    fn pass(&self, number: usize) -> &Message {
        self.steps[number - 1].message.as_ref().unwrap()
    }

    /// Offers `message` to a turn's member, in the state that it had before that turn.
    fn step(&self, turn: usize, message: &Message) -> Result<Step, Error> {
        let earlier = turn.checked_sub(self.members.len());
        self.offer(turn, earlier.map(|earlier| &self.steps[earlier].state), message)
    }

    fn offer(&self, turn: usize, state: Option<&State>, message: &Message) -> Result<Step, Error> {
        let state = state.map(|state| State::from_text(&state.to_text()).unwrap());
        self.members[turn % self.members.len()].step(
            &self.scheme,
            state.as_ref(),
            message,
            &mut SysRng,
        )
    }

    fn keys(&self) -> Vec<&GroupKey> {
        self.steps.iter().filter_map(|step| step.key.as_ref()).collect()
    }
}

#[test]
fn every_size_of_group_agrees() {
    let sizes = [2, 3, 4, 9, 63, 64].map(|n| (n, Scheme::X25519));
    for (n, scheme) in sizes.into_iter().chain([(3, Scheme::X25519_CTIDH512)]) {
        let run = Run::new(&keys(n), scheme);
        let (keys, first) = (run.keys(), run.keys()[0]);
        assert_eq!(keys.len(), n.into());
        assert!(run.steps.last().unwrap().message.is_none());
        assert!(run.steps[..n.into()].iter().all(|step| step.key.is_none()));
        for key in &keys {
            assert_eq!((key.key(), key.fingerprint()), (first.key(), first.fingerprint()));
            assert_eq!(key.fingerprint().replace('-', "").len(), 64);
            assert!(key.is_confirmed_by(1, 2, &first.confirmation(1, 2)));
            assert!(!key.is_confirmed_by(2, 1, &first.confirmation(1, 2)));
        }
    }
}

#[test]
fn the_bare_ring_applies_every_secret_once() {
    use crate::hazmat::RawSecret;

    let scheme = Scheme::X25519.try_into().unwrap();
    let secrets = hazmat::random_secrets(&scheme, 5, &mut SysRng).unwrap();
    let maps = secrets.iter().map(|bytes| RawSecret::from_bytes(Scheme::X25519, bytes).unwrap());
    let all = maps.fold(None, |key, map| {
        Some(key.map_or_else(|| map.public_key(), |key| map.blind(&key)).unwrap())
    });
    let run = hazmat::exchange(&scheme, &secrets).unwrap();
    assert_eq!(run.shared, vec![all.unwrap().as_bytes().to_vec().into(); 5]);
}

#[test]
fn a_turn_taken_again_gives_the_same_results() {
    let run = Run::new(&keys(4), Scheme::X25519);
    let again = run.members[0].start(&run.scheme, Some(&run.steps[0].state), &mut SysRng).unwrap();
    assert_eq!(again.message, run.steps[0].message);
    for (turn, step) in run.steps.iter().enumerate().skip(1) {
        let again = run.offer(turn, Some(&step.state), run.pass(turn)).unwrap();
        assert_eq!(again.message, step.message);
        assert_eq!(again.key.as_ref().map(GroupKey::key), step.key.as_ref().map(GroupKey::key));
        if let Some(finished) = &step.finished {
            assert!(finished.is_finished() && !finished.to_text().contains("PRIVATE"));
            assert_eq!(
                run.offer(turn, Some(finished), run.pass(turn)).unwrap_err(),
                Error::Finished
            );
        }
    }
}

#[test]
fn every_changed_byte_and_every_cut_is_named() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let bytes = run.pass(3).to_bytes();
    for i in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[i] ^= 1;
        assert_eq!(Message::from_bytes(&altered), Err(Error::Altered), "byte {i}");
        assert_eq!(Message::from_bytes(&bytes[..i]), Err(Error::Truncated), "{i} bytes");
    }
    let text = run.pass(3).to_text();
    let (start, end) = (text.find("-----\n").unwrap() + 6, text.find("-----END").unwrap());
    for i in start..end - 1 {
        let (head, tail) = (&text[..i], &text[i + 1..]);
        assert_eq!(Message::from_text(head), Err(Error::Truncated));
        assert_eq!(Message::from_text(tail), Err(Error::Truncated));
        assert_eq!(Message::from_text(&format!("{head}\n{}", &text[end..])), Err(Error::Truncated));
        let other = if text[i..].starts_with('A') { 'B' } else { 'A' };
        assert_eq!(Message::from_text(&format!("{head}{other}{tail}")), Err(Error::Altered), "{i}");
    }
}

#[test]
fn the_mac_covers_every_field() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let changes: [fn(&mut Message); 6] = [
        |message| message.payload[0] ^= 1,
        |message| message.nonces[1][0] ^= 1,
        |message| message.scheme[0] ^= 1,
        |message| message.scheme_name = "ctidh512".into(),
        |message| message.tag[0] ^= 1,
        |message| (message.members, message.pass) = (4, 4),
    ];
    for change in changes {
        let mut forged = run.pass(3).clone();
        change(&mut forged);
        assert_eq!(run.step(3, &forged).unwrap_err(), Error::Altered);
    }
    let impostor =
        run.members[1].write(&run.scheme, 3, &run.pass(3).nonces, run.pass(3).payload.clone());
    assert_eq!(run.step(3, &impostor).unwrap_err(), Error::Altered);
}

#[test]
fn each_wrong_message_has_its_own_error() {
    let mut keys = keys(4);
    let (run, rerun) = (Run::new(&keys, Scheme::X25519), Run::new(&keys, Scheme::X25519));
    keys.swap(2, 3);
    let reordered = Run::new(&keys, Scheme::X25519);
    let refusal = |turn, message| run.step(turn, message).unwrap_err();
    assert_eq!(refusal(5, run.pass(4)), Error::Misaddressed { recipient: 1, member: 2 });
    assert_eq!(refusal(1, run.pass(5)), Error::OutOfOrder { pass: 5, early: true });
    assert_eq!(refusal(5, rerun.pass(5)), Error::OtherRun);
    assert_eq!(refusal(5, rerun.pass(1)), Error::OtherRun);
    assert_eq!(refusal(1, reordered.pass(1)), Error::OtherRoster);

    let offer = |state: &Step, message| run.offer(1, Some(&state.state), message).unwrap_err();
    assert_eq!(offer(&run.steps[5], run.pass(1)), Error::OutOfOrder { pass: 1, early: false });
    assert_eq!(offer(&run.steps[2], run.pass(5)), Error::ForeignState);
    let other = run.members[1].step(&RingScheme::default(), None, run.pass(1), &mut SysRng);
    assert!(matches!(other, Err(Error::OtherScheme { .. })));
    assert_eq!(
        run.members[1].start(&run.scheme, None, &mut SysRng).unwrap_err(),
        Error::NotFirst(2)
    );
}

#[test]
fn a_replay_never_yields_an_old_key() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let replayed = run.step(2, run.pass(2)).unwrap();
    assert!(replayed.key.is_none() && replayed.finished.is_none());
    let (waiting, closing) = (Some(&replayed.state), run.pass(5));
    assert_eq!(run.offer(5, waiting, closing).unwrap_err(), Error::OtherRun);
    assert_eq!(
        run.offer(5, None, closing).unwrap_err(),
        Error::OutOfOrder { pass: 5, early: true }
    );
    let closed = run.members[2].close(&replayed.state, &closing.payload);
    assert_eq!(closed.unwrap_err(), Error::Unconfirmed(2));

    // Member 1 checks its own nonce only, so it follows the fork; having done so, it takes no other.
    let forked = run.step(3, replayed.message.as_ref().unwrap()).unwrap();
    assert_ne!(forked.key.as_ref().unwrap().key(), run.keys()[0].key());
    assert_eq!(run.offer(3, Some(&forked.state), run.pass(3)).unwrap_err(), Error::OtherRun);

    let second = run.step(1, run.pass(1)).unwrap();
    assert_eq!(run.offer(1, Some(&second.state), run.pass(4)).unwrap_err(), Error::OtherRun);
}

#[test]
fn a_state_and_its_clones_give_one_key() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let fork = run.step(2, run.pass(2)).unwrap().message.unwrap();
    let (state, clone) = (&run.steps[0].state, run.steps[0].state.clone());
    let step = |state, message| run.members[0].step(&run.scheme, Some(state), message, &mut SysRng);
    let key = step(state, run.pass(3)).unwrap().key.unwrap();
    assert_eq!(step(&clone, &fork).unwrap_err(), Error::OtherRun);
    assert_eq!(step(&clone, run.pass(3)).unwrap().key.unwrap().key(), key.key());
}

#[test]
fn a_closing_message_must_confirm_the_key() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let Message { nonces, payload, .. } = run.pass(5).clone();
    assert!(run.pass(5).is_closing() && !run.pass(4).is_closing());
    for payload in [vec![], vec![0; 32], run.keys()[0].confirmation(2, 2)] {
        let message = run.members[1].write(&run.scheme, 5, &nonces, payload);
        assert_eq!(run.step(5, &message).unwrap_err(), Error::Unconfirmed(2));
    }
    let closed = run.members[2].close(&run.steps[2].state, &payload).unwrap();
    assert_eq!(closed.key.unwrap().key(), run.keys()[0].key());
    assert_eq!(run.members[1].close(&closed.state, &payload).unwrap_err(), Error::ForeignState);
}

#[test]
fn a_member_follows_no_scheme_that_is_weaker_than_the_roster() {
    use super::Protection::{Classical, PostQuantum};

    let (hybrid, x25519, ctidh) = (Scheme::X25519_CTIDH512, Scheme::X25519, Scheme::CTIDH512);
    for (of_roster, runs) in [
        (hybrid, [(hybrid, None), (Scheme::CHS, Some(PostQuantum)), (ctidh, Some(Classical))]),
        (x25519, [(hybrid, None), (Scheme::CHS, None), (ctidh, Some(Classical))]),
        (ctidh, [(hybrid, None), (x25519, Some(PostQuantum)), (Scheme::CTIDH511, None)]),
    ] {
        let keys = [1, 2].map(|i| SecretKey::from_seed(of_roster, &[i; 32]).unwrap());
        let [ann, bob] =
            keys.each_ref().map(|key| Member::new(key, roster(&keys).unwrap()).unwrap());
        for (of_run, lacking) in runs {
            let (scheme, found) = (RingScheme::try_from(of_run).unwrap(), of_run.name());
            let first = ann.start(&scheme, None, &mut SysRng).unwrap();
            let offer = first.message.unwrap();
            let refusal =
                lacking.map(|lacking| Error::Downgrade { roster: of_roster, found, lacking });
            assert_eq!(bob.follow(None, &offer).err(), refusal);

            // Bob may choose it all the same, and Ann is not asked again.
            let reply = bob.step(&scheme, None, &offer, &mut SysRng).unwrap().message.unwrap();
            assert_eq!(ann.follow(Some(&first.state), &reply).unwrap().name(), found);
        }
    }
}

#[test]
fn an_authentic_pass_with_an_invalid_curve_is_refused() {
    for (scheme, byte, reason) in [
        (Scheme::X25519, 1, crate::Error::LowOrder),
        (Scheme::CTIDH512, 0, crate::Error::BaseCurve),
        (Scheme::CTIDH512, 1, crate::Error::OrdinaryCurve),
    ] {
        let run = Run::new(&keys(3), scheme);
        let Message { nonces, mut payload, .. } = run.pass(3).clone();
        payload[..scheme.sizes().public].fill(0);
        payload[0] = byte;
        let message = run.members[2].write(&run.scheme, 3, &nonces, payload.clone());
        assert_eq!(run.step(3, &message).unwrap_err(), Error::InvalidCurve { sender: 3, reason });
        let short = run.members[2].write(&run.scheme, 3, &nonces, payload[1..].to_vec());
        assert_eq!(run.step(3, &short).unwrap_err(), Error::Altered);
    }
}

#[test]
fn a_message_survives_mail_and_chat() {
    let (run, rerun) = (Run::new(&keys(3), Scheme::X25519), Run::new(&keys(3), Scheme::X25519));
    let text = run.pass(2).to_text();
    let quoted = |text: &str| String::from_iter(text.lines().map(|line| format!("> {line}\r\n")));
    for changed in [
        quoted(&quoted(&text)),
        text.replace('\n', " "),
        format!("PASS=\"{}\"", text.replace('\n', "\\n")),
        text.replace("\n-----", "\n- -----"),
        text.replace("-----", "\u{2014}\u{2014}-").replace('\n', "\u{200b}\n\n\t"),
        text.replace("BEGIN ISOKEX GROUP", "begin\nIsokex Group").replace('\n', "=\r\n"),
        format!(
            "Your isokex group message:\n```\n{text}```\nOn Monday you wrote:\n{}",
            quoted(&run.pass(1).to_text())
        ),
    ] {
        assert_eq!(Message::from_text(&changed).as_ref(), Ok(run.pass(2)), "{changed}");
    }
    let html = Message::from_text(&text.replace('\n', "<br>\n")).unwrap_err();
    assert!(format!("{html}").contains("line 2 has \"<br>\", which is not base64 but HTML"));
    assert_eq!(Message::from_text(&(text + &rerun.pass(1).to_text())), Err(Error::SeveralRuns));
    assert_eq!(Message::from_text(&run.steps[0].state.to_text()), Err(Error::NoMessage));
}

#[test]
fn only_an_earlier_pass_may_be_cut() {
    let run = Run::new(&keys(3), Scheme::X25519);
    let [earlier, later] = [1, 2].map(|pass| run.pass(pass).to_text());
    let without = |text: &str, lines: core::ops::Range<usize>| {
        let kept = text.lines().enumerate().filter(|(i, _)| !lines.contains(i));
        String::from_iter(kept.map(|(_, line)| format!("> {line}\n")))
    };
    for lines in [3..99, 3..4] {
        let [cut_earlier, cut_later] = [&earlier, &later].map(|text| without(text, lines.clone()));
        for text in [format!("{later}{cut_earlier}"), format!("{cut_earlier}{later}")] {
            assert_eq!(Message::from_text(&text).as_ref(), Ok(run.pass(2)), "{text}");
        }
        for text in [format!("{cut_later}{earlier}"), format!("{earlier}{cut_later}")] {
            assert_eq!(Message::from_text(&text), Err(Error::Truncated), "{text}");
        }
    }
}

#[test]
fn a_roster_sees_through_the_encodings_of_chs() {
    let key = |real: u128, imaginary: u128| {
        PublicKey::from_bytes(Scheme::CHS, &[real, imaginary].map(u128::to_le_bytes).concat())
            .unwrap()
    };
    let with = |third| Roster::new(vec![key(5, 0), key(6, 7), third]);
    assert!(with(key(5, 1)).is_ok());
    let (p, top) = (u128::MAX >> 1, 1 << 127);
    for again in [key(5 + top, 0), key(5, top), key(5, p)] {
        assert_eq!(with(again), Err(Error::DuplicateMember { first: 1, second: 3 }));
    }
    for low in [key(0, 0), key(p, top)] {
        assert_eq!(
            with(low),
            Err(Error::InvalidMember { member: 3, reason: crate::Error::LowOrder })
        );
    }
}

#[test]
fn a_roster_is_of_distinct_keys_of_one_scheme() {
    let mut keys = keys(65);
    assert_eq!(roster(&keys), Err(Error::Size { min: 2, max: 64, found: 65 }));
    assert_eq!(roster(&keys[..1]), Err(Error::Size { min: 2, max: 64, found: 1 }));
    assert_eq!(Member::new(&keys[3], roster(&keys[..3]).unwrap()).unwrap_err(), Error::NotMember);
    keys[2] = keys[0].clone();
    assert_eq!(roster(&keys[..4]), Err(Error::DuplicateMember { first: 1, second: 3 }));
    keys[1] = SecretKey::generate(Scheme::CTIDH512, &mut SysRng).unwrap();
    assert!(matches!(roster(&keys[..2]), Err(Error::MixedRoster { member: 2, .. })));
    keys[0] = SecretKey::generate(Scheme::HRSS, &mut SysRng).unwrap();
    assert_eq!(roster(&keys[..2]), Err(Error::UnfitRoster(Scheme::HRSS)));
}

#[test]
fn the_confirmation_round_sends_two_laps_in_order() {
    use super::ConfirmationAction::{Done, Receive, Send};

    for n in [2, 3, 4, 7] {
        let run = Run::new(&keys(n as u8), Scheme::X25519);
        let key = run.keys()[0];
        let mut rounds = Vec::from_iter(run.members.iter().map(|m| m.confirmation_round(key)));
        // The first lap has n confirmations, and the second one n - 1. Both start at member n - 1.
        for count in 0..2 * n - 1 {
            let (from, to, lap) = ((count + n - 2) % n, (count + n - 1) % n, count / n + 1);
            let expected = key.confirmation(from + 1, lap);
            assert!(rounds[from].has_more_to_send());
            assert_eq!(rounds[from].next_action(), Send(expected.clone()));
            // The very first one goes to `Member::close`.
            if count > 0 {
                let recipient = &mut rounds[to];
                assert_eq!(recipient.next_action(), Receive);
                assert_eq!(recipient.awaits_second_lap(), lap == 2);
                let of_other_lap = key.confirmation(from + 1, 3 - lap);
                assert_eq!(recipient.receive(&of_other_lap), Err(Error::Unconfirmed(from + 1)));
                recipient.receive(&expected).unwrap();
            }
        }
        assert!(
            rounds.iter_mut().all(|round| round.next_action() == Done && !round.has_more_to_send())
        );
    }
}
