//! What a simulation needs: the links, and each arm's bytes and CPU times.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use isokex_experiment::{BUILT_IN_PROFILES, Cost, Costs, Design, Link, Profile, Simulation};
use isokex_tls::Group;

use super::args::ModelArgs;
use crate::tls::{Loopback, list};
use crate::{Usage, input, key_text, work};

/// Also gives the bytes and CPU times that it read or measured.
pub(super) fn simulation<'a>(
    args: &ModelArgs,
    design: &'a Design,
    groups: &[&Group],
    timeout: Option<f64>,
) -> Result<(Simulation<'a>, Costs)> {
    let mut profile = match args.rtt {
        Some(rtt_ms) => Profile::of_link(link(args, Link::with_rtt(rtt_ms))),
        None => profile(args.profile.as_deref().unwrap_or("desktop".as_ref()))?,
    };
    profile.chain_bytes = args.chain_bytes.or(profile.chain_bytes);
    if let Some(factor) = args.client_slowdown {
        profile.set_client_slowdown(factor);
    }
    let costs = match &args.cpu_times {
        Some(path) => saved(path, groups)?,
        None => measure(groups)?,
    };
    Ok((of(design, profile, &costs, timeout), costs))
}

/// The timeout is in seconds. `costs` must have each arm's group.
pub(super) fn of<'a>(
    design: &'a Design,
    profile: Profile,
    costs: &Costs,
    timeout: Option<f64>,
) -> Simulation<'a> {
    let costs = design.arms.iter().map(|arm| costs.0[&arm.group]).collect();
    Simulation { design, profile, costs, limit_ms: 1e3 * timeout.unwrap_or(120.0) }
}

/// Each step's median over real handshakes. Not the best, because CTIDH's time is random.
pub(super) fn measure(groups: &[&Group]) -> Result<Costs> {
    const LEAST_RUNS: usize = 5;
    const LEAST_TIME: Duration = Duration::from_millis(100);
    let mut costs = Costs::default();
    for group in work::progress("timing handshakes", groups.len()).wrap_iter(groups.iter()) {
        let loopback = Loopback::new(group)?.participating();
        // The first one pays for cold caches.
        let mut cost = loopback.handshake()?.1;
        let (mut runs, started) = (Vec::new(), Instant::now());
        while runs.len() < LEAST_RUNS || started.elapsed() < LEAST_TIME {
            runs.push(loopback.handshake()?.1);
        }
        let mut median = |step: fn(&Cost) -> f64| {
            runs.sort_by(|a, b| step(a).total_cmp(&step(b)));
            step(&runs[runs.len() / 2])
        };
        cost.client_share_ms = median(|cost| cost.client_share_ms);
        cost.server_ms = median(|cost| cost.server_ms);
        cost.client_secret_ms = median(|cost| cost.client_secret_ms);
        cost.client_verify_ms = median(|cost| cost.client_verify_ms);
        costs.0.insert(group.name().into(), cost);
    }
    Ok(costs)
}

fn link(args: &ModelArgs, plain: Link) -> Link {
    Link {
        jitter_ms: args.jitter.unwrap_or(plain.jitter_ms),
        down_mbps: args.bandwidth.unwrap_or(plain.down_mbps),
        up_mbps: args.upload.or(args.bandwidth).unwrap_or(plain.up_mbps),
        loss: args.loss.unwrap_or(plain.loss),
        mss: args.mss.unwrap_or(plain.mss),
        ..plain
    }
}

fn profile(path: &Path) -> Result<Profile> {
    let built_in =
        BUILT_IN_PROFILES.iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name));
    if let Some((name, text)) = built_in {
        return Profile::from_toml(text, name);
    }
    let name = input::name(path);
    ensure!(
        input::is_standard(path) || path.try_exists().unwrap_or(true),
        Usage(format!(
            "{name} is neither a profile nor a file; give one of {}, or a TOML file's path",
            list(BUILT_IN_PROFILES.map(|(name, _)| name))
        ))
    );
    read_toml(path, |text| Profile::from_toml(text, &name))
}

fn saved(path: &Path, groups: &[&Group]) -> Result<Costs> {
    let costs = read_toml(path, Costs::from_toml)?;
    for group in groups {
        ensure!(
            costs.0.contains_key(group.name()),
            "{} has no [{group}]; leave that arm out, or make a file that has it with --save-cpu-times",
            input::name(path)
        );
    }
    Ok(costs)
}

fn read_toml<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    // Parsing TOML takes up to a hundred times its size in memory.
    const MAX_MIB: u64 = 1;
    // The parser's messages quote the file, whose lines may have any length.
    let shorten = |message: String| {
        let lines = message.trim_end().lines().take(20);
        Vec::from_iter(lines.map(|line| &line[..line.floor_char_boundary(300)])).join("\n")
    };
    parse(&input::read_text(path, MAX_MIB)?)
        .map_err(|error| anyhow!(shorten(key_text::without_keys(&format!("{error:#}")))))
        .with_context(|| input::name(path))
}
