//! Runs the commands of the README and the docs as they are written, and checks the paths they name.
//!
//! The `sh` and `console` blocks of a page run in order, in one shell, in a fresh copy of the
//! repository. In a `console` block the lines without a prompt are the output to expect.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tool;

/// Run every command of the README and the docs
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the pages whose paths contain one of these
    pages: Vec<String>,

    /// Also run the blocks that build or install something, which take hours
    #[arg(long)]
    all: bool,
}

/// A block that has a line with one of these builds or installs something.
const BUILDERS: [&str; 4] = ["cargo ", "pip ", "make -C", "go run"];

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    // With the features of the workspace's tests, nothing is compiled twice.
    tool::output(&mut tool::cargo("test --workspace --locked --test commands --no-run"))?;
    let listing = tool::output(Command::new("git").arg("ls-files").current_dir(tool::root()))?;
    let files: Vec<_> = str::from_utf8(&listing)?.lines().collect();
    let is_wanted = |page: &&&str| {
        page.ends_with(".md")
            && (args.pages.is_empty() || args.pages.iter().any(|part| page.contains(part)))
    };

    let (mut ran, mut failures) = (0, 0);
    for page in files.iter().filter(is_wanted) {
        let (text, start) = (fs::read_to_string(tool::root().join(page))?, Instant::now());
        for path in text.split('`').filter(|span| is_source_path(span)) {
            ensure!(tool::root().join(path).exists(), "{page} names {path}, which is not there");
        }
        let mut blocks = blocks(&text);
        let total = blocks.len();
        blocks.retain(|block| args.all || !BUILDERS.iter().any(|word| block.contains(word)));
        if total > blocks.len() {
            println!("{page}: skipped {} blocks that build; --all runs them", total - blocks.len());
        }
        if !blocks.is_empty() {
            ran += blocks.len();
            match run_page(&blocks.concat(), &files) {
                Ok(()) => {
                    println!("{page}: {} blocks ran in {:.1?}", blocks.len(), start.elapsed())
                }
                Err(error) => {
                    failures += 1;
                    println!("{page}: FAILED: {error:#}");
                }
            }
        }
    }
    ensure!(ran > 0, "no such page has commands to run");
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn is_source_path(span: &str) -> bool {
    ["crates/", "hw/", "bindings/"].iter().any(|top| span.starts_with(top))
        && span.chars().all(|c| c.is_ascii_alphanumeric() || "/_.-".contains(c))
}

/// Each block as a script. It ends by stopping the servers that it left in the background, and fails if
/// one of them did.
fn blocks(page: &str) -> Vec<String> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let scripts = fenced.filter_map(|(language, body)| match language.trim() {
        "sh" => Some(body.to_owned()),
        "console" => Some(body.split("$ ").skip(1).map(expecting).collect()),
        _ => None,
    });
    scripts.map(|script| script + "finish\n").collect()
}

/// From a command and the lines of its output.
fn expecting(step: &str) -> String {
    let (command, output) = step.split_once('\n').unwrap_or((step, ""));
    format!("{command} | diff - <(cat <<'OUTPUT'\n{output}OUTPUT\n)\n")
}

const PROLOGUE: &str = r#"
finish() { for job in $(jobs -p); do kill "$job" 2>/dev/null || true; wait "$job" || test $? = 143; done; }
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
"#;

fn run_page(script: &str, files: &[&str]) -> Result<()> {
    // A client must meet the page's own server, and nothing else that listens on this machine.
    for rest in script.split("localhost:").skip(1) {
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let port: u16 = digits.parse().context("a port does not follow localhost")?;
        TcpListener::bind(("localhost", port)).with_context(|| format!("port {port} is in use"))?;
    }
    let (root, scratch) = (tool::root(), tempfile::tempdir()?);
    let (copy, log) = (scratch.path().join("isokex"), scratch.path().join("log"));
    for file in files {
        fs::create_dir_all(copy.join(file).parent().expect("a file lies in the copy"))?;
        fs::copy(root.join(file), copy.join(file))?;
    }
    let built = env::current_exe()?.parent().map(PathBuf::from);
    let inherited = env::var_os("PATH").unwrap_or_default();
    let output = fs::File::create(&log)?;
    let status = Command::new("timeout")
        .args([
            if script.contains("cargo ") { "6h" } else { "10m" },
            "bash",
            "-xeuo",
            "pipefail",
            "-c",
        ])
        .arg([PROLOGUE, script].concat())
        .env("PATH", env::join_paths(built.into_iter().chain(env::split_paths(&inherited)))?)
        .env("CARGO_INSTALL_ROOT", scratch.path())
        .current_dir(copy)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output)
        .status()?;
    let log = fs::read(log)?;
    let tail = String::from_utf8_lossy(&log[log.len().saturating_sub(2000)..]);
    ensure!(status.success(), "{status}, after:\n{tail}");
    Ok(())
}
