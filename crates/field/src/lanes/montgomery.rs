//! Eight Montgomery products at once, one in each lane, by operand scanning.
//!
//! The running sum is a window of one vector per limb. Each pass adds one limb of the multiplier
//! times the multiplicand, and the window moves down by one limb.

use super::{Lanes, Vector, max_weight, rolled};
use crate::{Array, Modulus};

/// Eight values: vector `i` holds limb `i` of each.
pub(super) type Limbs<M> = <M as Modulus>::Limbs<Vector>;

/// A double-length value, low half first.
pub(super) type Wide<M> = [Limbs<M>; 2];

/// Makes limb `i` of a sum of up to `terms` coordinates of Fp2 factors that of a positive value, by
/// adding a multiple of p.
#[inline(always)]
pub(super) fn lift<M: Modulus>(s: impl Lanes, limb: Vector, i: usize, terms: u64) -> Vector {
    s.add(limb, s.splat(terms * const { &M::LIMBS.multiple(2 * max_weight::<M>()) }[i]))
}

/// The value whose limbs `limb` gives, lifted and carried, so that the low 52 bits of its limbs spell
/// it. The bits above stay, as the multiplier ignores them.
#[inline(always)]
pub(super) fn multiplicand<M: Modulus>(
    s: impl Lanes,
    terms: u64,
    limb: impl Fn(usize) -> Vector,
) -> Limbs<M> {
    let mut y = Limbs::<M>::splat(Vector::ZERO);
    y[0] = lift::<M>(s, limb(0), 0, terms);
    for i in 1..M::LIMBS.len {
        y[i] = s.add(lift::<M>(s, limb(i), i, terms), s.carry(y[i - 1]));
    }
    y
}

/// `x y`, not reduced. `x` gives the limbs of a positive value.
#[inline(always)]
pub(super) fn multiply<M: Modulus>(
    s: impl Lanes,
    x: impl Fn(usize) -> Vector,
    y: &Limbs<M>,
) -> Wide<M> {
    let [mut low, mut window] = [Limbs::<M>::splat(Vector::ZERO); 2];
    let mut digit = Vector::ZERO;
    rolled(
        M::LIMBS.len,
        inlined!(|i| {
            digit = s.add(x(i), s.carry(digit));
            low[i] = pass(s, &mut window, [digit], [y]);
        }),
    );
    [low, window]
}

/// `(addend + x0 y0 + x1 y1 + ...) / R`, plus less than p. `x` gives the limbs of positive values. The
/// limbs of the result are not carried.
#[inline(always)]
pub(super) fn montgomery<M: Modulus, const T: usize>(
    s: impl Lanes,
    addend: Option<&Wide<M>>,
    x: impl Fn(usize) -> [Vector; T],
    y: [&Limbs<M>; T],
) -> Limbs<M> {
    let mut window = addend.map_or(Limbs::<M>::splat(Vector::ZERO), |[low, _]| *low);
    // Preparing the multipliers here, one limb a pass, hides that work behind the products.
    let mut digits = [Vector::ZERO; T];
    rolled(
        M::LIMBS.len,
        inlined!(|i| {
            let limbs = x(i);
            for t in 0..T {
                digits[t] = s.add(limbs[t], s.carry(digits[t]));
            }
            let lowest = pass(s, &mut window, digits, y);
            clear::<M>(s, &mut window, lowest);
        }),
    );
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
