//! Lanes as AVX-512 registers.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{LIMB_BITS, Lanes, Vector};
use crate::Backend;

/// Proof that the CPU and the operating system support AVX-512 F and IFMA.
#[derive(Clone, Copy)]
pub(crate) struct Ifma(());

impl Ifma {
    pub(crate) fn detect() -> Option<Self> {
        cpufeatures::new!(ifma, "avx512f", "avx512ifma");
        ifma::get().then_some(Self(()))
    }
}

/// Defines methods that are one instruction on vectors each.
macro_rules! instructions {
    ($($method:ident($($operand:ident),*) = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($operand: Vector),*) -> Vector {
            // SAFETY: `self` proves that the instruction exists, and both types are 64 plain bytes.
            unsafe { transmute::<__m512i, Vector>($intrinsic($(transmute::<Vector, __m512i>($operand)),*)) }
        }
    )*};
}

impl Ifma {
    instructions! {
        permute(a, picks, b) = _mm512_permutex2var_epi64;
    }
}

impl Lanes for Ifma {
    const BACKEND: Backend = Backend::Ifma;

    #[inline(always)]
    fn kernel<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512ifma")]
        #[inline(never)]
        fn ifma_kernel<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { ifma_kernel(work) }
    }

    #[inline(always)]
    fn inline<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512ifma")]
        #[inline]
        fn ifma_inline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { ifma_inline(work) }
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Vector {
        // SAFETY: `self` proves that the instruction exists, and both types are 64 plain bytes.
        unsafe { transmute::<__m512i, Vector>(_mm512_set1_epi64(value as i64)) }
    }

    instructions! {
        add(a, b) = _mm512_add_epi64;
        sub(a, b) = _mm512_sub_epi64;
        and(a, b) = _mm512_and_si512;
        xor(a, b) = _mm512_xor_si512;
        carry(a) = _mm512_srai_epi64::<LIMB_BITS>;
        mul_low(sum, a, b) = _mm512_madd52lo_epu64;
        mul_high(sum, a, b) = _mm512_madd52hi_epu64;
    }

    #[inline(always)]
    fn shuffle(self, a: Vector, b: Vector, picks: [u64; 8]) -> Vector {
        self.permute(a, Vector(picks), b)
    }
}
