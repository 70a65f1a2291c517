//! Multiplies once in the field of each long prime, so that `cargo xtask portable multiply` finds every
//! kernel in one small program.

use std::hint::black_box;

use isokex_field::{Arithmetic, Field, Portable};
use isokex_testing::primes::*;

fn main() {
    multiply(Portable.fp2::<P434>());
    multiply(Portable.fp2::<P503>());
    multiply(Portable.fp2::<P610>());
    multiply(Portable.fp2::<P747>());
    multiply(Portable.fp2::<P751>());
    multiply(Portable.fp::<P511>());
    multiply(Portable.fp::<P1020>());
    multiply(Portable.fp::<P2047>());
}

fn multiply(f: impl Field) {
    let a = black_box(f.constant(3));
    black_box(f.mul(&a, &f.square(&a)));
}
