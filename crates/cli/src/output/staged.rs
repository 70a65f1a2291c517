//! Writing in two steps: all that can fail without a trace, and then the change itself.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tempfile::NamedTempFile;

use super::occupant::Occupant;
use super::place::Place;
use super::{Content, Output, file};
use crate::system::{self, Standard};

/// Bytes that are ready to take their place. Dropping this leaves every file as it was.
pub(crate) struct Staged<'a> {
    output: &'a Output,
    bytes: &'a [u8],
    pub(super) action: Action<'a>,
}

pub(super) enum Action<'a> {
    Create(NamedTempFile, &'a Path),
    Send,
    /// The file is identical already.
    Keep(&'a Path),
    Replace(NamedTempFile, &'a Path),
    Overwrite(&'a Path),
}

/// Bytes that have left this process.
pub(crate) struct Written {
    pub(super) file: File,
    failure: String,
}

/// Writes several outputs of which none is of use without the others. If one fails, no new file
/// stays, and no old one has been replaced before the streams were written.
pub(crate) fn write_together(outputs: &[(&Output, &[u8])]) -> Result<()> {
    let staged = outputs.iter().map(|(output, bytes)| output.stage(bytes));
    let mut staged = staged.collect::<Result<Vec<_>>>()?;
    staged.sort_by_key(|staged| match staged.action {
        Action::Create(..) => 0,
        Action::Send => 1,
        _ => 2,
    });
    let mut created = Vec::new();
    for staged in staged {
        let new = if let Action::Create(_, path) = staged.action { Some(path) } else { None };
        if let Err(error) = staged.commit() {
            created.into_iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(error);
        }
        created.extend(new);
    }
    Ok(())
}

impl Output {
    /// Checks again what is in the place, and readies the bytes beside it.
    pub(crate) fn stage<'a>(&'a self, bytes: &'a [u8]) -> Result<Staged<'a>> {
        let action = match (&self.place, self.occupant()?) {
            (Place::File(path), Some(old)) if old.is_identical_to(bytes) => Action::Keep(path),
            (Place::File(path), old) => {
                old.iter().try_for_each(|old| self.check_replaceable(old))?;
                return self.prepare(path, old, bytes);
            }
            _ => Action::Send,
        };
        Ok(Staged { output: self, bytes, action })
    }

    /// Readies the bytes for a file, whatever the `old` one holds.
    pub(super) fn prepare<'a>(
        &'a self,
        path: &'a Path,
        old: Option<Occupant>,
        bytes: &'a [u8],
    ) -> Result<Staged<'a>> {
        let is_private = self.content.is_private();
        let temporary = file::temporary(path, is_private);
        let action = match old.map(|old| old.metadata) {
            None => Action::Create(temporary.map_err(|error| self.explain(error))?, path),
            Some(old) => match temporary {
                Ok(new)
                    if !system::has_hard_links(&old)
                        && file::inherit(new.as_file(), &old, is_private).is_ok() =>
                {
                    Action::Replace(new, path)
                }
                // A new file would lose the old one's other names or its owner, or cannot be made.
                _ => open(path).map(|_| Action::Overwrite(path)).map_err(|e| self.explain(e))?,
            },
        };
        if let Action::Create(new, _) | Action::Replace(new, _) = &action {
            self.protect(new.as_file())?;
            if !bytes.is_empty() {
                file::fill(new.as_file(), bytes).map_err(|error| self.explain(error))?;
            }
        }
        Ok(Staged { output: self, bytes, action })
    }

    /// Makes an ordinary file private before a secret or a derived key goes into it.
    pub(super) fn protect(&self, file: &File) -> Result<()> {
        let is_exposed = || file.metadata().is_ok_and(|f| f.is_file() && system::is_exposed(&f));
        if !self.content.is_private() || !is_exposed() {
            return Ok(());
        }
        let cause = match system::make_private(file) {
            _ if self.force || !is_exposed() => return Ok(()),
            Ok(()) => "its file system has no modes".into(),
            Err(error) => format!("its mode cannot be changed: {error}"),
        };
        bail!(
            "other users could read the {} in {} ({cause}); choose another place, \
             or pass --force to write it all the same",
            self.content.noun(),
            self.name
        )
    }

    /// Syncs a stream that turns out to be an ordinary file.
    pub(super) fn sync(&self, stream: &File) -> io::Result<()> {
        if self.content != Content::Report && stream.metadata()?.is_file() {
            file::sync(stream)?;
            let is_printed = self.place == Place::Standard(Standard::Output);
            file::sync_name(if is_printed { "/dev/stdout".as_ref() } else { &self.path });
        }
        Ok(())
    }

    pub(super) fn explain(&self, error: io::Error) -> anyhow::Error {
        let remedy = match error.kind() {
            ErrorKind::AlreadyExists => "another program made it meanwhile, so choose another name",
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                "choose a place that you may write to"
            }
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "make room, or choose another place"
            }
            ErrorKind::BrokenPipe => "its reader has gone, so check that program",
            _ => "choose another place",
        };
        anyhow!("{}: {error}; {remedy}", self.cannot_write())
    }
}

impl Staged<'_> {
    /// Makes the change. An ordinary file is synced when this returns.
    pub(crate) fn commit(self) -> Result<Written> {
        let Self { output, bytes, action } = self;
        let explain = |error| output.explain(error);
        let overwrite = |path| {
            let file = open(path).map_err(explain)?;
            output.protect(&file)?;
            file::overwrite(&file, bytes).map(|()| file).map_err(explain)
        };
        let file = match action {
            Action::Create(new, path) => {
                file::place_new(new, path, bytes, output.content.is_private()).map_err(explain)?
            }
            Action::Replace(new, path) => match new.persist(path) {
                Ok(file) => file,
                // A file that is a mount point, as in a container, cannot be renamed over.
                Err(failure) => {
                    drop(failure);
                    overwrite(path)?
                }
            },
            Action::Overwrite(path) => overwrite(path)?,
            Action::Keep(path) => {
                let file = File::open(path).map_err(explain)?;
                output.protect(&file).map(|()| file)?
            }
            Action::Send => {
                let stream = output.place.open().map_err(explain)?;
                output.protect(&stream)?;
                output.place.writer(&stream).write_all(bytes).map_err(explain)?;
                stream
            }
        };
        output.sync(&file).map_err(explain)?;
        Ok(Written { file, failure: output.cannot_write() })
    }
}

impl Written {
    /// Whether somebody has the bytes now: they are in a synced file or on a terminal, or a pipe's
    /// reader has taken them. A closed standard output is `/dev/null` to a Rust program, and is not.
    pub(crate) fn is_safe(&self) -> Result<bool> {
        const READER: Duration = Duration::from_secs(2);
        match self.file.metadata() {
            Ok(file) if system::is_character_device(&file) => Ok(self.file.is_terminal()),
            _ => system::is_drained(&self.file, READER).with_context(|| self.failure.clone()),
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::{Force, Plan};

    /// Deleting the temporary file makes the move fail, as FAT and a mount point do.
    #[test]
    fn a_file_is_written_where_none_can_be_moved_into_place() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("key");
        for is_new in [true, false] {
            let output =
                Plan::without_inputs(Force::default()).add(&path, Content::Secret).unwrap();
            let staged = output.stage(b"secret").unwrap();
            assert_eq!(matches!(staged.action, Action::Create(..)), is_new);
            file::delete_leftovers(&path);
            staged.commit().unwrap();
            assert_eq!(fs::read(&path).unwrap(), b"secret");
            assert!(!system::is_exposed(&path.metadata().unwrap()));
            fs::remove_file(&path).and_then(|()| fs::write(&path, "")).unwrap();
        }
    }

    #[test]
    fn a_file_that_appears_meanwhile_stays() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("key");
        let output = Plan::without_inputs(Force::default()).add(&path, Content::Secret).unwrap();
        let staged = output.stage(b"secret").unwrap();
        fs::write(&path, "other").unwrap();
        assert!(staged.commit().is_err());
        assert_eq!(fs::read(&path).unwrap(), b"other");
    }
}
