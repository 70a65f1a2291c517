//! `isokex group join`: a whole run over TCP, with a confirmation round.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use isokex::group::{GroupKey, Message};

use super::frame::Kind;
use super::links::Links;
use super::note;
use super::options::{Options, Seat};
use super::remedy::explain;
use crate::network::{Address, parse_seconds};
use crate::work;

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

    /// Give up on a neighbour that is absent or silent for this long; one that computes is not silent
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
}

pub(super) fn run(
    Args { options, listen, next, timeout }: &Args,
    allow_broken: bool,
) -> Result<()> {
    let mut seat = options.seat(allow_broken)?;
    let listener = listen
        .for_listening()
        .and_then(TcpListener::bind)
        .with_context(|| format!("cannot listen on {listen}; try another --listen"))?;
    let own = seat.describe(seat.member.number());
    note(format_args!("This is {own}, listening on {}.", listener.local_addr()?));

    let names = (1..=seat.member.roster().keys().len()).map(|number| seat.describe(number));
    let mut links = Links::new(&seat.member, names.collect(), listener, *timeout)?;
    let spinner = work::spinner("Waiting for the neighbours");
    links.connect(next)?;
    drop(spinner);

    let (key, scheme) = take_turns(&mut seat, &mut links)?;
    confirm(&key, &mut links)?;
    links.finish();
    seat.announce(&key)?;
    note(format_args!("Every member has confirmed this key, made with {scheme}."));
    Ok(())
}

/// The key, and the name of the run's scheme.
fn take_turns(seat: &mut Seat<'_>, links: &mut Links) -> Result<(GroupKey, String)> {
    let sender = format!("the pass from {}", links.name(links.previous));
    let blame = |error| explain(&sender, error);
    let mut state = None;
    loop {
        let message = match (links.own, &state) {
            (1, None) => None,
            _ => Some(Message::from_bytes(&links.receive(Kind::Pass)?).map_err(blame)?),
        };
        let step = seat.turn(state.as_ref(), message.as_ref(), blame)?;
        if let Some(next) = &step.message {
            links.send(Kind::Pass, &next.to_bytes())?;
        }
        if let (Some(key), Some(message)) = (step.key, message) {
            return Ok((key, message.scheme_name().into()));
        }
        state = Some(step.state);
    }
}

/// The last member to reach the key sends a confirmation round the ring. When it is back, all have the
/// key, and a second lap tells the others so.
fn confirm(key: &GroupKey, links: &mut Links) -> Result<()> {
    let (own, previous, opener) = (links.own, links.previous, links.members() - 1);
    let send = |links: &mut Links, lap| links.send(Kind::Confirmation, &key.confirmation(own, lap));
    let check = |links: &mut Links, lap| {
        ensure!(
            key.is_confirmed_by(previous, lap, &links.receive(Kind::Confirmation)?),
            "no confirmation: {} has another key; start a new run",
            links.name(previous)
        );
        Ok(())
    };
    if own == opener {
        send(links, 1)?;
        check(links, 1)?;
        return send(links, 2);
    }
    check(links, 1)?;
    send(links, 1)?;
    check(links, 2)?;
    if links.next == opener { Ok(()) } else { send(links, 2) }
}
