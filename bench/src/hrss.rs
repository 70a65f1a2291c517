//! A whole HRSS exchange, against one X25519 agreement in aws-lc. The aim is at most 20 agreements,
//! which is a ratio of 0.05.

use std::time::Duration;

use anyhow::{Result, ensure};
use aws_lc_rs::agreement::{PrivateKey, UnparsedPublicKey, X25519, agree};
use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret};
use isokex::{PublicKey, Scheme};

use crate::contest::{Contest, Job, Row, timed};

/// Reading a thread's clock takes a system call, which one agreement is too short to hide.
const AGREEMENTS: u32 = 16;

pub fn row() -> Row {
    Row {
        name: "hrss/x25519".into(),
        peer: "aws-lc",
        has_backends: false,
        prepare: Box::new(|| Ok(Contest { ours: Box::new(exchange), theirs: peer()? })),
    }
}

fn exchange() -> Result<Duration> {
    let (same, time) = timed(|| {
        let secret = RawSecret::random(Scheme::HRSS, &mut SysRng)?;
        let public = PublicKey::from_bytes(Scheme::HRSS, &secret.public_bytes()?)?;
        let (ciphertext, sent) = hazmat::encap(&public, &mut SysRng)?;
        Ok(secret.decap(&ciphertext, &mut SysRng)? == sent)
    })?;
    ensure!(same, "decapsulation gave another key");
    Ok(time)
}

fn peer() -> Result<Job> {
    let ours = RawSecret::random(Scheme::X25519, &mut SysRng)?;
    let theirs = PrivateKey::generate(&X25519)?;
    let their_public = theirs.compute_public_key()?;
    let expected = ours.shared(&PublicKey::from_bytes(Scheme::X25519, their_public.as_ref())?)?;
    let public = ours.public_bytes()?;
    Ok(Box::new(move || {
        let public = UnparsedPublicKey::new(&X25519, &public);
        let agrees = |_| agree(&theirs, public, (), |shared| Ok(shared == *expected)) == Ok(true);
        let (same, time) = timed(|| Ok((0..AGREEMENTS).all(agrees)))?;
        ensure!(same, "aws-lc agreed on another key");
        Ok(time / AGREEMENTS)
    }))
}
