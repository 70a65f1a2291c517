//! Multiplies once in the field of each long prime, so that `cargo xtask portable multiply` finds every
//! kernel in one small program.

#[allow(dead_code, reason = "2^127 - 1 has no Montgomery kernel")]
#[path = "../tests/properties/primes.rs"]
mod primes;

use std::hint::black_box;

use isokex_field::{Field, Modulus, PrimeField, PrimeJob, portable_fp2, run_fp};

use self::primes::*;

fn main() {
    for run in [fp2::<P434>, fp2::<P503>, fp2::<P610>, fp2::<P747>, fp2::<P751>] {
        run();
    }
    run_fp::<P511, _>(Multiply);
    run_fp::<P1020, _>(Multiply);
    run_fp::<P2047, _>(Multiply);
}

fn fp2<M: Modulus>() {
    multiply(portable_fp2::<M>());
}

fn multiply(f: impl Field) {
    let a = black_box(f.constant(3));
    black_box(f.mul(&a, &f.square(&a)));
}

struct Multiply;

impl PrimeJob for Multiply {
    type Output = ();

    fn run<F: PrimeField>(self, f: F) {
        multiply(f);
    }
}
