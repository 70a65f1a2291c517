//! What an output may replace, its mode, and what a refusal leaves behind.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::UnixStream;

use crate::keys::with_keys;
use crate::{Shell, text};

/// Two keys, a ciphertext, a bare secret, a roster, and the first pass of a run.
fn desk() -> Shell {
    let sh = with_keys("x25519", &["a", "b"]);
    sh.ok("encap a.pub -o a.ct");
    sh.ok("export --secret a.key -o a.hex");
    sh.write("roster", [sh.read("a.pub"), sh.read("b.pub")].concat());
    sh.succeeds("group start -s x25519 -k a.key --roster roster --state a.state -o 1.txt");
    sh
}

/// Commands that write a secret or a derived key to the file `OUT`.
const PRIVATE: [&str; 6] = [
    "keygen -s x25519 -o OUT",
    "import -s x25519 --secret --from hex a.hex -o OUT",
    "export --secret b.key -o OUT",
    "agree -k a.key b.pub --key-out OUT",
    "encap a.pub -o /dev/null --key-out OUT",
    "decap -k a.key a.ct --key-out OUT",
];

const PUBLIC: [&str; 7] = [
    "keygen -s x25519 -o /dev/null --public-out OUT",
    "pubkey a.key -o OUT",
    "export --public a.key -o OUT",
    "import -s chs --public --from hex a.hex -o OUT",
    "encap a.pub -o OUT",
    "group step -k b.key --roster roster --state b.state 1.txt -o OUT",
    "group params --parties 2 --bits 32 -o OUT",
];

const REPORTS: [&str; 4] = [
    "explain --format dot --graph-prime 71 -o OUT",
    "experiment --arm x25519 --handshakes 5 --csv OUT",
    "experiment --arm x25519 --handshakes 5 --report OUT",
    "experiment --arm x25519 --handshakes 5 --save-cpu-times OUT",
];

impl Shell {
    /// Each file's bytes and mode.
    fn snapshot(&self) -> BTreeMap<String, (Vec<u8>, u32)> {
        let names = fs::read_dir(self.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap());
        names.map(|name| (name.clone(), (self.read(&name), self.mode(&name)))).collect()
    }

    /// As `fails`, and every file is as it was.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, code: i32, complaint: &str) {
        let before = self.snapshot();
        self.fails(line, code, complaint);
        assert!(self.snapshot() == before, "isokex {line} changed a file");
    }

    pub(crate) fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o777
    }

    fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn forget(&self, names: &[&str]) {
        names.iter().for_each(|name| drop(fs::remove_file(self.path(name))));
    }
}

#[test]
fn keys_and_messages_replace_a_file_only_by_force() {
    let sh = desk();
    for (lines, mode) in [(&PRIVATE[..], 0o600), (&PUBLIC, 0o640)] {
        for line in lines {
            for (old, options) in [("[Interface]\n", "--force"), ("", "")] {
                sh.forget(&["b.state", "OUT"]);
                sh.write("OUT", old);
                sh.chmod("OUT", 0o640);
                if !old.is_empty() {
                    sh.refuses(line, 1, "OUT already exists; choose another name, or pass --force");
                }
                sh.succeeds(&format!("{line} {options}"));
                assert!(sh.read("OUT") != old.as_bytes() && sh.mode("OUT") == mode, "{line}");
            }
            if !line.starts_with("keygen") && !line.starts_with("encap") {
                let first = sh.read("OUT");
                sh.succeeds(line);
                assert_eq!(sh.read("OUT"), first, "{line}");
            }
        }
    }
}

#[test]
fn nothing_replaces_a_secret_key_file() {
    let sh = desk();
    sh.ok("keygen -s chs -o other.key");
    let der = hex::decode(format!("302e020100300506032b656e04220420{}", "07".repeat(32))).unwrap();
    let late = [vec![b'\n'; 2 << 20], sh.read("other.key")].concat();
    let lines = || PRIVATE.iter().chain(&PUBLIC).chain(&REPORTS);
    for (secret, count) in
        [(sh.read("other.key"), 99), (sh.read("a.state"), 1), (der, 1), (late, 1)]
    {
        sh.write("OUT", secret);
        for line in lines().take(count) {
            sh.refuses(&format!("{line} --force"), 1, "OUT already holds a secret key");
        }
    }
}

#[test]
fn a_report_replaces_any_file_without_a_key() {
    let sh = desk();
    let key = sh.ok("agree -k a.key b.pub --format base64");
    let conf = format!("[Peer]\nPresharedKey = {key}");
    let raw = sh.run("agree -k a.key b.pub --format raw").stdout;
    let keys = ["a.pub", "a.hex", "1.txt"].map(|name| sh.read(name));
    for line in REPORTS {
        for old in keys.iter().map(|key| &key[..]).chain([conf.as_bytes(), &raw]) {
            sh.write("OUT", old);
            sh.refuses(line, 1, "OUT seems to hold a key");
        }
        sh.succeeds(&format!("{line} --force"));
        sh.chmod("OUT", 0o604);
        sh.succeeds(line);
        assert_eq!(sh.mode("OUT"), 0o604, "{line}");
    }
    for line in ["man -o man", "explain -o page.html", "explain -o g.svg", "explain -o t.txt"] {
        (0..2).for_each(|_| drop(sh.succeeds(line)));
    }
}

#[test]
fn every_output_is_checked_before_the_work() {
    let sh = desk();
    for line in PRIVATE.iter().chain(&PUBLIC).chain(&REPORTS) {
        // Nobody can make a file in /proc, not even root.
        for place in ["absent/x", "x/", ".", "a.pub/x", "/proc/x"] {
            sh.refuses(&line.replace("OUT", place), 1, &format!("cannot write {place}"));
        }
    }
    // Neither of these would end within the tests' time.
    sh.refuses("experiment --handshakes 60000000 --report /proc/r.html", 1, "cannot write");
    sh.refuses("experiment --handshakes 60000000 --plots new/plots --report r.pdf", 2, "no .pdf");
    sh.refuses("decap -k a.key a.ct --key-out a.ct --force", 2, "a.ct is an input");
    sh.refuses("encap a.pub -o x --key-out ./x", 2, "must not travel with the ciphertext");
    sh.refuses("keygen -s chs -o x --public-out x", 2, "must not travel with the public key");
}

#[test]
fn a_failure_leaves_no_file() {
    let sh = desk();
    sh.refuses("agree -k a.key a.hex --key-out new", 1, "a.hex");
    sh.refuses("keygen -o a.key --public-out a.pub", 1, "run `isokex pubkey a.key`");
    sh.refuses("keygen -s chs -o new --public-out a.pub", 1, "a.pub already exists");
    #[cfg(target_os = "linux")]
    for line in [
        "keygen -s chs -o new --public-out /dev/full",
        "encap a.pub -o /dev/full --key-out new",
        "encap a.pub -o new --key-out /dev/full",
    ] {
        sh.refuses(line, 1, "No space left");
    }
}

#[test]
fn a_redirected_secret_is_made_private() {
    let sh = desk();
    sh.write("requests", "{}\n");
    let printed = PRIVATE.map(|line| line.replace("OUT", "-"));
    for line in printed.iter().map(|line| &**line).chain(["agree -k a.key b.pub", "raw < requests"])
    {
        sh.write("OUT", "");
        sh.chmod("OUT", 0o644);
        sh.succeeds(&format!("{line} > OUT"));
        assert!(sh.mode("OUT") == 0o600 && !sh.read("OUT").is_empty(), "{line}");
    }
    sh.chmod("OUT", 0o644);
    sh.ok("export a.pub > OUT");
    assert_eq!(sh.mode("OUT"), 0o644);
}

#[test]
fn a_secret_is_shown_only_on_request() {
    let sh = desk();
    sh.refuses("export a.key", 2, "--public or --secret");
    sh.refuses("import -s x25519 --secret --from hex a.hex", 2, "give -o KEY");
    assert_eq!(sh.ok("export --secret a.key -o /dev/stdout"), text(sh.read("a.hex")));
    assert_eq!(sh.run("export --secret a.key -o /dev/stderr").stderr, sh.read("a.hex"));
}

#[test]
fn a_secret_that_others_can_read_gets_a_warning() {
    let sh = desk();
    fs::rename(sh.path("b.key"), sh.path("it's.key")).unwrap();
    for (name, line, word) in [
        ("it's.key", "pubkey it's.key", "\"it's.key\""),
        ("it's.key", "pubkey - < it's.key", "FILE"),
        ("a.hex", "import -s x25519 --secret --from hex a.hex -o new", "a.hex"),
        (
            "a.state",
            "group start -k a.key --roster roster --state a.state -o 1.txt --resume",
            "a.state",
        ),
    ] {
        sh.chmod(name, 0o640);
        let notes = sh.succeeds(line).1;
        assert!(notes.contains(&format!("run `chmod 600 {word}`")), "{notes}");
    }
}

#[test]
fn links_are_kept() {
    let sh = desk();
    let bare = sh.ok("export a.pub");
    symlink("target", sh.path("dangling")).unwrap();
    sh.ok("export a.pub -o dangling");
    assert!(sh.path("dangling").is_symlink() && text(sh.read("target")) == bare);

    fs::hard_link(sh.path("target"), sh.path("twin")).unwrap();
    sh.ok("export b.pub -o dangling --force");
    assert_eq!(text(sh.read("twin")), sh.ok("export b.pub"));
    sh.ok("export --secret a.key --to raw -o twin --force");
    assert_eq!((sh.read("target").len(), sh.mode("target")), (32, 0o600));

    sh.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(sh.path("log")).unwrap();
    assert!(sh.command("export a.pub -o /dev/stderr").stderr(log).status().unwrap().success());
    assert_eq!(text(sh.read("log")), format!("earlier\n{bare}"));
}

#[test]
fn a_non_blocking_output_is_waited_for() {
    let sh = Shell::new();
    let (mut reader, writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let line = "explain --format html -p 431";
    let mut child = sh.command(line).stdout(std::os::fd::OwnedFd::from(writer)).spawn().unwrap();
    let (expected, mut page) = (sh.ok(line), String::new());
    reader.read_to_string(&mut page).unwrap();
    assert!(child.wait().unwrap().success() && page == expected);
}
