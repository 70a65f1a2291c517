//! The work of the vector multiplier: how many instructions a job needs, how full their lanes are, and
//! how fast the CPU could issue them.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};

/// The IFMA instructions of a job. The counts do not depend on the machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multiplications {
    /// How many were issued.
    pub instructions: u64,
    /// The share of their lanes that worked on a wanted product, from 0 to 1.
    pub lanes_used: f64,
}

/// A whole instruction, in units that every share of lanes and terms divides.
const WHOLE: u64 = 3360;

static COUNTING: AtomicBool = AtomicBool::new(false);
static SHARE: AtomicU64 = AtomicU64::new(WHOLE);
static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);
static USED: AtomicU64 = AtomicU64::new(0);

impl Multiplications {
    /// Counts what the emulated back end does, in all threads, while `work` runs.
    pub fn count(work: impl FnOnce()) -> Self {
        COUNTING.store(true, Relaxed);
        work();
        COUNTING.store(false, Relaxed);
        let [instructions, used] = [&INSTRUCTIONS, &USED].map(|count| count.swap(0, Relaxed));
        Self { instructions, lanes_used: used as f64 / (WHOLE * instructions.max(1)) as f64 }
    }

    /// Issues IFMA instructions that do not wait for each other, and returns how many. Timing this
    /// gives the multiplier's peak. On a CPU without IFMA it returns zero.
    pub fn issue_at_peak() -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Some(s) = crate::lanes::Ifma::detect() {
            use core::hint::black_box;

            use crate::lanes::{Lanes, Vector};
            const TURNS: u64 = 100_000;
            return kernel!(s, {
                let (mut sums, factor) = black_box(([Vector::ZERO; 16], s.splat(3)));
                for _ in 0..TURNS {
                    for sum in &mut sums {
                        *sum = s.mul_low(*sum, *sum, factor);
                    }
                }
                TURNS * black_box(sums).len() as u64
            });
        }
        0
    }
}

pub(crate) fn note_share(used: usize, of: usize) {
    if COUNTING.load(Relaxed) {
        SHARE.store(WHOLE * used as u64 / of as u64, Relaxed);
    }
}

pub(crate) fn note_instruction() {
    if COUNTING.load(Relaxed) {
        INSTRUCTIONS.fetch_add(1, Relaxed);
        USED.fetch_add(SHARE.load(Relaxed), Relaxed);
    }
}
