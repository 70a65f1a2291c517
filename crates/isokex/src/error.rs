//! Why an operation was refused.

/// Why an operation was refused. No variant holds secret data.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A key or ciphertext has the wrong number of bytes.
    #[error("wrong length: the {what} has {found} bytes, but this scheme's has {expected}")]
    #[non_exhaustive]
    Length {
        /// What was being read, such as `"public key"`.
        what: &'static str,
        /// The scheme's length.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A public key holds a number that is not below the scheme's prime.
    #[error("out of range: the public key holds a value of p or more")]
    OutOfRange,
    /// A public key has a bit set that its format leaves unused.
    #[error("bad padding: the public key's unused bits are not zero")]
    Padding,
    /// Both SIDH keys are of one side.
    #[error("same side: SIDH needs one key of side a and one of side b")]
    SameSide,
    /// The points of an SIDH public key have neither side's order.
    #[error("not an SIDH public key: its points have neither side's order")]
    NoSide,
    /// A secret for side A of the 2017 SIDH is odd.
    #[error("odd secret: side a of the 2017 SIDH needs an even one")]
    OddSecret,
    /// The random source failed, so nothing was made.
    #[error("the random source failed")]
    Random,
}

impl Error {
    /// Succeeds if `bytes`, which hold a `what`, have the `expected` length.
    #[doc(hidden)]
    pub fn check_length(what: &'static str, bytes: &[u8], expected: usize) -> Result<(), Self> {
        let found = bytes.len();
        if found == expected { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}
