//! The schemes of both libraries, and `isokex schemes`.

use std::fmt::Write;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isokex::{Kind, Scheme, Side, Status};
use serde_json::{Value, json};

use crate::files;

/// Every scheme, the default first and the broken ones last.
pub(crate) static ALL: LazyLock<Vec<Scheme>> =
    LazyLock::new(|| [Scheme::ALL, isokex_broken::schemes::ALL].concat());

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.json {
        return files::print(format!("{:#}\n", ALL.iter().map(describe).collect::<Value>()));
    }
    let mut table = format!("{:<20}  status     public  secret  ciphertext  use\n", "scheme");
    for &scheme in &*ALL {
        let [a, b] = [Side::A, Side::B].map(|side| scheme.with_side(side).sizes().secret);
        let secret = if a == b { a.to_string() } else { format!("{a}/{b}") };
        let (status, sizes) = (scheme.status(), scheme.sizes());
        writeln!(
            table,
            "{scheme:<20}  {status:<9}  {:>6}  {secret:>6}  {:>10}  {}",
            sizes.public,
            sizes.ciphertext,
            scheme.purpose()
        )?;
    }
    files::print(format!(
        "{table}\nSizes are in bytes. The default is {}.\n{LEGEND}",
        Scheme::default()
    ))
}

/// Reads a scheme's name. Its argument must also set `ignore_case`.
pub(crate) fn parser() -> impl TypedValueParser<Value = Scheme> {
    PossibleValuesParser::new(ALL.iter().map(|scheme| scheme.name()))
        .try_map(|name| Scheme::find(&name, &ALL))
}

/// Reads `a` or `b`. Its argument must also set `ignore_case`.
pub(crate) fn side_parser() -> impl TypedValueParser<Value = Side> {
    PossibleValuesParser::new(["a", "b"]).try_map(|name| find_side(&name).ok_or("no such side"))
}

pub(crate) fn find_side(name: &str) -> Option<Side> {
    [Side::A, Side::B].into_iter().find(|side| side.to_string().eq_ignore_ascii_case(name))
}

/// Refuses a broken scheme, unless the user asked for one.
pub(crate) fn check_allowed(scheme: Scheme, allow_broken: bool) -> Result<()> {
    ensure!(
        allow_broken || scheme.status() != Status::Broken,
        "{scheme} was broken in 2022 and protects nothing; use {}, or pass --allow-broken to study it",
        Scheme::default()
    );
    Ok(())
}

const LEGEND: &str = "\
unbroken:  meant to resist quantum computers; not standardised
classical: a large quantum computer would break it
broken:    a laptop recovers the secret key; key files need --allow-broken
";

fn describe(&scheme: &Scheme) -> Value {
    let sizes = scheme.sizes();
    json!({
        "name": scheme.name(),
        "status": scheme.status().to_string(),
        "default": scheme == Scheme::default(),
        "agrees": scheme.kind() != Kind::Kem,
        "has_sides": scheme.kind() == Kind::Sided,
        "public_bytes": sizes.public,
        "secret_bytes": sizes.secret,
        "ciphertext_bytes": sizes.ciphertext,
        "raw_shared_bytes": sizes.shared,
        "use": scheme.purpose(),
    })
}
