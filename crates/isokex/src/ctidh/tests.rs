use alloc::vec;

use isokex_field::audit::{Bounds, Limits};
use isokex_field::{Modulus, PrimeField, PrimeJob, run_fp};
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update};

use super::parameters::{
    CTIDH_511, CTIDH_512, CTIDH_1024, CTIDH_2048, P511, P1020, P2047, Parameters,
};
use super::walk::Walk;
use super::{Acting, Validating, wire};

fn seeded() -> Shake256Reader {
    Shake256::default().chain(b"ctidh tests").finalize_xof()
}

#[test]
fn no_lazy_sum_can_overflow() {
    fn check<M: Modulus>(parameters: &'static Parameters) {
        let (f, secret, bytes) = (
            Bounds(Limits::of_fp::<M>()),
            &vec![0; parameters.primes.len()],
            &mut vec![0; M::BYTES],
        );
        Acting { parameters, secret, bytes, random: &mut seeded() }.run(f);
        assert!(Validating { bytes, order: bytes, random: seeded() }.run(f).is_err());
    }
    check::<P511>(&CTIDH_511);
    check::<P511>(&CTIDH_512);
    check::<P1020>(&CTIDH_1024);
    check::<P2047>(&CTIDH_2048);
}

/// Counts the successes of batch 0 in rounds in which only the first `batches` are unfinished.
struct Successes {
    secret: [u8; 74],
    batches: usize,
    rounds: u32,
}

impl PrimeJob for Successes {
    type Output = u32;

    fn run<F: PrimeField>(self, f: F) -> u32 {
        let (random, curve) = (&mut seeded(), wire::decode(f, &[0; 64]));
        let mut count = 0;
        for _ in 0..self.rounds {
            let mut walk = Walk::new(f, &CTIDH_512, &self.secret, curve.clone(), random);
            walk.left[self.batches..].fill(0);
            walk.round();
            count += u32::from(CTIDH_512.batches[0].bound - walk.left[0]);
        }
        count
    }
}

/// The first batch holds 3 and 5, whose own rates of 2/3 and 4/5 differ the most. Its tiny orders are
/// also the ones that make addition chains fail.
#[test]
fn the_success_rate_does_not_depend_on_the_prime() {
    const ROUNDS: u32 = 1500;
    for ([three, five], batches) in [([1, 0], 1), ([0, 1], 1), ([0, -1], 2), ([0, 0], 2)] {
        let mut secret = [0; 74];
        secret[..3].copy_from_slice(&[three, five, 1].map(i8::cast_unsigned));
        let count = run_fp::<P511, _>(Successes { secret, batches, rounds: ROUNDS });
        // The standard deviation is 18. Without the coin, 5 would succeed 200 times more often.
        assert!(count.abs_diff(2 * ROUNDS / 3) < 60, "{count} successes for {:?}", &secret[..2]);
    }
}
