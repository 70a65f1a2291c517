//! Each scheme's operations on secrets, as steps that a check can watch.

use std::hint::black_box;

use anyhow::Result;
use isokex::group::{self, RingScheme};
use isokex::hazmat::{RawSecret, batch};
use isokex::{Backend, Kind, Scheme, SecretKey, Side};
use isokex_broken::ring::Parameters;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

/// Draws its secrets from the source that it is given. A refusal is as good as a result here.
pub(crate) type Operation = Box<dyn Fn(&mut ChaCha8Rng)>;

/// The schemes with keys, and the rings of SIDH.
pub(crate) fn names() -> Vec<&'static str> {
    schemes().map(Scheme::name).chain(["sidh-p747", "sidh-params"]).collect()
}

pub(crate) fn keyed(name: &str) -> Option<Scheme> {
    schemes().find(|scheme| scheme.name() == name)
}

/// The back ends that people run and this CPU has.
pub(crate) fn backends() -> impl Iterator<Item = Backend> {
    [Backend::Portable, Backend::Adx, Backend::Ifma].into_iter().filter(|b| b.is_supported())
}

/// The named operations of a scheme. Their public inputs are the same in every call.
pub(crate) fn of(name: &str) -> Result<Vec<(&'static str, Operation)>> {
    let Some(scheme) = keyed(name) else {
        let scheme = match name {
            "sidh-p747" => Parameters::p747().scheme(),
            _ => Parameters::generate(3, 256)?.merged_scheme(),
        };
        return Ok(vec![("ring", Box::new(move |rng| drop(black_box(ring(&scheme, rng)))))]);
    };
    let (own, backend) = (scheme.with_side(Side::B), Backend::current());
    Backend::best().select()?;
    let peer = SecretKey::from_seed(own, &[0; 32])?.public_key().clone();
    let ciphertext = peer.encap(&mut ChaCha8Rng::seed_from_u64(0))?.0;
    backend.select()?;

    let (recipient, received) = (peer.clone(), ciphertext.clone());
    let mut operations: Vec<(_, Operation)> = vec![
        ("keygen", Box::new(move |rng| drop(black_box(SecretKey::generate(own, rng))))),
        ("encap", Box::new(move |rng| drop(black_box(recipient.encap(rng))))),
    ];
    // Where both sides are alike, encapsulation has covered an agreement.
    if scheme.kind() != Kind::Commuting {
        let decap = move |rng: &mut _| SecretKey::generate(own, rng)?.decap(&received);
        operations.push(("decap", Box::new(move |rng| drop(black_box(decap(rng))))));
    }
    if batch::width(scheme) > 1 && backend == Backend::Ifma {
        let batches = move |rng: &mut ChaCha8Rng| {
            let side = if scheme.kind() == Kind::Kem { own } else { scheme.with_side(Side::A) };
            let secrets = batch::generate(side, batch::width(scheme), rng);
            let secrets: Vec<&RawSecret> = secrets.iter().flatten().collect();
            black_box(batch::public_key(&secrets));
            if scheme.kind() == Kind::Kem {
                black_box(batch::encap(&vec![&peer; secrets.len()], rng));
                let pairs = secrets.iter().map(|&secret| (secret, &ciphertext[..]));
                black_box(batch::decap(&Vec::from_iter(pairs), rng));
            } else {
                black_box(batch::shared(&Vec::from_iter(secrets.iter().map(|&s| (s, &peer)))));
            }
        };
        operations.push(("batches", Box::new(batches)));
    }
    Ok(operations)
}

fn schemes() -> impl Iterator<Item = Scheme> {
    Scheme::ALL.iter().chain(isokex_broken::schemes::ALL).copied()
}

fn ring(scheme: &RingScheme, rng: &mut ChaCha8Rng) -> Result<group::hazmat::Transcript> {
    Ok(group::hazmat::exchange(scheme, &group::hazmat::random_secrets(scheme, 3, rng)?)?)
}
