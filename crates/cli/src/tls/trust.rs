//! Whose certificates to accept: those that chain to a root, and the roots themselves.
//!
//! `openssl req -x509` marks its self-signed certificates CA:TRUE, and rustls refuses such a one as a
//! peer's own. It is accepted here if the user's file holds that very certificate.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, RootCertStore,
    SignatureScheme,
};

use super::certs::read_certificates;
use crate::input;

/// A client's judge of servers, from the file of `--ca` or else the system's roots.
pub(crate) fn of_servers(ca: Option<&Path>) -> Result<Arc<dyn ServerCertVerifier>> {
    let (roots, named) = match ca {
        Some(path) => read_roots(path)?,
        None => (system_roots()?, Vec::new()),
    };
    let chains =
        WebPkiServerVerifier::builder_with_provider(roots.into(), default_provider().into());
    Ok(Arc::new(Trust { chains: chains.build()?, named }))
}

/// A server's judge of clients, from the file of `--client-ca`. Without one, it admits anyone.
pub(crate) fn of_clients(ca: Option<&Path>) -> Result<Arc<dyn ClientCertVerifier>> {
    let Some(path) = ca else { return Ok(WebPkiClientVerifier::no_client_auth()) };
    let (roots, named) = read_roots(path)?;
    let chains =
        WebPkiClientVerifier::builder_with_provider(roots.into(), default_provider().into());
    Ok(Arc::new(Trust { chains: chains.build()?, named }))
}

/// Whether a certificate was refused for being marked CA:TRUE. webpki checks its dates first.
fn is_marked_as_ca(error: &CertificateError) -> bool {
    let CertificateError::Other(other) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

fn read_roots(path: &Path) -> Result<(RootCertStore, Vec<CertificateDer<'static>>)> {
    let (certificates, path) = (read_certificates(path)?, input::name(path));
    let mut roots = RootCertStore::empty();
    for (certificate, number) in certificates.iter().zip(1..) {
        roots.add(certificate.clone()).map_err(|error| {
            anyhow!("certificate {number} in {path} is damaged ({error}); copy it again")
        })?;
    }
    Ok((roots, certificates))
}

fn system_roots() -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(!roots.is_empty(), "this system has no trusted certificates; name some with --ca");
    Ok(roots)
}

#[derive(Debug)]
struct Trust<V: ?Sized> {
    chains: Arc<V>,
    named: Vec<CertificateDer<'static>>,
}

impl<V: ?Sized> Trust<V> {
    /// Passes a verdict on, unless its only complaint is that a named certificate is marked CA:TRUE.
    fn excuse<T>(&self, leaf: &CertificateDer<'_>, verdict: Result<T, Error>) -> Result<(), Error> {
        match verdict {
            Err(Error::InvalidCertificate(error)) if is_marked_as_ca(&error) => {
                let named = self.named.iter().any(|named| named == leaf);
                named.then_some(()).ok_or(CertificateError::UnknownIssuer.into())
            }
            verdict => verdict.map(drop),
        }
    }
}

/// The methods that both of rustls's verifier traits have, left to `self.chains`.
macro_rules! delegate_signatures {
    ($($verify:ident),*) => {
        $(fn $verify(
            &self,
            message: &[u8],
            certificate: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            self.chains.$verify(message, certificate, signature)
        })*

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.chains.supported_verify_schemes()
        }
    };
}

impl ServerCertVerifier for Trust<WebPkiServerVerifier> {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.excuse(leaf, self.chains.verify_server_cert(leaf, intermediates, name, ocsp, now))?;
        // An excused verdict stopped short of the name.
        verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
        Ok(ServerCertVerified::assertion())
    }

    delegate_signatures!(verify_tls12_signature, verify_tls13_signature);
}

impl ClientCertVerifier for Trust<dyn ClientCertVerifier> {
    fn verify_client_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.excuse(leaf, self.chains.verify_client_cert(leaf, intermediates, now))?;
        Ok(ClientCertVerified::assertion())
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        self.chains.root_hint_subjects()
    }

    delegate_signatures!(verify_tls12_signature, verify_tls13_signature);
}
