//! The emulated machine. Its serial ports write to the files `console`, `stdout` and `stderr`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::initramfs::STATUS_PREFIX;
use super::kernel::{Kernel, LOAD_ADDRESS};
use crate::tool;

/// Writes the machine's memory, firmware and configuration into `directory`.
pub(super) fn prepare(directory: &Path, kernel: Kernel, initramfs: &[u8]) -> Result<()> {
    let Kernel { mut memory, entry } = kernel;
    // Linux reserves its own image in whole 2 MiB pages.
    memory.resize(memory.len().next_multiple_of(2 << 20), 0);
    let symbols = [
        ("ENTRY", entry as usize),
        ("LOAD_ADDRESS", LOAD_ADDRESS),
        ("INITRAMFS", LOAD_ADDRESS + memory.len()),
        ("INITRAMFS_SIZE", initramfs.len()),
        ("MEMORY_SIZE", MEMORY_MIB << 20),
    ];
    memory.extend(initramfs);
    fs::write(directory.join("memory.bin"), memory)?;

    fs::write(directory.join("firmware.s"), include_str!("firmware.s"))?;
    tool::output(
        Command::new(tool::find("as", "binutils")?)
            .args(symbols.map(|(name, value)| format!("--defsym={name}={value}")))
            .args(["-o", "firmware.o", "firmware.s"])
            .current_dir(directory),
    )?;
    tool::output(
        Command::new(tool::find("objcopy", "binutils")?)
            .args(["-O", "binary", "-j", ".text", "firmware.o", "firmware.bin"])
            .current_dir(directory),
    )?;

    // Bochs insists on a video ROM, although the firmware never calls one.
    fs::write(directory.join("vga.bin"), [0; 512])?;
    let configuration =
        format!(include_str!("bochsrc.in"), memory_mib = MEMORY_MIB, load_address = LOAD_ADDRESS);
    Ok(fs::write(directory.join("bochsrc"), configuration)?)
}

/// Relays the program's output until it exits, and returns its status or `None` on a timeout.
pub(super) fn run(emulator: &Path, directory: &Path, timeout: Duration) -> Result<Option<u8>> {
    let create = |name| File::create_new(directory.join(name));
    let (mut stdout, mut stderr, log) = (create("stdout")?, create("stderr")?, create("log")?);
    create("console")?;
    let read = |name| fs::read(directory.join(name)).map(text);

    let start = Instant::now();
    let mut machine = KillOnDrop(
        // The emulator must not outlive this process, however that ends.
        Command::new(tool::find("setpriv", "util-linux")?)
            .args(["--pdeathsig", "KILL"])
            .arg(emulator)
            .args(["-q", "-f", "bochsrc"])
            .current_dir(directory)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?,
    );
    loop {
        thread::sleep(Duration::from_millis(20));
        let stopped = machine.0.try_wait()?.is_some();
        // The status is read first, so that all output written before it is relayed.
        let console = read("console")?;
        io::copy(&mut stdout, &mut io::stdout())?;
        io::stdout().flush()?;
        io::copy(&mut stderr, &mut io::stderr())?;
        let status = exit_status(&console);
        if status.is_some() || start.elapsed() > timeout {
            return Ok(status);
        }
        ensure!(
            !stopped,
            "the machine stopped before the program did\n{}\n{console}",
            read("log")?,
        );
    }
}

const MEMORY_MIB: usize = 1024;

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The full stop shows that the last digit has arrived.
fn exit_status(console: &str) -> Option<u8> {
    console.split_once(STATUS_PREFIX)?.1.split_once('.')?.0.parse().ok()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_counts_only_once_it_is_complete() {
        let console = format!("[    1.250000] {STATUS_PREFIX}101.");
        assert_eq!(exit_status(&console), Some(101));
        for length in 0..console.len() {
            assert_eq!(exit_status(&console[..length]), None);
        }
    }
}
