//! A whole run of a group, against bytes that are built here from the tables of `docs/group.md` alone.

use hkdf::Hkdf;
use hmac::{Hmac, KeyInit, Mac};
use isokex::group::{Member, Roster};
use isokex::hazmat::Replay;
use isokex::{Scheme, SecretKey};
use sha2::{Digest, Sha256};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

const NAME: &[u8] = b"x25519";

fn frame(fields: &[&[u8]]) -> Vec<u8> {
    fields.iter().flat_map(|field| [&(field.len() as u64).to_be_bytes(), *field].concat()).collect()
}

fn hash(fields: &[&[u8]]) -> Vec<u8> {
    Sha256::digest(frame(fields)).to_vec()
}

fn kdf(raw: &[u8], fields: &[&[u8]]) -> Vec<u8> {
    let mut key = vec![0; 32];
    Hkdf::<Sha256>::new(None, raw).expand(&frame(fields), &mut key).unwrap();
    key
}

fn mac(key: &[u8], input: &[u8]) -> Vec<u8> {
    Hmac::<Sha256>::new_from_slice(key)
        .unwrap()
        .chain_update(input)
        .finalize()
        .into_bytes()
        .to_vec()
}

fn wrap(version: u8, body: &[u8]) -> Vec<u8> {
    let checksum = hash(&[b"isokex group checksum", &[version], body]);
    [&[version][..], &(body.len() as u32).to_be_bytes(), body, &checksum[..8]].concat()
}

#[test]
fn a_run_has_the_documented_bytes() {
    let (long_term, nonces, fresh) = ([[1; 32], [2; 32]], [[3; 32], [4; 32]], [[5; 32], [6; 32]]);
    let public = |secret| x25519(secret, X25519_BASEPOINT_BYTES);
    let mut publics = long_term.map(public);
    let roster = hash(&[b"isokex v1 group roster", NAME, &publics[0], &publics[1]]);
    let scheme = hash(&[b"isokex v1 group scheme", NAME, b""]);
    let (raw, context) = (x25519(long_term[0], publics[1]), [b"isokex v1 group link", &roster[..]]);
    publics.sort();
    let link = kdf(&raw, &[b"isokex v1 agree", NAME, &publics[0], &publics[1], &context.concat()]);

    let raw = x25519(fresh[0], public(fresh[1]));
    let derive = |label: &[u8]| kdf(&raw, &[label, NAME, &scheme, &roster, nonces.as_flattened()]);
    let (key, check) = (derive(b"isokex v1 group key"), derive(b"isokex v1 group check"));
    let message = |version, pass: u8, payload: &[u8]| {
        let nonces = nonces[..usize::from(pass.min(2))].as_flattened();
        let content = [&[2, pass, 6][..], NAME, &scheme, &roster, nonces, payload].concat();
        wrap(version, &[&content[..], &mac(&link, &content)].concat())
    };
    let confirmation = mac(&check, &[1u64, 1].map(u64::to_be_bytes).concat());
    let expected = [
        message(1, 1, &public(fresh[0])),
        message(1, 2, &public(fresh[1])),
        message(2, 3, &confirmation),
    ];

    let keys = long_term.map(|secret| SecretKey::from_bytes(Scheme::X25519, &secret).unwrap());
    let roster = Roster::new(keys.iter().map(|key| key.public_key().clone()).collect()).unwrap();
    let members = keys.map(|key| Member::new(&key, roster.clone()).unwrap());
    let random = [nonces[0], fresh[0], nonces[1], fresh[1]].concat();
    let (scheme, random) = (&Scheme::X25519.try_into().unwrap(), &mut Replay::new(&random));
    let mut steps = vec![members[0].start(scheme, None, random).unwrap()];
    for (turn, expected) in (1usize..).zip(expected) {
        let sent = steps[turn - 1].message.as_ref().unwrap();
        assert_eq!(sent.to_bytes(), expected, "message {turn}");
        let state = turn.checked_sub(2).map(|earlier| &steps[earlier].state);
        steps.push(members[turn % 2].step(scheme, state, sent, random).unwrap());
    }
    for step in &steps[2..] {
        let found = step.key.as_ref().unwrap();
        assert_eq!(found.key().as_bytes(), key);
        assert_eq!(found.fingerprint().replace('-', ""), hex::encode(mac(&check, b"")));
    }
}
