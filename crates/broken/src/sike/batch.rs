//! Any number of operations in one call. Where the CPU has IFMA, eight run side by side, unless
//! keys are compressed. The results, and the order of random requests, are those of one operation after the other.

use alloc::vec::Vec;

use isokex::Error;
use rand_core::TryCryptoRng;

use super::{Ciphertext, DecapsulationKey, EncapsulationKey, Message, Parameters, transform};
use crate::SharedSecret;

/// [`DecapsulationKey::generate`], `count` times.
pub fn generate_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    count: usize,
    rng: &mut R,
) -> Result<Vec<DecapsulationKey<P>>, Error> {
    let drawn = draw_all(count, || DecapsulationKey::<P>::draw(rng))?;
    let scalars = Vec::from_iter(drawn.iter().map(|drawn| DecapsulationKey::<P>::scalar(drawn)));
    let pairs = P::PKE.operations.generate_batch(&scalars);
    Ok(drawn
        .iter()
        .zip(&pairs)
        .map(|(drawn, pair)| DecapsulationKey::assemble(drawn, pair))
        .collect())
}

/// [`EncapsulationKey::encap`] for each key.
pub fn encap_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    keys: &[&EncapsulationKey<P>],
    rng: &mut R,
) -> Result<Vec<(Ciphertext, SharedSecret)>, Error> {
    let messages = draw_all(keys.len(), || Message::random(P::MESSAGE_LEN, rng))?;
    let ephemerals = Vec::from_iter(keys.iter().zip(&messages).map(|(key, m)| key.ephemeral(m)));
    let inputs =
        Vec::from_iter(ephemerals.iter().zip(keys).map(|(r, key)| (&r[..], key.as_bytes())));
    let encrypted = P::PKE.operations.encrypt_batch(&inputs);
    Ok(messages
        .iter()
        .zip(&encrypted)
        .map(|(m, done)| EncapsulationKey::<P>::finish(m, done))
        .collect())
}

/// [`DecapsulationKey::decap_with_rng`] for each pair of a key and a ciphertext. A bad ciphertext
/// affects its own result only.
pub fn decap_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    pairs: &[(&DecapsulationKey<P>, &[u8])],
    rng: &mut R,
) -> Vec<Result<SharedSecret, Error>> {
    let rejections = Vec::from_iter(pairs.iter().map(|(key, c)| key.rejection_value(c, rng)));
    // A ciphertext of the wrong length has its error already, and takes no lane.
    let sized = pairs.iter().zip(&rejections).filter(|(_, rejection)| rejection.is_ok());
    let (keys, ciphertexts): (Vec<_>, Vec<_>) = sized.map(|(&pair, _)| pair).unzip();

    let scalars = keys.iter().map(|key| DecapsulationKey::<P>::scalar(&key.bytes));
    let inputs = scalars.zip(ciphertexts.iter().map(|c| transform::sender_key::<P>(c)));
    let decrypted = P::PKE.operations.decrypt_batch(&Vec::from_iter(inputs));
    let messages = ciphertexts.iter().zip(&decrypted).map(|(c, d)| transform::unmask::<P>(c, d));
    let messages = Vec::from_iter(messages);
    let ephemerals =
        Vec::from_iter(keys.iter().zip(&messages).map(|(key, m)| key.public.ephemeral(m)));
    let inputs = ephemerals.iter().zip(&keys).map(|(r, key)| (&r[..], key.kernel()));
    let rebuilt = P::PKE.operations.reencrypt_batch(&Vec::from_iter(inputs));

    let mut outcomes = decrypted.iter().zip(&rebuilt).zip(&messages);
    let results = pairs.iter().zip(&rejections).map(|((_, ciphertext), rejection)| {
        let rejection = rejection.as_ref().map_err(Clone::clone)?;
        let ((decrypted, rebuilt), message) = outcomes.next().expect("each lane has an outcome");
        Ok(transform::accept_or_reject::<P>(ciphertext, decrypted, rebuilt, message, rejection))
    });
    results.collect()
}

/// The vector never grows, which would leave copies of secrets behind.
fn draw_all<T, E>(count: usize, mut draw: impl FnMut() -> Result<T, E>) -> Result<Vec<T>, Error> {
    let mut drawn = Vec::with_capacity(count);
    for _ in 0..count {
        drawn.push(draw().map_err(|_| Error::Random)?);
    }
    Ok(drawn)
}
