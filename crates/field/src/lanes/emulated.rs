//! Lanes as plain arrays, so that the IFMA kernels' own source runs on any CPU and under valgrind.

use core::array::from_fn;

use super::{LIMB_BITS, LIMB_MASK, Lanes, Vector};
use crate::Backend;

#[derive(Clone, Copy)]
pub(crate) struct Emulated;

impl Lanes for Emulated {
    const BACKEND: Backend = Backend::Emulated;
    type Inside = Self;

    #[inline(never)]
    fn kernel<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn inside(self) -> Self {
        self
    }

    #[inline(never)]
    fn splat(self, value: u64) -> Vector {
        Vector([value; 8])
    }

    #[inline(never)]
    fn add(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i].wrapping_add(b.0[i])))
    }

    #[inline(never)]
    fn sub(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i].wrapping_sub(b.0[i])))
    }

    #[inline(never)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] & b.0[i]))
    }

    #[inline(never)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        a ^ b
    }

    #[inline(never)]
    fn shift_left<const BITS: u32>(self, a: Vector) -> Vector {
        Vector(a.0.map(|lane| lane << BITS))
    }

    #[inline(never)]
    fn shift_lanes_left(self, a: Vector, bits: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] << bits.0[i]))
    }

    #[inline(never)]
    fn shift_right<const BITS: u32>(self, a: Vector) -> Vector {
        Vector(a.0.map(|lane| (lane as i64 >> BITS) as u64))
    }

    #[inline(never)]
    fn mul_low(self, sum: Vector, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| sum.0[i].wrapping_add(a.0[i].wrapping_mul(b.0[i]) & LIMB_MASK)))
    }

    #[inline(never)]
    fn mul_high(self, sum: Vector, a: Vector, b: Vector) -> Vector {
        let high = |a: u64, b: u64| (a << (64 - LIMB_BITS)).carrying_mul(b & LIMB_MASK, 0).1;
        Vector(from_fn(|i| sum.0[i].wrapping_add(high(a.0[i], b.0[i]))))
    }

    #[inline(never)]
    fn shuffle(self, a: Vector, b: Vector, picks: [u64; 8]) -> Vector {
        Vector(picks.map(|pick| [&a, &b][pick as usize / 8].0[pick as usize % 8]))
    }

    #[inline(never)]
    fn negate_lanes(self, a: Vector, lanes: u8) -> Vector {
        Vector(from_fn(|i| if lanes >> i & 1 == 1 { a.0[i].wrapping_neg() } else { a.0[i] }))
    }
}
