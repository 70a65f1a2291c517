//! The checks on a command's outputs, before its work starts.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::occupant::Holds;
use super::place::{Identity, Place};
use super::{Content, Output};
use crate::system::{self, Standard};
use crate::{Usage, input, key_text};

/// The option of every command that has an output.
#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct Force {
    /// Let an output replace an existing file; a secret key file is never replaced
    #[arg(long)]
    force: bool,
}

/// The files of one command, of which no two may be the same.
pub(crate) struct Plan {
    force: bool,
    /// Each with its content, or with none if it is an input.
    taken: Vec<(Identity, Option<Content>)>,
    printed: Option<Content>,
}

impl Plan {
    /// No output may replace one of the `inputs`, even with `--force`.
    pub(crate) fn new(force: Force, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let identity = |path: &Path| {
            let path = std::fs::canonicalize(path).ok().filter(|path| path.is_file())?;
            Some((Place::File(path).identity()?, None))
        };
        let inputs = inputs.into_iter().filter(|path| !input::is_standard(path.as_ref()));
        let taken = inputs.filter_map(|path| identity(path.as_ref())).collect();
        Self { force: force.force, taken, printed: None }
    }

    /// For a command that reads no file.
    pub(crate) fn without_inputs(force: Force) -> Self {
        Self::new(force, None::<&Path>)
    }

    /// Checks that `content` can be written to `path`, where `-` is standard output.
    pub(crate) fn add(&mut self, path: &Path, content: Content) -> Result<Output> {
        let output = self.reserve(path, content)?;
        // Whether another file is identical, and so may stay, shows only when the bytes are known.
        if let Some(occupant) = output.occupant()?
            && (content == Content::Report
                || content != Content::Secret && occupant.holds() == Holds::SecretKey)
        {
            output.check_replaceable(&occupant)?;
        }
        output.check_writable()?;
        Ok(output)
    }

    /// As [`add`](Self::add), with standard output for a path that was left out.
    pub(crate) fn add_or_print(&mut self, path: Option<&Path>, content: Content) -> Result<Output> {
        self.add(path.unwrap_or("-".as_ref()), content)
    }

    /// Keeps later outputs off this place. What it holds is not judged.
    pub(super) fn reserve(&mut self, path: &Path, content: Content) -> Result<Output> {
        ensure!(
            !key_text::has_key_boundary(&path.to_string_lossy()),
            Usage(input::NAME_WANTED.into())
        );
        let name = input::name(path);
        let place = Place::of(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
                anyhow!("cannot write {name} ({error}); name a file in a directory that exists")
            }
            _ => anyhow!("cannot write {name} ({error}); choose another name"),
        })?;
        let is_printed = place == Place::Standard(Standard::Output);
        let name = if is_printed { "standard output".into() } else { name };

        let identity = place.identity();
        let sharer = self.taken.iter().find(|(taken, _)| Some(taken) == identity.as_ref());
        let sharer = sharer.map(|&(_, content)| content);
        match self.printed.filter(|_| is_printed).map(Some).or(sharer) {
            Some(Some(other)) => bail!(Usage(conflict(&name, [other, content]))),
            Some(None) => bail!(Usage(format!(
                "{name} is an input of this command; give the {} another file",
                content.noun()
            ))),
            None => {}
        }
        self.taken.extend(identity.map(|identity| (identity, Some(content))));
        self.printed = self.printed.or(is_printed.then_some(content));
        Ok(Output { name, path: path.into(), place, content, force: self.force })
    }
}

impl Output {
    /// Finds a place that cannot be written by trying it. A pipe is not opened, since closing it
    /// again would end its reader's input.
    pub(super) fn check_writable(&self) -> Result<()> {
        match &self.place {
            Place::File(path) => self.prepare(path, self.occupant()?, b"").map(drop),
            Place::Standard(_) => Ok(()),
            Place::Stream(_) => {
                let existing = self.place.metadata().with_context(|| self.cannot_write())?;
                ensure!(
                    self.force || !system::is_disk(&existing),
                    "{} is a disk; choose another name, or pass --force to write over its start",
                    self.name
                );
                if existing.is_file() || system::is_character_device(&existing) {
                    self.place.open().with_context(|| self.cannot_write())?;
                }
                Ok(())
            }
        }
    }
}

/// Refuses a name whose extension promises another format than those that are `written`. The file
/// would look damaged.
pub(crate) fn check_extension(path: &Path, written: &[&str]) -> Result<()> {
    const FORMATS: [&str; 19] = [
        "csv", "doc", "docx", "eps", "gif", "gz", "html", "jpeg", "jpg", "json", "md", "pdf",
        "png", "ps", "svg", "tex", "webp", "xls", "xlsx",
    ];
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(
        !FORMATS.contains(&&*extension) || written.contains(&&*extension),
        Usage(format!(
            "{}: this command writes no .{extension} files there; end the name in .{}, and convert that file",
            input::name(path),
            written.join(" or .")
        ))
    );
    Ok(())
}

fn conflict(name: &str, mut contents: [Content; 2]) -> String {
    contents.sort_by_key(|content| !content.is_private());
    match contents.map(Content::noun) {
        [private, public] if contents[0].is_private() && !contents[1].is_private() => format!(
            "{name} gets the {private}, which must not travel with the {public}; \
             give each a file of its own"
        ),
        _ => format!("{name} is named twice; give each output a file of its own"),
    }
}
