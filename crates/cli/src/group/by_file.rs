//! `isokex group start` and `isokex group step`: a run whose messages people carry.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isokex::group::{Error, Message, State, Step};

use super::options::{Options, Participant};
use super::remedy::explain;
use crate::escape::note;
use crate::output::{Content, Locked, Output, Written};
use crate::{Usage, input};

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    #[command(flatten)]
    common: Common,

    /// The message to write, for the second member
    #[arg(short, long, value_name = "MESSAGE")]
    output: PathBuf,

    /// Repeat the start that the state file holds, as when its message was lost
    #[arg(long)]
    resume: bool,
}

#[derive(clap::Args)]
pub(crate) struct StepArgs {
    #[command(flatten)]
    common: Common,

    /// The message from the member before you
    message: PathBuf,

    /// The message to write, for the member after you; only the closing message has no next one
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
    let turn = Turn::open(&args.common, None, Some(&args.output))?;
    let name = input::name(&args.common.state);
    match (&turn.saved, args.resume) {
        (Some(state), _) if state.is_finished() => Err(explain(&name, Error::Finished)),
        (Some(_), false) => bail!(
            "{name} holds a run that has begun; for a new run, delete it or give another --state, \
             and to repeat that run's first message, pass --resume"
        ),
        (None, true) => {
            bail!("{name} holds no run to resume; check --state, or leave out --resume")
        }
        _ => turn.take(allow_broken),
    }
}

pub(super) fn step(args: &StepArgs, allow_broken: bool) -> Result<()> {
    Turn::open(&args.common, Some(&args.message), args.output.as_deref())?.take(allow_broken)
}

/// Room for a long mail thread. The longest message is a tenth of a mebibyte.
const MESSAGE_MIB: u64 = 8;

/// A turn whose files are open and checked, and whose state is locked.
struct Turn<'a> {
    common: &'a Common,
    received: Option<(&'a Path, Message)>,
    state_file: Locked,
    saved: Option<State>,
    for_message: Option<Output>,
    /// On a member's second turn.
    for_key: Option<Output>,
    /// What to say about an output that was named, but that this turn does not have.
    unused: Option<&'static str>,
}

impl<'a> Turn<'a> {
    fn open(common: &'a Common, input: Option<&'a Path>, output: Option<&Path>) -> Result<Self> {
        let read = |path| {
            let message = Message::from_text(&input::read_text(path, MESSAGE_MIB)?);
            message.map(|message| (path, message)).map_err(|e| explain(&input::name(path), e))
        };
        let received = input.map(read).transpose()?;
        let message = received.as_ref().map(|(_, message)| message);

        let mut plan = common.options.plan(input);
        let (state_file, text) = Locked::open(&mut plan, "--state", &common.state)?;
        // An empty file, as `mktemp` makes, holds no state.
        let saved = (!text.is_empty()).then(|| State::from_text(&text)).transpose();
        let saved = saved.map_err(|error| explain(&input::name(&common.state), error))?;
        if saved.as_ref().is_some_and(|state| !state.is_finished()) {
            input::warn_if_exposed(&common.state);
        }

        let is_closing = message.is_some_and(Message::is_closing);
        let gives_key = message.is_some_and(Message::gives_key);
        // A script may give every step the same options, so an unused one is no error.
        let unused = if is_closing && output.is_some() {
            Some("No message follows the closing one, so nothing was written to -o.")
        } else if !gives_key && common.options.result.has_file() {
            Some("This turn gives no key, so nothing was written to --key-out.")
        } else {
            None
        };
        let output = output.filter(|_| !is_closing);
        let for_message = output.map(|path| plan.add(path, Content::Public("message")));
        let for_key = gives_key.then(|| common.options.result.add_to(&mut plan)).transpose()?;
        let for_message = for_message.transpose()?;
        Ok(Self { common, received, state_file, saved, for_message, for_key, unused })
    }

    fn take(mut self, allow_broken: bool) -> Result<()> {
        let mut participant = self.common.options.participant(allow_broken)?;
        let message = self.received.as_ref().map(|(_, message)| message);
        let refusal = |error| self.explain(error);
        let scheme = participant.scheme(self.saved.as_ref(), message, refusal)?;
        ensure!(
            self.for_message.is_some() || message.is_some_and(Message::is_closing),
            Usage("this turn has a message to pass on; give -o a file".into())
        );
        // A first turn draws a fresh secret, so its message cannot be in a file already.
        if self.saved.is_none() && self.for_key.is_none() {
            self.for_message = self.for_message.take().map(Output::expect_new).transpose()?;
        }
        let step = participant.turn(&scheme, self.saved.as_ref(), message);
        let step = step.map_err(|error| self.explain(error))?;
        self.deliver(&participant, &step)
    }

    /// Saves the secret, writes the message, writes the key, and only then erases the secret. So a
    /// turn that is killed anywhere can be taken again.
    fn deliver(mut self, participant: &Participant<'_>, step: &Step) -> Result<()> {
        let text = step.message.as_ref().map(Message::to_text);
        let key = step.key.as_ref().map(|key| self.common.options.result.encode(key.key()));
        let outputs = [
            self.for_message.as_ref().zip(text.as_ref().map(String::as_bytes)),
            self.for_key.as_ref().zip(key.as_ref().map(|key| &key[..])),
        ];
        let staged = outputs.into_iter().flatten().map(|(output, bytes)| output.stage(bytes));
        let staged = staged.collect::<Result<Vec<_>>>()?;

        self.state_file.save(step.state.to_text().as_bytes())?;
        let again = "this turn is saved, so mend the following and run the command again";
        let again = [again, if self.received.is_none() { " with --resume" } else { "" }].concat();
        let written = staged.into_iter().map(|staged| staged.commit());
        let written = written.collect::<Result<Vec<_>>>().context(again.clone())?;
        outputs.into_iter().flatten().for_each(|(output, _)| output.delete_leftovers());

        if let (Some(message), Some(output)) = (&step.message, &self.for_message) {
            note(format_args!(
                "{} on {}: send {} to {}.",
                message.title(),
                message.scheme_name(),
                if output.is_standard_output() { "this text" } else { output.name() },
                participant.describe(message.recipient())
            ));
        }
        if let Some(unused) = self.unused {
            note(format_args!("{unused}"));
        }
        let name = input::name(&self.common.state);
        let (Some(key), Some(finished)) = (&step.key, &step.finished) else {
            note(format_args!(
                "Keep {name} for your second turn, which gives the key. If the run is abandoned, delete it."
            ));
            return Ok(());
        };
        let is_safe = written.iter().map(Written::is_safe).collect::<Result<Vec<_>>>();
        let is_safe = is_safe.context(again)?.into_iter().all(|is_safe| is_safe);
        note(format_args!(
            "Fingerprint: {}\n{}Compare the fingerprint with the other members'.",
            key.fingerprint(),
            if step.message.is_none() { "The run is complete. " } else { "" }
        ));
        if is_safe {
            return self.state_file.save(finished.to_text().as_bytes());
        }
        note(format_args!(
            "warning: nothing has taken this turn's output, so {name} keeps its secret; \
             run the command again with files for -o and --key-out, or delete {name}"
        ));
        Ok(())
    }

    /// Names the input that a refusal is about.
    fn explain(&self, error: Error) -> anyhow::Error {
        let name = match (&error, &self.received) {
            (Error::NotFirst(_), _) => "-k".into(),
            (Error::Finished | Error::ForeignState | Error::DamagedState, _) | (_, None) => {
                input::name(&self.common.state)
            }
            (_, Some((path, _))) => input::name(path),
        };
        explain(&name, error)
    }
}
