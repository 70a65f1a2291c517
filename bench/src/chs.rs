//! CHS against X25519 in aws-lc: keys, agreement, and each of the four chains.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use getrandom::SysRng;
use isokex::hazmat::{RawSecret, batch, chs};
use isokex::{PublicKey, Scheme};

use crate::contest::{Contest, Job, Row, timed};
use crate::x25519::{self, REPEATS};

/// Scalars and a point, as a method takes them.
type Chain = fn([u128; 2], &[u8; 32]) -> [u8; 32];

pub fn rows() -> impl Iterator<Item = Row> {
    let chains: [(&str, Chain); 4] = [
        ("ladder", |[a, b], x| {
            chs::ladder(
                &[a.to_le_bytes(), b.to_le_bytes()].concat().try_into().expect("two halves"),
                x,
            )
        }),
        ("binary", chs::binary_chain),
        ("a-k", |scalars, x| chs::azarderakhsh_karabina_vartime(scalars, x).0),
        ("prac", |scalars, x| chs::prac_vartime(scalars, x).0),
    ];
    let keys = [
        row("keygen", || Ok(Box::new(key_generation)), x25519::key_generation),
        row("agree", || Ok(Box::new(|| agreement(1))), x25519::agreement),
        row("batch", || Ok(Box::new(|| agreement(batch::width(Scheme::CHS)))), x25519::agreement),
    ];
    keys.into_iter().chain(chains.map(|(name, chain)| {
        row(name, move || Ok(Box::new(move || multiplication(chain))), x25519::agreement)
    }))
}

fn row(name: &str, ours: impl Fn() -> Result<Job> + 'static, theirs: fn() -> Result<Job>) -> Row {
    let prepare = Box::new(move || Ok(Contest { ours: ours()?, theirs: theirs()? }));
    Row { name: format!("chs/{name}"), peer: "aws-lc", has_backends: true, prepare }
}

fn secrets() -> Result<Vec<RawSecret>> {
    Ok(batch::generate(Scheme::CHS, REPEATS as usize, &mut SysRng)
        .into_iter()
        .collect::<Result<_, _>>()?)
}

fn key_generation() -> Result<Duration> {
    let secrets = secrets()?;
    let (_, time) = timed(|| {
        Ok(secrets.iter().try_for_each(|secret| black_box(secret.public_bytes()).map(drop))?)
    })?;
    Ok(time / REPEATS)
}

fn agreement(width: usize) -> Result<Duration> {
    let (secrets, peer) = (secrets()?, RawSecret::generate(Scheme::CHS, &mut SysRng)?);
    let (public, expected) = (peer.public_bytes()?, peer.shared(&secrets[0].public_key()?)?);
    let (shared, time) = timed(|| {
        let mut shared = Vec::with_capacity(secrets.len());
        for secrets in secrets.chunks(width) {
            let key = &PublicKey::from_bytes(Scheme::CHS, &public)?;
            match secrets {
                [secret] => shared.push(secret.shared(key)),
                _ => shared.extend(batch::shared(
                    &secrets.iter().map(|secret| (secret, key)).collect::<Vec<_>>(),
                )),
            }
        }
        Ok(shared)
    })?;
    ensure!(shared[0] == Ok(expected), "the two sides disagree");
    Ok(time / REPEATS)
}

/// Each turn has fresh 126-bit scalars, since the time of two chains depends on them.
fn multiplication(chain: Chain) -> Result<Duration> {
    let secrets = secrets()?;
    let x = secrets[0].public_bytes()?.as_slice().try_into()?;
    let halves = |secret: &RawSecret| {
        [0, 1].map(|i| u128::from_le_bytes(secret.as_bytes().as_chunks().0[i]) >> 2)
    };
    let (_, time) =
        timed(|| Ok(secrets.iter().map(|secret| chain(halves(secret), &x)).collect::<Vec<_>>()))?;
    Ok(time / REPEATS)
}
