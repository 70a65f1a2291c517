//! The Fujisaki-Okamoto transform with implicit rejection, which makes a KEM of an
//! [`Encryption`](crate::encryption::Encryption). The letters are those of SIKE's specification.
//!
//! A sender derives its ephemeral secret from a random message. The recipient decrypts that message,
//! encrypts it again, and so learns whether the ciphertext was made honestly.

use isokex_field::taint::declassify;
use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::variant::HasVariant;
use crate::buffer::{Buffer, Invariant, Scalar, SharedSecret, Triple};
use crate::encryption::{Decrypted, Encrypted};

/// The message m that a ciphertext hides, or the value s that replaces it after a rejection.
pub(super) type Message = Buffer<32>;

/// The sender's secret r = G(m || pk).
pub(super) fn ephemeral<P: HasVariant>(message: &Message, public: &[u8]) -> Scalar {
    P::HASH.of(&[message, public], P::SET.torsion(P::PKE.owner.other()).secret_len())
}

/// The sender's key c0, followed by c1 = F(j) xor m.
pub(super) fn ciphertext<P: HasVariant>(message: &Message, encrypted: &Encrypted) -> Buffer<596> {
    let masked = mask::<P>(message, &encrypted.j_invariant);
    let mut ciphertext = Buffer::concat(&[&encrypted.sender_key, &masked]);
    declassify(&mut *ciphertext);
    ciphertext
}

/// A ciphertext's c0.
pub(super) fn sender_key<P: HasVariant>(ciphertext: &[u8]) -> &[u8] {
    &ciphertext[..P::PKE.sender_len]
}

/// The message that a ciphertext hides, if it is honest.
pub(super) fn unmask<P: HasVariant>(ciphertext: &[u8], decrypted: &Decrypted) -> Message {
    mask::<P>(&ciphertext[P::PKE.sender_len..], &decrypted.j_invariant)
}

/// The secret of `message` if its re-encryption `rebuilt` is the expected one, and otherwise that of
/// `rejection`. The choice takes constant time.
pub(super) fn accept_or_reject<P: HasVariant>(
    ciphertext: &[u8],
    decrypted: &Decrypted,
    rebuilt: &Triple,
    message: &Message,
    rejection: &Message,
) -> SharedSecret {
    let (is_honest, mut chosen) = (rebuilt.ct_eq(&decrypted.expected), rejection.clone());
    for (byte, accepted) in chosen.iter_mut().zip(message.iter()) {
        byte.conditional_assign(accepted, is_honest);
    }
    shared_secret::<P>(&chosen, ciphertext)
}

/// K = H(m || c0 || c1).
pub(super) fn shared_secret<P: HasVariant>(message: &Message, ciphertext: &[u8]) -> SharedSecret {
    SharedSecret(P::HASH.of(&[message, ciphertext], P::MESSAGE_LEN))
}

/// Hides a message under a j-invariant, or reveals it again.
fn mask<P: HasVariant>(message: &[u8], j: &Invariant) -> Message {
    let mut masked: Message = P::HASH.of(&[j], P::MESSAGE_LEN);
    masked.iter_mut().zip(message).for_each(|(byte, plain)| *byte ^= plain);
    masked
}
