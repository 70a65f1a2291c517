//! The limb arithmetic that a [`BatchFp2`](super::BatchFp2) runs on: Montgomery's, or that of 2^127 - 1.

use super::Filling;
use super::convert::invert_together;
use super::{Lanes, Vector};
use crate::words::Mask;
use crate::{Array, Codec, Field};

/// Eight values: vector `i` holds limb `i` of each.
pub(crate) type Limbs<R> = <R as Radix>::Limbs<Vector>;
/// The limbs of the real and the imaginary part of one element.
pub(crate) type Parts<R> = [<R as Radix>::Limbs<u64>; 2];

/// A way to write Fp in signed limbs, and to multiply there.
pub(crate) trait Radix: Copy + 'static {
    /// One `T` for each limb.
    type Limbs<T: Copy>: Array<T>;
    /// The lanes of a batch inside [`Field::fused`].
    type InBatch<S: Lanes>: Lanes;
    /// The same Fp2 on portable words, for what is rare or serial.
    type Words: Codec<Mask = Mask, Elem: Copy>;

    const LEN: usize = <Self::Limbs<u64>>::LEN;
    /// Whether a product is so short that a batch should inline it.
    const SHORT: bool;
    /// The greatest weight of a factor.
    const MAX_WEIGHT: u64;
    const WORDS: Self::Words;

    fn fuse_batch<S: Lanes, T>(s: S, work: impl FnOnce(Self::InBatch<S>) -> T) -> T;

    /// Turns limb `i` of a sum of up to `terms` coordinates into that of a multiplier, by adding a
    /// multiple of p.
    fn lift(s: impl Lanes, limb: Vector, i: usize, terms: u64) -> Vector;

    /// Turns a lifted limb into that of a multiplicand, given the multiplicand's limb below it.
    fn chain(s: impl Lanes, below: Vector, lifted: Vector) -> Vector;

    /// The multiplicand for the limbs of a sum of up to `terms` coordinates.
    #[inline(always)]
    fn multiplicand(s: impl Lanes, terms: u64, limb: impl Fn(usize) -> Vector) -> Limbs<Self> {
        let mut y = Limbs::<Self>::splat(Self::lift(s, limb(0), 0, terms));
        for i in 1..Self::LEN {
            y[i] = Self::chain(s, y[i - 1], Self::lift(s, limb(i), i, terms));
        }
        y
    }

    /// A multiplier times a multiplicand, not reduced. It pushes one half to `low` and returns the
    /// other. `x` is called for each limb in turn.
    fn multiply(
        s: impl Lanes,
        x: impl FnMut(usize) -> Vector,
        y: &Limbs<Self>,
        low: &mut Filling<Limbs<Self>>,
    ) -> Limbs<Self>;

    /// `addend + x0 y0 + x1 y1 + ...`, reduced to a positive value of weight 1.
    fn reduce<const T: usize>(
        s: impl Lanes,
        addend: Option<[&Limbs<Self>; 2]>,
        x: impl FnMut(usize) -> [Vector; T],
        y: [&Limbs<Self>; T],
    ) -> Limbs<Self>;

    fn from_words(a: &<Self::Words as Field>::Elem) -> Parts<Self>;

    /// The result is fully reduced, and comes with a mask that is set if it is zero.
    fn to_words(a: &Parts<Self>) -> (<Self::Words as Field>::Elem, Mask);

    fn invert_words(a: &<Self::Words as Field>::Elem) -> <Self::Words as Field>::Elem {
        Self::WORDS.invert(a)
    }

    /// The inverse of each element, or zero for zero.
    fn invert<const N: usize>(elems: &[Parts<Self>; N]) -> [Parts<Self>; N] {
        let words = elems.each_ref().map(Self::to_words);
        invert_together(Self::WORDS, words, Self::invert_words).each_ref().map(Self::from_words)
    }
}
