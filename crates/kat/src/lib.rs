//! Internal to isokex, with no stable interface: NIST's known-answer files for a KEM, and the generator
//! that they draw from. The command line checks them against the software, and `xtask` against the core.

mod drbg;
mod records;

pub use drbg::Drbg;
pub use records::{FIELDS, Record, parse};
