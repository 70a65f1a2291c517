//! What only compressed keys have: fields with ranges, and searches for a basis.

use isokex::Error;
use isokex::hazmat::Replay;
use isokex_broken::sike::{DecapsulationKey, EncapsulationKey, Parameters};
use isokex_broken::{P434Compressed, P503Compressed, P610Compressed, P751Compressed};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::sike::{check_vectors, rejection_secret};
use crate::{bytes, on_every_backend, on_the_best_backend, vectors};

#[test]
fn compressed_sike_matches_microsofts_vectors() {
    check_vectors::<P434Compressed>("sike_p434_compressed");
    check_vectors::<P503Compressed>("sike_p503_compressed");
    check_vectors::<P610Compressed>("sike_p610_compressed");
    check_vectors::<P751Compressed>("sike_p751_compressed");
}

#[test]
fn a_basis_past_the_references_table_is_found() {
    let vector = &vectors("sike_p434_compressed_late_basis")[0];
    on_every_backend(|_| {
        let key = DecapsulationKey::<P434Compressed>::from_bytes(&bytes(vector, "sk")).unwrap();
        let message = bytes(vector, "random_m");
        let (ciphertext, shared) =
            key.encapsulation_key().encap(&mut Replay::new(&message)).unwrap();
        assert_eq!(ciphertext.as_bytes(), bytes(vector, "ct"));
        assert_eq!(shared.as_bytes(), bytes(vector, "ss"));
        assert_eq!(key.decap(ciphertext.as_bytes()).unwrap(), shared);
    });
}

#[test]
fn the_least_and_the_greatest_secret_work() {
    fn check<P: Parameters>() {
        for fill in [0, 0xff] {
            let key = DecapsulationKey::<P>::generate(&mut Replay::new(&[fill; 80])).unwrap();
            let public = EncapsulationKey::<P>::from_bytes(key.encapsulation_key().as_bytes());
            let (ciphertext, shared) =
                public.unwrap().encap(&mut Replay::new(&[fill; 32])).unwrap();
            assert_eq!(key.decap(ciphertext.as_bytes()).unwrap(), shared);
        }
    }
    on_the_best_backend(|| {
        check::<P434Compressed>();
        check::<P503Compressed>();
        check::<P610Compressed>();
        check::<P751Compressed>();
    });
}

/// A key is 3 values of 28 bytes, 110 of A, two numbers and a byte of flags.
#[test]
fn each_malformed_field_of_a_key_is_named() {
    let vector = &vectors("sike_p434_compressed")[0];
    let refusal = |change: &dyn Fn(&mut [u8])| {
        let mut key = bytes(vector, "pk");
        change(&mut key);
        EncapsulationKey::<P434Compressed>::from_bytes(&key).unwrap_err().to_string()
    };
    on_the_best_backend(|| {
        for value in 0..3 {
            assert!(refusal(&|key| key[28 * value + 27] = 3).contains("not below the order"));
        }
        assert_eq!(refusal(&|key| key[193] = 3), Error::OutOfRange.to_string());
        assert!(refusal(&|key| key[196] |= 4).contains("unused bits"));
        assert!(refusal(&|key| key[194] &= 0x80).contains("do not rise"));
        assert!(refusal(&|key| key[195] = key[194] & 0x7f).contains("do not rise"));
        assert!(refusal(&|key| key[..84].fill(0)).contains("describe no basis"));
        let contradiction = |key: &mut [u8]| {
            key[..28].fill(0);
            (key[0], key[194]) = (1, key[194] | 0x80);
        };
        assert!(refusal(&contradiction).contains("contradicts"));
        for bit in [1, 2] {
            assert!(refusal(&|key| key[196] ^= bit).contains("no basis on its curve"));
        }
        for byte in 84..138 {
            assert!(refusal(&|key| key[byte] ^= 1).contains("no basis on its curve"));
        }
        for a in [0, 2] {
            let special = |key: &mut [u8]| {
                key[84..194].fill(0);
                key[84] = a;
            };
            assert!(refusal(&special).contains("no basis on its curve"));
        }
    });
}

/// A ciphertext is 4 values of 39 bytes, 154 of A, two bytes of hints and the masked message.
#[test]
fn a_malformed_ciphertext_gives_the_rejection_secret() {
    let vector = &vectors("sike_p610_compressed")[0];
    let (honest, rng) = (bytes(vector, "ct"), &mut ChaCha8Rng::seed_from_u64(5));
    let mut cases = vec![vec![0; 336], vec![0xff; 336]];
    let mut change = |place: usize, value: u8| {
        cases.push([&honest[..place], &[value], &honest[place + 1..]].concat());
    };
    (0..4).for_each(|value| change(39 * value + 38, honest[39 * value + 38] | 2));
    [2, 3, 0x80, 0xff].into_iter().for_each(|flags| change(310, honest[310] ^ flags));
    change(310, honest[310] ^ 1);
    [1, 16, 17, 0xff].into_iter().for_each(|step| change(311, honest[311].wrapping_add(step)));
    change(309, 0xff);
    // Curves that are singular or ordinary, with every hint that is likely to be theirs.
    for a in [0, 2, 6, rng.next_u32() as u8] {
        for hint in [[0, 0], [1, 0], [1, 1], [1, 2], [0, 0xff], [1, 0xff]] {
            cases.push([&honest[..156], &[a], &[0; 153], &hint, &honest[312..]].concat());
        }
    }
    on_the_best_backend(|| {
        let key = DecapsulationKey::<P610Compressed>::from_bytes(&bytes(vector, "sk")).unwrap();
        for case in &cases {
            assert_eq!(key.decap(case).unwrap().as_bytes(), rejection_secret(&key, case));
        }
    });
}
