//! Certificates and keys, from PEM files or made on the spot.

use std::io::Write;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SigningKey, SingleCertAndKey};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

use super::certificate::{Certificate, Role};
use super::key_kind;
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
    pub(crate) fn load(&self, role: Role) -> Result<Option<Arc<SingleCertAndKey>>> {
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

pub(super) fn read_certificates(path: &Path) -> Result<Vec<Certificate>> {
    let (pem, path) = (read_pem(path)?, input::name(path));
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(&pem)
        .collect::<Result<_, _>>()
        .map_err(|_| anyhow!("{path} has a damaged or unfinished PEM block; copy it again"))?;
    ensure!(
        !certificates.is_empty(),
        "{path} holds no certificate; give a PEM file with a CERTIFICATE block, \
         and convert a binary one with `openssl x509 -inform der`"
    );
    let parse = |(der, number)| {
        Certificate::parse(der)
            .map_err(|_| anyhow!("certificate {number} in {path} is damaged; copy it again"))
    };
    certificates.iter().zip(1..).map(parse).collect()
}

/// A system's whole bundle of roots takes about a quarter of a mebibyte.
const MAX_PEM_MIB: u64 = 4;

fn signer(key: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, rustls::Error> {
    rustls::crypto::aws_lc_rs::default_provider().key_provider.load_private_key(key)
}

fn identity(
    chain: Vec<CertificateDer<'static>>,
    key: Arc<dyn SigningKey>,
) -> Arc<SingleCertAndKey> {
    Arc::new(CertifiedKey::new(chain, key).into())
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
