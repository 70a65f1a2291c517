//! `isokex tls serve`.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::Result;
use isokex_tls::Group;
use rustls::server::Acceptor;
use rustls::sign::SingleCertAndKey;
use rustls::{NamedGroup, ServerConfig};
use tokio::io::{self, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_rustls::{LazyConfigAcceptor, StartHandshake};

use super::certificate::Role;
use super::failure::Failure;
use super::identity::{IdentityFiles, Temporary};
use super::listen::{self, Listener, MAX_TUNNELS, Reach};
use super::log::Log;
use super::options::{GroupList, Timeout, list};
use super::participation::{SIGNAL, Timings};
use super::pending::{PendingHandshakes, Slot};
use super::relay::relay;
use super::socket::Socket;
use super::summary::Summary;
use super::wire::Wire;
use super::{page, reactor, verifier};
use crate::network::Address;
use crate::output::{Force, Plan};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to accept connections; port 0 takes a free one
    #[arg(long, value_name = "ADDR")]
    listen: Address,
    #[command(flatten)]
    groups: GroupList,
    #[command(flatten)]
    identity: IdentityFiles,
    /// Admit only clients whose certificate is in this file, or comes from a CA in it (PEM)
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// Carry each connection on to this address, as plain TCP
    #[arg(long, value_name = "ADDR")]
    forward: Option<Address>,
    /// Let --forward serve an address other than loopback without --client-ca
    #[arg(long)]
    allow_anyone: bool,
    #[command(flatten)]
    timeout: Timeout,
    /// Unfinished handshakes to keep; one more displaces the busiest address's oldest
    #[arg(long, value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    max_handshakes: u16,
    /// Add this side's time for each handshake of `isokex experiment` to a CSV file
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub(crate) async fn run(args: Args, allow_broken: bool) -> Result<()> {
    let groups = args.groups.allowed(allow_broken)?;
    let (identity, temporary) = match args.identity.load(Role::Server)? {
        Some(identity) => (identity, None),
        None => Temporary::new(&args.listen).map(|made| (made.identity.clone(), Some(made)))?,
    };
    let configs = configs(&groups, &identity, &args)?;
    let reach = match &args.forward {
        Some(forward) if args.client_ca.is_none() && !args.allow_anyone => {
            Reach::Loopback(format!(
                "anyone on the network could reach {forward} through it; \
                 name the clients with --client-ca, or pass --allow-anyone"
            ))
        }
        _ => Reach::Anywhere,
    };
    let listener = Listener::bind(&args.listen, reach)?;
    if let Some(forward) = &args.forward {
        listener.refuse_loop(forward, args.timeout.limit).await?;
    }
    let mut plan = Plan::new(args.force, args.identity.paths().chain(&args.client_ca));
    let timings = args.timings.as_deref().map(|path| Timings::open(&mut plan, path)).transpose()?;

    Log::during(async |log| {
        if let Some(Temporary { names, file, .. }) = &temporary {
            log.line(format_args!(
                "made a temporary certificate for {}; to trust it, give a client --ca {}",
                list(names),
                file.path().display()
            ));
        }
        log.line(format_args!("groups: {}", list(&groups)));

        let handshakes = usize::from(args.max_handshakes);
        // One more place lets in the newcomer that displaces a client from a full table.
        let places = match args.forward {
            Some(_) => listen::fit_to_file_limit(MAX_TUNNELS.max(handshakes + 1), 2, &log),
            None => listen::fit_to_file_limit(handshakes + 1, 1, &log),
        };
        let pending = PendingHandshakes::new(handshakes);
        let server = Arc::new(Server {
            configs,
            forward: args.forward,
            limit: args.timeout.limit,
            cores: Semaphore::new(reactor::cores()),
            timings,
            log,
        });
        let handle = |socket, peer: SocketAddr| {
            server.clone().handle(socket, peer, pending.enter(peer.ip()))
        };
        listener
            .run(&server.log, places, handle, || pending.evict_stalled(), || pending.evict_all())
            .await;
    })
    .await;
    Ok(())
}

type Stream = tokio_rustls::server::TlsStream<Wire>;

/// A configuration for each group alone. Choosing among them here tells the server what an exchange
/// will cost before it starts, and keeps rustls from ranking ML-KEM above the client's first choice.
type Configs = Vec<(&'static Group, Arc<ServerConfig>)>;

fn configs(
    groups: &[&'static Group],
    identity: &Arc<SingleCertAndKey>,
    args: &Args,
) -> Result<Configs> {
    let verifier = verifier::of_clients(args.client_ca.as_deref())?;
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
    timings: Option<Timings>,
    log: Log,
}

impl Server {
    async fn handle(self: Arc<Self>, socket: Socket, peer: SocketAddr, mut slot: Slot) {
        let turns = slot.turns.clone();
        // A client of the page keeps its slot, and its time limit, until it has been answered.
        let greeting = async {
            let (mut stream, summary, offered) = self.handshake(&socket, &turns).await?;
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
            _ = &mut slot.evicted => {
                return self.log.line(format_args!("{peer}: dropped, as the server is full or stopping"));
            }
            result = timeout(self.limit, greeting) => {
                result.unwrap_or_else(|_| Err(Failure::timed_out(self.limit)))
            }
        };
        match greeted {
            Ok(Some((stream, address))) => {
                drop(slot);
                let outcome = self.forward(&socket, stream, address).await;
                let outcome = outcome.unwrap_or_else(|failure| failure.to_string());
                return self.log.line(format_args!("{peer}: {outcome}"));
            }
            Ok(None) => {}
            Err(failure) => self.log.line(format_args!("{peer}: {failure}")),
        }
        tokio::select! {
            _ = &mut slot.evicted => {}
            _ = drain(socket.clone()) => {}
            // A clean close would look like a half-close, and the client might wait to send more.
            () = sleep(Duration::from_secs(2)) => socket.reset_on_close(true),
        }
    }

    /// Takes the first of the client's groups that this server has. Also gives the client's list.
    async fn handshake(
        &self,
        socket: &Socket,
        turns: &Semaphore,
    ) -> Result<(Stream, Summary, Vec<NamedGroup>), Failure> {
        let started = Instant::now();
        let hello = LazyConfigAcceptor::new(Acceptor::default(), Wire::new(socket.clone())).await?;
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
            accept_slowly(socket, hello, config, &[turns, &self.cores]).await?
        } else {
            hello.into_stream(config).await?
        };
        let (wire, tls) = stream.get_ref();
        let summary = Summary::new(tls, wire.sent, wire.received, started);
        Ok((stream, summary, offered))
    }

    async fn forward(
        &self,
        secure: &Socket,
        stream: Stream,
        address: &Address,
    ) -> Result<String, Failure> {
        secure.reset_on_close(true);
        let plain = tokio::select! {
            biased;
            () = secure.abandoned(), if stream.get_ref().1.wants_read() => {
                return Err(Failure::abandoned());
            }
            plain = Socket::dial(address, self.limit) => plain?,
        };
        plain.reset_on_close(true);
        relay(&plain, secure, stream).await
    }
}

/// Queues at `gates` only until the server's share is sent. If the client's Finished queued too, it
/// would wait behind all of a burst's exchanges, and a long burst would time out as a whole.
async fn accept_slowly(
    socket: &Socket,
    hello: StartHandshake<Wire>,
    config: Arc<ServerConfig>,
    gates: &[&Semaphore],
) -> Result<Stream, Failure> {
    /// More than a HelloRetryRequest (99 bytes), and less than any flight with a certificate.
    const RETRY_BYTES: usize = 256;
    // A client that stops sending before it has the server's share can never finish, so each step
    // that may compute first looks whether the client has given up.
    let exchange = async {
        if socket.has_ended().await {
            return Err(Failure::abandoned());
        }
        // This call already computes.
        let mut accept = hello.into_stream(config);
        let finished = poll_fn(|cx| {
            if pin!(socket.has_ended()).poll(cx) == Poll::Ready(true) {
                return Poll::Ready(Err(Failure::abandoned()));
            }
            match Pin::new(&mut accept).poll(cx) {
                Poll::Pending if accept.get_ref().is_some_and(|wire| wire.sent > RETRY_BYTES) => {
                    Poll::Ready(Ok(None))
                }
                step => step.map(|result| Ok(Some(result?))),
            }
        });
        Ok((finished.await?, accept))
    };
    match reactor::run_off(gates, exchange).await? {
        (Some(stream), _) => Ok(stream),
        (None, rest) => Ok(rest.await?),
    }
}

/// Closing a socket that has unread input resets it, which can destroy an alert or a page on its way.
async fn drain(mut socket: Socket) -> io::Result<u64> {
    socket.shutdown().await?;
    io::copy(&mut socket, &mut io::sink()).await
}
