//! Inversion modulo (2, Phi) and (3, Phi), on bit-sliced coefficients.
//!
//! The method is that of Bernstein and Yang, "Fast constant-time gcd computation and modular
//! inversion", and the names delta, f, g, v and r are theirs.

use core::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::poly::{LOG_Q, N, Poly, wipe};

impl Poly {
    /// An inverse modulo (q, Phi), or zero for a multiple of (2, Phi).
    pub(super) fn invert_mod_q(&self, level: Level) -> Self {
        let mut inverse = invert::<2>(&self.reduce_mod_phi().map(|c| c & 1), level);
        // Each of Newton's steps doubles the number of correct bits.
        for _ in 0..LOG_Q.next_power_of_two().ilog2() {
            let mut correction = self.mul(&inverse, level).map(u16::wrapping_neg);
            correction.0[0] = correction.0[0].wrapping_add(2);
            inverse = inverse.mul(&correction, level);
        }
        inverse
    }
}

/// The inverse of `a` modulo (P, Phi), or zero for zero. P is 2 or 3, the coefficients are in 0..P,
/// and the last one is zero.
pub(super) fn invert<const P: u16>(a: &Poly, level: Level) -> Poly {
    let mut words = [[0; WORDS]; 2];
    for (i, &digit) in a.0[..N - 1].iter().rev().enumerate() {
        let (word, bit) = position(i);
        words[0][word] |= u64::from((digit | (digit >> 1)) & 1) << bit;
        words[1][word] |= u64::from(digit >> 1) << bit;
    }

    dispatch!(level, simd => invert_reversed::<_, P>(simd, &mut words));

    let mut inverse = Poly::ZERO;
    for (i, digit) in inverse.0[..N - 1].iter_mut().rev().enumerate() {
        let (word, bit) = position(i);
        let [nonzero, negative] = [0, 1].map(|plane| (words[plane][word] >> bit) as u16 & 1);
        *digit = nonzero.wrapping_add(nonzero & negative);
    }
    wipe(&mut words);
    inverse
}

const VECTORS: usize = 3;
const WORDS: usize = 4 * VECTORS;

/// The word and bit of coefficient `i`. Coefficients are dealt out to the vectors in turn, so that
/// multiplying by x shifts one vector and only renames the others.
const fn position(i: usize) -> (usize, usize) {
    let (vector, bit) = (i % VECTORS, i / VECTORS);
    (4 * vector + bit / 64, bit % 64)
}

/// Phi, which is its own reverse.
const PHI: [u64; WORDS] = {
    let mut words = [0; WORDS];
    let mut i = 0;
    while i < N {
        words[position(i).0] |= 1 << position(i).1;
        i += 1;
    }
    words
};

/// Replaces a polynomial by its inverse, both with their N - 1 coefficients in reverse order.
#[inline(always)]
fn invert_reversed<S: Simd, const P: u16>(simd: S, words: &mut [[u64; WORDS]; 2]) {
    // Not knowing this shift, the compiler cannot tell that the masks have only two values, and so
    // cannot branch on them. A barrier on each mask would lengthen every step.
    let top = black_box(63) & 63;
    let low_bit_mask = |word: u64| ((word << top).cast_signed() >> top).cast_unsigned();

    let mut one = [0; WORDS];
    one[0] = 1;
    let mut f = Sliced::<S, P>::load(simd, &[PHI, [0; WORDS]]);
    let mut g = Sliced::load(simd, words);
    let mut v = Sliced::<S, P>::load(simd, &[[0; WORDS]; 2]);
    let mut r = Sliced::load(simd, &[one, [0; WORDS]]);
    let mut minus_delta = -1i64;

    for _ in 0..2 * (N - 1) - 1 {
        // The factor -g(0) / f(0), where f(0) is never zero.
        let nonzero = low_bit_mask(g.nonzero[0][0]);
        let negative = !low_bit_mask(f.negative[0][0] ^ g.negative[0][0]);
        let swap = (minus_delta >> top) & nonzero.cast_signed();
        minus_delta = (minus_delta ^ swap).wrapping_sub(swap).wrapping_sub(1);

        let swap = u64x4::splat(simd, swap.cast_unsigned());
        let factor = (u64x4::splat(simd, nonzero), u64x4::splat(simd, negative));
        v = Sliced { nonzero: mul_by_x(v.nonzero), negative: mul_by_x(v.negative) };
        f.eliminate(&mut g, factor, swap);
        v.eliminate(&mut r, factor, swap);
        g = Sliced { nonzero: div_by_x(g.nonzero), negative: div_by_x(g.negative) };
    }

    // What is left of f is the gcd, 1 or -1.
    let sign = low_bit_mask(f.negative[0][0]);
    for i in 0..VECTORS {
        v.nonzero[i].store_slice(&mut words[0][4 * i..][..4]);
        (v.negative[i] ^ sign).store_slice(&mut words[1][4 * i..][..4]);
    }
}

/// One bit of each coefficient.
type Plane<S> = [u64x4<S>; VECTORS];

/// A polynomial modulo P. A zero coefficient may have either sign; modulo 2 none is negative.
struct Sliced<S: Simd, const P: u16> {
    nonzero: Plane<S>,
    negative: Plane<S>,
}

impl<S: Simd, const P: u16> Sliced<S, P> {
    #[inline(always)]
    fn load(simd: S, [nonzero, negative]: &[[u64; WORDS]; 2]) -> Self {
        let zero = [u64x4::splat(simd, 0); VECTORS];
        let mut sliced = Self { nonzero: zero, negative: zero };
        for i in 0..VECTORS {
            sliced.nonzero[i] = u64x4::from_slice(simd, &nonzero[4 * i..][..4]);
            if P == 3 {
                sliced.negative[i] = u64x4::from_slice(simd, &negative[4 * i..][..4]);
            }
        }
        sliced
    }

    /// Adds `factor` times `self` to `other`, and if `swap` is set gives `self` the old `other`.
    /// Swapping first, as the paper does, changes only the sign of the sum.
    #[inline(always)]
    fn eliminate(&mut self, other: &mut Self, factor: (u64x4<S>, u64x4<S>), swap: u64x4<S>) {
        for i in 0..VECTORS {
            let (a, a_negative) = (other.nonzero[i], other.negative[i]);
            let (b, b_negative) = (self.nonzero[i] & factor.0, self.negative[i] ^ factor.1);
            self.nonzero[i] = select(swap, a, self.nonzero[i]);
            other.nonzero[i] = a ^ b;
            if P == 3 {
                self.negative[i] = select(swap, a_negative, self.negative[i]);
                // Equal trits add up to their own negative.
                other.nonzero[i] |= a & !(a_negative ^ b_negative);
                other.negative[i] = select(a, a_negative ^ b, b_negative);
            }
        }
    }
}

#[inline(always)]
fn select<S: Simd>(mask: u64x4<S>, set: u64x4<S>, clear: u64x4<S>) -> u64x4<S> {
    clear ^ (mask & (set ^ clear))
}

/// Drops what passes the last bit, which never comes back to the first N.
#[inline(always)]
fn mul_by_x<S: Simd>([a, b, c]: Plane<S>) -> Plane<S> {
    let carries = u64x4::splat(c.simd, 0).slide::<3>(c) >> 63;
    [(c << 1) | carries, a, b]
}

#[inline(always)]
fn div_by_x<S: Simd>([a, b, c]: Plane<S>) -> Plane<S> {
    let carries = a.slide::<1>(0) << 63;
    [b, c, (a >> 1) | carries]
}
