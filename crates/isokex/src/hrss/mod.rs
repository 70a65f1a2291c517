//! The lattice KEM NTRU-HRSS, as the TLS group CECPQ2 used it. Unbroken, but not standardised.
//!
//! The scheme is from Hülsing, Rijneveld, Schanck and Schwabe, "High-speed key encapsulation from
//! NTRU". Keys and ciphertexts have the format of NIST's ntruhrss701, but the shared secret is hashed
//! in another way, so the two do not interoperate.
//!
//! ```
//! use getrandom::SysRng;
//! use isokex::hrss::{DecapsulationKey, EncapsulationKey};
//!
//! let key = DecapsulationKey::generate(&mut SysRng)?;
//! let public = EncapsulationKey::from_bytes(key.encapsulation_key().as_bytes())?;
//! let (ciphertext, shared) = public.encapsulate(&mut SysRng)?;
//! assert_eq!(key.decapsulate(&ciphertext)?, shared);
//! # Ok::<(), isokex::Error>(())
//! ```

mod divstep;
mod poly;
mod product;
#[cfg(test)]
mod tests;

use core::fmt;

use fearless_simd::Level;
use hmac::{Hmac, KeyInit, Mac};
use rand_core::TryCryptoRng;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConditionallySelectable};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use self::poly::{N, PACKED_LEN, Poly};
use crate::Error;

/// Bytes in a stored [`DecapsulationKey`], which are the random bytes it was made from.
pub const DECAPSULATION_KEY_LEN: usize = 2 * SAMPLE_LEN + REJECTION_KEY_LEN;
/// Bytes in an [`EncapsulationKey`].
pub const ENCAPSULATION_KEY_LEN: usize = PACKED_LEN;
/// Bytes in a ciphertext.
pub const CIPHERTEXT_LEN: usize = PACKED_LEN;
/// Bytes in a shared secret.
pub const SHARED_SECRET_LEN: usize = 32;

/// The secret half of a key pair. It may decapsulate any number of ciphertexts.
#[derive(Clone)]
pub struct DecapsulationKey {
    seed: Zeroizing<[u8; DECAPSULATION_KEY_LEN]>,
    f: Poly,
    f_inverse_mod_3: Poly,
    h_inverse: Poly,
    public: EncapsulationKey,
}

impl DecapsulationKey {
    /// Makes a key from one request to `rng`, for [`DECAPSULATION_KEY_LEN`] bytes.
    pub fn generate(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self, Error> {
        Ok(Self::expand(random(rng)?))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. It costs as much as making a new key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length("secret key", bytes, DECAPSULATION_KEY_LEN)?;
        let mut seed = Zeroizing::new([0; DECAPSULATION_KEY_LEN]);
        seed.copy_from_slice(bytes);
        Ok(Self::expand(seed))
    }

    /// The key's stored form.
    pub fn to_bytes(&self) -> Zeroizing<[u8; DECAPSULATION_KEY_LEN]> {
        self.seed.clone()
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey {
        &self.public
    }

    /// Recovers the shared secret. Only a wrong length is an error: any other invalid ciphertext
    /// gives an unrelated secret, so that its sender learns nothing.
    pub fn decapsulate(
        &self,
        ciphertext: &[u8],
    ) -> Result<Zeroizing<[u8; SHARED_SECRET_LEN]>, Error> {
        Error::check_length("ciphertext", ciphertext, CIPHERTEXT_LEN)?;
        Ok(self.decapsulate_any_length(ciphertext))
    }

    /// As [`decapsulate`](Self::decapsulate), but a wrong length too gives an unrelated secret, as
    /// in BoringSSL. For comparing implementations.
    #[doc(hidden)]
    pub fn decapsulate_any_length(&self, ciphertext: &[u8]) -> Zeroizing<[u8; SHARED_SECRET_LEN]> {
        let mut shared = self.rejection_secret(ciphertext);
        let Ok(c) = Poly::unpack_mod_q("ciphertext", ciphertext) else { return shared };
        let level = simd_level();

        let mf = c.mul(&self.f, level).centred_to_trits();
        let m = mf.mul(&self.f_inverse_mod_3, level).reduce_mod_3_phi();
        let r = c.sub(&m.lift()).mul(&self.h_inverse, level).reduce_mod_phi();

        // A ternary r proves that encapsulating (m, r) gives c, so nothing is encrypted again:
        // Bernstein and Persichetti, "Towards KEM unification".
        let valid: Choice = r.is_ternary();
        let accepted = accepted_secret(&m, &r.centred_to_trits(), ciphertext);
        for (byte, accepted) in shared.iter_mut().zip(accepted.iter()) {
            byte.conditional_assign(accepted, valid);
        }
        shared
    }

    fn expand(seed: Zeroizing<[u8; DECAPSULATION_KEY_LEN]>) -> Self {
        let level = simd_level();
        let (samples, _) = seed.as_chunks();
        let [f, g] = [0, 1].map(|i| Poly::sample_trits(&samples[i]).centre_trits().correlate());
        let g = g.mul_by_x_minus_1().map(|c| c.wrapping_mul(3));

        // One inversion serves both h = g / f and its inverse.
        let fg_inverse = f.mul(&g, level).invert_mod_q(level);
        let h = fg_inverse.mul(&g, level).mul(&g, level);
        Self {
            h_inverse: fg_inverse.mul(&f, level).mul(&f, level),
            f_inverse_mod_3: divstep::invert::<3>(&f.centred_to_trits(), level),
            public: EncapsulationKey { bytes: h.pack_mod_q(), h },
            f,
            seed,
        }
    }

    fn rejection_secret(&self, ciphertext: &[u8]) -> Zeroizing<[u8; SHARED_SECRET_LEN]> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.seed[2 * SAMPLE_LEN..])
            .expect("HMAC takes a key of any length");
        Zeroizing::new(mac.chain_update(ciphertext).finalize().into_bytes().into())
    }
}

impl ZeroizeOnDrop for DecapsulationKey {}

impl fmt::Debug for DecapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DecapsulationKey").finish_non_exhaustive()
    }
}

/// The public half of a key pair.
#[derive(Clone)]
pub struct EncapsulationKey {
    bytes: [u8; ENCAPSULATION_KEY_LEN],
    h: Poly,
}

impl EncapsulationKey {
    /// Reads a key, refusing a wrong length and set padding bits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let h = Poly::unpack_mod_q("public key", bytes)?;
        Ok(Self { bytes: bytes.try_into().expect("unpacking checked the length"), h })
    }

    /// The key as it is sent.
    pub fn as_bytes(&self) -> &[u8; ENCAPSULATION_KEY_LEN] {
        &self.bytes
    }

    /// Makes a ciphertext and its shared secret from one request to `rng`, for 1400 bytes.
    pub fn encapsulate(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<([u8; CIPHERTEXT_LEN], Zeroizing<[u8; SHARED_SECRET_LEN]>), Error> {
        Ok(self.encapsulate_from(&*random(rng)?))
    }

    fn encapsulate_from(
        &self,
        random: &[u8; 2 * SAMPLE_LEN],
    ) -> ([u8; CIPHERTEXT_LEN], Zeroizing<[u8; SHARED_SECRET_LEN]>) {
        let (samples, _) = random.as_chunks();
        let [m, r] = [0, 1].map(|i| Poly::sample_trits(&samples[i]));
        let ciphertext = r.centre_trits().mul(&self.h, simd_level()).add(&m.lift()).pack_mod_q();
        (ciphertext, accepted_secret(&m, &r, &ciphertext))
    }
}

impl PartialEq for EncapsulationKey {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for EncapsulationKey {}

impl fmt::Debug for EncapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EncapsulationKey").field(&self.bytes).finish()
    }
}

/// Random bytes in one ternary polynomial.
const SAMPLE_LEN: usize = N - 1;
const REJECTION_KEY_LEN: usize = 32;

fn accepted_secret(m: &Poly, r: &Poly, ciphertext: &[u8]) -> Zeroizing<[u8; SHARED_SECRET_LEN]> {
    let hash = Sha256::new_with_prefix(b"shared key\0")
        .chain_update(m.pack_trits().as_slice())
        .chain_update(r.pack_trits().as_slice())
        .chain_update(ciphertext);
    Zeroizing::new(hash.finalize().into())
}

fn random<const LEN: usize>(
    rng: &mut (impl TryCryptoRng + ?Sized),
) -> Result<Zeroizing<[u8; LEN]>, Error> {
    let mut bytes = Zeroizing::new([0; LEN]);
    rng.try_fill_bytes(bytes.as_mut_slice()).map_err(|_| Error::Random)?;
    Ok(bytes)
}

/// The widest vectors of this CPU, or without the `std` feature those of the build's target.
fn simd_level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}
