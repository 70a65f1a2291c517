//! Carries a plain TCP connection over a TLS one, so that its two ends see what TCP would show them.
//!
//! Each direction runs by itself. A clean end is passed on as a clean end: TCP's FIN as TLS's
//! `close_notify`, and the reverse. When one side fails, what it had sent is delivered first, and
//! then the other side is reset.

use std::io::{self, ErrorKind};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::SetOnce;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::failure::Failure;
use super::socket::Socket;

/// `tls` runs over the socket `secure`. The caller has set both sockets to be reset on closing, and
/// that is undone only if both directions end cleanly.
pub(crate) async fn relay(
    plain: &Socket,
    secure: &Socket,
    tls: impl AsyncRead + AsyncWrite,
) -> Result<String, Failure> {
    let (tls_reader, tls_writer) = tokio::io::split(tls);
    let (plain, secure) = (Side::new(plain), Side::new(secure));
    let outward = carry(&plain, plain.socket.clone(), &secure, tls_writer, TO_TLS);
    let inward = carry(&secure, tls_reader, &plain, plain.socket.clone(), FROM_TLS);
    let (sent, received) = tokio::select! {
        // The TLS side goes first, since its alert may say why the connection failed.
        biased;
        error = inward => return Err(error.into()),
        error = outward => return Err(error.into()),
        totals = async { (plain.delivered.wait().await, secure.delivered.wait().await) } => totals,
    };
    plain.socket.reset_on_close(false);
    secure.socket.reset_on_close(false);
    Ok(format!("closed after {sent} bytes sent and {received} received"))
}

/// Two full records to a write. More would add memory to every tunnel for little speed.
const TO_TLS: usize = 32 << 10;
/// One full record.
const FROM_TLS: usize = 16 << 10;

/// How long a reader may take nothing of the data that a failed connection left behind.
const STALL: Duration = Duration::from_secs(5);
/// The same, for a writer that sent everything, closed its socket and refused no data. TCP goes on
/// delivering for such a writer, for some minutes.
const STALL_AFTER_CLOSE: Duration = Duration::from_secs(600);
/// The least time between the last data and a reset. It lets TCP repeat a lost segment, and lets a
/// program read an early answer before its next write fails.
const BEFORE_RESET: Duration = Duration::from_millis(250);

struct Side<'a> {
    socket: &'a Socket,
    /// The length of this side's stream, once all of it and its end have been passed on.
    delivered: SetOnce<u64>,
    /// Set once data could not be written to this side.
    refused: SetOnce<()>,
}

impl<'a> Side<'a> {
    fn new(socket: &'a Socket) -> Self {
        Self { socket, delivered: SetOnce::new(), refused: SetOnce::new() }
    }

    /// Waits for a write of this side's data. It gives up only if this side has failed meanwhile.
    async fn unless_stalled<T>(&self, write: impl Future<Output = T>) -> io::Result<T> {
        let stalled = async {
            sleep(STALL).await;
            self.socket.failed().await;
            if self.socket.ended_before_failing() {
                let _ = timeout(STALL_AFTER_CLOSE, self.refused.wait()).await;
            }
        };
        tokio::select! {
            biased;
            result = write => Ok(result),
            () = stalled => Err(ErrorKind::ConnectionReset.into()),
        }
    }
}

/// Copies one direction. It returns only when `from` has failed and has nothing left to deliver.
/// A failure of `to` is left to the opposite direction, which may still have data from that side.
async fn carry(
    from: &Side<'_>,
    mut reader: impl AsyncRead + Unpin,
    to: &Side<'_>,
    mut writer: impl AsyncWrite + Unpin,
    buffer_bytes: usize,
) -> io::Error {
    let (mut buffer, mut total) = (vec![0; buffer_bytes], 0);
    let mut reset_from = Instant::now();
    let copy = async {
        loop {
            let length = match reader.read(&mut buffer).await {
                Ok(0) => {
                    // If this fails, `to` is gone and has no use for the end.
                    let _ = from.unless_stalled(writer.shutdown()).await?;
                    let _ = from.delivered.set(total);
                    return Ok(());
                }
                Ok(length) => length,
                Err(error) => {
                    let _ = from.unless_stalled(to.socket.sent()).await;
                    return Err(error);
                }
            };
            let write = async {
                writer.write_all(&buffer[..length]).await?;
                writer.flush().await
            };
            if from.unless_stalled(write).await?.is_err() {
                let _ = to.refused.set(());
                return Ok(());
            }
            total += length as u64;
            reset_from = Instant::now() + BEFORE_RESET;
        }
    };
    let error = match copy.await {
        Ok(()) => {
            from.socket.failed().await;
            ErrorKind::ConnectionReset.into()
        }
        Err(error) => error,
    };
    sleep_until(reset_from).await;
    error
}
