//! What a member's main thread shares with the threads of its two links.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::frame::{Frame, Hello};

pub(super) struct Shared {
    /// This member's own.
    pub(super) hello: Hello,
    pub(super) timeout: Duration,
    state: Mutex<State>,
    changed: Condvar,
    /// The previous member's latest connection, for frames that go back to it.
    incoming: Mutex<Option<TcpStream>>,
}

pub(super) struct State {
    /// The previous member's frames, each once.
    pub(super) inbox: Vec<Frame>,
    /// How often the previous member has begun again, with another first frame.
    pub(super) restarts: usize,
    pub(super) has_called: bool,
    /// Another member of this roster that called in its place.
    pub(super) stray: Option<Hello>,
    /// The number of its latest connection, which alone is heard.
    pub(super) connection: usize,
    /// Why that connection ended, if it has.
    pub(super) loss: Option<String>,
    /// When it last sent a heartbeat or a new frame.
    pub(super) last_heard: Instant,

    /// Every frame for the next member, to be repeated on each new connection.
    pub(super) outbox: Vec<Frame>,
    /// How often the outbox has been withdrawn.
    pub(super) withdrawals: usize,
    /// How many of its frames the next member has.
    pub(super) acknowledged: usize,
    pub(super) is_outbox_complete: bool,
    pub(super) has_answered: bool,
    /// False once the caller's thread has given up or finished.
    pub(super) is_calling: bool,

    /// The first one.
    pub(super) fault: Option<Fault>,
}

/// Why a run cannot go on.
#[derive(Clone)]
pub(super) enum Fault {
    /// The previous member has not called, but someone else has.
    WrongCaller(Hello),
    /// Whoever answered is not the next member.
    WrongAnswer(Hello),
    /// The next member was not reached within the time-out, for this cause.
    Unreachable(String),
    /// The previous member was not heard within the time-out.
    Silent,
    /// The previous member sends nothing but heartbeats.
    Stalled,
    /// A neighbour sent this abort frame.
    Aborted { by: usize, body: Vec<u8> },
}

impl Shared {
    pub(super) fn new(hello: Hello, timeout: Duration) -> Self {
        let state = State {
            inbox: Vec::new(),
            restarts: 0,
            has_called: false,
            stray: None,
            connection: 0,
            loss: None,
            last_heard: Instant::now(),
            outbox: Vec::new(),
            withdrawals: 0,
            acknowledged: 0,
            is_outbox_complete: false,
            has_answered: false,
            is_calling: true,
            fault: None,
        };
        let (changed, incoming) = Default::default();
        Self { hello, timeout, state: state.into(), changed, incoming }
    }

    /// Reads or changes the state, and wakes the threads that wait on it.
    pub(super) fn change<T>(&self, step: impl FnOnce(&mut State) -> T) -> T {
        let result = step(&mut lock(&self.state));
        self.changed.notify_all();
        result
    }

    /// Waits until `ready` gives a value. It is also asked every few milliseconds, so it may look at
    /// a clock.
    pub(super) fn wait<T>(&self, ready: impl Fn(&State) -> Option<T>) -> T {
        let (mut state, tick) = (lock(&self.state), self.heartbeat() / 4);
        loop {
            if let Some(value) = ready(&state) {
                return value;
            }
            state =
                self.changed.wait_timeout(state, tick).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Records a fault, unless there is an earlier one.
    pub(super) fn fail(&self, fault: Fault) {
        self.change(|state| state.fault = state.fault.take().or(Some(fault)));
    }

    /// Whether a greeting is that of this roster's `member`.
    pub(super) fn is_from(&self, hello: Hello, member: usize) -> bool {
        hello.roster == self.hello.roster && usize::from(hello.member) == member
    }

    /// The time between two heartbeats.
    pub(super) fn heartbeat(&self) -> Duration {
        Duration::from_millis(250).min(self.timeout / 4)
    }

    /// Makes `stream` the one to which replies go.
    pub(super) fn reply_through(&self, stream: TcpStream) {
        *lock(&self.incoming) = Some(stream);
    }

    /// Sends a frame back to the previous member. If that fails, the connection's reader notices.
    pub(super) fn reply(&self, frame: &Frame) {
        if let Some(stream) = &mut *lock(&self.incoming) {
            let _ = frame.write(stream);
        }
    }
}

impl State {
    pub(super) fn is_delivered(&self) -> bool {
        self.acknowledged == self.outbox.len()
    }

    /// Empties the outbox. The next frames go over a new connection, which shows that they replace it.
    pub(super) fn withdraw_outbox(&mut self) {
        self.outbox.clear();
        self.withdrawals += 1;
        self.acknowledged = 0;
    }
}

/// How long a greeting may take.
pub(super) const GREETING: Duration = Duration::from_secs(5);

pub(super) fn read_hello(stream: &mut TcpStream, limit: Duration) -> io::Result<Hello> {
    stream.set_read_timeout(Some(limit))?;
    Hello::read(stream)
}

/// Why a connection ended, for a message.
pub(super) fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => "no answer".into(),
        ErrorKind::UnexpectedEof => "the connection was closed".into(),
        _ => error.to_string(),
    }
}

pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    thread::Builder::new().spawn(work).map(drop).context("cannot start a thread")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
