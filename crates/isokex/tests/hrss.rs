//! HRSS against BoringSSL's outputs. The vector file names the commit that made them.

use getrandom::SysRng;
use isokex::Error;
use isokex::hrss::{DecapsulationKey, EncapsulationKey};
use rand_core::{TryCryptoRng, TryRng, utils};
use serde_json::Value;

#[test]
fn matches_boringssl() {
    let (mut accepted, mut corrupted) = (0, 0);
    for vector in vectors() {
        let random = bytes(&vector["keygen_input"]);
        let key = DecapsulationKey::generate(&mut Replay(&random)).unwrap();
        assert_eq!(key.to_bytes().as_slice(), random);
        let public = EncapsulationKey::from_bytes(&bytes(&vector["public_key"])).unwrap();
        assert_eq!(key.encapsulation_key(), &public);

        for public in [&public, key.encapsulation_key()] {
            let (ciphertext, shared) =
                public.encapsulate(&mut Replay(&bytes(&vector["encap_input"]))).unwrap();
            assert_eq!(ciphertext.as_slice(), bytes(&vector["ciphertext"]));
            assert_eq!(shared.as_slice(), bytes(&vector["shared_secret"]));
            assert_eq!(key.decapsulate(&ciphertext).unwrap(), shared);
        }
        accepted += 1;

        let key = DecapsulationKey::from_bytes(&random).unwrap();
        for case in vector["corrupted"].as_array().unwrap() {
            let ciphertext = bytes(&case["ciphertext"]);
            let shared = key.decapsulate_any_length(&ciphertext);
            assert_eq!(shared.as_slice(), bytes(&case["shared_secret"]), "{}", case["change"]);
            match key.decapsulate(&ciphertext) {
                Ok(same) => assert_eq!((ciphertext.len(), same), (1138, shared)),
                Err(error) => assert!(matches!(error, Error::Length { found: 1137, .. })),
            }
            corrupted += 1;
        }
    }
    assert_eq!((accepted, corrupted), (5, 20));
}

#[test]
fn extreme_samples_decapsulate() {
    // Constant and alternating trits bring the coefficients of c f closest to q / 2.
    let patterns = [[1, 1], [2, 2], [1, 2], [0, 1], [255, 254]].map(|pair| pair.repeat(716));
    for seed in &patterns {
        let key = DecapsulationKey::from_bytes(seed).unwrap();
        for random in &patterns {
            let (ciphertext, shared) =
                key.encapsulation_key().encapsulate(&mut Replay(random)).unwrap();
            assert_eq!(key.decapsulate(&ciphertext).unwrap(), shared);
        }
    }
}

#[test]
fn refuses_malformed_keys() {
    let mut public = bytes(&vectors()[0]["public_key"]);
    for length in [0, 1137, 1139] {
        let error = EncapsulationKey::from_bytes(&vec![0; length]).unwrap_err();
        assert!(matches!(error, Error::Length { expected: 1138, .. }));
    }
    let last = public[1137];
    for bit in 4..8 {
        public[1137] = last | (1 << bit);
        assert_eq!(EncapsulationKey::from_bytes(&public), Err(Error::Padding));
    }
    let error = DecapsulationKey::from_bytes(&public).unwrap_err();
    assert!(matches!(error, Error::Length { expected: 1432, .. }));
}

#[test]
fn reports_a_failed_random_source() {
    assert_eq!(DecapsulationKey::generate(&mut Replay(&[])).unwrap_err(), Error::Random);
    let key = DecapsulationKey::generate(&mut SysRng).unwrap();
    assert_eq!(key.encapsulation_key().encapsulate(&mut Replay(&[])), Err(Error::Random));
}

#[test]
fn prints_no_secret() {
    let key = DecapsulationKey::generate(&mut SysRng).unwrap();
    let (_, shared) = key.encapsulation_key().encapsulate(&mut SysRng).unwrap();
    let printed = format!("{key:?} {shared:?}");
    assert!(!printed.contains(|c: char| c.is_ascii_digit()), "{printed}");
}

fn vectors() -> Vec<Value> {
    let file: Value = serde_json::from_str(include_str!("vectors/cecpq2_hrss.json")).unwrap();
    file["vectors"].as_array().unwrap().clone()
}

fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap()).unwrap()
}

/// Gives out recorded bytes, and fails when they run out.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = std::io::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        std::io::Read::read_exact(&mut self.0, bytes)
    }
}

impl TryCryptoRng for Replay<'_> {}
