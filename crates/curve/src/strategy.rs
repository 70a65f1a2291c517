//! Optimal strategies, after De Feo, Jao and Plut, "Towards quantum-resistant cryptosystems from
//! supersingular elliptic curve isogenies" (<https://eprint.iacr.org/2011/506>).
//!
//! A strategy for n steps is n - 1 numbers, as in SIKE's specification. While the current point does
//! not generate the kernel of one step, the walk saves it and multiplies it by the degree as many
//! times as the next number says. Then it takes the step, maps every saved point, and resumes from
//! the one saved last.

use alloc::vec;
use alloc::vec::Vec;

use isokex_field::Field;

use crate::{Curve, Degree, Point};

/// The most points that a strategy between curves may have saved at once.
pub const MAX_SAVED: usize = 11;

/// What a walk with room for `POINTS - 1` saved points pays, in any one unit.
#[derive(Clone, Copy, Debug)]
pub struct Costs<const POINTS: usize = { MAX_SAVED + 1 }> {
    /// For one multiplication by the degree.
    pub multiply: u64,
    /// For the images of 0, 1, 2, ... points under one step. Points that share lanes cost less.
    pub evaluate: [u64; POINTS],
}

impl Costs {
    /// Runs the formulas on `f`. `meter` gives the cost of the work done on `f` since it was last called.
    pub fn measure<F: Field>(f: F, degree: impl Degree, mut meter: impl FnMut() -> u64) -> Self {
        let mut curve = Curve::new(f, f.constant(2), f.constant(1));
        let mut points: [_; MAX_SAVED] = core::array::repeat(Point::affine(f, f.constant(2)));
        let isogeny = degree.isogeny(f, &mut curve, &points[0]);
        meter();
        degree.multiply(f, &curve, &points[0]);
        let multiply = meter();
        let evaluate = core::array::from_fn(|count| {
            degree.evaluate(f, &isogeny, &mut points[..count]);
            meter()
        });
        Self { multiply, evaluate }
    }
}

impl<const POINTS: usize> Costs<POINTS> {
    /// The cheapest strategy for `steps` steps, at least one. It takes time quadratic in `steps`.
    pub fn optimal(&self, steps: usize) -> Vec<u16> {
        // best[saved][n]: the cost and first entry for n steps with `saved` points waiting below.
        let mut best = vec![vec![(u64::MAX, 0); steps + 1]; POINTS + 1];
        for saved in (0..POINTS).rev() {
            best[saved][1].0 = self.evaluate[saved];
            for n in 2..=steps {
                let splits = (1..n).map(|k| {
                    let parts = best[saved + 1][n - k].0.saturating_add(best[saved][k].0);
                    (parts.saturating_add(k as u64 * self.multiply), k)
                });
                best[saved][n] = splits.min().expect("n is at least 2");
            }
        }
        let (mut strategy, mut pending) = (Vec::new(), vec![(0, steps)]);
        while let Some((saved, n)) = pending.pop() {
            if n > 1 {
                let k = best[saved][n].1;
                strategy.push(u16::try_from(k).expect("a walk has fewer than 65536 steps"));
                pending.extend([(saved, k), (saved + 1, n - k)]);
            }
        }
        strategy
    }
}
