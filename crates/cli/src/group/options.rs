//! What every member gives: a key, a roster and perhaps a scheme.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::PossibleValuesParser;
use getrandom::SysRng;
use isokex::group::{Error, GroupKey, Member, Message, RingScheme, Roster, State, Step};
use isokex::{Kind, Scheme, Status};
use isokex_broken::ring::Parameters;
use rayon::prelude::*;

use super::note;
use super::remedy::explain;
use crate::encoding::Encoding;
use crate::files::{self, KEY_FILE_MIB};
use crate::keys::Source;
use crate::schemes::P747;
use crate::{Usage, work};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Your secret key file
    #[arg(short, long)]
    key: PathBuf,

    /// The members' public key files, joined in ring order
    #[arg(long, value_name = "PEMS")]
    roster: PathBuf,

    /// The scheme of the run's fresh secrets [default: x25519-ctidh2048 for the first member; the
    /// others follow the first]
    #[arg(short, long, ignore_case = true, value_parser = scheme_names())]
    scheme: Option<String>,

    /// Run n-party SIDH on the file that `isokex group params` wrote; every member gives it
    #[arg(long, value_name = "FILE", conflicts_with = "scheme")]
    pub(super) params: Option<PathBuf>,

    /// With SIDH, merge each curve's bases into one: shorter messages, longer turns
    #[arg(long)]
    merge: bool,

    /// How to print the key
    #[arg(long, default_value = "hex", ignore_case = true)]
    format: Encoding,
}

/// A member, ready for its turns.
pub(super) struct Seat<'a> {
    pub(super) member: Member,
    options: &'a Options,
    allow_broken: bool,
    parameters: Option<Parameters>,
}

impl Options {
    /// Reads and checks every file, and agrees with the neighbours.
    pub(super) fn seat(&self, allow_broken: bool) -> Result<Seat<'_>> {
        let _spinner = work::spinner("Checking the keys");
        let parameters = self.params.as_ref().map(|path| {
            check_allowed("n-party SIDH", allow_broken)?;
            Parameters::from_json(&files::read_text(path, KEY_FILE_MIB)?).map_err(|error| {
                anyhow!(
                    "{}: {error}; give the file that `isokex group params` wrote",
                    files::name(path)
                )
            })
        });
        let parameters = parameters.transpose()?;
        let asked = self.scheme.is_some() || parameters.is_some();
        let scheme =
            asked.then(|| self.choose(parameters.as_ref(), None, allow_broken)).transpose()?;

        let (own, others) =
            (Source::open(&self.key, allow_broken)?, Source::open_all(&self.roster, allow_broken)?);
        let in_roster = |error| explain(&files::name(&self.roster), error);
        Roster::check_size(others.len()).map_err(in_roster)?;
        if let Some(scheme) = scheme.filter(|scheme| !scheme.members().contains(&others.len())) {
            bail!(
                "{}: wrong group size: {scheme} is for {} members here, not {}; \
                 `isokex group params --parties N` serves 2 to 8",
                files::name(&self.roster),
                scheme.members().start(),
                others.len()
            );
        }
        let (key, keys) = work::on_all_cores(1 + others.len(), || {
            rayon::join(
                || own.secret_key(),
                || Vec::from_par_iter(others.par_iter().map(Source::public_key)),
            )
        })?;
        let roster = Roster::new(keys.into_iter().collect::<Result<_>>()?).map_err(in_roster)?;
        let member = Member::new(&key?, roster).map_err(|error| match error {
            Error::NotMember => explain(&files::name(&self.key), error),
            _ => in_roster(error),
        })?;
        Ok(Seat { member, options: self, allow_broken, parameters })
    }

    /// The scheme that the options name. Where they leave it open, it is `offered` by a message.
    fn choose(
        &self,
        parameters: Option<&Parameters>,
        offered: Option<&str>,
        allow_broken: bool,
    ) -> Result<RingScheme> {
        let unmerged = offered.and_then(|name| name.strip_suffix("-merged"));
        let sidh = |parameters: &Parameters| match self.merge || unmerged.is_some() {
            true => parameters.merged_scheme(),
            false => parameters.scheme(),
        };
        let name =
            self.scheme.as_deref().or(unmerged).or(offered).unwrap_or(Scheme::default().name());
        let scheme = match parameters {
            Some(parameters) => sidh(parameters),
            None if name.eq_ignore_ascii_case(P747) => sidh(&Parameters::p747()),
            None if name == "sidh-params" => {
                bail!("the run uses n-party SIDH on a parameter file; pass that file as --params")
            }
            None => {
                ensure!(
                    !self.merge,
                    Usage(format!("{name} has no bases to merge; leave out --merge"))
                );
                let scheme = name.parse::<Scheme>().and_then(RingScheme::try_from);
                scheme.context(
                    "this release lacks the run's scheme; use the first member's release",
                )?
            }
        };
        if scheme.status() == Status::Broken {
            check_allowed(scheme.name(), allow_broken)?;
        }
        Ok(scheme)
    }
}

impl Seat<'_> {
    /// Takes the turn for `message`, or starts. `blame` names the input that an error is about.
    pub(super) fn turn(
        &mut self,
        state: Option<&State>,
        message: Option<&Message>,
        blame: impl Fn(Error) -> anyhow::Error,
    ) -> Result<Step> {
        message.map(|message| self.member.authenticate(message)).transpose().map_err(&blame)?;
        let offered = message.map(Message::scheme_name);
        let scheme = self.options.choose(self.parameters.as_ref(), offered, self.allow_broken)?;

        let bar = work::progress("Computing curves", 1);
        let weak = bar.downgrade();
        self.member.on_progress(move |done, all| {
            weak.upgrade().inspect(|bar| {
                bar.set_length(all as u64);
                bar.set_position(done as u64);
            });
        });
        match message {
            Some(message) => self.member.step(&scheme, state, message, &mut SysRng),
            None => self.member.start(&scheme, state, &mut SysRng),
        }
        .map_err(blame)
    }

    /// A member's number, and how its key begins in the roster.
    pub(super) fn describe(&self, number: usize) -> String {
        let keys = self.member.roster().keys();
        let start = Encoding::Base64.encode(&keys[number - 1].as_bytes()[..6]);
        format!("member {number} of {} (key {}...)", keys.len(), start.trim_ascii().escape_ascii())
    }

    /// Prints the key, and on standard error its fingerprint.
    pub(super) fn announce(&self, key: &GroupKey) -> Result<()> {
        files::print(self.options.format.encode(key.key().as_bytes()))?;
        note(format_args!("Fingerprint: {}", key.fingerprint()));
        Ok(())
    }
}

fn scheme_names() -> PossibleValuesParser {
    let commuting = Scheme::ALL.iter().filter(|scheme| scheme.kind() == Kind::Commuting);
    PossibleValuesParser::new(commuting.map(|scheme| scheme.name()).chain([P747]))
}

fn check_allowed(name: &str, allow_broken: bool) -> Result<()> {
    ensure!(
        allow_broken,
        "{name} was broken in 2022 and protects nothing; run the group on {}, or pass --allow-broken to study it",
        Scheme::default()
    );
    Ok(())
}
