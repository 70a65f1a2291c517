//! Tate pairings from the x-line's own formulas, after Pope, Reijnders, Robert, Sferlazza and Smith,
//! "Simpler and faster pairings from the Montgomery ladder" (<https://eprint.iacr.org/2025/672>).
//!
//! Scaled with care, a ladder that reaches `[n]B + T` for a B of order n ends on T's coordinates times
//! a factor, and that factor is the pairing. Factors in Fp vanish in the final power.

use core::array::from_fn;

use crypto_bigint::{U64, U384};
use isokex_field::Term::Mul;
use isokex_field::{Field, Lockstep, QuadraticField};

use crate::affine::invert_all;
use crate::degree::Two;
use crate::{AffineCurve, Degree, Point, SignedPoint};

/// The order of a pairing: the full power of 2 or of 3 in p + 1 = 2^a 3^b.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// 2 or 3.
    pub prime: u32,
    /// Its exponent.
    pub exponent: usize,
    /// The exponent of the other prime.
    pub cofactor_exponent: usize,
}

impl Order {
    /// The two orders for `[a, b]`.
    pub fn pair([a, b]: [usize; 2]) -> [Self; 2] {
        [
            Self { prime: 2, exponent: a, cofactor_exponent: b },
            Self { prime: 3, exponent: b, cofactor_exponent: a },
        ]
    }

    /// The order as an integer.
    pub const fn value(self) -> U384 {
        U384::from_u32(self.prime).wrapping_pow_vartime(&U64::from_u64(self.exponent as u64))
    }
}

/// The reduced pairings of each of two `bases`, which have that `order`, with each of two `targets`:
/// `[t(B0, T0), t(B1, T0), t(B0, T1), t(B1, T1)]`. For an odd order they come squared.
///
/// No target is a base or its negative.
pub fn tate<F: QuadraticField>(
    curve: &AffineCurve<F>,
    order: Order,
    bases: &[SignedPoint<F::Elem>; 2],
    targets: &[SignedPoint<F::Elem>; 2],
) -> [F::Elem; 4] {
    let (f, g) = (curve.f, Lockstep::<F, 2>(curve.f));
    let base = Point::affine(g, bases.clone().map(|base| base.x));
    let target = targets.each_ref().map(|t| Point::affine(g, [t.x.clone(), t.x.clone()]));
    let gap = targets.each_ref().map(|t| {
        let [first, second] =
            bases.each_ref().map(|b| curve.difference([&t.x, &b.x], &f.mul(&t.y, &b.y)));
        Point::join([&first, &second])
    });
    let [over_base, over_target @ .., over_gap0, over_gap1] =
        &divisors(f, [&base, &target[0], &target[1], &gap[0], &gap[1]]);
    let curves = &curve.projective().map(|e| [e.clone(), e.clone()]);

    // With m the bits read so far, these are [m]B, [m + 1]B and each [m]B + T.
    let (mut low, mut high, mut shifted) =
        (Point { x: g.constant(1), z: g.constant(0) }, base, target);
    let (n, even) = (order.value(), order.prime == 2);
    for i in (u32::from(even)..n.bit_width_vartime()).rev() {
        let (doubled, other, divisors) = match n.bit_vartime(i) {
            false => (&mut low, &mut high, over_target.each_ref()),
            true => (&mut high, &mut low, [over_gap0, over_gap1]),
        };
        for (sum, divisor) in shifted.iter_mut().zip(divisors) {
            add(g, sum, doubled, divisor);
        }
        if i >= n.trailing_zeros_vartime() {
            add(g, other, doubled, over_base);
        }
        Two.repeat(g, curves, doubled, 1);
    }

    // The x-line squares the pairing, which for an even order would lose a bit. There the ladder
    // stops at the point of order 2, and translation by it is linear: (X : Z) to (rX - sZ : sX - rZ).
    let (r, s) = (&low.x, &low.z);
    let cross = |[a, b, c, d]: [_; 4]| {
        let [u, v] = &g.round([Mul(a, b), Mul(c, d)]);
        g.sub(u, v)
    };
    let (numerators, denominator) = match even {
        true => (shifted.each_ref().map(|t| cross([s, &t.x, r, &t.z])), cross([r, r, s, s])),
        false => (shifted.map(|t| t.z), r.clone()),
    };
    let conjugates = denominator.map(|d| f.conjugate(&d));
    let values: [_; 4] = from_fn(|i| f.mul(&numerators[i / 2][i % 2], &conjugates[i % 2]));
    let mut inverses = values.clone();
    invert_all(f, &mut inverses);
    let mut reduced = from_fn(|i| f.mul(&f.conjugate(&values[i]), &inverses[i]));
    raise(f, &mut reduced, if even { 3 } else { 2 }, order.cofactor_exponent);
    reduced
}

/// Four bytes of each part of an `encoded` root of unity, which tell those of a small group apart.
pub fn fingerprint(encoded: &[u8]) -> u64 {
    u64::from_le_bytes(from_fn(|i| encoded[i / 4 * encoded.len() / 2 + i % 4]))
}

/// Raises `values` to the power `prime`, which is 2 or 3, that many times.
#[inline(never)]
pub fn raise<F: Field>(f: F, values: &mut [F::Elem; 4], prime: u32, times: usize) {
    Lockstep(f).fused(
        #[inline(always)]
        |g| {
            for _ in 0..times {
                let squares = g.square(values);
                *values = if prime == 2 { squares } else { g.mul(&squares, values) };
            }
        },
    );
}

/// For each (X : Z), the (1/Z : 1/X) with which [`Point::add`] divides by X and Z, as a pairing needs.
fn divisors<F: Field, const N: usize>(
    f: F,
    points: [&Point<[F::Elem; 2]>; N],
) -> [Point<[F::Elem; 2]>; N] {
    let mut exchanged = points.map(|point| [point.z.clone(), point.x.clone()]);
    invert_all(f, exchanged.as_flattened_mut().as_flattened_mut());
    exchanged.map(Point::from)
}

#[inline(never)]
fn add<G: Field>(g: G, sum: &mut Point<G::Elem>, p: &Point<G::Elem>, divisor: &Point<G::Elem>) {
    g.fused(
        #[inline(always)]
        |g| *sum = sum.add(g, p, divisor),
    );
}
