//! Any number of operations in one call. Where the CPU has IFMA, eight run side by side, unless
//! keys are compressed. The results, and the order of random requests, are those of one operation after the other.

use alloc::vec::Vec;

use isokex::Error;
use rand_core::TryCryptoRng;
use subtle::ConstantTimeEq;

use super::{Ciphertext, DecapsulationKey, EncapsulationKey, Message, Parameters};
use crate::SharedSecret;
use crate::exchange::Want;
use crate::sidh::Side;

/// [`DecapsulationKey::generate`], `count` times.
pub fn generate_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    count: usize,
    rng: &mut R,
) -> Result<Vec<DecapsulationKey<P>>, Error> {
    let drawn = draw_all(count, || DecapsulationKey::<P>::draw(rng))?;
    if P::COMPRESSION.is_some() {
        return Ok(drawn.iter().map(|drawn| DecapsulationKey::complete(drawn)).collect());
    }
    let done = P::SET.run_all(
        Side::B,
        Want::Public,
        drawn.iter().map(|d| DecapsulationKey::<P>::task(d, &[])),
    );
    Ok(drawn
        .iter()
        .zip(&done)
        .map(|(drawn, done)| DecapsulationKey::assemble(drawn, done))
        .collect())
}

/// [`EncapsulationKey::encap`] for each key.
pub fn encap_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    keys: &[&EncapsulationKey<P>],
    rng: &mut R,
) -> Result<Vec<(Ciphertext, SharedSecret)>, Error> {
    let messages = draw_all(keys.len(), || Message::random(P::MESSAGE_LEN, rng))?;
    if P::COMPRESSION.is_some() {
        return Ok(keys.iter().zip(&messages).map(|(key, m)| key.encap_message(m)).collect());
    }
    let done = P::SET.run_all(
        Side::A,
        Want::Both,
        keys.iter().zip(&messages).map(|(key, m)| key.sender_task(m)),
    );
    Ok(messages
        .iter()
        .zip(&done)
        .map(|(message, done)| EncapsulationKey::<P>::seal(message, done))
        .collect())
}

/// [`DecapsulationKey::decap_with_rng`] for each pair of a key and a ciphertext. A bad ciphertext
/// affects its own result only.
pub fn decap_batch<P: Parameters, R: TryCryptoRng + ?Sized>(
    pairs: &[(&DecapsulationKey<P>, &[u8])],
    rng: &mut R,
) -> Vec<Result<SharedSecret, Error>> {
    if P::COMPRESSION.is_some() {
        return pairs.iter().map(|(key, ciphertext)| key.decap_with_rng(ciphertext, rng)).collect();
    }
    let stand_ins: Vec<_> =
        pairs.iter().map(|(key, ciphertext)| key.admit(ciphertext, rng)).collect();
    let admitted: Vec<_> =
        pairs.iter().zip(&stand_ins).filter(|(_, s)| s.is_ok()).map(|(pair, _)| pair).collect();

    let agreed = P::SET.run_all(
        Side::B,
        Want::SharedIfHonest,
        admitted.iter().map(|(key, c)| key.agreement_task(c)),
    );
    let unmask = DecapsulationKey::<P>::unmask;
    let messages: Vec<_> =
        admitted.iter().zip(&agreed).map(|((_, c), agreed)| unmask(c, agreed)).collect();
    let senders = admitted.iter().zip(&messages).map(|((key, _), m)| key.public.sender_task(m));
    let rebuilt = P::SET.run_all(Side::A, Want::Public, senders);

    let mut outcomes = rebuilt.iter().zip(&messages);
    let results = pairs.iter().zip(&stand_ins).map(|((_, ciphertext), stand_in)| {
        let stand_in = stand_in.clone()?;
        let (rebuilt, message) = outcomes.next().expect("every admitted ciphertext has an outcome");
        let honest = rebuilt.public.ct_eq(DecapsulationKey::<P>::sent(ciphertext));
        Ok(DecapsulationKey::<P>::verdict(ciphertext, honest, message, stand_in))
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
