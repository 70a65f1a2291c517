//! The rules of [`Trust`], as the two verifiers that rustls takes.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_name;
use rustls::crypto::{verify_tls12_signature, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{DigitallySignedStruct, DistinguishedName, Error, SignatureScheme};

use super::certificate::{Certificate, Role};
use super::trust::Trust;

/// A client's verifier of servers, from the file of `--ca` or else the system's roots.
pub(crate) fn of_servers(ca: Option<&Path>) -> Result<Arc<dyn ServerCertVerifier>> {
    let trust = ca.map_or_else(Trust::from_system, |path| Trust::from_file(path, Role::Server))?;
    Ok(Arc::new(OfServers { trust }))
}

/// A server's verifier of clients, from the file of `--client-ca`. Without one, it admits anyone.
pub(crate) fn of_clients(ca: Option<&Path>) -> Result<Arc<dyn ClientCertVerifier>> {
    let Some(path) = ca else { return Ok(WebPkiClientVerifier::no_client_auth()) };
    let trust = Trust::from_file(path, Role::Client)?;
    Ok(Arc::new(OfClients { issuer_names: trust.issuer_names(), trust }))
}

#[derive(Debug)]
struct OfServers {
    trust: Trust,
}

#[derive(Debug)]
struct OfClients {
    trust: Trust,
    issuer_names: Vec<DistinguishedName>,
}

/// The methods that both of rustls's verifier traits have.
macro_rules! signature_methods {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            verify_tls12_signature(message, certificate, signature, &self.trust.algorithms)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            // A pinned certificate may be of version 1, which webpki cannot read.
            let key = Certificate::parse(certificate)?.key;
            verify_tls13_signature_with_raw_key(message, &key, signature, &self.trust.algorithms)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.trust.algorithms.supported_schemes()
        }
    };
}

impl ServerCertVerifier for OfServers {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.trust.verify(leaf, intermediates, now)?;
        verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
        Ok(ServerCertVerified::assertion())
    }

    signature_methods!();
}

impl ClientCertVerifier for OfClients {
    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.trust.verify(leaf, intermediates, now)?;
        Ok(ClientCertVerified::assertion())
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &self.issuer_names
    }

    signature_methods!();
}
