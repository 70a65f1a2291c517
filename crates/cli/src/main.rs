//! The `isokex` command. It parses, calls the libraries and prints; it holds no cryptography.

mod tls;

use std::process::ExitCode;

use clap::Parser;

/// Compact key agreement from isogenies
#[derive(Parser)]
#[command(name = "isokex", version)]
struct Cli {
    /// Let a broken scheme make or use a key file, a group run or a network connection
    #[arg(long, global = true)]
    allow_broken: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Serve, connect to, tunnel through or probe TLS 1.3 with hybrid key exchange
    #[command(subcommand)]
    Tls(tls::Command),
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    match cli.command {
        Command::Tls(command) => tls::run(command, cli.allow_broken),
    }
}
