//! Two actions side by side.

use alloc::vec::Vec;

use crate::Error;
use crate::primitive::{Action, Random, SecretBytes};

/// Two actions as one. Every secret, public value and result is the first one's, then the second's.
pub struct Hybrid(pub &'static dyn Action, pub &'static dyn Action);

impl Action for Hybrid {
    fn secret_len(&self) -> usize {
        self.0.secret_len() + self.1.secret_len()
    }

    fn public_len(&self) -> usize {
        self.0.public_len() + self.1.public_len()
    }

    fn sample(&self, random: &mut Random<'_>) -> Result<SecretBytes, Error> {
        Ok(join(&self.0.sample(random)?, &self.1.sample(random)?).into())
    }

    fn parse_secret(&self, secret: &[u8]) -> Result<SecretBytes, Error> {
        let (first, second) = secret.split_at(self.0.secret_len());
        Ok(join(&self.0.parse_secret(first)?, &self.1.parse_secret(second)?).into())
    }

    fn validate(&self, public: &[u8]) -> Result<(), Error> {
        let (first, second) = public.split_at(self.0.public_len());
        self.0.validate(first)?;
        self.1.validate(second)
    }

    fn check_own_public(&self, public: &[u8]) -> Result<(), Error> {
        let (first, second) = public.split_at(self.0.public_len());
        self.0.check_own_public(first)?;
        self.1.check_own_public(second)
    }

    fn apply_to_base(&self, secret: &[u8]) -> Result<Vec<u8>, Error> {
        let (first, second) = secret.split_at(self.0.secret_len());
        Ok(join(&self.0.apply_to_base(first)?, &self.1.apply_to_base(second)?))
    }

    fn apply(&self, secret: &[u8], public: &[u8]) -> Result<SecretBytes, Error> {
        let secret = secret.split_at(self.0.secret_len());
        let public = public.split_at(self.0.public_len());
        Ok(join(&self.0.apply(secret.0, public.0)?, &self.1.apply(secret.1, public.1)?).into())
    }
}

/// `concat` allocates once, so it leaves no copy of a secret behind.
fn join(first: &[u8], second: &[u8]) -> Vec<u8> {
    [first, second].concat()
}
