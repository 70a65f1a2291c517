//! The standard traits that write a public key as `SCHEME:BASE64`, and read it.

use core::fmt;
use core::str::FromStr;

use base64ct::{Base64, Encoding};

use crate::{Error, PublicKey};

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
        let text = zeroize::Zeroizing::new(alloc::string::String::deserialize(deserializer)?);
        text.parse().map_err(serde::de::Error::custom)
    }
}
