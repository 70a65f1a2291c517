//! NIST known-answer files, made as NIST's program makes them.

use isokex::Scheme;
use isokex::hazmat::{self, RawSecret};
use isokex_kat::Drbg;
use rayon::prelude::*;

pub(crate) fn file(scheme: Scheme, records: usize) -> String {
    let seeds = Drbg::official_seeds(records);
    let records = seeds.par_iter().enumerate().map(|(count, seed)| record(scheme, count, seed));
    format!(
        "# {}\n\n{}",
        scheme.name().replace("sike-", "SIKE").replace('-', "_"),
        records.collect::<String>()
    )
}

fn record(scheme: Scheme, count: usize, seed: &[u8; 48]) -> String {
    let mut rng = Drbg::new(seed);
    let secret = RawSecret::generate(scheme, &mut rng).unwrap();
    let public = secret.public_key().unwrap();
    let (ciphertext, shared) = hazmat::encap(&public, &mut rng).unwrap();
    assert_eq!(secret.decap(&ciphertext, &mut rng).unwrap(), shared);
    let [seed, pk, sk, ct, ss] =
        [seed, public.as_bytes(), secret.as_bytes(), &ciphertext, &shared].map(hex::encode_upper);
    format!("count = {count}\nseed = {seed}\npk = {pk}\nsk = {sk}\nct = {ct}\nss = {ss}\n\n")
}
