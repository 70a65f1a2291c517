//! `isokex tls serve`.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::Result;
use isokex_tls::Group;
use rustls::server::Acceptor;
use rustls::sign::SingleCertAndKey;
use rustls::{NamedGroup, ServerConfig};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::{LazyConfigAcceptor, StartHandshake};

use super::certs::{IdentityFiles, Temporary};
use super::failure::{Cause, Failure};
use super::listen::{self, Listener, MAX_TUNNELS};
use super::lobby::{Lobby, Seat};
use super::log::Log;
use super::options::{GroupList, Timeout, list};
use super::participation::{SIGNAL, Timings};
use super::relay::{self, PlainEnd};
use super::summary::Summary;
use super::wire::Wire;
use super::{page, reactor, trust};
use crate::network::Address;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to accept connections; port 0 takes a free one
    #[arg(long, value_name = "ADDR")]
    listen: Address,
    #[command(flatten)]
    groups: GroupList,
    #[command(flatten)]
    identity: IdentityFiles,
    /// Admit only clients with a certificate from one of these (PEM)
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// Carry each connection on to this address, as plain TCP
    #[arg(long, value_name = "ADDR")]
    forward: Option<Address>,
    #[command(flatten)]
    timeout: Timeout,
    /// Unfinished handshakes to keep; one more displaces the busiest address's oldest
    #[arg(long, value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    max_handshakes: u16,
    /// Add this side's time for each handshake of `isokex experiment` to a CSV file
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
}

pub(crate) async fn run(args: Args, allow_broken: bool) -> Result<()> {
    let groups = args.groups.allowed(allow_broken)?;
    let (identity, temporary) = match args.identity.load()? {
        Some(identity) => (identity, None),
        None => Temporary::new(&args.listen).map(|made| (made.identity.clone(), Some(made)))?,
    };
    let configs = configs(&groups, &identity, &args)?;
    let listener = Listener::bind(&args.listen)?;
    let timings = args.timings.as_deref().map(Timings::open).transpose()?;

    Log::during(async |log| {
        if let Some(Temporary { names, file, .. }) = &temporary {
            log.line(format_args!(
                "made a temporary certificate for {}; to trust it, give a client --ca {}",
                list(names),
                file.path().display()
            ));
        }
        if let (Some(forward), None) = (&args.forward, &args.client_ca) {
            log.line(format_args!("warning: without --client-ca, any client can reach {forward}"));
        }
        log.line(format_args!("groups: {}", list(&groups)));

        let tunnels = if args.forward.is_some() { MAX_TUNNELS } else { 0 };
        let [handshakes, tunnels] =
            listen::fit_to_file_limit([args.max_handshakes.into(), tunnels], &log);
        let lobby = Lobby::new(handshakes);
        let server = Arc::new(Server {
            configs,
            forward: args.forward,
            limit: args.timeout.limit,
            cores: Semaphore::new(reactor::cores()),
            tunnels: Semaphore::new(tunnels),
            timings,
            log,
        });
        let handle =
            |stream, peer: SocketAddr| server.clone().handle(stream, peer, lobby.enter(peer.ip()));
        listener.run(&server.log, handle, || lobby.evict_all()).await;
    })
    .await;
    Ok(())
}

pub(crate) type Stream<'a> = tokio_rustls::server::TlsStream<Wire<&'a mut TcpStream>>;

/// A configuration for each group alone. Choosing among them here tells the server what an exchange
/// will cost before it starts, and keeps rustls from ranking ML-KEM above the client's first choice.
type Configs = Vec<(&'static Group, Arc<ServerConfig>)>;

fn configs(
    groups: &[&'static Group],
    identity: &Arc<SingleCertAndKey>,
    args: &Args,
) -> Result<Configs> {
    let verifier = trust::of_clients(args.client_ca.as_deref())?;
    let config_for = |&group| {
        let mut config = isokex_tls::server_builder(&[group])?
            .with_client_cert_verifier(verifier.clone())
            .with_cert_resolver(identity.clone());
        // Without tickets, every connection makes the full handshake that it is here to show.
        config.send_tls13_tickets = 0;
        Ok((group, config.into()))
    };
    groups.iter().map(config_for).collect()
}

struct Server {
    configs: Configs,
    forward: Option<Address>,
    limit: Duration,
    /// One permit for each slow exchange that may compute at once.
    cores: Semaphore,
    tunnels: Semaphore,
    timings: Option<Timings>,
    log: Log,
}

impl Server {
    async fn handle(self: Arc<Self>, mut socket: TcpStream, peer: SocketAddr, mut seat: Seat) {
        let turns = seat.turns.clone();
        // A client of the page keeps its seat, and its time limit, until it has been answered.
        let greeting = async {
            let (mut stream, summary, offered) = self.handshake(&mut socket, &turns).await?;
            self.log.line(format_args!("{peer}: {summary}"));
            if stream.get_ref().1.alpn_protocol() == Some(SIGNAL) {
                if let Some(Err(error)) = self.timings.as_ref().map(|file| file.add(&summary)) {
                    self.log.line(format_args!("{error:#}"));
                }
                stream.shutdown().await?;
            } else if let Some(address) = &self.forward {
                return Ok(Some((stream, address)));
            } else {
                page::answer(&mut stream, &summary, &offered).await?;
            }
            Ok(None)
        };
        let greeted = tokio::select! {
            biased;
            _ = &mut seat.evicted => {
                return self.log.line(format_args!("{peer}: dropped, as the server is full or stopping"));
            }
            result = timeout(self.limit, greeting) => {
                result.unwrap_or_else(|_| Err(Failure::timed_out(self.limit)))
            }
        };
        match greeted {
            Ok(Some((mut stream, address))) => {
                drop(seat);
                let outcome = self.forward(&mut stream, address).await;
                let outcome = outcome.unwrap_or_else(|failure| failure.to_string());
                return self.log.line(format_args!("{peer}: {outcome}"));
            }
            Ok(None) => {}
            Err(failure) => self.log.line(format_args!("{peer}: {failure}")),
        }
        tokio::select! {
            _ = &mut seat.evicted => {}
            _ = timeout(Duration::from_secs(1), drain(&mut socket)) => {}
        }
    }

    /// Takes the first of the client's groups that this server has. Also gives the client's list.
    async fn handshake<'a>(
        &self,
        socket: &'a mut TcpStream,
        turns: &Semaphore,
    ) -> Result<(Stream<'a>, Summary, Vec<NamedGroup>), Failure> {
        let started = Instant::now();
        let hello = LazyConfigAcceptor::new(Acceptor::default(), Wire::new(socket)).await?;
        let offered = hello.client_hello().named_groups().unwrap_or_default().to_vec();
        let common = offered.iter().find_map(|&name| {
            self.configs.iter().find(|(group, _)| group.kx_group().name() == name)
        });
        // With nothing in common, any configuration sends the right alert.
        let (group, config) = common.unwrap_or(&self.configs[0]);
        let mut config = config.clone();
        // rustls refuses a client whose protocols are all unlisted, so only participants see a list.
        if hello.client_hello().alpn().is_some_and(|mut names| names.any(|name| name == SIGNAL)) {
            Arc::make_mut(&mut config).alpn_protocols = vec![SIGNAL.into()];
        }
        let stream = if common.is_some() && group.is_slow() {
            accept_slowly(hello, config, &[turns, &self.cores]).await?
        } else {
            hello.into_stream(config).await?
        };
        let (wire, tls) = stream.get_ref();
        let summary = Summary::new(tls, wire.sent, wire.received, started);
        Ok((stream, summary, offered))
    }

    async fn forward(&self, stream: &mut Stream<'_>, address: &Address) -> Result<String, Failure> {
        let full = |_| Failure::new(Cause::Connection, "too many tunnels are open");
        let _open = self.tunnels.try_acquire().map_err(full)?;
        PlainEnd::new(relay::dial(address, self.limit).await?)?.relay(stream).await
    }
}

/// Queues at `gates` only until the server's share is sent. If the client's Finished queued too, it
/// would wait behind all of a burst's exchanges, and a long burst would time out as a whole.
async fn accept_slowly<'a>(
    hello: StartHandshake<Wire<&'a mut TcpStream>>,
    config: Arc<ServerConfig>,
    gates: &[&Semaphore],
) -> io::Result<Stream<'a>> {
    /// More than a HelloRetryRequest (99 bytes), and less than any flight with a certificate.
    const RETRY_BYTES: usize = 256;
    let exchange = async {
        // This call already computes.
        let mut accept = hello.into_stream(config);
        let ended = poll_fn(|cx| match Pin::new(&mut accept).poll(cx) {
            Poll::Pending if accept.get_ref().is_some_and(|wire| wire.sent > RETRY_BYTES) => {
                Poll::Ready(None)
            }
            step => step.map(Some),
        });
        (ended.await, accept)
    };
    match reactor::run_off(gates, exchange).await {
        (Some(result), _) => result,
        (None, rest) => rest.await,
    }
}

/// Closing a socket that has unread input resets it, which can destroy an alert or a page on its way.
async fn drain(socket: &mut TcpStream) -> io::Result<u64> {
    socket.shutdown().await?;
    io::copy(socket, &mut io::sink()).await
}
