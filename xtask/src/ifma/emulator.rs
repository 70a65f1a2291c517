//! Bochs, built from Debian's source package with one correction.
//!
//! In Bochs 2.7 and 3.0, `kshiftlw` and `kshiftrw` give zero for a count of 15. LLVM builds masks
//! with that very shift, so the packaged program gets ordinary Rust code silently wrong.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::tool;

/// Returns the emulator's path in `cache`, building it on first use.
pub(super) fn find_or_build(cache: &Path) -> Result<PathBuf> {
    let emulator = cache.join(format!("bochs-{VERSION}"));
    if emulator.exists() {
        return Ok(emulator);
    }
    tool::find("g++", "g++")?;
    tool::find("xz", "xz-utils")?;
    let make = tool::find("make", "make")?;
    eprintln!("Building Bochs {VERSION}, which takes a few minutes and happens once");

    let scratch = tempfile::tempdir_in(cache)?;
    download(scratch.path()).context("cannot download Debian's source package of Bochs")?;
    let tarball = format!("bochs_{VERSION}+dfsg.orig.tar.xz");
    tool::output(Command::new("tar").args(["-xf", &tarball]).current_dir(&scratch))?;
    let source = scratch.path().join(format!("bochs-{VERSION}"));
    correct_mask_shifts(&source.join("cpu/avx/avx512_mask16.cc"))?;

    let mut configure = Command::new(source.join("configure"));
    tool::output(configure.args(OPTIONS).env("CXXFLAGS", "-O2").current_dir(&source))?;
    let jobs = format!("-j{}", thread::available_parallelism()?);
    tool::output(Command::new(make).args([&jobs, "bochs"]).current_dir(&source))?;
    fs::rename(source.join("bochs"), &emulator)?;
    Ok(emulator)
}

const VERSION: &str = "3.0";
/// The Debian release that holds [`VERSION`].
const SUITE: &str = "trixie";
const OPTIONS: [&str; 9] = [
    "--with-nogui",
    "--enable-x86-64",
    "--enable-avx",
    "--enable-evex",
    "--enable-all-optimizations",
    "--enable-pci",
    "--disable-docbook",
    "--disable-readline",
    "--disable-plugins",
];

/// Fetches the source from the system's Debian mirror. Apt checks the signatures, and keeps its
/// state in `scratch` so that the system's lists stay as they are.
fn download(scratch: &Path) -> Result<()> {
    let apt = tool::find("apt-get", "apt")?;
    let query = ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"];
    let mirrors = String::from_utf8(tool::output(Command::new(&apt).args(query))?)?;
    let mirror = mirrors.lines().next().context("apt knows no mirror: run `apt-get update`")?;
    let keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
    let list = scratch.join("sources.list");
    fs::write(&list, format!("deb-src [signed-by={keyring}] {mirror} {SUITE} main\n"))?;
    fs::create_dir_all(scratch.join("lists/partial"))?;

    for action in [&["update"][..], &["source", "--download-only", "--tar-only", "bochs"]] {
        tool::output(
            Command::new(&apt)
                .arg(format!("-oDir::Etc::SourceList={}", list.display()))
                .arg("-oDir::Etc::SourceParts=-")
                .arg(format!("-oDir::State::Lists={}/lists", scratch.display()))
                .arg(format!("-oDir::Cache={}", scratch.display()))
                .args(action)
                .current_dir(scratch),
        )?;
    }
    Ok(())
}

fn correct_mask_shifts(path: &Path) -> Result<()> {
    let (wrong, right) = ("count < 15", "count < 16");
    let code = fs::read_to_string(path)?;
    ensure!(code.matches(wrong).count() == 2, "the mask shifts in {} changed", path.display());
    Ok(fs::write(path, code.replace(wrong, right))?)
}
