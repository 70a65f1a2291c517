//! Help and usage errors, which the argument parser would print unchecked and with arguments as typed.

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::error::{ContextKind, ContextValue};

use crate::escape::escape;
use crate::{Usage, input, key_text};

/// Prints what the parser has to say in the place of a command: help, the version or a usage error.
pub(crate) fn report(mut error: clap::Error) -> Result<ExitCode> {
    if !error.use_stderr() {
        let printed = error.print().and_then(|()| io::stdout().flush());
        return printed.map(|()| ExitCode::SUCCESS).context("cannot write to standard output");
    }
    // The parser takes a key file's dashes for an option. Unquoted, its words are many arguments.
    let words = Vec::from_iter(env::args_os().skip(1).map(|word| word.display().to_string()));
    if key_text::has_key_boundary(&words.join(" ")) {
        bail!(Usage(input::NAME_WANTED.into()));
    }
    let quoted = error.context().filter_map(|(kind, value)| match value {
        ContextValue::String(typed) => Some((kind, shown(typed))).filter(|pair| pair.1 != *typed),
        _ => None,
    });
    for (kind, shown) in Vec::from_iter(quoted) {
        error.insert(kind, ContextValue::String(shown));
        // Its tips repeat the argument.
        error.remove(ContextKind::Suggested);
    }
    // With standard error closed, the exit status is all that can be said.
    let _ = error.print();
    Ok(ExitCode::from(2))
}

fn shown(argument: &str) -> String {
    match key_text::may_be_key(argument.as_bytes()) {
        true => key_text::HIDDEN.into(),
        false => escape(argument.as_bytes()),
    }
}
