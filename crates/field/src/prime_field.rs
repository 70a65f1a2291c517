//! What formulas over Fp need beyond [`Field`](crate::Field).

use subtle::Choice;

use crate::Codec;

/// The most terms in one of [`PrimeField::sums`].
pub const MAX_TERMS: usize = 8;

/// The factors of term `t` of sum `i`, if that sum has such a term.
pub type Terms<'a, 'e, E> = &'a dyn Fn(usize, usize) -> Option<[&'e E; 2]>;

/// Fp for one operation.
///
/// Some operands must be *reduced*: a constant, a decoded value, a product or one of the sums below,
/// but no result of `add` or `sub`.
pub trait PrimeField: Codec {
    /// Sets each of `results` to a sum of up to `count` products, under one reduction. If `count` is
    /// above 1, the second factor of each term must be reduced.
    fn sums(self, results: &mut [Self::Elem], count: usize, terms: Terms<'_, '_, Self::Elem>);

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
