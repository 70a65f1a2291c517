//! An output that grows by whole rows.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Result, bail};

use super::place::Place;
use super::{Content, Output, Plan};
use crate::{Usage, input};

/// An open output. A file never ends in the middle of a row, even if the disk fills.
pub(crate) struct Rows {
    output: Output,
    file: File,
}

impl Rows {
    /// Starts afresh, with a `header` that ends in a line end or is empty.
    pub(crate) fn create(output: Output, header: &[u8]) -> Result<Self> {
        let is_file = matches!(output.place, Place::File(_));
        if is_file {
            output.write(header)?;
        }
        let file = output.place.open().map_err(|error| output.explain(error))?;
        let mut rows = Self { output, file };
        if !is_file {
            rows.append(header)?;
        }
        Ok(rows)
    }

    /// Continues an ordinary file that starts with the line `header`, or else creates it. Another
    /// file is treated as one in the way of a ciphertext would be. `option` names the path.
    pub(crate) fn resume(plan: &mut Plan, option: &str, path: &Path, header: &str) -> Result<Self> {
        let output = plan.reserve(path, Content::Public("rows"))?;
        // A pipe whose reader stalls would stall the writer.
        if !matches!(output.place, Place::File(_)) {
            bail!(Usage(format!(
                "{option} must name an ordinary file, and not `-`, a pipe or a device"
            )));
        }
        let is_own = |start: &[u8]| {
            let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
            start.split(|byte| b"\r\n".contains(byte)).next() == Some(header.as_bytes())
        };
        if !output.occupant()?.is_some_and(|old| is_own(&old.start)) {
            return Self::create(output, format!("{header}\n").as_bytes());
        }
        let open = || {
            let mut file = File::options().read(true).append(true).open(path)?;
            file.seek(SeekFrom::End(-1))?;
            io::Result::Ok((input::read_start(&file, 1)?, file))
        };
        let (last, file) = open().map_err(|error| output.explain(error))?;
        let mut rows = Self { output, file };
        // An editor may have saved the last row with no line end.
        if *last != b"\n" {
            rows.append(b"\n")?;
        }
        Ok(rows)
    }

    /// Adds one or more whole rows. If they do not all fit, a file gets none of them.
    pub(crate) fn append(&mut self, rows: &[u8]) -> Result<()> {
        let Self { output, file } = self;
        output.protect(file)?;
        let (mut writer, mut rest) = (output.place.writer(file), rows);
        let error = loop {
            match writer.write(rest) {
                Ok(len) if len == rest.len() => return Ok(()),
                Ok(0) => break io::ErrorKind::WriteZero.into(),
                Ok(len) => rest = &rest[len..],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break error,
            }
        };
        if let Some(grown) = file.metadata().ok().filter(|file| file.is_file()) {
            let _ = file.set_len(grown.len().saturating_sub((rows.len() - rest.len()) as u64));
        }
        Err(output.explain(error))
    }

    /// Syncs the rows, if they are more than a report and went to an ordinary file.
    pub(crate) fn finish(self) -> Result<()> {
        self.output.sync(&self.file).map_err(|error| self.output.explain(error))
    }
}
