//! `isokex encap` and `isokex decap`.

use std::path::PathBuf;

use anyhow::Result;
use getrandom::SysRng;

use super::KeyOutput;
use super::source::{Source, with_remedy};
use crate::input::{self, KEY_FILE_MIB};
use crate::output::{Content, Plan, write_together};

#[derive(clap::Args)]
pub(crate) struct EncapArgs {
    /// The recipient's public key file
    #[arg(value_name = "PUB")]
    public: PathBuf,

    /// The file to send to the recipient
    #[arg(short, long, value_name = "CIPHERTEXT")]
    output: PathBuf,

    #[command(flatten)]
    result: KeyOutput,
}

#[derive(clap::Args)]
pub(crate) struct DecapArgs {
    /// Your secret key file
    #[arg(short, long)]
    key: PathBuf,

    /// The file that `encap` wrote
    ciphertext: PathBuf,

    #[command(flatten)]
    result: KeyOutput,
}

pub(super) fn encap(args: &EncapArgs, allow_broken: bool) -> Result<()> {
    let recipient = Source::open(&args.public, allow_broken)?;
    let mut plan = Plan::new(args.result.force, [&args.public]);
    let for_ciphertext = plan.add(&args.output, Content::Public("ciphertext"))?.expect_new()?;
    let for_key = args.result.add_to(&mut plan)?.expect_new()?;
    let (ciphertext, key) = recipient.public_key()?.encap(&mut SysRng)?;
    write_together(&[(&for_ciphertext, &ciphertext), (&for_key, &args.result.encode(&key))])
}

pub(super) fn decap(args: &DecapArgs, allow_broken: bool) -> Result<()> {
    let own = Source::open(&args.key, allow_broken)?;
    let ciphertext = input::read(&args.ciphertext, KEY_FILE_MIB)?;
    let mut plan = Plan::new(args.result.force, [&args.key, &args.ciphertext]);
    let output = args.result.add_to(&mut plan)?;
    let key = own.secret_key()?.decap(&ciphertext);
    let key = key.map_err(|error| with_remedy(&input::name(&args.ciphertext), error))?;
    output.write(&args.result.encode(&key)).map(drop)
}
