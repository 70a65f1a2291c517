//! CTIDH through the commands, against highctidh's vectors.

use serde_json::json;
use shake::{ExtendableOutput, Shake256, Update};

use crate::Shell;
use crate::raw::{assert_answers, vectors};

#[test]
fn raw_matches_highctidh_at_every_size() {
    let mut cases = Vec::new();
    for scheme in ["ctidh511", "ctidh512", "ctidh1024", "ctidh2048"] {
        let file = vectors("isokex", scheme);
        let (exchange, seeded) = (&file["exchanges"][0], &file["seeded_secrets"][0]);
        let mut stream = vec![0; 1 << 16];
        let seed = hex::decode(seeded["seed"].as_str().unwrap()).unwrap();
        Shake256::default().chain(seed).finalize_xof_into(&mut stream);
        let (secret, public) = (&exchange["alice_secret"], &exchange["bob_public"]);
        cases.push((
            json!({"scheme": scheme, "op": "shared", "secret": secret, "public": public}),
            json!({"shared": exchange["shared_raw"]}),
        ));
        cases.push((
            json!({"scheme": scheme, "op": "sample", "random": hex::encode(stream)}),
            json!({"secret": seeded["secret"], "used": seeded["stream_bytes_used"]}),
        ));
    }
    cases.push((
        json!({"scheme": "ctidh512", "op": "public", "secret": "00".repeat(74)}),
        json!({"public": "00".repeat(64)}),
    ));
    assert_answers(cases);
}

#[test]
fn each_bad_key_has_its_own_message() {
    let sh = Shell::new();
    let file = vectors("isokex", "ctidh512");
    let import = |half: &str, case: &str| {
        let cases = file[format!("{half}_key_cases")].as_array().unwrap();
        sh.write("bare", cases.iter().find(|c| c["case"] == case).unwrap()[half].as_str().unwrap());
        format!("import -s ctidh512 --{half} --from hex bare")
    };
    for (half, case, complaint) in [
        ("public", "honest key, last byte dropped", "bare: wrong length"),
        ("public", "wire integer p", "bare: out of range"),
        ("public", "singular A=-2", "bare: singular curve"),
        ("public", "ordinary A=1", "bare: ordinary curve"),
        ("public", "base curve A=0", "bare: base curve"),
        ("secret", "first batch one over its bound", "bare: secret over its bounds"),
        ("secret", "all zero", "bare: base curve"),
    ] {
        sh.fails(&(import(half, case) + " -o new"), 1, complaint);
    }

    sh.ok(&(import("secret", "+1 on the first prime") + " -o me.key"));
    sh.ok(&(import("secret", "-1 on the first prime") + " -o twist.key"));
    sh.ok("pubkey twist.key > twist.pub");
    sh.fails("agree -k me.key twist.pub", 1, "twist.pub: predictable result");
}

#[test]
fn a_hybrid_checks_both_halves() {
    let sh = Shell::new();
    sh.ok("keygen -s x25519-ctidh512 -o key");
    let public = sh.ok("export --public key");
    for (halves, complaint) in [
        ("00".repeat(32) + &public[64..], "low-order point"),
        (public[..64].to_owned() + &"00".repeat(64), "base curve"),
    ] {
        sh.write("bare", halves);
        sh.fails("import -s x25519-ctidh512 --public --from hex bare", 1, complaint);
    }
}

#[test]
fn the_default_is_the_largest_hybrid() {
    let public = Shell::new().ok("keygen -o key");
    assert!(public.starts_with("-----BEGIN X25519-CTIDH2048 PUBLIC KEY-----\n"), "{public}");
}
