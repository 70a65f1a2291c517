//! The emulated lanes' count of their multiplications, and of how full those were.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};

/// A whole instruction, in units that every share of lanes and terms divides.
const WHOLE: u64 = 6720;

static COUNTING: AtomicBool = AtomicBool::new(false);
static SHARE: AtomicU64 = AtomicU64::new(WHOLE);
static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);
static USED: AtomicU64 = AtomicU64::new(0);

/// The multiplications in all threads while `work` runs, and the share of their lanes that was used.
pub(crate) fn count_instructions(work: impl FnOnce()) -> (u64, f64) {
    COUNTING.store(true, Relaxed);
    work();
    COUNTING.store(false, Relaxed);
    let [instructions, used] = [&INSTRUCTIONS, &USED].map(|count| count.swap(0, Relaxed));
    (instructions, used as f64 / (WHOLE * instructions.max(1)) as f64)
}

pub(super) fn note_share(used: usize, of: usize) {
    if COUNTING.load(Relaxed) {
        SHARE.store(WHOLE * used as u64 / of as u64, Relaxed);
    }
}

pub(super) fn note_instruction() {
    if COUNTING.load(Relaxed) {
        INSTRUCTIONS.fetch_add(1, Relaxed);
        USED.fetch_add(SHARE.load(Relaxed), Relaxed);
    }
}
