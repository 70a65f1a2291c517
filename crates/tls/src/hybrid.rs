//! X25519 joined with a post-quantum half, or a classical scheme alone.
//!
//! In both shares and in the secret, the 32 bytes of X25519 come first and the other half follows,
//! with no length and no hash: TLS's key schedule binds the secret to the shares.

use aws_lc_rs::agreement::{self, PrivateKey, UnparsedPublicKey};
use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret};
use isokex::{PublicKey, Scheme, Side, Status};
use rand_core::TryCryptoRng;
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::{Error, NamedGroup, PeerMisbehaved, ProtocolVersion};
use zeroize::Zeroizing;

/// The client sends a public key of `scheme`. The server answers a KEM's with a ciphertext, and any
/// other with a public key of its own. In SIDH the client is Bob and the server is Alice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hybrid {
    pub(crate) code_point: u16,
    pub(crate) scheme: Scheme,
}

impl Hybrid {
    /// The bytes of X25519 in a share. A classical scheme gains nothing from it, and runs alone.
    fn x25519_len(self) -> usize {
        if self.scheme.status() == Status::Classical { 0 } else { X25519_LEN }
    }

    /// This party's X25519 key, and the start of its share.
    fn x25519_half(
        self,
        rng: &mut impl TryCryptoRng,
    ) -> Result<(Option<PrivateKey>, Vec<u8>), Error> {
        if self.x25519_len() == 0 {
            return Ok((None, Vec::new()));
        }
        x25519_key_pair(rng).map(|(key, public)| (Some(key), public))
    }

    fn offer(self, rng: &mut impl TryCryptoRng) -> Result<Offer, Error> {
        let (x25519, mut share) = self.x25519_half(rng)?;
        let secret = RawSecret::generate(self.scheme.with_side(CLIENT), rng).map_err(tls_error)?;
        share.extend(secret.public_bytes().map_err(tls_error)?);
        Ok(Offer { group: self, x25519, secret, share })
    }

    fn answer(
        self,
        client_share: &[u8],
        rng: &mut impl TryCryptoRng,
    ) -> Result<CompletedKeyExchange, Error> {
        let (peer, offer) =
            client_share.split_at_checked(self.x25519_len()).ok_or(INVALID_SHARE)?;
        let (x25519, mut share) = self.x25519_half(rng)?;
        let classical = x25519.map(|key| x25519_agree(&key, peer)).transpose()?;
        let (answer, secret) = self.answer_half(offer, rng).map_err(tls_error)?;
        share.extend(answer);
        let secret = join(classical, &secret);
        Ok(CompletedKeyExchange { group: self.name(), pub_key: share, secret })
    }

    fn answer_half(
        self,
        offer: &[u8],
        rng: &mut impl TryCryptoRng,
    ) -> Result<(Vec<u8>, Zeroizing<Vec<u8>>), isokex::Error> {
        let peer = PublicKey::from_bytes(self.scheme.with_side(CLIENT), offer)?;
        if !self.scheme.can_agree() {
            return hazmat::encap(&peer, rng);
        }
        let secret = RawSecret::generate(self.scheme.with_side(SERVER), rng)?;
        Ok((secret.public_bytes()?, secret.shared(&peer)?))
    }
}

impl SupportedKxGroup for Hybrid {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        Ok(Box::new(self.offer(&mut SysRng)?))
    }

    fn start_and_complete(&self, client_share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        self.answer(client_share, &mut SysRng)
    }

    fn name(&self) -> NamedGroup {
        self.code_point.into()
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }
}

/// A client that waits for the server's share.
struct Offer {
    group: Hybrid,
    x25519: Option<PrivateKey>,
    secret: RawSecret,
    share: Vec<u8>,
}

impl Offer {
    fn finish(
        &self,
        server_share: &[u8],
        rng: &mut impl TryCryptoRng,
    ) -> Result<SharedSecret, Error> {
        let (peer, answer) =
            server_share.split_at_checked(self.group.x25519_len()).ok_or(INVALID_SHARE)?;
        let classical = self.x25519.as_ref().map(|key| x25519_agree(key, peer)).transpose()?;
        let scheme = self.group.scheme.with_side(SERVER);
        let secret = match scheme.can_agree() {
            false => self.secret.decap(answer, rng),
            true => {
                PublicKey::from_bytes(scheme, answer).and_then(|peer| self.secret.shared(&peer))
            }
        };
        Ok(join(classical, &secret.map_err(tls_error)?))
    }
}

impl ActiveKeyExchange for Offer {
    fn complete(self: Box<Self>, server_share: &[u8]) -> Result<SharedSecret, Error> {
        self.finish(server_share, &mut SysRng)
    }

    // The same key serves as the plain X25519 share; the server uses at most one of the two.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        self.x25519.as_ref().map(|_| (NamedGroup::X25519, &self.share[..X25519_LEN]))
    }

    fn complete_hybrid_component(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        x25519_agree(self.x25519.as_ref().ok_or(INVALID_SHARE)?, peer)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        self.group.name()
    }
}

const CLIENT: Side = Side::B;
const SERVER: Side = Side::A;
const X25519_LEN: usize = 32;

/// rustls answers this with the alert `illegal_parameter`.
const INVALID_SHARE: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

fn x25519_key_pair(rng: &mut impl TryCryptoRng) -> Result<(PrivateKey, Vec<u8>), Error> {
    let mut bytes = Zeroizing::new([0; X25519_LEN]);
    rng.try_fill_bytes(bytes.as_mut_slice()).map_err(|_| Error::FailedToGetRandomBytes)?;
    let failed = || Error::General("aws-lc could not make an X25519 key".into());
    let key = PrivateKey::from_private_key(&agreement::X25519, &*bytes).map_err(|_| failed())?;
    let public = key.compute_public_key().map_err(|_| failed())?.as_ref().to_vec();
    Ok((key, public))
}

/// Refuses a point of small order, whose result is zero (RFC 8446, section 7.4.2).
fn x25519_agree(key: &PrivateKey, peer: &[u8]) -> Result<SharedSecret, Error> {
    // aws-lc-rs would also read a key in DER.
    if peer.len() != X25519_LEN {
        return Err(INVALID_SHARE);
    }
    let peer = UnparsedPublicKey::new(&agreement::X25519, peer);
    agreement::agree(key, peer, INVALID_SHARE, |secret| Ok(secret.into()))
}

fn join(classical: Option<SharedSecret>, post_quantum: &[u8]) -> SharedSecret {
    [classical.as_ref().map_or(&[][..], SharedSecret::secret_bytes), post_quantum].concat().into()
}

fn tls_error(error: isokex::Error) -> Error {
    match error {
        isokex::Error::Random => Error::FailedToGetRandomBytes,
        _ => INVALID_SHARE,
    }
}

#[cfg(test)]
mod tests;
