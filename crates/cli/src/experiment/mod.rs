//! `isokex experiment`: which key exchange makes the handshake faster?

mod args;
mod csv;
mod live;
mod model;
mod outputs;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use isokex_experiment::{Design, Link, Profile, Results, Source};
use isokex_tls::Group;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub(crate) use self::args::Args;
use self::live::Live;
use self::outputs::Outputs;
use crate::network::Address;
use crate::{tls, work};

pub(crate) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    let (design, groups) = args.design()?;
    let Some(address) = &args.live.target else { return simulate(args, &design, &groups) };
    groups.iter().try_for_each(|group| tls::check_allowed(group, allow_broken))?;
    connect(args, address, &design, &groups)
}

fn simulate(args: &Args, design: &Design, groups: &[&Group]) -> Result<()> {
    let mut outputs = Outputs::check(args, design)?;
    let (simulation, costs) = model::simulation(&args.model, design, groups, args.timeout)?;
    outputs.save_cpu_times(&costs)?;
    outputs.start_csv();

    // The first signal ends the run with the results so far, and a second one ends the program.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
    }
    let bar = work::progress("simulating", design.most_slots() as usize);
    let tally = simulation.run(|sample| {
        bar.inc(1);
        outputs.record(sample)?;
        match is_interrupted.load(Relaxed) {
            true => ControlFlow::Break("it was interrupted"),
            false => ControlFlow::Continue(()),
        }
    });
    drop(bar);
    let results = Results { design, source: Source::Simulated(&simulation), tally };
    outputs.deliver(&results, || results.plots(&simulation))
}

fn connect(args: &Args, address: &Address, design: &Design, groups: &[&Group]) -> Result<()> {
    let mut outputs = Outputs::check(args, design)?;
    let tally = tls::on_network(async {
        let live = Live::new(&args.live, address, groups, args.timeout).await?;
        live.run(design, |sample| outputs.record(sample)).await
    })?;
    let target = &address.to_string();
    let source = Source::Live { target, echo_required: !args.live.any_server };
    let results = Results { design, source, tally };
    outputs.deliver(&results, || {
        let profile = Profile::of_link(Link::with_rtt(results.connect_ms().unwrap_or(0.0)));
        results.plots(&model::of(design, profile, &model::measure(groups)?, None))
    })?;
    ensure!(results.tally.successes() > 0, "no handshake with {address} was measured");
    Ok(())
}
