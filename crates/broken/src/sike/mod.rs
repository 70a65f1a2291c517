//! Broken: supersingular isogeny key encapsulation, as submitted to round 3 of NIST's process.
//!
//! The key's owner is on side B of SIDH, and a sender on side A. Decapsulation rebuilds the sender's
//! public key and compares it, so it omits the test of point orders that Microsoft's library added in
//! 2022: that test changes no output.
//!
//! With compressed keys, such as [`P434Compressed`](crate::P434Compressed), the sides are exchanged, and
//! decapsulation compares the sender's curve and one point on it. Its implicit rejection is the one
//! specified, not the incomplete one of Microsoft's library. But some changed ciphertexts are still
//! accepted, and which ones reveals the secret key.
//!
//! Single operations use no heap and run on a stack of 128 KiB; batches and compressed keys need up to
//! 400 KiB. The types also implement the traits of the `kem` crate, except with
//! [`P434BoringSsl`](crate::P434BoringSsl) and [`P751`](crate::P751).

mod batch;
mod traits;
mod transform;
mod variant;

use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;

use isokex::Error;
use isokex_field::taint::declassify;
use rand_core::TryCryptoRng;
use subtle::ConstantTimeEq;
use zeroize::ZeroizeOnDrop;

pub use self::batch::{decap_batch, encap_batch, generate_batch};
use self::transform::Message;
use self::variant::{HasVariant, Rejection};
use crate::SharedSecret;
use crate::buffer::{Buffer, Scalar, Triple};
use crate::encryption::{Encrypted, KeyPair};

/// A parameter set of SIKE. It cannot be implemented outside this crate.
///
/// ```
/// use isokex_broken::sike::{EncapsulationKey, Parameters};
///
/// fn traffic<P: Parameters>() -> usize {
///     EncapsulationKey::<P>::LEN + EncapsulationKey::<P>::CIPHERTEXT_LEN
/// }
/// assert_eq!(traffic::<isokex_broken::P434>(), 330 + 346);
/// ```
pub trait Parameters: HasVariant {}

impl<P: HasVariant> Parameters for P {}

/// The secret half of a key pair. It may decapsulate any number of ciphertexts.
///
/// ```
/// use getrandom::SysRng;
/// use isokex_broken::{P434, sike::DecapsulationKey};
///
/// let secret = DecapsulationKey::<P434>::generate(&mut SysRng)?;
/// let loaded = DecapsulationKey::<P434>::from_bytes(secret.as_bytes())?;
/// assert_eq!(loaded.encapsulation_key(), secret.encapsulation_key());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct DecapsulationKey<P> {
    bytes: Buffer<644>,
    public: EncapsulationKey<P>,
}

/// The public half of a key pair.
///
/// ```
/// use getrandom::SysRng;
/// use isokex_broken::{P434, sike::{DecapsulationKey, EncapsulationKey}};
///
/// let secret = DecapsulationKey::<P434>::generate(&mut SysRng)?;
/// let received = EncapsulationKey::<P434>::from_bytes(secret.encapsulation_key().as_bytes())?;
/// let (ciphertext, sent) = received.encap(&mut SysRng)?;
/// assert_eq!(secret.decap(ciphertext.as_bytes())?, sent);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct EncapsulationKey<P> {
    bytes: Triple,
    parameters: PhantomData<P>,
}

/// The sender's SIDH public key, then the masked message.
///
/// ```
/// use getrandom::SysRng;
/// use isokex_broken::{P434, sike::DecapsulationKey};
///
/// let secret = DecapsulationKey::<P434>::generate(&mut SysRng)?;
/// let (ciphertext, sent) = secret.encapsulation_key().encap(&mut SysRng)?;
/// let mut altered = ciphertext.as_bytes().to_vec();
/// altered[345] ^= 1;
/// assert_ne!(secret.decap(&altered)?, sent);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Ciphertext(Buffer<596>);

impl<P: Parameters> DecapsulationKey<P> {
    /// The length of a secret key.
    pub const LEN: usize = match P::REJECTION {
        Rejection::Stored => Self::PUBLIC.end + P::PKE.kernel_len,
        Rejection::Fresh => Self::SCALAR_LEN,
    };

    const SCALAR_LEN: usize = P::SET.torsion(P::PKE.owner).secret_len();
    /// Where a secret key holds its public key, if it holds it.
    const PUBLIC: Range<usize> = {
        let start = P::MESSAGE_LEN + Self::SCALAR_LEN;
        start..start + EncapsulationKey::<P>::LEN
    };

    /// A fresh key, from two requests to `rng`: the rejection value, then the scalar.
    /// [`P434BoringSsl`](crate::P434BoringSsl) makes one, for 27 bytes.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        Ok(Self::complete(&Self::draw(rng).map_err(|_| Error::Random)?))
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave. It costs a key generation to check that the
    /// public key inside is the scalar's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let key = Self::from_trusted_bytes(bytes)?;
        key.check_consistency().map(|()| key)
    }

    /// With another scalar's public key inside, a key would silently reject every ciphertext.
    pub(crate) fn check_consistency(&self) -> Result<(), Error> {
        if P::REJECTION == Rejection::Fresh {
            return Ok(());
        }
        let mut same = Self::complete(&self.bytes[..Self::PUBLIC.start]).bytes.ct_eq(&self.bytes);
        declassify(&mut same);
        if same.into() { Ok(()) } else { Err(Error::Inconsistent) }
    }

    /// Checks only the ranges of the public key inside, as the reference does not check it at all.
    pub(crate) fn from_trusted_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let stored = Buffer::parse("secret key", bytes, Self::LEN)?;
        if P::REJECTION == Rejection::Fresh {
            return Ok(Self::complete(&stored));
        }
        let mut public = Triple::concat(&[&bytes[Self::PUBLIC]]);
        declassify(&mut *public);
        Ok(Self { bytes: stored, public: EncapsulationKey::from_trusted_bytes(&public)? })
    }

    /// The secret bytes: the rejection value, the scalar, the public key, and with compression the
    /// x-coordinate of the kernel's generator.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey<P> {
        &self.public
    }

    /// Recovers the shared secret. Only a wrong length is an error: any other invalid ciphertext gives
    /// an unrelated secret. The time shows no more than whether a compressed one is plainly malformed.
    ///
    /// [`P434BoringSsl`](crate::P434BoringSsl) also needs the system's random source.
    pub fn decap(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        self.decap_with_rng(ciphertext, &mut getrandom::SysRng)
    }

    /// [`decap`](Self::decap) with a caller's random source, which only
    /// [`P434BoringSsl`](crate::P434BoringSsl) reads.
    pub fn decap_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        ciphertext: &[u8],
        rng: &mut R,
    ) -> Result<SharedSecret, Error> {
        let rejection = self.rejection_value(ciphertext, rng)?;
        let (pke, sender_key) = (P::PKE.operations, transform::sender_key::<P>(ciphertext));
        let decrypted = pke.decrypt(Self::scalar(&self.bytes), sender_key);
        let message = transform::unmask::<P>(ciphertext, &decrypted);
        let rebuilt = pke.reencrypt(&self.public.ephemeral(&message), self.kernel());
        Ok(transform::accept_or_reject::<P>(ciphertext, &decrypted, &rebuilt, &message, &rejection))
    }

    /// What a secret key holds before its public key.
    fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Buffer<644>, R::Error> {
        Ok(match P::REJECTION {
            Rejection::Stored => {
                let rejection = Message::random(P::MESSAGE_LEN, rng)?;
                let scalar = P::PKE.operations.clamp(Scalar::random(Self::SCALAR_LEN, rng)?);
                Buffer::concat(&[&rejection, &scalar])
            }
            Rejection::Fresh => {
                Buffer::concat(&[&Scalar::random(Self::SCALAR_LEN - 1, rng)?, &[1]])
            }
        })
    }

    fn complete(drawn: &[u8]) -> Self {
        Self::assemble(drawn, &P::PKE.operations.generate(Self::scalar(drawn)))
    }

    fn assemble(drawn: &[u8], pair: &KeyPair) -> Self {
        let mut public = pair.public.clone();
        declassify(&mut *public);
        let bytes = match P::REJECTION {
            Rejection::Stored => Buffer::concat(&[drawn, &public, &pair.kernel]),
            Rejection::Fresh => Buffer::concat(&[drawn]),
        };
        Self { bytes, public: EncapsulationKey { bytes: public, parameters: PhantomData } }
    }

    /// The secret scalar within a secret key, or within what [`draw`](Self::draw) gave.
    fn scalar(stored: &[u8]) -> &[u8] {
        let start = if P::REJECTION == Rejection::Stored { P::MESSAGE_LEN } else { 0 };
        &stored[start..][..Self::SCALAR_LEN]
    }

    /// The [`KeyPair::kernel`], with which a secret key ends.
    fn kernel(&self) -> &[u8] {
        &self.bytes[Self::LEN - P::PKE.kernel_len..]
    }

    /// Checks the ciphertext's length, and gives the message that is used if it is rejected.
    fn rejection_value<R: TryCryptoRng + ?Sized>(
        &self,
        ciphertext: &[u8],
        rng: &mut R,
    ) -> Result<Message, Error> {
        Error::check_length("ciphertext", ciphertext, EncapsulationKey::<P>::CIPHERTEXT_LEN)?;
        match P::REJECTION {
            Rejection::Stored => Ok(Message::concat(&[&self.bytes[..P::MESSAGE_LEN]])),
            Rejection::Fresh => Message::random(P::MESSAGE_LEN, rng).map_err(|_| Error::Random),
        }
    }
}

impl<P: Parameters> EncapsulationKey<P> {
    /// The length of a public key.
    pub const LEN: usize = P::PKE.public_len;
    /// The length of a ciphertext.
    pub const CIPHERTEXT_LEN: usize = P::PKE.sender_len + P::MESSAGE_LEN;
    /// The length of a shared secret.
    pub const SHARED_SECRET_LEN: usize = P::MESSAGE_LEN;

    /// Reads a public key. Every number in it must be in range. A compressed key must also name a basis
    /// on its curve, which costs about a tenth of an encapsulation to check.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let key = Self::from_trusted_bytes(bytes)?;
        P::PKE.operations.check_key(bytes)?;
        Ok(key)
    }

    /// Checks only the ranges, which is enough to rule out a panic.
    pub(crate) fn from_trusted_bytes(bytes: &[u8]) -> Result<Self, Error> {
        P::PKE.operations.check_ranges(bytes)?;
        Ok(Self { bytes: Triple::concat(&[bytes]), parameters: PhantomData })
    }

    /// The wire bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A fresh shared secret and its ciphertext, from one request to `rng`.
    pub fn encap<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Ciphertext, SharedSecret), Error> {
        Ok(self.encap_message(&Message::random(P::MESSAGE_LEN, rng).map_err(|_| Error::Random)?))
    }

    fn encap_message(&self, message: &Message) -> (Ciphertext, SharedSecret) {
        Self::finish(message, &P::PKE.operations.encrypt(&self.ephemeral(message), &self.bytes))
    }

    fn ephemeral(&self, message: &Message) -> Scalar {
        transform::ephemeral::<P>(message, &self.bytes)
    }

    fn finish(message: &Message, encrypted: &Encrypted) -> (Ciphertext, SharedSecret) {
        let ciphertext = transform::ciphertext::<P>(message, encrypted);
        let shared = transform::shared_secret::<P>(message, &ciphertext);
        (Ciphertext(ciphertext), shared)
    }
}

impl Ciphertext {
    /// The wire bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl<P> ZeroizeOnDrop for DecapsulationKey<P> {}

impl<P: Parameters> fmt::Debug for DecapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DecapsulationKey<{:?}>(..)", P::default())
    }
}

impl<P: Parameters> fmt::Debug for EncapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncapsulationKey<{:?}>({:02x?})", P::default(), self.as_bytes())
    }
}

impl fmt::Debug for Ciphertext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ciphertext({:02x?})", self.as_bytes())
    }
}
