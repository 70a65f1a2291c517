//! What every scheme must do through the dynamic interface.

use std::collections::HashSet;

use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret, Replay, batch};
use isokex::{Error, Kind, PublicKey, Scheme, SecretKey, Status};

#[test]
fn names_are_distinct_and_ignore_case() {
    for &scheme in Scheme::ALL {
        assert_eq!(scheme.to_string().to_uppercase().parse(), Ok(scheme));
        assert_ne!(scheme.status(), Status::Broken);
    }
    assert_eq!(Scheme::ALL.iter().collect::<HashSet<_>>().len(), Scheme::ALL.len());
    assert_eq!("sike-p434".parse::<Scheme>(), Err(Error::UnknownScheme("sike-p434".into())));
    let misplaced_key = "5e".repeat(32);
    assert!(!misplaced_key.parse::<Scheme>().unwrap_err().to_string().contains("5e"));
}

#[test]
fn keys_survive_their_stored_forms_and_encapsulate() {
    for &scheme in Scheme::ALL {
        let secret = key(scheme, 1);
        let public = PublicKey::from_pem(&secret.public_key().to_pem()).unwrap();
        assert_eq!(&public, secret.public_key());
        assert_eq!(SecretKey::from_pem(&secret.to_pem()).unwrap(), secret);

        let (ciphertext, sent) = public.encap(&mut SysRng).unwrap();
        assert_eq!(secret.decap(&ciphertext).unwrap(), sent);
        let sizes = scheme.sizes();
        assert_eq!(
            [secret.as_bytes(), public.as_bytes(), &ciphertext, sent.as_bytes()].map(<[u8]>::len),
            [sizes.secret, sizes.public, sizes.ciphertext, 32]
        );
        let short = secret.decap(&ciphertext[1..]);
        assert!(matches!(short, Err(Error::Length { what: "ciphertext", .. })));
        assert_eq!(
            format!("{secret:?} {sent:?}"),
            format!("SecretKey({scheme}, ..) SharedKey(..)")
        );
    }
}

#[test]
fn agreement_is_symmetric_and_apart_from_the_kem() {
    for &scheme in Scheme::ALL.iter().filter(|scheme| scheme.kind() == Kind::Commuting) {
        let [alice, bob] = [1, 2].map(|seed| key(scheme, seed));
        let agreed = alice.agree(bob.public_key(), b"").unwrap();
        assert_eq!(bob.agree(alice.public_key(), b"").unwrap(), agreed);
        assert_ne!(alice.agree(bob.public_key(), b"\0").unwrap(), agreed);
        assert_ne!(alice.decap(bob.public_key().as_bytes()).unwrap(), agreed);
    }
}

#[test]
fn a_failed_random_source_gives_no_key() {
    for &scheme in Scheme::ALL {
        assert_eq!(SecretKey::generate(scheme, &mut Replay::new(&[7; 31])), Err(Error::Random));
    }
    let public = key(Scheme::X25519, 1).public_key().clone();
    assert_eq!(public.encap(&mut Replay::new(&[])), Err(Error::Random));
}

#[test]
fn wrong_lengths_are_refused() {
    for &scheme in Scheme::ALL {
        let sizes = scheme.sizes();
        for len in [0, sizes.public - 1, sizes.public + 1] {
            let refusal = PublicKey::from_bytes(scheme, &vec![1; len]);
            assert!(matches!(refusal, Err(Error::Length { what: "public key", .. })));
        }
        for len in [0, sizes.secret - 1, sizes.secret + 1] {
            let refusal = SecretKey::from_bytes(scheme, &vec![0; len]);
            assert!(matches!(refusal, Err(Error::Length { what: "secret key", .. })));
        }
    }
}

#[test]
fn misuse_is_an_error() {
    let (x25519, hrss) = (key(Scheme::X25519, 1), key(Scheme::HRSS, 1));
    assert!(matches!(x25519.agree(hrss.public_key(), b""), Err(Error::SchemeMismatch { .. })));
    assert!(matches!(hrss.agree(hrss.public_key(), b""), Err(Error::Unsupported { .. })));
    let raw = hazmat::encap(x25519.public_key(), &mut SysRng);
    assert!(matches!(raw, Err(Error::Unsupported { .. })));
    assert_eq!(PublicKey::from_pem(&x25519.to_pem()), Err(Error::ExpectedPublic));
    assert_eq!(SecretKey::from_pem(&x25519.public_key().to_pem()), Err(Error::ExpectedSecret));
}

/// RFC 7748, section 6.1.
#[test]
fn x25519_matches_its_standard() {
    let [secret, public, peer, shared] = [
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ]
    .map(|digits| hex::decode(digits).unwrap());
    let secret = RawSecret::from_bytes(Scheme::X25519, &secret).unwrap();
    assert_eq!(secret.public_bytes().unwrap(), public);
    let peer = PublicKey::from_bytes(Scheme::X25519, &peer).unwrap();
    assert_eq!(*secret.shared(&peer).unwrap(), shared);
}

#[test]
fn a_bad_item_leaves_its_batch_alone() {
    let [a, b, kem] = [(Scheme::X25519, 1), (Scheme::X25519, 2), (Scheme::HRSS, 3)]
        .map(|(scheme, seed)| RawSecret::from(key(scheme, seed)));
    let secrets = [&a, &kem, &b];
    let publics = secrets.map(|secret| secret.public_key().unwrap());
    assert_eq!(batch::public_key(&secrets), publics.clone().map(Ok));

    let pairs = [(&a, &publics[2]), (&a, &publics[1]), (&kem, &publics[1]), (&b, &publics[2])];
    let alone = pairs.map(|(secret, peer)| secret.shared(peer));
    assert_eq!(alone.each_ref().map(Result::is_ok), [true, false, false, true]);
    assert_eq!(batch::shared(&pairs), alone);

    let sent = batch::encap(&[&publics[0], &publics[1]], &mut SysRng);
    let [Err(_), Ok((ciphertext, shared))] = &sent[..] else { panic!("{sent:?}") };
    let received = batch::decap(&[(&kem, &ciphertext[1..]), (&kem, ciphertext)], &mut SysRng);
    assert!(matches!(&received[..], [Err(Error::Length { .. }), Ok(same)] if same == shared));
}

#[test]
fn many_peers_get_what_each_would_get_alone() {
    for (scheme, count) in [(Scheme::CHS, 37), (Scheme::X25519_CTIDH512, 2), (Scheme::HRSS, 1)] {
        let own = key(scheme, 0);
        let mut peers = Vec::from_iter((1..=count).map(|i| key(scheme, i).public_key().clone()));
        peers.insert(1, key(Scheme::X25519, 0).public_key().clone());
        let alone = Vec::from_iter(peers.iter().map(|peer| own.agree(peer, b"vpn")));
        assert_eq!((alone[0].is_ok(), alone[1].is_ok()), (scheme != Scheme::HRSS, false));

        let mut counts = Vec::new();
        assert_eq!(own.agree_many_with_progress(&peers, b"vpn", |done| counts.push(done)), alone);
        assert!(counts.is_sorted_by(|a, b| a < b) && counts.last() == Some(&peers.len()));
        assert_eq!(own.agree_many(&peers[..0], b"vpn"), []);
        let both = RawSecret::from(own.clone()).public_key_and_agree_many(&peers, b"vpn", |_| ());
        assert_eq!(both, Ok((own.public_key().clone(), alone)));
    }
}

fn key(scheme: Scheme, seed: u8) -> SecretKey {
    SecretKey::from_seed(scheme, &[seed; 32]).unwrap()
}
