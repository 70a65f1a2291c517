//! This side's certificate and key, from files or made on the spot.

use std::io::Write;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SigningKey, SingleCertAndKey};
use tempfile::NamedTempFile;

use super::certificate::Role;
use super::{key_kind, pem_file};
use crate::escape::escape;
use crate::input;
use crate::network::Address;

#[derive(clap::Args)]
pub(crate) struct IdentityFiles {
    /// This side's certificate, followed by any intermediates (PEM)
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's private key (PEM, not encrypted)
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
}

impl IdentityFiles {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.cert.iter().chain(&self.key)
    }

    pub(crate) fn load(&self, role: Role) -> Result<Option<Arc<SingleCertAndKey>>> {
        let (Some(cert), Some(key)) = (&self.cert, &self.key) else { return Ok(None) };
        let (chain, der) = (pem_file::certificates(cert)?.list, pem_file::private_key(key)?);
        let (cert, key) = (input::name(cert), input::name(key));
        let own = &chain[0];
        let version = if role == Role::Server { own.check_version() } else { Ok(()) };
        if let Err(refusal) = own.check_key().and(version) {
            bail!("{cert} cannot be used: {}", escape(refusal.0.as_bytes()));
        }
        let unsupported = key_kind::of_private(&der);
        let signer = match (signer(der), unsupported) {
            (Ok(signer), _) if signer.public_key().is_none_or(|public| public == own.key) => signer,
            (_, Some(kind)) => bail!(
                "{key} holds an unsupported kind of key ({kind}); make a new one with {}",
                key_kind::SUPPORTED
            ),
            (Ok(_), None) => bail!(
                "{key} is not the key of the first certificate in {cert}; \
                 give the matching key, and put this side's own certificate first"
            ),
            (Err(_), None) => bail!("{key} holds a damaged private key; copy it again"),
        };
        Ok(Some(identity(chain.into_iter().map(|certificate| certificate.der).collect(), signer)))
    }
}

/// A self-signed certificate for the loopback names and for the address being listened on.
pub(crate) struct Temporary {
    pub(crate) identity: Arc<SingleCertAndKey>,
    pub(crate) names: Vec<String>,
    /// Holds the certificate until it is dropped. The key is never written.
    pub(crate) file: NamedTempFile,
}

impl Temporary {
    pub(crate) fn new(listen: &Address) -> Result<Self> {
        let mut names = ["localhost", "127.0.0.1", "::1"].map(String::from).to_vec();
        let any_address = listen.host.parse().is_ok_and(|ip: IpAddr| ip.is_unspecified());
        if !any_address && !names.contains(&listen.host) {
            names.push(listen.host.clone());
        }
        let made = rcgen::generate_simple_self_signed(names.clone())?;
        let file = tempfile::Builder::new().prefix("isokex-").suffix(".pem").tempfile();
        let file = file
            .and_then(|mut file| file.write_all(made.cert.pem().as_bytes()).map(|()| file))
            .context("cannot save a temporary certificate; set TMPDIR, or give --cert and --key")?;
        let identity = identity(vec![made.cert.der().clone()], signer(made.signing_key.into())?);
        Ok(Self { identity, names, file })
    }
}

fn signer(key: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, rustls::Error> {
    rustls::crypto::aws_lc_rs::default_provider().key_provider.load_private_key(key)
}

fn identity(
    chain: Vec<CertificateDer<'static>>,
    key: Arc<dyn SigningKey>,
) -> Arc<SingleCertAndKey> {
    Arc::new(CertifiedKey::new(chain, key).into())
}
