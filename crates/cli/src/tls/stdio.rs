//! Standard input and output, for asynchronous code.

use std::io::{self, ErrorKind, Read, Write};
use std::thread;

use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use crate::system::Standard;

pub(super) const CHUNK: usize = 64 << 10;

/// Pieces of standard input as they come. The channel closes at the end of the input.
pub(super) fn read() -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (pieces, receiver) = mpsc::channel(2);
    thread::spawn(move || {
        let (mut stdin, mut buffer) = (Standard::Input, vec![0; CHUNK]);
        loop {
            let piece = match stdin.read(&mut buffer) {
                Ok(0) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map(|length| buffer[..length].to_vec()),
            };
            if pieces.blocking_send(piece).is_err() {
                break;
            }
        }
    });
    receiver
}

pub(super) async fn write(bytes: Vec<u8>) -> io::Result<()> {
    spawn_blocking(move || Standard::Output.write_all(&bytes)).await?
}

/// Lets the reader of standard output see its end while this process goes on.
pub(super) fn close_output() -> io::Result<()> {
    #[cfg(unix)]
    {
        use rustix::fs::fstat;
        let (input, output) = (fstat(io::stdin())?, fstat(io::stdout())?);
        // One socket may be both streams, as under inetd, and then it stays open as the input.
        if (input.st_dev, input.st_ino) == (output.st_dev, output.st_ino) {
            let _ = socket2::SockRef::from(&io::stdout()).shutdown(std::net::Shutdown::Write);
        }
        rustix::stdio::dup2_stdout(std::fs::File::options().write(true).open("/dev/null")?)?;
    }
    Ok(())
}
