//! Byte strings whose length depends on the parameter set, held without the heap.

use core::fmt;
use core::ops::{Deref, DerefMut};

use isokex::Error;
use isokex_field::Codec;
use rand_core::TryCryptoRng;
use subtle::ConstantTimeEq;
use zeroize::{Zeroize, ZeroizeOnDrop};

/// What both parties arrive at: SIKE's key, or SIDH's encoded j-invariant, which is not uniform and
/// must be hashed before use. It is wiped on drop and compared in constant time.
///
/// ```
/// use getrandom::SysRng;
/// use isokex_broken::{P434, sike::DecapsulationKey};
///
/// let secret = DecapsulationKey::<P434>::generate(&mut SysRng)?;
/// let (_, shared) = secret.encapsulation_key().encap(&mut SysRng)?;
/// assert_eq!(shared.as_bytes().len(), 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct SharedSecret(pub(crate) Invariant);

impl SharedSecret {
    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for SharedSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedSecret").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for SharedSecret {}

/// The k of a kernel P + [k]Q.
pub(crate) type Scalar = Buffer<48>;
/// One element of Fp2.
pub(crate) type Invariant = Buffer<188>;
/// x(P), x(Q) and x(P - Q).
pub(crate) type Triple = Buffer<564>;

/// Up to `MAX` bytes, wiped on drop and compared in constant time.
#[derive(Clone)]
pub(crate) struct Buffer<const MAX: usize> {
    bytes: [u8; MAX],
    len: usize,
}

impl<const MAX: usize> Buffer<MAX> {
    pub(crate) fn zeros(len: usize) -> Self {
        Self { bytes: [0; MAX], len }
    }

    pub(crate) fn concat(parts: &[&[u8]]) -> Self {
        let mut buffer = Self::zeros(0);
        for part in parts {
            buffer.bytes[buffer.len..][..part.len()].copy_from_slice(part);
            buffer.len += part.len();
        }
        buffer
    }

    /// The `len` bytes of an element of a field for one operation.
    pub(crate) fn encoding<F: Codec>(f: F, value: &F::Elem, len: usize) -> Self {
        let mut buffer = Self::zeros(len);
        f.encode(value, 0, &mut buffer);
        buffer
    }

    /// One request to `rng`.
    pub(crate) fn random<R: TryCryptoRng + ?Sized>(
        len: usize,
        rng: &mut R,
    ) -> Result<Self, R::Error> {
        let mut buffer = Self::zeros(len);
        rng.try_fill_bytes(&mut buffer)?;
        Ok(buffer)
    }

    /// A copy of `bytes`, which hold a `what` of length `len`.
    pub(crate) fn parse(what: &'static str, bytes: &[u8], len: usize) -> Result<Self, Error> {
        Error::check_length(what, bytes, len)?;
        Ok(Self::concat(&[bytes]))
    }
}

impl<const MAX: usize> Deref for Buffer<MAX> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl<const MAX: usize> DerefMut for Buffer<MAX> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl<const MAX: usize> PartialEq for Buffer<MAX> {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl<const MAX: usize> Eq for Buffer<MAX> {}

impl<const MAX: usize> Drop for Buffer<MAX> {
    fn drop(&mut self) {
        self.bytes.zeroize();
    }
}
