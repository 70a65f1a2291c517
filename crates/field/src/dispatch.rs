//! Hands a job the field of the current back end. The CPU is consulted once per job.

use core::ops::Range;

use crate::lanes::{Batch, Emulated, Lanes, Packed};
use crate::words::{Portable, Scalar};
use crate::{Backend, Codec, Layout, Modulus};

/// The most operations that one element carries.
pub const MAX_LANES: usize = 8;

/// Fewer operations than this are faster one by one than as a batch with idle lanes.
const SMALLEST_BATCH: usize = 5;

/// A list of independent operations that can run in any field.
pub trait Job {
    /// Runs the operations numbered `items`, one in each lane. There is at least one, and there are
    /// no more than `F::LAYOUT` has lanes.
    fn run<F: Codec>(&mut self, f: F, items: Range<usize>);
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
        run_in_own_frame(f, job, start..items.end.min(start + lanes));
        // Secret intermediate values lie all over the frames that the job has just left.
        match F::LAYOUT {
            Layout::Words | Layout::Packed => zeroize::zeroize_stack::<{ 64 << 10 }>(),
            Layout::Batch => zeroize::zeroize_stack::<{ 320 << 10 }>(),
        }
    }
}

/// Out of line, so that a single operation does not reserve the stack that a batch needs.
#[inline(never)]
fn run_in_own_frame<F: Codec>(f: F, job: &mut impl Job, items: Range<usize>) {
    F::BACKEND.inspect(|backend| backend.record_run());
    job.run(f, items);
}
