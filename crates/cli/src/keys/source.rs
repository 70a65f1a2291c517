//! Keys that remember their file, so that an error names the file, the cause and the remedy.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use isokex::{Error, KeyFile, PublicKey, SecretKey};

use crate::files::{self, KEY_FILE_MIB};
use crate::schemes;

/// A key of an allowed scheme, not yet validated.
pub(crate) struct Source {
    pub(super) name: String,
    pub(super) file: KeyFile,
}

impl Source {
    /// Reads a file that holds one key.
    pub(crate) fn open(path: &Path, allow_broken: bool) -> Result<Self> {
        let name = files::name(path);
        let file = KeyFile::parse(&files::read_text(path, KEY_FILE_MIB)?, &schemes::ALL);
        Self::new(file.map_err(|error| blame(&name, error))?, name, allow_broken)
    }

    /// Reads a file that holds any number of keys.
    pub(crate) fn open_all(path: &Path, allow_broken: bool) -> Result<Vec<Self>> {
        let name = files::name(path);
        let keys = KeyFile::parse_all(&files::read_text(path, KEY_FILE_MIB)?, &schemes::ALL);
        let keys = keys.map_err(|error| blame(&name, error))?;
        let several = keys.len() > 1;
        let name = |number| if several { format!("{name}, key {number}") } else { name.clone() };
        keys.into_iter().zip(1..).map(|(file, n)| Self::new(file, name(n), allow_broken)).collect()
    }

    pub(crate) fn public_key(&self) -> Result<PublicKey> {
        self.blame(self.file.public_key())
    }

    pub(crate) fn secret_key(&self) -> Result<SecretKey> {
        self.blame(self.file.secret_key())
    }

    /// Lays a failure at this key's door.
    pub(super) fn blame<T>(&self, result: Result<T, Error>) -> Result<T> {
        result.map_err(|error| blame(&self.name, error))
    }

    fn new(file: KeyFile, name: String, allow_broken: bool) -> Result<Self> {
        schemes::check_allowed(file.scheme(), allow_broken).with_context(|| name.clone())?;
        Ok(Self { name, file })
    }
}

/// The library's refusal of the input called `name`, with a remedy.
pub(super) fn blame(name: &str, error: Error) -> anyhow::Error {
    let remedy = match &error {
        Error::Length { what: "ciphertext", .. } => {
            "give the file that `isokex encap` wrote for this key, copied as binary"
        }
        Error::Length { .. } => "check the scheme, and that the key was copied whole",
        Error::ExpectedPublic => "keep it to yourself; `isokex pubkey` prints its public key",
        Error::ExpectedSecret => "give the file that `isokex keygen -o` wrote",
        Error::KeyFile(_) => {
            "copy one whole key, from -----BEGIN to -----END, or use `isokex import` for a bare one"
        }
        Error::ForeignLabel(_) => {
            "make one with `isokex keygen`, or give the bare key inside it to `isokex import`"
        }
        Error::SchemeMismatch { .. } => "both parties must give `isokex keygen` the same -s",
        Error::SameSide => "one party must make a key with the other --side",
        Error::SideNeeded => "pass --side a or --side b",
        Error::Unsupported { .. } => "use `isokex encap` and `isokex decap`",
        Error::OverBounds => "check the scheme: a ctidh512 secret is often too large for ctidh511",
        Error::BaseCurve | Error::BaseCurveResult | Error::LowOrder => {
            "its owner must make a new key with `isokex keygen`"
        }
        Error::Random => "check that the system allows getrandom",
        _ => "check the scheme, and get a fresh copy from its source",
    };
    anyhow!("{name}: {error}; {remedy}")
}
