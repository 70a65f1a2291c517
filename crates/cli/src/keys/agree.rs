//! `isokex agree`.

use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use isokex::hazmat::RawSecret;
use isokex::{KeyFile, PublicKey, SharedKey};
use zeroize::Zeroizing;

use super::KeyOutput;
use super::source::Source;
use crate::encoding::Encoding;
use crate::escape::note;
use crate::input::{self, TooLarge};
use crate::output::Plan;
use crate::{Usage, work};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Your secret key file
    #[arg(short, long)]
    key: PathBuf,

    /// The peers' public key files, or one file with several keys
    #[arg(required = true, value_name = "PUB")]
    peers: Vec<PathBuf>,

    /// What the key is for; both parties must give the same text, and each text gives another key
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    context: String,

    /// Write a JSON list with each peer's file, fingerprint and key; any file may then hold several keys
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    result: KeyOutput,
}

/// Writes a key for every peer or for none, so that lines and peers never slip against each other.
pub(super) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    ensure!(
        !(args.json && matches!(args.result.format, Encoding::Raw)),
        Usage("JSON cannot hold raw bytes; give --format hex or base64".into())
    );
    let own = Source::open(&args.key, allow_broken)?;
    let secret = own.check(own.file.raw_secret())?;
    let (peers, files) = args.read_peers(allow_broken)?;
    let mut plan = Plan::new(args.result.force, iter::once(&args.key).chain(&args.peers));
    let len = peers.len() * args.result.format.encode(&[0; KEY_LEN]).len();
    let is_alike = |old: &[u8]| if args.json { old.starts_with(b"[") } else { old.len() == len };
    let output = args.result.add_to(&mut plan)?.expect_repeat(is_alike)?;

    let keys = validate(&secret, &peers)?;
    let bar = work::progress("Agreeing", peers.len());
    let progress = move |done| bar.set_position(done as u64);
    let (public, shared) =
        own.check(secret.public_key_and_agree_many(&keys, args.context.as_bytes(), progress))?;
    let (shared, mut entries) = (all_or_refusals(&peers, shared)?, Vec::new());
    for (((peer, key), Source { name, .. }), file) in keys.iter().zip(shared).zip(&peers).zip(files)
    {
        if *peer == public {
            note(format_args!(
                "warning: {name} is your own public key, so nobody else gets the key printed for it"
            ));
        }
        entries.push(args.entry(file, peer, &key));
    }
    let entries = Vec::from_iter(entries.iter().map(|entry| &entry[..]));
    let bytes = Zeroizing::new(match args.json {
        true => [b"[\n", &Zeroizing::new(entries.join(&b",\n"[..]))[..], b"\n]\n"].concat(),
        false => entries.concat(),
    });
    output.write(&bytes).map(drop)
}

const KEY_LEN: usize = 32;
const MAX_PEERS: usize = 100_000;
const MAX_COMPLAINTS: usize = 20;

impl Args {
    /// Each peer's key, and the file that it came from.
    fn read_peers(&self, allow_broken: bool) -> Result<(Vec<Source>, Vec<&PathBuf>)> {
        let (mut peers, mut files) = (Vec::new(), Vec::new());
        for path in &self.peers {
            let keys = Source::open_all(path, allow_broken).map_err(|mut error| {
                if let Some(TooLarge { remedy, .. }) = error.downcast_mut() {
                    *remedy = "if it is a list of peers, split it, and give the parts with --json";
                }
                error
            })?;
            ensure!(
                keys.len() == 1 || self.peers.len() == 1 || self.json,
                "{} holds {} keys, so the lines would not match the files; \
                 give that file alone, or pass --json",
                input::name(path),
                keys.len()
            );
            files.extend(iter::repeat_n(path, keys.len()));
            peers.extend(keys);
            ensure!(
                peers.len() <= MAX_PEERS,
                "more than {MAX_PEERS} peers; split them over several runs"
            );
        }
        Ok((peers, files))
    }

    /// What is written for one peer. The key passes through no JSON library, which would copy it.
    fn entry(&self, file: &Path, peer: &PublicKey, key: &SharedKey) -> Zeroizing<Vec<u8>> {
        let key = self.result.encode(key);
        if !self.json {
            return key;
        }
        let (file, fingerprint) = (serde_json::json!(file.to_string_lossy()), peer.fingerprint());
        let start = format!(r#"  {{"file": {file}, "fingerprint": "{fingerprint}", "key": ""#);
        [start.as_bytes(), key.trim_ascii_end(), b"\"}"].concat().into()
    }
}

/// Every peer's key. All are validated before any agreement, which takes much longer.
fn validate(secret: &RawSecret, peers: &[Source]) -> Result<Vec<PublicKey>> {
    let bar = work::progress("Validating", peers.len());
    let files = Vec::from_iter(peers.iter().map(|peer| &peer.file));
    let keys = KeyFile::public_keys(&files, |done| bar.set_position(done as u64));
    let check = |key: PublicKey| secret.check_peer(&key).map(|()| key);
    all_or_refusals(peers, keys.into_iter().map(|key| key.and_then(check)))
}

/// The peers' results, or an error that names the peers that are refused.
fn all_or_refusals<T>(
    peers: &[Source],
    results: impl IntoIterator<Item = Result<T, isokex::Error>>,
) -> Result<Vec<T>> {
    let results =
        Vec::from_iter(peers.iter().zip(results).map(|(peer, result)| peer.check(result)));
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
