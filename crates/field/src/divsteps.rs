//! Inversion and the quadratic character, by the divsteps of Bernstein and Yang, "Fast constant-time gcd
//! computation and modular inversion" (<https://eprint.iacr.org/2019/266>). With the prime fixed at
//! compile time, they take at most half the time of a general big-integer library.

use subtle::Choice;

use crate::integer::{opaque, prime, regroup};
use crate::{Array, Modulus};

/// The number of divsteps that one matrix covers, and the width of a digit.
const WIDTH: u32 = 62;
const MASK: i64 = (1 << WIDTH) - 1;

/// Digits below 2^62, lowest first. The last one that a prime uses is signed.
type Signed = [i64; 34];

/// The inverse of an integer below p, or zero for zero.
pub(crate) fn invert<M: Modulus>(a: &M::Words) -> M::Words {
    // Throughout, f = da and g = ea modulo p. Each matrix adds at most p to |d| and |e|.
    let (mut gcd, len) = (Gcd::new::<M>(a), len::<M>());
    let (p, mut d, mut e) = (gcd.f, signed::<M>(&[]), signed::<M>(&[1]));
    for _ in 0..matrices::<M>() {
        let matrix = gcd.jump::<M>(|_, _, _| {});
        let clearing = matrix.map(|[u, v]| {
            let low = u.wrapping_mul(d[0]).wrapping_add(v.wrapping_mul(e[0]));
            low.wrapping_mul(M::WORDS.neg_inverse as i64) & MASK
        });
        transform(matrix, &mut d[..len], &mut e[..len], clearing, &p);
    }

    let mut inverse = scale_add(&d[..len], sign_mask(gcd.f[len - 1]) | 1, 128, &p);
    for shift in (0..8).rev() {
        let lower = scale_add(&inverse[..len], 1, -1 << shift, &p);
        inverse = scale_add(&lower[..len], 1, sign_mask(lower[len - 1]) & 1 << shift, &p);
    }
    let mut words = M::Words::splat(0);
    regroup(&inverse.map(|digit| digit as u64)[..len], WIDTH, words.as_mut(), 64);
    words
}

/// Whether a non-zero integer below p is a square modulo p.
///
/// This follows the Jacobi symbol (g / |f|), after Hamburg, "Computing the Jacobi symbol using
/// Bernstein-Yang" (<https://eprint.iacr.org/2021/1271>). The symbol changes sign as the low bits of f
/// and g dictate, and also each time that f turns negative.
pub(crate) fn is_square<M: Modulus>(a: &M::Words) -> Choice {
    let (mut gcd, mut flips, mut sign_changes) = (Gcd::new::<M>(a), 0, 0i64);
    for _ in 0..matrices::<M>() {
        // The row of f only ever turns one way, so its second entry changes sign as often as f does,
        // or once less.
        let mut last_entry = 0;
        gcd.jump::<M>(|old_f, [f, _, entry], exchange| {
            flips ^= (exchange & f & !old_f) >> 1 ^ f >> 1 ^ f >> 2;
            sign_changes = sign_changes.wrapping_sub((entry ^ last_entry) >> 63);
            last_entry = entry;
        });
        sign_changes = sign_changes.wrapping_add((sign_changes ^ gcd.f[len::<M>() - 1] >> 63) & 1);
    }
    Choice::from(!(flips ^ sign_changes.wrapping_add(1) >> 1) as u8 & 1)
}

/// Enough to bring g to 0, by Theorem 11.2 of the paper. They are at most 96.
const fn matrices<M: Modulus>() -> u32 {
    const { ((49 * M::P.bit_width_vartime() + 80) / 17).div_ceil(WIDTH) }
}

/// The digits that hold any integer between -256p and 256p.
const fn len<M: Modulus>() -> usize {
    const { (M::P.bit_width_vartime() + 9).div_ceil(WIDTH) as usize }
}

fn signed<M: Modulus>(words: &[u64]) -> Signed {
    let mut digits = [0; _];
    regroup(words, 64, &mut digits[..len::<M>()], WIDTH);
    digits.map(|digit: u64| digit as i64)
}

/// In the end g is 0, and f is 1 or -1 unless g began as 0.
struct Gcd {
    delta: i64,
    f: Signed,
    g: Signed,
}

impl Gcd {
    fn new<M: Modulus>(a: &M::Words) -> Self {
        Self { delta: 1, f: signed::<M>(prime::<M>()), g: signed::<M>(a.as_ref()) }
    }

    /// Takes 62 divsteps and returns their matrix, scaled by 2^62. The absolute values in a row add
    /// up to at most 2^62.
    ///
    /// In each step `watch` sees the low bits of the old f; those of the new f, with its row; and a
    /// mask that is set if f and g were exchanged.
    #[inline(always)]
    fn jump<M: Modulus>(&mut self, mut watch: impl FnMut(i64, [i64; 3], i64)) -> [[i64; 2]; 2] {
        let low = |x: &Signed| x[0] | x[1] << WIDTH;
        let (mut first, mut second) = ([low(&self.f), 1, 0], [low(&self.g), 0, 1]);
        for _ in 0..WIDTH {
            let (odd, positive) =
                (sign_mask(second[0] << 63), sign_mask(self.delta.wrapping_neg()));
            let (exchange, old_f) = (odd & positive, first[0]);
            for (f, g) in first.iter_mut().zip(&mut second) {
                *g = g.wrapping_add((*f ^ positive).wrapping_sub(positive) & odd);
                *f = f.wrapping_add(*g & exchange);
            }
            watch(old_f, first, exchange);
            self.delta = (self.delta ^ exchange).wrapping_sub(exchange).wrapping_add(1);
            (second[0], first[1], first[2]) = (second[0] >> 1, first[1] << 1, first[2] << 1);
        }
        let (matrix, len) = ([[first[1], first[2]], [second[1], second[2]]], len::<M>());
        transform(matrix, &mut self.f[..len], &mut self.g[..len], [0, 0], &[0; _]);
        matrix
    }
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
