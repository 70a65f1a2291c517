//! Bytes as hex, as base64 or as they are. The codecs take constant time, since keys pass through.

use std::path::Path;

use anyhow::{Context, Result, bail};
use base64ct::{Base64, Base64Unpadded, Encoding as _};
use isokex::{Error, KeyFile};
use zeroize::Zeroizing;

use crate::files::{self, KEY_FILE_MIB};
use crate::schemes;

/// How bare bytes are written.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Encoding {
    Hex,
    Base64,
    Raw,
}

impl Encoding {
    /// A line of text, or for `Raw` the bytes alone.
    pub(crate) fn encode(self, bytes: &[u8]) -> Zeroizing<Vec<u8>> {
        let text = Zeroizing::new(match self {
            Self::Hex => hex(bytes),
            Self::Base64 => Base64::encode_string(bytes),
            Self::Raw => return bytes.to_vec().into(),
        });
        [text.as_bytes(), b"\n"].concat().into()
    }

    /// The bytes in a file.
    pub(crate) fn read(self, path: &Path) -> Result<Zeroizing<Vec<u8>>> {
        self.decode(&files::name(path), &files::read(path, KEY_FILE_MIB)?)
    }

    /// Text may be wrapped, and hex may have `0x` before it or colons inside.
    pub(crate) fn decode(self, name: &str, bytes: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        if let Self::Raw = self {
            return Ok(bytes.to_vec().into());
        }
        refuse_key_file(name, bytes)?;
        let mut text = files::decode_text(bytes);
        text.retain(|c| !c.is_whitespace() && c != ':');
        let (what, bytes) = match self {
            Self::Base64 => ("base64", Base64Unpadded::decode_vec(text.trim_end_matches('=')).ok()),
            _ => {
                ("hex", unhex(text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(&text)))
            }
        };
        bytes.map(Zeroizing::new).with_context(|| {
            format!("{name}: not {what}; the file must hold the key alone, in the form that --from names")
        })
    }
}

/// Explains a PEM file given for a bare key. Its time depends on the bytes.
pub(crate) fn refuse_key_file(name: &str, bytes: &[u8]) -> Result<()> {
    let text = files::decode_text(bytes);
    if !files::holds_key(&text) {
        return Ok(());
    }
    match KeyFile::parse_all(&text, &schemes::ALL) {
        Err(Error::ForeignLabel(_)) => bail!(
            "{name}: this is another program's PEM file; give only the bare key inside it, \
             which for X25519 is the last 32 bytes of `openssl pkey -outform der`"
        ),
        _ => bail!("{name}: this is a PEM key file, which needs no import"),
    }
}

/// Lower-case hex.
pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

/// Reads hex in either case.
pub(crate) fn unhex(text: &str) -> Option<Vec<u8>> {
    base16ct::mixed::decode_vec(text).ok()
}
