//! What to do about each refusal.

use anyhow::anyhow;
use isokex::group::Error;

use crate::keys::text_remedy;

/// The library's refusal of the input called `name`, with a remedy.
pub(super) fn explain(name: &str, error: Error) -> anyhow::Error {
    let remedy = match &error {
        Error::Downgrade { found, .. } => &format!(
            "ask member 1 to start again without -s, or accept the weaker run with `-s {}`",
            found.trim_end_matches("-merged")
        ),
        Error::Text(cause) => text_remedy(cause),
        Error::Unconfirmed(_) => "start a new run",
        Error::Size { .. } => "join one public key for each member, as `cat *.pub` does",
        Error::DuplicateMember { .. } => "list each member once",
        Error::InvalidMember { .. } => "ask that member for a key made by `isokex keygen`",
        Error::MixedRoster { .. } => "every member must give `isokex keygen` the same -s",
        Error::UnfitRoster(_) => "make the members' keys with plain `isokex keygen`",
        Error::NotMember => "check -k, and that --roster holds what `isokex pubkey` prints for it",
        Error::NoMessage => "give the text that the member before you wrote with -o",
        Error::SeveralRuns => "keep only the message that is for you",
        Error::Version(_) => "use the release that wrote it",
        Error::Truncated => "copy it whole, from -----BEGIN to -----END",
        Error::Altered => "ask its sender for a fresh copy",
        Error::OtherRoster => "every member must give the same --roster",
        Error::OtherScheme { .. } => "give the -s, --params and --merge that the first member gave",
        Error::Misaddressed { .. } => "pass it on to that member, and wait for your own",
        Error::OutOfOrder { early: true, .. } => {
            "take that turn first, or give the --state file that it saved"
        }
        Error::OutOfOrder { pass: 0, .. } => "go on with `isokex group step`",
        Error::OutOfOrder { .. } => "give the second message that you were sent",
        Error::OtherRun => "wait for this run's message, or give a new --state file for a new run",
        Error::InvalidCurve { .. } => "do not trust this run; ask that member what happened",
        Error::NotFirst(_) => "wait for your message, and give it to `isokex group step`",
        Error::Finished => {
            "its key was written then; for a new run, delete this file or give another --state"
        }
        Error::ForeignState => "give this run's --state and options, or a new file for a new run",
        Error::DamagedState => {
            "give the file that your first turn saved, or a new name for a new run"
        }
        Error::Key(isokex::Error::Random) => "check that the system allows getrandom",
        _ => "make new keys, and start a new run",
    };
    anyhow!("{name}: {error}; {remedy}")
}
