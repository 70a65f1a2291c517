//! Montgomery multiplication with MULX and the two carry chains of ADCX and ADOX.

use super::Multiplier;
use crate::place::{Filled, Place};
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
    fn montgomery<'a, M: Modulus, const T: usize>(
        self,
        place: Place<'a, M::Words>,
        x: [&M::Words; T],
        y: &[M::Words; T],
    ) -> Filled<'a> {
        const { assert!(T <= 2 && 2 <= M::Words::LEN && M::Words::LEN <= 12) };
        let (reducer, neg_inverse) = (M::WORDS.reducer.as_ptr(), M::WORDS.neg_inverse);
        // SAFETY: `self` proves that the instructions exist, and the sizes are those that the kernel
        // is written for. It reads only the words of its arguments, and writes the whole result.
        unsafe {
            place.put_with(|result| {
                in_registers::<M, T>(result, y, x[0], x[T - 1], reducer, neg_inverse)
            })
        }
    }
}

/// With up to 12 words the running sum fits in registers.
#[unsafe(naked)]
unsafe extern "sysv64" fn in_registers<M: Modulus, const T: usize>(
    result: *mut M::Words,
    y: &[M::Words; T],
    x0: &M::Words,
    x1: &M::Words,
    reducer: *const u64,
    neg_inverse: u64,
) {
    core::arch::naked_asm!(
        include_str!("montgomery.s"),
        N = const M::Words::LEN,
        T = const T,
        ZEROS = const M::WORDS.zeros,
    )
}
