//! Schemes that have no keys, and run only in a group's ring.

use isokex::Status;
use isokex::group::RingScheme;

/// A ring scheme with fixed parameters.
pub struct RingOnly {
    /// The name, in lower case.
    pub name: &'static str,
    /// What is known of its security.
    pub status: Status,
    /// One line on its use.
    pub purpose: &'static str,
    /// The bytes in a party's first curve.
    pub public_len: usize,
    /// The bytes in the longest secret of a party, and in the shortest.
    pub secret_lens: [usize; 2],
    /// The bytes in a raw shared value.
    pub shared_len: usize,
    /// The scheme as published.
    pub scheme: fn() -> RingScheme,
    pub(crate) merged_scheme: fn() -> RingScheme,
}

/// The ring schemes whose parameters come from a file.
pub struct RingFamily {
    /// The name that they have in common, in lower case.
    pub name: &'static str,
    /// What is known of their security.
    pub status: Status,
    /// A scheme of the family for a check, given the number of parties and the bits of its prime.
    pub example: fn(usize, u32) -> RingScheme,
}
