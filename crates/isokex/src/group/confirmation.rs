//! The round in which the members show each other that they all have one key.

use alloc::vec::Vec;

use super::{Error, GroupKey};

/// One member's part in the confirmation round, for a transport on which all members are present. It does
/// no I/O: the caller does what [`next_action`](Self::next_action) says, until the round is done.
///
/// Member n - 1 starts the first lap of confirmations. Its confirmation takes the place of the closing
/// message, so member n gives it to [`Member::close`](super::Member::close), and joins the round with the
/// key that it gets there. When that lap returns, everyone has the key. A second lap tells the others so.
///
/// ```
#[doc = two_members!()]
/// # let first = ann.start(&scheme, None, &mut SysRng)?;
/// # let second = bob.step(&scheme, None, &first.message.unwrap(), &mut SysRng)?;
/// # let third = ann.step(&scheme, Some(&first.state), &second.message.unwrap(), &mut SysRng)?;
/// let mut anns = ann.confirmation_round(&third.key.unwrap());
/// let ConfirmationAction::Send(lap_1) = anns.next_action() else { unreachable!() };
///
/// let mut bobs = bob.confirmation_round(&bob.close(&second.state, &lap_1)?.key.unwrap());
/// let ConfirmationAction::Send(answer) = bobs.next_action() else { unreachable!() };
/// anns.receive(&answer)?;
/// let ConfirmationAction::Send(lap_2) = anns.next_action() else { unreachable!() };
/// bobs.receive(&lap_2)?;
/// assert_eq!([anns.next_action(), bobs.next_action()], [const { ConfirmationAction::Done }; 2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct ConfirmationRound {
    key: GroupKey,
    /// The numbers of this member and of the one before it, counted from 1.
    own: usize,
    previous: usize,
    /// What is still to do.
    script: &'static [Move],
}

/// What a member must do next in a [`ConfirmationRound`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConfirmationAction {
    /// Send these bytes to the next member.
    Send(Vec<u8>),
    /// Wait for the previous member's bytes, and give them to [`ConfirmationRound::receive`].
    Receive,
    /// Nothing is left to do, and every member has the key.
    Done,
}

/// The lap whose first confirmation a closing message carries.
pub(super) const FIRST_LAP: usize = 1;
const SECOND_LAP: usize = 2;

/// One confirmation, with its lap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Send(usize),
    Receive(usize),
}

impl ConfirmationRound {
    pub(super) fn new(key: GroupKey, own: usize, members: usize) -> Self {
        use Move::{Receive, Send};

        let (previous, next) = ((own + members - 2) % members + 1, own % members + 1);
        let opener = members - 1;
        let script: &[_] = if own == opener {
            &[Send(FIRST_LAP), Receive(FIRST_LAP), Send(SECOND_LAP)]
        } else {
            let all = &[Receive(FIRST_LAP), Send(FIRST_LAP), Receive(SECOND_LAP), Send(SECOND_LAP)];
            // Member n has already received the first lap, and the second lap need not return.
            &all[usize::from(previous == opener)..all.len() - usize::from(next == opener)]
        };
        Self { key, own, previous, script }
    }

    /// What to do next. It gives the bytes of each confirmation once.
    pub fn next_action(&mut self) -> ConfirmationAction {
        match self.script {
            [] => ConfirmationAction::Done,
            [Move::Receive(_), ..] => ConfirmationAction::Receive,
            [Move::Send(lap), rest @ ..] => {
                self.script = rest;
                ConfirmationAction::Send(self.key.confirmation(self.own, *lap))
            }
        }
    }

    /// Checks the previous member's confirmation. Any bytes but the ones that are due are refused, and
    /// leave the round as it was.
    pub fn receive(&mut self, confirmation: &[u8]) -> Result<(), Error> {
        match self.script {
            [Move::Receive(lap), rest @ ..]
                if self.key.is_confirmed_by(self.previous, *lap, confirmation) =>
            {
                self.script = rest;
                Ok(())
            }
            _ => Err(Error::Unconfirmed(self.previous)),
        }
    }

    /// Whether this member has anything left to send.
    pub fn has_more_to_send(&self) -> bool {
        self.script.iter().any(|step| matches!(step, Move::Send(_)))
    }

    /// Whether this member is waiting for the second lap. If that lap fails to arrive, other members may
    /// have finished, and may be using the key.
    pub fn awaits_second_lap(&self) -> bool {
        self.script.first() == Some(&Move::Receive(SECOND_LAP))
    }
}
