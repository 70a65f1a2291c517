//! SIKE's encryption with plain keys. The key's owner is on side B, and a sender on side A.
//!
//! Re-encryption rebuilds the sender's public key, which decapsulation compares with the one received.

use alloc::vec::Vec;

use isokex::{Error, Side};

use crate::buffer::{Invariant, Scalar, Triple};
use crate::encryption::{Decrypted, Encrypted, Encryption, Inputs, KeyPair, Pke};
use crate::exchange::{Exchanger, Task, Want};

const OWNER: Side = Side::B;
const SENDER: Side = Side::A;

impl Exchanger {
    pub(crate) const fn pke(&'static self) -> Pke {
        Pke {
            owner: OWNER,
            public_len: self.set.public_len(),
            sender_len: self.set.public_len(),
            kernel_len: 0,
            batch_width: isokex_field::MAX_LANES,
            operations: self,
        }
    }
}

impl Encryption for Exchanger {
    fn check_ranges(&self, public: &[u8]) -> Result<(), Error> {
        self.set.parse_public(public).map(drop)
    }

    fn clamp(&self, secret: Scalar) -> Scalar {
        self.set.torsion(OWNER).clamp(secret)
    }

    fn generate(&'static self, secret: &[u8]) -> KeyPair {
        key_pair(&self.run_one(OWNER, Want::Public, secret, &[]))
    }

    fn encrypt(&'static self, ephemeral: &[u8], public: &[u8]) -> Encrypted {
        encrypted(&self.run_one(SENDER, Want::Both, ephemeral, public))
    }

    fn decrypt(&'static self, secret: &[u8], sender_key: &[u8]) -> Decrypted {
        decrypted(&self.run_one(OWNER, Want::SharedIfHonest, secret, sender_key), sender_key)
    }

    fn reencrypt(&'static self, ephemeral: &[u8], _kernel: &[u8]) -> Triple {
        self.run_one(SENDER, Want::Public, ephemeral, &[]).public
    }

    fn generate_batch(&'static self, secrets: &[&[u8]]) -> Vec<KeyPair> {
        let inputs = Vec::from_iter(secrets.iter().map(|&secret| (secret, &[][..])));
        self.run_all(OWNER, Want::Public, &inputs).iter().map(key_pair).collect()
    }

    fn encrypt_batch(&'static self, inputs: &[Inputs<'_>]) -> Vec<Encrypted> {
        self.run_all(SENDER, Want::Both, inputs).iter().map(encrypted).collect()
    }

    fn decrypt_batch(&'static self, inputs: &[Inputs<'_>]) -> Vec<Decrypted> {
        let done = self.run_all(OWNER, Want::SharedIfHonest, inputs);
        done.iter().zip(inputs).map(|(done, (_, sender_key))| decrypted(done, sender_key)).collect()
    }

    fn reencrypt_batch(&'static self, inputs: &[Inputs<'_>]) -> Vec<Triple> {
        self.run_all(SENDER, Want::Public, inputs).iter().map(|done| done.public.clone()).collect()
    }
}

// These clone their results, since a move out of a vector would leave secrets in its memory.

fn key_pair(done: &Task<'_>) -> KeyPair {
    KeyPair { public: done.public.clone(), kernel: Invariant::zeros(0) }
}

fn encrypted(done: &Task<'_>) -> Encrypted {
    Encrypted { sender_key: done.public.clone(), j_invariant: done.j_invariant.clone() }
}

fn decrypted(done: &Task<'_>, sender_key: &[u8]) -> Decrypted {
    Decrypted { j_invariant: done.j_invariant.clone(), expected: Triple::concat(&[sender_key]) }
}
