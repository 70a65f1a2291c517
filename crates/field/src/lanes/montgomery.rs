//! Eight Montgomery products at once, one in each lane, by operand scanning.
//!
//! The running sum is a window of one vector per limb. Each pass adds one limb of the multiplier
//! times the multiplicand, and the window moves down by one limb.

use super::{Lanes, Vector, max_weight};
use crate::{Array, Modulus};

/// Eight values: vector `i` holds limb `i` of each.
pub(super) type Limbs<M> = <M as Modulus>::Limbs<Vector>;

/// A double-length value, low half first.
pub(super) type Wide<M> = [Limbs<M>; 2];

/// Makes coordinates of Fp2 factors positive, by adding a multiple of p. Each lane of `x` may be a
/// sum of up to `terms` coordinates. Lanes that are all ones in `negate` change sign first.
#[inline(always)]
pub(super) fn lift<M: Modulus>(
    s: impl Lanes,
    x: &Limbs<M>,
    terms: u64,
    negate: Vector,
) -> Limbs<M> {
    let offset = &const { M::LIMBS.multiple(2 * max_weight::<M>(2)) };
    let mut lifted = *x;
    for i in 0..M::LIMBS.len {
        lifted[i] = s.add(s.xor(x[i], negate), s.sub(s.splat(terms * offset[i]), negate));
    }
    lifted
}

/// Carries a positive value, so that the low 52 bits of its limbs spell it. The bits above stay, as
/// the multiplier ignores them.
#[inline(always)]
pub(super) fn carried<A: Array<Vector>>(s: impl Lanes, x: &A) -> A {
    let mut x = *x;
    for i in 1..A::LEN {
        x[i] = s.add(x[i], s.carry(x[i - 1]));
    }
    x
}

/// `x y`, not reduced. `x` is positive and `y` is carried.
#[inline(always)]
pub(super) fn multiply<M: Modulus>(s: impl Lanes, x: &Limbs<M>, y: &Limbs<M>) -> Wide<M> {
    let [mut low, mut window] = [Limbs::<M>::splat(Vector::ZERO); 2];
    let mut carry = Vector::ZERO;
    for i in 0..M::LIMBS.len {
        let digit = s.add(x[i], carry);
        carry = s.carry(digit);
        low[i] = pass(s, &mut window, [digit], [y]);
    }
    [low, window]
}

/// `(addend + x0 y0 + x1 y1 + ...) / R`, plus less than p. Each `x` is positive and each `y` is
/// carried. The limbs of the result are not carried.
#[inline(always)]
pub(super) fn montgomery<M: Modulus, const T: usize>(
    s: impl Lanes,
    addend: Option<&Wide<M>>,
    x: [&Limbs<M>; T],
    y: [&Limbs<M>; T],
) -> Limbs<M> {
    let mut window = match addend {
        Some([low, _]) => *low,
        None => Limbs::<M>::splat(Vector::ZERO),
    };
    // Carrying the multipliers here, one limb a pass, hides that chain behind the products.
    let mut digits = [Vector::ZERO; T];
    for i in 0..M::LIMBS.len {
        for t in 0..T {
            digits[t] = s.add(x[t][i], s.carry(digits[t]));
        }
        let lowest = pass(s, &mut window, digits, y);
        clear::<M>(s, &mut window, lowest);
    }
    match addend {
        Some([_, high]) => s.add_all(&window, high),
        None => window,
    }
}

/// Adds each digit times its multiplicand, moves the window down, and returns the limb that left it.
#[inline(always)]
fn pass<A: Array<Vector>, const T: usize>(
    s: impl Lanes,
    window: &mut A,
    digits: [Vector; T],
    y: [&A; T],
) -> Vector {
    let mut lowest = window[0];
    for t in 0..T {
        lowest = s.mul_low(lowest, digits[t], y[t][0]);
    }
    for j in 0..A::LEN {
        let mut sum = if j + 1 < A::LEN { window[j + 1] } else { Vector::ZERO };
        for t in 0..T {
            sum = s.mul_high(sum, digits[t], y[t][j]);
            if j + 1 < A::LEN {
                sum = s.mul_low(sum, digits[t], y[t][j + 1]);
            }
        }
        window[j] = sum;
    }
    lowest
}

/// Adds the multiple of p that clears `lowest`, the limb just below the window. As p = -1 modulo a
/// limb, the quotient is that limb itself, and only the non-zero limbs of p + 1 are multiplied.
#[inline(always)]
fn clear<M: Modulus>(s: impl Lanes, window: &mut Limbs<M>, lowest: Vector) {
    const { assert!(M::LIMBS.zeros > 0) };
    window[0] = s.add(window[0], s.carry(lowest));
    for j in M::LIMBS.zeros..M::LIMBS.len {
        let limb = s.splat(M::LIMBS.reducer[j]);
        window[j - 1] = s.mul_low(window[j - 1], lowest, limb);
        window[j] = s.mul_high(window[j], lowest, limb);
    }
}
