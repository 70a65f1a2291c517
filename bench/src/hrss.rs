//! A whole HRSS exchange, against one X25519 agreement in aws-lc. The aim is at most 20 agreements,
//! which is a ratio of 0.05.

use std::time::Duration;

use anyhow::{Result, ensure};
use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret};
use isokex::{PublicKey, Scheme};

use crate::contest::{Contest, Row, timed};

pub fn row() -> Row {
    Row {
        name: "hrss/x25519".into(),
        peer: "aws-lc",
        has_backends: false,
        prepare: Box::new(|| {
            Ok(Contest { ours: Box::new(exchange), theirs: crate::x25519::agreement()? })
        }),
    }
}

fn exchange() -> Result<Duration> {
    let (same, time) = timed(|| {
        let secret = RawSecret::generate(Scheme::HRSS, &mut SysRng)?;
        let public = PublicKey::from_bytes(Scheme::HRSS, &secret.public_bytes()?)?;
        let (ciphertext, sent) = hazmat::encap(&public, &mut SysRng)?;
        Ok(secret.decap(&ciphertext, &mut SysRng)? == sent)
    })?;
    ensure!(same, "decapsulation gave another key");
    Ok(time)
}
