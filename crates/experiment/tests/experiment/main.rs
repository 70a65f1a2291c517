//! The experiment, from saved CPU times.

mod design;
mod files;
mod model;
mod outputs;

use std::ops::ControlFlow::Continue;

use isokex_experiment::{Arm, Cost, Costs, Design, Profile, Results, Simulation, Size, Source};
use serde_json::Value;

const CPU_TIMES: &str = include_str!("../fixtures/cpu-times.toml");
const PROFILE: &str = include_str!("../fixtures/profile.toml");

fn cost(group: &str) -> Cost {
    Costs::from_toml(CPU_TIMES).unwrap().0[group]
}

fn design(groups: &[&str], size: Size) -> Design {
    let arms = groups.iter().map(|&group| Arm { group: group.into(), weight: 1.0 });
    Design { arms: arms.collect(), size, seed: 1 }
}

fn simulation(design: &Design, profile: Profile) -> Simulation<'_> {
    let costs = design.arms.iter().map(|arm| cost(&arm.group)).collect();
    Simulation { design, profile, costs, limit_ms: 120e3 }
}

fn results<'a>(simulation: &'a Simulation) -> Results<'a> {
    let tally = simulation.run(|_| Continue(()));
    Results { design: simulation.design, source: Source::Simulated(simulation), tally }
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let value = value.as_f64().unwrap();
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
