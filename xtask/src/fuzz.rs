//! The targets of `fuzz/`, under cargo-fuzz.

use std::fs;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::tool;

/// Fuzz the parsers and the back ends, one target at a time
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The targets to run [default: all]
    #[arg(value_parser = TARGETS.map(|(target, _)| target))]
    targets: Vec<String>,

    /// For each target
    #[arg(long, default_value_t = 300)]
    seconds: u32,
}

/// Each target, and the directories of its first inputs. The others build their own valid values.
const TARGETS: [(&str, &[&str]); 6] = [
    ("arithmetic", &[]),
    ("exchange", &[]),
    ("group", &["crates/cli/tests/group_fixtures", "fuzz/seeds/group"]),
    ("keys", &["crates/cli/tests/fixtures", "fuzz/seeds/keys"]),
    ("raw", &["fuzz/seeds/raw"]),
    (
        "reports",
        &["crates/experiment/profiles", "crates/experiment/tests/fixtures", "fuzz/seeds/reports"],
    ),
];

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    // Without the lock, a tool's newest dependencies may need a newer compiler.
    let install = "install --quiet --locked --debug --root target/tools cargo-fuzz@0.13.2";
    tool::run(&mut tool::cargo(install))?;
    for (target, seeds) in TARGETS {
        if !args.targets.is_empty() && !args.targets.iter().any(|wanted| wanted == target) {
            continue;
        }
        let corpus = tool::root().join("fuzz/corpus").join(target);
        fs::create_dir_all(&corpus)?;
        // With no sanitizer it runs on stable Rust. It could not see into the field's assembly anyway.
        let mut fuzz = Command::new(tool::root().join("target/tools/bin/cargo-fuzz"));
        fuzz.current_dir(tool::root()).args(["run", "--sanitizer=none", "--codegen-units=16"]);
        fuzz.arg(target).arg(corpus).args(seeds).arg("--");
        fuzz.args(["-rss_limit_mb=256", "-timeout=60", "-len_control=0", "-dict=fuzz/words.dict"]);
        fuzz.args(["-print_final_stats=1", &format!("-max_total_time={}", args.seconds)]);
        // A target without seeds reads a short script.
        fuzz.arg(if seeds.is_empty() { "-max_len=192" } else { "-max_len=4096" });
        tool::run(&mut fuzz)?;
    }
    Ok(ExitCode::SUCCESS)
}
