//! Fields that compute no values but facts about a formula: its bounds and its cost.

mod bounds;
mod counter;

pub use bounds::{Bounds, Limits, Weight};
pub use counter::{Counter, Tally};
