//! The machine's only file system: the program, what it needs, and a script that starts it.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tool;

/// Precedes the program's exit status on the kernel's console.
pub(super) const STATUS_PREFIX: &str = "program exited with ";

/// Builds an uncompressed archive that runs `command` with `files` in place.
pub(super) fn build(command: &[String], files: &[PathBuf]) -> Result<Vec<u8>> {
    let (program, arguments) = command.split_first().context("name a program to run")?;
    let program = path::absolute(program)?;
    ensure!(program.is_file(), "{} is not a file: give the program's path", program.display());
    let busybox = tool::find("busybox", "busybox-static")?;
    let directory = env::current_dir()?;

    let mut archive = Archive::default();
    for path in [&directory, Path::new("/dev"), Path::new("/proc"), Path::new("/tmp")] {
        archive.add_directory(path)?;
    }
    for executable in [&busybox, &program] {
        archive.copy(executable)?;
        for library in libraries(executable)? {
            archive.copy(&library)?;
        }
    }
    for file in files {
        archive.copy(&path::absolute(file)?)?;
    }

    let variables: Vec<String> = env::vars_os()
        .map(|(name, value)| format!("{}={}", name.display(), value.display()))
        .filter(|variable| INHERITED.iter().any(|prefix| variable.starts_with(prefix)))
        .collect();
    let words = [&[program.display().to_string()], arguments].concat();
    let script = format!(
        include_str!("init.sh.in"),
        busybox = busybox.display(),
        directory = shlex::try_quote(&directory.to_string_lossy())?,
        variables = shlex::try_join(variables.iter().map(String::as_str))?,
        command = shlex::try_join(words.iter().map(String::as_str))?,
        status_prefix = STATUS_PREFIX,
    );
    archive.add(Path::new("/init"), EXECUTABLE, script.as_bytes())?;
    Ok(cpio::newc::trailer(archive.bytes)?)
}

/// The archive and its unpacked copy must both fit in the machine's memory.
const MAX_BYTES: u64 = 256 << 20;
const INHERITED: [&str; 3] = ["RUST_", "ISOKEX_", "LD_LIBRARY_PATH="];
const DIRECTORY: u32 = 0o040_755;
const EXECUTABLE: u32 = 0o100_755;

#[derive(Default)]
struct Archive {
    bytes: Vec<u8>,
    paths: BTreeSet<PathBuf>,
}

impl Archive {
    /// Copies a file or a tree from the host, following symbolic links.
    fn copy(&mut self, path: &Path) -> Result<()> {
        let unreadable = || format!("cannot read {}", path.display());
        let metadata = fs::metadata(path).with_context(unreadable)?;
        if metadata.is_dir() {
            self.add_directory(path)?;
            let mut entries = fs::read_dir(path).with_context(unreadable)?;
            return entries.try_for_each(|entry| self.copy(&entry?.path()));
        }
        ensure!(metadata.is_file(), "{} is neither a file nor a directory", path.display());
        ensure!(
            self.bytes.len() as u64 + metadata.len() <= MAX_BYTES,
            "{} takes the machine's files past {} MiB: pass fewer, or strip the program",
            path.display(),
            MAX_BYTES >> 20,
        );
        self.add(path, metadata.mode(), &fs::read(path).with_context(unreadable)?)
    }

    fn add_directory(&mut self, path: &Path) -> Result<()> {
        self.add(path, DIRECTORY, &[])
    }

    fn add(&mut self, path: &Path, mode: u32, contents: &[u8]) -> Result<()> {
        if !self.paths.insert(path.to_owned()) {
            return Ok(());
        }
        // The kernel creates no parent directories by itself.
        if let Some(parent) = path.parent() {
            self.add_directory(parent)?;
        }
        let name = path.to_str().with_context(|| format!("{path:?} is not UTF-8: rename it"))?;
        let header = cpio::NewcBuilder::new(name).mode(mode);
        let mut entry = header.write(&mut self.bytes, contents.len().try_into()?);
        entry.write_all(contents)?;
        entry.finish()?;
        Ok(())
    }
}

/// The shared libraries and the loader of an executable. `ldd` lists none for a static one.
fn libraries(executable: &Path) -> Result<Vec<PathBuf>> {
    let listing = Command::new(tool::find("ldd", "libc-bin")?).arg(executable).output()?.stdout;
    let listing = String::from_utf8(listing)?;
    let paths = listing.lines().filter_map(|line| {
        let (path, _address) = line.rsplit("=>").next()?.trim().rsplit_once(" (")?;
        path.starts_with('/').then(|| path.into())
    });
    Ok(paths.collect())
}
