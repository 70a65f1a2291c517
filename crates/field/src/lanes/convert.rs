//! Between one lane's 52-bit limbs and words.

use super::{LIMB_BITS, LIMB_MASK};
use crate::{Array, Modulus, integer};

pub(super) fn limbs_of<M: Modulus>(words: &M::Words) -> M::Limbs<u64> {
    let mut limbs = M::Limbs::splat(0);
    integer::regroup(words.as_ref(), 64, limbs.as_mut(), LIMB_BITS);
    limbs
}

pub(super) fn words_of<M: Modulus>(carried: &M::Limbs<u64>) -> M::Words {
    let mut words = M::Words::splat(0);
    integer::regroup(carried.as_ref(), LIMB_BITS, words.as_mut(), 64);
    words
}

/// The sum of signed `limbs` and `offset`, which must be positive, in limbs below 2^52.
pub(super) fn carried<M: Modulus>(limbs: &M::Limbs<u64>, offset: &[u64]) -> M::Limbs<u64> {
    let (mut carried, mut sum) = (*limbs, 0i64);
    for (limb, offset) in carried.as_mut().iter_mut().zip(offset) {
        sum = (sum >> LIMB_BITS).wrapping_add(limb.wrapping_add(*offset) as i64);
        *limb = sum as u64 & LIMB_MASK;
    }
    carried
}
