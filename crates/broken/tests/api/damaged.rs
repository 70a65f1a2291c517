//! Damaged keys and ciphertexts get one answer on every back end, alone and in a batch.

use std::cell::OnceCell;
use std::fmt::Debug;

use isokex::hazmat::{self, RawSecret, Replay, batch};
use isokex::{PublicKey, Scheme, SecretKey, Side};
use isokex_broken::schemes::*;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::on_every_backend;

/// The fewest operations that run side by side in lanes.
const BATCH: usize = 5;

#[test]
fn a_damaged_sidh_key_gives_one_shared_value() {
    // These have each of the three ways to begin a walk on side a.
    for scheme in [SIDH_P434, SIDH_P610, SIDH_P751_2017] {
        let sides = if scheme == SIDH_P434 { &[Side::A, Side::B][..] } else { &[Side::A] };
        for &side in sides {
            check_agreements(scheme.with_side(side), scheme.with_side(side.other()));
        }
    }
}

#[test]
fn a_damaged_key_of_a_commuting_scheme_gives_one_answer() {
    check_agreements(Scheme::CHS, Scheme::CHS);
    let honest = key(Scheme::CTIDH512).public_key().clone();
    assert_one_answer(|| {
        let read = |bytes: &Vec<u8>| PublicKey::from_bytes(Scheme::CTIDH512, bytes);
        damaged(honest.as_bytes()).each_ref().map(read)
    });
}

#[test]
fn damaged_input_to_sike_gives_one_answer() {
    for scheme in [SIKE_P434, SIKE_P434_BORINGSSL, SIKE_P434_COMPRESSED] {
        let (key, random) = (key(scheme), || Replay::new(&[7; 16 * BATCH]));
        let (ciphertext, _) = hazmat::encap(key.public_key(), &mut random()).unwrap();
        let (publics, ciphertexts) = (damaged(key.public_key().as_bytes()), damaged(&ciphertext));
        let secret = RawSecret::from(key);
        assert_one_answer(|| {
            let read = publics.each_ref().map(|bytes| PublicKey::from_bytes(scheme, bytes));
            let keys = Vec::from_iter(read.iter().flatten());
            let sent = batch::encap(&keys, &mut random());
            assert_eq!(sent[0], hazmat::encap(keys[0], &mut random()));
            let pairs = ciphertexts.each_ref().map(|ciphertext| (&secret, &ciphertext[..]));
            let received = batch::decap(&pairs, &mut random());
            assert_eq!(received[0], secret.decap(&ciphertexts[0], &mut random()));
            (read, sent, received)
        });
    }
}

fn check_agreements(own: Scheme, peer: Scheme) {
    let secret = RawSecret::from(key(own));
    let peers = damaged(key(peer).public_key().as_bytes());
    let peers = peers.map(|bytes| PublicKey::from_bytes(peer, &bytes).unwrap());
    assert_one_answer(|| {
        let together = batch::shared(&peers.each_ref().map(|peer| (&secret, peer)));
        assert_eq!(together[0], secret.shared(&peers[0]), "{own:?}");
        together
    });
}

fn key(scheme: Scheme) -> SecretKey {
    let key = OnceCell::new();
    crate::on_the_best_backend(|| key.set(SecretKey::from_seed(scheme, &[1; 32])).unwrap());
    key.into_inner().unwrap().unwrap()
}

/// Copies with one flipped bit each, the first in its first byte, and then one of zeros.
fn damaged(honest: &[u8]) -> [Vec<u8>; BATCH] {
    let rng = &mut ChaCha8Rng::seed_from_u64(6);
    let mut copies = [(); BATCH].map(|()| honest.to_vec());
    copies[0][0] ^= 1;
    for copy in &mut copies[1..] {
        copy[rng.next_u32() as usize % honest.len()] ^= 1;
    }
    copies[BATCH - 1].fill(0);
    copies
}

fn assert_one_answer<T: PartialEq + Debug>(operation: impl Fn() -> T) {
    let first = OnceCell::new();
    on_every_backend(|backend| {
        if let Err(answer) = first.set(operation()) {
            assert_eq!(Some(&answer), first.get(), "{backend}");
        }
    });
}
