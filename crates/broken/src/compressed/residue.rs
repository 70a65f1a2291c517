//! Integers modulo a power of 2 or 3, in constant time.

use core::ops::{Add, Mul, Sub};

use crypto_bigint::{NonZero, U384};
use isokex_curve::pairing::Order;
use isokex_field::Codec;

/// An integer modulo the order of one side's torsion. Secret ones live only on the stack that the field's
/// dispatch wipes.
#[derive(Clone, Copy)]
pub(super) struct Residue {
    value: U384,
    modulus: NonZero<U384>,
    prime: u32,
}

impl Residue {
    /// The length of an encoded value.
    pub(super) const fn len(order: Order) -> usize {
        order.value().wrapping_sub(&U384::ONE).bit_width_vartime().div_ceil(8) as usize
    }

    /// `value` must be below `order`.
    pub(super) fn new(value: U384, order: Order) -> Self {
        Self {
            value,
            modulus: order.value().to_nz().expect("a power is not zero"),
            prime: order.prime,
        }
    }

    /// Reads a public value, unless it is out of range.
    pub(super) fn parse_vartime(bytes: &[u8], order: Order) -> Option<Self> {
        let parsed = Self::new(integer(bytes), order);
        (parsed.value < *parsed.modulus).then_some(parsed)
    }

    pub(super) fn write(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.value.to_le_bytes()[..bytes.len()]);
    }

    /// Another integer below the same modulus.
    pub(super) fn with(self, value: U384) -> Self {
        Self { value, ..self }
    }

    pub(super) fn is_unit_vartime(self) -> bool {
        // 256 is 0 modulo 2, and 1 modulo 3.
        let bytes = self.value.to_le_bytes();
        let digits = if self.prime == 2 { &bytes[..1] } else { &bytes[..] };
        digits.iter().map(|&byte| u32::from(byte)).sum::<u32>() % self.prime != 0
    }

    /// The inverse of a unit. Modulo 2 or 3 a unit is its own, and each of Newton's steps doubles the
    /// number of right digits.
    pub(super) fn inverse(self) -> Self {
        (0..U384::BITS.ilog2() + 1).fold(self, |x, _| x * (self.with(U384::from_u8(2)) - self * x))
    }

    /// One mask for each bit that the modulus has, lowest first.
    pub(super) fn bits<F: Codec>(self, f: F) -> impl DoubleEndedIterator<Item = F::Mask> {
        let bytes = self.value.to_le_bytes();
        let count = self.modulus.wrapping_sub(&U384::ONE).bit_width_vartime() as usize;
        (0..count).map(move |i| f.mask(bytes[i / 8] >> (i % 8) & 1))
    }
}

/// Reads up to 48 little-endian bytes.
pub(super) fn integer(bytes: &[u8]) -> U384 {
    let mut padded = [0; U384::BYTES];
    padded[..bytes.len()].copy_from_slice(bytes);
    U384::from_le_slice(&padded)
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(self.value.add_mod(&other.value, &self.modulus))
    }
}

impl Sub for Residue {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(self.value.sub_mod(&other.value, &self.modulus))
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.with(self.value.mul_mod(&other.value, &self.modulus))
    }
}
