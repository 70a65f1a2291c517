//! Inversion by Bernstein and Yang's divsteps, from "Fast constant-time gcd computation and modular
//! inversion". With a fixed prime and no reduction on the way it is several times as fast as a
//! general library's.

use crate::integer::{opaque, prime, regroup};
use crate::{Array, Modulus};

/// The number of divsteps that one matrix covers, and the width of a digit.
const WIDTH: u32 = 62;
const MASK: i64 = (1 << WIDTH) - 1;

/// Digits below 2^62, lowest first. The last one that a prime uses is signed.
type Signed = [i64; 34];

/// The inverse of an integer below p, or zero for zero.
pub(crate) fn invert<M: Modulus>(a: &M::Words) -> M::Words {
    let bits = const { M::P.bit_width_vartime() };
    // Theorem 11.2 of the paper. That is at most 96 matrices, and each adds at most p to |d| and |e|.
    let matrices = ((49 * bits + 80) / 17).div_ceil(WIDTH);
    let len = (bits + 9).div_ceil(WIDTH) as usize;
    let signed = |words: &[u64]| {
        let mut digits = [0; _];
        regroup(words, 64, &mut digits[..len], WIDTH);
        digits.map(|digit: u64| digit as i64)
    };

    // Throughout, f = da and g = ea modulo p. In the end g is 0, and f is 1 or -1 unless a is 0.
    let p: Signed = signed(&prime::<M>()[..M::Words::LEN]);
    let (mut f, mut g, mut d, mut e) = (p, signed(a.as_ref()), signed(&[]), signed(&[1]));
    let mut delta = 1;
    for _ in 0..matrices {
        let matrix = divsteps(&mut delta, f[0], g[0]);
        transform(matrix, &mut f[..len], &mut g[..len], [0, 0], &p);
        let clearing = matrix.map(|[u, v]| {
            let low = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0]));
            low.wrapping_mul(M::WORDS.neg_inverse as i64) & MASK
        });
        transform(matrix, &mut d[..len], &mut e[..len], clearing, &p);
    }

    let mut inverse = scale_add(&d[..len], sign_mask(f[len - 1]) | 1, 128, &p);
    for shift in (0..8).rev() {
        let lower = scale_add(&inverse[..len], 1, -1 << shift, &p);
        inverse = scale_add(&lower[..len], 1, sign_mask(lower[len - 1]) & 1 << shift, &p);
    }
    let mut words = M::Words::splat(0);
    regroup(&inverse.map(|digit| digit as u64)[..len], WIDTH, words.as_mut(), 64);
    words
}

/// The matrix that takes (f, g) to 2^62 times their values after 62 divsteps. The absolute values in a
/// row add up to at most 2^62.
#[inline(always)]
fn divsteps(delta: &mut i64, f: i64, g: i64) -> [[i64; 2]; 2] {
    let (mut first, mut second) = ([f, 1, 0], [g, 0, 1]);
    for _ in 0..WIDTH {
        let (odd, positive) = (sign_mask(second[0] << 63), sign_mask(delta.wrapping_neg()));
        let exchange = odd & positive;
        for (f, g) in first.iter_mut().zip(&mut second) {
            *g = g.wrapping_add((*f ^ positive).wrapping_sub(positive) & odd);
            *f = f.wrapping_add(*g & exchange);
        }
        *delta = (*delta ^ exchange).wrapping_sub(exchange).wrapping_add(1);
        (second[0], first[1], first[2]) = (second[0] >> 1, first[1] << 1, first[2] << 1);
    }
    [[first[1], first[2]], [second[1], second[2]]]
}

/// (x, y) becomes (`matrix` (x, y) + `multiples` p) / 2^62, which must be exact.
#[inline(always)]
fn transform(matrix: [[i64; 2]; 2], x: &mut [i64], y: &mut [i64], multiples: [i64; 2], p: &Signed) {
    let mut sums = [0i128; 2];
    for i in 0..x.len() {
        for (sum, ([u, v], multiple)) in sums.iter_mut().zip(matrix.into_iter().zip(multiples)) {
            *sum = (*sum >> WIDTH).wrapping_add(dot([u, v, multiple], [x[i], y[i], p[i]]));
        }
        if i > 0 {
            [x[i - 1], y[i - 1]] = sums.map(|sum| sum as i64 & MASK);
        }
    }
    [x[x.len() - 1], y[y.len() - 1]] = sums.map(|sum| (sum >> WIDTH) as i64);
}

/// `factor` x + `multiple` p.
fn scale_add(x: &[i64], factor: i64, multiple: i64, p: &Signed) -> Signed {
    let (mut result, mut sum) = ([0; _], 0i128);
    for i in 0..x.len() {
        sum = (sum >> WIDTH).wrapping_add(dot([factor, multiple], [x[i], p[i]]));
        result[i] = sum as i64 & if i + 1 < x.len() { MASK } else { -1 };
    }
    result
}

#[inline(always)]
fn dot<const N: usize>(a: [i64; N], b: [i64; N]) -> i128 {
    a.into_iter()
        .zip(b)
        .fold(0, |sum, (a, b)| sum.wrapping_add(i128::from(a).wrapping_mul(b.into())))
}

#[inline(always)]
fn sign_mask(value: i64) -> i64 {
    opaque((value >> 63) as u64) as i64
}
