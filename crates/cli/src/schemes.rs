//! The schemes of both libraries, and `isokex schemes`.

use std::fmt::Write;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isokex::{Kind, Scheme, Side, Status};
use serde_json::{Value, json};

use crate::output;

/// Every scheme, the default first and the broken ones last.
pub(crate) static ALL: LazyLock<Vec<Scheme>> =
    LazyLock::new(|| [Scheme::ALL, isokex_broken::schemes::ALL].concat());

/// The one scheme that has a ring and no keys.
pub(crate) const P747: &str = "sidh-p747";

/// What `bench` and `demo` can be asked for.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Keyed(Scheme),
    P747,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.json {
        let list: Value = ALL.iter().map(describe).chain([describe_p747()]).collect();
        return output::print(format!("{list:#}\n"));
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
    writeln!(table, "{P747:<20}  broken     {P747_PUBLIC:>6}   33/31  {:>10}  {P747_USE}", "-")?;
    output::print(format!(
        "{table}\nSizes are in bytes. The default is {}.\n{LEGEND}",
        Scheme::default()
    ))
}

/// Reads a scheme's name. Its argument must also set `ignore_case`.
pub(crate) fn parser() -> impl TypedValueParser<Value = Scheme> {
    choice_parser().try_map(|choice| match choice {
        Choice::Keyed(scheme) => Ok(scheme),
        Choice::P747 => Err("it has no key files; use it as `isokex group start -s sidh-p747`"),
    })
}

/// As [`parser`], with `sidh-p747`.
pub(crate) fn choice_parser() -> impl TypedValueParser<Value = Choice> {
    PossibleValuesParser::new(ALL.iter().map(|scheme| scheme.name()).chain([P747]))
        .map(|name| Scheme::find(&name, &ALL).map_or(Choice::P747, Choice::Keyed))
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

/// A party's first curve: a basis for each of the two others.
const P747_PUBLIC: usize = 1128;
const P747_USE: &str = "three-party SIDH, for `isokex group` alone";

fn describe_p747() -> Value {
    json!({
        "name": P747,
        "status": Status::Broken.to_string(),
        "default": false,
        "agrees": false,
        "has_sides": false,
        "public_bytes": P747_PUBLIC,
        "secret_bytes": 33,
        "ciphertext_bytes": 0,
        "raw_shared_bytes": 188,
        "use": P747_USE,
    })
}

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
