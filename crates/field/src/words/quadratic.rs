//! Conjugates and square roots in Fp2 on words.

use subtle::Choice;

use super::{Mask, WordField, WordKernel};
use crate::integer::zero_mask;
use crate::place::build;
use crate::{Array, Field, Modulus, Natural, QuadraticField, divsteps};

impl<M: Modulus, K: WordKernel> QuadraticField for WordField<M, K, 2> {
    fn conjugate(self, [re, im]: &Self::Elem) -> Self::Elem {
        self.mul(&[*re, Self::negate(im)], &self.constant(1))
    }

    fn part_is_square(self, a: &Self::Elem, part: usize) -> Choice {
        divsteps::is_square::<M>(&self.export(&a[part]))
    }

    /// With s a root of the norm of a, (a + s)^2 = a (a + conj(a) + 2s), and the last factor is real.
    /// It vanishes only for s = -a, and then the other root of the norm serves.
    fn sqrt(self, a: &Self::Elem) -> Self::Elem {
        let conjugate = &self.conjugate(a);
        let s = &self.sqrt_of_real(&self.mul(a, conjugate)[0]);
        let [mut sum, other] = self.sum_diff(a, s);
        self.assign(self.is_zero(&sum[0]), &mut sum, &other);
        let real = &self.mul(&sum, &self.constant(2))[0];
        self.mul(&sum, &self.invert(&self.sqrt_of_real(real)))
    }
}

impl<M: Modulus, K: WordKernel> WordField<M, K, 2> {
    /// x = u^((p + 1)/4) squares to u or to -u, so the root is x or ix.
    fn sqrt_of_real(self, u: &M::Words) -> [M::Words; 2] {
        let exponent = &const { M::P.wrapping_add(&Natural::ONE).shr_vartime(2) };
        let product = |a: &_, b: &_| build(|place| self.mul_fp(place, a, b));
        let mut x = *u;
        for i in (0..exponent.bit_width_vartime() - 1).rev() {
            x = product(&x, &x);
            if exponent.bit_vartime(i) {
                x = product(&x, u);
            }
        }
        let zero = M::Words::splat(0);
        let [excess, _] = self.sub(&[product(&x, &x), zero], &[*u, zero]);
        let mut root = [zero, x];
        self.assign(self.is_zero(&excess), &mut root, &[x, zero]);
        root
    }

    fn is_zero(self, part: &M::Words) -> Mask {
        Mask(zero_mask(self.export(part).as_ref()))
    }
}
