//! Keys, and what people do with them.

mod many;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use subtle::ConstantTimeEq;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::hazmat::{self, RawSecret};
use crate::primitive::{Primitive, SecretBytes};
use crate::{Error, KeyFile, Scheme, Side, kdf};

/// A secret key with its public key. It is wiped on drop and compared in constant time.
///
/// Making or reading one computes the public key, which costs about as much as an agreement.
///
/// ```
/// use isokex::{Scheme, SecretKey};
///
/// let key = SecretKey::random(Scheme::X25519_CTIDH512)?;
/// assert_eq!(SecretKey::from_pem(&key.to_pem())?, key);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SecretKey {
    secret: RawSecret,
    public: PublicKey,
}

/// A valid public key. It is checked once, when it is read.
///
/// It displays as one line, `SCHEME:BASE64`, and parses from that line or from a key file. With the
/// feature `serde`, it is serialised as that line.
///
/// ```
/// use isokex::{PublicKey, Scheme, SecretKey, SysRng};
///
/// let secret = SecretKey::random(Scheme::HRSS)?;
/// let public = secret.public_key().to_string().parse::<PublicKey>()?;
/// let (ciphertext, sent) = public.encap(&mut SysRng)?;
/// assert_eq!(secret.decap(&ciphertext)?, sent);
/// # Ok::<(), isokex::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey {
    /// With its owner's side, if the scheme has sides.
    pub(crate) scheme: Scheme,
    pub(crate) bytes: Vec<u8>,
}

/// A symmetric key that two parties share. It is wiped on drop and compared in constant time.
///
/// ```
/// use isokex::{Scheme, SecretKey};
///
/// # let [alice, bob] = [1, 2].map(|i| SecretKey::from_seed(Scheme::X25519, &[i; 32]).unwrap());
/// let key = alice.agree(bob.public_key(), b"mail")?;
/// assert_eq!(key.as_bytes().len(), 32);
/// assert_ne!(key, alice.agree(bob.public_key(), b"chat")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SharedKey(pub(crate) SecretBytes);

impl SecretKey {
    /// Makes a key from the system's random source.
    pub fn random(scheme: Scheme) -> Result<Self, Error> {
        Self::generate(scheme, &mut getrandom::SysRng)
    }

    /// Makes a key from the caller's random source. If `rng` fails, so does this.
    pub fn generate<R: TryCryptoRng + ?Sized>(scheme: Scheme, rng: &mut R) -> Result<Self, Error> {
        Self::with_public_key(RawSecret::generate(scheme, rng)?)
    }

    /// Derives a key from a secret, uniformly random seed. Each scheme derives an unrelated key.
    pub fn from_seed(scheme: Scheme, seed: &[u8; 32]) -> Result<Self, Error> {
        Self::generate(scheme, &mut kdf::seeded(scheme, seed))
    }

    /// Reads a secret in the scheme's wire format.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        RawSecret::from_bytes(scheme, bytes)?.try_into()
    }

    /// Reads a key file of a scheme in [`Scheme::ALL`]. For other schemes, see [`KeyFile`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        KeyFile::parse(text, Scheme::ALL)?.secret_key()
    }

    /// The text of its key file.
    pub fn to_pem(&self) -> Zeroizing<String> {
        KeyFile::write_secret(&self.secret)
    }

    /// The secret in the scheme's wire format.
    pub fn as_bytes(&self) -> &[u8] {
        self.secret.as_bytes()
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.public.scheme()
    }

    /// The key to give to others.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// The 32-byte key that `peer`'s owner gets from this key's public key and the same `context`.
    ///
    /// The same keys and context always give the same key. Different contexts give unrelated ones.
    pub fn agree(&self, peer: &PublicKey, context: &[u8]) -> Result<SharedKey, Error> {
        Ok(kdf::agreement(&self.secret.shared(peer)?, &self.public, peer, context))
    }

    /// The key that [`PublicKey::encap`] gave with this ciphertext.
    ///
    /// An altered ciphertext gives an unrelated key or an error. Errors depend on public data alone.
    pub fn decap(&self, ciphertext: &[u8]) -> Result<SharedKey, Error> {
        if !self.scheme().can_agree() {
            return self.secret.decap(ciphertext, &mut getrandom::SysRng).map(SharedKey);
        }
        Error::check_length("ciphertext", ciphertext, self.public.bytes.len())?;
        let ephemeral = PublicKey::from_bytes(self.public.scheme.for_peer(), ciphertext)?;
        // The derivation binds the bytes as received, so another encoding of the same ephemeral key
        // gives an unrelated result.
        Ok(kdf::encapsulation(&self.secret.shared(&ephemeral)?, &self.public, ciphertext))
    }

    fn with_public_key(secret: RawSecret) -> Result<Self, Error> {
        Ok(Self { public: secret.public_key()?, secret })
    }
}

impl PublicKey {
    /// Reads and validates a key in the scheme's wire format. X25519 and CHS have several encodings
    /// of a key, which all give the same `PublicKey`.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("public key", bytes, scheme.sizes().public)?;
        let scheme = match scheme.primitive() {
            Primitive::Action(action) => action.validate(bytes).map(|()| scheme)?,
            Primitive::Kem(kem) => kem.validate(bytes).map(|()| scheme)?,
            Primitive::Sided { sides: [either, _], find_side } => {
                either.validate(bytes)?;
                scheme.with_side(scheme.side().map_or_else(|| find_side(bytes), Ok)?)
            }
        };
        let mut bytes = bytes.to_vec();
        if let Primitive::Action(action) = scheme.primitive() {
            action.canonicalize(&mut bytes);
        }
        Ok(Self { scheme, bytes })
    }

    /// Reads and validates a key file or a key's one line, of a scheme in [`Scheme::ALL`]. For other
    /// schemes, and for several keys in one text, see [`KeyFile`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        KeyFile::parse(text, Scheme::ALL)?.public_key()
    }

    /// The text of its key file.
    pub fn to_pem(&self) -> String {
        KeyFile::write_public(self)
    }

    /// The key in the scheme's wire format.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.scheme.without_side()
    }

    /// For SIDH, the side of the key's owner.
    pub fn side(&self) -> Option<Side> {
        self.scheme.side()
    }

    /// Makes a fresh key, and a ciphertext from which only this key's owner can recover it.
    /// [`SysRng`](crate::SysRng) is the usual `rng`.
    pub fn encap<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Vec<u8>, SharedKey), Error> {
        if !self.scheme.can_agree() {
            return hazmat::encap(self, rng).map(|(ciphertext, key)| (ciphertext, SharedKey(key)));
        }
        let ephemeral = RawSecret::generate(self.scheme.for_peer(), rng)?;
        let ciphertext = ephemeral.public_key()?.bytes;
        let key = kdf::encapsulation(&ephemeral.shared(self)?, self, &ciphertext);
        Ok((ciphertext, key))
    }
}

impl SharedKey {
    /// The key: 32 bytes, except from SIKE, whose keys have 16 to 32.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// Checks that the secret's parts belong together, and computes its public key.
impl TryFrom<RawSecret> for SecretKey {
    type Error = Error;

    fn try_from(secret: RawSecret) -> Result<Self, Error> {
        secret.check_consistency()?;
        Self::with_public_key(secret)
    }
}

/// The key in the scheme's wire format.
impl AsRef<[u8]> for PublicKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl From<SecretKey> for RawSecret {
    fn from(key: SecretKey) -> Self {
        key.secret
    }
}

impl PartialEq for SecretKey {
    fn eq(&self, other: &Self) -> bool {
        self.public == other.public && self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl Eq for SecretKey {}

impl PartialEq for SharedKey {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl Eq for SharedKey {}

impl ZeroizeOnDrop for SecretKey {}

impl ZeroizeOnDrop for SharedKey {}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SecretKey").field(&self.public.scheme).finish_non_exhaustive()
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({:?}, ", self.scheme)?;
        self.bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

impl fmt::Debug for SharedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedKey").finish_non_exhaustive()
    }
}
