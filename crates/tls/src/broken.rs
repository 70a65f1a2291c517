//! **Broken** groups, for study only: SIDH and SIKE fell in 2022, so these protect no more than
//! X25519 does.

use crate::group::{Group, hybrids};

hybrids! {
    /// Every broken group.
    GROUPS = [];
}
