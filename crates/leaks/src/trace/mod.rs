//! Runs this program under ptrace with different secrets, and compares what it does.
//!
//! Some values are public though they come from secrets, and code may branch on them. The library marks
//! each with `declassify`, and there the later runs are given the first run's value. Their results are
//! then nonsense, but they must take the first run's path: any difference comes from a secret.

mod code;
mod planted;
mod tracer;

use anyhow::{Context, Result, bail, ensure};
use isokex::Backend;
use nix::sys::{ptrace, signal};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use self::code::Code;
use self::tracer::{Event, Public, Watch};
use crate::{Verdicts, operations};

pub(crate) fn steps(names: &[&str]) -> Result<()> {
    if !Backend::Ifma.is_supported() {
        println!("skipped: this CPU cannot run the ifma back end");
        return Ok(());
    }
    check(Watch::Vectors, &[Backend::Ifma], names, &[planted::BRANCH, planted::ADDRESS])
}

pub(crate) fn divisions(names: &[&str]) -> Result<()> {
    let backends = Vec::from_iter(operations::backends());
    check(Watch::Divisions, &backends, names, &[planted::DIVISION])
}

/// What one traced process does.
#[derive(clap::Args)]
pub(crate) struct Subject {
    backend: Backend,
    name: String,
    seed: u8,
}

impl Subject {
    pub(crate) fn run(&self) -> Result<()> {
        self.backend.select()?;
        let operations = match planted::operation(&self.name) {
            Some(operation) => vec![("planted", operation)],
            None => operations::of(&self.name)?,
        };
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed.into());
        ptrace::traceme()?;
        signal::raise(signal::SIGSTOP)?;
        operations.iter().for_each(|(_, operation)| operation(&mut rng));
        Ok(())
    }
}

/// A branch on one bit goes the same way under all of these once in 128 times. Each has one digit, so
/// that the arguments, and with them the stack, lie at the same addresses.
const SEEDS: [u8; 8] = [1, 2, 3, 4, 5, 6, 7, 8];

fn check(watch: Watch, backends: &[Backend], names: &[&str], leaks: &[&str]) -> Result<()> {
    let (code, mut verdicts) = (Code::of_this_program()?, Verdicts::default());
    for &backend in backends {
        for name in names {
            let verdict = compare(&code, watch, backend, name)?.map_err(anyhow::Error::msg);
            verdicts.add(&format!("{backend} {name}"), verdict);
        }
    }
    for name in leaks {
        let caught = compare(&code, watch, Backend::best(), name)?.err();
        verdicts.add(name, caught.map(|leak| format!("caught: {leak}")).context("not caught"));
    }
    verdicts.finish()
}

/// A summary of what was the same, or the first difference.
fn compare(
    code: &Code,
    watch: Watch,
    backend: Backend,
    name: &str,
) -> Result<Result<String, String>> {
    let (mut public, mut first) = (Public::default(), Vec::new());
    // Many calls of each division are compared, so fewer secrets do.
    for seed in SEEDS.into_iter().take(if watch == Watch::Vectors { SEEDS.len() } else { 3 }) {
        let subject = Subject { backend, name: name.into(), seed };
        let (events, ending) = tracer::run(code, watch, &subject, &mut public)?;
        if seed == SEEDS[0] {
            ensure!(ending.is_none(), "{name}: {}", ending.unwrap_or_default());
            first = events;
            continue;
        }
        let same = first.iter().zip(&events).take_while(|(a, b)| a == b).count();
        match (first.get(same), events.get(same), ending) {
            (None, None, None) => {}
            (Some(a), Some(b), _) if a.at == b.at => {
                return Ok(Err(format!(
                    "a secret is in an operand or address at {}",
                    code.place(a.at)
                )));
            }
            (_, _, ending) => {
                let Some(last) = first[..same].last().or(first.first()).or(events.first()) else {
                    bail!("{name}: {}", ending.unwrap_or_default());
                };
                return Ok(Err(format!("the paths part after {}", code.place(last.at))));
            }
        }
    }
    if first.is_empty() {
        return Ok(Ok("skipped: it reaches no such instruction".into()));
    }
    let mut sites = Vec::from_iter(first.iter().map(|&Event { at, .. }| at));
    sites.sort_unstable();
    sites.dedup();
    let unit = if watch == Watch::Vectors { "steps" } else { "divisions" };
    Ok(Ok(format!("the same {} {unit}, at {} instructions", first.len(), sites.len())))
}
