//! Checks of isokex that need outside tools or take long.

mod ifma;
mod taint;
mod tool;
mod tunnel;

use std::process::ExitCode;

use clap::Parser;

/// Checks of isokex that need outside tools or take long.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Ifma(ifma::Args),
    Taint(taint::Args),
    Tunnel(tunnel::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    match Task::parse() {
        Task::Ifma(args) => ifma::run(&args),
        Task::Taint(args) => taint::run(&args),
        Task::Tunnel(args) => tunnel::run(&args),
    }
}
