//! A log that never holds up a connection.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fmt, thread};

use tokio::sync::oneshot;

use crate::escape::note;

/// Lines for standard error. When nothing reads them, they are counted and dropped.
#[derive(Clone)]
pub(crate) struct Log {
    lines: mpsc::SyncSender<String>,
    dropped: Arc<AtomicUsize>,
}

impl Log {
    /// Runs `work` with a log, then gives the last lines a moment to come out.
    pub(crate) async fn during<T>(work: impl AsyncFnOnce(Self) -> T) -> T {
        let (lines, queue) = mpsc::sync_channel::<String>(4096);
        let (done, written) = oneshot::channel::<()>();
        let dropped = Arc::new(AtomicUsize::new(0));
        let log = Self { lines, dropped: dropped.clone() };
        thread::spawn(move || {
            for line in queue {
                note(line);
                if let count @ 1.. = dropped.swap(0, Relaxed) {
                    note(format_args!("({count} lines were dropped from this log)"));
                }
            }
            drop(done);
        });
        let result = work(log).await;
        let _ = tokio::time::timeout(Duration::from_secs(1), written).await;
        result
    }

    pub(crate) fn line(&self, line: impl fmt::Display) {
        if self.lines.try_send(line.to_string()).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
    }
}
