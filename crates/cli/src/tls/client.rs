//! The client's side of a handshake.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use isokex_tls::Group;
use rustls::client::Resumption;
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, RootCertStore};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use super::failure::Failure;
use super::options::Timeout;
use super::socket::Socket;
use super::summary::Summary;
use super::verifier;
use super::wire::Wire;
use crate::network::Address;

pub(crate) type Stream = tokio_rustls::client::TlsStream<Wire>;

#[derive(clap::Args)]
pub(crate) struct TargetArgs {
    /// The server
    #[arg(value_name = "HOST:PORT")]
    address: Address,
    /// Trust only these CAs and pinned certificates (PEM), in place of the system's
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    /// The name that the server's certificate must have [default: HOST]
    #[arg(long, value_name = "NAME")]
    server_name: Option<String>,
    #[command(flatten)]
    timeout: Timeout,
}

/// A server, and how to recognise it.
pub(crate) struct Target {
    pub(crate) address: Address,
    pub(crate) limit: Duration,
    name: ServerName<'static>,
    verifier: Arc<dyn ServerCertVerifier>,
}

impl Target {
    pub(crate) fn new(args: TargetArgs) -> Result<Self> {
        let TargetArgs { address, ca, server_name, timeout } = args;
        Self::at(address, ca.as_deref(), server_name, timeout.limit)
    }

    pub(crate) fn at(
        address: Address,
        ca: Option<&Path>,
        server_name: Option<String>,
        limit: Duration,
    ) -> Result<Self> {
        let name = server_name.unwrap_or_else(|| address.host.clone());
        let name = ServerName::try_from(name.clone()).ok().with_context(|| {
            format!("{name:?} is neither a DNS name nor an IP address; give one with --server-name")
        })?;
        let verifier = verifier::of_servers(ca)?;
        Ok(Self { address, limit, name, verifier })
    }

    /// A configuration whose every connection makes the same full handshake.
    pub(crate) fn config(&self, groups: &[&Group]) -> Result<ClientConfig, rustls::Error> {
        let mut config = isokex_tls::client_config(groups, RootCertStore::empty())?;
        config.dangerous().set_certificate_verifier(self.verifier.clone());
        config.resumption = Resumption::disabled();
        Ok(config)
    }

    pub(crate) async fn dial(&self) -> Result<Wire, Failure> {
        Ok(Wire::new(Socket::dial(&self.address, self.limit).await?))
    }

    /// Computes on the calling thread. The time reported includes making the key shares.
    pub(crate) async fn handshake(
        &self,
        wire: Wire,
        config: Arc<ClientConfig>,
    ) -> Result<(Stream, Summary), Failure> {
        let started = Instant::now();
        let handshake = TlsConnector::from(config).connect(self.name.clone(), wire);
        let stream =
            timeout(self.limit, handshake).await.map_err(|_| Failure::timed_out(self.limit))??;
        let (wire, tls) = stream.get_ref();
        let summary = Summary::new(tls, wire.sent, wire.received, started);
        Ok((stream, summary))
    }
}
