//! The unit tests' stand-ins for the field's dispatch. They need no fast back end, and compiling all of
//! them a second time would take minutes.

use isokex_field::{Job, Modulus, QuadraticJob, portable_fp2};

pub(crate) fn run_fp2<M: Modulus>(job: &mut impl Job, count: usize) {
    (0..count).for_each(|item| job.run(portable_fp2::<M>(), item..item + 1));
}

pub(crate) fn run_quadratic<M: Modulus>(job: &mut impl QuadraticJob) {
    job.run(portable_fp2::<M>());
}
