//! `isokex agree`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use isokex::PublicKey;
use isokex::hazmat::{RawSecret, agreed_key};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::KeyFormat;
use super::source::Source;
use crate::{files, work};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Your secret key file
    #[arg(short, long)]
    key: PathBuf,

    /// The peers' public key files; a file may hold several keys
    #[arg(required = true, value_name = "PUB")]
    peers: Vec<PathBuf>,

    /// What the key is for; both parties must give the same text, and each text gives another key
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    context: String,

    #[command(flatten)]
    format: KeyFormat,
}

/// Prints a key for every peer or for none, so that lines and peers never slip against each other.
pub(super) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    let own = Source::open(&args.key, allow_broken)?;
    let secret = own.blame(own.file.raw_secret())?;
    let mut peers = Vec::new();
    for path in &args.peers {
        peers.extend(Source::open_all(path, allow_broken)?);
        ensure!(
            peers.len() <= MAX_PEERS,
            "more than {MAX_PEERS} peers; split them over several runs"
        );
    }

    // One's own public key is needed only for the key derivation, so it is computed meanwhile.
    let (public, shared) = work::on_all_cores(1 + peers.len(), || {
        rayon::join(|| secret.public_key(), || share(&secret, &peers))
    })?;
    let public = own.blame(public)?;
    for ((peer, raw), Source { name, .. }) in shared?.iter().zip(&peers) {
        if *peer == public {
            let _ = writeln!(
                io::stderr(),
                "warning: {name} is your own public key, so nobody else gets the key printed for it"
            );
        }
        let key = agreed_key(raw, &public, peer, args.context.as_bytes());
        files::print(args.format.format.encode(key.as_bytes()))?;
    }
    Ok(())
}

const MAX_PEERS: usize = 100_000;
const MAX_COMPLAINTS: usize = 20;

/// Each peer's key and raw shared value. All keys are validated first, which is the quicker part.
fn share(secret: &RawSecret, peers: &[Source]) -> Result<Vec<(PublicKey, Zeroizing<Vec<u8>>)>> {
    let keys = each_peer("Validating", peers, |index| {
        let key = peers[index].file.public_key()?;
        secret.check_peer(&key).map(|()| key)
    })?;
    let shared = each_peer("Agreeing", peers, |index| secret.shared(&keys[index]))?;
    Ok(keys.into_iter().zip(shared).collect())
}

/// Runs `step` for the peers in parallel, and names those for which it fails.
fn each_peer<T: Send>(
    activity: &str,
    peers: &[Source],
    step: impl Fn(usize) -> Result<T, isokex::Error> + Sync,
) -> Result<Vec<T>> {
    let bar = work::progress(activity, peers.len());
    let results = peers.par_iter().enumerate().with_max_len(1).map(|(i, peer)| peer.blame(step(i)));
    let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
    let refusals = results.iter().filter_map(|result| result.as_ref().err());
    if let count @ 2.. = refusals.clone().count() {
        let list: String =
            refusals.take(MAX_COMPLAINTS).map(|error| format!("\n  {error}")).collect();
        bail!(
            "{count} keys are refused{}:{list}",
            if count > MAX_COMPLAINTS { ", among them" } else { "" }
        );
    }
    results.into_iter().collect()
}
