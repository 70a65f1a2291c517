//! Who is in a group.

use alloc::vec::Vec;

use super::{Digest, Error, digest};
use crate::{Kind, PublicKey, Status};

/// The members' long-term public keys, in ring order. They are distinct, and of one unbroken scheme.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roster {
    keys: Vec<PublicKey>,
    digest: Digest,
}

impl Roster {
    /// The size of the largest group.
    pub const MAX_MEMBERS: usize = 64;

    /// Checks that the keys can form a group. The first one's owner starts each run.
    pub fn new(keys: Vec<PublicKey>) -> Result<Self, Error> {
        Self::check_size(keys.len())?;
        let expected = keys[0].scheme();
        for (key, member) in keys.iter().zip(1..) {
            let found = key.scheme();
            if found.kind() != Kind::Commuting || found.status() == Status::Broken {
                return Err(Error::UnfitRoster(found));
            } else if found != expected {
                return Err(Error::MixedRoster { member, expected, found });
            } else if let Some(i) = keys[..member - 1].iter().position(|other| other == key) {
                return Err(Error::DuplicateMember { first: i + 1, second: member });
            }
        }
        let fields = [expected.name().as_bytes()].into_iter();
        let digest =
            digest("isokex v1 group roster", fields.chain(keys.iter().map(PublicKey::as_bytes)));
        Ok(Self { keys, digest })
    }

    /// Refuses a number of members that [`new`](Self::new) would, before their keys are validated.
    pub fn check_size(found: usize) -> Result<(), Error> {
        let (min, max) = (2, Self::MAX_MEMBERS);
        if (min..=max).contains(&found) { Ok(()) } else { Err(Error::Size { min, max, found }) }
    }

    /// The keys. Member 1 has the first.
    pub fn keys(&self) -> &[PublicKey] {
        &self.keys
    }

    /// A hash of the keys and their order.
    pub fn digest(&self) -> &[u8; 32] {
        &self.digest
    }
}
