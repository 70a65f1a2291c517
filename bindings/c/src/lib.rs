//! The C interface of isokex. Its doc comments become those of `include/isokex.h`.
#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every exported function has the one contract at the head of the header, and only \
              hands its pointers to `boundary`, which relies on nothing else"
)]

// The header follows this order.
pub mod status;

pub mod keys;
pub mod schemes;

pub mod group;
pub mod hazmat;

mod boundary;
