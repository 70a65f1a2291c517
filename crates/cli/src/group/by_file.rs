//! `isokex group start` and `isokex group step`: a run whose messages people carry.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isokex::group::{Error, Message, State};

use super::note;
use super::options::Options;
use super::remedy::explain;
use crate::{Usage, files};

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    #[command(flatten)]
    common: Common,

    /// The message to write, for the second member
    #[arg(short, long, value_name = "MESSAGE")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct StepArgs {
    #[command(flatten)]
    common: Common,

    /// The message from the member before you
    message: PathBuf,

    /// The message to write, for the member after you; the run's last step has none
    #[arg(short, long, value_name = "NEXT")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    options: Options,

    /// Where your secret waits between your turns; a new file for each run
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
}

pub(super) fn start(args: &StartArgs, allow_broken: bool) -> Result<()> {
    take_turn(&args.common, None, Some(&args.output), allow_broken)
}

pub(super) fn step(args: &StepArgs, allow_broken: bool) -> Result<()> {
    take_turn(&args.common, Some(&args.message), args.output.as_deref(), allow_broken)
}

/// Room for a long mail thread. The longest message is a tenth of a mebibyte.
const MESSAGE_MIB: u64 = 8;

fn take_turn(
    Common { options, state: path }: &Common,
    input: Option<&Path>,
    output: Option<&Path>,
    allow_broken: bool,
) -> Result<()> {
    let blame = |error| {
        let is_states =
            matches!(error, Error::Finished | Error::ForeignState | Error::DamagedState);
        explain(&files::name(input.filter(|_| !is_states).unwrap_or(path)), error)
    };
    let read = |input| Message::from_text(&files::read_text(input, MESSAGE_MIB)?).map_err(blame);
    let (saved, message) = (read_state(path)?, input.map(read).transpose()?);
    let mut seat = options.seat(allow_broken)?;
    let step = seat.turn(saved.state.as_ref(), message.as_ref(), |error| match error {
        Error::NotFirst(_) => explain("-k", error),
        _ => blame(error),
    })?;

    let next = match (&step.message, output) {
        (None, _) => None,
        (Some(_), None) => {
            bail!(Usage("this turn has a message to pass on; give -o a file".into()))
        }
        (Some(message), Some(output)) => {
            let inputs = [input, options.params.as_deref()];
            check_output(output, inputs.into_iter().flatten(), step.key.is_some())?;
            Some((message, output))
        }
    };

    // In this order, a turn that is killed anywhere can be taken again.
    save_state(path, saved.exists, &step.state)?;
    let again = "this turn is saved, so mend the following and run the command again";
    if let Some((message, output)) = next {
        files::write_public(output, message.to_text().as_bytes()).context(again)?;
        files::sync_name(output);
        files::delete_leftovers(output);
        note(format_args!(
            "Pass {} of {} on {}: send {} to {}.",
            message.pass(),
            message.passes(),
            message.scheme_name(),
            if files::is_standard(output) { "this text".into() } else { files::name(output) },
            seat.describe(message.recipient())
        ));
    }
    let (Some(key), Some(finished)) = (&step.key, &step.finished) else {
        note(format_args!(
            "Keep {} for your second turn, which gives the key. If the run is abandoned, delete it.",
            files::name(path)
        ));
        return Ok(());
    };
    seat.announce(key).context(again)?;
    note(format_args!(
        "{}",
        match (key.is_fresh(), next) {
            (false, _) =>
                "This key is unconfirmed until you compare the fingerprint with another member's.",
            (true, Some(_)) => "Compare the fingerprint with the other members'.",
            (true, None) => "The run is complete. Compare the fingerprint with the other members'.",
        }
    ));
    save_state(path, true, finished)
}

/// Refuses a place for the next message that would lose or leak the key.
fn check_output<'a>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'a Path>,
    prints_key: bool,
) -> Result<()> {
    let target = fs::canonicalize(output).ok().filter(|target| target.is_file());
    let is_output = |path: &Path| fs::canonicalize(path).is_ok_and(|path| Some(path) == target);
    ensure!(
        !(prints_key && files::is_standard_output(output)),
        Usage(
            "standard output gets the key, which must not travel with the message; \
             give -o a file of its own"
                .into()
        )
    );
    ensure!(
        files::is_standard(output) || !inputs.any(is_output),
        Usage(format!(
            "{} is an input, which is needed again if this turn is cut short; give -o another file",
            files::name(output)
        ))
    );
    Ok(())
}

/// A killed first turn draws another secret when it is repeated, and may have left its own behind.
fn save_state(path: &Path, exists: bool, state: &State) -> Result<()> {
    let write = if exists { files::replace_secret } else { files::write_secret };
    write(path, state.to_text().as_bytes())?;
    files::delete_leftovers(path);
    Ok(())
}

struct Saved {
    exists: bool,
    state: Option<State>,
}

/// An empty file, as `mktemp` makes, holds no state.
fn read_state(path: &Path) -> Result<Saved> {
    let exists = path.try_exists().with_context(|| format!("cannot read {}", files::name(path)))?;
    ensure!(
        !files::is_standard(path) && (!exists || path.is_file()),
        Usage("--state must name an ordinary file, which outlives this command".into())
    );
    let text = exists.then(|| files::read_text(path, files::KEY_FILE_MIB)).transpose()?;
    let state =
        text.filter(|text| !text.is_empty()).map(|text| State::from_text(&text)).transpose();
    Ok(Saved { exists, state: state.map_err(|error| explain(&files::name(path), error))? })
}
