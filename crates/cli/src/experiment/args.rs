//! The options of `isokex experiment`, and the design that they describe.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use isokex_experiment::quantity::{
    BANDWIDTH, DELAY, FLIGHT, FRACTION, MSS, Quantity, RATE, SECONDS, SLOWDOWN, WEIGHT,
};
use isokex_experiment::{Arm, Design, MAX_ARMS, Size};
use isokex_tls::Group;

use crate::Usage;
use crate::network::Address;
use crate::output::Force;
use crate::tls::parse_group;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A group to compare, and its relative share of the clients; the first is the control
    /// [default: x25519, cecpq2 and cecpq2b]
    #[arg(long, value_name = "GROUP[=WEIGHT]", value_delimiter = ',', value_parser = parse_arm)]
    arm: Vec<(&'static Group, f64)>,
    /// Give each arm exactly this many handshakes
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["clients", "left_out", "connections", "per_connection"])]
    handshakes: Option<u32>,
    /// Assign this many clients to the arms at random [default: 100000, or 300 with --target]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    clients: Option<u32>,
    /// The share of clients that take no part [default: 0.1, or 0 with --arm]
    #[arg(long, value_name = "FRACTION", value_parser = number(FRACTION))]
    left_out: Option<f64>,
    /// Connections that each client makes
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    connections: u16,
    /// Pick an arm afresh for each connection, as in the second phase of the 2019 experiment
    #[arg(long)]
    per_connection: bool,
    /// Fix the assignment and the simulation's chance [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Count a slower handshake as failed [default: 120, or 10 with --target]
    #[arg(long, value_name = "SECONDS", value_parser = number(SECONDS))]
    pub(super) timeout: Option<f64>,
    #[command(flatten, next_help_heading = "Simulated links")]
    pub(super) model: ModelArgs,
    #[command(flatten, next_help_heading = "A live server")]
    pub(super) live: LiveArgs,
    #[command(flatten, next_help_heading = "Output")]
    pub(super) output: OutputArgs,
}

#[derive(clap::Args)]
#[group(conflicts_with = "LiveArgs")]
pub(super) struct ModelArgs {
    /// desktop, mobile or a TOML file of links [default: desktop]
    #[arg(long, value_name = "NAME|FILE")]
    #[arg(conflicts_with_all = ["rtt", "jitter", "loss", "bandwidth", "upload", "mss"])]
    pub(super) profile: Option<PathBuf>,
    /// In place of a profile, give every client a link with this round-trip time
    #[arg(long, value_name = "MS", value_parser = number(DELAY))]
    pub(super) rtt: Option<f64>,
    /// The standard deviation of the one-way delay [default: 0]
    #[arg(long, value_name = "MS", requires = "rtt", value_parser = number(DELAY))]
    pub(super) jitter: Option<f64>,
    /// The share of packets lost in each direction, such as 0.03 [default: 0]
    #[arg(long, value_name = "FRACTION", requires = "rtt", value_parser = number(FRACTION))]
    pub(super) loss: Option<f64>,
    /// Mbit/s in each direction [default: 1000]
    #[arg(long, value_name = "MBITS", requires = "rtt", value_parser = number(BANDWIDTH))]
    pub(super) bandwidth: Option<f64>,
    /// Mbit/s from the client, if that differs
    #[arg(long, value_name = "MBITS", requires = "rtt", value_parser = number(BANDWIDTH))]
    pub(super) upload: Option<f64>,
    /// The data in a full TCP segment [default: 1448]
    #[arg(long, value_name = "BYTES", requires = "rtt", value_parser = |text: &str| MSS.parse::<u32>(text))]
    pub(super) mss: Option<u32>,
    /// The size of the certificate chain [default: the profile's, or one P-256 certificate]
    #[arg(long, value_name = "BYTES", value_parser = |text: &str| FLIGHT.parse::<u32>(text))]
    pub(super) chain_bytes: Option<u32>,
    /// How many times slower than the server's the client's CPU is [default: the profile's, or 1]
    #[arg(long, value_name = "FACTOR", value_parser = number(SLOWDOWN))]
    pub(super) client_slowdown: Option<f64>,
    /// Take the handshakes' bytes and CPU times from this file, in place of measuring them
    #[arg(long, value_name = "FILE")]
    pub(super) cpu_times: Option<PathBuf>,
    /// Save them, so that --cpu-times and --seed can repeat the run exactly
    #[arg(long, value_name = "FILE")]
    pub(super) save_cpu_times: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(requires = "target")]
pub(super) struct LiveArgs {
    /// Make real connections to this server, one at a time
    #[arg(long, value_name = "HOST:PORT")]
    pub(super) target: Option<Address>,
    /// Trust these certificates (PEM) in place of the system's
    #[arg(long, value_name = "FILE")]
    pub(super) ca: Option<PathBuf>,
    /// The name that the server's certificate must have [default: HOST]
    #[arg(long, value_name = "NAME")]
    pub(super) server_name: Option<String>,
    /// The most connections a second
    #[arg(long, value_name = "N", default_value_t = 50.0, value_parser = number(RATE))]
    pub(super) rate: f64,
    /// Stop after this long, and report on the handshakes so far
    #[arg(long, value_name = "SECONDS", default_value_t = 300.0, value_parser = number(SECONDS))]
    pub(super) duration: f64,
    /// Also measure a server that does not echo the experiment's ALPN signal
    #[arg(long)]
    pub(super) any_server: bool,
}

#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// Print JSON in place of tables
    #[arg(long)]
    pub(super) json: bool,
    /// Write a row for each handshake, as it ends
    #[arg(long, value_name = "FILE.csv")]
    pub(super) csv: Option<PathBuf>,
    /// Write a self-contained page with tables and plots
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Write the report's plots into this directory, as SVG
    #[arg(long, value_name = "DIR")]
    pub(super) plots: Option<PathBuf>,
    #[command(flatten)]
    pub(super) force: Force,
}

impl Args {
    /// The design, and each arm's group.
    pub(super) fn design(&self) -> Result<(Design, Vec<&'static Group>)> {
        let of_2019 = [&isokex_tls::X25519, &isokex_tls::CECPQ2, &isokex_tls::broken::CECPQ2B];
        let of_2019 = of_2019.map(|group| (group, 1.0));
        let (arms, left_out) =
            if self.arm.is_empty() { (&of_2019[..], 0.1) } else { (&self.arm[..], 0.0) };
        ensure!(arms.len() <= MAX_ARMS, Usage(format!("give at most {MAX_ARMS} arms")));

        let live = self.live.target.is_some();
        let size = self.handshakes.map(Size::Handshakes).unwrap_or(Size::Clients {
            count: self.clients.unwrap_or(if live { 300 } else { 100_000 }),
            left_out: self.left_out.unwrap_or(left_out),
            connections: self.connections,
            afresh: self.per_connection,
        });
        let arm = |&(group, weight): &(&Group, f64)| Arm { group: group.name().into(), weight };
        // 32 bits, so that any reader of JSON keeps it whole.
        let seed = self.seed.map_or_else(|| getrandom::u32().map(u64::from), Ok)?;
        let design = Design { arms: arms.iter().map(arm).collect(), size, seed };

        let (planned, most) = (design.most_slots(), if live { MAX_LIVE } else { MAX_SIMULATED });
        ensure!(
            planned <= most,
            Usage(format!(
                "that is {planned} handshakes, and the limit is {most}; \
                 lower --handshakes, --clients or --connections"
            ))
        );
        Ok((design, arms.iter().map(|arm| arm.0).collect()))
    }
}

const MAX_LIVE: u64 = 1_000_000;
const MAX_SIMULATED: u64 = 200_000_000;

const EXAMPLES: &str = "\
Examples:
  isokex experiment --profile mobile --report mobile.html
  isokex experiment --arm x25519 --arm x25519mlkem768 --rtt 80 --loss 0.03 --bandwidth 2
  isokex experiment --arm x25519 --arm cecpq2 --target localhost:4433 --ca server.pem";

fn number(quantity: Quantity) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| quantity.parse(text)
}

fn parse_arm(text: &str) -> Result<(&'static Group, f64), String> {
    match text.split_once('=') {
        Some((group, weight)) => Ok((parse_group(group)?, WEIGHT.parse(weight)?)),
        None => Ok((parse_group(text)?, 1.0)),
    }
}
