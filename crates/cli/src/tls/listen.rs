//! Accepting connections until a signal asks for a stop.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::{JoinSet, yield_now};
use tokio::time::sleep;

use super::log::Log;
use super::relay;
use crate::network::Address;

/// Tunnels that one process keeps open at once.
pub(crate) const MAX_TUNNELS: usize = 4096;

pub(crate) struct Listener {
    socket: TcpListener,
    stop: Stop,
    pub(crate) address: SocketAddr,
}

impl Listener {
    pub(crate) fn bind(address: &Address) -> Result<Self> {
        let socket = bind(address)
            .with_context(|| format!("cannot listen on {address}; try another --listen"))?;
        Ok(Self { address: socket.local_addr()?, socket, stop: Stop::new()? })
    }

    /// Starts `handle` for each connection. After a signal it accepts no more, calls `on_stop`, and
    /// gives the open ones [`GRACE`] to finish, or until a second signal.
    pub(crate) async fn run<F: Future<Output = ()> + Send + 'static>(
        self,
        log: &Log,
        handle: impl Fn(TcpStream, SocketAddr) -> F,
        on_stop: impl FnOnce(),
    ) {
        let Self { socket, mut stop, address } = self;
        log.line(format_args!("listening on {address}"));
        let mut tasks = JoinSet::new();
        loop {
            tokio::select! {
                biased;
                () = stop.signal() => break,
                Some(_) = tasks.join_next() => {}
                accepted = socket.accept() => match accepted {
                    Ok((stream, peer)) => {
                        if relay::tune(&stream).is_ok() {
                            tasks.spawn(handle(stream, peer));
                        }
                        // Lets displaced clients close, so that a flood cannot use up descriptors.
                        yield_now().await;
                    }
                    Err(error) => {
                        log.line(format_args!("cannot accept a connection: {error}"));
                        sleep(Duration::from_millis(20)).await;
                    }
                },
            }
        }
        drop(socket);
        on_stop();
        log.line(format_args!("stopping; open connections have {GRACE:?} to finish"));
        tokio::select! {
            () = async { while tasks.join_next().await.is_some() {} } => {}
            () = sleep(GRACE) => {}
            () = stop.signal() => {}
        }
        tasks.shutdown().await;
    }
}

/// Raises the limit on open files, and shrinks the wanted numbers of handshakes (one descriptor
/// each) and tunnels (two) in proportion if it is still too low for them.
pub(crate) fn fit_to_file_limit(wanted: [usize; 2], log: &Log) -> [usize; 2] {
    const SPARE: u64 = 128;
    let needed = (wanted[0] + 2 * wanted[1]) as u64;
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let available = limit.saturating_sub(SPARE);
    if available >= needed {
        return wanted;
    }
    let [handshakes, tunnels] = wanted.map(|n| (n as u64 * available).div_ceil(needed) as usize);
    log.line(format_args!(
        "only {limit} files may be open, so the limits on connections fall to {}%; \
         raise `ulimit -n` to {}",
        100 * available / needed,
        needed + SPARE
    ));
    [handshakes.max(1), tunnels.max(1)]
}

const GRACE: Duration = Duration::from_secs(5);

fn bind(address: &Address) -> io::Result<TcpListener> {
    let address = address.for_listening()?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows the option would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // With the usual backlog of 128, a burst of clients waits a second for TCP to try again.
    socket.listen(4096)
}

/// Ctrl-C, and on Unix also SIGTERM.
pub(crate) struct Stop {
    #[cfg(unix)]
    signals: [tokio::signal::unix::Signal; 2],
    #[cfg(windows)]
    ctrl_c: tokio::signal::windows::CtrlC,
}

#[cfg(unix)]
impl Stop {
    pub(crate) fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { signals: [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?] })
    }

    pub(crate) async fn signal(&mut self) {
        let [interrupt, terminate] = &mut self.signals;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
impl Stop {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self { ctrl_c: tokio::signal::windows::ctrl_c()? })
    }

    pub(crate) async fn signal(&mut self) {
        self.ctrl_c.recv().await;
    }
}
