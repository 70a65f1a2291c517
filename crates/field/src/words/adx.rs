//! Montgomery multiplication with MULX and the two carry chains of ADCX and ADOX.

use super::Multiplier;
use crate::{Array, Backend, Modulus};

/// Proof that the CPU has BMI2 and ADX.
#[derive(Clone, Copy)]
pub(crate) struct Adx(());

impl Adx {
    pub(crate) fn detect() -> Option<Self> {
        cpufeatures::new!(mulx, "bmi2");
        cpufeatures::new!(adx, "adx");
        // Valgrind executes ADX instructions but hides them from CPUID.
        (mulx::get() && (adx::get() || crate::taint::is_watched())).then_some(Self(()))
    }
}

impl Multiplier for Adx {
    const BACKEND: Backend = Backend::Adx;

    #[inline(always)]
    fn montgomery<M: Modulus, const T: usize>(
        self,
        x: [&M::Words; T],
        y: &[M::Words; T],
    ) -> M::Words {
        const { assert!(T <= 2 && 3 <= M::Words::LEN && M::Words::LEN <= 12) };
        // SAFETY: `self` proves that the instructions exist, and the sizes are those that the kernel
        // is written for. It reads only the words of its arguments.
        unsafe {
            in_registers::<M, T>(y, x[0], x[T - 1], M::WORDS.reducer.as_ptr(), M::WORDS.neg_inverse)
        }
    }
}

/// With 3 to 12 words the result is returned through a pointer, and the running sum fits in registers.
#[unsafe(naked)]
#[allow(improper_ctypes_definitions, reason = "`Words` is an array of u64, returned in memory")]
unsafe extern "sysv64" fn in_registers<M: Modulus, const T: usize>(
    y: &[M::Words; T],
    x0: &M::Words,
    x1: &M::Words,
    reducer: *const u64,
    neg_inverse: u64,
) -> M::Words {
    core::arch::naked_asm!(
        include_str!("montgomery.s"),
        N = const M::Words::LEN,
        T = const T,
        ZEROS = const M::WORDS.zeros,
    )
}
