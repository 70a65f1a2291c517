//! Packages, and installs as a user would make them: from the last commit, outside the checkout.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::tool;

/// Package the crates, and install the command line, the Python package and a wheel from git
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The repository to install from [default: this one]
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let url = args.git.clone().unwrap_or(format!("file://{}", tool::root().display()));
    let (outside, cache) = (tempfile::tempdir()?, tool::cache_directory("install")?);
    let command = |program: &Path, line: &str| {
        let mut command = Command::new(program);
        command.current_dir(&outside).args(line.split(' ')).env("CARGO_TARGET_DIR", &cache);
        command
    };
    let (cargo, python) = (Path::new(env!("CARGO")), &tool::find("python3", "python3-venv")?);

    tool::run(command(cargo, "install --locked --root . isokex-cli --git").arg(&url))?;
    let isokex = &outside.path().join("bin/isokex");
    let public = tool::output(&mut command(isokex, "keygen -o cli.key"))?;
    fs::write(outside.path().join("cli.pub"), public)?;
    let agrees = |environment: &str, requirement: &[&str]| {
        tool::run(command(python, "-m venv").arg(environment))?;
        let python = &outside.path().join(environment).join("bin/python");
        tool::run(command(python, "-m pip install").args(requirement))?;
        let key = tool::output(command(python, "-c").arg(AGREE))?;
        ensure!(
            key == tool::output(&mut command(isokex, "agree -k cli.key python.pub"))?,
            "{environment}: the keys differ"
        );
        println!("{environment}: Python and the command line agree on a key");
        Ok(())
    };
    agrees("git", &[&format!("git+{url}#subdirectory=bindings/python")])?;

    let pip = &outside.path().join("git/bin/pip");
    tool::run(command(pip, "wheel --wheel-dir wheels").arg(tool::root().join("bindings/python")))?;
    let wheel = fs::read_dir(outside.path().join("wheels"))?.next().context("no wheel")??.path();
    agrees("wheel", &["--no-index", &wheel.to_string_lossy()])?;

    // Each package is built from its own archive, which takes far less time unoptimised.
    let mut package = tool::cargo("package --workspace --locked");
    package.args(unpublished()?.iter().flat_map(|name| ["--exclude", name]));
    tool::run(package.env("CARGO_TARGET_DIR", &cache).env("CARGO_PROFILE_DEV_OPT_LEVEL", "0"))?;
    Ok(ExitCode::SUCCESS)
}

/// The packages that say `publish = false`.
fn unpublished() -> Result<Vec<String>> {
    let listing = tool::output(&mut tool::cargo("metadata --no-deps --format-version 1"))?;
    let listing: Value = serde_json::from_slice(&listing)?;
    let packages = listing["packages"].as_array().context("cargo lists no packages")?;
    let internal = packages.iter().filter(|package| package["publish"].is_array());
    Ok(internal.filter_map(|package| Some(package["name"].as_str()?.into())).collect())
}

const AGREE: &str = "\
import isokex, pathlib
key = isokex.SecretKey.generate()
pathlib.Path('python.pub').write_text(key.public_key().to_pem())
print(key.agree(isokex.PublicKey.from_pem(pathlib.Path('cli.pub').read_text())).hex())";
