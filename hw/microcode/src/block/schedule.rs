//! List scheduling: in each cycle, issue the ready node with the longest path behind it.
//!
//! A greedy choice can leave a multiplier idle later, so the priorities are also tried with seeded noise,
//! and the shortest schedule wins.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::Config;
use crate::config::ADDER_LATENCY;
use crate::isa::Op;

/// A node, as the scheduler sees it.
pub(super) struct Task {
    pub(super) op: Op,
    /// Earlier tasks whose results must be there before this one is issued.
    pub(super) after: Vec<usize>,
}

/// The cycle in which each task is issued.
pub(super) fn schedule(config: Config, tasks: &[Task]) -> Vec<u32> {
    let mut followers = vec![Vec::new(); tasks.len()];
    let mut paths: Vec<_> = tasks.iter().map(|task| latency(config, task.op)).collect();
    for (index, task) in tasks.iter().enumerate().rev() {
        for &earlier in &task.after {
            followers[earlier].push(index);
            paths[earlier] = paths[earlier].max(latency(config, tasks[earlier].op) + paths[index]);
        }
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let attempts = (0..ATTEMPTS).map(|attempt| {
        let noise = 1 + attempt % 8 * config.latency() / 3;
        let priorities: Vec<_> = paths.iter().map(|path| path + rng.next_u32() % noise).collect();
        issue_greedily(config, tasks, &followers, &priorities)
    });
    attempts.min_by_key(|issues| end(config, tasks, issues)).expect("there are attempts")
}

/// The first cycle in which every result can be read.
pub(super) fn end(config: Config, tasks: &[Task], issues: &[u32]) -> u32 {
    let ready = tasks.iter().zip(issues).map(|(task, issue)| issue + latency(config, task.op));
    ready.max().unwrap_or(0)
}

pub(super) fn latency(config: Config, op: Op) -> u32 {
    if op == Op::Multiply { config.latency() } else { ADDER_LATENCY }
}

const ATTEMPTS: u32 = 256;

fn issue_greedily(
    config: Config,
    tasks: &[Task],
    followers: &[Vec<usize>],
    priorities: &[u32],
) -> Vec<u32> {
    let mut missing: Vec<_> = tasks.iter().map(|task| task.after.len()).collect();
    let mut candidates: Vec<_> = (0..tasks.len()).filter(|&i| missing[i] == 0).collect();
    let (mut earliest, mut issues) = (vec![0; tasks.len()], vec![0; tasks.len()]);
    // Multipliers take turns, and the register file takes one result in a cycle.
    let (mut free_at, mut results) = (vec![0; config.multipliers], BTreeSet::new());
    let mut cycle = 0;
    while !candidates.is_empty() {
        let possible = |i: usize| match tasks[i].op {
            Op::Multiply => earliest[i].max(free_at[0]),
            _ => earliest[i],
        };
        cycle = candidates.iter().map(|&i| possible(i)).min().unwrap_or(0).max(cycle);
        let fitting = candidates.iter().copied().filter(|&i| {
            possible(i) <= cycle && !results.contains(&(cycle + latency(config, tasks[i].op)))
        });
        if let Some(chosen) = fitting.max_by_key(|&i| priorities[i]) {
            let ready = cycle + latency(config, tasks[chosen].op);
            issues[chosen] = cycle;
            results.insert(ready);
            if tasks[chosen].op == Op::Multiply {
                free_at[0] = cycle + config.interval();
                free_at.rotate_left(1);
            }
            candidates.retain(|&i| i != chosen);
            for &follower in &followers[chosen] {
                earliest[follower] = earliest[follower].max(ready);
                missing[follower] -= 1;
                if missing[follower] == 0 {
                    candidates.push(follower);
                }
            }
        }
        cycle += 1;
    }
    issues
}
