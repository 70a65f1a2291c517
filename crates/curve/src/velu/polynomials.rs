//! The babies' polynomials in a giant's (s, d). Below, S = s^2, D = d^2, N = A + 2C and M = A - 2C.
//!
//! The summation polynomial of Edwards curves gives, for a baby B and a giant G, a multiple of
//! (y(P) + y(G + B))(y(P) + y(G - B)):
//!
//! ```text
//! (gamma S(P) + beta D(P)) S(G) + epsilon sd(P) sd(G) + (beta S(P) + alpha D(P)) D(G)
//! ```
//!
//! with alpha = M (D - S), beta = NS - MD, gamma = N (D - S) and epsilon = 2 (N - M) sd at B. Negating
//! y(P) negates only the middle term, so one evaluation serves both of a point's products. The curve's
//! products are the cases S(P) = 0 and D(P) = 0.

use isokex_field::Term::{Mul, Square};
use isokex_field::{MAX_TERMS, PrimeField};

use crate::multiples::Multiples;
use crate::{Curve, Point};

pub(super) const MAX_BABIES: usize = MAX_TERMS - 1;

/// The elements that [`Polynomials`] needs. As one array of its caller's, they are never copied.
pub(super) const ROOM: usize = 12 * MAX_BABIES + 14;

pub(super) struct Polynomials<'a, F: PrimeField> {
    f: F,
    babies: usize,
    /// Two, by powers of D.
    for_curve: Product<'a, F::Elem>,
    /// One for each point, by powers of d.
    for_points: Product<'a, F::Elem>,
    /// For `evaluate`.
    room: &'a mut [F::Elem],
}

impl<'a, F: PrimeField> Polynomials<'a, F> {
    pub(super) fn empty(f: F, babies: usize, points: usize, room: &'a mut [F::Elem; ROOM]) -> Self {
        let (for_curve, room) = room.split_at_mut(2 * (MAX_BABIES + 1));
        let (for_points, room) = room.split_at_mut(2 * (2 * MAX_BABIES + 1));
        let product = |coefficients, count| Product { coefficients, count, len: 0 };
        Self {
            f,
            babies,
            for_curve: product(for_curve, 2),
            for_points: product(for_points, points),
            room,
        }
    }

    #[inline(never)]
    pub(super) fn fill(
        &mut self,
        curve: &Curve<F::Elem>,
        babies: &mut Multiples<F>,
        points: &[Point<F::Elem>],
    ) {
        let f = self.f;
        let (zero, twice_four_c) = (&f.constant(0), &f.add(&curve.four_c, &curve.four_c));
        let at_points = [0, 1].map(|i| points.get(i).map(|point| quadratic_forms(f, point)));
        let (mut of_baby, mut quadratics) = ([*zero; _], [*zero; 6]);
        for _ in 0..self.babies {
            let [ss, sd, dd] = &quadratic_forms(f, &babies.next());
            let (minus_dd, dd_minus_ss) = (&f.sub(zero, dd), &f.sub(dd, ss));
            let firsts = [
                [dd_minus_ss, &curve.a24_minus],
                [ss, &curve.a24_plus],
                [dd_minus_ss, &curve.a24_plus],
                [twice_four_c, sd],
            ];
            f.sums(&mut of_baby, 2, |i, t| {
                if t == 0 {
                    Some(firsts[i])
                } else {
                    (i == 1).then_some([minus_dd, &curve.a24_minus])
                }
            });
            let [alpha, beta, gamma, epsilon] = &of_baby;
            self.for_curve.multiply(f, 2, |i, k| [[beta, alpha], [gamma, beta]][i][k]);

            f.sums(&mut quadratics[..3 * points.len()], 2, |i, t| {
                let [ss, sd, dd] = at_points[i / 3].as_ref()?;
                match i % 3 {
                    0 => Some([[gamma, ss], [beta, dd]][t]),
                    1 => (t == 0).then_some([epsilon, sd]),
                    _ => Some([[beta, ss], [alpha, dd]][t]),
                }
            });
            self.for_points.multiply(f, 3, |i, k| &quadratics[3 * i + k]);
        }
    }

    /// For one or two giants (s, d), interleaved: the curve's two values, then for each point a pair (u, v) such that
    /// su + dv and su - dv are s times its two values.
    #[inline(never)]
    pub(super) fn evaluate(&mut self, giants: &[[F::Elem; 2]]) -> &[F::Elem] {
        let Self { f, babies: b, ref for_curve, ref for_points, ref mut room } = *self;
        let (powers, room) = room.split_at_mut(4 * MAX_BABIES);
        let (mixed, values) = room.split_at_mut(2 * (MAX_BABIES - 1));
        // Row k holds S^(k + 1) and D^(k + 1) for each giant.
        let (n, row) = (giants.len(), 2 * giants.len());
        f.products(&mut powers[..row], |i| [&giants.as_flattened()[i]; 2]);
        let mut known = row;
        while known < b * row {
            let (lower, higher) = powers[..(b * row).min(2 * known)].split_at_mut(known);
            f.products(higher, |i| [&lower[i], &lower[known - row + (i & (row - 1))]]);
            known += higher.len();
        }
        let power = |giant: usize, side: usize, exponent: usize| {
            &powers[(exponent - 1) * row + 2 * giant + side]
        };
        f.products(&mut mixed[..(b - 1) * n], |i| {
            let (giant, k) = (i & (n - 1), (i >> (n - 1)) + 1);
            [power(giant, 0, b - k), power(giant, 1, k)]
        });
        // S^(b - k) D^k.
        let monomial = |giant, k| match k {
            0 => power(giant, 0, b),
            k if k < b => &mixed[(k - 1) * n + giant],
            _ => power(giant, 1, b),
        };

        let values = &mut values[..n * (2 + 2 * for_points.count)];
        f.sums(values, b + 1, |i, k| {
            let (giant, i) = (i & (n - 1), i >> (n - 1));
            let coefficient =
                if i < 2 { for_curve.get(i, k) } else { for_points.get(i / 2 - 1, 2 * k + i % 2) };
            Some([coefficient?, monomial(giant, k)])
        });
        values
    }
}

/// S, sd and D.
fn quadratic_forms<F: PrimeField>(f: F, p: &Point<F::Elem>) -> [F::Elem; 3] {
    let [s, d] = &p.sum_diff(f);
    f.round([Square(s), Mul(s, d), Square(d)])
}

/// Up to two running products of polynomials, with their coefficients interleaved.
struct Product<'a, E> {
    coefficients: &'a mut [E],
    count: usize,
    /// The coefficients in each; none before the first factor.
    len: usize,
}

impl<E: Copy> Product<'_, E> {
    fn get(&self, polynomial: usize, k: usize) -> Option<&E> {
        (k < self.len).then(|| &self.coefficients[k * self.count + polynomial])
    }

    /// Multiplies each product by a factor of `width` reduced coefficients.
    #[inline(never)]
    fn multiply<'a, F: PrimeField<Elem = E>>(
        &mut self,
        f: F,
        width: usize,
        factor: impl Fn(usize, usize) -> &'a E,
    ) where
        E: 'a,
    {
        let (count, len) = (self.count, self.len.max(1) + width - 1);
        let mut buffer: [_; 4] = [self.coefficients[0]; _];
        // From the top down, a coefficient is overwritten only after its last use.
        let mut end = count * len;
        while end > 0 {
            let start = end.saturating_sub(buffer.len());
            let new = &mut buffer[..end - start];
            let place = |i: usize| ((start + i) & (count - 1), (start + i) >> (count - 1));
            if self.len == 0 {
                new.iter_mut()
                    .enumerate()
                    .for_each(|(i, new)| *new = *factor(place(i).0, place(i).1));
            } else {
                f.sums(new, width, |i, t| {
                    let (polynomial, k) = place(i);
                    Some([factor(polynomial, t), self.get(polynomial, k.checked_sub(t)?)?])
                });
            }
            self.coefficients[start..end].copy_from_slice(new);
            end = start;
        }
        self.len = len;
    }
}
