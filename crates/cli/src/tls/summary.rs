//! What a finished handshake agreed on, and what it cost.

use std::fmt;
use std::time::Instant;

use isokex_tls::Group;
use rustls::{CipherSuite, CommonState, HandshakeKind};

use super::options::{group_with, standing};

pub(crate) struct Summary {
    pub(crate) group: &'static Group,
    pub(crate) cipher_suite: CipherSuite,
    pub(crate) retry: bool,
    pub(crate) sent_bytes: usize,
    pub(crate) received_bytes: usize,
    pub(crate) handshake_ms: f64,
}

impl Summary {
    /// Describes a handshake that has just finished.
    pub(crate) fn new(
        tls: &CommonState,
        sent_bytes: usize,
        received_bytes: usize,
        started: Instant,
    ) -> Self {
        let group = tls.negotiated_key_exchange_group().and_then(|kx| group_with(kx.name().into()));
        Self {
            group: group.expect("every handshake here exchanges keys in a listed group"),
            cipher_suite: tls.negotiated_cipher_suite().expect("the handshake is over").suite(),
            retry: tls.handshake_kind() == Some(HandshakeKind::FullWithHelloRetryRequest),
            sent_bytes,
            received_bytes,
            handshake_ms: started.elapsed().as_micros() as f64 / 1000.0,
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "group": self.group.name(),
            "code_point": self.group.code_point(),
            "retry": self.retry,
            "sent_bytes": self.sent_bytes,
            "received_bytes": self.received_bytes,
            "handshake_ms": self.handshake_ms,
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { group, cipher_suite, sent_bytes, received_bytes, handshake_ms, .. } = self;
        write!(
            f,
            "{group} ({:#06x}, {}), {cipher_suite:?}, {}, \
             {sent_bytes} bytes sent and {received_bytes} received in {handshake_ms:.1} ms",
            group.code_point(),
            standing(group),
            if self.retry { "one retry" } else { "no retry" },
        )
    }
}
