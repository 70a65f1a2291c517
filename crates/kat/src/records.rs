//! The records of a NIST `.rsp` file for a KEM.

use anyhow::{Context, Result, bail, ensure};

/// The fields after `count`, in the order in which they are computed.
pub const FIELDS: [&str; 5] = ["seed", "pk", "sk", "ct", "ss"];

/// One key pair and one encapsulation.
pub struct Record {
    /// Its number in the file.
    pub count: u64,
    /// Where it starts, from 1.
    pub line: usize,
    fields: [Option<Vec<u8>>; 5],
}

impl Record {
    /// The values of [`FIELDS`].
    pub fn fields(&self) -> Result<[&[u8]; 5]> {
        if let Some((name, _)) = FIELDS.iter().zip(&self.fields).find(|(_, value)| value.is_none())
        {
            bail!("field {name} is missing; check that the file is whole");
        }
        Ok(self.fields.each_ref().map(|value| value.as_deref().unwrap_or_default()))
    }
}

/// Text above the first record is skipped, and so are comments and blank lines.
pub fn parse(text: &str) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (content, line) in lines.zip(1..) {
        let content = content.trim_start_matches('\u{feff}').trim();
        if !content.is_empty() && !content.starts_with('#') {
            read_line(content, line, &mut records).with_context(|| format!("line {line}"))?;
        }
    }
    ensure!(
        !records.is_empty(),
        "no records; give a NIST .rsp file, whose records start with `count =`"
    );
    Ok(records)
}

const MAX_RECORDS: usize = 10_000;

fn read_line(content: &str, line: usize, records: &mut Vec<Record>) -> Result<()> {
    let (name, value) = content.split_once('=').unwrap_or_default();
    let (name, value) = (name.trim(), value.trim());
    if name.eq_ignore_ascii_case("count") {
        ensure!(records.len() < MAX_RECORDS, "more than {MAX_RECORDS} records; split the file");
        let count = value.parse().ok().context("`count` is not a number")?;
        records.push(Record { count, line, fields: Default::default() });
        return Ok(());
    }
    let index = FIELDS.iter().position(|field| field.eq_ignore_ascii_case(name));
    let (record, index) = match (records.last_mut(), index) {
        (None, None) => return Ok(()),
        (None, Some(_)) => {
            bail!("a field comes before the first `count`; check that the file is whole")
        }
        (Some(_), None) => {
            bail!("expected `count`, `seed`, `pk`, `sk`, `ct` or `ss`, then `=` and a value")
        }
        (Some(record), Some(index)) => (record, index),
    };
    let field = format!("record {}: field {}", record.count, FIELDS[index]);
    let bytes = hex::decode(value)
        .ok()
        .with_context(|| format!("{field} is not an even number of hex digits"))?;
    ensure!(record.fields[index].replace(bytes).is_none(), "{field} appears twice");
    Ok(())
}
