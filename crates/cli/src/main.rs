//! The `isokex` command. It parses, calls the libraries and prints; it holds no cryptography.

mod bench;
mod demo;
mod encoding;
mod experiment;
mod explain;
mod files;
mod group;
mod kat;
mod keys;
mod raw;
mod schemes;
mod tls;
mod work;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isokex::Backend;

/// Compact key agreement from isogenies
#[derive(Parser)]
#[command(name = "isokex", version, after_help = EXAMPLE)]
struct Cli {
    /// Force the field arithmetic's back end; `emulated` is slow, and meant for tests
    #[arg(long, global = true, help_heading = GLOBAL, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = backend_parser())]
    backend: Backend,

    /// Let a broken scheme make or use a key file, a group run or a network connection
    #[arg(long, global = true, help_heading = GLOBAL)]
    allow_broken: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run real exchanges from start to end, with their bytes and times
    Demo(demo::Args),
    /// List each scheme's status, sizes and use
    Schemes(schemes::Args),
    #[command(flatten)]
    Keys(keys::Command),
    /// Agree on one key among 2 to 64 members, through messages or over TCP
    #[command(subcommand)]
    Group(group::Command),
    /// Serve, connect to, tunnel through or probe TLS 1.3 with hybrid key exchange
    #[command(subcommand)]
    Tls(tls::Command),
    /// Find out which key exchange makes TLS faster, on simulated links or against a server
    Experiment(Box<experiment::Args>),
    /// Recompute every record of NIST known-answer files for SIKE
    Kat(kat::Args),
    /// Answer JSON lines with bare operations, for testing other implementations
    #[command(after_help = raw::HELP)]
    Raw,
    /// Time each scheme's bare operations in one thread
    Bench(bench::Args),
    /// Show how isogeny key exchange works, with numbers small enough to read
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Args),
}

const GLOBAL: &str = "Global options";

const EXAMPLE: &str = "\
Example:
  isokex keygen -o alice.key > alice.pub
  isokex keygen -o bob.key > bob.pub
  isokex agree -k alice.key bob.pub       # prints the same key as
  isokex agree -k bob.key alice.pub";

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    // With standard error closed, the exit status is all that can be said.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn run(cli: Cli) -> anyhow::Result<()> {
    cli.backend.select()?;
    match cli.command {
        Command::Demo(args) => demo::run(&args),
        Command::Schemes(args) => schemes::run(&args),
        Command::Keys(command) => keys::run(command, cli.allow_broken),
        Command::Group(command) => group::run(command, cli.allow_broken),
        Command::Tls(command) => tls::run(command, cli.allow_broken),
        Command::Experiment(args) => experiment::run(&args, cli.allow_broken),
        Command::Kat(args) => kat::run(&args),
        Command::Raw => raw::run(),
        Command::Bench(args) => bench::run(&args),
        Command::Explain(args) => explain::run(&args),
    }
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    let names = ["auto"].into_iter().chain(Backend::ALL.iter().map(|backend| backend.name()));
    PossibleValuesParser::new(names).map(|name| name.parse().unwrap_or_else(|_| Backend::best()))
}

/// Wrong usage that the argument parser cannot see. It exits with status 2.
#[derive(Debug)]
struct Usage(String);

impl Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Usage {}
