//! Outside programs, and the place where tasks keep their files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// Finds a program on `PATH`, or names the Debian package that provides it.
pub(crate) fn find(program: &str, package: &str) -> Result<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|directory| directory.join(program))
        .find(|path| path.is_file())
        .with_context(|| format!("`{program}` is missing: run `apt-get install {package}`"))
}

/// Runs a command to its end and returns its standard output. A failure quotes its standard error.
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {}", complaint.trim());
    Ok(output.stdout)
}

/// Creates `target/xtask/<task>`, which lasts until `cargo clean`.
pub(crate) fn cache_directory(task: &str) -> Result<PathBuf> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target/xtask").join(task);
    fs::create_dir_all(&directory)
        .with_context(|| format!("cannot create {}", directory.display()))?;
    Ok(directory)
}

/// The root of the repository.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the repository")
}

/// Cargo with the words of `line`, in the root of the repository.
pub(crate) fn cargo(line: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).env("CARGO_TARGET_DIR", root().join("target"));
    cargo.args(line.split_whitespace());
    cargo
}

/// Runs a command to its end, with its output shown.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Builds the programs that look for leaks, for release. One command gives both the same libraries.
pub(crate) fn leak_checker(name: &str) -> Result<PathBuf> {
    output(&mut cargo("build --release --locked --package isokex-taint --package isokex-leaks"))?;
    Ok(root().join("target/release").join(name))
}
