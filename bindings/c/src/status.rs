//! Status codes and their messages.

use std::ffi::c_char;

use isokex_bindings::Class;

/// `ISOKEX_OK`, or one of the `ISOKEX_ERROR_` codes. A later release may add codes.
pub type Status = i32;

/// Success.
pub const ISOKEX_OK: Status = 0;
/// A pointer is NULL, a name is not UTF-8, or the flags make no sense.
pub const ISOKEX_ERROR_ARGUMENT: Status = 1;
/// An output's buffer is too small.
pub const ISOKEX_ERROR_BUFFER: Status = 2;
/// A key, ciphertext or seed has the wrong number of bytes.
pub const ISOKEX_ERROR_LENGTH: Status = 3;
/// A key or ciphertext fails its scheme's checks, or gives a predictable result.
pub const ISOKEX_ERROR_INVALID_KEY: Status = 4;
/// The text is no whole key file of isokex, or holds the other half of the pair.
pub const ISOKEX_ERROR_KEY_FILE: Status = 5;
/// Two keys are of different schemes, or of the same side.
pub const ISOKEX_ERROR_MISMATCH: Status = 6;
/// The scheme is unknown, or a side is missing or out of place.
pub const ISOKEX_ERROR_SCHEME: Status = 7;
/// The scheme is SIDH or SIKE, and `ISOKEX_ALLOW_BROKEN` was not given.
pub const ISOKEX_ERROR_BROKEN_SCHEME: Status = 8;
/// The scheme lacks the operation, as a KEM lacks agreement.
pub const ISOKEX_ERROR_UNSUPPORTED: Status = 9;
/// A group's roster, message or state is refused.
pub const ISOKEX_ERROR_GROUP: Status = 10;
/// The parameters of n-party SIDH are refused.
pub const ISOKEX_ERROR_PARAMETERS: Status = 11;
/// The back end is unknown, or this CPU cannot run it.
pub const ISOKEX_ERROR_BACKEND: Status = 12;
/// The random source failed or ran out, so nothing was made.
pub const ISOKEX_ERROR_RANDOM: Status = 13;
/// There was no memory for a stack, or isokex itself has a fault. Please report a fault.
pub const ISOKEX_ERROR_INTERNAL: Status = 14;

/// Why one call failed. It lives in the caller's memory, so it is right on whichever thread reads it.
#[repr(C)]
pub struct Report {
    /// What the call returned.
    pub status: Status,
    /// The cause, in UTF-8 with a NUL after it. It is empty after a success, and never holds a secret.
    pub message: [c_char; 256],
}

/// A static description of a status. An `isokex_error` says more.
#[unsafe(no_mangle)]
pub extern "C" fn isokex_status_message(status: Status) -> *const c_char {
    match status {
        ISOKEX_OK => c"success",
        ISOKEX_ERROR_ARGUMENT => c"bad argument",
        ISOKEX_ERROR_BUFFER => c"buffer too small",
        ISOKEX_ERROR_LENGTH => c"wrong length",
        ISOKEX_ERROR_INVALID_KEY => c"invalid key or ciphertext",
        ISOKEX_ERROR_KEY_FILE => c"bad key file",
        ISOKEX_ERROR_MISMATCH => c"keys of different schemes, or of the same side",
        ISOKEX_ERROR_SCHEME => c"unknown scheme, or a missing or needless side",
        ISOKEX_ERROR_BROKEN_SCHEME => c"broken scheme, without ISOKEX_ALLOW_BROKEN",
        ISOKEX_ERROR_UNSUPPORTED => c"the scheme lacks this operation",
        ISOKEX_ERROR_GROUP => c"refused roster, group message or group state",
        ISOKEX_ERROR_PARAMETERS => c"bad SIDH parameters",
        ISOKEX_ERROR_BACKEND => c"unknown or unsupported back end",
        ISOKEX_ERROR_RANDOM => c"the random source failed",
        ISOKEX_ERROR_INTERNAL => c"internal fault",
        _ => c"unknown status",
    }
    .as_ptr()
}

pub(crate) struct Failure(pub(crate) Status, pub(crate) String);

impl<E: Into<isokex_bindings::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let status = match error.class {
            Class::Length => ISOKEX_ERROR_LENGTH,
            Class::InvalidKey => ISOKEX_ERROR_INVALID_KEY,
            Class::KeyFile => ISOKEX_ERROR_KEY_FILE,
            Class::Mismatch => ISOKEX_ERROR_MISMATCH,
            Class::Scheme => ISOKEX_ERROR_SCHEME,
            Class::BrokenScheme => ISOKEX_ERROR_BROKEN_SCHEME,
            Class::Unsupported => ISOKEX_ERROR_UNSUPPORTED,
            Class::Group => ISOKEX_ERROR_GROUP,
            Class::Parameters => ISOKEX_ERROR_PARAMETERS,
            Class::Backend => ISOKEX_ERROR_BACKEND,
            Class::Random => ISOKEX_ERROR_RANDOM,
        };
        Self(status, error.message)
    }
}

impl Report {
    pub(crate) fn new(status: Status, text: &str) -> Self {
        let mut message = [0; 256];
        let kept = &text[..text.floor_char_boundary(message.len() - 1)];
        message.iter_mut().zip(kept.bytes()).for_each(|(to, byte)| *to = byte as c_char);
        Self { status, message }
    }
}
