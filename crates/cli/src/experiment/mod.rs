//! `isokex experiment`: which key exchange makes the handshake faster?

mod args;
mod live;
mod model;
mod output;

use anyhow::{Result, ensure};
use isokex_experiment::{Design, Link, Profile, Results, Source};
use isokex_tls::Group;

pub(crate) use self::args::Args;
use self::live::Live;
use self::output::Csv;
use crate::network::Address;
use crate::tls;
use crate::work;

pub(crate) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    let (design, groups) = args.design()?;
    output::check(args)?;
    let Some(address) = &args.live.target else { return simulate(args, &design, &groups) };
    groups.iter().try_for_each(|group| tls::check_allowed(group, allow_broken))?;
    connect(args, address, &design, &groups)
}

fn simulate(args: &Args, design: &Design, groups: &[&Group]) -> Result<()> {
    let simulation = model::simulation(&args.model, design, groups, args.timeout)?;
    let mut csv = Csv::open(&args.output, design)?;
    let bar = work::progress("simulating", design.most_slots() as usize);
    let tally = simulation.run(|sample| {
        bar.inc(1);
        csv.write(sample)
    })?;
    drop(bar);
    csv.flush()?;
    let results = Results { design, source: Source::Simulated(&simulation), tally };
    output::deliver(args, &results, || results.plots(&simulation))
}

fn connect(args: &Args, address: &Address, design: &Design, groups: &[&Group]) -> Result<()> {
    let (tally, stopped) = tls::on_network(async {
        let live = Live::new(&args.live, address, groups, args.timeout).await?;
        // An earlier run's rows stay until this run has measured a handshake, which a wrong --ca prevents.
        let open = || Csv::open(&args.output, design);
        let is_new = !args.output.csv.as_ref().is_some_and(|path| path.is_file());
        let (mut csv, mut unwritten) = (is_new.then(open).transpose()?, Vec::new());
        live.run(design, |sample| {
            let failed = sample.outcome.is_err();
            unwritten.push(sample);
            let csv = match &mut csv {
                Some(csv) => csv,
                None if failed => return Ok(()),
                unopened => unopened.insert(open()?),
            };
            unwritten.drain(..).try_for_each(|sample| csv.write(&sample))?;
            csv.flush()
        })
        .await
    })?;
    let target = &address.to_string();
    let source = Source::Live { target, echo_required: !args.live.any_server, stopped };
    let results = Results { design, source, tally };
    output::deliver(args, &results, || {
        let profile = Profile::of_link(Link::with_rtt(results.connect_ms().unwrap_or(0.0)));
        results.plots(&model::of(design, profile, &model::measure(groups)?, None))
    })?;
    ensure!(results.tally.successes() > 0, "no handshake with {address} was measured");
    Ok(())
}
