//! `isokex group`: one key for several members, through files or over TCP.

mod by_file;
mod frame;
mod join;
mod links;
mod options;
mod remedy;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use isokex_broken::ring::{Parameters, ParametersError};

use crate::{Usage, examples, files, work};

/// The subcommands of `isokex group`.
#[derive(clap::Subcommand)]
#[command(after_help = examples::GROUP)]
pub(crate) enum Command {
    /// Begin a run as the roster's first member, and write the first message
    #[command(after_help = examples::GROUP_START)]
    Start(by_file::StartArgs),
    /// Take your turn with the message that you were sent; prints the key on your last turn
    #[command(after_help = examples::GROUP_STEP)]
    Step(by_file::StepArgs),
    /// Take part in a whole run over TCP, and print the key once every member has confirmed it
    #[command(after_help = examples::GROUP_JOIN)]
    Join(join::Args),
    /// Find parameters for n-party SIDH, which is broken, for --params
    #[command(after_help = examples::GROUP_PARAMS)]
    Params {
        /// The number of members, from 2 to 8
        #[arg(long, value_name = "N")]
        parties: usize,
        /// The size of the prime, which the parties share evenly: at least 8 each, and 4096 in all
        #[arg(long, value_name = "B")]
        bits: u32,
        /// The JSON file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

pub(crate) fn run(command: Command, allow_broken: bool) -> Result<()> {
    match command {
        Command::Start(args) => by_file::start(&args, allow_broken),
        Command::Step(args) => by_file::step(&args, allow_broken),
        Command::Join(args) => join::run(&args, allow_broken),
        Command::Params { parties, bits, output } => {
            let spinner = work::spinner("Searching for a prime and its bases");
            let parameters = Parameters::generate(parties, bits).map_err(|error| match error {
                ParametersError::Parties(_) => anyhow!(Usage(format!("{error}; change --parties"))),
                _ => anyhow!(Usage(format!("{error}; change --bits"))),
            })?;
            drop(spinner);
            files::write_public(&output, parameters.to_json().as_bytes())?;
            note(format_args!("p = {parameters}"));
            Ok(())
        }
    }
}

/// A line on standard error. If that is closed, the run goes on without it.
fn note(line: std::fmt::Arguments<'_>) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{line}\n").as_bytes());
}
