//! Ways to compute an isogeny of degree l^n, after De Feo, Jao and Plut, "Towards quantum-resistant
//! cryptosystems from supersingular elliptic curve isogenies".
//!
//! The search in `isokex-curve` keeps to the few saved points that a real walk has room for, so it is
//! not the optimum of the textbook for every pair of costs. The one here has no such bound.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

/// The prices of the two moves, in any one unit.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Multiplying a point by the degree.
    pub multiply: f64,
    /// Pushing a point through one step.
    pub push: f64,
}

/// The two naive strategies and an optimal one.
pub struct Strategies {
    /// The number of steps.
    pub steps: usize,
    /// The prices.
    pub costs: Costs,
    /// Multiplication-based, isogeny-based and optimal.
    pub all: [Strategy; 3],
}

/// A tree in the triangle that reaches every point of its bottom row.
pub struct Strategy {
    /// What it is called.
    pub name: &'static str,
    /// As in SIKE's specification: how often to multiply after each time that a point is saved.
    pub splits: Vec<usize>,
    /// How many times it multiplies a point by the degree.
    pub multiplications: usize,
    /// How many times it pushes a point through a step.
    pub pushes: usize,
    /// The price of both.
    pub cost: f64,
    pub(crate) forks: Vec<Fork>,
}

/// A saved point, and the two straight runs that leave it.
pub(crate) struct Fork {
    /// Its place: the multiplications and pushes that lead to it from the top.
    pub(crate) at: (usize, usize),
    pub(crate) multiplications: usize,
    pub(crate) pushes: usize,
}

impl Strategies {
    /// Takes time quadratic in `steps`.
    pub fn new(steps: i64, costs: Costs) -> Result<Self> {
        let (least, most) = STEPS.into_inner();
        ensure!(STEPS.contains(&steps), "the number of steps must be from {least} to {most}");
        for (cost, name) in [(costs.multiply, "a multiplication"), (costs.push, "a push")] {
            let (least, most) = COSTS.into_inner();
            ensure!(COSTS.contains(&cost), "the cost of {name} must be from {least} to {most}");
        }
        // The range holds -0 too, which would print with its sign.
        let costs = Costs { multiply: costs.multiply.abs(), push: costs.push.abs() };
        let steps = steps as usize;
        // best[n]: the least cost of n steps, and the number of multiplications that it starts with.
        let mut best = vec![(0.0, 0); 2];
        for n in 2..=steps {
            let splits = (1..n).map(|k| {
                let moves = k as f64 * costs.multiply + (n - k) as f64 * costs.push;
                (best[n - k].0 + best[k].0 + moves, k)
            });
            best.extend(splits.min_by(|a: &(f64, _), b| a.0.total_cmp(&b.0)));
        }
        let all = [
            Strategy::new("Multiplication-based", steps, costs, |n| n - 1),
            Strategy::new("Isogeny-based", steps, costs, |_| 1),
            Strategy::new("Optimal", steps, costs, |n| best[n].1),
        ];
        Ok(Self { steps, costs, all })
    }
}

impl Strategy {
    /// The cost, without the noise of binary fractions.
    pub(crate) fn rounded_cost(&self) -> f64 {
        format!("{:.13e}", self.cost).parse().unwrap_or(self.cost)
    }

    fn new(name: &'static str, steps: usize, costs: Costs, split: impl Fn(usize) -> usize) -> Self {
        let (mut forks, mut pending) = (Vec::new(), vec![(0, 0, steps)]);
        while let Some((left, right, n)) = pending.pop() {
            if n > 1 {
                let k = split(n);
                forks.push(Fork { at: (left, right), multiplications: k, pushes: n - k });
                pending.extend([(left, right + n - k, k), (left + k, right, n - k)]);
            }
        }
        let splits = Vec::from_iter(forks.iter().map(|fork| fork.multiplications));
        let multiplications: usize = splits.iter().sum();
        let pushes: usize = forks.iter().map(|fork| fork.pushes).sum();
        let cost = multiplications as f64 * costs.multiply + pushes as f64 * costs.push;
        Self { name, splits, multiplications, pushes, cost, forks }
    }
}

const STEPS: RangeInclusive<i64> = 1..=1000;
const COSTS: RangeInclusive<f64> = 0.0..=1e9;
