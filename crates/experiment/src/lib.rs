//! Internal to isokex: the handshake experiment's design, link model, statistics and report.
//!
//! It knows no cryptography and no TLS library. A handshake reaches it as a [`Cost`] to simulate,
//! or as a [`Sample`] that was measured. The design is that of Langley's "Real-world measurements of
//! structured-lattices and supersingular isogenies in TLS" (2019).
#![forbid(unsafe_code)]

mod costs;
mod design;
mod pasted;
mod plots;
mod profile;
pub mod quantity;
mod report;
mod results;
mod rows;
mod simulation;
mod statistics;
mod tally;
mod tcp;

pub use costs::{Cost, Costs};
pub use design::{Arm, Design, Size, Slot};
pub use plots::Plot;
pub use profile::{BUILT_IN_PROFILES, Link, Profile};
pub use results::{Results, Source};
pub use rows::Rows;
pub use simulation::Simulation;
pub use tally::{Sample, Tally, Timing};

/// The most arms in a design.
pub const MAX_ARMS: usize = 12;
