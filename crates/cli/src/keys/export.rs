//! `isokex export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use isokex::Scheme;

use super::PUBLIC_KEY;
use super::source::Source;
use crate::encoding::Encoding;
use crate::output::{Content, Force, Plan};
use crate::{Usage, schemes};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Refuse a key of any other scheme
    #[arg(short, long, value_parser = schemes::parser())]
    #[arg(ignore_case = true, hide_possible_values = true)]
    scheme: Option<Scheme>,

    /// Give the public key of a secret key file
    #[arg(long, conflicts_with = "secret")]
    public: bool,

    /// Give the secret of a secret key file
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

    #[command(flatten)]
    force: Force,
}

pub(super) fn run(args: &Args, allow_broken: bool) -> Result<()> {
    let source = Source::open(&args.file, allow_broken)?;
    let (name, found) = (&source.name, source.file.scheme());
    ensure!(
        args.scheme.is_none_or(|scheme| scheme == found),
        "{name}: this is a key of {found}; leave out -s, or give another file"
    );
    ensure!(
        !source.file.is_secret() || args.public || args.secret,
        Usage(format!(
            "{name} is a secret key file; say which half you want, with --public or --secret"
        ))
    );
    let content = if args.secret { Content::Secret } else { PUBLIC_KEY };
    let output = Plan::new(args.force, [&args.file]).add(&args.output, content)?;
    let bare = match args.secret {
        true => args.to.encode(source.secret_key()?.as_bytes()),
        false => args.to.encode(source.public_half()?.as_bytes()),
    };
    output.write(&bare).map(drop)
}
