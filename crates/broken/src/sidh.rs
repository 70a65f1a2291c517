//! Broken: supersingular isogeny Diffie-Hellman (Jao and De Feo), as in Microsoft's SIDH library.
//!
//! ```
//! use getrandom::SysRng;
//! use isokex_broken::{P434, sidh::{SecretKey, Side}};
//!
//! let alice = SecretKey::<P434>::generate(Side::A, &mut SysRng)?;
//! let bob = SecretKey::<P434>::generate(Side::B, &mut SysRng)?;
//! let (from_alice, from_bob) = (alice.public_key(), bob.public_key());
//! assert_eq!(alice.shared(&from_bob)?, bob.shared(&from_alice)?);
//! # Ok::<(), isokex::Error>(())
//! ```

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use isokex::Error;
pub use isokex::Side;
use isokex_field::taint::declassify;
use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::SharedSecret;
use crate::buffer::{Scalar, Triple};
use crate::exchange::{Task, Want};
use crate::secrets::HasSecrets;

/// A parameter set of SIDH. It cannot be implemented outside this crate.
///
/// ```
/// use isokex_broken::sidh::{Parameters, PublicKey};
///
/// fn traffic<P: Parameters>() -> usize {
///     2 * PublicKey::<P>::LEN
/// }
/// assert_eq!(traffic::<isokex_broken::P751>(), 1128);
/// ```
pub trait Parameters: HasSecrets {}

impl<P: HasSecrets> Parameters for P {}

/// A secret for one exchange. Even before 2022 a reused secret could be recovered, so
/// [`shared`](Self::shared) consumes it.
///
/// ```
/// use isokex_broken::{P434, sidh::{SecretKey, Side}};
///
/// let secret = SecretKey::<P434>::generate(Side::A, &mut getrandom::SysRng)?;
/// assert_eq!(secret.as_bytes().len(), SecretKey::<P434>::len(Side::A));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SecretKey<P> {
    side: Side,
    scalar: Scalar,
    parameters: PhantomData<P>,
}

/// The images of the peer's basis: x(P), x(Q) and x(P - Q).
///
/// ```
/// use isokex_broken::{P434, sidh::{PublicKey, SecretKey, Side}};
///
/// let sent = SecretKey::<P434>::generate(Side::B, &mut getrandom::SysRng)?.public_key();
/// assert_eq!(PublicKey::<P434>::from_bytes_of_any_side(sent.as_bytes())?.side(), Side::B);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey<P> {
    side: Side,
    triple: Triple,
    parameters: PhantomData<P>,
}

impl<P: Parameters> SecretKey<P> {
    /// The length of a secret on that side.
    pub const fn len(side: Side) -> usize {
        P::SECRETS.len(P::SET, side)
    }

    /// A fresh secret, from one request to `rng`. Only side B of [`P751Of2017`](crate::P751Of2017) may
    /// make more.
    pub fn generate<R: TryCryptoRng + ?Sized>(side: Side, rng: &mut R) -> Result<Self, Error> {
        Self::from_bytes(side, &P::SECRETS.sample(P::SET, side, rng)?)
    }

    /// Reads a little-endian secret. Like the reference, it ignores the bits above the side's range.
    pub fn from_bytes(side: Side, bytes: &[u8]) -> Result<Self, Error> {
        let scalar =
            P::SET.torsion(side).clamp(Scalar::parse("secret key", bytes, Self::len(side))?);
        P::SECRETS.check(side, &scalar)?;
        Ok(Self { side, scalar, parameters: PhantomData })
    }

    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.scalar
    }

    /// The side that this secret is for.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Computes the public key.
    pub fn public_key(&self) -> PublicKey<P> {
        PublicKey::computed(
            self.side,
            &P::EXCHANGER.run_one(self.side, Want::Public, &self.scalar, &[]),
        )
    }

    /// The shared j-invariant. It fails if `peer` is on the same side.
    ///
    /// SIDH cannot tell whether a key is honest. One that is no image of a basis gives a value that
    /// its owner does not have, and the same one on every back end.
    pub fn shared(self, peer: &PublicKey<P>) -> Result<SharedSecret, Error> {
        if peer.side == self.side {
            return Err(Error::SameSide);
        }
        let done = P::EXCHANGER.run_one(self.side, Want::Shared, &self.scalar, &peer.triple);
        Ok(SharedSecret(done.j_invariant))
    }
}

impl<P: Parameters> PublicKey<P> {
    /// The length of a public key.
    pub const LEN: usize = P::SET.public_len();

    /// Reads the key of a party on `side`. Every coordinate must be below p.
    pub fn from_bytes(side: Side, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { side, triple: P::SET.parse_public(bytes)?, parameters: PhantomData })
    }

    /// Reads a key whose owner's side is not known, and finds it from the order of the first point.
    /// That costs up to a third of an agreement.
    pub fn from_bytes_of_any_side(bytes: &[u8]) -> Result<Self, Error> {
        P::SET.parse_public(bytes)?;
        let holds_torsion_of =
            |&side: &Side| P::EXCHANGER.run_one(side, Want::Order, &[], bytes).is_in_torsion;
        let peer = [Side::A, Side::B].into_iter().find(holds_torsion_of).ok_or(Error::NoSide)?;
        Self::from_bytes(peer.other(), bytes)
    }

    /// The wire bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.triple
    }

    /// The side of the key's owner.
    pub fn side(&self) -> Side {
        self.side
    }

    fn computed(side: Side, task: &Task<'_>) -> Self {
        let mut triple = task.public.clone();
        declassify(&mut *triple);
        Self { side, triple, parameters: PhantomData }
    }
}

/// [`SecretKey::public_key`] for any number of secrets, eight at a time where the CPU has IFMA.
pub fn public_key_batch<P: Parameters>(secrets: &[&SecretKey<P>]) -> Vec<PublicKey<P>> {
    let inputs: Vec<_> = secrets.iter().map(|&secret| (secret, &[][..])).collect();
    run_by_side(Want::Public, &inputs, PublicKey::computed)
}

/// [`SecretKey::shared`] for any number of pairs, eight at a time where the CPU has IFMA.
pub fn shared_batch<P: Parameters>(
    pairs: Vec<(SecretKey<P>, &PublicKey<P>)>,
) -> Vec<Result<SharedSecret, Error>> {
    let inputs: Vec<_> = pairs.iter().map(|(secret, peer)| (secret, peer.as_bytes())).collect();
    let mut results =
        run_by_side(Want::Shared, &inputs, |_, task| Ok(SharedSecret(task.j_invariant.clone())));
    for ((secret, peer), result) in pairs.iter().zip(&mut results) {
        if peer.side == secret.side {
            *result = Err(Error::SameSide);
        }
    }
    results
}

/// The lanes of a batch all take the same steps, so each side runs apart.
fn run_by_side<P: Parameters, R>(
    want: Want,
    inputs: &[(&SecretKey<P>, &[u8])],
    result: impl Fn(Side, &Task<'_>) -> R,
) -> Vec<R> {
    let done = [Side::A, Side::B].map(|side| {
        let chosen = inputs.iter().filter(|(secret, _)| secret.side == side);
        let chosen = Vec::from_iter(chosen.map(|&(secret, peer)| (secret.as_bytes(), peer)));
        P::EXCHANGER.run_all(side, want, &chosen)
    });
    let mut done = done.each_ref().map(|tasks| tasks.iter());
    let mut next = |side| result(side, done[side as usize].next().expect("every input has a task"));
    inputs.iter().map(|(secret, _)| next(secret.side)).collect()
}

impl<P: Parameters> fmt::Debug for SecretKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretKey<{:?}>({:?}, ..)", P::default(), self.side)
    }
}

impl<P: Parameters> fmt::Debug for PublicKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey<{:?}>({:?}, {:02x?})", P::default(), self.side, self.as_bytes())
    }
}

impl<P> ZeroizeOnDrop for SecretKey<P> {}
