//! Standard input and output, joined to a TLS connection.

use std::io::{ErrorKind, IsTerminal, Write};
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf};
use tokio::sync::oneshot;
use tokio::time::sleep;

use super::client::Stream;
use super::failure::Failure;
use crate::escape::escape_lines;

/// The end of the input closes only the sending side. After the server has closed its own, input is
/// still sent for as long as it keeps coming.
pub(crate) async fn run(stream: Stream) -> Result<()> {
    let (reader, writer) = io::split(stream);
    let (server_done, server_is_done) = oneshot::channel::<()>();
    let mut download = pin!(async {
        let _until_done = server_done;
        download(reader).await
    });
    let mut upload = pin!(upload(writer, server_is_done));
    tokio::select! {
        result = &mut download => match result? {
            Output::Complete => upload.await,
            Output::Unwanted => Ok(()),
        },
        result = &mut upload => match result {
            Err(error) if !error.is::<Failure>() => Err(error),
            // If sending failed, the server's alert says why.
            _ => download.await.and(result),
        },
    }
}

const CHUNK: usize = 64 << 10;
/// How long the input may be silent once the server has finished.
const PATIENCE: Duration = Duration::from_millis(500);
const CUT_SHORT: &str = "the server has finished but the input has not; no more of it is sent";

enum Output {
    Complete,
    /// Its reader has gone, as `head` does.
    Unwanted,
}

async fn download(mut reader: ReadHalf<Stream>) -> Result<Output> {
    let terminal = std::io::stdout().is_terminal();
    let (mut stdout, mut buffer) = (io::stdout(), vec![0; CHUNK]);
    while let length @ 1.. = reader.read(&mut buffer).await.map_err(Failure::from)? {
        let escaped = terminal.then(|| escape_lines(&buffer[..length]));
        let bytes = escaped.as_ref().map_or(&buffer[..length], String::as_bytes);
        match stdout.write_all(bytes).await.and(stdout.flush().await) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(Output::Unwanted),
            result => result.context("cannot write to standard output")?,
        }
    }
    Ok(Output::Complete)
}

async fn upload(
    mut writer: WriteHalf<Stream>,
    mut server_is_done: oneshot::Receiver<()>,
) -> Result<()> {
    let (mut stdin, mut buffer) = (io::stdin(), vec![0; CHUNK]);
    loop {
        let silence = async {
            if !server_is_done.is_terminated() {
                let _ = (&mut server_is_done).await;
            }
            sleep(PATIENCE).await;
        };
        let length = tokio::select! {
            length = stdin.read(&mut buffer) => length.context("cannot read standard input")?,
            // No close_notify, as the input has not ended: the server must not take it for whole.
            () = silence => {
                if !std::io::stdin().is_terminal() {
                    let _ = writeln!(std::io::stderr(), "warning: {CUT_SHORT}");
                }
                return Ok(());
            }
        };
        if length == 0 {
            // All is sent, and a server that has answered may be gone already.
            let _ = writer.shutdown().await;
            return Ok(());
        }
        writer.write_all(&buffer[..length]).await.map_err(Failure::from)?;
        writer.flush().await.map_err(Failure::from)?;
    }
}
