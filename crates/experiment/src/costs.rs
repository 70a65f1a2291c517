//! What each group's handshake costs in bytes and CPU time, and the file that saves it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::pasted;
use crate::quantity::{CPU_TIME, FLIGHT};

/// One TLS 1.3 handshake, until the client has finished. Bytes include the records' framing.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    /// The client's first flight.
    pub client_hello_bytes: u32,
    /// The start of the server's flight, which holds its key share.
    pub server_hello_bytes: u32,
    /// The rest of that flight, less the certificate.
    pub server_rest_bytes: u32,
    /// The certificate.
    pub certificate_bytes: u32,
    /// The client makes its key share and ClientHello.
    pub client_share_ms: f64,
    /// The server makes its whole flight.
    pub server_ms: f64,
    /// The client derives the secret from the ServerHello.
    pub client_secret_ms: f64,
    /// The client checks the certificate and the signature, and makes its Finished.
    pub client_verify_ms: f64,
}

impl Cost {
    /// The server's whole flight, with a chain of that size in place of the certificate.
    pub fn server_flight_bytes(&self, chain_bytes: Option<u32>) -> u32 {
        const RECORD_PAYLOAD: u32 = 1 << 14;
        /// Header, content type and tag (RFC 8446, section 5.2).
        const RECORD_FRAMING: u32 = 22;
        let rest = self.server_rest_bytes + chain_bytes.unwrap_or(self.certificate_bytes);
        self.server_hello_bytes + rest + rest / RECORD_PAYLOAD * RECORD_FRAMING
    }

    fn check(&self) -> Result<()> {
        FLIGHT.check_key("client_hello_bytes", self.client_hello_bytes.into())?;
        FLIGHT.check_key("server_hello_bytes", self.server_hello_bytes.into())?;
        FLIGHT.check_key("server_rest_bytes", self.server_rest_bytes.into())?;
        FLIGHT.check_key("certificate_bytes", self.certificate_bytes.into())?;
        CPU_TIME.check_key("client_share_ms", self.client_share_ms)?;
        CPU_TIME.check_key("server_ms", self.server_ms)?;
        CPU_TIME.check_key("client_secret_ms", self.client_secret_ms)?;
        CPU_TIME.check_key("client_verify_ms", self.client_verify_ms)
    }
}

/// A [`Cost`] for each of several groups, by name.
#[derive(Debug, Default, PartialEq)]
pub struct Costs(pub BTreeMap<String, Cost>);

impl Costs {
    /// Reads a table for each group. Group names ignore letter case.
    pub fn from_toml(text: &str) -> Result<Self> {
        let mut costs = BTreeMap::new();
        for (group, cost) in toml::from_str::<BTreeMap<String, Cost>>(&pasted::to_toml(text))? {
            cost.check().with_context(|| format!("[{group}]"))?;
            let earlier = costs.insert(group.to_ascii_lowercase(), cost);
            anyhow::ensure!(earlier.is_none(), "[{group}] appears twice; keep one");
        }
        Ok(Self(costs))
    }

    /// The text that [`Self::from_toml`] reads back exactly.
    pub fn to_toml(&self) -> String {
        let tables = toml::to_string(&self.0).expect("tables of numbers are valid TOML");
        format!(
            "# Bytes and CPU times of TLS handshakes, for `isokex experiment --cpu-times`.\n\n{tables}"
        )
    }
}
