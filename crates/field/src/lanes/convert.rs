//! Between one lane's limbs and plain integers. Inversion and encoding are rare, so they leave the
//! vectors and use the portable words.

use super::{LIMB_BITS, LIMB_MASK, max_weight};
use crate::Term::Mul;
use crate::words::{Mask, Portable, Scalar};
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

/// The inverse of each element, or zero for zero. They share one inversion, by Montgomery's trick.
pub(super) fn invert<M: Modulus, const N: usize>(elems: &[Parts<M>; N]) -> [Parts<M>; N] {
    let f = Scalar::<M, _, 2>::new(Portable);
    let mut elems = elems.map(|a| a.map(|part| f.import(&export::<M>(&part), M::WORDS)));
    let zeros = elems
        .map(|[re, im]| Mask(integer::zero_mask(re.as_ref()) & integer::zero_mask(im.as_ref())));
    let [zero, one] = [0, 1].map(|value| f.constant(value));
    let (mut products_before, mut product) = ([one; N], one);
    for i in 0..N {
        f.swap(zeros[i], &mut elems[i], &mut one.clone());
        (products_before[i], product) = (product, f.mul(&product, &elems[i]));
    }
    let mut inverse = f.invert(&product);
    for i in (0..N).rev() {
        [elems[i], inverse] =
            f.round([Mul(&inverse, &products_before[i]), Mul(&inverse, &elems[i])]);
        f.swap(zeros[i], &mut elems[i], &mut zero.clone());
    }
    elems.map(|a| a.map(|part| import::<M>(&f.export(&part, M::WORDS))))
}

fn import<M: Modulus>(value: &M::Words) -> M::Limbs<u64> {
    limbs_of::<M>(&Scalar::<M, _, 1>::new(Portable).import(value, M::LIMBS))
}

fn export<M: Modulus>(limbs: &M::Limbs<u64>) -> M::Words {
    const { assert!(4 * max_weight::<M>() <= M::WORDS.room, "a positive value fits the words") };
    let offset = &const { M::LIMBS.multiple(2 * max_weight::<M>()) };
    Scalar::<M, _, 1>::new(Portable).export(&words_of::<M>(&carried::<M>(limbs, offset)), M::LIMBS)
}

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
