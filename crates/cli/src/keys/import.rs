//! `isokex import` and `isokex export`.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isokex::{PublicKey, Scheme, SecretKey, Side};

use super::on_side;
use super::source::{Source, blame};
use crate::encoding::{Encoding, refuse_key_file};
use crate::{Usage, files, schemes};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("half").args(["public", "secret"]).required(true))]
pub(crate) struct ImportArgs {
    /// The key's scheme; see `isokex schemes`
    #[arg(short, long, value_parser = schemes::parser())]
    #[arg(ignore_case = true, hide_possible_values = true)]
    scheme: Scheme,

    /// The file holds a public key
    #[arg(long)]
    public: bool,

    /// The file holds a secret key
    #[arg(long)]
    secret: bool,

    /// For SIDH, the side of the key's owner; needed for a secret whose length leaves it open
    #[arg(long, value_parser = schemes::side_parser(), ignore_case = true)]
    side: Option<Side>,

    /// How the file is written
    #[arg(long, ignore_case = true)]
    from: Encoding,

    /// The bare key, in the scheme's wire format
    file: PathBuf,

    /// The key file to create
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct ExportArgs {
    /// Refuse a key of any other scheme
    #[arg(short, long, value_parser = schemes::parser())]
    #[arg(ignore_case = true, hide_possible_values = true)]
    scheme: Option<Scheme>,

    /// Give the public key, even from a secret key file
    #[arg(long, conflicts_with = "secret")]
    public: bool,

    /// Refuse a public key file, and let a terminal show the secret
    #[arg(long)]
    secret: bool,

    /// How to write the key
    #[arg(long, visible_alias = "format", default_value = "hex", ignore_case = true)]
    to: Encoding,

    /// A public or secret key file
    file: PathBuf,

    /// The file to create
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

pub(super) fn import(args: &ImportArgs, allow_broken: bool) -> Result<()> {
    schemes::check_allowed(args.scheme, allow_broken)?;
    let scheme = on_side(args.scheme, args.side)?;
    let bytes = args.from.read(&args.file)?;
    let name = files::name(&args.file);
    // Raw bytes are read as text only once they have proved to be no key.
    let explain = |error| refuse_key_file(&name, &bytes).err().unwrap_or(blame(&name, error));
    if args.secret {
        let key = SecretKey::from_bytes(scheme, &bytes).map_err(explain)?;
        return files::write_secret(&args.output, key.to_pem().as_bytes());
    }
    // A public key file states no side, so its points must show one.
    let key = PublicKey::from_bytes(args.scheme, &bytes).map_err(explain)?;
    if let (Some(stated), Some(found)) = (args.side, key.side()) {
        ensure!(stated == found, "{name}: its owner is on side {found}; leave out --side");
    }
    files::write_public(&args.output, key.to_pem().as_bytes())
}

pub(super) fn export(args: &ExportArgs, allow_broken: bool) -> Result<()> {
    let source = Source::open(&args.file, allow_broken)?;
    let found = source.file.scheme();
    ensure!(
        args.scheme.is_none_or(|scheme| scheme == found),
        "{}: this is a key of {found}; leave out -s, or give another file",
        source.name
    );
    let public = if args.secret || source.file.is_secret() {
        let key = source.secret_key()?;
        if !args.public {
            ensure!(
                args.secret || !files::is_standard(&args.output) || !stdout().is_terminal(),
                Usage(
                    "this would show the secret key; pass --public, or --secret to see it".into()
                )
            );
            return files::write_secret(&args.output, &args.to.encode(key.as_bytes()));
        }
        key.public_key().clone()
    } else {
        source.public_key()?
    };
    files::write_public(&args.output, &args.to.encode(public.as_bytes()))
}
