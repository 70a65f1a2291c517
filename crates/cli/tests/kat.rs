//! SIKE's official known-answer files, regenerated from NIST's seed and compared by digest.
//!
//! The digests are of the files in Microsoft's PQCrypto-SIDH, with LF line ends. The choice of back
//! end is process-wide, so this file has a process, and one test, to itself.

#[path = "support/rsp.rs"]
mod rsp;

use isokex::{Backend, Scheme};
use isokex_broken::schemes::{SIKE_P434, SIKE_P503, SIKE_P610, SIKE_P751};
use sha2::{Digest, Sha256};

/// The SHA-256 of a file up to the end of its second record, and of all of it.
const FILES: [(Scheme, &str, &str); 4] = [
    (
        SIKE_P434,
        "982d0206ae929e9aa4c08592318e17bad47d2da462b3623c44751a81d09d91cc",
        "99ccad44bc88d1d2871ec4d9cead0cb21e9f398f18b15b0df523de568fa03297",
    ),
    (
        SIKE_P503,
        "14e0d2c873b509c20731ff58af478f0733b8d8cb3ab87d0e1dcb9d2f0373d555",
        "6368f9bfe5347f0ad2aabe8d963186b50f0c7250edc1161715368f4592d373ba",
    ),
    (
        SIKE_P610,
        "59d9c079c7197c9969ec0946e895f642a74f2dc17414e454047b52b440ecc85c",
        "08369a50dcd77250d76795db27ed8533f44cafb960df3e864f15015867c72b9f",
    ),
    (
        SIKE_P751,
        "56bd37f589152dcb1d4e1ee0e72c88e5a4e6be302a2b07a8ec5289222a430850",
        "ded12da3077ac0f74315e7142f5d3a877fc907bc5546657f1cac9ca8986a2984",
    ),
];

#[test]
fn every_back_end_regenerates_the_official_files() {
    for &backend in Backend::ALL {
        if backend.select().is_err() {
            eprintln!("skipped: this CPU cannot run the {backend} back end");
            continue;
        }
        for (scheme, start, whole) in FILES {
            let (records, digest) =
                if backend == Backend::Emulated { (2, start) } else { (100, whole) };
            assert_eq!(
                hex::encode(Sha256::digest(rsp::file(scheme, records))),
                digest,
                "{scheme}, {backend}"
            );
            assert_eq!(Backend::last_run(), Some(backend));
        }
    }
}
