//! `group join`, over loopback TCP.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use crate::group::{common_key, members};
use crate::{Shell, text};

/// A member's process. Its `--next` is a socket of the test's, so no port has to be guessed.
struct Joined {
    child: Child,
    notes: BufReader<ChildStderr>,
    /// Where it listens. A member that is started again gets a new port here.
    listens: Arc<Mutex<SocketAddr>>,
    next: TcpListener,
}

fn join(sh: &Shell, member: usize, options: &str) -> Joined {
    let next = TcpListener::bind("127.0.0.1:0").unwrap();
    let roster = if options.contains("--roster") { "" } else { "--roster roster" };
    let address = next.local_addr().unwrap();
    let line = format!(
        "group join -k {member}.key {roster} --listen 127.0.0.1:0 --next {address} {options}"
    );
    let mut child =
        sh.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut notes, mut first) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    notes.read_line(&mut first).unwrap();
    let listens = first.rsplit(' ').next().unwrap().trim_end_matches(['.', '\n']);
    Joined { listens: Arc::new(Mutex::new(listens.parse().expect(&first))), child, notes, next }
}

/// What becomes of a frame on its way.
#[derive(PartialEq)]
enum Fate {
    Delivered,
    /// It is dropped in silence, as are all that follow on its connection.
    Swallowed,
    /// Its connection is closed.
    Cut,
}

const PASS: u8 = 1;
const CONFIRMATION: u8 = 2;

/// Sees each frame's kind and body, and the number of confirmations before it on its connection.
trait Tamper: Fn(u8, &mut [u8], usize) -> Fate + Send + Sync + 'static {}
impl<T: Fn(u8, &mut [u8], usize) -> Fate + Send + Sync + 'static> Tamper for T {}

fn untouched(_: u8, _: &mut [u8], _: usize) -> Fate {
    Fate::Delivered
}

fn relay(from: &TcpStream, to: &TcpStream, tamper: &impl Tamper) -> io::Result<()> {
    let (mut from, mut to) = (from, to);
    let (back_from, back_to) = (to.try_clone()?, from.try_clone()?);
    thread::spawn(move || {
        let _ = io::copy(&mut &back_from, &mut &back_to);
        back_to.shutdown(Shutdown::Write)
    });
    io::copy(&mut from.take(49), &mut to)?;
    let (mut head, mut is_open, mut confirmations) = ([0; 5], true, 0);
    loop {
        from.read_exact(&mut head)?;
        let mut body = vec![0; u32::from_be_bytes(head[1..].try_into().unwrap()) as usize];
        from.read_exact(&mut body)?;
        match tamper(head[0], &mut body, confirmations) {
            Fate::Cut => return Ok(()),
            fate => is_open &= fate == Fate::Delivered,
        }
        confirmations += usize::from(head[0] == CONFIRMATION);
        if is_open {
            to.write_all(&[&head[..], &body].concat())?;
        }
    }
}

impl Joined {
    fn wire(&self, to: &Self, tamper: impl Tamper) {
        let (listener, target) = (self.next.try_clone().unwrap(), to.listens.clone());
        let tamper = Arc::new(tamper);
        thread::spawn(move || {
            for from in listener.incoming().flatten() {
                let (to, tamper) = (TcpStream::connect(*target.lock().unwrap()), tamper.clone());
                thread::spawn(move || {
                    let to = to?;
                    let _ = relay(&from, &to, &*tamper);
                    to.shutdown(Shutdown::Write)
                });
            }
        });
    }

    fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    fn finish(mut self, code: i32) -> (String, String) {
        let mut notes = String::new();
        self.notes.read_to_string(&mut notes).unwrap();
        let output = self.child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{notes}");
        (text(output.stdout), notes)
    }

    #[track_caller]
    fn fails(self, complaint: &str) {
        let (key, notes) = self.finish(1);
        assert!(key.is_empty() && notes.contains(complaint), "{notes}");
    }
}

/// A ring whose first link is tampered with.
fn ring(sh: &Shell, n: usize, options: &str, tamper: impl Tamper) -> Vec<Joined> {
    let ring = Vec::from_iter((1..=n).map(|member| join(sh, member, options)));
    ring[0].wire(&ring[1], tamper);
    (1..n).for_each(|i| ring[i].wire(&ring[(i + 1) % n], untouched));
    ring
}

fn all_agree(ring: Vec<Joined>) {
    let outputs = Vec::from_iter(ring.into_iter().map(|member| member.finish(0)));
    assert!(outputs.iter().all(|(_, notes)| !notes.contains("warning")), "{outputs:?}");
    common_key(&outputs);
}

/// Delivers every frame, and reports each one of this kind.
fn watch(kind: u8) -> (impl Tamper, mpsc::Receiver<()>) {
    let (sender, seen) = mpsc::channel();
    let tamper = move |other, _: &mut [u8], _| {
        let _ = (other == kind).then(|| sender.send(()));
        Fate::Delivered
    };
    (tamper, seen)
}

#[test]
fn ten_processes_agree() {
    for (n, options) in
        [(10, "-s x25519-ctidh512"), (2, "-s x25519"), (3, "-s sidh-p747 --allow-broken")]
    {
        all_agree(ring(&members(n, "x25519"), n, options, untouched));
    }
}

#[test]
fn strangers_do_not_disturb_a_run() {
    let sh = members(2, "x25519");
    let (one, two) = (join(&sh, 1, "-s x25519"), join(&sh, 2, ""));
    let port = *two.listens.lock().unwrap();
    let _silent = TcpStream::connect(port).unwrap();
    drop(TcpStream::connect(port).unwrap());
    TcpStream::connect(port).unwrap().write_all(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    one.wire(&two, untouched);
    two.wire(&one, untouched);
    common_key(&[one.finish(0), two.finish(0)]);
}

#[test]
fn an_absent_neighbour_is_named_by_both_sides() {
    let sh = members(3, "x25519");
    let [one, two] = [1, 2].map(|member| join(&sh, member, "-s x25519 --timeout 2"));
    one.wire(&two, untouched);
    for (member, advice) in [(one, "its --next and your --listen"), (two, "--next")] {
        let notes = member.finish(1).1;
        assert!(notes.contains("waiting for member 3 of 3") && notes.contains(advice), "{notes}");
    }
}

#[test]
fn a_neighbour_that_falls_silent_is_named() {
    let sh = members(3, "x25519");
    let swallow =
        |kind, _: &mut [u8], _| if kind == PASS { Fate::Swallowed } else { Fate::Delivered };
    for member in ring(&sh, 3, "-s x25519 --timeout 3", swallow) {
        member.fails("waiting for member 1 of 3");
    }
}

#[test]
fn no_key_is_printed_after_a_bad_pass_or_confirmation() {
    let sh = members(3, "x25519");
    for (flipped, complaint) in [(PASS, "altered message"), (CONFIRMATION, "no confirmation")] {
        let flip = move |kind, body: &mut [u8], _| {
            if kind == flipped {
                body[20] ^= 1;
            }
            Fate::Delivered
        };
        let mut ring = ring(&sh, 3, "-s x25519", flip);
        ring.remove(1).fails(complaint);
        ring.into_iter().for_each(|member| member.fails("member 2 of 3"));
    }
}

#[test]
fn a_wrong_address_or_roster_shows_at_once() {
    let sh = members(3, "x25519");
    let keys = [1, 2].map(|i| sh.ok(&format!("pubkey {i}.key")));
    sh.write("short", keys.concat());
    let (one, other) = (join(&sh, 1, ""), join(&sh, 2, "--roster short"));
    one.wire(&other, untouched);
    one.fails("another roster");
    other.fails("another roster");

    // The member that was called by mistake stays, so the ring can still form.
    let [stray, two, mut three] = [1, 2, 3].map(|member| join(&sh, member, "-s x25519"));
    stray.wire(&three, untouched);
    stray.fails("wrong neighbour");
    let mut warning = String::new();
    three.notes.read_line(&mut warning).unwrap();
    assert!(warning.contains("member 1 called and was turned away"), "{warning}");
    let one = join(&sh, 1, "-s x25519");
    for (from, to) in [(&one, &two), (&two, &three), (&three, &one)] {
        from.wire(to, untouched);
    }
    all_agree(vec![one, two, three]);
}

#[test]
fn a_member_that_has_its_caller_turns_another_away() {
    let sh = members(4, "x25519");
    let [one, two, three, four] = [1, 2, 3, 4].map(|member| join(&sh, member, "-s x25519"));
    let (tamper, heartbeats) = watch(0);
    one.wire(&two, tamper);
    heartbeats.recv().unwrap();
    let stray = join(&sh, 4, "");
    stray.wire(&two, untouched);
    stray.fails("wrong neighbour");
    for (from, to) in [(&two, &three), (&three, &four), (&four, &one)] {
        from.wire(to, untouched);
    }
    all_agree(vec![one, two, three, four]);
}

#[test]
fn a_downgrade_ends_the_run() {
    let sh = members(2, "x25519-ctidh512");
    let (one, two) = (join(&sh, 1, "-s chs"), join(&sh, 2, ""));
    one.wire(&two, untouched);
    two.wire(&one, untouched);
    two.fails("downgrade");
    one.fails("member 2 of 2");
}

#[test]
fn a_link_that_is_lost_between_the_laps_is_called_again() {
    let sh = members(8, "x25519");
    let lose_lap_2 = |times, fate: fn() -> Fate| {
        let losses = AtomicUsize::new(0);
        move |kind, _: &mut [u8], earlier| {
            let is_lost =
                (kind, earlier) == (CONFIRMATION, 1) && losses.fetch_add(1, Relaxed) < times;
            if is_lost { fate() } else { Fate::Delivered }
        }
    };
    all_agree(ring(&sh, 8, "-s x25519", lose_lap_2(3, || Fate::Cut)));
    all_agree(ring(&sh, 8, "-s x25519", lose_lap_2(1, || Fate::Swallowed)));

    let ring = ring(&sh, 8, "-s x25519 --timeout 5", lose_lap_2(usize::MAX, || Fate::Cut));
    for (member, number) in ring.into_iter().zip(1..) {
        match number {
            1 => assert!(member.finish(0).1.contains("warning: member 2 of 8")),
            7 | 8 => drop(member.finish(0)),
            _ => member.fails("may be using this run's key"),
        }
    }
}

#[test]
fn a_member_may_start_again_while_the_ring_forms() {
    let sh = members(6, "x25519");
    let mut ring = Vec::from_iter((1..=6).map(|member| join(&sh, member, "-s x25519")));
    // With the link from 5 to 6 missing, the passes get as far as member 5.
    let (tamper, passes) = watch(PASS);
    ring[3].wire(&ring[4], tamper);
    for i in [0, 1, 2, 5] {
        ring[i].wire(&ring[(i + 1) % 6], untouched);
    }
    passes.recv().unwrap();

    ring[2].kill();
    let again = join(&sh, 3, "");
    *ring[2].listens.lock().unwrap() = *again.listens.lock().unwrap();
    again.wire(&ring[3], untouched);
    ring[2] = again;
    passes.recv().unwrap();
    // Member 5 has the new pass by the time that a heartbeat has followed it.
    thread::sleep(std::time::Duration::from_millis(300));
    ring[4].wire(&ring[5], untouched);
    all_agree(ring);
}

#[test]
fn a_member_that_was_killed_is_named_by_one_that_starts_later() {
    let sh = members(5, "x25519");
    // Member 4 still waits for member 5 when member 3 gives up on member 2.
    let timeouts = [(1, 4), (2, 4), (3, 4), (4, 60)];
    let mut ring =
        Vec::from(timeouts.map(|(i, s)| join(&sh, i, &format!("-s x25519 --timeout {s}"))));
    let [(first, called), (second, calling)] = [watch(0), watch(0)];
    ring[0].wire(&ring[1], first);
    ring[1].wire(&ring[2], second);
    ring[2].wire(&ring[3], untouched);
    called.recv().and(calling.recv()).unwrap();
    ring.remove(1).kill();
    ring.remove(1).fails("waiting for member 2 of 5");

    let last = join(&sh, 5, "--timeout 2");
    ring[1].wire(&last, untouched);
    last.fails("waiting for member 2 of 5");
    ring.remove(1).fails("waiting for member 2 of 5");
    ring.remove(0).finish(1);
}
