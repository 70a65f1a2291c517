//! Spreads the curves of one turn over the cores.

use alloc::vec::Vec;

/// `work` for each item, on every core. Its threads end with the call, so a process may fork later.
#[cfg(feature = "std")]
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    extern crate std;
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::{panic, thread};

    let next = AtomicUsize::new(0);
    let drain = || {
        let indices = core::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|i| Some((i, work(items.get(i)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_unstable_by_key(|&(i, _)| i);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(not(feature = "std"))]
pub(super) fn map<T, R>(items: &[T], work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}
