//! `isokex tls connect`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rustls::ClientConfig;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::certs::IdentityFiles;
use super::client::{Stream, Target, TargetArgs};
use super::failure::{Cause, Failure};
use super::listen::{self, Listener, MAX_TUNNELS};
use super::log::Log;
use super::options::GroupList;
use super::relay::PlainEnd;
use super::{pipe, reactor};
use crate::network::Address;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    groups: GroupList,
    #[command(flatten)]
    identity: IdentityFiles,
    /// Accept plain TCP here, and carry each connection to the server
    #[arg(long, value_name = "ADDR")]
    listen: Option<Address>,
    /// Only shake hands, and describe the handshake in JSON
    #[arg(long, conflicts_with = "listen")]
    json: bool,
}

pub(crate) async fn run(args: Args, allow_broken: bool) -> Result<()> {
    let groups = args.groups.allowed(allow_broken)?;
    let target = Target::new(args.target)?;
    let mut config = target.config(&groups)?;
    if let Some(identity) = args.identity.load()? {
        config.client_auth_cert_resolver = identity;
    }
    let config = Arc::new(config);
    if let Some(address) = args.listen {
        let slow = groups.iter().any(|group| group.is_slow());
        return Tunnel::run(Listener::bind(&address)?, target, config, slow).await;
    }

    let session = async {
        let (stream, summary) = target.handshake(target.dial().await?, config).await?;
        if args.json {
            await_verdict(stream).await?;
            output::print(format!("{}\n", summary.to_json()))
        } else {
            let _ = writeln!(io::stderr(), "connected to {}: {summary}", target.address);
            pipe::run(stream).await
        }
    };
    session.await.with_context(|| target.address.to_string())
}

/// A TLS 1.3 client finishes before the server has judged its certificate, so a refusal comes in
/// place of the first data. Anything else, even silence, lets the handshake stand.
async fn await_verdict(mut stream: Stream) -> Result<(), Failure> {
    let verdict = async {
        let _ = stream.shutdown().await;
        stream.read(&mut [0]).await.map_err(Failure::from)
    };
    match timeout(Duration::from_secs(2), verdict).await {
        Ok(Err(failure)) if failure.cause != Cause::Connection => Err(failure),
        _ => Ok(()),
    }
}

struct Tunnel {
    target: Target,
    config: Arc<ClientConfig>,
    slow: bool,
    /// A burst of connections queues here, where no time limit runs, and not at the server.
    handshakes: Semaphore,
    open: Semaphore,
    log: Log,
}

impl Tunnel {
    async fn run(
        listener: Listener,
        target: Target,
        config: Arc<ClientConfig>,
        slow: bool,
    ) -> Result<()> {
        Log::during(async |log| {
            if !listener.address.ip().to_canonical().is_loopback() {
                log.line("warning: anyone who can reach this address can use the tunnel");
            }
            let [_, tunnels] = listen::fit_to_file_limit([0, MAX_TUNNELS], &log);
            // The server may well have fewer cores than this machine.
            let handshakes = Semaphore::new(if slow { 4 } else { 128 });
            let open = Semaphore::new(tunnels);
            let tunnel = Arc::new(Self { target, config, slow, handshakes, open, log });
            let handle = |stream, peer| tunnel.clone().handle(stream, peer);
            listener.run(&tunnel.log, handle, || {}).await;
        })
        .await;
        Ok(())
    }

    async fn handle(self: Arc<Self>, plain: TcpStream, peer: SocketAddr) {
        let outcome = self.carry(plain, peer).await.unwrap_or_else(|failure| failure.to_string());
        self.log.line(format_args!("{peer}: {outcome}"));
    }

    async fn carry(&self, plain: TcpStream, peer: SocketAddr) -> Result<String, Failure> {
        let plain = PlainEnd::new(plain)?;
        let full = |_| Failure::new(Cause::Connection, "too many tunnels are open");
        let _open = self.open.try_acquire().map_err(full)?;
        let turn = self.handshakes.acquire().await;
        let handshake = self.target.handshake(self.target.dial().await?, self.config.clone());
        let (mut stream, summary) =
            if self.slow { reactor::run_off(&[], handshake).await? } else { handshake.await? };
        drop(turn);
        self.log.line(format_args!("{peer}: {summary}"));
        plain.relay(&mut stream).await
    }
}
