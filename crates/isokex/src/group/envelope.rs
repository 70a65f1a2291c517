//! What messages and states share: a version, a length and a checksum, and a text form.
//!
//! The checksum stops no attacker. It tells damage from a sound message that is merely the wrong one.

use alloc::string::String;
use alloc::vec::Vec;

use base64ct::{Base64Unpadded, Encoding};
use zeroize::Zeroizing;

use super::{Error, digest, verify};
use crate::primitive::SecretBytes;

/// Joins `fields` and wraps them.
pub(super) fn seal(fields: &[&[u8]]) -> SecretBytes {
    let body = Zeroizing::new(fields.concat());
    let len = u32::try_from(body.len()).expect("a pass is far below 4 GiB").to_be_bytes();
    [&[VERSION][..], &len, &body, &checksum(VERSION, &body)].concat().into()
}

/// The joined fields.
pub(super) fn open(bytes: &[u8]) -> Result<&[u8], Error> {
    let (&[version, len @ ..], rest) = bytes.split_first_chunk::<5>().ok_or(Error::Truncated)?;
    let (body, sum) = rest.split_last_chunk::<CHECKSUM_LEN>().ok_or(Error::Truncated)?;
    // The checksum leaves out the length, so that a changed length is not taken for a cut.
    let (is_intact, len) =
        (verify(sum, &checksum(version, body)), u32::from_be_bytes(len) as usize);
    match is_intact {
        true if version != VERSION => Err(Error::Version(version)),
        true if body.len() == len => Ok(body),
        false if body.len() < len && version == VERSION => Err(Error::Truncated),
        _ => Err(Error::Altered),
    }
}

/// Takes the next `N` bytes off `rest`.
pub(super) fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

/// Base64 without padding, which mail's quoted-printable encoding would garble, between two boundaries.
pub(super) fn to_text(label: &str, bytes: &[u8]) -> String {
    let digits = Zeroizing::new(Base64Unpadded::encode_string(bytes));
    // The text never grows, which would leave copies of a secret behind.
    let mut text = String::with_capacity(2 * (label.len() + digits.len()) + 48);
    text.extend(["-----BEGIN ", label, "-----\n"]);
    for start in (0..digits.len()).step_by(LINE_LEN) {
        text.extend([&digits[start..digits.len().min(start + LINE_LEN)], "\n"]);
    }
    text.extend(["-----END ", label, "-----\n"]);
    text
}

/// What stands between two boundaries, or beside a lone one.
pub(super) struct Block {
    pub(super) bytes: Result<SecretBytes, Error>,
    /// The first bytes of its fields, which a cut or a change further down leaves readable.
    pub(super) opening: Option<[u8; 2]>,
}

/// Each block with this label. Only base64's own characters count, so that wrapping,
/// quoting and a chat program's long dashes do no harm.
pub(super) fn from_text(label: &str, text: &str) -> Vec<Block> {
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    digits.extend(text.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '+' || c == '/'));
    let (upper, label) = (Zeroizing::new(digits.to_ascii_uppercase()), label.replace(' ', ""));

    let opening = |start: usize| {
        let head = Base64Unpadded::decode_vec(digits.get(start..start + 12)?).ok()?;
        take(&mut &head[5..])
    };
    let cut = |start| Block { bytes: Err(Error::Truncated), opening: opening(start) };
    let (mut blocks, mut start) = (Vec::new(), None);
    for (at, _) in upper.match_indices(&label) {
        if upper[..at].ends_with("BEGIN") {
            blocks.extend(start.replace(at + label.len()).map(cut));
        } else if let Some(before) = upper[..at].strip_suffix("END") {
            let start = start.take();
            let block = start.and_then(|start| digits.get(start..before.len()));
            let bytes = block.ok_or(Error::Truncated).and_then(decode);
            blocks.push(Block { bytes, opening: start.and_then(opening) });
        }
    }
    blocks.extend(start.map(cut));
    blocks
}

const VERSION: u8 = 1;
const CHECKSUM_LEN: usize = 8;
const LINE_LEN: usize = 64;

fn checksum(version: u8, body: &[u8]) -> [u8; CHECKSUM_LEN] {
    let hash = digest("isokex group checksum", [&[version][..], body]);
    core::array::from_fn(|i| hash[i])
}

fn decode(digits: &str) -> Result<SecretBytes, Error> {
    Base64Unpadded::decode_vec(digits).map(Into::into).map_err(|_| {
        // The length at its head tells a text that was cut from one that was changed.
        let head = digits.get(..8).and_then(|head| Base64Unpadded::decode_vec(head).ok());
        let len = head.and_then(|head| take(&mut &head[1..])).map(u32::from_be_bytes);
        let found = (digits.len() * 3 / 4).saturating_sub(5 + CHECKSUM_LEN);
        if len.is_some_and(|len| found >= len as usize) { Error::Altered } else { Error::Truncated }
    })
}
