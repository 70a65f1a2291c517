//! Between one lane's limbs and plain integers. Inversion and encoding are rare, so they leave the
//! vectors and use the portable words.

use super::{LIMB_BITS, LIMB_MASK, max_weight};
use crate::words::{Portable, Scalar};
use crate::{Array, Field, Modulus, integer};

/// The limbs of the real and the imaginary part of one Fp2 element.
pub(super) type Parts<M> = [<M as Modulus>::Limbs<u64>; 2];

pub(super) fn constant<M: Modulus>(value: u32) -> Parts<M> {
    let mut parts = [M::Words::splat(0); 2];
    parts[0][0] = value.into();
    parts.map(|part| import::<M>(&part))
}

pub(super) fn decode<M: Modulus>(bytes: &[u8]) -> Parts<M> {
    integer::decode::<M, 2>(bytes).map(|part| import::<M>(&part))
}

pub(super) fn encode<M: Modulus>(a: &Parts<M>, bytes: &mut [u8]) {
    integer::encode::<M, 2>(&a.map(|part| export::<M>(&part)), bytes);
}

pub(super) fn invert<M: Modulus>(a: &Parts<M>) -> Parts<M> {
    let words = Scalar::<M, _, 2>::new(Portable);
    let inverse = words.invert(&a.map(|part| words.import(&export::<M>(&part), M::WORDS)));
    inverse.map(|part| import::<M>(&words.export(&part, M::WORDS)))
}

fn import<M: Modulus>(value: &M::Words) -> M::Limbs<u64> {
    let words = Scalar::<M, _, 1>::new(Portable).import(value, M::LIMBS);
    let word = |i: usize| u128::from(words.as_ref().get(i).copied().unwrap_or(0));
    let mut limbs = M::Limbs::splat(0);
    for (i, limb) in limbs.as_mut().iter_mut().enumerate() {
        let bit = i * LIMB_BITS as usize;
        *limb = ((word(bit / 64) | word(bit / 64 + 1) << 64) >> (bit % 64)) as u64 & LIMB_MASK;
    }
    limbs
}

fn export<M: Modulus>(limbs: &M::Limbs<u64>) -> M::Words {
    const { assert!(4 * max_weight::<M>(2) <= M::WORDS.room, "a positive value fits the words") };
    let offset = &const { M::LIMBS.multiple(2 * max_weight::<M>(2)) };
    let (mut words, mut limb) = (M::Words::splat(0), 0i64);
    for i in 0..M::LIMBS.len {
        limb = (limb >> LIMB_BITS).wrapping_add(limbs[i].wrapping_add(offset[i]) as i64);
        let bit = i * LIMB_BITS as usize;
        let placed = u128::from(limb as u64 & LIMB_MASK) << (bit % 64);
        let halves = [placed as u64, (placed >> 64) as u64];
        for (word, half) in words.as_mut().iter_mut().skip(bit / 64).zip(halves) {
            *word |= half;
        }
    }
    Scalar::<M, _, 1>::new(Portable).export(&words, M::LIMBS)
}
