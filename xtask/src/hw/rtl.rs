//! The Verilated core as a [`Bus`], with the interpreter beside it as its oracle.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use isokex_hw_driver::{Bus, BusError, map};
use isokex_microcode::{Config, Digests, Interpreter, Program, compile};
use tempfile::TempDir;

use super::tools;

/// The default of the core's `ROM_FILE`.
pub(super) const ROM_FILE: &str = "sike_program.hex";

/// A simulator that has been built, and its program.
#[derive(Clone)]
pub(super) struct Model {
    simulator: PathBuf,
    pub(super) program: Program,
}

impl Model {
    pub(super) fn build(config: Config) -> Result<Self> {
        let sources = tools::sources()?;
        let simulator = tools::build("core_bench", &config.to_string(), |verilator| {
            verilator
                .args(tools::parameters(config).map(|(name, value)| format!("-G{name}={value}")));
            verilator.args(["--flatten", "-O3", "-MAKEFLAGS", "OPT_FAST=-O2"]).args(sources);
        })?;
        Ok(Self { simulator, program: compile(config) })
    }

    /// Powers up a core and an interpreter.
    pub(super) fn start(&self) -> Result<Pair> {
        Ok(Pair { rtl: self.start_with(&self.program)?, oracle: Interpreter::new(&self.program) })
    }

    /// Powers up a core alone, with any ROM.
    pub(super) fn start_with(&self, program: &Program) -> Result<Rtl> {
        let directory = TempDir::new().context("cannot create a temporary directory")?;
        fs::write(directory.path().join(ROM_FILE), program.to_hex())
            .context("cannot write the ROM")?;
        let mut command = Command::new(&self.simulator);
        command.current_dir(&directory).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let (requests, answers) =
            child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok(Rtl { child, requests, answers: BufReader::new(answers), _directory: directory })
    }
}

/// A running `hw/sim/core_bench.cpp`.
pub(super) struct Rtl {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    _directory: TempDir,
}

impl Rtl {
    /// Missing arguments are zeros.
    pub(super) fn ask(&mut self, request: &str, arguments: &[u32]) -> Result<[u64; 4]> {
        let [a, b, c, d] = std::array::from_fn(|i| arguments.get(i).unwrap_or(&0));
        let mut line = String::new();
        self.requests
            .write_all(format!("{request} {a:x} {b:x} {c:x} {d:x}\n").as_bytes())
            .and_then(|()| self.answers.read_line(&mut line))
            .context("the simulator has stopped")?;
        let numbers = line.strip_prefix("= ").unwrap_or_default().split_whitespace();
        let numbers: Vec<_> = numbers.flat_map(|number| u64::from_str_radix(number, 16)).collect();
        numbers
            .try_into()
            .ok()
            .with_context(|| format!("the simulator has stopped. {}", line.trim()))
    }

    /// The outcomes of the write and of the read, of which `request` may ask for either or both.
    pub(super) fn access(&mut self, request: &str, arguments: &[u32]) -> Result<Outcomes> {
        let [written, read, word, unanswered] = self.ask(request, arguments)?;
        ensure!(unanswered == 0, "the core did not answer an access");
        ensure!(read == 0 || word == 0, "a refused read returned data");
        let outcome = |response| match response {
            0 => Ok(()),
            2 => Err(BusError::Refused),
            _ => Err(BusError::Unmapped),
        };
        Ok((outcome(written), outcome(read).map(|()| word as u32)))
    }

    /// Runs the clock until the core is idle.
    fn finish(&mut self) -> Result<()> {
        ensure!(self.ask("run", &[1 << 24])?[0] == 0, "the core stays busy");
        Ok(())
    }
}

type Outcomes = (Result<(), BusError>, Result<u32, BusError>);

impl Bus for Rtl {
    fn read(&mut self, offset: u16) -> Result<u32, BusError> {
        self.access("read", &[offset.into()]).map_err(lost)?.1
    }

    fn write(&mut self, offset: u16, word: u32) -> Result<(), BusError> {
        self.access("write", &[offset.into(), word, 0xf]).map_err(lost)?.0
    }

    fn pause(&mut self) -> Result<(), BusError> {
        self.finish().map_err(lost)
    }
}

impl Drop for Rtl {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Every access goes to both, and fails unless they agree on its outcome. After a command they must also
/// agree on the cycle of every word, and on the cycle, the register and the low bits of every result.
pub(super) struct Pair {
    pub(super) rtl: Rtl,
    pub(super) oracle: Interpreter,
}

impl Pair {
    pub(super) fn reset(&mut self) -> Result<()> {
        self.oracle.reset();
        self.rtl.ask("reset", &[]).map(drop)
    }

    pub(super) fn tick(&mut self, cycles: u32) -> Result<()> {
        self.oracle.tick(cycles);
        self.rtl.ask("run", &[cycles]).map(drop)
    }

    /// The digests of the latest command's program counters, and of its other addresses.
    pub(super) fn trace(&mut self) -> Result<[u64; 2]> {
        self.rtl.ask("digests", &[]).map(|[control, _, addresses, _]| [control, addresses])
    }

    /// A hash of every bit that the core holds.
    pub(super) fn state(&mut self) -> Result<u64> {
        Ok(self.rtl.ask("digests", &[])?[3])
    }
}

impl Bus for Pair {
    fn read(&mut self, offset: u16) -> Result<u32, BusError> {
        let (found, expected) = (self.rtl.read(offset), self.oracle.read(offset));
        // Accesses take time on the RTL alone, so a running count differs.
        if offset & !3 == map::CYCLES && self.oracle.read(map::STATUS)? & map::BUSY != 0 {
            return found;
        }
        agree(format_args!("reading {offset:#05x}"), found, expected).map_err(lost)?
    }

    fn write(&mut self, offset: u16, word: u32) -> Result<(), BusError> {
        let (found, expected) = (self.rtl.write(offset, word), self.oracle.write(offset, word));
        agree(format_args!("writing {offset:#05x}"), found, expected).map_err(lost)?
    }

    fn pause(&mut self) -> Result<(), BusError> {
        self.rtl.pause().and(self.oracle.pause())?;
        let [control, data, ..] = self.rtl.ask("digests", &[]).map_err(lost)?;
        let found = Digests { control, data };
        agree(format_args!("a command"), found, self.oracle.digests()).map(drop).map_err(lost)
    }
}

fn agree<T: PartialEq + std::fmt::Debug>(
    what: std::fmt::Arguments<'_>,
    found: T,
    expected: T,
) -> Result<T> {
    if found != expected {
        bail!("{what} gives {found:x?} on the RTL, but {expected:x?} on the interpreter");
    }
    Ok(found)
}

/// A bus error has no room for a cause.
fn lost(cause: anyhow::Error) -> BusError {
    eprintln!("{cause:#}");
    BusError::Lost
}
