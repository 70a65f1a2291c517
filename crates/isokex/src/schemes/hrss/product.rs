//! Products modulo (2^16, x^701 - 1).
//!
//! Multiplying by a fixed polynomial is multiplying by a Toeplitz matrix, and Karatsuba's trick has
//! a form for those: Fan and Hasan, "A new approach to subquadratic space complexity parallel
//! multipliers for extended binary fields". It never forms the double-length product, so there is
//! nothing to reduce, and every lane of the base case does useful work.
//!
//! An n by n matrix is held as its 2n `diagonals`: entry (i, j) is `diagonals[n + i - j]`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::poly::{N, Poly, wipe};

impl Poly {
    pub(super) fn mul(&self, other: &Self, level: Level) -> Self {
        cyclic(self, other, level)
    }
}

fn cyclic(a: &Poly, b: &Poly, level: Level) -> Poly {
    let mut work = Workspace([0; _]);
    let (diagonals, rest) = work.0.split_at_mut(2 * SIZE);
    let (vector, rest) = rest.split_at_mut(SIZE);
    let (sum, scratch) = rest.split_at_mut(SIZE);

    // Diagonal SIZE + k holds coefficient k modulo N.
    let (first, periods) = diagonals.split_at_mut(SIZE - N);
    first.copy_from_slice(&a.0[2 * N - SIZE..]);
    for period in periods.chunks_mut(N) {
        period.copy_from_slice(&a.0[..period.len()]);
    }
    vector[..N].copy_from_slice(&b.0);

    dispatch!(level, simd => add_product(simd, diagonals, vector, sum, scratch));

    let mut product = Poly::ZERO;
    product.0.copy_from_slice(&sum[..N]);
    wipe(&mut work.0);
    product
}

/// Vectors along each side of the base case.
const BLOCK: usize = 3;
/// N rounded up so that halving reaches the base case at every vector width.
const SIZE: usize = BLOCK * N.div_ceil(BLOCK).next_power_of_two();

/// The matrix (2 SIZE), the vector and the result (SIZE each), and scratch space (2 SIZE).
#[repr(align(64))]
struct Workspace([u16; 6 * SIZE]);

/// Adds matrix times `vector` to `sum`, with three products of half the size:
///
/// ```text
/// | D U | | x |   | D (x + y) + (U - D) y |
/// | L D | | y | = | D (x + y) + (L - D) x |
/// ```
fn add_product<S: Simd>(
    simd: S,
    diagonals: &[u16],
    vector: &[u16],
    sum: &mut [u16],
    scratch: &mut [u16],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let n = vector.len();
            if n == BLOCK * S::u16s::LEN {
                return add_base_product(simd, diagonals, vector, sum);
            }
            let half = n / 2;
            let [upper, middle, lower] =
                [&diagonals[..n], &diagonals[half..half + n], &diagonals[n..]];
            let (x, y) = vector.split_at(half);
            let (top, bottom) = sum.split_at_mut(half);
            let (operand, scratch) = scratch.split_at_mut(n);

            // Subtracting the top before and adding it after gives the bottom the same gain.
            combine::<S, SUBTRACT>(simd, bottom, None, top);
            combine::<S, ADD>(simd, &mut operand[..half], Some(x), y);
            add_product(simd, middle, &operand[..half], top, scratch);
            combine::<S, ADD>(simd, bottom, None, top);

            combine::<S, SUBTRACT>(simd, operand, Some(upper), middle);
            add_product(simd, operand, y, top, scratch);
            combine::<S, SUBTRACT>(simd, operand, Some(lower), middle);
            add_product(simd, operand, x, bottom, scratch);
        },
    );
}

/// The schoolbook product. Columns one vector apart share their diagonals, so that five unaligned
/// loads feed nine multiplications.
#[inline(always)]
fn add_base_product<S: Simd>(simd: S, diagonals: &[u16], vector: &[u16], sum: &mut [u16]) {
    let lanes = S::u16s::LEN;
    let (diagonals, vector) = (&diagonals[..2 * BLOCK * lanes], &vector[..BLOCK * lanes]);
    let mut rows = [S::u16s::splat(simd, 0); BLOCK];
    for lane in 0..lanes {
        for column in 0..BLOCK {
            let factor = S::u16s::splat(simd, vector[column * lanes + lane]);
            for (row, total) in rows.iter_mut().enumerate() {
                let start = (BLOCK + row - column) * lanes - lane;
                *total += S::u16s::from_slice(simd, &diagonals[start..start + lanes]) * factor;
            }
        }
    }
    for (row, sum) in rows.into_iter().zip(sum.chunks_exact_mut(lanes)) {
        (row + S::u16s::from_slice(simd, sum)).store_slice(sum);
    }
}

const ADD: bool = true;
const SUBTRACT: bool = false;

/// Sets `result` to `left` plus or minus `right`. Without a `left`, it works in place.
#[inline(always)]
fn combine<S: Simd, const SIGN: bool>(
    simd: S,
    result: &mut [u16],
    left: Option<&[u16]>,
    right: &[u16],
) {
    let lanes = S::u16s::LEN;
    for (i, (result, right)) in
        result.chunks_exact_mut(lanes).zip(right.chunks_exact(lanes)).enumerate()
    {
        let left = left.map_or(&*result, |left| &left[i * lanes..][..lanes]);
        let (left, right) = (S::u16s::from_slice(simd, left), S::u16s::from_slice(simd, right));
        if SIGN == ADD { left + right } else { left - right }.store_slice(result);
    }
}
