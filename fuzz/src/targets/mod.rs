//! Each target's `run` takes the fuzzer's bytes, and panics at a fault.

pub mod arithmetic;
pub mod exchange;
pub mod group;
pub mod keys;
pub mod raw;
pub mod reports;

use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

/// The same stream each time, so that a finding can be repeated.
fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}

/// A valid value after the edits in `script`, so that most inputs get past the first checks. An edit is
/// a kind and a length in one byte, a place in two, and for some kinds that many bytes.
fn edit(valid: &[u8], mut script: &[u8]) -> Vec<u8> {
    let mut value = valid.to_vec();
    while let Some((&[head, low, high], rest)) = script.split_first_chunk() {
        let start = usize::from(u16::from_le_bytes([low, high])) % (value.len() + 1);
        let len = usize::from(head >> 3) + 1;
        let (bytes, after) = rest.split_at(len.min(rest.len()));
        let long = start..value.len().min(start + len * len);
        script = rest;
        match head & 7 {
            0 => value[long].fill(0),
            1 => value[long].fill(0xff),
            // Makes two points or coordinates equal.
            2 => value.copy_within(..long.len(), start),
            3 => value.truncate(start),
            4 => {
                value.splice(start..start, bytes.iter().copied());
                script = after;
            }
            _ => {
                value[start..].iter_mut().zip(bytes).for_each(|(old, new)| *old ^= new);
                script = after;
            }
        }
    }
    value
}
