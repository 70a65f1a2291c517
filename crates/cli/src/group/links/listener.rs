//! The link from the previous member, which may call any number of times.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::frame::{Frame, Hello, Kind};
use super::shared::{Fault, GREETING, Shared, State, cause, read_hello, spawn};
use crate::escape::note;

/// Greets each caller in a thread of its own, so that strangers hold nobody up.
pub(super) fn run(shared: &Arc<Shared>, socket: &TcpListener, previous: usize) {
    for stream in socket.incoming() {
        let (Ok(stream), ..=MAX_CALLERS) = (stream, Arc::strong_count(shared)) else {
            thread::sleep(Duration::from_millis(10));
            continue;
        };
        let shared = shared.clone();
        // A caller that gets no thread, or whose greeting fails, is hung up on and calls again.
        let _ = spawn(move || drop(greet(&shared, stream, previous)));
    }
}

/// How many callers may be connected at once.
const MAX_CALLERS: usize = 64;
/// Two passes and two confirmations.
const MAX_FRAMES: usize = 4;

/// Every member that calls gets an answer, from which a wrong one learns its mistake.
fn greet(shared: &Shared, mut stream: TcpStream, previous: usize) -> io::Result<()> {
    let hello = read_hello(&mut stream, GREETING)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(GREETING))?;
    shared.hello.write(&mut stream)?;
    if !shared.is_from(hello, previous) {
        if !shared.change(|state| state.has_called) {
            turn_away(shared, hello);
        }
        return Ok(());
    }
    stream.set_read_timeout(Some(shared.timeout))?;
    shared.reply_through(stream.try_clone()?);
    let connection = shared.change(|state| {
        if !std::mem::replace(&mut state.has_called, true) {
            state.last_heard = Instant::now();
        }
        state.loss = None;
        state.connection += 1;
        state.connection
    });
    let outcome = read_frames(shared, &mut stream, connection, previous);
    shared.change(|state| {
        if state.connection == connection {
            state.loss = outcome.as_ref().err().map(cause);
        }
    });
    stream.shutdown(std::net::Shutdown::Both)
}

/// A member of this roster can mend its `--next` and start again, so this one goes on waiting. With
/// another roster, either of the two may be wrong, so both stop.
fn turn_away(shared: &Shared, hello: Hello) {
    if hello.roster != shared.hello.roster {
        shared.fail(Fault::WrongCaller(hello));
    } else if shared.change(|state| state.stray.replace(hello)).is_none() {
        note(format_args!(
            "warning: wrong neighbour: member {} called and was turned away; it must check its --next",
            hello.member
        ));
    }
}

/// Acknowledges each frame with the count so far, until a newer connection takes over.
fn read_frames(
    shared: &Shared,
    stream: &mut TcpStream,
    connection: usize,
    previous: usize,
) -> io::Result<()> {
    let mut count = 0;
    loop {
        let (frame, position) = (Frame::read(stream)?, count);
        count += usize::from(frame.kind != Kind::Heartbeat);
        if shared.change(|state| state.connection != connection) {
            return Ok(());
        } else if count > MAX_FRAMES + usize::from(frame.kind == Kind::Abort) {
            return Err(io::Error::other("it sent more frames than a run has"));
        }
        // The frame may be this member's last, after which it exits at once.
        shared.reply(&Frame { kind: Kind::Heartbeat, body: vec![count as u8] });
        match frame.kind {
            Kind::Heartbeat => shared.change(|state| state.last_heard = Instant::now()),
            Kind::Abort => {
                shared.fail(Fault::Aborted { by: previous, body: frame.body });
                return Ok(());
            }
            _ => shared.change(|state| store(state, position, frame)),
        }
    }
}

/// Drops a frame that is a repeat. One that differs from the earlier frame in its `position` shows
/// that its sender has started again.
fn store(state: &mut State, position: usize, frame: Frame) {
    match state.inbox.get(position) {
        Some(earlier) if *earlier == frame => return,
        Some(_) => state.restarts += 1,
        None => {}
    }
    state.inbox.truncate(position);
    state.inbox.push(frame);
    state.last_heard = Instant::now();
}
