//! Hands a job the field of the current back end. The CPU is consulted once per job.

use core::ops::Range;

use crate::lanes::{Batch, Emulated, Lanes, Packed, Spread};
use crate::words::{Portable, Scalar};
use crate::{Backend, Codec, Layout, Modulus, PrimeField};

/// The most operations that one element carries.
pub const MAX_LANES: usize = 8;

/// Fewer operations than this are faster one by one than as a batch with idle lanes.
const SMALLEST_BATCH: usize = 5;

/// The bytes of stack that are wiped after a single operation, and after a batch.
const SINGLE_STACK: usize = 80 << 10;
const BATCH_STACK: usize = 320 << 10;

/// A list of independent operations that can run in any field.
pub trait Job {
    /// Runs the operations numbered `items`, one in each lane. There is at least one, and there are
    /// no more than `F::LAYOUT` has lanes.
    fn run<F: Codec>(&mut self, f: F, items: Range<usize>);
}

/// One operation that can run in any prime field.
pub trait PrimeJob {
    /// What it gives.
    type Output;

    /// Runs it.
    fn run<F: PrimeField>(self, f: F) -> Self::Output;
}

/// Runs `job` in the field of `M`.
pub fn run_fp<M: Modulus, J: PrimeJob>(job: J) -> J::Output {
    fn run<F: PrimeField, J: PrimeJob>(f: F, job: J) -> J::Output {
        in_wiped_frame::<F, _>(|| job.run(f))
    }
    match Backend::current() {
        #[cfg(target_arch = "x86_64")]
        Backend::Adx => run(Scalar::<M, _, 1>::new(detected(crate::words::Adx::detect())), job),
        #[cfg(target_arch = "x86_64")]
        Backend::Ifma => run(Spread::<M, _>::new(detected(crate::lanes::Ifma::detect())), job),
        Backend::Emulated => run(Spread::<M, _>::new(Emulated), job),
        _ => run(Scalar::<M, _, 1>::new(Portable), job),
    }
}

/// Runs the first `count` operations of `job` in the quadratic extension of the field of `M`.
pub fn run_fp2<M: Modulus>(job: &mut impl Job, count: usize) {
    let items = 0..count;
    match Backend::current() {
        #[cfg(target_arch = "x86_64")]
        Backend::Adx => {
            run(Scalar::<M, _, 2>::new(detected(crate::words::Adx::detect())), job, items)
        }
        #[cfg(target_arch = "x86_64")]
        Backend::Ifma => run_in_lanes::<M>(detected(crate::lanes::Ifma::detect()), job, count),
        Backend::Emulated => run_in_lanes::<M>(Emulated, job, count),
        _ => run(Scalar::<M, _, 2>::new(Portable), job, items),
    }
}

/// Fp2 on the portable back end, for public values that are computed ahead of time.
pub fn portable_fp2<M: Modulus>() -> impl Codec {
    Scalar::<M, _, 2>::new(Portable)
}

#[cfg(target_arch = "x86_64")]
fn detected<T>(proof: Option<T>) -> T {
    proof.expect("only a supported back end is ever current")
}

fn run_in_lanes<M: Modulus>(lanes: impl Lanes, job: &mut impl Job, count: usize) {
    let rest = count % MAX_LANES;
    let batched = if rest < SMALLEST_BATCH { count - rest } else { count };
    run(Batch::<M, _>::new(lanes), job, 0..batched);
    run(Packed::<M, _>::new(lanes), job, batched..count);
}

fn run<F: Codec>(f: F, job: &mut impl Job, items: Range<usize>) {
    let lanes = F::LAYOUT.lanes();
    for start in items.clone().step_by(lanes) {
        in_wiped_frame::<F, _>(|| job.run(f, start..items.end.min(start + lanes)));
    }
}

/// Runs `work` in the field `F`, then wipes the stack, where secret intermediate values lie all over.
fn in_wiped_frame<F: Codec, R>(work: impl FnOnce() -> R) -> R {
    /// Out of line, so that a single operation does not reserve the stack that a batch needs.
    #[inline(never)]
    fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    F::BACKEND.inspect(|backend| backend.record_run());
    let result = in_own_frame(work);
    match F::LAYOUT {
        Layout::Words | Layout::Packed => zeroize::zeroize_stack::<SINGLE_STACK>(),
        Layout::Batch => zeroize::zeroize_stack::<BATCH_STACK>(),
    }
    result
}
