//! Runs a program on an emulated processor that has AVX-512 IFMA.
//!
//! Neither QEMU nor Valgrind emulates AVX-512. Bochs does, but only as a whole machine, so each run
//! boots Linux with the program in its initial file system.

mod emulator;
mod initramfs;
mod kernel;
mod machine;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use crate::tool;

/// Run an x86-64 Linux program on an emulated processor that has AVX-512 IFMA.
///
/// Prints the program's output and exits with its status, or with 124 on a timeout. The program
/// starts in the current directory's path, with one core, 1 GiB of memory, empty input and no
/// network. It inherits RUST_*, ISOKEX_* and LD_LIBRARY_PATH. Files that it writes are discarded,
/// and its clock counts instructions, so its timings say nothing of real processors.
///
/// Needs Debian's busybox-static, binutils, lz4, g++, make and xz-utils. The first run downloads
/// Debian's cloud kernel and builds the Bochs emulator, both into target/xtask/ifma.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Copy this file or directory to the same path in the machine (256 MiB in all)
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,

    /// Stop the machine after this much real time
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    timeout: u64,

    /// The program's path, then its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<String>,
}

/// The status that timeout(1) uses.
const TIMED_OUT: u8 = 124;

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let initramfs = initramfs::build(&args.command, &args.files)?;
    let cache = tool::cache_directory("ifma")?;
    let kernel = kernel::Kernel::load(&cache)?;
    let emulator = emulator::find_or_build(&cache)?;
    let scratch = tempfile::tempdir_in(&cache)?;
    machine::prepare(scratch.path(), kernel, &initramfs)?;
    let status = machine::run(&emulator, scratch.path(), Duration::from_secs(args.timeout))?;
    Ok(ExitCode::from(status.unwrap_or_else(|| {
        eprintln!("Stopped after {} s: raise --timeout to allow more", args.timeout);
        TIMED_OUT
    })))
}
