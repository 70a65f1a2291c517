//! `isokex group join`: a whole run over TCP, with a confirmation round.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use isokex::group::{ConfirmationAction, ConfirmationRound, GroupKey, Message, RingScheme};

use super::links::{Kind, Links, Restarted};
use super::options::{Options, Participant};
use super::remedy::explain;
use crate::escape::note;
use crate::network::{Address, parse_seconds};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    options: Options,

    /// Where the member before you connects
    #[arg(long, value_name = "ADDR")]
    listen: Address,

    /// Where the member after you listens; after the last member comes the first
    #[arg(long, value_name = "ADDR")]
    next: Address,

    /// Give up on a neighbour that is absent, cut off or silent for this long; one that computes is not silent
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
}

pub(super) fn run(
    Args { options, listen, next, timeout }: &Args,
    allow_broken: bool,
) -> Result<()> {
    let output = options.result.add_to(&mut options.plan(None))?.expect_new()?;
    let mut participant = options.participant(allow_broken)?;
    let socket = listen
        .for_listening()
        .and_then(TcpListener::bind)
        .with_context(|| format!("cannot listen on {listen}; try another --listen"))?;
    let member = &participant.member;
    let own = participant.describe(member.number());
    note(format_args!("This is {own}, listening on {}.", socket.local_addr()?));

    let names = (1..=member.roster().keys().len()).map(|number| participant.describe(number));
    let mut links = Links::new(member, names.collect(), socket, next, *timeout)?;
    links.connect()?;
    let (key, scheme) = loop {
        match take_turns(&mut participant, &mut links) {
            Err(error) if error.is::<Restarted>() => {}
            outcome => break outcome?,
        }
    };
    confirm(participant.member.confirmation_round(&key), &mut links)?;

    // The next member gets its confirmation even if this one cannot write its key.
    let written = output.write(&options.result.encode(key.key())).map(|_| {
        note(format_args!("Fingerprint: {}", key.fingerprint()));
        note(format_args!("Every member has confirmed this key, made with {scheme}."));
    });
    if let Err(error) = links.finish() {
        note(format_args!(
            "warning: {error}, so it and those after it may have discarded the key; ask them"
        ));
    }
    written
}

/// Takes this member's two turns. Gives the key and the run's scheme.
fn take_turns(
    participant: &mut Participant<'_>,
    links: &mut Links,
) -> Result<(GroupKey, RingScheme)> {
    let sender = format!("the message from {}", links.name(links.previous));
    let refusal = |error| explain(&sender, error);
    let receive =
        |links: &mut Links| Message::from_bytes(&links.receive(Kind::Pass)?).map_err(refusal);
    // The closing message carries only the first confirmation, which has a frame of its own.
    let send = |links: &Links, message: Option<Message>| {
        if let Some(pass) = message.filter(|message| !message.is_closing()) {
            links.send(Kind::Pass, pass.to_bytes());
        }
    };

    let message = (links.own > 1).then(|| receive(links)).transpose()?;
    let scheme = participant.scheme(None, message.as_ref(), refusal)?;
    let first = participant.turn(&scheme, None, message.as_ref()).map_err(refusal)?;
    send(links, first.message);

    let second = match links.own == links.members() {
        true => participant.member.close(&first.state, &links.receive(Kind::Confirmation)?),
        false => participant.turn(&scheme, Some(&first.state), Some(&receive(links)?)),
    };
    let second = second.map_err(refusal)?;
    send(links, second.message);
    Ok((second.key.context("a second turn gave no key")?, scheme))
}

/// Carries the confirmation round over the links.
fn confirm(mut round: ConfirmationRound, links: &mut Links) -> Result<()> {
    loop {
        match round.next_action() {
            ConfirmationAction::Send(confirmation) => {
                links.send(Kind::Confirmation, confirmation);
                if !round.has_more_to_send() {
                    links.end_sending();
                }
            }
            ConfirmationAction::Receive => match receive_confirmation(&mut round, links) {
                Err(error) if round.awaits_second_lap() => bail!(
                    "{error:#}\nThe other members may be using this run's key, so tell them to discard it."
                ),
                outcome => outcome?,
            },
            ConfirmationAction::Done => return Ok(()),
        }
    }
}

fn receive_confirmation(round: &mut ConfirmationRound, links: &mut Links) -> Result<()> {
    round.receive(&links.receive(Kind::Confirmation)?).map_err(|_| {
        anyhow!("no confirmation: {} has another key; start a new run", links.name(links.previous))
    })
}
