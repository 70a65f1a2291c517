//! The CSV of every handshake.

use std::io::Write;

use anyhow::Result;

use crate::design::Design;
use crate::tally::Sample;

/// Writes a row for each handshake.
pub struct Rows<W: Write> {
    writer: csv::Writer<W>,
    labels: Vec<String>,
}

impl<W: Write> Rows<W> {
    /// Writes the header.
    pub fn new(out: W, design: &Design) -> Result<Self> {
        const HEADER: &str = "mode,client,connection,group,outcome,tls_ms,total_ms,\
            link,rtt_ms,down_mbps,up_mbps,loss,client_slowdown";
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(HEADER.split(','))?;
        Ok(Self { writer, labels: (0..design.arms.len()).map(|arm| design.label(arm)).collect() })
    }

    /// Adds a row, which may wait in a buffer.
    pub fn write(&mut self, sample: &Sample) -> Result<()> {
        let Sample { slot, outcome, link } = sample;
        let timing = outcome.ok();
        let rounded = |value: Option<f64>, scale: f64| value.map(|v| (v * scale).round() / scale);
        let (kind, link) = link.unzip();
        Ok(self.writer.serialize((
            if link.is_some() { "simulated" } else { "live" },
            slot.client,
            slot.connection,
            &self.labels[slot.arm],
            outcome.err().unwrap_or("ok"),
            rounded(timing.map(|timing| timing.tls_ms), 1e3),
            rounded(timing.map(|timing| timing.total_ms), 1e3),
            kind.map(as_text),
            rounded(link.map(|link| link.rtt_ms), 1e3),
            rounded(link.map(|link| link.down_mbps), 1e3),
            rounded(link.map(|link| link.up_mbps), 1e3),
            rounded(link.map(|link| link.loss), 1e6),
            rounded(link.map(|link| link.client_slowdown), 1e3),
        ))?)
    }

    /// Empties the buffer.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{name}", if formula { "'" } else { "" })
}
