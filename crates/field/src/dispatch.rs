//! Hands a job the field of the current back end. The CPU is consulted once per job.

use core::ops::Range;

use crate::lanes::{Batch, Emulated, Montgomery, Packed, Spread};
use crate::mersenne::{Mersenne, MersenneSingle, MersenneWords};
use crate::words::{Portable, Scalar};
use crate::{Backend, Codec, MersenneField, Modulus, PrimeField, QuadraticField};

/// The most operations that one element carries.
pub const MAX_LANES: usize = 8;

/// Fewer operations than this are faster one by one than as a batch with idle lanes.
const SMALLEST_BATCH: usize = 5;

/// The bytes of stack that are wiped after a single operation and after a batch: with a long prime,
/// and with 2^127 - 1.
const LONG_STACK: [usize; 2] = [64 << 10, 320 << 10];
const SHORT_STACK: [usize; 2] = [16 << 10, 48 << 10];

/// A list of independent operations that can run in any field.
pub trait Job {
    /// Runs the operations numbered `items`, one in each lane. There is at least one, and there are
    /// no more than `F::LAYOUT` has lanes.
    fn run<F: Codec>(&mut self, f: F, items: Range<usize>);
}

/// A [`Job`] for the field of 2^127 - 1.
pub trait MersenneJob {
    /// As [`Job::run`].
    fn run<F: MersenneField>(&mut self, f: F, items: Range<usize>);
}

/// One operation that can run in any prime field.
pub trait PrimeJob {
    /// What it gives.
    type Output;

    /// Runs it.
    fn run<F: PrimeField>(self, f: F) -> Self::Output;
}

/// One operation that can run in any Fp2, and that may branch on its public values.
pub trait QuadraticJob {
    /// Runs it.
    fn run<F: QuadraticField>(&mut self, f: F);
}

/// Evaluates one of two expressions, with the current back end's multiplier or its lanes.
macro_rules! on_current_backend {
    (|$words:ident| $on_words:expr, |$lanes:ident| $on_lanes:expr) => {
        match Backend::current() {
            #[cfg(target_arch = "x86_64")]
            Backend::Adx => {
                let $words =
                    crate::words::Adx::detect().expect("the current back end is supported");
                $on_words
            }
            #[cfg(target_arch = "x86_64")]
            Backend::Ifma => {
                let $lanes =
                    crate::lanes::Ifma::detect().expect("the current back end is supported");
                $on_lanes
            }
            Backend::Emulated => {
                let $lanes = Emulated;
                $on_lanes
            }
            _ => {
                let $words = Portable;
                $on_words
            }
        }
    };
}

/// Runs `count` operations of `job`: in batches where the back end has lanes, and the rest one by one.
macro_rules! run_all {
    ($job:ident, $count:ident, $stack:ident, $words:expr, $single:expr, $radix:ty) => {
        on_current_backend!(
            |multiplier| in_turns::<{ $stack[0] }, _>($words(multiplier), 0..$count, |f, items| {
                $job.run(f, items)
            }),
            |lanes| {
                let rest = $count % MAX_LANES;
                let batched = if rest < SMALLEST_BATCH { $count - rest } else { $count };
                in_turns::<{ $stack[1] }, _>(
                    Batch::<$radix, _>::new(lanes),
                    0..batched,
                    |f, items| $job.run(f, items),
                );
                in_turns::<{ $stack[0] }, _>($single(lanes), batched..$count, |f, items| {
                    $job.run(f, items)
                });
            }
        )
    };
}

/// Runs `job` in the field of `M`.
pub fn run_fp<M: Modulus, J: PrimeJob>(job: J) -> J::Output {
    // Isogenies of large degree over the largest prime need the most.
    const STACK: usize = 108 << 10;
    on_current_backend!(
        |multiplier| in_wiped_frame::<STACK, _, _>(Scalar::<M, _, 1>::new(multiplier), |f| job
            .run(f)),
        |lanes| in_wiped_frame::<STACK, _, _>(Spread::<M, _>::new(lanes), |f| job.run(f))
    )
}

/// Runs the first `count` operations of `job` in the quadratic extension of the field of `M`.
pub fn run_fp2<M: Modulus>(job: &mut impl Job, count: usize) {
    run_all!(job, count, LONG_STACK, Scalar::<M, _, 2>::new, Packed::<M, _>::new, Montgomery<M>);
}

/// Runs `job` in the quadratic extension of the field of `M`.
pub fn run_quadratic<M: Modulus>(job: &mut impl QuadraticJob) {
    // Compressed SIKE keeps a point for each step of a walk.
    const STACK: usize = 384 << 10;
    on_current_backend!(
        |multiplier| in_wiped_frame::<STACK, _, _>(Scalar::<M, _, 2>::new(multiplier), |f| job
            .run(f)),
        |lanes| in_wiped_frame::<STACK, _, _>(Packed::<M, _>::new(lanes), |f| job.run(f))
    );
}

/// As [`run_fp2`], for 2^127 - 1.
pub fn run_mersenne(job: &mut impl MersenneJob, count: usize) {
    run_all!(job, count, SHORT_STACK, MersenneWords, MersenneSingle, Mersenne);
}

/// Fp2 on the portable back end, for public values that are computed ahead of time.
pub fn portable_fp2<M: Modulus>() -> impl QuadraticField {
    Scalar::<M, _, 2>::new(Portable)
}

/// Likewise for 2^127 - 1.
pub fn portable_mersenne() -> impl MersenneField {
    MersenneWords(Portable)
}

/// Runs `work`, then wipes `STACK` bytes of the stack, where secret intermediate values lie all over.
/// It does so too if `work` unwinds. `isokex-leaks stack` checks that they are enough.
pub fn wiping_stack<const STACK: usize, R>(work: impl FnOnce() -> R) -> R {
    /// Out of line, so that its frame is among those wiped, and a single operation does not reserve
    /// the stack that a batch needs.
    #[inline(never)]
    fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    struct Wipe<const STACK: usize>;
    impl<const STACK: usize> Drop for Wipe<STACK> {
        #[inline(always)]
        fn drop(&mut self) {
            zeroize::zeroize_stack::<STACK>();
        }
    }
    let _wipe = Wipe::<STACK>;
    in_own_frame(work)
}

/// Gives `work` as many of `items` at a time as `f` has lanes.
fn in_turns<const STACK: usize, F: Codec>(
    f: F,
    items: Range<usize>,
    mut work: impl FnMut(F, Range<usize>),
) {
    let lanes = F::LAYOUT.lanes();
    for start in items.clone().step_by(lanes) {
        in_wiped_frame::<STACK, _, _>(f, |f| work(f, start..items.end.min(start + lanes)));
    }
}

fn in_wiped_frame<const STACK: usize, F: Codec, R>(f: F, work: impl FnOnce(F) -> R) -> R {
    F::BACKEND.inspect(|backend| backend.record_run());
    wiping_stack::<STACK, _>(|| work(f))
}
