//! What an output's name leads to.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::input::is_standard;
use crate::system::{self, Standard};

#[derive(Clone, PartialEq)]
pub(super) enum Place {
    /// Standard output or error, by any name.
    Standard(Standard),
    /// A pipe, a device, or a descriptor such as `/dev/fd/3`. It is added to, and never replaced.
    Stream(PathBuf),
    /// An ordinary file, or the name for a new one. The path is absolute and has no links.
    File(PathBuf),
}

/// What two names of one place have in common.
#[derive(PartialEq)]
pub(super) enum Identity {
    Inode((u64, u64)),
    Path(PathBuf),
}

impl Place {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::Standard(Standard::Output));
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            existing => Some(existing?),
        };
        let is_open_as = |stream: Standard| {
            let open = stream.file().and_then(|file| file.metadata()).ok();
            let inode = |file: &Option<Metadata>| file.as_ref().and_then(shared_inode);
            inode(&existing).is_some() && inode(&existing) == inode(&open)
        };
        if is_open_as(Standard::Output) {
            return Ok(Self::Standard(Standard::Output));
        }
        Ok(match (&existing, follow_links(path)?) {
            (Some(existing), _) if existing.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            (Some(existing), Some(target)) if existing.is_file() => Self::File(target),
            (None, Some(target)) => Self::File(target),
            (None, None) => return Err(ErrorKind::NotFound.into()),
            _ if is_open_as(Standard::Error) => Self::Standard(Standard::Error),
            _ => Self::Stream(path.into()),
        })
    }

    /// Nothing for a terminal or `/dev/null`, which several outputs may share.
    pub(super) fn identity(&self) -> Option<Identity> {
        match (self, self.metadata()) {
            (_, Ok(file)) if system::inode(&file).is_some() => {
                shared_inode(&file).map(Identity::Inode)
            }
            (Self::File(path), _) => Some(Identity::Path(path.clone())),
            _ => None,
        }
    }

    pub(super) fn metadata(&self) -> io::Result<Metadata> {
        match self {
            Self::Standard(stream) => stream.file()?.metadata(),
            Self::Stream(path) | Self::File(path) => fs::metadata(path),
        }
    }

    /// A handle that adds to what is there.
    pub(super) fn open(&self) -> io::Result<File> {
        match self {
            Self::Standard(stream) => stream.file(),
            Self::Stream(path) | Self::File(path) => File::options().append(true).open(path),
        }
    }

    /// Writes through the handle that [`open`](Self::open) gave.
    pub(super) fn writer<'a>(&self, file: &'a File) -> Box<dyn io::Write + 'a> {
        match self {
            Self::Standard(stream) => Box::new(*stream),
            _ => Box::new(file),
        }
    }
}

fn shared_inode(file: &Metadata) -> Option<(u64, u64)> {
    system::inode(file).filter(|_| !system::is_character_device(file))
}

/// The name at the end of the path's symbolic links, which need not exist. There is none if they
/// lead to an open descriptor. The caller's `metadata` has ruled out a loop of links.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    loop {
        let ends_in_name = |name: &&std::ffi::OsStr| {
            path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
        };
        let (Some(directory), Some(name)) = (path.parent(), path.file_name().filter(ends_in_name))
        else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let directory = fs::canonicalize(directory)?;
        if system::lists_descriptors(&directory) {
            return Ok(None);
        }
        let resolved = directory.join(name);
        match fs::read_link(&resolved) {
            Ok(target) => path = directory.join(target),
            Err(_) => return Ok(Some(resolved)),
        }
    }
}
