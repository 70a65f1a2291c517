//! The methods and standard traits that write keys as text, and read them.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::{Error, KeyFile, PublicKey, Scheme, SecretKey};

impl SecretKey {
    /// Reads a key file of a scheme in [`Scheme::ALL`]. For other schemes, see [`KeyFile`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        KeyFile::parse(text, Scheme::ALL)?.secret_key()
    }

    /// The text of its key file.
    pub fn to_pem(&self) -> Zeroizing<String> {
        KeyFile::write_secret(&self.secret)
    }
}

impl PublicKey {
    /// Reads and validates a key file or a key's one line, of a scheme in [`Scheme::ALL`]. For other
    /// schemes, and for several keys in one text, see [`KeyFile`].
    pub fn from_pem(text: &str) -> Result<Self, Error> {
        KeyFile::parse(text, Scheme::ALL)?.public_key()
    }

    /// The text of its key file.
    pub fn to_pem(&self) -> String {
        KeyFile::write_public(self)
    }
}

/// The key as one line, `SCHEME:BASE64`, which is accepted wherever a key file's text is.
impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.scheme().name(), Base64::encode_string(self.as_bytes()))
    }
}

/// Reads and validates a key's one line or its key file, as [`PublicKey::from_pem`] does.
impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_pem(text)
    }
}

/// The key's one line, as a string.
#[cfg(feature = "serde")]
impl serde::Serialize for PublicKey {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads and validates a string, as [`FromStr`] does.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for PublicKey {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The string is wiped, since it may be a secret key that was given by mistake.
        let text = Zeroizing::new(String::deserialize(deserializer)?);
        text.parse().map_err(serde::de::Error::custom)
    }
}
