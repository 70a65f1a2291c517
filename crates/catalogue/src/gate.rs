//! The refusal of broken schemes that the user did not ask for.

use isokex::{Scheme, Status};

/// Whether the user asked for broken schemes.
#[derive(Clone, Copy)]
pub enum Gate {
    /// The user did.
    Open,
    /// The user did not. The text says how to, as in "pass --allow-broken".
    Closed(&'static str),
}

/// A broken scheme was not asked for.
#[derive(Debug, thiserror::Error)]
#[error(
    "{name} was broken in 2022 and protects nothing; use {}, or {switch} to study it",
    Scheme::default()
)]
pub struct BrokenScheme {
    name: String,
    switch: &'static str,
}

impl Gate {
    /// Refuses the scheme called `name`, if it is broken and was not asked for.
    pub fn check(self, name: &str, status: Status) -> Result<(), BrokenScheme> {
        match (self, status) {
            (Self::Closed(switch), Status::Broken) => {
                Err(BrokenScheme { name: name.into(), switch })
            }
            _ => Ok(()),
        }
    }
}
