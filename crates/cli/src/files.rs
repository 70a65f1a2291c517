//! Reading and writing files, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail, ensure};
use zeroize::Zeroizing;

use crate::Usage;
use crate::escape::escape;

/// The limit on a file that holds keys or a ciphertext.
pub(crate) const KEY_FILE_MIB: u64 = 1;

/// Whether the path is `-`.
pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether writing to the path would reach standard output's file or pipe, as `/dev/stdout` does.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        let stdout = io::stdout().as_fd().try_clone_to_owned().map(File::from);
        if let (Ok(named), Ok(open)) = (fs::metadata(path), stdout.and_then(|file| file.metadata()))
            // Two outputs may share a terminal or `/dev/null`.
            && !named.file_type().is_char_device()
            && (named.dev(), named.ino()) == (open.dev(), open.ino())
        {
            return true;
        }
    }
    is_standard(path)
}

/// An input's name for a message, with its control characters spelt out.
pub(crate) fn name(path: &Path) -> String {
    if is_standard(path) {
        return "standard input".into();
    }
    escape(path.as_os_str().as_encoded_bytes()).replace('\t', "\\t")
}

/// The whole file, unless it has more than `limit_mib` mebibytes.
pub(crate) fn read(path: &Path, limit_mib: u64) -> Result<Zeroizing<Vec<u8>>> {
    static STDIN_IS_USED: AtomicBool = AtomicBool::new(false);
    ensure!(
        !is_standard(path) || !STDIN_IS_USED.swap(true, Relaxed),
        Usage("only one input can be `-`; give the others as files".into())
    );
    let limit = limit_mib << 20;
    // Room for any key, so that growing leaves no copy of one behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(1 << 14));
    let mut fill = |source: &mut dyn Read| source.take(limit + 1).read_to_end(&mut bytes);
    let len = match is_standard(path) {
        true => fill(&mut io::stdin()),
        false => File::open(path).and_then(|mut file| fill(&mut file)),
    }
    .with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(
        len as u64 <= limit,
        "{}: too large: the limit is {limit_mib} MiB; check that this is the right file",
        name(path)
    );
    Ok(bytes)
}

/// As [`read`], through [`decode_text`].
pub(crate) fn read_text(path: &Path, limit_mib: u64) -> Result<Zeroizing<String>> {
    Ok(decode_text(&read(path, limit_mib)?))
}

/// Reads UTF-8 or, after a byte-order mark, UTF-16.
pub(crate) fn decode_text(bytes: &[u8]) -> Zeroizing<String> {
    encoding_rs::UTF_8.decode(bytes).0.into_owned().into()
}

/// Writes to standard output.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.context("cannot write to standard output")
}

/// Creates a file that only its owner can read. It appears whole or not at all, and replaces nothing.
pub(crate) fn write_secret(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        return print(bytes);
    }
    match stage(path, bytes, 0o600).and_then(|staged| Ok(staged.persist_noclobber(path)?)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => bail!(
            "{} already exists, and a secret key never overwrites a file; choose another name",
            name(path)
        ),
        result => result.map(|_| sync_name(path)).with_context(|| cannot_write(path)),
    }
}

/// As [`write_secret`], in the place of a file that the caller has read and found to be its own.
pub(crate) fn replace_secret(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = |target: &Path| {
        Ok(stage(target, bytes, 0o600)?.persist(target).map(|_| sync_name(target))?)
    };
    fs::canonicalize(path).and_then(|target| replace(&target)).with_context(|| cannot_write(path))
}

/// Makes a file that was just written survive a power cut, where its directory can be synced.
pub(crate) fn sync_name(path: &Path) {
    let directory = fs::canonicalize(path).map(|target| target.with_file_name("."));
    let _ = directory.and_then(File::open).and_then(|directory| directory.sync_all());
}

/// Deletes the temporary files that were left by commands killed while they wrote to `path`.
pub(crate) fn delete_leftovers(path: &Path) {
    let Ok(path) = fs::canonicalize(path) else { return };
    let prefix = staging_prefix(&path);
    for entry in fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes a file that appears whole or not at all. It may replace any file but a key file.
pub(crate) fn write_public(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard_output(path) {
        return print(bytes);
    }
    let replace =
        |path: &Path| stage(path, bytes, 0o666)?.persist(path).map(drop).map_err(Into::into);
    match fs::metadata(path) {
        Err(_) => replace(path),
        // A device or a pipe is written to, never replaced.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(_) => {
            check_replaceable(path)?;
            fs::canonicalize(path).and_then(|target| replace(&target))
        }
    }
    .with_context(|| cannot_write(path))
}

/// Refuses the path of a key file.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let is_small =
        |existing: fs::Metadata| existing.is_file() && existing.len() <= KEY_FILE_MIB << 20;
    ensure!(
        !fs::metadata(path).is_ok_and(is_small) || !holds_key(&read_text(path, KEY_FILE_MIB)?),
        "{} already holds a key, which is never overwritten; choose another name",
        name(path)
    );
    Ok(())
}

/// An empty file for rows that are added as they come. It replaces any file but a key file.
pub(crate) fn open_rows(path: &Path) -> Result<Box<dyn Write + Send>> {
    if is_standard_output(path) {
        return Ok(Box::new(io::stdout()));
    }
    // Opening a pipe twice would end its reader's input.
    if path.is_file() || !path.exists() {
        write_public(path, b"")?;
    }
    Ok(Box::new(File::options().append(true).open(path).with_context(|| cannot_write(path))?))
}

/// Whether the text has the PEM boundary of a key, be it of isokex or not.
pub(crate) fn holds_key(text: &str) -> bool {
    text.as_bytes().windows(8).any(|window| window.eq_ignore_ascii_case(b"KEY-----"))
}

/// A complete temporary file beside `path`. Dropping it deletes it.
fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<tempfile::NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    #[cfg(not(unix))]
    let _ = mode;
    let directory = path.parent().unwrap_or(path);
    let prefix = staging_prefix(path);
    let staged =
        tempfile::Builder::new().prefix(&prefix).make_in(directory, |path| options.open(path))?;
    staged.as_file().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// How the names of a target's temporary files start, so that one that outlives a kill can be known.
fn staging_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // File systems allow 255 bytes.
    format!(".{}.isokex-tmp", &name[..name.floor_char_boundary(200)])
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", name(path))
}
