//! Where and how a derived key is written.

use std::path::PathBuf;

use anyhow::Result;
use isokex::SharedKey;
use zeroize::Zeroizing;

use crate::encoding::Encoding;
use crate::output::{Content, Force, Output, Plan};

/// The options of every command that derives a key.
#[derive(clap::Args)]
pub(crate) struct KeyOutput {
    /// How to write the key
    #[arg(long, default_value = "hex", ignore_case = true)]
    pub(super) format: Encoding,

    /// Write the key to this new file, which only you can read, in place of printing it; a failure
    /// leaves no file
    #[arg(long, value_name = "FILE")]
    key_out: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) force: Force,
}

impl KeyOutput {
    pub(crate) fn add_to(&self, plan: &mut Plan) -> Result<Output> {
        plan.add_or_print(self.key_out.as_deref(), Content::DerivedKey)
    }

    pub(crate) fn has_file(&self) -> bool {
        self.key_out.is_some()
    }

    pub(crate) fn encode(&self, key: &SharedKey) -> Zeroizing<Vec<u8>> {
        self.format.encode(key.as_bytes())
    }
}
