//! Keys with several encodings, and hybrids with their halves in the other order.

use getrandom::SysRng;
use isokex::group::{self, Roster};
use isokex::hazmat::RawSecret;
use isokex::{Error, PublicKey, Scheme, SecretKey};
use num_bigint::BigUint;

/// Section 5.2 of RFC 7748. The second point has bit 255 set.
#[test]
fn x25519_matches_the_rfc() {
    for vector in [
        [
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ],
        [
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ],
    ] {
        let [secret, point, expected] = vector.map(|digits| hex::decode(digits).unwrap());
        assert_eq!(x25519(&secret, &point), expected);
    }

    let (mut k, mut u) = (encode(&9u8.into()), encode(&9u8.into()));
    for _ in 0..1000 {
        (k, u) = (x25519(&k, &u), k);
    }
    assert_eq!(hex::encode(k), "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51");
}

#[test]
fn x25519_values_of_p_or_more_are_reduced() {
    let read = |value: &BigUint| PublicKey::from_bytes(Scheme::X25519, &encode(value));
    for value in (2..19u8).map(BigUint::from) {
        for encoding in encodings(&value) {
            assert_eq!(read(&encoding).unwrap().as_bytes(), encode(&value));
        }
    }
    assert_eq!(read(&(p() - 2u8)).unwrap().as_bytes(), encode(&(p() - 2u8)));
}

#[test]
fn x25519_points_of_low_order_are_refused_in_every_encoding() {
    let of_order_8 = [
        "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
        "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
    ]
    .map(|digits| BigUint::from_bytes_le(&hex::decode(digits).unwrap()));
    let points = [0u8.into(), 1u8.into(), p() - 1u8].into_iter().chain(of_order_8);
    let all = Vec::from_iter(points.flat_map(|point| encodings(&point)));
    assert_eq!(all.len(), 14);

    let (alone, hybrid) = (key(Scheme::X25519, 1), key(Scheme::X25519_CTIDH512, 1));
    for bytes in all.iter().map(encode) {
        assert_eq!(PublicKey::from_bytes(Scheme::X25519, &bytes), Err(Error::LowOrder));
        assert_eq!(alone.decap(&bytes), Err(Error::LowOrder));
        let joined = [&bytes, &hybrid.public_key().as_bytes()[32..]].concat();
        assert_eq!(PublicKey::from_bytes(hybrid.scheme(), &joined), Err(Error::LowOrder));
    }
}

#[test]
fn a_spare_bit_changes_a_ciphertext_but_not_a_key() {
    for (scheme, byte) in
        [(Scheme::X25519, 31), (Scheme::X25519_CTIDH512, 31), (Scheme::CHS, 15), (Scheme::CHS, 31)]
    {
        let with_spare_bit = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            bytes[byte] |= 0x80;
            bytes
        };
        let (alice, bob) = (key(scheme, 1), key(scheme, 2));
        let received = with_spare_bit(bob.public_key().as_bytes());
        let received = PublicKey::from_bytes(scheme, &received).unwrap();
        assert_eq!(&received, bob.public_key());
        assert_eq!(
            alice.agree(&received, b"").unwrap(),
            bob.agree(alice.public_key(), b"").unwrap()
        );

        let (ciphertext, sent) = received.encap(&mut SysRng).unwrap();
        assert_eq!(bob.decap(&ciphertext).unwrap(), sent);
        assert_ne!(bob.decap(&with_spare_bit(&ciphertext)).unwrap(), sent);

        let twice = Roster::new(vec![bob.public_key().clone(), received]);
        assert!(matches!(twice, Err(group::Error::DuplicateMember { .. })));
    }
}

#[test]
fn chs_reads_p_as_zero() {
    let read = |part: u128| {
        PublicKey::from_bytes(Scheme::CHS, [2u128.to_le_bytes(), part.to_le_bytes()].as_flattened())
    };
    assert_eq!([read(u128::MAX >> 1), read(u128::MAX)], [read(0), read(0)]);
}

#[test]
fn halves_in_the_other_order_are_named() {
    let says_order = |error: Error| error.to_string().contains("in the other order");
    for scheme in [Scheme::X25519_CTIDH512, Scheme::X25519_CTIDH1024] {
        let key = key(scheme, 3);
        let swapped = |bytes: &[u8]| [&bytes[32..], &bytes[..32]].concat();
        let mut public = swapped(key.public_key().as_bytes());
        assert!(says_order(PublicKey::from_bytes(scheme, &public).unwrap_err()));
        assert!(says_order(key.decap(&public).unwrap_err()));
        let mut secret = swapped(key.as_bytes());
        assert!(says_order(SecretKey::from_bytes(scheme, &secret).unwrap_err()));

        public[0] ^= 1;
        assert!(!says_order(PublicKey::from_bytes(scheme, &public).unwrap_err()));
        secret[0] = 100;
        assert_eq!(SecretKey::from_bytes(scheme, &secret), Err(Error::OverBounds));
    }
}

#[test]
fn a_key_in_the_place_of_a_name_is_not_quoted() {
    for key in ["00112233445566778899aabbccddeeff", "ABEiM0RVZneImaq7zN3u/w", "\u{7}raw bytes"] {
        let message = key.parse::<Scheme>().unwrap_err().to_string();
        assert!(message.contains("not shown"), "{message}");
    }
}

fn key(scheme: Scheme, seed: u8) -> SecretKey {
    SecretKey::from_seed(scheme, &[seed; 32]).unwrap()
}

fn x25519(secret: &[u8], point: &[u8]) -> Vec<u8> {
    let point = PublicKey::from_bytes(Scheme::X25519, point).unwrap();
    RawSecret::from_bytes(Scheme::X25519, secret).unwrap().shared(&point).unwrap().to_vec()
}

fn p() -> BigUint {
    (BigUint::from(1u8) << 255u8) - 19u8
}

/// Every number of 256 bits that X25519 reads as `value`.
fn encodings(value: &BigUint) -> Vec<BigUint> {
    let bit_255 = &(p() + 19u8);
    let unmarked = [value.clone(), value + p()].into_iter().filter(|value| value < bit_255);
    unmarked.flat_map(|value| [&value + bit_255, value]).collect()
}

fn encode(value: &BigUint) -> Vec<u8> {
    let mut bytes = value.to_bytes_le();
    bytes.resize(32, 0);
    bytes
}
