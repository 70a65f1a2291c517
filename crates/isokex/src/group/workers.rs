//! Spreads the curves of one turn over the cores.

use alloc::vec::Vec;

/// `work` for each item, on every core. Its threads end with the call, so a process may fork later.
#[cfg(feature = "std")]
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    extern crate std;
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use core::time::Duration;
    use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
    use std::{panic, thread};

    use isokex_field::{WithoutField, run};

    use crate::primitive::interrupt::{self, checkpoint};

    let next = AtomicUsize::new(0);
    let drain = || {
        let indices = core::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.map_while(|i| Some((i, work(items.get(i)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
    let mut results = thread::scope(|scope| {
        // Nothing is sent on this channel. It closes when the last helper ends.
        let (at_work, all_ended) = mpsc::channel::<()>();
        let spawn = move |_| {
            let (at_work, watcher) = (at_work.clone(), interrupt::current());
            let help = move || {
                let _at_work = at_work;
                // The system keeps an ended thread's stack for the next one.
                interrupt::watch(watcher, || run(WithoutField { stack: 32 << 10, work: drain }))
            };
            // A thread that cannot start leaves its share to the others.
            thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = drain();
        // This thread may be the only one that can learn of an interruption.
        while all_ended.recv_timeout(Duration::from_millis(20)) == Err(Timeout) {
            checkpoint();
        }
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
