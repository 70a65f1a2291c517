//! Taking part in `isokex experiment`: the signal, and the server's record of its own times.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result};
use rustls::ClientConfig;

use super::summary::Summary;
use crate::files;

/// An ALPN protocol that stands in for the extension of 2019, which rustls cannot send.
pub(crate) const SIGNAL: &[u8] = b"isokex-experiment";

/// Also lists HTTP, since a server that takes no part may refuse a list with nothing that it knows.
pub(crate) fn signal(config: &mut ClientConfig) {
    config.alpn_protocols = vec![SIGNAL.into(), b"h2".into(), b"http/1.1".into()];
}

/// An empty file for rows that are added as they come. It replaces any file but a key file.
pub(crate) fn open_rows(path: &Path) -> Result<Box<dyn Write + Send>> {
    if files::is_standard(path) {
        return Ok(Box::new(io::stdout()));
    }
    // Opening a pipe twice would end its reader's input.
    if path.is_file() || !path.exists() {
        files::write_public(path, b"")?;
    }
    append_to(path)
}

/// The CSV file of `tls serve --timings`.
pub(super) struct Timings {
    name: String,
    file: Mutex<Box<dyn Write + Send>>,
}

impl Timings {
    /// Continues the file of an earlier run, if this is one.
    pub(super) fn open(path: &Path) -> Result<Self> {
        const HEADER: &[u8] = b"unix_ms,group,server_ms,received_bytes,sent_bytes,retry\n";
        let mut start = [0; HEADER.len()];
        let begun = path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == HEADER;
        let file = if begun { append_to(path)? } else { open_rows(path)? };
        let timings = Self { name: files::name(path), file: file.into() };
        if !begun {
            timings.write(HEADER)?;
        }
        Ok(timings)
    }

    pub(super) fn add(&self, summary: &Summary) -> Result<()> {
        let Summary { group, handshake_ms, received_bytes, sent_bytes, retry, .. } = summary;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let row = format!("{now},{group},{handshake_ms},{received_bytes},{sent_bytes},{retry}\n");
        self.write(row.as_bytes())
    }

    fn write(&self, row: &[u8]) -> Result<()> {
        let mut file = self.file.lock().expect("writing does not panic");
        file.write_all(row).with_context(|| format!("cannot write {}", self.name))
    }
}

fn append_to(path: &Path) -> Result<Box<dyn Write + Send>> {
    let file = File::options().append(true).open(path);
    Ok(Box::new(file.with_context(|| format!("cannot write {}", files::name(path)))?))
}
