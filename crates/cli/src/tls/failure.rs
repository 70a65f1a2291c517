//! Why a connection failed, in words that say what to do about it.

use std::time::Duration;
use std::{fmt, io};

use rustls::{
    AlertDescription as Alert, CertificateError, Error, PeerIncompatible, PeerMisbehaved,
};

use crate::escape::escape;

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) cause: Cause,
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// No TCP connection was made.
    Unreachable,
    TimedOut,
    Connection,
    Certificate,
    NoCommonGroup,
    /// The peer broke the rules of TLS, or says that this side did.
    Protocol,
}

impl Failure {
    pub(crate) fn new(cause: Cause, detail: impl fmt::Display) -> Self {
        // Errors about a certificate quote its names.
        Self { cause, detail: escape(detail.to_string().as_bytes()) }
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let detail = format!("timed out after {limit:?}; a slow peer needs a longer --timeout");
        Self::new(Cause::TimedOut, detail)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Error>() {
            Ok(error) => error.into(),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::new(Cause::Connection, "the peer hung up early, so data may be missing")
            }
            Err(error) => Self::new(Cause::Connection, error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (cause, remedy) = match &error {
            Error::InvalidCertificate(error) => (Cause::Certificate, certificate_remedy(error)),
            Error::NoCertificatesPresented => {
                (Cause::Certificate, "the client needs --cert and --key")
            }
            Error::AlertReceived(alert) => alert_remedy(*alert),
            Error::PeerIncompatible(PeerIncompatible::NoKxGroupsInCommon) => {
                (Cause::NoCommonGroup, "the two sides' --groups must overlap")
            }
            Error::PeerIncompatible(_) => (Cause::Protocol, "the peer must speak TLS 1.3"),
            Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare) => {
                (Cause::Protocol, "the peer's key share has the wrong length or an invalid key")
            }
            Error::InvalidMessage(_) => (Cause::Protocol, "check that the peer speaks TLS here"),
            _ => return Self::new(Cause::Protocol, error),
        };
        Self::new(cause, format_args!("{error}; {remedy}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.cause {
            Cause::Unreachable | Cause::TimedOut | Cause::Connection => "connection failed",
            Cause::Certificate => "certificate refused",
            Cause::NoCommonGroup => "no common group",
            Cause::Protocol => "TLS failed",
        };
        write!(f, "{cause}: {}", self.detail)
    }
}

impl std::error::Error for Failure {}

fn certificate_remedy(error: &CertificateError) -> &'static str {
    use CertificateError::*;
    match error {
        UnknownIssuer | BadSignature => {
            "trust its issuer with --ca on a client, or --client-ca on a server"
        }
        NotValidForName | NotValidForNameContext { .. } => {
            "give --server-name one of its subjectAltName entries"
        }
        Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
            "renew it, or correct this machine's clock"
        }
        _ => "the peer needs an X.509 version 3 certificate that is meant for its role",
    }
}

fn alert_remedy(alert: Alert) -> (Cause, &'static str) {
    match alert {
        // RFC 8446, section 4.1.1. The alerts also cover cipher suites, which seldom fail to overlap.
        Alert::HandshakeFailure | Alert::InsufficientSecurity => {
            (Cause::NoCommonGroup, "`isokex tls probe` lists the groups to give --groups")
        }
        Alert::CertificateRequired => (Cause::Certificate, "the server wants --cert and --key"),
        Alert::BadCertificate
        | Alert::UnsupportedCertificate
        | Alert::CertificateRevoked
        | Alert::CertificateExpired
        | Alert::CertificateUnknown
        | Alert::UnknownCA
        | Alert::AccessDenied
        | Alert::DecryptError => {
            (Cause::Certificate, "the peer does not trust this side's certificate")
        }
        Alert::ProtocolVersion => (Cause::Protocol, "the peer must speak TLS 1.3"),
        _ => (Cause::Protocol, "the peer's log may say why"),
    }
}
