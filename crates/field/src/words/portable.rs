//! Montgomery multiplication in plain Rust, by coarsely integrated operand scanning.

use super::Multiplier;
use crate::place::{Filled, Place};
use crate::{Array, Backend, Modulus};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Multiplier for Portable {
    const BACKEND: Backend = Backend::Portable;

    #[inline(never)]
    fn montgomery<'a, M: Modulus, const T: usize>(
        self,
        place: Place<'a, M::Words>,
        x: [&M::Words; T],
        y: &[M::Words; T],
    ) -> Filled<'a> {
        let (len, form) = (M::Words::LEN, M::WORDS);
        let mut sum = M::Words::splat(0);
        for i in 0..len {
            let mut top = 0u64;
            for t in 0..T {
                top = top.wrapping_add(add_row(&mut sum, x[t][i], y[t].as_ref(), 0));
            }
            // Where p = -1 modulo a word, adding q (p + 1) and dropping the low word adds q p.
            let quotient = sum[0].wrapping_mul(form.neg_inverse);
            top = top.wrapping_add(add_row(&mut sum, quotient, &form.reducer, form.zeros));
            for j in 1..len {
                sum[j - 1] = sum[j];
            }
            sum[len - 1] = top;
        }
        place.put(sum)
    }
}

/// Adds `digit * y` to `sum` and returns the word that overflows. `y` is zero below word `first`.
#[inline(always)]
fn add_row<W: Array<u64>>(sum: &mut W, digit: u64, y: &[u64], first: usize) -> u64 {
    let mut carry = 0;
    for j in first..W::LEN {
        (sum[j], carry) = digit.carrying_mul_add(y[j], sum[j], carry);
    }
    carry
}
