//! The group protocol: a bare ring, and an authenticated run.

use anyhow::Result;
use isokex::group::{Member, RingScheme, Roster, hazmat};
use isokex::{Scheme, SecretKey};
use isokex_broken::ring::Parameters;

use crate::Concealed;

/// Both run the bare ring of p747. The first adds an authenticated run on X25519, and the second one
/// with merged bases on a run-time modulus.
pub(crate) const NAMES: [&str; 2] = ["sidh-p747", "sidh-params"];

/// Every key that the run reaches.
pub(crate) fn operations(name: &str) -> Result<Vec<Vec<u8>>> {
    let p747 = &Parameters::p747().scheme();
    let bare = hazmat::exchange(p747, &hazmat::random_secrets(p747, 3, &mut Concealed)?)?;
    let mut keys = Vec::from_iter(bare.shared.iter().map(|j| j.to_vec()));
    keys.extend(match name {
        "sidh-p747" => authenticated(&Scheme::X25519.try_into()?, 3)?,
        _ => authenticated(&Parameters::generate(4, 128)?.merged_scheme(), 4)?,
    });
    Ok(keys)
}

fn authenticated(scheme: &RingScheme, count: usize) -> Result<Vec<Vec<u8>>> {
    let secrets = (0..count).map(|_| SecretKey::generate(Scheme::X25519, &mut Concealed));
    let secrets = secrets.collect::<Result<Vec<_>, _>>()?;
    let roster = Roster::new(secrets.iter().map(|key| key.public_key().clone()).collect())?;
    let member = |i: usize| Member::new(&secrets[i], roster.clone());

    let first = member(0)?.start(scheme, None, &mut Concealed)?;
    let (mut states, mut next, mut keys) = (vec![None; count], first.message, Vec::new());
    states[0] = Some(first.state);
    while let Some(message) = next {
        let i = message.recipient() - 1;
        let step = member(i)?.step(scheme, states[i].as_ref(), &message, &mut Concealed)?;
        keys.extend(step.key.map(|key| key.key().as_bytes().to_vec()));
        (states[i], next) = (Some(step.state), step.message);
    }
    Ok(keys)
}
