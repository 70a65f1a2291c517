//! What a scheme implements, on byte strings. Internal: it is public for `isokex-broken` alone.

pub mod interrupt;

use alloc::sync::Arc;
use alloc::vec::Vec;

use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

pub use crate::hybrid::Hybrid;
pub use crate::scheme::{Protection, Sizes};
use crate::{Error, Side};

/// A caller's random source. Known-answer tests depend on how its bytes are cut into requests.
pub type Random<'a> = dyn TryCryptoRng<Error = Error> + 'a;

/// Bytes that are wiped on drop.
pub type SecretBytes = Zeroizing<Vec<u8>>;

/// A ciphertext and the secret that it carries.
pub type Encapsulation = (Vec<u8>, SecretBytes);

/// All that is known about a scheme.
pub struct Definition {
    /// In lower case. Key files and key derivation depend on it.
    pub name: &'static str,
    /// The kinds of protection that it gives, from which its status follows.
    pub protections: &'static [Protection],
    /// One line on its use.
    pub purpose: &'static str,
    /// Its operations.
    pub primitive: Primitive,
}

/// The three shapes of a scheme.
#[derive(Clone, Copy)]
pub enum Primitive {
    /// Any two secrets commute, and every result is a valid public value.
    Action(&'static dyn Action),
    /// A secret commutes only with those of the other side, and their result is no public value.
    Sided {
        /// The maps of side a, then those of side b.
        sides: [&'static dyn Action; 2],
        /// The side of a validated public value's owner.
        find_side: fn(&[u8]) -> Result<Side, Error>,
    },
    /// Encapsulation alone.
    Kem(&'static dyn NativeKem),
}

/// Secret maps that commute.
///
/// Callers check lengths first. They apply only secrets from `sample` or `parse_secret`, and only to
/// values that `validate` accepted or that this action made.
pub trait Action: Sync {
    /// Bytes in a secret.
    fn secret_len(&self) -> usize;

    /// Bytes in a public value.
    fn public_len(&self) -> usize;

    /// Bytes in a result of [`apply`](Self::apply). Only a side of SIDH overrides this.
    fn shared_len(&self) -> usize {
        self.public_len()
    }

    /// Draws a secret. The same stream always gives the same secret. By default any bytes are one.
    fn sample(&self, random: &mut Random<'_>) -> Result<SecretBytes, Error> {
        let mut secret = Zeroizing::new(alloc::vec![0; self.secret_len()]);
        random.try_fill_bytes(&mut secret)?;
        Ok(secret)
    }

    /// Checks a secret from outside, and returns its stored form.
    fn parse_secret(&self, secret: &[u8]) -> Result<SecretBytes, Error> {
        Ok(secret.to_vec().into())
    }

    /// Rewrites a public value in its one canonical encoding, where the format has several. Key
    /// derivation binds a key's bytes, so both parties must hold the same ones.
    fn canonicalize(&self, _public: &mut [u8]) {}

    /// Checks a public value from outside, completely, in any of its encodings.
    fn validate(&self, public: &[u8]) -> Result<(), Error>;

    /// Bytes that are equal for two validated, canonical public values exactly if they act as one key.
    /// It refuses a value with which every agreement fails.
    fn identity(&self, public: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(public.to_vec())
    }

    /// Refuses a result of [`apply_to_base`](Self::apply_to_base) that `validate` would refuse too,
    /// such as the zero secret's. It is cheap, since the value is known to be well formed.
    fn check_own_public(&self, _public: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// The secret's public value.
    fn apply_to_base(&self, secret: &[u8]) -> Result<Vec<u8>, Error>;

    /// Applies the secret to `public`, and refuses a result that anyone could predict.
    fn apply(&self, secret: &[u8], public: &[u8]) -> Result<SecretBytes, Error>;

    /// How many operations its batch methods run side by side.
    fn batch_width(&self) -> usize {
        1
    }

    /// [`apply_to_base`](Self::apply_to_base) for each secret.
    fn apply_to_base_batch(&self, secrets: &[&[u8]]) -> Vec<Result<Vec<u8>, Error>> {
        secrets.iter().map(|secret| self.apply_to_base(secret)).collect()
    }

    /// [`apply`](Self::apply) for each secret and public value.
    fn apply_batch(&self, pairs: &[(&[u8], &[u8])]) -> Vec<Result<SecretBytes, Error>> {
        pairs.iter().map(|(secret, public)| self.apply(secret, public)).collect()
    }
}

/// A KEM that is not built on an [`Action`]. Its methods check the lengths that they are given.
pub trait NativeKem: Sync {
    /// The lengths of its keys, ciphertexts and shared secrets.
    fn sizes(&self) -> Sizes;

    /// Makes a key pair.
    fn generate(&self, random: &mut Random<'_>) -> Result<Arc<dyn KemSecret>, Error>;

    /// Reads what [`KemSecret::as_bytes`] gave.
    fn parse_secret(&self, secret: &[u8]) -> Result<Arc<dyn KemSecret>, Error>;

    /// Checks a public key from outside.
    fn validate(&self, public: &[u8]) -> Result<(), Error>;

    /// Encapsulates to a validated key.
    fn encap(&self, public: &[u8], random: &mut Random<'_>) -> Result<Encapsulation, Error>;

    /// How many operations its batch methods run side by side.
    fn batch_width(&self) -> usize {
        1
    }

    /// [`generate`](Self::generate), `count` times.
    fn generate_batch(
        &self,
        count: usize,
        random: &mut Random<'_>,
    ) -> Vec<Result<Arc<dyn KemSecret>, Error>> {
        (0..count).map(|_| self.generate(random)).collect()
    }

    /// [`encap`](Self::encap) for each key.
    fn encap_batch(
        &self,
        publics: &[&[u8]],
        random: &mut Random<'_>,
    ) -> Vec<Result<Encapsulation, Error>> {
        publics.iter().map(|public| self.encap(public, random)).collect()
    }

    /// [`KemSecret::decap`] for each of this KEM's secrets and its ciphertext.
    fn decap_batch(
        &self,
        pairs: &[(&dyn KemSecret, &[u8])],
        random: &mut Random<'_>,
    ) -> Vec<Result<SecretBytes, Error>> {
        pairs.iter().map(|(secret, ciphertext)| secret.decap(ciphertext, random)).collect()
    }
}

/// A [`NativeKem`]'s key pair, in the form that decapsulates fastest. It wipes itself on drop.
pub trait KemSecret: core::any::Any + Send + Sync {
    /// The stored form.
    fn as_bytes(&self) -> &[u8];

    /// The public key.
    fn public(&self) -> Vec<u8>;

    /// Refuses a stored form whose parts do not belong together. It may cost a key generation.
    fn check_consistency(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The ciphertext's secret, or an unrelated one if it is invalid.
    fn decap(&self, ciphertext: &[u8], random: &mut Random<'_>) -> Result<SecretBytes, Error>;
}

/// A [`Scheme`](crate::Scheme) for a constant. Its definition is a `static`, or else every crate that
/// names the constant would compile the scheme's code again.
#[doc(hidden)]
#[macro_export]
macro_rules! define_scheme {
    ($name:expr, $protections:expr, $purpose:expr, $primitive:expr) => {{
        use $crate::primitive::Definition;
        static DEFINITION: Definition = Definition {
            name: $name,
            protections: $protections,
            purpose: $purpose,
            primitive: $primitive,
        };
        $crate::Scheme::new(&DEFINITION)
    }};
}
