//! A private file that one command at a time reads and rewrites: the state of a group's member.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use zeroize::Zeroizing;

use super::place::Place;
use super::staged::Action;
use super::{Content, Output, Plan};
use crate::input::{self, KEY_FILE_MIB};
use crate::{Usage, system};

/// Until it is dropped, no other command can open the file. If there was none, the first command
/// to save one wins, and the others fail before anything has left them.
pub(crate) struct Locked {
    output: Output,
    /// Every file that has had the name since it was opened.
    locks: Vec<File>,
}

impl Locked {
    /// Also gives the file's text, which is empty if there is no file yet. `option` names the path.
    pub(crate) fn open(
        plan: &mut Plan,
        option: &str,
        path: &Path,
    ) -> Result<(Self, Zeroizing<String>)> {
        let output = plan.reserve(path, Content::Secret)?;
        let Place::File(target) = &output.place else {
            bail!(Usage(format!(
                "{option} must name an ordinary file, which outlives this command"
            )))
        };
        let (mut locks, mut text) = (Vec::new(), Zeroizing::default());
        if target.exists() {
            // NFS gives an exclusive lock only on a file that is open for writing.
            let file = File::options().write(true).open(target).or_else(|_| File::open(target));
            let file = file.map_err(|error| output.explain(error))?;
            lock(&output, &file)?;
            // The holder of the lock may have replaced the file just before it let go.
            let inodes = [file.metadata(), target.metadata()];
            let [locked, named] = inodes.map(|file| file.ok().as_ref().and_then(system::inode));
            if locked != named {
                return Err(in_use(&output));
            }
            text = input::read_text(path, KEY_FILE_MIB)?;
            locks.push(file);
        }
        output.check_writable()?;
        Ok((Self { output, locks }, text))
    }

    /// Replaces the content, and deletes any secret that a killed command left beside the file.
    pub(crate) fn save(&mut self, bytes: &[u8]) -> Result<()> {
        let output = &self.output;
        let Place::File(target) = &output.place else { unreachable!("`open` checked the place") };
        let old = if self.locks.is_empty() { None } else { output.occupant()? };
        let staged = output.prepare(target, old, bytes)?;
        if let Action::Create(new, _) | Action::Replace(new, _) = &staged.action {
            lock(output, new.as_file())?;
        }
        let is_first = self.locks.is_empty();
        let written = staged.commit().map_err(|error| match is_first && target.exists() {
            true => in_use(output),
            false => error,
        })?;
        if is_first {
            // Where the temporary file could not be moved, this is another file.
            lock(output, &written.file)?;
        }
        self.locks.push(written.file);
        output.delete_leftovers();
        Ok(())
    }
}

fn lock(output: &Output, file: &File) -> Result<()> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => in_use(output),
        TryLockError::Error(error) => {
            anyhow!("cannot lock {} ({error}); keep it on a local disk", output.name)
        }
    })
}

fn in_use(output: &Output) -> anyhow::Error {
    anyhow!(
        "{} is in use by another command, and one turn gives one key; let that command finish",
        output.name
    )
}
