//! What formulas over Fp2 need beyond [`Field`](crate::Field).

use subtle::Choice;

use crate::Codec;

/// Fp2 for one operation.
pub trait QuadraticField: Codec {
    /// `a^p`, which negates the imaginary part. The result has weight 1.
    fn conjugate(self, a: &Self::Elem) -> Self::Elem;

    /// Whether the real part of `a` (for `part` 0) or the imaginary part (for 1) is a square in Fp.
    /// The answer for zero is arbitrary.
    fn part_is_square(self, a: &Self::Elem, part: usize) -> Choice;

    /// One of the roots of the square `a`, which has weight 1.
    fn sqrt(self, a: &Self::Elem) -> Self::Elem;

    /// Whether `a` is a square, which it is if its norm is one in Fp. The answer for zero is arbitrary.
    fn is_square(self, a: &Self::Elem) -> Choice {
        self.part_is_square(&self.mul(a, &self.conjugate(a)), 0)
    }
}
