//! Isogenies of small odd prime degree l, for a public l of 5 or more.

use core::array::{from_fn, repeat};

use isokex_field::Term::Mul;
use isokex_field::{Field, Lockstep};

use crate::point::xadd_products;
use crate::{Curve, Degree, Point};

/// A prime degree l from 5 to 2 `HALF` + 1. With t running over the d = (l - 1)/2 x-coordinates of the
/// kernel, x goes to x times the product of (tx - 1)^2/(x - t)^2.
///
/// A point costs 4d M + 2S, by Costello and Hisil's formula (<https://eprint.iacr.org/2017/504>).
/// The codomain comes from Meyer and Reith's formula (<https://eprint.iacr.org/2018/782>):
/// A + 2C becomes (A + 2C)^l times the product of (X + Z)^8, and A - 2C likewise with X - Z.
#[derive(Clone, Copy, Debug)]
pub struct OddPrime<const HALF: usize>(u32);

/// Degree 5, whose loops unroll: 12M + 6S for a multiple, 10M + 8S for the curve, 8M + 2S for a point.
pub const FIVE: OddPrime<2> = OddPrime::new(5);

impl<const HALF: usize> OddPrime<HALF> {
    /// The degree `prime`.
    pub const fn new(prime: u32) -> Self {
        assert!(prime >= 5 && prime % 2 == 1 && prime as usize / 2 <= HALF);
        Self(prime)
    }

    /// A constant where the type leaves room for one prime only.
    #[inline(always)]
    fn prime(self) -> usize {
        if HALF == 2 { 5 } else { self.0 as usize }
    }
}

impl<const HALF: usize> Degree for OddPrime<HALF> {
    /// X + Z and X - Z of the kernel's first d multiples. Later places are filler.
    type Isogeny<E> = [[E; 2]; HALF];

    /// Montgomery's ladder, without the doublings that nothing would use.
    #[inline(always)]
    fn multiply<F: Field>(
        self,
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        let (prime, twice) = (self.prime(), curve.double(f, p));
        let (thrice, second_bit) = (twice.add(f, p, p), prime.ilog2() - 1);
        let [mut low, mut high] = match prime >> second_bit & 1 {
            0 => [twice, thrice],
            _ => [thrice, curve.double(f, &twice)],
        };
        for bit in (1..second_bit).rev() {
            let sum = low.add(f, &high, p);
            [low, high] = match prime >> bit & 1 {
                0 => [curve.double(f, &low), sum],
                _ => [sum, curve.double(f, &high)],
            };
        }
        low.add(f, &high, p)
    }

    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        kernel: &Point<F::Elem>,
    ) -> Self::Isogeny<F::Elem> {
        let (prime, both) = (self.prime(), Lockstep(f));
        let mut forms: [_; HALF] = repeat(kernel.sum_diff(f));
        let mut power = forms[0].clone();
        let (mut previous, mut multiple) = (kernel.clone(), curve.double(f, kernel));
        for (form, k) in forms[1..prime / 2].iter_mut().zip(2..) {
            if k > 2 {
                (multiple, previous) = (multiple.add(f, kernel, &previous), multiple);
            }
            *form = multiple.sum_diff(f);
            power = both.mul(&power, form);
        }
        // The eighth power of the product shares its three squarings with the l-th of the coefficients.
        let coefficients = &[curve.a24_plus.clone(), curve.a24_minus.clone()];
        for _ in 0..prime >> 3 {
            power = both.mul(&power, coefficients);
        }
        for bit in (0..3).rev() {
            power = both.square(&power);
            if prime >> bit & 1 == 1 {
                power = both.mul(&power, coefficients);
            }
        }
        let [a24_plus, a24_minus] = power;
        *curve = Curve::from_a24_plus_minus(f, a24_plus, a24_minus);
        forms
    }

    #[inline(always)]
    fn image<F: Field>(
        self,
        f: F,
        forms: &Self::Isogeny<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        let own = &p.sum_diff(f);
        let mut product = xadd_products(f, own, &forms[0]);
        for form in &forms[1..self.prime() / 2] {
            let [u, v] = &xadd_products(f, own, form);
            product = f.round([Mul(&product[0], u), Mul(&product[1], v)]);
        }
        Point::from_squares(f, &product, &p.x, &p.z)
    }

    #[inline(always)]
    fn map<A, B>(self, forms: &[[A; 2]; HALF], change: impl Fn(&A) -> B) -> [[B; 2]; HALF] {
        from_fn(|k| [change(&forms[k][0]), change(&forms[k][1])])
    }
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use isokex_field::audit::{Counter, Tally};

    use super::*;

    #[test]
    fn degree_five_costs_what_it_says() {
        let tally = &Cell::new(Tally::default());
        let (f, cost) = (Counter::<0>(tally), || (tally.get().muls, tally.take().squares));
        let (mut curve, p) = (Curve::new(f, (), ()), Point::affine(f, ()));
        FIVE.multiply(f, &curve, &p);
        assert_eq!(cost(), (12, 6));
        let isogeny = FIVE.isogeny(f, &mut curve, &p);
        assert_eq!(cost(), (10, 8));
        FIVE.image(f, &isogeny, &p);
        assert_eq!(cost(), (8, 2));
    }
}
