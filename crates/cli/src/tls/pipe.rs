//! Standard input and output, joined to a TLS connection.

use std::io::{self, ErrorKind, IsTerminal};
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tokio::io::{AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf};
use tokio::sync::SetOnce;
use tokio::time::{Instant, sleep, timeout_at};

use super::client::Stream;
use super::failure::Failure;
use super::socket::Socket;
use super::stdio;
use crate::escape::escape_lines;

/// Each direction ends by itself. Success means that all of the input was sent, and that the server
/// ended its answer cleanly or nobody reads the answer any more. A failure resets the connection.
pub(crate) async fn run(stream: Stream) -> Result<()> {
    let socket = stream.get_ref().0.socket.clone();
    socket.reset_on_close(true);
    let pipe = Pipe { socket, finished: SetOnce::new(), unwanted: SetOnce::new() };
    let (reader, writer) = tokio::io::split(stream);
    let mut download = pin!(pipe.download(reader));
    let mut upload = pin!(async {
        tokio::select! {
            biased;
            result = pipe.upload(writer) => result,
            error = pipe.give_up() => Err(error),
        }
    });
    tokio::select! {
        result = &mut download => {
            result?;
            upload.await?;
        }
        result = &mut upload => match result {
            Ok(()) => tokio::select! {
                biased;
                _ = pipe.unwanted.wait() => {}
                result = download => result?,
            },
            // What the server sent is still printed, and its alert may say why sending failed.
            Err(error) if error.is::<Failure>() => return download.await.and(Err(error)),
            Err(error) => return Err(error),
        },
    }
    pipe.socket.reset_on_close(false);
    Ok(())
}

/// How long the input may take to end once the server, or the reader of the output, has gone.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long to wait for a reset, or for more typing, once the server has finished.
const MOMENT: Duration = Duration::from_millis(500);

struct Pipe {
    socket: Socket,
    /// Set once the server has closed its sending side.
    finished: SetOnce<()>,
    /// Set once the reader of standard output has gone, as `head` does.
    unwanted: SetOnce<()>,
}

impl Pipe {
    /// Unwanted output is still read, since the server may stop reading while it cannot write.
    async fn download(&self, mut reader: ReadHalf<Stream>) -> Result<()> {
        let terminal = io::stdout().is_terminal();
        loop {
            let mut bytes = Vec::with_capacity(stdio::CHUNK);
            if reader.read_buf(&mut bytes).await.map_err(Failure::from)? == 0 {
                let _ = self.finished.set(());
                // If this fails, the output still ends when the process does.
                let _ = stdio::close_output();
                return Ok(());
            }
            if self.unwanted.initialized() {
                continue;
            }
            match stdio::write(if terminal { escape_lines(&bytes).into() } else { bytes }).await {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => drop(self.unwanted.set(())),
                result => result.context("cannot write to standard output")?,
            }
        }
    }

    async fn upload(&self, mut writer: WriteHalf<Stream>) -> Result<()> {
        let (terminal, mut input) = (io::stdin().is_terminal(), stdio::read());
        let mut late_write = None;
        let input_ended = loop {
            let piece = tokio::select! {
                biased;
                piece = input.recv() => piece,
                // A terminal's input never ends by itself, and all that was typed has been sent.
                () = self.pause_after_output(), if terminal => break false,
            };
            let Some(piece) = piece else { break true };
            let piece = piece.context("cannot read standard input")?;
            let late = self.finished.initialized();
            let send = async {
                writer.write_all(&piece).await?;
                writer.flush().await?;
                // After a reset, nothing can tell any more whether the last piece had been sent.
                if input.is_empty() { self.socket.sent().await } else { Ok(()) }
            };
            send.await.map_err(|_| Failure::input_refused())?;
            late_write = late.then(Instant::now);
        };
        // A server that has finished may have closed altogether. Only its reset shows that.
        if let Some(time) = late_write
            && timeout_at(time + MOMENT, self.socket.failed()).await.is_ok()
        {
            return Err(Failure::input_refused().into());
        }
        if input_ended {
            // All is sent, and a server that has answered may be gone already.
            let _ = writer.shutdown().await;
        }
        Ok(())
    }

    async fn pause_after_output(&self) {
        tokio::select! {
            _ = self.finished.wait() => {}
            _ = self.unwanted.wait() => {}
        }
        sleep(MOMENT).await;
    }

    /// Ends the wait for an input that may never end, once the connection has lost its purpose.
    async fn give_up(&self) -> anyhow::Error {
        let server_gone = async {
            self.finished.wait().await;
            self.socket.failed().await;
        };
        let cause = tokio::select! {
            () = server_gone => "the server closed the connection",
            _ = self.unwanted.wait() => "standard output was closed",
        };
        sleep(PATIENCE).await;
        anyhow!("{cause} before the input had ended, so the rest of the input was not sent")
    }
}
