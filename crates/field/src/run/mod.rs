//! The one way into secret arithmetic: a [`Job`] is handed the current back end, inside a guard.

mod arithmetic;
mod batches;
mod guard;
mod prime;

use self::arithmetic::OnLanes;
pub use self::arithmetic::{Arithmetic, emulated};
pub use self::batches::Batches;
pub use self::guard::MAX_STACK;
pub use self::prime::{Prime, layouts};
use crate::Backend;
use crate::lanes::Emulated;
use crate::words::Portable;

/// Work that can run on any back end.
pub trait Job {
    /// What it gives.
    type Output;

    /// Whether it asks its back end for a field. If not, it is compiled only once.
    const USES_FIELD: bool = true;

    /// How many bytes of stack it may leave secrets in, at most [`MAX_STACK`]. `cargo xtask leaks
    /// stack` checks each scheme's figure.
    fn stack<A: Arithmetic>(&self) -> usize;

    /// Does the work, in the fields that it takes from `arithmetic`.
    fn run<A: Arithmetic>(self, arithmetic: A) -> Self::Output;
}

/// Runs `job` on the current back end. The CPU is in its constant-time mode meanwhile, if it has one,
/// and the job's stack is wiped afterwards, even if the job unwinds.
pub fn run<J: Job>(job: J) -> J::Output {
    const DETECTED: &str = "only a supported back end can be selected";
    if const { !J::USES_FIELD } {
        return run_on(job, Portable);
    }
    let backend = Backend::current();
    backend.record_run();
    match backend {
        Backend::Portable => run_on(job, Portable),
        #[cfg(target_arch = "x86_64")]
        Backend::Adx => run_on(job, crate::words::Adx::detect().expect(DETECTED)),
        #[cfg(target_arch = "x86_64")]
        Backend::Ifma => run_on(job, OnLanes(crate::lanes::Ifma::detect().expect(DETECTED))),
        #[cfg(not(target_arch = "x86_64"))]
        Backend::Adx | Backend::Ifma => unreachable!("{DETECTED}"),
        Backend::Emulated => run_on(job, OnLanes(Emulated)),
    }
}

/// Secret work that needs none of these fields, such as X25519 or a key derivation.
pub struct WithoutField<W> {
    /// As [`Job::stack`].
    pub stack: usize,
    /// The work.
    pub work: W,
}

impl<R, W: FnOnce() -> R> Job for WithoutField<W> {
    type Output = R;
    const USES_FIELD: bool = false;

    fn stack<A: Arithmetic>(&self) -> usize {
        self.stack
    }

    fn run<A: Arithmetic>(self, _: A) -> R {
        (self.work)()
    }
}

#[inline(always)]
fn run_on<J: Job, A: Arithmetic>(job: J, arithmetic: A) -> J::Output {
    /// Out of line, so that the job's frames lie below the guard's and are among those wiped.
    #[inline(never)]
    fn in_own_frame<J: Job, A: Arithmetic>(job: J, arithmetic: A) -> J::Output {
        job.run(arithmetic)
    }
    let _guard = guard::Guard::enter(job.stack::<A>());
    in_own_frame(job, arithmetic)
}
