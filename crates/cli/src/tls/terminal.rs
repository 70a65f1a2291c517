//! Text for a terminal: a peer's bytes made harmless, and a log that never holds up a connection.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fmt, thread};

use tokio::sync::oneshot;

/// Spells out control characters, invisible ones and bytes that are not UTF-8.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\'' | '\\' | '\t' => text.push(c),
                _ => text.extend(c.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// As [`escape`], but line ends stay line ends.
pub(crate) fn escape_lines(bytes: &[u8]) -> String {
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| escape(line.strip_suffix(b"\r").unwrap_or(line)));
    lines.collect::<Vec<_>>().join("\n")
}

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
            for mut line in queue {
                if let count @ 1.. = dropped.swap(0, Relaxed) {
                    line += &format!("({count} lines were dropped from this log)\n");
                }
                // A closed standard error is no reason to stop serving.
                let _ = io::stderr().write_all(line.as_bytes());
            }
            drop(done);
        });
        let result = work(log).await;
        let _ = tokio::time::timeout(Duration::from_secs(1), written).await;
        result
    }

    pub(crate) fn line(&self, line: impl fmt::Display) {
        if self.lines.try_send(format!("{line}\n")).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out() {
        let hostile = "é \"a\"\x1b[2J\r\u{9b}\u{202e}\r\nb\n".bytes().chain([0xff]);
        let hostile: Vec<u8> = hostile.collect();
        assert_eq!(escape_lines(&hostile), "é \"a\"\\u{1b}[2J\\r\\u{9b}\\u{202e}\nb\n\\xff");
        assert_eq!(escape(b"a\r\nb"), "a\\r\\nb");
    }
}
