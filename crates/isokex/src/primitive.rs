//! What a scheme implements, on byte strings. Internal: it is public for the other isokex crates alone.

pub mod interrupt;

pub use crate::scheme::definition::{Definition, Primitive};
pub use crate::scheme::hybrid::Hybrid;
pub use crate::scheme::traits::*;
pub use crate::scheme::{Protection, Sizes};
