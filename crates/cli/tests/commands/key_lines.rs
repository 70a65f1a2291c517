//! Public keys as one line.

use isokex::PublicKey;

use crate::keys::with_keys;
use crate::{text, utf16};

#[test]
fn a_line_serves_wherever_a_key_file_does() {
    let sh = with_keys("x25519", &["me", "p", "q"]);
    let line = sh.ok("pubkey p.key --line");
    assert!(line.starts_with("x25519:") && line.lines().count() == 1, "{line}");
    assert_eq!(sh.ok("pubkey p.pub --line"), line);
    sh.write("p.line", utf16(&line));
    assert_eq!(sh.ok("pubkey p.line --line"), line);
    assert_eq!(sh.ok("encap p.line -o message"), sh.ok("decap -k p.key message"));

    let [me, q] = ["me.pub", "q.pub"].map(|file| text(sh.read(file)));
    sh.write("peers", format!("# the office\n{line}\n{q}"));
    assert_eq!(sh.ok("agree -k me.key peers"), sh.ok("agree -k me.key p.pub q.pub"));
    sh.write("damaged", format!("{q}{}", line.replace("x25519", "x2551")));
    sh.fails("agree -k me.key damaged", 1, "damaged: bad key line: line 4");

    sh.write("lines", format!("{me}{line}"));
    sh.write("blocks", me + &text(sh.read("p.pub")));
    sh.succeeds("group start -k me.key --roster lines -s x25519 --state me.state -o first");
    sh.succeeds("group step -k p.key --roster blocks --state p.state first -o second");
}

#[test]
fn serde_writes_the_line_and_validates_what_it_reads() {
    let line = with_keys("x25519", &["me"]).ok("pubkey me.key --line");
    let json = format!("\"{}\"", line.trim_end());
    let key: PublicKey = serde_json::from_str(&json).unwrap();
    assert_eq!(serde_json::to_string(&key).unwrap(), json);
    let zero = serde_json::from_str::<PublicKey>(&format!("\"x25519:{}\"", "A".repeat(43)));
    assert!(zero.unwrap_err().to_string().starts_with("low-order point"));
}
