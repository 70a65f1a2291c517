//! A prime, and every constant that follows from it, computed at compile time.

use core::ops::{Index, IndexMut};

/// An integer for compile-time work, wide enough for R^2 with the largest prime.
pub type Natural = crypto_bigint::U4224;

/// A prime p = 3 mod 4 of at most 2048 bits. Declare one with [`modulus!`](crate::modulus!).
pub trait Modulus: Copy + 'static {
    /// The prime.
    const P: Natural;
    /// The length of an encoded Fp value.
    const BYTES: usize = Self::P.bit_width_vartime().div_ceil(8) as usize;
    /// Montgomery form in 64-bit words.
    const WORDS: &'static Form = &Form::new(&Self::P, 64, Self::Words::LEN);
    /// Montgomery form in 52-bit limbs.
    const LIMBS: &'static Form = &Form::new(&Self::P, 52, <Self::Limbs<u64>>::LEN);

    /// An integer in 64-bit words, lowest first.
    type Words: Array<u64>;
    /// Twice as many words.
    type Wide: Array<u64>;
    /// One `T` for each 52-bit limb.
    type Limbs<T: Copy>: Array<T>;
    /// One `T` for every four limbs.
    type Quads<T: Copy>: Array<T>;
    /// One `T` for every eight limbs.
    type Eights<T: Copy>: Array<T>;
}

/// Declares a unit type that implements [`Modulus`], from a constant [`Natural`].
#[macro_export]
macro_rules! modulus {
    ($(#[$doc:meta])* $visibility:vis $name:ident = $value:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name;

        const _: () = {
            const PRIME: $crate::Natural = $value;
            const BITS: u32 = PRIME.bit_width_vartime();
            // Signed sums need a few bits above p.
            const LIMBS: usize = (BITS as usize + 8).div_ceil(52);

            impl $crate::Modulus for $name {
                const P: $crate::Natural = PRIME;
                type Words = [u64; BITS.div_ceil(64) as usize];
                type Wide = [u64; 2 * BITS.div_ceil(64) as usize];
                type Limbs<T: Copy> = [T; LIMBS];
                type Quads<T: Copy> = [T; LIMBS.div_ceil(4)];
                type Eights<T: Copy> = [T; LIMBS.div_ceil(8)];
            }
        };
    };
}

/// An array whose length an associated type fixes.
pub trait Array<T>:
    Copy + AsRef<[T]> + AsMut<[T]> + Index<usize, Output = T> + IndexMut<usize>
{
    /// The number of items.
    const LEN: usize;

    /// Every item set to `value`.
    fn splat(value: T) -> Self;
}

impl<T: Copy, const N: usize> Array<T> for [T; N] {
    const LEN: usize = N;

    #[inline(always)]
    fn splat(value: T) -> Self {
        [value; N]
    }
}

/// The digits of a constant, lowest first, padded with zeros.
pub(crate) type Digits = [u64; 40];

/// The constants of Montgomery arithmetic with R = 2^(`width` * `len`).
#[derive(Debug)]
pub struct Form {
    pub(crate) width: u32,
    /// The number of digits of a value.
    pub len: usize,
    /// How many low digits of p + 1 are zero. The reduction skips them.
    pub(crate) zeros: usize,
    /// The digits that a quotient digit multiplies: those of p + 1 if it has zeros, else of p.
    pub(crate) reducer: Digits,
    /// -1/p modulo one digit.
    pub(crate) neg_inverse: u64,
    /// R / p, rounded down and capped at `u32::MAX`: the room for lazy reduction.
    pub(crate) room: u64,
    p: Natural,
}

impl Form {
    const fn new(p: &Natural, width: u32, len: usize) -> Self {
        assert!(p.bit_width_vartime() < 2048 && p.trailing_ones_vartime() >= 2);
        let radix_bits = width * len as u32;
        let zeros = (p.trailing_ones_vartime() / width) as usize;
        let reducer = if zeros > 0 { p.wrapping_add(&Natural::ONE) } else { *p };
        let room = Natural::ONE.shl_vartime(radix_bits).wrapping_div_vartime(&nonzero(p));
        Self {
            width,
            len,
            zeros,
            reducer: digits(&reducer, width),
            neg_inverse: neg_inverse(digits(p, 64)[0]) & (u64::MAX >> (64 - width)),
            room: if room.bit_width_vartime() > 32 {
                u32::MAX as u64
            } else {
                digits(&room, 64)[0]
            },
            p: *p,
        }
    }

    /// The exponent of R.
    pub(crate) const fn radix_bits(&self) -> i32 {
        self.width as i32 * self.len as i32
    }

    /// The digits of `k` p.
    pub(crate) const fn multiple(&self, k: u64) -> Digits {
        digits(&self.p.wrapping_mul(&crypto_bigint::U64::from_u64(k)), self.width)
    }

    /// The digits of R - `k` p.
    pub(crate) const fn negated_multiple(&self, k: u64) -> Digits {
        let radix = Natural::ONE.shl_vartime(self.width * self.len as u32);
        digits(
            &radix.wrapping_sub(&self.p.wrapping_mul(&crypto_bigint::U64::from_u64(k))),
            self.width,
        )
    }

    /// The digits of 2^`exponent` modulo p.
    pub(crate) const fn power_of_two(&self, exponent: i32) -> Digits {
        digits(&power_of_two(exponent, &self.p), self.width)
    }

    /// The digits that [`Codec::load`](crate::Codec::load) takes for an encoded public element:
    /// for each digit in turn, that digit of every coordinate.
    pub fn store(&self, encoded: &[u8]) -> impl Iterator<Item = u64> {
        let size = self.p.bit_width_vartime().div_ceil(8) as usize;
        let mut coordinates = [[0; _]; 2];
        for (coordinate, bytes) in coordinates.iter_mut().zip(encoded.chunks(size)) {
            let mut padded = [0; Natural::BYTES];
            padded[..size].copy_from_slice(bytes);
            let shifted = Natural::from_le_slice(&padded).shl_vartime(self.width * self.len as u32);
            *coordinate = digits(&shifted.rem_vartime(&nonzero(&self.p)), self.width);
        }
        let degree = encoded.len() / size;
        (0..self.len * degree).map(move |i| coordinates[i % degree][i / degree])
    }
}

const fn nonzero(n: &Natural) -> crypto_bigint::NonZero<Natural> {
    n.to_nz().expect_copied("a modulus is not zero")
}

const fn digits(n: &Natural, width: u32) -> Digits {
    let mut digits: Digits = [0; _];
    let (bytes, len, mut i) = (n.to_le_bytes(), n.bit_width_vartime().div_ceil(width), 0);
    while i < len {
        let (_, rest) = bytes.as_slice().split_at((i * width / 8) as usize);
        let word =
            u64::from_le_bytes(*rest.first_chunk().expect("constants are far below the width"));
        digits[i as usize] = word >> (i * width % 8) & u64::MAX >> (64 - width);
        i += 1;
    }
    digits
}

/// 2^`exponent` modulo the odd `p`.
const fn power_of_two(mut exponent: i32, p: &Natural) -> Natural {
    if exponent >= 0 {
        return Natural::ONE.shl_vartime(exponent as u32).rem_vartime(&nonzero(p));
    }
    let mut power = Natural::ONE;
    while exponent < 0 {
        power = if power.bit_vartime(0) { power.wrapping_add(p) } else { power }.shr_vartime(1);
        exponent += 1;
    }
    power
}

/// -1/`odd` modulo 2^64. Each Newton step doubles the number of correct bits.
const fn neg_inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while inverse.wrapping_mul(odd) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
    }
    inverse.wrapping_neg()
}
