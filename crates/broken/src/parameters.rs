//! The parameter sets, as types.

use core::fmt::Debug;

use crate::exchange::{self, Exchanger};
use crate::set::Set;

/// What the sealed traits [`crate::sidh::Parameters`] and [`crate::sike::Parameters`] rest on.
#[allow(unreachable_pub, reason = "a public trait's bound, which users cannot name")]
pub trait HasSet: Copy + Debug + Default + Ord + Send + Sync + 'static {
    const EXCHANGER: &'static Exchanger;
    const SET: &'static Set = Self::EXCHANGER.set;
}

macro_rules! example {
    (sidh, $name:ident) => {
        concat!(
            "let secret = SecretKey::<",
            stringify!($name),
            ">::generate(Side::A, &mut getrandom::SysRng)?;\n",
            "assert_eq!(secret.public_key().side(), Side::A);"
        )
    };
    (sike, $name:ident) => {
        concat!(
            "let secret = DecapsulationKey::<",
            stringify!($name),
            ">::generate(&mut getrandom::SysRng)?;\n",
            "let (ciphertext, sent) = secret.encapsulation_key().encap(&mut getrandom::SysRng)?;\n",
            "assert_eq!(secret.decap(ciphertext.as_bytes())?, sent);"
        )
    };
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $set:ident, $module:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// ```
        #[doc = concat!("use isokex_broken::{", stringify!($name), ", ", stringify!($module), "::*};")]
        ///
        #[doc = example!($module, $name)]
        /// # Ok::<(), isokex::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name;

        impl HasSet for $name {
            const EXCHANGER: &'static Exchanger = &exchange::$set;
        }
    )*};
}

parameters! {
    /// Broken: round 3 of SIKE over 2^216 3^137 - 1. Public keys have 330 bytes.
    P434 = P434, sike;
    /// Broken: round 3 of SIKE over 2^250 3^159 - 1. Public keys have 378 bytes.
    P503 = P503, sike;
    /// Broken: round 3 of SIKE over 2^305 3^192 - 1. Public keys have 462 bytes.
    P610 = P610, sike;
    /// Broken: round 3 of SIKE over 2^372 3^239 - 1. Public keys have 564 bytes.
    ///
    /// For the `kem` traits, see [`P751Padded`].
    P751 = P751, sike;
    /// Broken: [`P751`] for the `kem` traits, whose array type has no lengths of 564 and 596 bytes.
    ///
    /// Through those traits a public key has 576 bytes and a ciphertext 608: SIKE's bytes, then twelve
    /// zeros. Every other method uses SIKE's own lengths.
    P751Padded = P751, sike;
    /// Broken: the SIDH of Cloudflare's 2017 TLS experiment. It has the prime of [`P751`] but starts
    /// from another curve, so the two do not interoperate.
    P751Of2017 = P751_2017, sidh;
    /// Broken: the SIKE of BoringSSL's CECPQ2b. It is [`P434`] with SHA-256, a secret key of 28 bytes,
    /// and a fresh random key for each rejected ciphertext.
    P434BoringSsl = P434, sike;
    /// Broken: compressed SIKE over the prime of [`P434`]. Public keys have 197 bytes.
    P434Compressed = P434, sike;
    /// Broken: compressed SIKE over the prime of [`P503`]. Public keys have 225 bytes.
    P503Compressed = P503, sike;
    /// Broken: compressed SIKE over the prime of [`P610`]. Public keys have 274 bytes.
    P610Compressed = P610, sike;
    /// Broken: compressed SIKE over the prime of [`P751`]. Public keys have 335 bytes.
    P751Compressed = P751, sike;
}
