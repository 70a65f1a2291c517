//! `isokex demo`: real exchanges, told step by step.

use std::time::Instant;

use anyhow::{Result, ensure};
use getrandom::SysRng;
use isokex::{Backend, Error, Kind, PublicKey, Scheme, SecretKey, SharedKey, Side, Status};
use isokex_broken::schemes::{SIDH_P434, SIKE_P434};
use isokex_tls::broken::CECPQ2B;
use isokex_tls::{CECPQ2, Group};

use crate::encoding::hex;
use crate::{files, schemes, tls};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show only this scheme; see `isokex schemes`
    #[arg(short, long, value_parser = schemes::parser())]
    #[arg(ignore_case = true, hide_possible_values = true)]
    scheme: Option<Scheme>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    files::print(format!("Fresh keys, in one thread, on the {} back end.\n", Backend::current()))?;
    let tour = args.scheme.map_or(vec![Scheme::default(), SIDH_P434, SIKE_P434], |one| vec![one]);
    for scheme in tour {
        if scheme.kind() != Kind::Kem {
            agreement(scheme)?;
        }
        if scheme.kind() != Kind::Sided {
            encapsulation(scheme)?;
        }
    }
    match args.scheme {
        None => [&CECPQ2, &CECPQ2B].into_iter().try_for_each(handshake)?,
        Some(scheme) => tls::all_groups()
            .filter(|group| group.scheme() == Some(scheme) || group.name() == scheme.name())
            .try_for_each(handshake)?,
    }
    files::print("\nFor keys of your own: isokex keygen -o my.key > my.pub\n")
}

fn agreement(scheme: Scheme) -> Result<()> {
    heading("Key agreement", scheme.name(), scheme.status())?;
    let alice = make_key("Alice", scheme.with_side(Side::A))?;
    let bob = make_key("Bob", scheme.with_side(Side::B))?;
    let agree = |own: &SecretKey, peer| own.agree(&received(peer)?, b"demo");
    let first = step("Alice checks Bob's key and agrees", || agree(&alice, &bob), shared)?;
    let second = step("Bob checks Alice's key and agrees", || agree(&bob, &alice), shared)?;
    conclude(&first, &second)
}

fn encapsulation(scheme: Scheme) -> Result<()> {
    heading("Key encapsulation", scheme.name(), scheme.status())?;
    let bob = make_key("Bob", scheme)?;
    let (ciphertext, sent) = step(
        "Alice checks it and encapsulates",
        || received(&bob)?.encap(&mut SysRng),
        |(ciphertext, _)| excerpt("ciphertext", ciphertext),
    )?;
    files::print(format!("  {:<46}  {}\n", "Alice keeps", shared(&sent)))?;
    conclude(&sent, &step("Bob decapsulates", || bob.decap(&ciphertext), shared)?)
}

fn handshake(group: &Group) -> Result<()> {
    heading("TLS 1.3 handshake", group.name(), group.status())?;
    let done = tls::handshake_in_memory(group)?;
    files::print(format!(
        "  {:<34} {:>8.2} ms  {} bytes to the server, {} back\n",
        "Client and server, in memory", done.handshake_ms, done.sent_bytes, done.received_bytes
    ))
}

fn heading(title: &str, name: &str, status: Status) -> Result<()> {
    let standing = match status {
        Status::Broken => "BROKEN since 2022; it protects nothing",
        Status::Classical => "classical; a quantum computer would break it",
        _ => "unbroken, not standardised",
    };
    files::print(format!("\n{title} with {name} ({standing})\n"))
}

fn make_key(owner: &str, scheme: Scheme) -> Result<SecretKey> {
    step(
        &format!("{owner} makes a key pair"),
        || SecretKey::random(scheme, &mut SysRng),
        |key| excerpt("public key", key.public_key().as_bytes()),
    )
}

/// The owner's public key, as a peer reads it from the wire.
fn received(owner: &SecretKey) -> Result<PublicKey, Error> {
    PublicKey::from_bytes(owner.scheme(), owner.public_key().as_bytes())
}

/// Does the work, and prints its time and what `show` says of its result.
fn step<T>(
    title: &str,
    work: impl FnOnce() -> Result<T, Error>,
    show: impl FnOnce(&T) -> String,
) -> Result<T> {
    let start = Instant::now();
    let result = work()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    files::print(format!("  {title:<34} {milliseconds:>8.2} ms  {}\n", show(&result)))?;
    Ok(result)
}

fn shared(key: &SharedKey) -> String {
    excerpt("shared key", key.as_bytes())
}

fn excerpt(what: &str, bytes: &[u8]) -> String {
    format!("{what} {}... {:>4} bytes", hex(&bytes[..8]), bytes.len())
}

fn conclude(first: &SharedKey, second: &SharedKey) -> Result<()> {
    ensure!(first == second, "the two parties got different keys; please report this");
    files::print("  The keys match.\n")
}
