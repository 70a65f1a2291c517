//! Addresses and time limits, as the commands that use the network take them.

use std::net::{SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

/// A host's name or IP address, and a port.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl Address {
    /// Where to listen. A name with both kinds of address gets its IPv4 one, which more clients can reach.
    pub(crate) fn for_listening(&self) -> io::Result<SocketAddr> {
        let addresses = (&*self.host, self.port).to_socket_addrs()?;
        Ok(addresses.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound)?)
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write HOST:PORT, such as localhost:4433, 127.0.0.1:4433 or [::1]:4433";
        let (host, port) = text.trim().rsplit_once(':').ok_or(FORM)?;
        let host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(ipv6) => ipv6,
            None if host.is_empty() || host.contains([':', '/']) => return Err(FORM),
            None => host,
        };
        Ok(Self { host: host.into(), port: port.parse().map_err(|_| FORM)? })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds from 0.001 to 3600")
}
