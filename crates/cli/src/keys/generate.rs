//! `isokex keygen`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use isokex::{KeyFile, Scheme, SecretKey, Side};

use super::{PUBLIC_KEY, on_side};
use crate::input::{self, KEY_FILE_MIB};
use crate::output::{Content, Force, Output, Plan, write_together};
use crate::{Usage, schemes};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The scheme; see `isokex schemes`
    #[arg(short, long, default_value_t, value_parser = schemes::parser())]
    #[arg(ignore_case = true, hide_possible_values = true)]
    scheme: Scheme,

    /// For SIDH, this party's side; the peer takes the other
    #[arg(long, value_parser = schemes::side_parser(), ignore_case = true)]
    side: Option<Side>,

    /// The file to create; with `-`, the secret key is printed in place of the public one
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,

    /// Write the public key to this file, in place of printing it
    #[arg(long, value_name = "PUB")]
    public_out: Option<PathBuf>,

    #[command(flatten)]
    force: Force,
}

pub(super) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    let Args { scheme, side, output: path, .. } = args;
    schemes::check_allowed(*scheme, allow_broken)?;
    ensure!(
        side.is_some() || !scheme.has_sides(),
        Usage(format!("{scheme} needs --side a or --side b; the peer takes the other"))
    );
    let scheme = on_side(*scheme, *side)?;
    let mut plan = Plan::without_inputs(args.force);
    let secret = plan.add(path, Content::Secret).and_then(Output::expect_new);
    let secret = secret.map_err(|error| with_way_back(error, path))?;
    let public = (args.public_out.is_some() || !secret.is_standard_output())
        .then(|| plan.add_or_print(args.public_out.as_deref(), PUBLIC_KEY)?.expect_new())
        .transpose()?;

    let key = SecretKey::random(scheme)?;
    let (secret_text, public_text) = (key.to_pem(), key.public_key().to_pem());
    match public {
        None => secret.write(secret_text.as_bytes()).map(drop),
        Some(public) if args.public_out.is_some() => {
            write_together(&[(&secret, secret_text.as_bytes()), (&public, public_text.as_bytes())])
        }
        Some(printed) => {
            secret.write(secret_text.as_bytes())?;
            printed.write(public_text.as_bytes()).map(drop).map_err(|error| {
                let word = input::shell_word(path);
                anyhow!("{error:#}; the secret key is saved, so run `isokex pubkey {word}`")
            })
        }
    }
}

/// When `keygen -o KEY > PUB` is typed twice, the shell has emptied PUB before KEY is refused.
fn with_way_back(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let is_file = !input::is_standard(path) && path.is_file();
    let text = is_file.then(|| input::read_text(path, KEY_FILE_MIB).ok()).flatten();
    match text.map(|text| KeyFile::parse(&text, &schemes::ALL)) {
        Some(Ok(file)) if file.is_secret() => {
            let word = input::shell_word(path);
            anyhow!("{error:#}, or run `isokex pubkey {word}` to get its public key again")
        }
        _ => error,
    }
}
