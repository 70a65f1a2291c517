//! Values that are computed from secrets and then made public.

use alloc::vec::Vec;

use isokex_field::taint::declassify;
use subtle::{Choice, ConstantTimeEq};

pub(crate) fn revealed(mut choice: Choice) -> bool {
    declassify(&mut choice);
    choice.into()
}

/// Whether all the bytes are zero, and nothing else about them.
pub(crate) fn is_zero(bytes: &[u8]) -> bool {
    revealed(bytes.iter().fold(0, |any, byte| any | byte).ct_eq(&0))
}

/// Tells the taint run that `bytes`, though computed from secrets, go on the wire.
pub(crate) fn publish(mut bytes: Vec<u8>) -> Vec<u8> {
    declassify(bytes.as_mut_slice());
    bytes
}
