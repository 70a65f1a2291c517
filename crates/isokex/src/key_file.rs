//! Key files: PEM around a scheme's wire bytes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::hazmat::RawSecret;
use crate::primitive::{Primitive, SecretBytes};
use crate::{Error, PublicKey, Scheme, SecretKey, Side};

/// A key as read from its file, before the costly work of validating it.
///
/// Reading ignores text around a key, the letter case of its label, and any white space or
/// mail quoting inside it.
///
/// ```
/// use isokex::{KeyFile, Scheme};
///
/// let mail = "Here is my key:
///     -----BEGIN X25519 PUBLIC KEY-----
///     hSDwCYkwp1R0i33ctD73Wg2/Og0mOBr066SpjqqbTmo=
///     -----END X25519 PUBLIC KEY-----";
/// let file = KeyFile::parse(mail, Scheme::ALL)?;
/// assert_eq!((file.scheme(), file.is_secret()), (Scheme::X25519, false));
/// assert_eq!(file.public_key()?.as_bytes()[0], 0x85);
/// # Ok::<(), isokex::Error>(())
/// ```
#[derive(Clone)]
pub struct KeyFile {
    /// With a side if the body carried a mark for one.
    scheme: Scheme,
    is_secret: bool,
    body: SecretBytes,
}

impl KeyFile {
    /// Reads a text that holds exactly one key, of one of `schemes`.
    pub fn parse(text: &str, schemes: &[Scheme]) -> Result<Self, Error> {
        let [key] = Self::parse_all(text, schemes)?
            .try_into()
            .map_err(|_| Error::KeyFile("it holds several keys, but one is needed"))?;
        Ok(key)
    }

    /// Reads a text that holds one or more keys, each of one of `schemes`.
    pub fn parse_all(text: &str, schemes: &[Scheme]) -> Result<Vec<Self>, Error> {
        let mut keys = Vec::new();
        let mut pieces = text.split(DASHES);
        check_prose(pieces.next().unwrap_or_default(), schemes)?;
        while let Some(piece) = pieces.next() {
            if let Some(label) = boundary(piece, "BEGIN") {
                let body = pieces.next().unwrap_or_default();
                match pieces.next().and_then(|piece| boundary(piece, "END")) {
                    Some(end) if end == label => keys.push(Self::decode(&label, body, schemes)?),
                    Some(_) => return Err(Error::KeyFile("its BEGIN and END lines differ")),
                    None => return Err(Error::KeyFile("it is cut short, with no END line")),
                }
            } else if boundary(piece, "END").is_some_and(|label| label.ends_with(" KEY")) {
                return Err(Error::KeyFile("a key in it lacks its -----BEGIN line"));
            } else {
                check_prose(piece, schemes)?;
            }
        }
        if keys.is_empty() { Err(Error::KeyFile("it has no -----BEGIN line")) } else { Ok(keys) }
    }

    /// The scheme that the label names.
    pub fn scheme(&self) -> Scheme {
        self.scheme.without_side()
    }

    /// Whether the label says that the key is secret.
    pub fn is_secret(&self) -> bool {
        self.is_secret
    }

    /// Validates a public key.
    pub fn public_key(&self) -> Result<PublicKey, Error> {
        if self.is_secret {
            return Err(Error::ExpectedPublic);
        }
        PublicKey::from_bytes(self.scheme, &self.body)
    }

    /// Checks a secret key and computes its public key.
    pub fn secret_key(&self) -> Result<SecretKey, Error> {
        SecretKey::from_bytes(self.scheme, self.secret_bytes()?)
    }

    /// Checks a secret key without computing its public key.
    pub fn raw_secret(&self) -> Result<RawSecret, Error> {
        RawSecret::from_bytes(self.scheme, self.secret_bytes()?)
    }

    pub(crate) fn write_public(key: &PublicKey) -> String {
        encode(key.scheme, PUBLIC, key.as_bytes())
    }

    pub(crate) fn write_secret(secret: &RawSecret) -> Zeroizing<String> {
        let mut body = Zeroizing::new(secret.as_bytes().to_vec());
        if let (true, Some(Side::B), Some(last)) =
            (marks_side(secret.scheme), secret.side(), body.last_mut())
        {
            *last |= SIDE_B_MARK;
        }
        encode(secret.scheme, PRIVATE, &body).into()
    }

    fn decode(label: &str, base64: &str, schemes: &[Scheme]) -> Result<Self, Error> {
        let foreign = || Error::ForeignLabel(label.chars().take(64).collect());
        let (name, is_secret) = match label.split_once(' ') {
            Some((name, PUBLIC)) => (name, false),
            Some((name, PRIVATE)) => (name, true),
            _ => return Err(foreign()),
        };
        let mut scheme = Scheme::find(name, schemes).map_err(|_| foreign())?;

        let mut digits = Zeroizing::new(String::with_capacity(base64.len()));
        digits.extend(base64.chars().filter(|&c| !c.is_whitespace() && !IGNORED.contains(&c)));
        let mut body: SecretBytes = Base64::decode_vec(&digits)
            .map_err(|_| Error::KeyFile("the text between BEGIN and END is not whole base64"))?
            .into();

        if let (true, Some(last)) = (is_secret && marks_side(scheme), body.last_mut()) {
            scheme = scheme.with_side(if *last & SIDE_B_MARK == 0 { Side::A } else { Side::B });
            *last &= !SIDE_B_MARK;
        }
        Ok(Self { scheme, is_secret, body })
    }

    fn secret_bytes(&self) -> Result<&[u8], Error> {
        if self.is_secret { Ok(&self.body) } else { Err(Error::ExpectedSecret) }
    }
}

impl fmt::Debug for KeyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("KeyFile");
        fields.field("scheme", &self.scheme).field("is_secret", &self.is_secret);
        fields.finish_non_exhaustive()
    }
}

const DASHES: &str = "-----";
const PUBLIC: &str = "PUBLIC KEY";
const PRIVATE: &str = "PRIVATE KEY";
const BYTES_PER_LINE: usize = 48;

/// Mail's quoting mark, and the spaces of no width that web pages insert.
const IGNORED: [char; 3] = ['>', '\u{200b}', '\u{feff}'];

/// Hyphens of UTF-16 read as UTF-8, of UTF-8 read as UTF-16, and of UTF-16 in the other byte order.
const MISREAD_DASHES: [&str; 3] = ["-\0-\0-", "\u{2d2d}\u{2d2d}", "\u{2d00}\u{2d00}\u{2d00}"];

/// The top bit of an SIDH secret, which no parameter set uses.
const SIDE_B_MARK: u8 = 0x80;

/// Whether a secret's length leaves its side open.
fn marks_side(scheme: Scheme) -> bool {
    matches!(scheme.primitive(), Primitive::Sided { sides: [a, b], .. } if a.secret_len() == b.secret_len())
}

/// If `piece` is one line that starts with `keyword`, the rest in upper case with single spaces.
fn boundary(piece: &str, keyword: &str) -> Option<String> {
    let mut words = piece.trim_start_matches('-').split_whitespace();
    let is_boundary = words.next()?.eq_ignore_ascii_case(keyword) && !piece.contains(['\n', '\r']);
    is_boundary.then(|| words.collect::<Vec<_>>().join(" ").to_ascii_uppercase())
}

/// Refuses a damaged key in the text around others, which would leave a list short of one.
fn check_prose(prose: &str, schemes: &[Scheme]) -> Result<(), Error> {
    if MISREAD_DASHES.iter().any(|dashes| prose.contains(dashes)) {
        return Err(Error::KeyFile("a key in it has another encoding; save each key as UTF-8"));
    }
    let words = prose.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let words: Vec<_> =
        words.map(|word| word.trim_matches('-')).filter(|word| !word.is_empty()).collect();
    let is_boundary = |words: &[&str]| {
        let is = |i: usize, word| words[i].eq_ignore_ascii_case(word);
        let is_label = (is(2, "PUBLIC") || is(2, "PRIVATE")) && is(3, "KEY");
        is(0, "BEGIN") && is_label && Scheme::find(words[1], schemes).is_ok()
    };
    match words.windows(4).any(is_boundary) {
        true => Err(Error::KeyFile("a BEGIN line must be whole, with five hyphens on each side")),
        false => Ok(()),
    }
}

fn encode(scheme: Scheme, kind: &str, body: &[u8]) -> String {
    let label = format!("{} {kind}", scheme.name().to_ascii_uppercase());
    // The text never grows, which would leave copies of a secret behind.
    let mut text = String::with_capacity(2 * (label.len() + body.len()) + 48);
    text.extend([DASHES, "BEGIN ", &label, DASHES, "\n"]);
    for line in body.chunks(BYTES_PER_LINE) {
        text.extend([&Zeroizing::new(Base64::encode_string(line)), "\n"]);
    }
    text.extend([DASHES, "END ", &label, DASHES, "\n"]);
    text
}
