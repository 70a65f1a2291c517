//! The commands, run as a user runs them.

mod ctidh;
mod explain;
mod files;
mod formats;
mod group;
mod group_join;
mod keys;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod raw;
mod reports;
#[path = "../support/rsp.rs"]
mod rsp;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use isokex::Scheme;

/// An empty directory in which to type commands.
struct Shell(tempfile::TempDir);

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Runs `isokex` with the words of `line`, which may end in `< FILE` or `> FILE`.
    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isokex"));
        command.current_dir(&self.0);
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            match word {
                "<" => command.stdin(fs::File::open(self.path(words.next().unwrap())).unwrap()),
                ">" => command.stdout(fs::File::create(self.path(words.next().unwrap())).unwrap()),
                _ => command.arg(word),
            };
        }
        command
    }

    /// The output of a command that succeeds and has nothing to complain of.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.run(line);
        assert_eq!((status.code(), text(stderr)), (Some(0), String::new()), "isokex {line}");
        text(stdout)
    }

    /// Asserts that a command prints no result, exits with `code` and says `complaint`.
    #[track_caller]
    fn fails(&self, line: &str, code: i32, complaint: &str) {
        let Output { status, stdout, stderr } = self.run(line);
        let stderr = text(stderr);
        assert!(stderr.contains(complaint), "isokex {line}\n{stderr}");
        assert_eq!((status.code(), text(stdout)), (Some(code), String::new()), "isokex {line}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

/// As PowerShell 5 saves redirected output.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn schemes() -> impl Iterator<Item = Scheme> {
    Scheme::ALL.iter().chain(isokex_broken::schemes::ALL).copied()
}
