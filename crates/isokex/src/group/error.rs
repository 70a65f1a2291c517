//! Why a roster, a message or a state was refused.

use alloc::string::String;

use super::Protection;
use crate::{Scheme, pem};

/// Why a roster, a message or a state was refused. Members and passes count from 1. No variant holds
/// secret data.
///
/// ```
#[doc = two_members!()]
/// assert_eq!(bob.start(&scheme, None, &mut SysRng).unwrap_err(), Error::NotFirst(2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The roster is too short or too long, for any group or for this scheme.
    #[error("wrong group size: {} members are needed, not {found}", span(*.min, *.max))]
    #[non_exhaustive]
    Size {
        /// The fewest members allowed.
        min: usize,
        /// The most.
        max: usize,
        /// The number given.
        found: usize,
    },
    /// One key stands twice in the roster.
    #[error("duplicate member: keys {first} and {second} of the roster are the same")]
    #[non_exhaustive]
    DuplicateMember {
        /// Its first place.
        first: usize,
        /// Its second place.
        second: usize,
    },
    /// A key of the roster cannot agree with any other.
    #[error("invalid member: key {member} of the roster cannot be used ({reason})")]
    #[non_exhaustive]
    InvalidMember {
        /// Its place.
        member: usize,
        /// What is wrong with it.
        reason: crate::Error,
    },
    /// The roster's keys belong to different schemes.
    #[error("mixed roster: key {member} is of {found}, but the first is of {expected}")]
    #[non_exhaustive]
    MixedRoster {
        /// The first member that differs.
        member: usize,
        /// The scheme of the first key.
        expected: Scheme,
        /// The scheme of this member's key.
        found: Scheme,
    },
    /// The roster's keys are of a broken scheme, or of one without key agreement.
    #[error("unfit roster: keys of {0} cannot authenticate a group")]
    UnfitRoster(Scheme),
    /// The secret key's public key is not in the roster.
    #[error("not a member: this key is not in the roster")]
    NotMember,
    /// The input holds no message.
    #[error("not a group message: it has no BEGIN ISOKEX GROUP MESSAGE line")]
    NoMessage,
    /// The text cannot be read, for this reason.
    #[error("bad message text: {0}")]
    Text(#[from] pem::Error),
    /// The text holds messages of more than one run.
    #[error("ambiguous text: it holds messages of several runs")]
    SeveralRuns,
    /// A later release wrote the message or the state.
    #[error("unknown format: this is version {0}, from a later release")]
    Version(u8),
    /// Part of the message is missing.
    #[error("truncated message: part of it is missing")]
    Truncated,
    /// The message fails its checksum or its MAC.
    #[error("altered message: it is not what its sender wrote")]
    Altered,
    /// The message was made under another roster, or under this one in another order.
    #[error("another roster: the sender's has other keys, or another order")]
    OtherRoster,
    /// The message was made with another scheme or other parameters.
    #[error("another scheme: the run uses {found:?}, {}", contrast(.found, .expected))]
    #[non_exhaustive]
    OtherScheme {
        /// The scheme that was given.
        expected: &'static str,
        /// The name in the message.
        found: String,
    },
    /// The run's scheme lacks a kind of protection that the roster's keys have, and this member did
    /// not ask for that scheme.
    #[error("downgrade: the run uses {found}, which lacks the {lacking} of the roster's {roster}")]
    #[non_exhaustive]
    Downgrade {
        /// The scheme of the roster's keys.
        roster: Scheme,
        /// The name of the run's scheme.
        found: &'static str,
        /// What only the roster's scheme has.
        lacking: Protection,
    },
    /// The message is for another member.
    #[error("misaddressed message: it is for member {recipient}, but this is member {member}")]
    #[non_exhaustive]
    Misaddressed {
        /// The member that it is for.
        recipient: usize,
        /// The member that got it.
        member: usize,
    },
    /// The message is for this member's other turn.
    #[error("out of order: this is message {pass} of its run, but this member's first turn {}",
        if *.early { "has not been taken" } else { "is over" })]
    #[non_exhaustive]
    OutOfOrder {
        /// The message's number, or 0 for a start.
        pass: usize,
        /// Whether it comes too early, and not too late.
        early: bool,
    },
    /// The message's nonces are not those of the state's run.
    #[error("another run: the message does not belong to the run that this member is in")]
    OtherRun,
    /// A closing message or a confirmation shows that its sender has another key than this member.
    #[error("no confirmation: member {0} has another key")]
    Unconfirmed(usize),
    /// The message is authentic, but one of its curves is not valid.
    #[error("invalid curve: member {sender} sent one that no honest member makes ({reason})")]
    #[non_exhaustive]
    InvalidCurve {
        /// The member that sent it.
        sender: usize,
        /// What is wrong with it.
        reason: crate::Error,
    },
    /// Another member than the first was asked to start.
    #[error("not the first member: member 1 starts a run, but this is member {0}")]
    NotFirst(usize),
    /// The state is the record of a finished run.
    #[error("the run has finished, and its secret is erased")]
    Finished,
    /// The state was saved by another member, or under another roster or scheme.
    #[error("foreign state: it was saved with another key, roster or scheme")]
    ForeignState,
    /// The input is no state, or a damaged one.
    #[error("not a group state, or a damaged one")]
    DamagedState,
    /// An operation on a key or a secret failed.
    #[error(transparent)]
    Key(#[from] crate::Error),
}

fn span(min: usize, max: usize) -> String {
    if min == max { alloc::format!("exactly {min}") } else { alloc::format!("{min} to {max}") }
}

fn contrast(found: &str, expected: &str) -> String {
    if found == expected {
        "with other parameters".into()
    } else {
        alloc::format!("not {expected}")
    }
}
