//! The group protocol: a bare ring, and an authenticated run.

use anyhow::Result;
use isokex::group::{Member, RingScheme, Roster, hazmat};
use isokex::{Scheme, SecretKey};
use isokex_catalogue::{find, find_family, rings_only};

use crate::concealed;

/// Every key that the runs reach. Each name runs the bare rings with fixed parameters. A family adds an
/// authenticated run with merged bases on a run-time modulus, and any other name one on X25519.
pub(crate) fn operations(name: &str) -> Result<Vec<Vec<u8>>> {
    let mut keys = match find_family(name) {
        Some(family) => authenticated(&(family.example)(4, 128), 4)?,
        None => {
            find(name)?;
            authenticated(&Scheme::X25519.try_into()?, 3)?
        }
    };
    for scheme in rings_only().map(|ring| (ring.scheme)()) {
        let secrets = hazmat::random_secrets(&scheme, *scheme.members().start(), &mut concealed())?;
        keys.extend(hazmat::exchange(&scheme, &secrets)?.shared.iter().map(|j| j.to_vec()));
    }
    Ok(keys)
}

fn authenticated(scheme: &RingScheme, count: usize) -> Result<Vec<Vec<u8>>> {
    let secrets = (0..count).map(|_| SecretKey::generate(Scheme::X25519, &mut concealed()));
    let secrets = secrets.collect::<Result<Vec<_>, _>>()?;
    let roster = Roster::new(secrets.iter().map(|key| key.public_key().clone()).collect())?;
    let member = |i: usize| Member::new(&secrets[i], roster.clone());

    let first = member(0)?.start(scheme, None, &mut concealed())?;
    let (mut states, mut next, mut keys) = (vec![None; count], first.message, Vec::new());
    states[0] = Some(first.state);
    while let Some(message) = next {
        let i = message.recipient() - 1;
        let step = member(i)?.step(scheme, states[i].as_ref(), &message, &mut concealed())?;
        keys.extend(step.key.map(|key| key.key().as_bytes().to_vec()));
        (states[i], next) = (Some(step.state), step.message);
    }
    Ok(keys)
}
