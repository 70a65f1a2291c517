//! Several runs of one formula, merged round by round so that they fill the lanes together.

use core::array::from_fn;

use crate::{Field, Term};

/// `K` elements of `F` treated as one. They share their masks.
#[derive(Clone, Copy, Debug)]
pub struct Lockstep<F, const K: usize>(pub F);

impl<F: Field, const K: usize> Field for Lockstep<F, K> {
    type Elem = [F::Elem; K];
    type Mask = F::Mask;
    type Fused = Lockstep<F::Fused, K>;

    const WIDTH: usize = F::WIDTH.div_ceil(K);

    fn constant(self, value: u32) -> Self::Elem {
        core::array::repeat(self.0.constant(value))
    }

    #[inline(always)]
    fn add(self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let mut sum = a.clone();
        for k in 0..K {
            sum[k] = self.0.add(&a[k], &b[k]);
        }
        sum
    }

    #[inline(always)]
    fn sub(self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let mut difference = a.clone();
        for k in 0..K {
            difference[k] = self.0.sub(&a[k], &b[k]);
        }
        difference
    }

    #[inline(always)]
    fn round<const N: usize>(self, terms: [Term<'_, Self::Elem>; N]) -> [Self::Elem; N] {
        let mut grid = [[Term::Square(&terms[0].factors()[0][0]); K]; N];
        for n in 0..N {
            for k in 0..K {
                grid[n][k] = match terms[n] {
                    Term::Mul(a, b) => Term::Mul(&a[k], &b[k]),
                    Term::Square(a) => Term::Square(&a[k]),
                };
            }
        }
        self.0.grid(grid)
    }

    fn invert(self, a: &Self::Elem) -> Self::Elem {
        from_fn(|k| self.0.invert(&a[k]))
    }

    #[inline(always)]
    fn swap(self, mask: F::Mask, a: &mut Self::Elem, b: &mut Self::Elem) {
        for k in 0..K {
            self.0.swap(mask, &mut a[k], &mut b[k]);
        }
    }

    #[inline(always)]
    fn fused<R>(self, work: impl FnOnce(Self::Fused) -> R) -> R {
        self.0.fused(
            #[inline(always)]
            |f| work(Lockstep(f)),
        )
    }
}
