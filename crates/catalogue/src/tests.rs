use std::collections::HashSet;

use isokex::SysRng;
use isokex::group::hazmat::{exchange, random_secrets};

use super::*;

#[test]
fn every_name_finds_its_own_entry() {
    assert_eq!(HashSet::<_>::from_iter(names()).len(), names().count());
    for entry in entries() {
        assert_eq!(find(&entry.name().to_uppercase()).unwrap().name(), entry.name());
        let is_allowed = |gate: Gate| gate.check(entry.name(), entry.status()).is_ok();
        assert!(is_allowed(Gate::Open));
        assert_eq!(is_allowed(Gate::Closed("ask")), entry.status() != Status::Broken);
    }
    assert_eq!(KEYED[0], Scheme::default());
    assert!(find("rsa").is_err() && status_of_run("rsa").is_none());
}

#[test]
fn every_ring_is_known_by_the_name_in_its_messages() {
    for ring in rings().chain(families().map(|family| (family.example)(2, 32))) {
        assert_eq!(status_of_run(ring.name()), Some(ring.status()), "{ring}");
    }
}

#[test]
fn a_ring_has_its_listed_sizes() {
    for entry in rings_only() {
        let scheme = (entry.scheme)();
        let secrets = random_secrets(&scheme, *scheme.members().start(), &mut SysRng).unwrap();
        let lens = || secrets.iter().map(|secret| secret.len());
        assert_eq!([lens().max(), lens().min()], entry.secret_lens.map(Some));
        let run = exchange(&scheme, &secrets).unwrap();
        assert_eq!(
            (run.passes[0][0].len(), run.shared[0].len()),
            (entry.public_len, entry.shared_len)
        );
    }
}
