//! Compact key agreement from isogenies.
#![no_std]
#![forbid(unsafe_code)]

mod error;
pub mod hrss;

pub use error::Error;
pub use isokex_field::{Backend, BackendError};
