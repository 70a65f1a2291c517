//! Keys as text: key files, the one-line form and fingerprints.

mod fingerprint;
mod key_file;
mod key_line;
mod text;

pub(crate) use self::fingerprint::hex_groups;
pub use self::key_file::KeyFile;
