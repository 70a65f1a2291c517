//! Taking part in `isokex experiment`: the signal, and the server's record of its own times.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use rustls::ClientConfig;

use super::summary::Summary;
use crate::{Usage, input};

/// An ALPN protocol that stands in for the extension of 2019, which rustls cannot send.
pub(crate) const SIGNAL: &[u8] = b"isokex-experiment";

/// Also lists HTTP, since a server that takes no part may refuse a list with nothing that it knows.
pub(crate) fn signal(config: &mut ClientConfig) {
    config.alpn_protocols = vec![SIGNAL.into(), b"h2".into(), b"http/1.1".into()];
}

/// The CSV file of `tls serve --timings`.
pub(super) struct Timings {
    name: String,
    file: Mutex<File>,
}

impl Timings {
    /// Continues the file of an earlier run, and refuses any other that holds something.
    pub(super) fn open(path: &Path) -> Result<Self> {
        const HEADER: &str = "unix_ms,group,server_ms,received_bytes,sent_bytes,retry";
        let name = input::name(path);
        // A pipe whose reader stalls would stall the server.
        ensure!(
            !input::is_standard(path) && (path.is_file() || !path.exists()),
            Usage("--timings must name an ordinary file, and not `-`, a pipe or a device".into())
        );
        let mut start = Vec::new();
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file
            .and_then(|file| (&file).take(256).read_to_end(&mut start).map(|_| file))
            .with_context(|| format!("cannot write {name}"))?;
        let timings = Self { name, file: file.into() };
        match String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').lines().next() {
            None => timings.write(format!("{HEADER}\n").as_bytes())?,
            Some(HEADER) => timings.end_line()?,
            Some(_) => bail!("{} holds something else; give --timings a new file", timings.name),
        }
        Ok(timings)
    }

    pub(super) fn add(&self, summary: &Summary) -> Result<()> {
        let Summary { group, handshake_ms, received_bytes, sent_bytes, retry, .. } = summary;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let row = format!("{now},{group},{handshake_ms},{received_bytes},{sent_bytes},{retry}\n");
        self.write(row.as_bytes())
    }

    /// An editor may have saved the last row with no line end.
    fn end_line(&self) -> Result<()> {
        let (mut file, mut last) = (self.file.lock().expect("writing does not panic"), [0]);
        file.seek(SeekFrom::End(-1))
            .and_then(|_| file.read_exact(&mut last))
            .and_then(|()| file.write_all(if last == *b"\n" { b"" } else { b"\n" }))
            .with_context(|| format!("cannot write {}", self.name))
    }

    fn write(&self, row: &[u8]) -> Result<()> {
        let mut file = self.file.lock().expect("writing does not panic");
        file.write_all(row).with_context(|| format!("cannot write {}", self.name))
    }
}
