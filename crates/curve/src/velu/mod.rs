//! An isogeny whose degree l is a secret one of several odd primes.
//!
//! Write a multiple of the kernel's generator as (s, d) = (X + Z, X - Z), and y = d/s. Velu's formulas
//! need, over the multiples 1 to (l - 1)/2, the products of s and of d for the curve, and those of
//! y(P) + y and y(P) - y for each point P.
//!
//! This is square-root Velu, by Bernstein, De Feo, Leroux and Smith (<https://eprint.iacr.org/2020/341>).
//! The odd multiples are the sums and differences of a baby step 1, 3, ..., 2b - 1 and a giant step
//! 2b, 6b, 10b, .... The baby steps give polynomials, which are evaluated at each giant step. Here b
//! stays small, and an evaluation is a sum of products with one reduction. At these degrees that is
//! faster than the paper's remainder trees.
//!
//! The multiples that no giant step reaches are the *leftovers*. Up to sign they are 2, 4, 6, ..., and
//! they enter the products one by one. The giant steps and leftovers that only a larger degree needs
//! are computed too, and discarded in constant time.

mod polynomials;
mod products;

use isokex_field::Term::{Mul, Square};
use isokex_field::{Field, Lockstep, PrimeField};
use subtle::{Choice, ConditionallySelectable, ConstantTimeGreater};

use self::polynomials::{MAX_BABIES, Polynomials};
use self::products::Products;
use crate::multiples::Multiples;
use crate::{Curve, Point};

/// How many baby steps, giant steps and leftovers serve every prime of a set. These are public.
#[derive(Clone, Copy, Debug, Default)]
pub struct Velu {
    babies: u32,
    giants: u32,
    leftovers: u32,
    degree_bits: u32,
}

impl Velu {
    /// The cheapest plan for the ascending `primes`.
    pub const fn plan_vartime(primes: &[u32]) -> Self {
        let (mut best, mut babies) = (Self::with_babies_vartime(primes, 1), 2);
        while babies <= MAX_BABIES as u32 {
            let plan = Self::with_babies_vartime(primes, babies);
            if plan.cost() < best.cost() {
                best = plan;
            }
            babies += 1;
        }
        best
    }

    /// The plan with that many baby steps, from 1 to 7.
    const fn with_babies_vartime(primes: &[u32], babies: u32) -> Self {
        let (mut leftovers, mut i) = (0, 0);
        while i < primes.len() {
            let left = primes[i] / 2 % (2 * babies);
            leftovers = if left > leftovers { left } else { leftovers };
            i += 1;
        }
        let largest = primes[primes.len() - 1];
        Self { babies, giants: largest / (4 * babies), leftovers, degree_bits: largest.ilog2() + 1 }
    }

    /// The products for the curve and two points, where a term of a sum counts as a half.
    const fn cost(self) -> u32 {
        let Self { babies: b, giants, leftovers, .. } = self;
        giants * (6 * b + 20) + 11 * b * b / 2 + 22 * b + 16 * leftovers
    }

    /// The codomain of the isogeny whose kernel `kernel` generates, with order `degree`. Replaces each
    /// of up to two `points` by its image. The curve's `a24_plus` and `a24_minus` must be reduced.
    #[inline(never)]
    pub fn isogeny<F: PrimeField>(
        &self,
        f: F,
        degree: u32,
        curve: &Curve<F::Elem>,
        kernel: &Point<F::Elem>,
        points: &mut [Point<F::Elem>],
    ) -> Curve<F::Elem> {
        let room = &mut [[kernel.x; _]; _];
        let mut products = Products::new(f, points.len(), room);
        let [babies, evens] = &mut Multiples::odd_and_even(f, curve, kernel);
        let first_giant = &self.include_leftovers(f, degree, evens, points, &mut products);
        let room = &mut [kernel.x; _];
        let mut polynomials = Polynomials::empty(f, self.babies as usize, points.len(), room);
        polynomials.fill(curve, babies, points);
        self.include_giants(f, degree, curve, first_giant, &mut polynomials, &mut products);
        self.finish(f, degree, curve, &products.finish(), points)
    }

    /// Whether the isogeny of that degree uses as many giants as `count`.
    fn has_giants(&self, degree: u32, count: u32) -> Choice {
        !(4 * self.babies * count).ct_gt(&degree)
    }

    /// Returns the first giant, which is among the even multiples.
    #[inline(never)]
    fn include_leftovers<F: PrimeField>(
        &self,
        f: F,
        degree: u32,
        evens: &mut Multiples<F>,
        points: &[Point<F::Elem>],
        products: &mut Products<'_, F>,
    ) -> Point<F::Elem> {
        let mut leftovers = degree >> 1;
        for count in 1..=self.giants {
            leftovers.conditional_assign(
                &leftovers.wrapping_sub(2 * self.babies),
                self.has_giants(degree, count),
            );
        }
        let zero = f.constant(0);
        let mut point_forms = [zero; 4];
        for (point, forms) in points.iter().zip(point_forms.as_chunks_mut().0) {
            let [sum, diff] = point.sum_diff(f);
            *forms = [diff, sum];
        }
        let (mut first_giant, mut forms) = (Point { x: zero, z: zero }, [[zero; 2]; 2]);
        for counts in Products::<F>::turns(self.leftovers.max(self.babies)) {
            for (count, forms) in counts.clone().zip(&mut forms) {
                let even = evens.next();
                *forms = even.sum_diff(f);
                if count == self.babies {
                    first_giant = even;
                }
            }
            if counts.start <= self.leftovers {
                let value = |i: usize, slot: usize| {
                    forms[slot].get(i).unwrap_or_else(|| &point_forms[i - 2])
                };
                products.include(
                    &forms[..counts.len()],
                    value,
                    counts.map(|count| !count.ct_gt(&leftovers)),
                );
            }
        }
        first_giant
    }

    #[inline(never)]
    fn include_giants<F: PrimeField>(
        &self,
        f: F,
        degree: u32,
        curve: &Curve<F::Elem>,
        first: &Point<F::Elem>,
        polynomials: &mut Polynomials<'_, F>,
        products: &mut Products<'_, F>,
    ) {
        if self.giants == 0 {
            return;
        }
        let (mut giants, mut forms) = (Multiples::odd(f, curve, first), [[first.x; 2]; 2]);
        for counts in Products::<F>::turns(self.giants) {
            let forms = &mut forms[..counts.len()];
            forms.fill_with(|| giants.next().sum_diff(f));
            let values = polynomials.evaluate(forms);
            let wanted = counts.map(|count| self.has_giants(degree, count));
            products.include(forms, |i, slot| &values[i * forms.len() + slot], wanted);
        }
    }

    /// Evaluates the isogeny at the points, and finds its codomain by Meyer and Reith's formula
    /// (<https://eprint.iacr.org/2018/782>):
    /// A + 2C becomes (A + 2C)^l (product of s)^8, and A - 2C likewise with d.
    #[inline(never)]
    fn finish<F: PrimeField>(
        &self,
        f: F,
        degree: u32,
        curve: &Curve<F::Elem>,
        [products, for_points @ ..]: &[[F::Elem; 2]; 3],
        points: &mut [Point<F::Elem>],
    ) -> Curve<F::Elem> {
        for (point, for_point) in points.iter_mut().zip(for_points) {
            *point = Point::from_squares(f, for_point, &point.x, &point.z);
        }
        // Montgomery's ladder, whose square and product share a round. The last bit is 1.
        let (both, base, bits) =
            (Lockstep(f), [curve.a24_plus, curve.a24_minus], self.degree_bits.max(4));
        let (mut low, mut high) = (both.constant(1), base);
        for bit in (1..bits).rev() {
            let is_set = f.mask((degree >> bit) as u8 & 1);
            both.swap(is_set, &mut low, &mut high);
            [low, high] = both.round([Square(&low), Mul(&low, &high)]);
            both.swap(is_set, &mut low, &mut high);
            if bit == 3 {
                [low, high] = both.round([Mul(&low, products), Mul(&high, products)]);
            }
        }
        let [a24_plus, a24_minus] = both.mul(&low, &high);
        Curve::from_a24_plus_minus(f, a24_plus, a24_minus)
    }
}
