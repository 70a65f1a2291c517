//! What formulas over Fp need beyond [`Field`](crate::Field).

use subtle::Choice;

use super::Codec;

/// The most terms in one of [`PrimeField::sums`].
pub const MAX_TERMS: usize = 8;

/// Fp for one operation.
///
/// Some operands must be *reduced*: a constant, a decoded value, a product or one of the sums below,
/// but no result of `add` or `sub`.
pub trait PrimeField: Codec<Elem: Copy> {
    /// Sets each of `results` to a sum of up to `count` products, under one reduction.
    /// `term(i, t)` gives the factors of term `t` of sum `i`, if it has that term. The second factor
    /// must be reduced.
    fn sums<'a>(
        self,
        results: &mut [Self::Elem],
        count: usize,
        term: impl Fn(usize, usize) -> Option<[&'a Self::Elem; 2]>,
    ) where
        Self::Elem: 'a;

    /// A round whose length is known only at run time: result `i` is the product of `factors(i)`.
    fn products<'a>(
        self,
        results: &mut [Self::Elem],
        factors: impl Fn(usize) -> [&'a Self::Elem; 2],
    ) where
        Self::Elem: 'a;

    /// Whether the reduced `a` is zero.
    fn is_zero(self, a: &Self::Elem) -> Choice;

    /// Whether `a`, which is not zero, is a square.
    fn is_square(self, a: &Self::Elem) -> Choice;

    /// The mask that is set if `choice` is.
    #[inline(always)]
    fn when(self, choice: Choice) -> Self::Mask {
        self.mask(choice.unwrap_u8())
    }
}
