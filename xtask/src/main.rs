//! Checks of isokex that need outside tools or take long.

mod ifma;
mod tool;
mod tunnel;

use std::process::ExitCode;

use clap::Parser;

/// Checks of isokex that need outside tools or take long.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Ifma(ifma::Args),
    Tunnel(tunnel::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    match Task::parse() {
        Task::Ifma(args) => ifma::run(&args),
        Task::Tunnel(args) => tunnel::run(&args),
    }
}
