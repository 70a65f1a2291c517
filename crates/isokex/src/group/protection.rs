//! The kinds of protection that a run must keep, unless a member gives them up by choice.

use core::fmt;

use super::{Error, RingScheme};
use crate::{Scheme, Status};

/// A kind of protection that a scheme gives. A hybrid gives both.
///
/// ```
/// assert_eq!(isokex::group::Protection::PostQuantum.to_string(), "post-quantum protection");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protection {
    /// That of a discrete logarithm, which holds even if the post-quantum scheme is broken.
    Classical,
    /// That of a scheme which is meant to resist quantum computers.
    PostQuantum,
}

/// Refuses a `run` whose scheme lacks a kind of protection that the `roster`'s scheme has.
pub(super) fn check_no_downgrade(roster: Scheme, run: &RingScheme) -> Result<(), Error> {
    let is_kept = |kind| protections(run.name()).any(|kept| kept == kind);
    match protections(roster.name()).find(|&kind| !is_kept(kind)) {
        Some(lacking) => Err(Error::Downgrade { roster, found: run.name(), lacking }),
        None => Ok(()),
    }
}

/// A hybrid's name joins the names of its halves. A scheme from outside this crate is broken, and
/// gives no protection.
fn protections(name: &str) -> impl Iterator<Item = Protection> {
    name.split('-').filter_map(|half| match half.parse::<Scheme>().ok()?.status() {
        Status::Classical => Some(Protection::Classical),
        Status::Unbroken => Some(Protection::PostQuantum),
        Status::Broken => None,
    })
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classical => "classical protection",
            Self::PostQuantum => "post-quantum protection",
        })
    }
}
