//! The work of the vector multiplier: how many instructions a job needs, how full their lanes are, and
//! how fast the CPU could issue them.

use crate::lanes::count_instructions;

/// The IFMA instructions of a job. The counts do not depend on the machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multiplications {
    /// How many were issued.
    pub instructions: u64,
    /// The share of their lanes that worked on a wanted product, from 0 to 1.
    pub lanes_used: f64,
}

impl Multiplications {
    /// Counts what the emulated back end does, in all threads, while `work` runs.
    pub fn count(work: impl FnOnce()) -> Self {
        let (instructions, lanes_used) = count_instructions(work);
        Self { instructions, lanes_used }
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
