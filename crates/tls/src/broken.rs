//! **Broken** groups, for study only: SIDH and SIKE fell in 2022, so these protect no more than
//! X25519 does.

use isokex_broken::schemes::{SIDH_P751_2017, SIKE_P434_BORINGSSL};

use crate::group::{Group, hybrids};

hybrids! {
    /// Every broken group.
    GROUPS = [];
    /// Broken: X25519 with BoringSSL's SIKEp434, as Chrome and Cloudflare ran it in 2019.
    CECPQ2B = "cecpq2b", 0xfe32, SIKE_P434_BORINGSSL;
    /// Broken: X25519 with SIDH over p751, as Cloudflare ran it in 2017.
    X25519_SIDHP751 = "x25519-sidhp751", 0xfe24, SIDH_P751_2017;
}
