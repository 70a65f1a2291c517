//! The kinds of protection that a run must keep, unless a member gives them up by choice.

use super::{Error, RingScheme};
use crate::Scheme;

/// Refuses a `run` whose scheme lacks a kind of protection that the `roster`'s scheme has.
pub(super) fn check_no_downgrade(roster: Scheme, run: &RingScheme) -> Result<(), Error> {
    match roster.protections().iter().find(|kind| !run.protections.contains(kind)) {
        Some(&lacking) => Err(Error::Downgrade { roster, found: run.name(), lacking }),
        None => Ok(()),
    }
}
