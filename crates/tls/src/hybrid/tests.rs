//! Shares and secrets against those of the original implementations, which each vector file names.

use isokex::hazmat::Replay;
use serde_json::Value;

use super::*;
use crate::broken::{CECPQ2B, X25519_SIDHP751};
use crate::group::Exchange;
use crate::{CECPQ2, Group};

const HRSS: &str = include_str!("../../../isokex/tests/vectors/cecpq2_hrss.json");
const SIKE: &str = include_str!("../../../broken/tests/vectors/cecpq2b_sike.json");
const SIDH: &str = include_str!("../../../broken/tests/vectors/fe24_sidh751.json");

#[test]
fn cecpq2_matches_boringssl() {
    for record in records(HRSS) {
        check_kem(
            &CECPQ2,
            &record,
            &bytes(&record["keygen_input"]),
            &bytes(&record["encap_input"]),
        );
    }
}

#[test]
fn cecpq2b_matches_boringssl() {
    for record in records(SIKE) {
        // The key's last byte is a constant.
        let key = bytes(&record["private_key"]);
        check_kem(&CECPQ2B, &record, &key[..27], &bytes(&record["message"]));
    }
}

/// These records hold the SIDH half alone, so CECPQ2's lend them an X25519 half.
#[test]
fn x25519_sidhp751_matches_tls_tris() {
    for (record, lender) in records(SIDH).iter().zip(records(HRSS).iter().cycle()) {
        let lent = Transcript::of(lender);
        let expected = Transcript {
            client_share: after_x25519(&lent.client_share, &record["bob_public"]),
            server_share: after_x25519(&lent.server_share, &record["alice_public"]),
            secret: after_x25519(&lent.secret, &record["shared_secret"]),
        };
        // Bob's secret is three times the number that he draws.
        let (mut drawn, mut remainder) = (bytes(&record["bob_private"]), 0);
        for byte in drawn.iter_mut().rev() {
            let dividend = remainder << 8 | u16::from(*byte);
            (*byte, remainder) = ((dividend / 3) as u8, dividend % 3);
        }
        expected.check(&X25519_SIDHP751, lender, &drawn, &bytes(&record["alice_private"]));
    }
}

/// Runs a record on the random bytes of each side's half, and then its corrupted ciphertexts.
fn check_kem(group: &Group, record: &Value, client_random: &[u8], server_random: &[u8]) {
    let expected = Transcript::of(record);
    let client = expected.check(group, record, client_random, server_random);
    let rejection = record.get("rejection_random").map(bytes).unwrap_or_default();
    for case in record["corrupted"].as_array().unwrap() {
        let share = after_x25519(&expected.server_share, &case["ciphertext"]);
        let secret = client.finish(&share, &mut Replay::new(&rejection));
        let wanted = if share.len() == expected.server_share.len() {
            Ok(after_x25519(&expected.secret, &case["shared_secret"]))
        } else {
            Err(INVALID_SHARE)
        };
        assert_eq!(secret.map(|secret| secret.secret_bytes().to_vec()), wanted);
    }
}

struct Transcript {
    client_share: Vec<u8>,
    server_share: Vec<u8>,
    secret: Vec<u8>,
}

impl Transcript {
    fn of(record: &Value) -> Self {
        let [client_share, server_share, secret] =
            ["client_share", "server_share", "hybrid_secret"].map(|key| bytes(&record["tls"][key]));
        Self { client_share, server_share, secret }
    }

    /// Takes the X25519 keys from `record`. Every random byte must be used.
    fn check(&self, group: &Group, record: &Value, client: &[u8], server: &[u8]) -> Offer {
        let Exchange::Hybrid(hybrid) = group.exchange else { panic!("{group} is not ours") };
        let random = |key, half| [&bytes(&record["tls"][key])[..], half].concat();
        let client = random("client_x25519_private", client);
        let server = random("server_x25519_private", server);
        let (mut client, mut server) = (Replay::new(&client), Replay::new(&server));

        let offer = hybrid.offer(&mut client).unwrap();
        assert_eq!(offer.share, self.client_share);
        let answer = hybrid.answer(&offer.share, &mut server).unwrap();
        assert_eq!(answer.pub_key, self.server_share);
        assert_eq!(answer.secret.secret_bytes(), self.secret);
        assert_eq!(offer.finish(&answer.pub_key, &mut SysRng).unwrap().secret_bytes(), self.secret);
        assert_eq!((client.remaining(), server.remaining()), (0, 0));
        offer
    }
}

fn records(file: &str) -> Vec<Value> {
    let file: Value = serde_json::from_str(file).unwrap();
    let records = file["vectors"].as_array().unwrap();
    assert!(!records.is_empty());
    records.clone()
}

/// `joined` with another post-quantum half.
fn after_x25519(joined: &[u8], half: &Value) -> Vec<u8> {
    [&joined[..X25519_LEN], &bytes(half)].concat()
}

fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap()).unwrap()
}
