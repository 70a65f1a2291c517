//! `isokex bench`: the times of `raw`'s operations, from bytes to bytes.

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret, batch};
use isokex::{Backend, Error, PublicKey, Scheme, Side, group};
use isokex_catalogue::{Entry, entries};
use serde::Serialize;
use serde_json::json;

use crate::{output, schemes, work};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A scheme to time; repeat it for several [default: all]
    #[arg(short, long = "scheme", value_name = "SCHEME", value_parser = schemes::entry_parser())]
    #[arg(ignore_case = true, hide_possible_values = true, value_delimiter = ',')]
    schemes: Vec<Entry>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let all = Vec::from_iter(entries());
    let schemes = if args.schemes.is_empty() { &all } else { &args.schemes };
    let mut results = Vec::new();
    for &scheme in work::progress("Timing", schemes.len()).wrap_iter(schemes.iter()) {
        match scheme {
            Entry::Keyed(scheme) => results.extend(time_scheme(scheme)?),
            Entry::Ring(_) => results.push(time_ring(&scheme.ring()?)?),
        }
    }

    let backend = Backend::current().name();
    if args.json {
        return output::print(format!("{}\n", json!({ "backend": backend, "results": results })));
    }
    let mut table =
        format!("Microseconds per operation in one thread, on the {backend} back end.\n\n");
    writeln!(table, "{:<20}  op      batch        best      median", "scheme")?;
    for Timing { scheme, op, batch, best_us, median_us } in results {
        writeln!(table, "{scheme:<20}  {op:<6}  {batch:>5}  {best_us:>10.1}  {median_us:>10.1}")?;
    }
    output::print(table)
}

const TIME_PER_ROW: Duration = Duration::from_millis(150);
const MIN_RUNS: usize = 7;

#[derive(Serialize)]
struct Timing {
    scheme: &'static str,
    op: &'static str,
    batch: usize,
    best_us: f64,
    median_us: f64,
}

/// Runs that many operations for one party.
type Operation = fn(&Party, usize) -> Result<(), Error>;

fn time_scheme(scheme: Scheme) -> Result<Vec<Timing>> {
    let operations: &[(_, Operation)] = match scheme.can_agree() {
        false => &[("keygen", Party::keygen), ("encap", Party::encap), ("decap", Party::decap)],
        true => &[("keygen", Party::keygen), ("shared", Party::shared)],
    };
    // SIDH's figures are the mean of its two sides.
    let sides = if scheme.has_sides() { &[Side::A, Side::B][..] } else { &[Side::A] };
    let parties = all(sides.iter().map(|&side| Party::new(scheme, side)))?;
    let mut batches = vec![1, batch::width(scheme)];
    batches.dedup();

    let mut timings = Vec::new();
    for batch in batches {
        for &(op, operation) in operations {
            let run = || Ok(parties.iter().try_for_each(|party| operation(party, batch))?);
            let [best_us, median_us] = time(batch * parties.len(), run)?;
            timings.push(Timing { scheme: scheme.name(), op, batch, best_us, median_us });
        }
    }
    Ok(timings)
}

/// The whole exchange, among the fewest parties that the scheme takes.
fn time_ring(scheme: &group::RingScheme) -> Result<Timing> {
    let secrets = group::hazmat::random_secrets(scheme, *scheme.members().start(), &mut SysRng)?;
    let run = || Ok(black_box(group::hazmat::exchange(scheme, &secrets)).map(drop)?);
    let [best_us, median_us] = time(1, run)?;
    Ok(Timing { scheme: scheme.name(), op: "ring", batch: 1, best_us, median_us })
}

/// The best and the median microseconds of one of the `count` operations in a run.
fn time(count: usize, run: impl Fn() -> Result<()>) -> Result<[f64; 2]> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < MIN_RUNS || start.elapsed() < TIME_PER_ROW {
        let before = Instant::now();
        run()?;
        times.push(before.elapsed() / count as u32);
    }
    times.sort();
    Ok([0, times.len() / 2].map(|i| times[i].as_nanos() as f64 / 1e3))
}

/// A party's inputs, as bytes that every operation must read and validate again.
struct Party {
    scheme: Scheme,
    peer_scheme: Scheme,
    secret: Vec<u8>,
    peer: Vec<u8>,
    ciphertext: Vec<u8>,
}

impl Party {
    fn new(scheme: Scheme, side: Side) -> Result<Self, Error> {
        let (scheme, peer_scheme) = (scheme.with_side(side), scheme.with_side(side.other()));
        let secret = RawSecret::generate(scheme, &mut SysRng)?;
        let ciphertext = match scheme.can_agree() {
            false => hazmat::encap(&secret.public_key()?, &mut SysRng)?.0,
            true => Vec::new(),
        };
        let peer = RawSecret::generate(peer_scheme, &mut SysRng)?.public_bytes()?;
        Ok(Self { scheme, peer_scheme, secret: secret.as_bytes().to_vec(), peer, ciphertext })
    }

    fn keygen(&self, count: usize) -> Result<(), Error> {
        if count == 1 {
            return finish([RawSecret::generate(self.scheme, &mut SysRng)?.public_key()]);
        }
        let secrets = all(batch::generate(self.scheme, count, &mut SysRng))?;
        finish(batch::public_key(&Vec::from_iter(&secrets)))
    }

    fn shared(&self, count: usize) -> Result<(), Error> {
        let (secrets, peers) = (self.secrets(count)?, self.peers(count)?);
        match count {
            1 => finish([secrets[0].shared(&peers[0])]),
            _ => finish(batch::shared(&Vec::from_iter(secrets.iter().zip(&peers)))),
        }
    }

    fn encap(&self, count: usize) -> Result<(), Error> {
        match &self.peers(count)?[..] {
            [peer] => finish([hazmat::encap(peer, &mut SysRng)]),
            peers => finish(batch::encap(&Vec::from_iter(peers), &mut SysRng)),
        }
    }

    fn decap(&self, count: usize) -> Result<(), Error> {
        let ciphertext = self.ciphertext.as_slice();
        match &self.secrets(count)?[..] {
            [secret] => finish([secret.decap(ciphertext, &mut SysRng)]),
            secrets => {
                let pairs = Vec::from_iter(secrets.iter().map(|secret| (secret, ciphertext)));
                finish(batch::decap(&pairs, &mut SysRng))
            }
        }
    }

    fn secrets(&self, count: usize) -> Result<Vec<RawSecret>, Error> {
        all((0..count).map(|_| RawSecret::from_bytes(self.scheme, &self.secret)))
    }

    fn peers(&self, count: usize) -> Result<Vec<PublicKey>, Error> {
        all((0..count).map(|_| PublicKey::from_bytes(self.peer_scheme, &self.peer)))
    }
}

fn all<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    results.into_iter().collect()
}

/// Keeps the results from being optimised away.
fn finish<T>(results: impl IntoIterator<Item = Result<T, Error>>) -> Result<(), Error> {
    results.into_iter().try_for_each(|result| black_box(result).map(drop))
}
