//! Two actions side by side.

use alloc::vec::Vec;

use crate::Error;
use crate::primitive::{Action, Random, SecretBytes};

/// X25519 and CTIDH as one action. Every secret, public value and result is the first one's, then the
/// second's.
pub struct Hybrid(pub &'static dyn Action, pub &'static dyn Action);

impl Hybrid {
    fn parse_halves(&self, (first, second): (&[u8], &[u8])) -> Result<SecretBytes, Error> {
        Ok(join(&self.0.parse_secret(first)?, &self.1.parse_secret(second)?).into())
    }

    fn validate_halves(&self, (first, second): (&[u8], &[u8])) -> Result<(), Error> {
        self.0.validate(first)?;
        self.1.validate(second)
    }
}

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
        read_in_order(secret, self.0.secret_len(), |halves| self.parse_halves(halves))
    }

    fn canonicalize(&self, public: &mut [u8]) {
        let (first, second) = public.split_at_mut(self.0.public_len());
        self.0.canonicalize(first);
        self.1.canonicalize(second);
    }

    fn validate(&self, public: &[u8]) -> Result<(), Error> {
        read_in_order(public, self.0.public_len(), |halves| self.validate_halves(halves))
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

/// Reads two halves, of which the first has `first_len` bytes. If they are refused, but would be
/// accepted in the other order, the error says so.
fn read_in_order<T>(
    bytes: &[u8],
    first_len: usize,
    read: impl Fn((&[u8], &[u8])) -> Result<T, Error>,
) -> Result<T, Error> {
    let (second, first) = bytes.split_at(bytes.len() - first_len);
    read(bytes.split_at(first_len)).map_err(|error| match error {
        Error::Random => error,
        _ if read((first, second)).is_ok() => Error::Invalid(
            "the halves are in the other order: this has CTIDH first, as Katzenpost writes it, \
             but X25519 belongs first; move the last 32 bytes to the front",
        ),
        _ => error,
    })
}

/// `concat` allocates once, so it leaves no copy of a secret behind.
fn join(first: &[u8], second: &[u8]) -> Vec<u8> {
    [first, second].concat()
}
