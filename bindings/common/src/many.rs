//! Agreement with many peers, which gives a key for every peer or for none.

use isokex::{PublicKey, SecretKey, SharedKey};

use crate::Error;

/// Why [`agree_many`] gave no keys.
pub struct Refusals {
    /// The first refusal, with its peer's index and the number of the others.
    pub summary: Error,
    /// The index and the error of each refused peer.
    pub each: Vec<(usize, Error)>,
}

/// The key for each peer. `progress` gets the number of finished peers, on the calling thread.
pub fn agree_many(
    key: &SecretKey,
    peers: &[&PublicKey],
    context: &[u8],
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<SharedKey>, Refusals> {
    let (mut keys, mut each) = (Vec::new(), Vec::new());
    for (index, result) in
        key.agree_many_with_progress(peers, context, progress).into_iter().enumerate()
    {
        match result {
            Ok(key) => keys.push(key),
            Err(error) => each.push((index, Error::from(error))),
        }
    }
    let Some((index, first)) = each.first() else { return Ok(keys) };
    let others = match each.len() {
        1 => String::new(),
        count => format!(" ({count} peers are refused in all)"),
    };
    let summary = first.class.error(format!("peers[{index}]: {}{others}", first.message));
    Err(Refusals { summary, each })
}
