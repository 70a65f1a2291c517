//! SIDH and SIKE through the keys and key files of `isokex`.

use getrandom::SysRng;
use isokex::hazmat::{RawSecret, batch};
use isokex::{Error, KeyFile, Kind, PublicKey, Scheme, SecretKey, Side};
use isokex_broken::schemes::{ALL, SIDH_P434, SIDH_P503, SIKE_P434, SIKE_P434_COMPRESSED};
use isokex_broken::{P434, sike::DecapsulationKey};

#[test]
fn sidh_key_files_keep_their_sides() {
    for scheme in of_kind(Kind::Sided) {
        let [alice, bob] = [Side::A, Side::B].map(|side| {
            let key = SecretKey::from_seed(scheme.with_side(side), &[side as u8; 32]).unwrap();
            let public = KeyFile::parse(&key.public_key().to_pem(), ALL).unwrap().public_key();
            assert_eq!(public.unwrap().side(), Some(side));
            assert_eq!(KeyFile::parse(&key.to_pem(), ALL).unwrap().secret_key().unwrap(), key);
            key
        });
        assert_eq!(
            alice.agree(bob.public_key(), b"").unwrap(),
            bob.agree(alice.public_key(), b"").unwrap()
        );
        assert_eq!(alice.agree(alice.public_key(), b""), Err(Error::SameSide));
        for key in [alice, bob] {
            let (ciphertext, sent) = key.public_key().encap(&mut SysRng).unwrap();
            assert_eq!(key.decap(&ciphertext).unwrap(), sent);
        }
    }
}

#[test]
fn a_side_is_asked_for_only_where_it_is_open() {
    assert_eq!(SecretKey::generate(SIDH_P434, &mut SysRng), Err(Error::SideNeeded));
    assert_eq!(SecretKey::from_bytes(SIDH_P503, &[1; 32]), Err(Error::SideNeeded));
    let side_of = |len| RawSecret::from_bytes(SIDH_P434, &vec![1; len]).unwrap().side();
    assert_eq!([27, 28].map(side_of), [Some(Side::A), Some(Side::B)]);
    let mut damaged = [1; 330];
    damaged[0] = 2;
    assert_eq!(PublicKey::from_bytes(SIDH_P434, &damaged), Err(Error::NoSide));
}

#[test]
fn the_unbroken_crate_reads_no_broken_key() {
    let pem = SecretKey::from_seed(SIKE_P434, &[0; 32]).unwrap().public_key().to_pem();
    assert_eq!(PublicKey::from_pem(&pem), Err(Error::ForeignLabel("SIKE-P434 PUBLIC KEY".into())));
}

#[test]
fn a_sike_secret_must_match_the_public_key_inside_it() {
    for scheme in [SIKE_P434, SIKE_P434_COMPRESSED] {
        let honest = SecretKey::from_seed(scheme, &[0; 32]).unwrap().as_bytes().to_vec();
        assert!(SecretKey::from_bytes(scheme, &honest).is_ok());
        // The scalar, the public key, and the last field, which with compression is the kernel.
        for place in [17, 140, honest.len() - 9] {
            let mut bytes = honest.clone();
            bytes[place] ^= 1;
            assert_eq!(SecretKey::from_bytes(scheme, &bytes), Err(Error::Inconsistent));
            let raw = RawSecret::from_bytes(scheme, &bytes).unwrap();
            assert_eq!(SecretKey::try_from(raw), Err(Error::Inconsistent));
        }
    }
    let zeros = DecapsulationKey::<P434>::from_bytes(&[0; 374]);
    assert_eq!(zeros.unwrap_err(), Error::Inconsistent);
}

#[test]
fn a_secret_of_constant_bytes_is_refused_or_works() {
    let quick = Scheme::ALL.iter().filter(|scheme| !(97..1000).contains(&scheme.sizes().public));
    for scheme in quick.chain(ALL) {
        let sides = if scheme.kind() == Kind::Sided { &[Side::A, Side::B][..] } else { &[Side::A] };
        for (&side, fill) in sides.iter().flat_map(|side| [(side, 0), (side, 0xff)]) {
            let scheme = scheme.with_side(side);
            if let Ok(key) = SecretKey::from_bytes(scheme, &vec![fill; scheme.sizes().secret]) {
                let public = PublicKey::from_bytes(key.scheme(), key.public_key().as_bytes());
                let (ciphertext, sent) = public.unwrap().encap(&mut SysRng).unwrap();
                assert_eq!(key.decap(&ciphertext), Ok(sent), "{scheme:?}, {fill}");
            }
        }
    }
}

#[test]
fn a_batch_may_mix_sides_and_schemes() {
    let schemes = [SIDH_P434, SIDH_P503, SIDH_P434];
    let pairs = schemes.map(|scheme| [Side::A, Side::B].map(|side| scheme.with_side(side)));
    let random = |&scheme| RawSecret::generate(scheme, &mut SysRng).unwrap();
    let secrets: Vec<_> = pairs.as_flattened().iter().map(random).collect();
    let publics: Vec<_> = secrets.iter().map(|secret| secret.public_key().unwrap()).collect();
    let together = batch::public_key(&secrets.iter().collect::<Vec<_>>());
    assert_eq!(together.into_iter().flatten().collect::<Vec<_>>(), publics);

    let all: Vec<_> = secrets.iter().flat_map(|s| publics.iter().map(move |p| (s, p))).collect();
    let alone: Vec<_> = all.iter().map(|(secret, peer)| secret.shared(peer)).collect();
    assert_eq!(alone.iter().flatten().count(), 10);
    assert_eq!(batch::shared(&all), alone);
}

#[test]
fn sike_batches_decapsulate() {
    for scheme in of_kind(Kind::Kem) {
        let secrets: Vec<_> =
            batch::generate(scheme, 3, &mut SysRng).into_iter().flatten().collect();
        let publics: Vec<_> = secrets.iter().map(|secret| secret.public_key().unwrap()).collect();
        let sent = batch::encap(&publics.iter().collect::<Vec<_>>(), &mut SysRng);
        let (ciphertexts, keys): (Vec<_>, Vec<_>) = sent.into_iter().flatten().unzip();
        let pairs: Vec<_> = secrets.iter().zip(ciphertexts.iter().map(Vec::as_slice)).collect();
        let received: Vec<_> = batch::decap(&pairs, &mut SysRng).into_iter().flatten().collect();
        assert_eq!((received.len(), received), (3, keys));
    }
}

fn of_kind(kind: Kind) -> impl Iterator<Item = Scheme> {
    ALL.iter().copied().filter(move |scheme| scheme.kind() == kind)
}
