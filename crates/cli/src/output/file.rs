//! Putting bytes into an ordinary file so that it appears whole, and stays after a power cut.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::system;

/// An empty temporary file beside `target`. Dropping it deletes it.
pub(super) fn temporary(target: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let directory = target.parent().unwrap_or(target);
    let prefix = temporary_prefix(target);
    tempfile::Builder::new().prefix(&prefix).make_in(directory, |path| create(path, is_private))
}

/// Gives a temporary file the owner of the file that it will replace and, unless it is private,
/// that file's mode.
pub(super) fn inherit(file: &File, old: &Metadata, is_private: bool) -> io::Result<()> {
    system::copy_owner(old, file)?;
    match is_private || file.metadata()?.permissions() == old.permissions() {
        true => Ok(()),
        false => file.set_permissions(old.permissions()),
    }
}

/// Writes and syncs a file that is empty.
pub(super) fn fill(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    sync(file)
}

/// Moves a filled temporary file to `target`, unless another file has taken that name.
pub(super) fn place_new(
    filled: NamedTempFile,
    target: &Path,
    bytes: &[u8],
    is_private: bool,
) -> io::Result<File> {
    match filled.persist_noclobber(target) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
            // FAT has neither hard links nor a rename that spares an existing file.
            drop(failure);
            let file = create(target, is_private)?;
            fill(&file, bytes).inspect_err(|_| drop(fs::remove_file(target))).map(|()| file)
        }
        result => Ok(result?),
    }
}

/// Puts new bytes into the file itself, for one that cannot be replaced by renaming another. If
/// that fails, the old bytes are put back.
pub(super) fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    let old_len = file.metadata()?.len();
    let old = crate::input::read_start(file, bytes.len() as u64)?;
    let put = |bytes: &[u8], len: u64| {
        let mut file = file;
        file.rewind().and_then(|()| file.write_all(bytes)).and_then(|()| file.set_len(len))
    };
    put(bytes, bytes.len() as u64).inspect_err(|_| drop(put(&old, old_len)))?;
    sync(file)
}

/// Syncs a file, where its file system can.
pub(super) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

/// Syncs the directory entry of a new file, where that can be done.
pub(super) fn sync_name(path: &Path) {
    let directory = fs::canonicalize(path).map(|target| target.with_file_name("."));
    let _ = directory.and_then(File::open).and_then(|directory| directory.sync_all());
}

/// Deletes the temporary files of commands that were killed while they wrote to `target`.
pub(super) fn delete_leftovers(target: &Path) {
    let prefix = temporary_prefix(target);
    for entry in fs::read_dir(target.with_file_name(".")).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = File::options();
    if is_private {
        system::create_private(&mut options);
    }
    options.read(true).write(true).create_new(true).open(path)
}

/// How the names of a target's temporary files start, so that one that outlives a kill can be known.
fn temporary_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    // File systems allow 255 bytes.
    format!(".{}.isokex-tmp", &name[..name.floor_char_boundary(200)])
}
