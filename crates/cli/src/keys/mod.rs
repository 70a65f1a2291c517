//! The commands that make and use key files.

mod agree;
mod convert;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use getrandom::SysRng;
use isokex::{Kind, Scheme, SecretKey, Side};

pub(crate) use self::source::Source;
use self::source::blame;
use crate::encoding::Encoding;
use crate::files::{self, KEY_FILE_MIB};
use crate::{Usage, examples, schemes};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a new secret key, and print its public key
    #[command(after_help = examples::KEYGEN)]
    Keygen {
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
    },
    /// Print the public key of a secret key
    #[command(after_help = examples::PUBKEY)]
    Pubkey {
        /// A secret key file
        key: PathBuf,
    },
    /// Print the key that you share with each peer
    #[command(after_help = examples::AGREE)]
    Agree(agree::Args),
    /// Print a fresh key, and write a ciphertext that carries it to a public key's owner
    #[command(after_help = examples::ENCAP)]
    Encap {
        /// The recipient's public key file
        #[arg(value_name = "PUB")]
        public: PathBuf,
        /// The file to send to the recipient
        #[arg(short, long, value_name = "CIPHERTEXT")]
        output: PathBuf,
        #[command(flatten)]
        format: KeyFormat,
    },
    /// Print the key that a ciphertext carries
    #[command(after_help = examples::DECAP)]
    Decap {
        /// Your secret key file
        #[arg(short, long)]
        key: PathBuf,
        /// The file that `encap` wrote
        ciphertext: PathBuf,
        #[command(flatten)]
        format: KeyFormat,
    },
    /// Check another program's bare key, and make a key file of it
    #[command(after_help = examples::IMPORT)]
    Import(convert::ImportArgs),
    /// Give a key file's bare key, for another program
    #[command(after_help = examples::EXPORT)]
    Export(convert::ExportArgs),
}

#[derive(clap::Args)]
pub(crate) struct KeyFormat {
    /// How to print a key
    #[arg(long, default_value = "hex", ignore_case = true)]
    format: Encoding,
}

pub(crate) fn run(command: Command, allow_broken: bool) -> Result<()> {
    match command {
        Command::Keygen { scheme, side, output } => {
            schemes::check_allowed(scheme, allow_broken)?;
            ensure!(
                side.is_some() || scheme.kind() != Kind::Sided,
                Usage(format!("{scheme} needs --side a or --side b; the peer takes the other"))
            );
            let key = SecretKey::generate(on_side(scheme, side)?, &mut SysRng)?;
            files::write_secret(&output, key.to_pem().as_bytes())
                .map_err(|error| with_way_back(error, &output))?;
            if files::is_standard(&output) {
                return Ok(());
            }
            files::print(key.public_key().to_pem()).map_err(|error| {
                let name = files::name(&output);
                anyhow!("{error:#}; the secret key is saved, so run `isokex pubkey {name}`")
            })
        }
        Command::Pubkey { key } => {
            files::print(Source::open(&key, allow_broken)?.secret_key()?.public_key().to_pem())
        }
        Command::Agree(args) => agree::run(&args, allow_broken),
        Command::Encap { public, output, format } => {
            ensure!(
                !files::is_standard_output(&output),
                Usage("standard output gets the key, which must not travel with the ciphertext; give -o a file of its own".into())
            );
            let (ciphertext, key) =
                Source::open(&public, allow_broken)?.public_key()?.encap(&mut SysRng)?;
            files::write_public(&output, &ciphertext)?;
            files::print(format.format.encode(key.as_bytes()))
        }
        Command::Decap { key, ciphertext: path, format } => {
            let (key, ciphertext) =
                (Source::open(&key, allow_broken)?, files::read(&path, KEY_FILE_MIB)?);
            let key = key
                .secret_key()?
                .decap(&ciphertext)
                .map_err(|error| blame(&files::name(&path), error))?;
            files::print(format.format.encode(key.as_bytes()))
        }
        Command::Import(args) => convert::import(&args, allow_broken),
        Command::Export(args) => convert::export(&args, allow_broken),
    }
}

/// When `keygen -o KEY > PUB` is typed twice, the shell has emptied PUB before KEY is refused.
fn with_way_back(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let is_file = !files::is_standard(path) && path.is_file();
    match is_file.then(|| Source::open(path, true)) {
        Some(Ok(Source { name, file })) if file.is_secret() => {
            anyhow!("{error:#}, or run `isokex pubkey {name}` to get its public key again")
        }
        _ => error,
    }
}

/// Applies the option `--side`.
fn on_side(scheme: Scheme, side: Option<Side>) -> Result<Scheme> {
    let Some(side) = side else { return Ok(scheme) };
    ensure!(
        scheme.kind() == Kind::Sided,
        Usage(format!("{scheme} has no sides; leave out --side"))
    );
    Ok(scheme.with_side(side))
}
