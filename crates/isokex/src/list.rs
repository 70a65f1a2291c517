//! The one list of this crate's schemes.

use crate::Status::{Classical, Unbroken};
use crate::hrss::Hrss;
use crate::primitive::Definition;
use crate::primitive::Primitive::{Action, Kem};
use crate::x25519::X25519;
use crate::{Scheme, kem};

/// Each row gives a constant of [`Scheme`]. After `=>` come a type for the `kem` traits and the
/// length of a public key.
macro_rules! schemes {
    ($(
        $constant:ident = $name:literal, $status:expr, $primitive:expr, $purpose:literal
        $(=> $marker:ident: $public_len:ident)?;
    )*) => {
        impl Scheme {
            $(
                #[doc = concat!("`", $name, "`: ", $purpose, ".")]
                pub const $constant: Self = Self::new(&Definition {
                    name: $name,
                    status: $status,
                    purpose: $purpose,
                    primitive: $primitive,
                });
            )*

            /// Every scheme of this crate, the default first. None of them is broken.
            pub const ALL: &'static [Self] = &[$(Self::$constant),*];
        }

        pub(crate) mod markers {
            use super::{Scheme, kem};

            $($(kem::scheme_type!($marker, $constant, $public_len);)?)*
        }

        #[test]
        fn every_kem_type_matches_its_scheme() {
            $($(kem::tests::round_trip::<markers::$marker>();)?)*
        }
    };
}

schemes! {
    X25519 = "x25519", Classical, Action(&X25519), "the Diffie-Hellman function of RFC 7748"
        => X25519: U32;
    HRSS = "hrss", Unbroken, Kem(&Hrss), "the lattice KEM of the TLS group CECPQ2";
}
