//! Taking part in `isokex experiment`: the signal, and the server's record of its own times.

use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::Result;
use rustls::ClientConfig;

use super::summary::Summary;
use crate::output::{Plan, Rows};

/// An ALPN protocol that stands in for the extension of 2019, which rustls cannot send.
pub(crate) const SIGNAL: &[u8] = b"isokex-experiment";

/// Also lists HTTP, since a server that takes no part may refuse a list with nothing that it knows.
pub(crate) fn signal(config: &mut ClientConfig) {
    config.alpn_protocols = vec![SIGNAL.into(), b"h2".into(), b"http/1.1".into()];
}

/// The CSV file of `tls serve --timings`.
pub(super) struct Timings(Mutex<Rows>);

impl Timings {
    /// Continues the file of an earlier run, or starts one.
    pub(super) fn open(plan: &mut Plan, path: &Path) -> Result<Self> {
        const HEADER: &str = "unix_ms,group,server_ms,received_bytes,sent_bytes,retry";
        Ok(Self(Rows::resume(plan, "--timings", path, HEADER)?.into()))
    }

    pub(super) fn add(&self, summary: &Summary) -> Result<()> {
        let Summary { group, handshake_ms, received_bytes, sent_bytes, retry, .. } = summary;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let row = format!("{now},{group},{handshake_ms},{received_bytes},{sent_bytes},{retry}\n");
        self.0.lock().expect("writing does not panic").append(row.as_bytes())
    }
}
