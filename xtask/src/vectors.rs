//! Every CTIDH vector on every back end. The ordinary tests give the slow back ends one of each kind.

use std::process::ExitCode;

use anyhow::Result;

use crate::tool;

/// Run all of CTIDH's vectors on the slow back ends too, which takes minutes
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(Args {}: &Args) -> Result<ExitCode> {
    let mut tests = tool::cargo("test --workspace --locked --test ctidh");
    tool::run(tests.env("ISOKEX_ALL_VECTORS", "1")).map(|()| ExitCode::SUCCESS)
}
