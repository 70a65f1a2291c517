//! Fp on words, for primes with no room for lazy sums.

use subtle::Choice;

use super::wide::{STRIP, Wide};
use super::{Multiplier, Scalar};
use crate::integer::{below_p, zero_mask};
use crate::place::{OneByOne, build};
use crate::{Array, Modulus, PrimeField, Terms, divsteps};

impl<M: Modulus, K: Multiplier> PrimeField for Scalar<M, K, 1> {
    fn sums(
        self,
        results: &mut [[M::Words; 1]],
        count: usize,
        terms: Terms<'_, '_, [M::Words; 1]>,
    ) {
        const { assert!(!Self::LAZY && M::Words::LEN.is_multiple_of(STRIP)) };
        for (i, result) in results.iter_mut().enumerate() {
            let mut factors = (0..count).filter_map(|t| terms(i, t)).peekable();
            let [a, b] = factors.next().expect("every sum has a term");
            *result = if factors.peek().is_some() {
                let mut sum = Wide::<M>::zero();
                sum.set_product(self.0, &a[0], &b[0]);
                factors.for_each(|[[a], [b]]| sum.add_product(self.0, a, b));
                [below_p::<M>(&sum.reduce(self.0))]
            } else if core::ptr::eq(a, b) {
                build(|place| self.squared(place, a))
            } else {
                build(|place| self.product(place, a, b))
            };
        }
    }

    fn is_zero(self, [a]: &[M::Words; 1]) -> Choice {
        Choice::from(zero_mask(a.as_ref()) as u8 & 1)
    }

    /// R is a square, so the Montgomery form has the value's character.
    fn is_square(self, [a]: &[M::Words; 1]) -> Choice {
        divsteps::is_square::<M>(a)
    }
}
