//! Bernstein's binary chain, from "Differential addition chains". Its sequence of operations is fixed.
//!
//! At level j it holds three corners of the unit square at (a >> j, b >> j): the one with two even
//! coordinates, the one with two odd ones, and a mixed one. Each step is a doubling and two additions.

use isokex_field::Term::{Mul, Square};
use isokex_field::{Codec, Field};

use crate::Point;

/// The longest scalars.
pub const MAX_BITS: usize = 128;

/// The affine x-coordinates that the chain's additions have as differences. None may be zero.
pub struct Differences<E> {
    /// P.
    pub p: E,
    /// Q.
    pub q: E,
    /// P - Q.
    pub p_minus_q: E,
    /// P + Q.
    pub p_plus_q: E,
}

/// aP + bQ on the curve with (A + 2)/4 = `a24`. 9M + 6S for each bit, in three rounds.
///
/// `scalars[j]` is bit j of a and of b, with one bit for each lane, as [`Codec::mask`] takes them.
pub fn binary_chain<F: Codec<Fused: Codec>>(
    f: F,
    a24: &F::Elem,
    known: &Differences<F::Elem>,
    scalars: &[[u8; 2]],
) -> Point<F::Elem> {
    let mut padded = [[0; 2]; MAX_BITS + 1];
    padded[..scalars.len()].copy_from_slice(scalars);
    let bits = |j: usize| padded[j];
    let changes = |j: usize| [bits(j)[0] ^ bits(j + 1)[0], bits(j)[1] ^ bits(j + 1)[1]];
    // Set where a level's mixed corner has its a odd, and not its b.
    let (mut odd_a, mut latest) = ([bits(0)[0]; MAX_BITS + 1], bits(0)[0]);
    for j in 0..scalars.len() {
        let [a_changes, b_changes] = changes(j);
        latest = latest & !b_changes | !latest & a_changes;
        odd_a[j + 1] = latest;
    }

    let first = [
        Point { x: f.constant(1), z: f.constant(0) },
        Point::affine(f, known.p_plus_q.clone()),
        Point::affine(f, select(f, f.mask(odd_a[scalars.len()]), &known.p, &known.q)),
    ];
    let [mut even, odd, mixed] = f.fused(
        #[inline(always)]
        |g| {
            // Points that the closure borrowed would pass through memory in every step.
            let [mut even, mut odd, mut mixed] = first;
            for j in (0..scalars.len()).rev() {
                let ([a_changes, b_changes], [next_a, next_b]) = (changes(j), bits(j + 1));
                // `even` becomes the corner that both additions use.
                even.swap(g, g.mask(odd_a[j] & b_changes | !odd_a[j] & a_changes), &mut odd);
                let differences = [
                    &select(g, g.mask(next_a ^ next_b), &known.p_minus_q, &known.p_plus_q),
                    &select(g, g.mask(odd_a[j]), &known.p, &known.q),
                ];
                [even, odd, mixed] =
                    step(g, a24, &even, [&odd, &mixed], differences, g.mask(a_changes ^ b_changes));
            }
            [even, odd, mixed]
        },
    );
    let [a, b] = bits(0);
    even.assign(f, f.mask(a & b), &odd);
    even.assign(f, f.mask(a ^ b), &mixed);
    even
}

/// Doubles `shared`, or the second of `others` where `double_other` is set. Adds `shared` to both.
#[inline(always)]
fn step<F: Field>(
    f: F,
    a24: &F::Elem,
    shared: &Point<F::Elem>,
    others: [&Point<F::Elem>; 2],
    differences: [&F::Elem; 2],
    double_other: F::Mask,
) -> [Point<F::Elem>; 3] {
    let ([sum, diff], [sum0, diff0], [sum1, diff1]) =
        (&shared.sum_diff(f), &others[0].sum_diff(f), &others[1].sum_diff(f));
    let (doubled_sum, doubled_diff) =
        (&select(f, double_other, sum1, sum), &select(f, double_other, diff1, diff));
    let [s0, t0, s1, t1, u, v] = &f.round([
        Mul(diff0, sum),
        Mul(sum0, diff),
        Mul(diff1, sum),
        Mul(sum1, diff),
        Square(doubled_sum),
        Square(doubled_diff),
    ]);
    let ([x0, z0], [x1, z1], four_xz) = (&f.sum_diff(s0, t0), &f.sum_diff(s1, t1), &f.sub(u, v));
    let [xx0, zz0, xx1, zz1, x, a_xz] =
        f.round([Square(x0), Square(z0), Square(x1), Square(z1), Mul(u, v), Mul(a24, four_xz)]);
    let [z, z0, z1] = f.round([
        Mul(four_xz, &f.add(v, &a_xz)),
        Mul(differences[0], &zz0),
        Mul(differences[1], &zz1),
    ]);
    [Point { x, z }, Point { x: xx0, z: z0 }, Point { x: xx1, z: z1 }]
}

#[inline(always)]
fn select<F: Field>(f: F, mask: F::Mask, if_set: &F::Elem, otherwise: &F::Elem) -> F::Elem {
    let mut chosen = otherwise.clone();
    f.assign(mask, &mut chosen, if_set);
    chosen
}
