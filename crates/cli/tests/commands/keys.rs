//! Making keys, agreeing, encapsulating, importing and exporting.

use crate::{Shell, text, utf16};

#[test]
fn two_people_get_the_same_key() {
    let sh = Shell::new();
    sh.ok("keygen -o alice.key > alice.pub");
    sh.ok("keygen -o bob.key > bob.pub");
    let key = sh.ok("agree -k alice.key bob.pub");
    assert_eq!(hex::decode(key.strip_suffix('\n').unwrap()).unwrap().len(), 32);
    assert_eq!(sh.ok("agree -k bob.key - < alice.pub"), key);
    assert_eq!(sh.ok("pubkey bob.key"), text(sh.read("bob.pub")));

    let sent = sh.ok("encap bob.pub -o message");
    assert_eq!(sh.ok("decap -k bob.key message"), sent);
    assert_ne!(sh.ok("decap -k alice.key message"), sent);
    assert_ne!(sh.ok("encap bob.pub -o second"), sent);
}

#[test]
fn many_peers_get_a_line_each_in_order() {
    let sh = with_keys("x25519", &["me", "p", "q", "r"]);
    let keys =
        ["p", "q", "r"].map(|peer| sh.ok(&format!("agree -k {peer}.key me.pub --context vpn")));
    assert_eq!(sh.ok("agree -k me.key p.pub q.pub r.pub --context vpn"), keys.concat());
    sh.write("both", [sh.read("p.pub"), sh.read("q.pub")].concat());
    assert_eq!(sh.ok("agree -k me.key both --context vpn"), keys[..2].concat());
    sh.fails("agree -k me.key both r.pub", 1, "both holds 2 keys");
    let entries = [("both", "p"), ("both", "q"), ("r.pub", "r")].into_iter().zip(&keys);
    let entries = entries.map(|((file, peer), key)| {
        let line = sh.ok(&format!("fingerprint {peer}.key"));
        let fingerprint = line.strip_suffix(&format!("  {peer}.key\n")).unwrap();
        serde_json::json!({ "file": file, "fingerprint": fingerprint, "key": key.trim() })
    });
    let json = sh.ok("agree -k me.key both r.pub --context vpn --json");
    assert_eq!(json.parse::<serde_json::Value>().unwrap(), serde_json::Value::from_iter(entries));
    assert_ne!(sh.ok("agree -k me.key p.pub"), keys[0]);

    let raw = sh.run("agree -k me.key both --context vpn --format raw").stdout;
    assert_eq!(hex::encode(raw), keys[..2].concat().replace('\n', ""));
    assert_eq!(sh.ok("agree -k me.key p.pub --format base64").len(), 45);
}

#[test]
fn agreeing_with_oneself_gets_a_warning() {
    let output = with_keys("x25519", &["me", "peer"]).run("agree -k me.key peer.pub me.pub");
    assert_eq!((output.status.code(), text(output.stdout).lines().count()), (Some(0), 2));
    assert!(text(output.stderr).starts_with("warning: me.pub is your own public key"));
}

#[test]
fn each_wrong_key_has_its_own_message() {
    let sh = with_keys("x25519", &["me", "peer"]);
    sh.ok("keygen -s HRSS -o kem.key > kem.pub");
    let pem = |body| {
        format!("-----BEGIN X25519 PUBLIC KEY-----\n{body}\n-----END X25519 PUBLIC KEY-----\n")
    };
    sh.write("zero.pub", pem("A".repeat(43) + "="));
    sh.write("short.pub", pem("AAAA".into()));
    sh.write("empty", "");
    sh.write("both", [sh.read("peer.pub"), sh.read("zero.pub")].concat());
    for (line, complaint) in [
        ("agree -k me.key peer.pub zero.pub", "zero.pub: low-order point"),
        ("agree -k me.key both", "both, key 2: low-order point"),
        ("agree -k me.key short.pub", "short.pub: wrong length: the public key has 3 bytes"),
        ("agree -k me.key short.pub peer.pub zero.pub", "2 keys are refused:\n  short.pub: "),
        ("agree -k me.key kem.pub", "kem.pub: different schemes"),
        ("agree -k me.key peer.key", "peer.key: this is a secret key"),
        ("agree -k me.pub peer.pub", "me.pub: this is a public key"),
        (
            "agree -k kem.key kem.pub",
            "hrss has no key agreement, only encapsulation; use `isokex encap`",
        ),
        ("agree -k me.key empty", "empty: bad key file: it is empty"),
        ("agree -k me.key absent", "cannot read absent"),
        ("encap both -o message", "both: bad key file: it holds several keys"),
        ("encap peer.key -o message", "peer.key: this is a secret key"),
        ("decap -k kem.key empty", "empty: wrong length: the ciphertext has 0 bytes"),
        ("pubkey me.pub", "me.pub: this is a public key"),
    ] {
        sh.fails(line, 1, complaint);
    }
    assert!(!sh.path("message").exists());
}

#[test]
fn wrong_usage_exits_with_2() {
    let sh = with_keys("x25519", &["me"]);
    sh.fails("keygen -s rsa -o key", 2, "invalid value 'rsa'");
    sh.fails("keygen --side a -o key", 2, "has no sides");
    sh.fails("keygen -s sidh-p434 --allow-broken -o key", 2, "needs --side");
    sh.fails("encap me.pub -o -", 2, "give each a file of its own");
    sh.fails("agree -k - - < me.key", 2, "only one input");
    sh.fails("agree -k me.key", 2, "<PUB>");
    sh.write("bare", sh.ok("export me.pub"));
    sh.fails("import -s x25519 --from hex bare", 2, "--public|--secret");
    sh.fails("--backend gpu schemes", 2, "invalid value 'gpu'");
    assert!(!sh.path("key").exists());
}

#[test]
fn broken_schemes_need_the_flag_everywhere() {
    let sh = with_keys("sike-p434 --allow-broken", &["kem"]);
    sh.ok("--allow-broken keygen -s sidh-p503 --side a -o a.key > a.pub");
    sh.ok("--allow-broken keygen -s sidh-p503 --side B -o b.key > b.pub");
    sh.ok("--allow-broken export a.pub -o a.hex");
    let [_, _, _, _, sent, received, first, second] = [
        "keygen -s sike-p434 -o new.key",
        "pubkey kem.key",
        "export kem.pub",
        "import -s sidh-p503 --public --from hex a.hex",
        "encap kem.pub -o message",
        "decap -k kem.key message",
        "agree -k a.key b.pub",
        "agree -k b.key a.pub",
    ]
    .map(|line| {
        sh.fails(line, 1, "broken in 2022");
        sh.ok(&format!("{line} --allow-broken"))
    });
    assert_eq!((sent, first), (received, second));
    sh.fails("--allow-broken agree -k b.key b.pub", 1, "b.pub: same side");
}

#[test]
fn export_and_import_undo_each_other() {
    let sh = with_keys("x25519", &["me"]);
    for form in ["hex", "base64", "raw"] {
        for (half, file) in [("public", "me.pub"), ("secret", "me.key")] {
            sh.ok(&format!("export --{half} {file} --to {form} -o {half}.{form}"));
            let imported =
                sh.ok(&format!("import -s x25519 --{half} --from {form} {half}.{form} -o -"));
            assert_eq!(imported, text(sh.read(file)));
        }
    }
    let digits = sh.ok("export --public me.key");
    assert_eq!(digits, text(sh.read("public.hex")));
    sh.write(
        "pasted",
        utf16(&format!("  0x{}\n  {}\n", digits[..20].to_uppercase(), &digits[20..])),
    );
    assert_eq!(sh.ok("import -s x25519 --public --from hex pasted"), text(sh.read("me.pub")));

    sh.fails("import -s x25519 --public --from hex public.base64", 1, "public.base64: not hex");
    sh.fails("import -s x25519 --public --from base64 me.pub", 1, "needs no import");
    sh.fails("import -s x25519 --secret --from raw me.key -o new", 1, "needs no import");
    sh.fails("import -s hrss --public --from hex public.hex", 1, "wrong length");
    sh.fails("export -s hrss me.pub", 1, "this is a key of x25519");
    sh.fails("export --secret me.pub", 1, "this is a public key");
}

#[test]
fn only_the_key_file_marks_an_sidh_side() {
    let sh = Shell::new();
    let secret = format!("{}01\n", "ab".repeat(31));
    sh.write("secret", &secret);
    let import = "--allow-broken import -s sidh-p503 --from hex";
    sh.fails(&format!("{import} --secret secret -o new"), 1, "pass --side");
    for side in ["a", "b"] {
        sh.ok(&format!("{import} --secret secret --side {side} -o {side}.key"));
        assert_eq!(sh.ok(&format!("--allow-broken export --secret {side}.key")), secret);
    }
    sh.ok("--allow-broken export --public b.key -o public");
    sh.fails(&format!("{import} --public public --side a"), 1, "its owner is on side b");
}

/// A directory with `NAME.key` and `NAME.pub` for each name.
pub(crate) fn with_keys(scheme: &str, names: &[&str]) -> Shell {
    let sh = Shell::new();
    for name in names {
        sh.ok(&format!("keygen -s {scheme} -o {name}.key > {name}.pub"));
    }
    sh
}
