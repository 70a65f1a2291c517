//! Everything that is checked of one core in simulation.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isokex_hw_driver::map::{self, Command};
use isokex_hw_driver::{Bus, Core, Prime, Side};
use isokex_microcode::Config;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::kat::{self, Exchange};
use super::rtl::{Model, Pair};
use super::{CoreArgs, MULTIPLIERS, bus, four_state, say, tools, units};
use crate::tool;

/// Check a core: lint, unknown bits, units, bus, official records, constant time, rejection, bare isogenies and the wipe
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    core: CoreArgs,

    /// How many official records to regenerate on the RTL
    #[arg(long, default_value = "1", value_parser = PossibleValuesParser::new(["1", "10", "100"]).try_map(|n| n.parse::<usize>()))]
    records: usize,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let config = args.core.config();
    step("lint", || lint(config))?;
    step("unknowns", || four_state::check(config))?;
    step("units", || units::check(config.prime))?;
    let model = &Model::build(config)?;
    step("bus", || bus::check(model))?;
    step("records", || {
        let cycles = kat::regenerate(config.prime, args.records, || model.start())?;
        Ok(format!("{} official, in {cycles:?} cycles as on the interpreter", args.records))
    })?;
    step("traces", || check_traces(model))?;
    step("isogenies", || check_isogenies(model))?;
    step("wipe", || check_wipe(model))
}

fn step(name: &str, check: impl FnOnce() -> Result<String>) -> Result<()> {
    let start = Instant::now();
    let summary = check().with_context(|| format!("the check of the {name} fails"))?;
    say(format!("{name:<10} {:>5.1} s  {summary}", start.elapsed().as_secs_f64()))
}

fn lint(chosen: Config) -> Result<String> {
    let mut configs = vec![chosen];
    configs.extend(Prime::ALL.into_iter().flat_map(|p| MULTIPLIERS.map(|m| Config::new(p, m))));
    configs
        .extend([1, Config::MAX_MULTIPLIERS].map(|multipliers| Config { multipliers, ..chosen }));
    for &config in &configs {
        let mut verilator = tools::verilator()?;
        verilator.args(["--lint-only", "-Wall", "--top-module", "sike_core"]);
        verilator.args(tools::parameters(config).map(|(name, value)| format!("-G{name}={value}")));
        tool::output(verilator.args(tools::sources()?))?;
    }
    Ok("no warning for any prime or multiplier".into())
}

/// Random keys against extreme ones, and honest ciphertexts against corrupted ones.
fn check_traces(model: &Model) -> Result<String> {
    let (mut core, mut rng) = (Core::new(model.start()?)?, ChaCha8Rng::seed_from_u64(5));
    let (mut runs, mut last) = (Vec::new(), None);
    for filling in [Some(0x00), Some(0xff), None] {
        let mut traces = Vec::new();
        let fill = |bytes: &mut [u8]| match filling {
            Some(byte) => bytes.fill(byte),
            None => rng.fill_bytes(bytes),
        };
        let made =
            Exchange::new(&mut core, fill, |bus| bus.trace().map(|trace| traces.push(trace)))?;
        let (shared, cycles) = kat::decap(&mut core, &made.secret_key, &made.ciphertext)?;
        ensure!(shared == made.shared, "decapsulation gives another secret");
        runs.push((traces, core.bus.trace()?, cycles));
        last = Some(made);
    }
    ensure!(runs.iter().all(|run| *run == runs[0]), "a trace depends on the key");
    let (traces, honest_trace, honest_cycles) = &runs[0];
    ensure!(
        traces[1][0] != honest_trace[0] && traces[1][1] != honest_trace[1],
        "traces see nothing"
    );

    let Exchange { secret_key, ciphertext, .. } = last.context("there were runs")?;
    let (prime, len) = (core.prime(), ciphertext.len());
    let flipped = [rng.next_u32() as usize % prime.public_len(), len - 1].map(|position| {
        let mut flipped = ciphertext.clone();
        flipped[position] ^= 1;
        flipped
    });
    for corrupted in flipped.into_iter().chain([vec![0; len], vec![0xff; len]]) {
        let (shared, cycles) = kat::decap(&mut core, &secret_key, &corrupted)?;
        ensure!(
            shared == kat::rejection_secret(prime, &secret_key, &corrupted),
            "a wrong rejection secret"
        );
        ensure!(
            (core.bus.trace()?, cycles) == (*honest_trace, *honest_cycles),
            "a rejection shows"
        );
    }
    Ok("the same cycles and addresses for 3 keys and for 4 rejected ciphertexts".into())
}

fn check_isogenies(model: &Model) -> Result<String> {
    let (mut core, mut rng) = (Core::new(model.start()?)?, ChaCha8Rng::seed_from_u64(6));
    let (prime, sides) = (core.prime(), [Side::Twos, Side::Threes]);
    let mut keys = sides.map(|side| vec![0; prime.scalar_len(side)]);
    let mut points = sides.map(|_| vec![0; prime.public_len()]);
    let mut invariants = sides.map(|_| vec![0; prime.element_len()]);
    for (own, side) in sides.into_iter().enumerate() {
        rng.fill_bytes(&mut keys[own]);
        core.public_key(side, &keys[own], &mut points[own])?;
    }
    for (own, side) in sides.into_iter().enumerate() {
        core.isogeny(side, &keys[own], &points[1 - own], &mut invariants[own])?;
    }
    ensure!(invariants[0] == invariants[1], "the sides disagree");
    ensure!(invariants[0].iter().any(|&byte| byte != 0), "the j-invariant is zero");
    Ok("both sides of SIDH reach one j-invariant".into())
}

/// Two histories that differ in their secrets must end in the same bits, pipelines included.
fn check_wipe(model: &Model) -> Result<String> {
    let wipe = |core: &mut Core<Pair>| Ok(core.wipe().map(drop)?);
    ensure!(forgets(model, wipe)?, "a secret survives a wipe");
    let interrupt = |core: &mut Core<Pair>| {
        core.bus.write(map::COMMAND, Command::Decap as u32)?;
        core.bus.tick(80_000)?;
        core.bus.reset()?;
        Ok(core.bus.pause()?)
    };
    ensure!(forgets(model, interrupt)?, "a secret survives a reset");

    // A planted leak: sums in the place of the products that flush the multipliers. A single multiplier
    // is flushed anyway, by the product that sets up the constants.
    let mut leaky = model.clone();
    for word in leaky.program.words.iter_mut().filter(|word| **word >> 8 == 0x601_0000) {
        *word = *word & 0xffff_ffff | 1 << 32;
    }
    let is_caught = model.program.config.multipliers == 1 || !forgets(&leaky, wipe)?;
    ensure!(is_caught, "a secret that was left in a multiplier goes unseen");
    Ok("no bit of the core depends on earlier secrets after a wipe or a reset".into())
}

fn forgets(model: &Model, end: impl Fn(&mut Core<Pair>) -> Result<()>) -> Result<bool> {
    let mut core = Core::new(model.start()?)?;
    let prime = core.prime();
    let mut state_after = |byte| {
        // This also gives the turn back to the first multiplier.
        core.bus.reset()?;
        kat::decap(
            &mut core,
            &vec![byte; prime.secret_len()],
            &vec![byte; prime.ciphertext_len()],
        )?;
        end(&mut core)?;
        core.bus.state()
    };
    Ok(state_after(0x3c)? == state_after(0xd1)?)
}
