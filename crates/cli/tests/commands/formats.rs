//! Stored formats never change: the vectors of `docs/formats.md`, and the files in `fixtures/`.

use std::fs;
use std::path::Path;

use isokex::{PublicKey, Scheme, SecretKey};

use crate::Shell;

#[test]
fn the_documented_vectors_hold() {
    let page = include_str!("../../../../docs/formats.md").replace('\r', "");
    let block = |kind: &str| page.split("```").find_map(|block| block.strip_prefix(kind)).unwrap();
    let value = |name: &str| {
        let mut lines = block("vectors\n").lines().filter_map(|line| line.split_once(" = "));
        hex::decode(lines.find(|(key, _)| key.trim() == name).unwrap().1).unwrap()
    };
    let key = SecretKey::from_bytes(Scheme::X25519, &value("secret")).unwrap();
    let peer = PublicKey::from_bytes(Scheme::X25519, &value("peer")).unwrap();
    assert_eq!(key.public_key().as_bytes(), value("public"));
    assert_eq!(key.public_key().fingerprint().replace('-', ""), hex::encode(value("digest")));
    assert_eq!(key.public_key().to_pem(), block("pem\n"));
    assert_eq!(key.agree(&peer, b"").unwrap().as_bytes(), value("agree"));
    assert_eq!(key.agree(&peer, b"vpn").unwrap().as_bytes(), value("agree vpn"));
    assert_eq!(key.decap(&value("peer")).unwrap().as_bytes(), value("decap"));
    let seeded = SecretKey::from_seed(Scheme::X25519, &value("seed").try_into().unwrap()).unwrap();
    assert_eq!(seeded.as_bytes(), value("seeded"));
    assert_eq!(*isokex::hazmat::RawSecret::from(key).shared(&peer).unwrap(), value("raw"));
}

#[test]
fn the_fixtures_give_their_transcript() {
    let sh = Shell::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut secrets = Vec::new();
    for entry in fs::read_dir(fixtures).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        sh.write(&name, fs::read(entry.path()).unwrap());
        secrets.extend(name.strip_suffix(".key").map(String::from));
    }
    assert!(secrets.len() > 10);
    for name in secrets {
        let public = sh.ok(&format!("--allow-broken pubkey {name}.key"));
        assert_eq!(public.as_bytes(), sh.read(&format!("{name}.pub")), "{name}");
    }

    let transcript = crate::text(sh.read("transcript.txt"));
    let steps: Vec<_> = transcript.split("$ isokex ").skip(1).collect();
    assert!(steps.len() > 10);
    for (line, output) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        assert_eq!(sh.ok(line), output, "isokex {line}");
    }
}
