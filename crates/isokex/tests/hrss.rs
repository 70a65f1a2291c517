//! HRSS against BoringSSL's outputs. The vector file names the commit that made them.

use getrandom::SysRng;
use isokex::hazmat::{RawSecret, Replay};
use isokex::{Error, PublicKey, Scheme, SecretKey};
use serde_json::Value;

#[test]
fn matches_boringssl() {
    let (mut accepted, mut corrupted) = (0, 0);
    for vector in vectors() {
        let random = bytes(&vector["keygen_input"]);
        let key = SecretKey::generate(Scheme::HRSS, &mut Replay::new(&random)).unwrap();
        assert_eq!(key.as_bytes(), random);
        let public = PublicKey::from_bytes(Scheme::HRSS, &bytes(&vector["public_key"])).unwrap();
        assert_eq!(key.public_key(), &public);

        for public in [&public, key.public_key()] {
            let (ciphertext, shared) =
                public.encap(&mut Replay::new(&bytes(&vector["encap_input"]))).unwrap();
            assert_eq!(ciphertext.as_slice(), bytes(&vector["ciphertext"]));
            assert_eq!(shared.as_bytes(), bytes(&vector["shared_secret"]));
            assert_eq!(key.decap(&ciphertext).unwrap(), shared);
        }
        accepted += 1;

        let key = RawSecret::from_bytes(Scheme::HRSS, &random).unwrap();
        for case in vector["corrupted"].as_array().unwrap() {
            let ciphertext = bytes(&case["ciphertext"]);
            let shared = key.decap_any_length(&ciphertext, &mut SysRng).unwrap();
            assert_eq!(shared.as_slice(), bytes(&case["shared_secret"]), "{}", case["change"]);
            match key.decap(&ciphertext, &mut SysRng) {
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
        let key = SecretKey::from_bytes(Scheme::HRSS, seed).unwrap();
        for random in &patterns {
            let (ciphertext, shared) = key.public_key().encap(&mut Replay::new(random)).unwrap();
            assert_eq!(key.decap(&ciphertext).unwrap(), shared);
        }
    }
}

#[test]
fn refuses_malformed_keys() {
    let mut public = bytes(&vectors()[0]["public_key"]);
    for length in [0, 1137, 1139] {
        let error = PublicKey::from_bytes(Scheme::HRSS, &vec![0; length]).unwrap_err();
        assert!(matches!(error, Error::Length { expected: 1138, .. }));
    }
    let last = public[1137];
    for bit in 4..8 {
        public[1137] = last | (1 << bit);
        assert_eq!(PublicKey::from_bytes(Scheme::HRSS, &public), Err(Error::Padding));
    }
    let error = SecretKey::from_bytes(Scheme::HRSS, &public).unwrap_err();
    assert!(matches!(error, Error::Length { expected: 1432, .. }));
}

#[test]
fn refuses_keys_that_could_decapsulate_nothing() {
    let is_degenerate = |error: Error| error.to_string().starts_with("degenerate");
    let honest = bytes(&vectors()[0]["keygen_input"]);
    // A byte gives the trit 0 if it is a multiple of 3.
    for (zeroed, fill) in [(0..1432, 0), (0..1432, 0xff), (0..700, 3), (700..1400, 0)] {
        let mut secret = honest.clone();
        secret[zeroed].fill(fill);
        assert!(is_degenerate(SecretKey::from_bytes(Scheme::HRSS, &secret).unwrap_err()));
        assert!(is_degenerate(RawSecret::from_bytes(Scheme::HRSS, &secret).unwrap_err()));
        let drawn = SecretKey::generate(Scheme::HRSS, &mut Replay::new(&secret));
        assert!(is_degenerate(drawn.unwrap_err()));
    }
    assert!(is_degenerate(PublicKey::from_bytes(Scheme::HRSS, &[0; 1138]).unwrap_err()));

    let mut sparsest = [0; 1432];
    (sparsest[699], sparsest[700]) = (1, 2);
    let key = SecretKey::from_bytes(Scheme::HRSS, &sparsest).unwrap();
    let public = PublicKey::from_bytes(Scheme::HRSS, key.public_key().as_bytes()).unwrap();
    let (ciphertext, sent) = public.encap(&mut SysRng).unwrap();
    assert_eq!(key.decap(&ciphertext), Ok(sent));
}

#[test]
fn reports_a_failed_random_source() {
    assert_eq!(
        SecretKey::generate(Scheme::HRSS, &mut Replay::new(&[])).unwrap_err(),
        Error::Random
    );
    let key = SecretKey::generate(Scheme::HRSS, &mut SysRng).unwrap();
    assert_eq!(key.public_key().encap(&mut Replay::new(&[])), Err(Error::Random));
}

#[test]
fn prints_no_secret() {
    let key = SecretKey::generate(Scheme::HRSS, &mut SysRng).unwrap();
    let (_, shared) = key.public_key().encap(&mut SysRng).unwrap();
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
