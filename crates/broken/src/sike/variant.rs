//! What tells one SIKE from another, beside its SIDH.

use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256, Update};
use zeroize::Zeroizing;

use crate::buffer::Buffer;
use crate::compressed;
use crate::encryption::Pke;
use crate::parameters::HasSet;
use crate::{
    P434, P434BoringSsl, P434Compressed, P503, P503Compressed, P610, P610Compressed, P751,
    P751Compressed, P751Padded,
};

#[allow(unreachable_pub, reason = "a public trait's bound, which users cannot name")]
pub trait HasVariant: HasSet {
    /// The length of a message, of the rejection value and of a shared secret.
    const MESSAGE_LEN: usize;
    const HASH: Hash = Hash::Shake256;
    const REJECTION: Rejection = Rejection::Stored;
    /// The encryption under the Fujisaki-Okamoto transform. By default it has plain keys.
    const PKE: Pke = Self::EXCHANGER.pke();
}

macro_rules! round_3 {
    ($($name:ident: $len:literal $(in $compression:ident)?),*) => {$(
        impl HasVariant for $name {
            const MESSAGE_LEN: usize = $len;
            $(const PKE: Pke = compressed::$compression.pke();)?
        }
    )*};
}

round_3!(P434: 16, P503: 24, P610: 24, P751: 32, P751Padded: 32);
round_3!(P434Compressed: 16 in P434, P503Compressed: 24 in P503);
round_3!(P610Compressed: 24 in P610, P751Compressed: 32 in P751);

impl HasVariant for P434BoringSsl {
    const MESSAGE_LEN: usize = 16;
    const HASH: Hash = Hash::Sha256;
    const REJECTION: Rejection = Rejection::Fresh;
}

/// Where the value comes from that replaces the message of an invalid ciphertext.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(unreachable_pub, reason = "the sealed parameter trait names it")]
pub enum Rejection {
    /// From the secret key, which also holds the public key.
    Stored,
    /// From the random source. The secret key is a bare scalar whose highest bit is set.
    Fresh,
}

#[derive(Clone, Copy)]
#[allow(unreachable_pub, reason = "the sealed parameter trait names it")]
pub enum Hash {
    Shake256,
    Sha256,
}

impl Hash {
    /// The first `len` bytes of the hash of the joined `parts`.
    pub(super) fn of<const MAX: usize>(self, parts: &[&[u8]], len: usize) -> Buffer<MAX> {
        let mut output = Buffer::zeros(len);
        match self {
            Self::Shake256 => {
                parts.iter().fold(Shake256::default(), Update::chain).finalize_xof_into(&mut output)
            }
            Self::Sha256 => {
                let digest = Zeroizing::new(
                    parts.iter().fold(Sha256::new(), Digest::chain_update).finalize(),
                );
                output.copy_from_slice(&digest[..len]);
            }
        }
        output
    }
}
