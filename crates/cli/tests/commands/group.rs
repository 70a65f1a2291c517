//! `group start`, `group step` and `group params`: every turn is a process of its own.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Shell, text, utf16};

/// Members 1 to `n`, with keys `1.key`, ... and the file `roster`.
pub(crate) fn members(n: usize, scheme: &str) -> Shell {
    let sh = Shell::new();
    sh.write(
        "roster",
        String::from_iter((1..=n).map(|i| sh.ok(&format!("keygen -s {scheme} -o {i}.key")))),
    );
    sh
}

/// The one key and the one fingerprint in all these outputs.
#[track_caller]
pub(crate) fn common_key(outputs: &[(String, String)]) -> String {
    let fingerprint = |notes: &str| notes.split_once("Fingerprint: ").unwrap().1[..79].to_string();
    for (key, notes) in outputs {
        assert_eq!((key.len(), key), (65, &outputs[0].0));
        assert_eq!(fingerprint(notes), fingerprint(&outputs[0].1));
    }
    outputs[0].0.clone()
}

/// One run among `n` members, whose files start with `name`.
struct Run<'a> {
    sh: &'a Shell,
    n: usize,
    name: &'a str,
}

impl Run<'_> {
    /// The command of a turn's member, on the message in `input`.
    fn offer(&self, turn: usize, input: &str) -> String {
        let (name, member) = (self.name, turn % self.n + 1);
        let verb = if turn == 0 { "start".into() } else { format!("step {input}") };
        format!(
            "group {verb} -k {member}.key --roster roster --state {name}.state{member} -o {name}.{}",
            turn + 1
        )
    }

    fn line(&self, turn: usize) -> String {
        self.offer(turn, &format!("{}.{turn}", self.name))
    }

    #[track_caller]
    fn take(&self, turn: usize, options: &str) -> (String, String) {
        let (key, notes) = self.sh.succeeds(&format!("{} {options}", self.line(turn)));
        assert_eq!(key.is_empty(), turn < self.n);
        let recipient = format!("to member {} of {}", (turn + 1) % self.n + 1, self.n);
        assert_eq!(notes.contains(&recipient), turn < 2 * self.n - 1, "{notes}");
        (key, notes)
    }

    /// Takes the turns from `first` on. The start also gets `opening`.
    fn finish(&self, first: usize, opening: &str, options: &str) -> String {
        let take =
            |turn| self.take(turn, &format!("{} {options}", if turn == 0 { opening } else { "" }));
        let outputs =
            Vec::from_iter((first..2 * self.n).map(take).filter(|(key, _)| !key.is_empty()));
        assert!(!self.sh.path(&format!("{}.{}", self.name, 2 * self.n)).exists());
        common_key(&outputs)
    }
}

#[test]
fn five_processes_agree_through_files() {
    let sh = &members(5, "x25519-ctidh512");
    let run = |name, opening| Run { sh, n: 5, name }.finish(0, opening, "");
    assert_ne!(run("a", "-s X25519-CTIDH512"), run("b", "-s x25519-ctidh512"));
    for member in 1..=5 {
        assert!(text(sh.read(&format!("a.state{member}"))).contains("FINISHED RUN"));
    }
}

#[test]
fn the_default_ring_is_the_default_scheme() {
    let run = Run { sh: &members(2, "x25519"), n: 2, name: "a" };
    assert!(run.take(0, "").1.contains("x25519-ctidh2048"));
    run.finish(1, "", "");
}

#[test]
fn a_weaker_scheme_is_followed_only_by_choice() {
    let run = Run { sh: &members(2, "x25519-ctidh512"), n: 2, name: "a" };
    run.take(0, "-s chs");
    run.sh.fails(&run.line(1), 1, "a.1: downgrade: the run uses chs, which lacks the post-quantum");
    assert!(!run.sh.path("a.state2").exists());
    run.take(1, "-s chs");
    run.finish(2, "", "");
}

#[test]
fn sidh_runs_only_when_allowed() {
    let sh = &members(3, "x25519");
    let run = |name| Run { sh, n: 3, name };
    sh.fails(&format!("{} -s sidh-p747", run("a").line(0)), 1, "--allow-broken");
    run("a").take(0, "-s sidh-p747 --allow-broken");
    sh.fails(&run("a").line(1), 1, "--allow-broken");
    sh.fails(&format!("{} --allow-broken", run("a").line(1)), 1, "with `-s sidh-p747`");
    run("a").finish(1, "", "--allow-broken -s sidh-p747");
    run("b").finish(0, "--merge", "--allow-broken -s sidh-p747");
    assert!(sh.read("b.2").len() < sh.read("a.2").len());

    for (parties, bits, name) in [(3, 200, "p"), (3, 201, "q"), (4, 200, "r")] {
        assert!(
            sh.run(&format!("group params --parties {parties} --bits {bits} -o {name}"))
                .status
                .success()
        );
    }
    sh.fails(&format!("{} --params p", run("c").line(0)), 1, "--allow-broken");
    run("c").take(0, "--params p --allow-broken");
    for (options, complaint) in [
        ("", "pass that file as --params"),
        ("--params q", "with other parameters"),
        ("--params r", "wrong group size"),
        ("--params roster", "roster: not a parameter file"),
        ("--params p --merge", "not sidh-params-merged"),
    ] {
        sh.fails(&format!("{} --allow-broken {options}", run("c").line(1)), 1, complaint);
    }
    run("c").finish(1, "", "--params p --allow-broken");
    sh.fails("group params --parties 9 --bits 512 -o s", 2, "2 to 8 parties");
    sh.fails("group params --parties 3 --bits 5000 -o s", 2, "24 to 4096 bits");
    sh.fails("keygen -s sidh-p747 -o s", 2, "no key files");
}

#[test]
fn each_fault_has_its_own_error_and_spares_the_state() {
    let sh = &members(3, "x25519");
    let (run, old) = (Run { sh, n: 3, name: "a" }, Run { sh, n: 3, name: "old" });
    old.finish(0, "-s x25519", "");
    let keys = [1, 2, 3].map(|i| sh.ok(&format!("pubkey {i}.key")));
    sh.write("reordered", [0, 2, 1].map(|i| &*keys[i]).concat());
    sh.run("group start -s x25519 -k 1.key --roster reordered --state other -o foreign");

    run.take(0, "-s x25519");
    sh.fails(&run.offer(1, "old.4"), 1, "old.4: out of order");
    assert!(!sh.path("a.state2").exists());
    (1..4).for_each(|turn| drop(run.take(turn, "")));

    let good = text(sh.read("a.4"));
    let middle = good.find("-----\n").unwrap() + 20;
    let other = if good[middle..].starts_with('A') { "B" } else { "A" };
    sh.write("altered", [&good[..middle], other, &good[middle + 1..]].concat());
    sh.write("cut", &good[..good.len() / 2]);
    let state = sh.read("a.state2");
    for (input, complaint) in [
        ("altered", "altered: altered message"),
        ("cut", "cut: truncated message"),
        ("a.3", "a.3: misaddressed message: it is for member 1, but this is member 2"),
        ("old.4", "old.4: another run"),
        ("old.1", "old.1: another run"),
        ("foreign", "foreign: another roster"),
        ("roster", "roster: not a group message"),
        ("a.4 -s ctidh512", "a.4: another scheme"),
    ] {
        sh.fails(&run.offer(4, input), 1, complaint);
        assert_eq!(sh.read("a.state2"), state);
    }
    sh.fails(&run.line(4).replace("a.state2", "3.key"), 1, "3.key: not a group state");
    sh.fails(&run.line(4).replace("a.state2", "other"), 1, "other: foreign state");
    sh.fails(&run.line(4).replace("a.state2", "-"), 2, "ordinary file");

    let quoted = String::from_iter(good.lines().map(|line| format!("> {line}\n")));
    sh.write("a.4", utf16(&format!("Here you are.\n\n{quoted}")));
    run.finish(4, "", "");
}

#[test]
fn a_bad_roster_is_named() {
    let sh = members(2, "x25519");
    let [one, two] = [1, 2].map(|i| sh.ok(&format!("pubkey {i}.key")));
    let [three, mixed] = ["x25519", "ctidh512"].map(|s| sh.ok(&format!("keygen -s {s} -o {s}")));
    let broken = sh.ok("keygen --allow-broken -s sidh-p434 --side a -o broken");
    for (keys, complaint) in [
        ([&*one, &two, &one].concat(), "bad: duplicate member: keys 1 and 3"),
        (one.clone(), "bad: wrong group size: 2 to 64 members are needed, not 1"),
        (one.repeat(65), "not 65"),
        ([&*one, &mixed].concat(), "bad: mixed roster"),
        ([&*broken, &one].concat(), "bad: unfit roster"),
        ([&*two, &three].concat(), "1.key: not a member"),
        ([&*two, &one].concat(), "member 1 starts a run, but this is member 2"),
    ] {
        sh.write("bad", keys);
        sh.fails("group start --allow-broken -k 1.key --roster bad --state s -o m", 1, complaint);
        assert!(!sh.path("s").exists() && !sh.path("m").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_step_that_stops_anywhere_can_be_run_again() {
    let run = Run { sh: &members(3, "x25519"), n: 3, name: "a" };
    let (sh, mut outputs) = (run.sh, Vec::new());
    sh.write("a.state1", "");
    for turn in 0..6 {
        let again = if turn == 0 { "--resume" } else { "" };
        let (line, next) = (format!("{} -s x25519", run.line(turn)), format!("a.{}", turn + 1));
        let state = format!("a.state{}", turn % 3 + 1);
        let to = |output: &str| line.replace(&format!("-o {next}"), output);
        if turn < 5 {
            sh.refuses(&to(""), 2, if turn == 0 { "--output" } else { "give -o a file" });
            sh.refuses(&to("-o missing/m"), 1, "cannot write missing/m");
            sh.refuses(&to(&format!("-o {state}")), 2, "must not travel");
            // Stopped after saving the secret.
            sh.fails(&to("-o /dev/full"), 1, "this turn is saved");
            assert_eq!(sh.mode(&state), 0o600);
        }

        // The key, if there is one, meets a closed pipe, a reader that reads nothing, and /dev/null.
        let status = |stdout: Stdio| sh.command(&format!("{line} {again}")).stdout(stdout).output();
        let closed = std::io::pipe().unwrap().1;
        assert_eq!(status(closed.into()).unwrap().status.success(), turn < 3);
        let (_idle, writer) = std::io::pipe().unwrap();
        for stdout in [writer.into(), Stdio::null()].into_iter().skip(usize::from(turn != 5)) {
            assert_eq!(
                text(status(stdout).unwrap().stderr).contains("keeps its secret"),
                turn >= 3
            );
        }
        assert!(text(sh.read(&state)).contains("PRIVATE KEY"));

        let message = fs::read(sh.path(&next)).ok();
        let _ = fs::remove_file(sh.path(&next));
        outputs.push(run.take(turn, again));
        assert_eq!(fs::read(sh.path(&next)).ok(), message);
        if turn >= 3 {
            sh.refuses(&line, 1, "the run has finished");
        }
    }
    sh.refuses(&run.line(0), 1, "a.state1: the run has finished");
    common_key(&outputs[3..]);
}

#[test]
fn an_old_message_gives_no_key() {
    let sh = &members(3, "x25519");
    let (run, old) = (Run { sh, n: 3, name: "a" }, Run { sh, n: 3, name: "old" });
    old.finish(0, "-s x25519", "");
    sh.fails(&run.offer(5, "old.5"), 1, "old.5: out of order");
    assert_eq!(sh.succeeds(&run.offer(2, "old.2")).0, "");
    sh.fails(&run.offer(5, "old.5"), 1, "old.5: another run");

    sh.fails(&format!("{} --resume", run.line(0)), 1, "no run to resume");
    run.take(0, "-s x25519");
    sh.fails(&format!("{} -s x25519", run.line(0)), 1, "pass --resume");
}

#[test]
fn one_turn_is_taken_once() {
    let run = Run { sh: &members(2, "x25519"), n: 2, name: "a" };
    let sh = run.sh;
    run.take(0, "-s x25519");
    for round in 0..10 {
        let state = format!("state{round}");
        if round % 2 == 0 {
            sh.write(&state, "");
        }
        let line = run.line(1).replace("a.state2", &state).replace("-o a.2", "-o -");
        let spawn = |_| sh.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let outputs = [(); 4].map(spawn).map(|child| child.unwrap().wait_with_output().unwrap());
        let message = sh.succeeds(&line).0;
        for output in outputs {
            let is_refused = output.stdout.is_empty() && text(output.stderr).contains("is in use");
            assert!(is_refused || text(output.stdout) == message);
        }
    }
    let holder = fs::File::open(sh.path("a.state1")).unwrap();
    holder.lock().unwrap();
    sh.fails(&format!("{} --resume", run.line(0)), 1, "a.state1 is in use");
}

#[test]
fn key_out_takes_the_place_of_standard_output() {
    let run = Run { sh: &members(2, "x25519"), n: 2, name: "a" };
    let sh = run.sh;
    for turn in 0..4 {
        let line = format!("{} -s x25519 --key-out {}.psk", run.line(turn), turn % 2 + 1);
        assert_eq!(sh.succeeds(&line).0, "");
        assert_eq!(sh.path(&format!("{}.psk", turn % 2 + 1)).exists(), turn >= 2);
    }
    sh.fails(&format!("{} --key-out 2.psk", run.line(3)), 1, "the run has finished");
    assert!(sh.read("1.psk").len() == 65 && sh.read("1.psk") == sh.read("2.psk"));
}

#[test]
fn the_next_message_replaces_no_input_and_never_joins_the_key() {
    let run = Run { sh: &members(2, "x25519"), n: 2, name: "a" };
    let (sh, to) = (run.sh, |output| run.line(2).replace("-o a.3", &format!("-o {output}")));
    (0..2).for_each(|turn| drop(run.take(turn, "-s x25519")));
    let before = ["a.2", "a.state1"].map(|name| sh.read(name));
    for output in ["a.2", "./a.2 --force", "roster --force"] {
        sh.fails(&to(output), 2, "is an input");
    }
    for output in ["-", "/dev/stdout"] {
        sh.fails(&to(output), 2, "must not travel");
    }
    #[cfg(target_os = "linux")]
    sh.fails(&to("both > both"), 2, "must not travel");
    assert_eq!(["a.2", "a.state1"].map(|name| sh.read(name)), before);
    run.finish(2, "", "");
}

#[test]
fn a_repeated_turn_deletes_what_the_killed_one_left() {
    let run = Run { sh: &members(3, "x25519"), n: 3, name: "a" };
    let sh = run.sh;
    let (own, others) = (".a.state1.isokex-tmpAbc123", ".a.state2.isokex-tmpAbc123");
    for name in [own, others, ".tmpOther"] {
        sh.write(name, "");
    }
    run.take(0, "-s x25519");
    sh.write(".a.1.isokex-tmpAbc123", sh.read("a.1"));
    run.take(0, "--resume");
    let exist =
        [own, ".a.1.isokex-tmpAbc123", others, ".tmpOther"].map(|name| sh.path(name).exists());
    assert_eq!(exist, [false, false, true, true]);

    (1..3).for_each(|turn| drop(run.take(turn, "")));
    sh.write(own, sh.read("a.state1"));
    run.take(3, "");
    assert!(!sh.path(own).exists() && !sh.path(others).exists());
}

/// A directory with the files of one folder of fixtures.
fn stored(folder: &str) -> Shell {
    let (sh, root) = (Shell::new(), env!("CARGO_MANIFEST_DIR"));
    for entry in fs::read_dir(format!("{root}/tests/group_fixtures/{folder}")).unwrap().flatten() {
        if let Ok(bytes) = fs::read(entry.path()) {
            sh.write(entry.file_name().to_str().unwrap(), bytes);
        }
    }
    sh
}

/// The file `result` has the key, and the first 20 digits of its fingerprint.
#[track_caller]
fn assert_stored_result(sh: &Shell, (key, notes): (String, String)) {
    let result = text(sh.read("result"));
    let (stored_key, fingerprint) = result.split_at(65);
    assert!(key == stored_key && notes.contains(fingerprint.trim()), "{key}{notes}");
}

#[test]
fn stored_states_and_messages_still_open() {
    let run = Run { sh: &stored("."), n: 2, name: "a" };
    run.sh.fails(&run.line(1), 1, "the run has finished");
    let first = run.sh.read("a.1");
    fs::remove_file(run.sh.path("a.1")).unwrap();
    run.take(0, "--resume");
    assert_eq!(run.sh.read("a.1"), first);
    assert_stored_result(run.sh, run.take(2, ""));
    run.sh.fails(&run.line(3), 1, "the run has finished");

    // Version 1 stopped before member 3 had printed its key. Its pass must come out identical.
    let run = Run { sh: &stored("three"), n: 3, name: "a" };
    run.take(2, "");
    (3..6).for_each(|turn| assert_stored_result(run.sh, run.take(turn, "")));

    // The same run's last turn, from a state and a message of version 2.
    let run = Run { sh: &stored("three"), n: 3, name: "closing" };
    assert_stored_result(run.sh, run.take(5, ""));
}

#[test]
fn raw_runs_the_ring_of_p747() {
    let file: Value =
        serde_json::from_str(include_str!("../../../broken/tests/vectors/group_p747.json"))
            .unwrap();
    let (sh, field) = (Shell::new(), |name: &str| file["vectors"][0][name].as_str().unwrap());
    let ask = |secrets: &[&str]| {
        sh.write(
            "in",
            json!({ "scheme": "SIDH-p747", "op": "ring", "secrets": secrets }).to_string(),
        );
        serde_json::from_str::<Value>(&sh.ok("raw < in")).unwrap()
    };
    let passes = ["public_a", "public_b pub_ab", "public_c pub_bc", "pub_ac"]
        .map(|parts| String::from_iter(parts.split(' ').map(field)));
    let ([a, b, c], shared) =
        (["secret_a", "secret_b", "secret_c"].map(field), [field("shared_a"); 3]);
    assert_eq!(ask(&[a, b, c]), json!({ "passes": passes, "shared": shared }));
    for (secrets, complaint) in [
        (&[a, b][..], "exactly 3"),
        (&[a, a, c], "wrong length"),
        (&[a, b, &"f".repeat(62)], "out of range"),
        (&[a, b, "xy"], "hex digits"),
    ] {
        assert!(ask(secrets)["error"].as_str().unwrap().contains(complaint), "{complaint}");
    }
}
