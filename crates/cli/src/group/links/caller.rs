//! The link to the next member: it is called until it answers, and again whenever it is lost.

use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::frame::{Frame, Hello, Kind};
use super::shared::{Fault, GREETING, Shared, State, cause, read_hello};
use crate::network::Address;

pub(super) fn run(shared: &Shared, address: &Address, next: usize) {
    if let Err(fault) = keep_calling(shared, address, next) {
        shared.fail(fault);
    }
    shared.change(|state| state.is_calling = false);
}

const RETRY: Duration = Duration::from_millis(100);

/// Ends when the next member has every frame that it will get.
fn keep_calling(shared: &Shared, address: &Address, next: usize) -> Result<(), Fault> {
    let (mut down_since, mut pause) = (Instant::now(), Duration::from_millis(2));
    let mut is_first = true;
    loop {
        let left = shared.timeout.saturating_sub(down_since.elapsed()).max(RETRY);
        let limit = if is_first { left } else { left.min(longest_silence(shared)) };
        let error = match call(address, shared.hello, limit) {
            Ok((_, hello)) if !shared.is_from(hello, next) => {
                return Err(Fault::WrongAnswer(hello));
            }
            Ok((stream, _)) => {
                shared.change(|state| state.has_answered = true);
                let (error, was_up) = carry(shared, &stream, next);
                // A link that answers and then loses each frame is still down.
                if std::mem::take(&mut is_first) || was_up {
                    down_since = Instant::now();
                }
                error
            }
            Err(error) => error,
        };
        if shared.change(|state| state.is_outbox_complete && state.is_delivered()) {
            return Ok(());
        } else if down_since.elapsed() >= shared.timeout {
            return Err(Fault::Unreachable(cause(&error)));
        }
        thread::sleep(pause);
        pause = RETRY.min(2 * pause);
    }
}

/// After this long without an acknowledgement a connection counts as lost, which leaves time to call
/// again before the next member gives up.
fn longest_silence(shared: &Shared) -> Duration {
    GREETING.min(shared.timeout / 2)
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
                stream.set_read_timeout(None)?;
                return Ok((stream, answer));
            }
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Serves one connection. Gives the error that ended it, and whether the next member acknowledged all
/// the frames that were waiting when it began.
fn carry(shared: &Shared, stream: &TcpStream, next: usize) -> (io::Error, bool) {
    let (withdrawals, waiting) = shared.change(|state| (state.withdrawals, state.outbox.len()));
    let (is_over, mut was_up) = (AtomicBool::new(false), false);
    let is_current = |state: &State| state.withdrawals == withdrawals && !is_over.load(Relaxed);
    let mut read_replies = || loop {
        let frame = Frame::read(&mut &*stream)?;
        stream.set_read_timeout(Some(longest_silence(shared)))?;
        match (frame.kind, &frame.body[..]) {
            (Kind::Heartbeat, &[count]) => shared.change(|state| {
                let count = usize::from(count).min(state.outbox.len());
                was_up |= count >= waiting;
                if is_current(state) {
                    state.acknowledged = count;
                }
            }),
            (Kind::Abort, _) => shared.fail(Fault::Aborted { by: next, body: frame.body }),
            _ => return Err(io::Error::other("it sent a frame that a listener never sends")),
        }
    };
    let error = thread::scope(|scope| {
        let writer = thread::Builder::new().spawn_scoped(scope, || {
            // A failed write ends the connection, which the reader then reports.
            let _ = write_frames(shared, stream, is_current);
            let _ = stream.shutdown(Shutdown::Both);
        });
        let Err::<std::convert::Infallible, _>(error) = writer.and_then(|_| read_replies());
        shared.change(|_| is_over.store(true, Relaxed));
        let _ = stream.shutdown(Shutdown::Both);
        error
    });
    (error, was_up)
}

/// Sends the outbox from its start, with heartbeats in the pauses, for as long as it `is_current`.
fn write_frames(
    shared: &Shared,
    mut stream: &TcpStream,
    is_current: impl Fn(&State) -> bool,
) -> io::Result<()> {
    let (mut sent, mut due) = (0, Instant::now());
    while let Some(frame) = shared.wait(|state| match state.outbox.get(sent) {
        _ if !is_current(state) => Some(None),
        Some(frame) => Some(Some(frame.clone())),
        None => {
            (Instant::now() >= due).then(|| Some(Frame { kind: Kind::Heartbeat, body: vec![] }))
        }
    }) {
        frame.write(&mut stream)?;
        sent += usize::from(frame.kind != Kind::Heartbeat);
        due = Instant::now() + shared.heartbeat();
    }
    Ok(())
}
