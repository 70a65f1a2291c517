//! The generator behind NIST's known-answer files: CTR_DRBG of SP 800-90A with AES-256, no
//! derivation function and no reseeding.

use std::convert::Infallible;

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rand_core::{Rng, TryCryptoRng, TryRng, utils};

/// Its output depends on how it is cut into requests, since each one ends with an update.
pub struct Drbg {
    cipher: Aes256,
    counter: u128,
}

impl Drbg {
    /// The seeds of the first records of every official file.
    pub fn official_seeds(count: usize) -> Vec<[u8; 48]> {
        let (mut master, mut seeds) =
            (Self::new(&std::array::from_fn(|i| i as u8)), vec![[0; 48]; count]);
        seeds.iter_mut().for_each(|seed| master.fill_bytes(seed));
        seeds
    }

    /// The generator of the record with that seed.
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { cipher: Aes256::new(&[0; 32].into()), counter: 0 };
        drbg.update(*seed);
        drbg
    }

    fn update(&mut self, mut state: [u8; 48]) {
        self.xor_stream(&mut state);
        let (key, counter) = state.split_at(32);
        self.cipher = Aes256::new_from_slice(key).expect("the key has 32 bytes");
        self.counter = u128::from_be_bytes(counter.try_into().expect("16 bytes are left"));
    }

    fn xor_stream(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            self.cipher.encrypt_block(&mut block);
            chunk.iter_mut().zip(block).for_each(|(byte, stream)| *byte ^= stream);
        }
    }
}

impl TryRng for Drbg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        self.xor_stream(bytes);
        self.update([0; 48]);
        Ok(())
    }
}

impl TryCryptoRng for Drbg {}
