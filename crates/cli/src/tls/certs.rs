//! Certificates and keys, from PEM files or made on the spot.

use std::io::Write;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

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
    pub(crate) fn load(&self) -> Result<Option<Arc<SingleCertAndKey>>> {
        let (Some(cert), Some(key)) = (&self.cert, &self.key) else { return Ok(None) };
        let chain = read_certificates(cert)?;
        let der = PrivateKeyDer::from_pem_slice(&read_pem(key)?).ok();
        let (cert, key) = (input::name(cert), input::name(key));
        let der = der.with_context(|| {
            format!(
                "{key} holds no readable private key; give a PEM file with a PRIVATE KEY block, \
                 and decrypt an encrypted one with `openssl pkey`"
            )
        })?;
        identity(chain, der).map(Some).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => anyhow!(
                "{key} is not the key of the first certificate in {cert}; \
                 give the matching key, and put this side's own certificate first"
            ),
            rustls::Error::InvalidCertificate(cause) => {
                anyhow!("{cert} cannot be used ({cause}); give an X.509 version 3 certificate")
            }
            _ => anyhow!("{key} cannot be used ({error}); give an RSA, ECDSA or Ed25519 key"),
        })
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
        let identity = identity(vec![made.cert.der().clone()], made.signing_key.into())?;
        Ok(Self { identity, names, file })
    }
}

pub(crate) fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let (pem, path) = (read_pem(path)?, input::name(path));
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(&pem)
        .collect::<Result<_, _>>()
        .map_err(|_| anyhow!("{path} has a damaged or unfinished PEM block; copy it again"))?;
    ensure!(
        !certificates.is_empty(),
        "{path} holds no certificate; give a PEM file with a CERTIFICATE block, \
         and convert a binary one with `openssl x509 -inform der`"
    );
    Ok(certificates)
}

/// A system's whole bundle of roots takes about a quarter of a mebibyte.
const MAX_PEM_MIB: u64 = 4;

fn identity(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<Arc<SingleCertAndKey>, rustls::Error> {
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    Ok(Arc::new(CertifiedKey::from_der(chain, key, &provider)?.into()))
}

/// The file without the byte-order marks and indentation that would hide its blocks from the parser.
fn read_pem(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let text = input::read_text(path, MAX_PEM_MIB)?;
    let mut pem = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    for line in text.split(['\r', '\n']) {
        // Joined files have a byte-order mark each.
        pem.extend(line.trim_start_matches('\u{feff}').trim().as_bytes());
        pem.push(b'\n');
    }
    Ok(pem)
}
