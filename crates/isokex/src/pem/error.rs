//! Why a PEM-like text was refused.

use alloc::string::String;

/// Why a PEM-like text was refused. Each number is that of a line, counted from 1. No variant holds
/// secret data.
///
/// ```
/// use isokex::pem::{Document, Error};
///
/// assert_eq!(Document::new("\r\n").err(), Some(Error::Empty));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is empty, or only white space.
    #[error("it is empty")]
    Empty,
    /// Files of two encodings were joined, so that the blocks of one cannot be read.
    #[error("a part of it has another encoding than the rest")]
    MixedEncodings,
    /// The text has no block.
    #[error("it has no -----BEGIN line")]
    NoBlock,
    /// The text has several keys, where one is needed.
    #[error("it holds several keys, but one is needed")]
    SeveralKeys,
    /// A list has a key that starts in a comment, which may have been meant to disable it.
    #[error("the key on line {0} starts in a comment, so it may not be meant to count")]
    CommentedOut(usize),
    /// A BEGIN line has no END line.
    #[error("the block that starts on line {0} is cut short, with no END line")]
    NoEnd(usize),
    /// An END line has no BEGIN line.
    #[error("the block that ends on line {0} lacks its -----BEGIN line")]
    NoBegin(usize),
    /// A BEGIN line and the next END line have different labels.
    #[error("the BEGIN and END lines differ in the block that starts on line {0}")]
    LabelsDiffer(usize),
    /// The block is encrypted with a password.
    #[error("the block that starts on line {0} is encrypted")]
    Encrypted(usize),
    /// The block holds characters that are no base64.
    #[error("line {line} has {found:?}, which is not base64{}", origin(.found))]
    #[non_exhaustive]
    NotBase64 {
        /// Where they are.
        line: usize,
        /// The first of them.
        found: String,
    },
    /// The block's base64 does not end on a whole byte, so characters are missing or were added.
    #[error("the block that starts on line {0} is not whole base64")]
    PartialBase64(usize),
}

/// Where text with these characters usually comes from.
fn origin(found: &str) -> &'static str {
    match found.as_bytes() {
        [b'=', _, ..] => " but quoted-printable, as in the saved source of a mail",
        [b'<' | b'&', ..] => " but HTML, as in the source of a web page or a mail",
        [b'%', ..] => " but an escape from a URL",
        _ => "",
    }
}
