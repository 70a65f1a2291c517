//! Lanes as plain arrays, so that the IFMA kernels' own source runs on any CPU and under valgrind.

use core::array::from_fn;

use super::{LIMB_BITS, LIMB_MASK, Lanes, Vector};
use crate::Backend;

#[derive(Clone, Copy)]
pub(crate) struct Emulated;

impl Lanes for Emulated {
    const BACKEND: Backend = Backend::Emulated;

    #[inline(never)]
    fn kernel<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn inline<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn splat(self, value: u64) -> Vector {
        Vector([value; 8])
    }

    fn add(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i].wrapping_add(b.0[i])))
    }

    fn sub(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i].wrapping_sub(b.0[i])))
    }

    fn and(self, a: Vector, b: Vector) -> Vector {
        Vector(from_fn(|i| a.0[i] & b.0[i]))
    }

    fn xor(self, a: Vector, b: Vector) -> Vector {
        a ^ b
    }

    fn carry(self, a: Vector) -> Vector {
        Vector(a.0.map(|lane| (lane as i64 >> LIMB_BITS) as u64))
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
}
