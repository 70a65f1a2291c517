//! The plain TCP ends of a tunnel.

use std::io;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional_with_sizes};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::failure::{Cause, Failure};
use crate::network::Address;

pub(crate) async fn dial(address: &Address, limit: Duration) -> Result<TcpStream, Failure> {
    let connect = timeout(limit, TcpStream::connect((&*address.host, address.port))).await;
    let stream = connect.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()));
    stream.and_then(|stream| tune(&stream).map(|()| stream)).map_err(|error| {
        Failure::new(Cause::Unreachable, format!("{error}; check that {address} is listening"))
    })
}

/// Sends small writes at once, and notices a vanished peer on a link that may idle for days.
pub(crate) fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    SockRef::from(stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(Duration::from_secs(60)))
}

/// A socket that is reset unless its tunnel ends cleanly, even if this process is killed. The
/// program behind it must not take a cut stream for a whole one.
pub(crate) struct PlainEnd(TcpStream);

impl PlainEnd {
    pub(crate) fn new(stream: TcpStream) -> io::Result<Self> {
        SockRef::from(&stream).set_linger(Some(Duration::ZERO))?;
        Ok(Self(stream))
    }

    /// Copies both ways until both have ended. Each end of input is passed on by itself: TCP's FIN
    /// as TLS's `close_notify`, and the reverse.
    pub(crate) async fn relay(
        mut self,
        tls: &mut (impl AsyncRead + AsyncWrite + Unpin),
    ) -> Result<String, Failure> {
        let (sent, received) =
            copy_bidirectional_with_sizes(&mut self.0, tls, TO_TLS, FROM_TLS).await?;
        SockRef::from(&self.0).set_linger(None)?;
        Ok(format!("closed after {sent} bytes sent and {received} received"))
    }
}

/// Two full records to a write. More would add memory to every tunnel for little speed.
const TO_TLS: usize = 32 << 10;
/// One full record.
const FROM_TLS: usize = 16 << 10;
