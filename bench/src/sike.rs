//! SIKE encapsulation plus decapsulation, against Microsoft's assembly in liboqs.

use anyhow::{Context, Result, ensure};
use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret, batch};
use isokex::{PublicKey, Scheme};
use isokex_broken::schemes::{
    SIKE_P434, SIKE_P434_COMPRESSED, SIKE_P503, SIKE_P503_COMPRESSED, SIKE_P610,
    SIKE_P610_COMPRESSED, SIKE_P751, SIKE_P751_COMPRESSED,
};
use oqs::kem::{Algorithm, Kem};

use crate::contest::{Contest, Job, Row, timed};

const SETS: [(Scheme, Algorithm); 8] = [
    (SIKE_P434, Algorithm::SikeP434),
    (SIKE_P503, Algorithm::SikeP503),
    (SIKE_P610, Algorithm::SikeP610),
    (SIKE_P751, Algorithm::SikeP751),
    (SIKE_P434_COMPRESSED, Algorithm::SikeP434Compressed),
    (SIKE_P503_COMPRESSED, Algorithm::SikeP503Compressed),
    (SIKE_P610_COMPRESSED, Algorithm::SikeP610Compressed),
    (SIKE_P751_COMPRESSED, Algorithm::SikeP751Compressed),
];

const BATCH: u32 = 8;

pub fn rows() -> impl Iterator<Item = Row> {
    let modes: [(_, fn(RawSecret, Vec<u8>) -> Job); 2] = [("single", single), ("batch", batched)];
    modes.into_iter().flat_map(|(mode, job)| {
        let sets = SETS.into_iter().filter(move |set| mode == "single" || batch::width(set.0) > 1);
        sets.map(move |(scheme, algorithm)| Row {
            name: format!("{scheme}/{mode}"),
            peer: "oqs",
            has_backends: true,
            prepare: Box::new(move || {
                oqs::init();
                let kem = Kem::new(algorithm)?;
                let secret = RawSecret::generate(scheme, &mut SysRng)?;
                let public = secret.public_bytes()?;
                check_interoperation(&kem, &secret, &public)?;
                Ok(Contest { ours: job(secret, public), theirs: peer(kem)? })
            }),
        })
    })
}

fn check_interoperation(kem: &Kem, secret: &RawSecret, public: &[u8]) -> Result<()> {
    let (ciphertext, sent) =
        kem.encapsulate(kem.public_key_from_bytes(public).context("length")?)?;
    ensure!(
        *secret.decap(ciphertext.as_ref(), &mut SysRng)? == sent.as_ref(),
        "oqs got another key"
    );
    Ok(())
}

fn single(secret: RawSecret, public: Vec<u8>) -> Job {
    Box::new(move || {
        let (same, time) = timed(|| {
            let public = PublicKey::from_bytes(secret.scheme(), &public)?;
            let (ciphertext, sent) = hazmat::encap(&public, &mut SysRng)?;
            Ok(secret.decap(&ciphertext, &mut SysRng)? == sent)
        })?;
        ensure!(same, "decapsulation gave another key");
        Ok(time)
    })
}

fn batched(secret: RawSecret, public: Vec<u8>) -> Job {
    Box::new(move || {
        let (same, time) = timed(|| {
            let publics = (0..BATCH).map(|_| PublicKey::from_bytes(secret.scheme(), &public));
            let publics = publics.collect::<Result<Vec<_>, _>>()?;
            let sent = batch::encap(&publics.iter().collect::<Vec<_>>(), &mut SysRng);
            let sent = sent.into_iter().collect::<Result<Vec<_>, _>>()?;
            let pairs: Vec<_> = sent.iter().map(|(c, _)| (&secret, c.as_slice())).collect();
            let received = batch::decap(&pairs, &mut SysRng);
            Ok(received.into_iter().eq(sent.into_iter().map(|(_, key)| Ok(key))))
        })?;
        ensure!(same, "decapsulation gave another key");
        Ok(time / BATCH)
    })
}

pub fn peer(kem: Kem) -> Result<Job> {
    let (public, secret) = kem.keypair()?;
    Ok(Box::new(move || {
        let (same, time) = timed(|| {
            let (ciphertext, sent) = kem.encapsulate(&public)?;
            Ok(kem.decapsulate(&secret, &ciphertext)? == sent)
        })?;
        ensure!(same, "oqs decapsulated another key");
        Ok(time)
    }))
}
