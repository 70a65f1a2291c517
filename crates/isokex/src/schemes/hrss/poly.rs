//! Polynomials modulo x^701 - 1, and their byte forms.
//!
//! Phi is (x^701 - 1) / (x - 1), which is irreducible modulo 2 and modulo 3.

use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::Error;

/// Coefficients in a polynomial.
pub(super) const N: usize = 701;
/// Bytes that hold all but the last coefficient, modulo q.
pub(super) const PACKED_LEN: usize = ((N - 1) * LOG_Q).div_ceil(8);

/// Coefficients modulo 2^16, the constant term first. Since q divides 2^16, they are reduced only
/// when they are read. "Trits" are coefficients 0, 1 and 2; "centred" ones lie around zero.
#[derive(Clone)]
pub(super) struct Poly(pub(super) [u16; N]);

impl Poly {
    pub(super) const ZERO: Self = Self([0; N]);

    /// One trit from each byte; the last coefficient is zero.
    pub(super) fn sample_trits(bytes: &[u8; N - 1]) -> Self {
        let mut trits = Self::ZERO;
        for (trit, &byte) in trits.0.iter_mut().zip(bytes) {
            *trit = mod_3(byte.into());
        }
        trits
    }

    /// Reads a `what`, choosing the last coefficient so that x - 1 divides the result.
    pub(super) fn unpack_mod_q(what: &'static str, bytes: &[u8]) -> Result<Self, Error> {
        Error::check_length(what, bytes, PACKED_LEN)?;
        if bytes[PACKED_LEN - 1] >> ((N - 1) * LOG_Q % 8) != 0 {
            return Err(Error::Padding);
        }
        let mut poly = Self::ZERO;
        // Eight coefficients fill LOG_Q bytes.
        for (coefficients, bytes) in poly.0[..N - 1].chunks_mut(8).zip(bytes.chunks(LOG_Q)) {
            let mut block = [0; 16];
            block[..bytes.len()].copy_from_slice(bytes);
            let block = u128::from_le_bytes(block);
            for (i, coefficient) in coefficients.iter_mut().enumerate() {
                *coefficient = (block >> (LOG_Q * i)) as u16 % Q;
            }
        }
        poly.0[N - 1] = poly.at_one().wrapping_neg();
        Ok(poly)
    }

    pub(super) fn pack_mod_q(&self) -> [u8; PACKED_LEN] {
        let mut packed = [0; PACKED_LEN];
        for (coefficients, bytes) in self.0[..N - 1].chunks(8).zip(packed.chunks_mut(LOG_Q)) {
            let block =
                coefficients.iter().rfold(0, |block, c| (block << LOG_Q) | u128::from(c & (Q - 1)));
            bytes.copy_from_slice(&block.to_le_bytes()[..bytes.len()]);
        }
        packed
    }

    /// Five trits to a byte, without the last coefficient.
    pub(super) fn pack_trits(&self) -> Zeroizing<[u8; N / 5]> {
        let mut packed = Zeroizing::new([0; N / 5]);
        for (byte, trits) in packed.iter_mut().zip(self.0.as_chunks::<5>().0) {
            *byte = trits.iter().rfold(0u16, |sum, &t| sum.wrapping_mul(3).wrapping_add(t)) as u8;
        }
        packed
    }

    pub(super) fn map(&self, f: impl Fn(u16) -> u16) -> Self {
        self.zip(self, |c, _| f(c))
    }

    pub(super) fn add(&self, other: &Self) -> Self {
        self.zip(other, u16::wrapping_add)
    }

    pub(super) fn sub(&self, other: &Self) -> Self {
        self.zip(other, u16::wrapping_sub)
    }

    pub(super) fn mul_by_x_minus_1(&self) -> Self {
        let mut shifted = Self::ZERO;
        shifted.0[0] = self.0[N - 1];
        shifted.0[1..].copy_from_slice(&self.0[..N - 1]);
        shifted.sub(self)
    }

    /// Whether it has an inverse modulo (q, Phi).
    pub(super) fn is_invertible(&self) -> Choice {
        (self.reduce_mod_phi().0.iter().fold(0, |seen, c| seen | c) & 1).ct_eq(&1)
    }

    pub(super) fn reduce_mod_phi(&self) -> Self {
        self.map(|c| c.wrapping_sub(self.0[N - 1]))
    }

    /// Trits from a product of two polynomials of trits, whose coefficients are at most 4 N.
    pub(super) fn reduce_mod_3_phi(&self) -> Self {
        self.map(|c| mod_3(c.wrapping_add(self.0[N - 1] << 1)))
    }

    /// Writes the trit 2 as -1.
    pub(super) fn centre_trits(&self) -> Self {
        self.map(|trit| trit | (trit >> 1).wrapping_neg())
    }

    /// Centres each coefficient modulo q, then reduces it modulo 3.
    pub(super) fn centred_to_trits(&self) -> Self {
        // Adding q / 2 and reducing gives the centred value plus q / 2, and q / 2 + 2 = 0 modulo 3.
        self.map(|c| mod_3((c.wrapping_add(Q / 2) & (Q - 1)).wrapping_add(2)))
    }

    /// Whether every coefficient is -1, 0 or 1 modulo q.
    pub(super) fn is_ternary(&self) -> Choice {
        // Only for those values are c + 1 and c + 2 both in 0..4.
        let seen = self.0.iter().fold(0, |seen, c| seen | c.wrapping_add(1) | c.wrapping_add(2));
        (seen & (Q - 4)).ct_eq(&0)
    }

    /// Negates the even coefficients if neighbours are negatively correlated, which is what keeps
    /// decryption from ever failing. Takes and gives centred trits.
    pub(super) fn correlate(mut self) -> Self {
        let neighbours = self.0.iter().zip(&self.0[1..]);
        let sum = neighbours.fold(0u16, |sum, (a, &b)| sum.wrapping_add(a.wrapping_mul(b)));
        let sign = core::hint::black_box((sum.cast_signed() >> 15).cast_unsigned() | 1);
        for coefficient in self.0.iter_mut().step_by(2) {
            *coefficient = coefficient.wrapping_mul(sign);
        }
        self
    }

    /// From trits, a small multiple of x - 1 that equals them modulo (3, Phi).
    pub(super) fn lift(&self) -> Self {
        // As Phi(1) = -1 modulo 3, x - 1 divides m + m(1) Phi, and the quotient's coefficients are
        // the negated running sums of that polynomial's. They stay below 8 N.
        let at_one = mod_3(self.at_one());
        let mut quotient = Self::ZERO;
        let mut sum = 0u16;
        for (quotient, trit) in quotient.0.iter_mut().zip(&self.0) {
            sum = sum.wrapping_add(trit.wrapping_add(at_one));
            *quotient = sum << 1;
        }
        quotient.map(mod_3).centre_trits().mul_by_x_minus_1()
    }

    fn at_one(&self) -> u16 {
        self.0.iter().fold(0, |sum, &c| sum.wrapping_add(c))
    }

    fn zip(&self, other: &Self, f: impl Fn(u16, u16) -> u16) -> Self {
        let mut result = Self::ZERO;
        for ((result, &a), &b) in result.0.iter_mut().zip(&self.0).zip(&other.0) {
            *result = f(a, b);
        }
        result
    }
}

impl Drop for Poly {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// Clears `values` with whole vectors, where `Zeroize` would store one element at a time.
#[inline(always)]
pub(super) fn wipe<T: Copy + Default>(values: &mut [T]) {
    values.fill(T::default());
    zeroize::optimization_barrier(values);
}

pub(super) const LOG_Q: usize = 13;
const Q: u16 = 1 << LOG_Q;

/// Exact for every input, and free of division, whose time can depend on its operands.
pub(super) fn mod_3(value: u16) -> u16 {
    let quotient = (u32::from(value).wrapping_mul((1u32 << 17).div_ceil(3)) >> 17) as u16;
    value.wrapping_sub(quotient.wrapping_mul(3))
}
