//! `group join`, over loopback TCP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Stdio};
use std::thread;

use crate::group::{common_key, members};
use crate::{Shell, text};

/// A member's process. Its `--next` is a socket of the test's, so no port has to be guessed.
struct Joined {
    child: Child,
    notes: BufReader<ChildStderr>,
    listens: SocketAddr,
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
    Joined { listens: listens.parse().expect(&first), child, notes, next }
}

/// Changes a frame of some kind on its way, or with `false` holds back it and all that follow.
type Tamper = fn(u8, &mut [u8]) -> bool;

const UNTOUCHED: Tamper = |_, _| true;

impl Joined {
    fn wire(&self, to: &Self, tamper: Tamper) {
        let (listener, target) = (self.next.try_clone().unwrap(), to.listens);
        thread::spawn(move || -> std::io::Result<()> {
            let (mut from, mut to) = (listener.accept()?.0, TcpStream::connect(target)?);
            std::io::copy(&mut (&from).take(49), &mut to)?;
            std::io::copy(&mut (&to).take(49), &mut from)?;
            let (mut head, mut is_open) = ([0; 5], true);
            while from.read_exact(&mut head).is_ok() {
                let mut body = vec![0; u32::from_be_bytes(head[1..].try_into().unwrap()) as usize];
                from.read_exact(&mut body)?;
                is_open = is_open && tamper(head[0], &mut body);
                if is_open {
                    to.write_all(&[&head[..], &body].concat())?;
                }
            }
            to.shutdown(Shutdown::Both)
        });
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
fn ring(sh: &Shell, n: usize, options: &str, tamper: Tamper) -> Vec<Joined> {
    let ring = Vec::from_iter((1..=n).map(|member| join(sh, member, options)));
    for (i, member) in ring.iter().enumerate() {
        member.wire(&ring[(i + 1) % n], if i == 0 { tamper } else { UNTOUCHED });
    }
    ring
}

#[test]
fn ten_processes_agree() {
    for (n, options) in
        [(10, "-s x25519-ctidh512"), (2, "-s x25519"), (3, "-s sidh-p747 --allow-broken")]
    {
        let sh = members(n, "x25519");
        let outputs = ring(&sh, n, options, UNTOUCHED).into_iter().map(|member| member.finish(0));
        common_key(&Vec::from_iter(outputs));
    }
}

#[test]
fn strangers_do_not_disturb_a_run() {
    let sh = members(2, "x25519");
    let (one, two) = (join(&sh, 1, "-s x25519"), join(&sh, 2, ""));
    let _silent = TcpStream::connect(two.listens).unwrap();
    drop(TcpStream::connect(two.listens).unwrap());
    TcpStream::connect(two.listens)
        .unwrap()
        .write_all(b"GET / HTTP/1.1\r\nHost: a\r\n\r\n")
        .unwrap();
    one.wire(&two, UNTOUCHED);
    two.wire(&one, UNTOUCHED);
    common_key(&[one.finish(0), two.finish(0)]);
}

#[test]
fn an_absent_neighbour_is_named_by_both_sides() {
    let sh = members(3, "x25519");
    let [one, two] = [1, 2].map(|member| join(&sh, member, "-s x25519 --timeout 2"));
    one.wire(&two, UNTOUCHED);
    one.fails("timed out after 2 s waiting for member 3 of 3");
    two.fails("waiting for member 3 of 3");
}

#[test]
fn a_neighbour_that_falls_silent_is_named() {
    let sh = members(3, "x25519");
    for member in ring(&sh, 3, "-s x25519 --timeout 3", |kind, _| kind != 1) {
        member.fails("waiting for member 1 of 3");
    }
}

#[test]
fn no_key_is_printed_after_a_bad_pass_or_confirmation() {
    fn flip<const KIND: u8>(kind: u8, body: &mut [u8]) -> bool {
        if kind == KIND {
            body[20] ^= 1;
        }
        true
    }
    let sh = members(3, "x25519");
    for (tamper, complaint) in
        [(flip::<1> as Tamper, "altered message"), (flip::<2>, "no confirmation")]
    {
        let mut ring = ring(&sh, 3, "-s x25519", tamper);
        ring.remove(1).fails(complaint);
        ring.into_iter().for_each(|member| member.fails("member 2 of 3"));
    }
}

#[test]
fn a_wrong_address_or_roster_shows_at_once() {
    let sh = members(3, "x25519");
    let keys = [1, 2].map(|i| sh.ok(&format!("pubkey {i}.key")));
    sh.write("short", keys.concat());
    for (member, options, complaint) in
        [(3, "", "wrong neighbour"), (2, "--roster short", "another roster")]
    {
        let (one, other) = (join(&sh, 1, ""), join(&sh, member, options));
        one.wire(&other, UNTOUCHED);
        one.fails(complaint);
        // Its own call is waiting for an answer.
        let Joined { next, child, notes, listens } = other;
        let mut hang_up = next.accept().unwrap().0;
        hang_up.write_all(&[0; 49]).unwrap();
        Joined { next, child, notes, listens }.fails(complaint);
    }
}
