//! A member's two TCP connections: one in from the member before it, one out to the member after it.
//!
//! Nothing here is authenticated. Passes and confirmations carry their own proof, so whoever forges the
//! rest can end a run and no more.

use std::io::{self, ErrorKind};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use isokex::group::Member;

use super::frame::{Frame, Hello, Kind};
use crate::network::Address;
use crate::work;

/// Members count from 1. Dropping it before [`finish`](Self::finish) tells the ring why.
pub(super) struct Links {
    pub(super) own: usize,
    pub(super) previous: usize,
    pub(super) next: usize,
    names: Vec<String>,
    hello: Hello,
    timeout: Duration,
    events: Receiver<Event>,
    is_heard: bool,
    /// A frame that came while the next member was being called.
    early: Option<Frame>,
    out: Option<Arc<Mutex<TcpStream>>>,
    abort: Option<[u8; 2]>,
}

impl Links {
    /// Starts to listen. `names` describe the members.
    pub(super) fn new(
        member: &Member,
        names: Vec<String>,
        listener: TcpListener,
        timeout: Duration,
    ) -> Result<Self> {
        let (own, members) = (member.number(), names.len());
        let (previous, next) = ((own + members - 2) % members + 1, own % members + 1);
        let hello = Hello { roster: *member.roster().digest(), member: own as u8 };
        let (sender, events) = sync_channel(4);
        spawn(move || accept(&listener, hello, timeout, &sender))?;
        let abort = Some([own as u8, 0]);
        Ok(Self {
            own,
            previous,
            next,
            names,
            hello,
            timeout,
            events,
            is_heard: false,
            early: None,
            out: None,
            abort,
        })
    }

    pub(super) fn members(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, member: usize) -> &str {
        &self.names[member - 1]
    }

    /// Calls the next member until it answers, and waits for the previous one's call.
    pub(super) fn connect(&mut self, address: &Address) -> Result<()> {
        let deadline = Instant::now() + self.timeout;
        let left = || deadline.saturating_duration_since(Instant::now());
        let mut pause = Duration::from_millis(2);
        let (stream, answer) = loop {
            let error = match call(address, self.hello, left().max(RETRY)) {
                Ok(answered) => break answered,
                Err(error) => error,
            };
            if left().is_zero() {
                let cause = if is_silence(&error) { "no answer".into() } else { error.to_string() };
                let also = match self.is_heard || self.previous == self.next {
                    true => String::new(),
                    false => format!(", and {} has not called", self.name(self.previous)),
                };
                return Err(
                    self.silence(self.next, &format!("at {address} ({cause}){also}; check --next"))
                );
            }
            if self.early.is_some() {
                thread::sleep(pause);
            } else if let Ok(event) = self.events.recv_timeout(pause) {
                self.early = self.handle(event)?;
            }
            pause = RETRY.min(2 * pause);
        };
        self.check(answer, self.next, &format!("the member at {address}"), "check --next")?;

        stream.set_write_timeout(Some(self.timeout))?;
        let out = Arc::new(Mutex::new(stream));
        let (weak, interval) = (Arc::downgrade(&out), HEARTBEAT.min(self.timeout / 4));
        self.out = Some(out);
        spawn(move || {
            while weak.upgrade().is_some_and(|out| write_frame(&out, Kind::Heartbeat, &[]).is_ok())
            {
                thread::sleep(interval);
            }
        })?;

        while !self.is_heard {
            let Ok(event) = self.events.recv_timeout(left()) else {
                return Err(
                    self.silence(self.previous, "to call; check its --next and your --listen")
                );
            };
            self.handle(event)?;
        }
        Ok(())
    }

    pub(super) fn send(&mut self, kind: Kind, body: &[u8]) -> Result<()> {
        match write_frame(self.out.as_ref().expect("`connect` comes first"), kind, body) {
            Ok(()) => Ok(()),
            Err(error) => Err(self.loss(self.next, &error)),
        }
    }

    /// The body of the previous member's next frame, which must be of this kind.
    pub(super) fn receive(&mut self, kind: Kind) -> Result<Vec<u8>> {
        let _spinner = work::spinner(format!("Waiting for {}", self.name(self.previous)));
        loop {
            match self.early.take() {
                Some(frame) if frame.kind == kind => return Ok(frame.body),
                Some(_) => bail!("{} spoke out of turn; start a new run", self.name(self.previous)),
                None => {
                    let event = self.events.recv_timeout(LONGEST_WAIT).with_context(|| {
                        format!(
                            "{} sent no pass in 12 hours; start a new run",
                            self.name(self.previous)
                        )
                    })?;
                    self.early = self.handle(event)?;
                }
            }
        }
    }

    /// Closes the connections of a run that succeeded.
    pub(super) fn finish(mut self) {
        self.abort = None;
    }

    /// The event's frame, if it is one for the protocol.
    fn handle(&mut self, event: Event) -> Result<Option<Frame>> {
        match event {
            Event::Called(hello) => {
                self.check(hello, self.previous, "the member that called", "check its --next")?;
                self.is_heard = true;
                Ok(None)
            }
            Event::Frame(Frame { kind: Kind::Abort, body }) => {
                let (culprit, was_silent) = match body[..] {
                    [culprit, was_silent] if (1..=self.members()).contains(&culprit.into()) => {
                        (culprit, was_silent)
                    }
                    _ => (self.previous as u8, 0),
                };
                self.abort = Some([culprit, was_silent]);
                let name = self.name(culprit.into());
                Err(match was_silent {
                    0 => anyhow!("{name} left the run; see its error, then start a new run"),
                    _ => anyhow!("another member timed out waiting for {name}; start a new run"),
                })
            }
            Event::Frame(frame) => Ok(Some(frame)),
            Event::Lost(error) => Err(self.loss(self.previous, &error)),
        }
    }

    fn check(&self, hello: Hello, expected: usize, who: &str, remedy: &str) -> Result<()> {
        if hello.roster != self.hello.roster {
            bail!(
                "another roster: {who} has other keys, or another order; every member must give the same --roster"
            );
        } else if usize::from(hello.member) != expected {
            bail!(
                "wrong neighbour: {who} is member {}, not {}; {remedy}",
                hello.member,
                self.name(expected)
            );
        }
        Ok(())
    }

    fn loss(&mut self, member: usize, error: &io::Error) -> anyhow::Error {
        if is_silence(error) {
            return self.silence(member, "to go on; start a new run");
        }
        self.abort = Some([member as u8, 0]);
        let cause = match error.kind() {
            ErrorKind::UnexpectedEof => "it closed the connection".into(),
            _ => error.to_string(),
        };
        anyhow!("{} left the run ({cause}); start a new run", self.name(member))
    }

    fn silence(&mut self, member: usize, detail: &str) -> anyhow::Error {
        self.abort = Some([member as u8, 1]);
        let (seconds, name) = (self.timeout.as_secs_f64(), self.name(member));
        anyhow!("timed out after {seconds} s waiting for {name} {detail}, or raise --timeout")
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        if let (Some(out), Some(abort)) = (&self.out, self.abort) {
            // If this fails, the closed connection says enough.
            let _ = write_frame(out, Kind::Abort, &abort);
        }
    }
}

const RETRY: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_millis(250);
/// Heartbeats alone cannot hold a member for longer.
const LONGEST_WAIT: Duration = Duration::from_secs(12 * 3600);
/// How many callers may be in the middle of their greeting, and for how long.
const MAX_CALLERS: usize = 64;
const GREETING: Duration = Duration::from_secs(5);

enum Event {
    Called(Hello),
    Frame(Frame),
    Lost(io::Error),
}

fn call(address: &Address, hello: Hello, limit: Duration) -> io::Result<(TcpStream, Hello)> {
    let mut failure = io::Error::from(ErrorKind::NotFound);
    for target in (&*address.host, address.port).to_socket_addrs()? {
        match TcpStream::connect_timeout(&target, limit.min(GREETING)) {
            // A call to a free port of this machine can, by chance, reach itself.
            Ok(stream) if stream.local_addr()? == target => {}
            Ok(mut stream) => {
                stream.set_nodelay(true)?;
                hello.write(&mut stream)?;
                let answer = read_hello(&mut stream, limit)?;
                return Ok((stream, answer));
            }
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Greets each caller in a thread of its own, so that strangers hold nobody up. The first one that
/// speaks the protocol is the only one heard.
fn accept(listener: &TcpListener, own: Hello, timeout: Duration, events: &SyncSender<Event>) {
    let is_taken = Arc::new(AtomicBool::new(false));
    for stream in listener.incoming() {
        let (Ok(mut stream), ..=MAX_CALLERS) = (stream, Arc::strong_count(&is_taken)) else {
            thread::sleep(Duration::from_millis(10));
            continue;
        };
        let (is_taken, events) = (is_taken.clone(), events.clone());
        // A caller that gets no thread is hung up on, and calls again.
        let _ = spawn(move || {
            let Ok(hello) = read_hello(&mut stream, GREETING) else { return };
            if is_taken.swap(true, Relaxed) {
                return;
            }
            let answered = own.write(&mut stream).and(stream.set_read_timeout(Some(timeout)));
            let _ = events.send(Event::Called(hello));
            let Err(error) = answered.and_then(|()| relay(&mut stream, &events)) else { return };
            let _ = events.send(Event::Lost(error));
        });
    }
}

fn read_hello(stream: &mut TcpStream, limit: Duration) -> io::Result<Hello> {
    stream.set_read_timeout(Some(limit))?;
    Hello::read(stream)
}

fn relay(stream: &mut TcpStream, events: &SyncSender<Event>) -> io::Result<()> {
    loop {
        let frame = Frame::read(stream)?;
        if frame.kind != Kind::Heartbeat && events.send(Event::Frame(frame)).is_err() {
            return Ok(());
        }
    }
}

fn write_frame(out: &Mutex<TcpStream>, kind: Kind, body: &[u8]) -> io::Result<()> {
    Frame { kind, body: body.into() }
        .write(&mut *out.lock().unwrap_or_else(PoisonError::into_inner))
}

fn is_silence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    thread::Builder::new().spawn(work).map(drop).context("cannot start a thread")
}
