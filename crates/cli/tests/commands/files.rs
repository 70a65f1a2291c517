//! Files as people save them, and standard outputs that fail.

use std::fs;

use crate::keys::with_keys;
use crate::{text, utf16};

#[test]
fn saved_and_pasted_files_give_the_clean_result() {
    let sh = with_keys("x25519", &["me", "peer"]);
    let key = sh.ok("agree -k me.key peer.pub");
    let variants: [fn(&str) -> Vec<u8>; 4] = [
        utf16,
        |clean| format!("\u{feff}{}", clean.replace('\n', "  \r\n\t")).into(),
        |clean| format!("Here it is:\n\n{clean}\nBye").into(),
        |clean| [b"Cl\xe9 publique\n", clean.as_bytes()].concat(),
    ];
    for variant in variants {
        sh.write("secret", variant(&text(sh.read("me.key"))));
        sh.write("public", variant(&text(sh.read("peer.pub"))));
        assert_eq!(sh.ok("agree -k secret public"), key);
    }
}

#[test]
fn joining_files_of_two_encodings_drops_no_key() {
    let sh = with_keys("x25519", &["me", "peer", "other"]);
    let (narrow, wide) = (sh.read("other.pub"), utf16(&text(sh.read("peer.pub"))));
    let swapped = Vec::from_iter(wide.chunks(2).flat_map(|unit| [unit[1], unit[0]]));
    for parts in [[&narrow, &wide], [&narrow, &swapped]] {
        sh.write("joined", parts.map(Vec::as_slice).concat());
        assert_eq!(sh.ok("agree -k me.key joined"), sh.ok("agree -k me.key other.pub peer.pub"));
    }
    for parts in [[&wide, &narrow], [&wide, &swapped]] {
        sh.write("joined", parts.map(Vec::as_slice).concat());
        sh.fails("agree -k me.key joined", 1, "another encoding");
    }
    sh.write("joined", [&wide[..], &utf16(&text(narrow))].concat());
    assert_eq!(sh.ok("agree -k me.key joined").lines().count(), 2);
}

#[test]
fn a_file_may_have_one_mebibyte() {
    let sh = with_keys("x25519", &["me"]);
    let mut padded = sh.read("me.key");
    padded.resize(1 << 20, b'\n');
    sh.write("padded", &padded);
    sh.ok("pubkey padded");
    padded.push(b'\n');
    sh.write("padded", &padded);
    sh.fails("pubkey padded", 1, "padded: too large: the limit is 1 MiB");
    sh.fails("agree -k me.key padded", 1, "split it");
}

#[cfg(unix)]
#[test]
fn standard_output_is_known_by_any_name() {
    let sh = with_keys("x25519", &["me"]);
    for line in ["encap me.pub -o /dev/stdout", "encap me.pub -o both > both"] {
        sh.fails(line, 2, "must not travel with the ciphertext");
    }
    sh.ok("encap me.pub -o /dev/null > /dev/null");

    sh.write("list", "first\n");
    let list = fs::File::options().append(true).open(sh.path("list")).unwrap();
    assert!(sh.command("export me.pub -o /dev/stdout").stdout(list).status().unwrap().success());
    assert_eq!(text(sh.read("list")), format!("first\n{}", sh.ok("export me.pub")));
}

#[test]
fn a_repeated_keygen_says_how_to_get_the_public_key_back() {
    let sh = with_keys("x25519", &["me"]);
    sh.fails("keygen -s x25519 -o me.key > me.pub", 1, "run `isokex pubkey me.key`");
}

#[test]
fn a_closed_pipe_is_an_error_that_loses_nothing() {
    let sh = with_keys("x25519", &["me"]);
    sh.write("requests", "{}\n");
    for line in [
        "keygen -s x25519 -o new.key",
        "agree -k me.key me.pub",
        "schemes",
        "demo",
        "raw < requests",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = sh.command(line).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(text(output.stderr).contains("cannot write to standard output"));
    }
    sh.ok("pubkey new.key");
}
