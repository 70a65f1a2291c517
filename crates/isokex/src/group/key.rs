//! The result of a run.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Nonce, RingScheme, Roster, verify};
use crate::hazmat::publish;
use crate::{SharedKey, kdf};

/// A run's key, with the means to check that the other members have it too.
///
/// ```
#[doc = two_members!()]
/// let first = ann.start(&scheme, None, &mut SysRng)?;
/// let second = bob.step(&scheme, None, &first.message.unwrap(), &mut SysRng)?;
/// let last = ann.step(&scheme, Some(&first.state), &second.message.unwrap(), &mut SysRng)?;
///
/// let (anns, bobs) = (last.key.unwrap(), second.key.unwrap());
/// assert!(anns.is_fresh() && !bobs.is_fresh());
/// assert_eq!(anns.fingerprint(), bobs.fingerprint());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GroupKey {
    key: SharedKey,
    /// The source of fingerprints and confirmations, which so say nothing of `key`.
    check: SharedKey,
    is_fresh: bool,
}

impl GroupKey {
    /// The 32-byte key.
    pub fn key(&self) -> &SharedKey {
        &self.key
    }

    /// Twenty hex digits for the members to compare. They may be said in public.
    pub fn fingerprint(&self) -> String {
        let tag = self.tag(&[]);
        let groups = tag[..10].chunks(2).map(|pair| format!("{:02x}{:02x}", pair[0], pair[1]));
        groups.collect::<Vec<_>>().join("-")
    }

    /// Whether this member's own nonce came back round the ring, which shows that the others were in
    /// this run. It is false for the last member, who has one turn only and may have answered a replay:
    /// its key is unconfirmed until a fingerprint or a confirmation matches.
    pub fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// What `member` sends in a confirmation round's `lap` to show that it has this key.
    pub fn confirmation(&self, member: usize, lap: usize) -> Vec<u8> {
        self.tag(&[member, lap].map(|number| (number as u64).to_be_bytes()).concat())
    }

    /// Whether `confirmation` is that of `member` in `lap`.
    pub fn is_confirmed_by(&self, member: usize, lap: usize, confirmation: &[u8]) -> bool {
        verify(&self.confirmation(member, lap), confirmation)
    }

    pub(super) fn derive(
        raw: &[u8],
        scheme: &RingScheme,
        roster: &Roster,
        nonces: &[Nonce],
        is_fresh: bool,
    ) -> Self {
        let fields = [&scheme.digest[..], roster.digest(), nonces.as_flattened()];
        let [key, check] = ["isokex v1 group key", "isokex v1 group check"]
            .map(|label| kdf::derive(label, roster.keys()[0].scheme(), raw, &fields));
        Self { key, check, is_fresh }
    }

    fn tag(&self, input: &[u8]) -> Vec<u8> {
        publish(super::mac(&self.check, input).into())
    }
}
