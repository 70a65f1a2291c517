//! Checks of isokex that need outside tools or take long.

mod hw;
mod ifma;
mod manual;
mod taint;
mod tool;
mod tunnel;

use std::process::ExitCode;

use clap::Parser;

use crate::hw::encoding;

/// Checks of isokex that need outside tools or take long.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    #[command(subcommand)]
    Hw(hw::Task),
    Ifma(ifma::Args),
    Manual(manual::Args),
    Taint(taint::Args),
    Tunnel(tunnel::Args),
}

fn main() -> anyhow::Result<ExitCode> {
    match Task::parse() {
        Task::Hw(task) => hw::run(&task),
        Task::Ifma(args) => ifma::run(&args),
        Task::Manual(args) => manual::run(&args),
        Task::Taint(args) => taint::run(&args),
        Task::Tunnel(args) => tunnel::run(&args),
    }
}
