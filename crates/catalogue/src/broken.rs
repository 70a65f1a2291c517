//! The schemes of `isokex-broken`.

use isokex::Status::Broken;
use isokex_broken::ring::Parameters;

use crate::{RingFamily, RingOnly, Schemes};

pub(crate) const SCHEMES: Schemes = Schemes {
    keyed: isokex_broken::schemes::ALL,
    rings: &[RingOnly {
        name: "sidh-p747",
        status: Broken,
        purpose: "three-party SIDH, for `isokex group` alone",
        public_len: 1128,
        secret_lens: [33, 31],
        shared_len: 188,
        scheme: || Parameters::p747().scheme(),
        merged_scheme: || Parameters::p747().merged_scheme(),
    }],
    families: &[RingFamily {
        name: "sidh-params",
        status: Broken,
        example: |parties, bits| {
            Parameters::generate(parties, bits)
                .expect("a check asks for valid sizes")
                .merged_scheme()
        },
    }],
};
