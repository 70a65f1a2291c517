//! Internal to isokex, with no stable interface: constant-time arithmetic in Fp and Fp2.
//!
//! A formula is written once against [`Field`]. A prime is declared with [`modulus!`], and
//! [`run_fp2`] or [`run_fp`] hands a job the fastest field that this CPU offers for it. The radix and the
//! bounds of each back end are derived in `docs/arithmetic.md`.
#![no_std]
#![allow(unsafe_code, reason = "assembly and vector instructions live here and nowhere else")]
#![allow(clippy::needless_range_loop, reason = "kernels index several arrays by one limb number")]

#[macro_use]
mod macros;

pub mod audit;
pub mod taint;

mod backend;
mod dispatch;
mod divsteps;
mod field;
mod integer;
mod lanes;
mod lockstep;
mod mersenne;
mod modulus;
mod place;
mod prime_field;
mod quadratic_field;
mod runtime;
mod words;

pub use backend::{Backend, BackendError};
pub use dispatch::{
    Job, MAX_LANES, MersenneJob, PrimeJob, QuadraticJob, portable_fp2, portable_mersenne, run_fp,
    run_fp2, run_mersenne, run_quadratic, wiping_stack,
};
pub use field::{Codec, Field, Layout, Term};
pub use integer::is_reduced_vartime;
pub use lockstep::Lockstep;
pub use mersenne::{MersenneField, store_mersenne};
pub use modulus::{Array, Form, Modulus, Natural};
pub use prime_field::{MAX_TERMS, PrimeField};
pub use quadratic_field::QuadraticField;
pub use runtime::{MAX_RUNTIME_BITS, run_fp2_modulo};
