//! Fp2 for p = 2^127 - 1, where a reduction is a shift and an addition.

#[cfg(target_arch = "x86_64")]
mod adx;
mod limbs;
mod single;
mod words;

pub(crate) use limbs::Mersenne;
pub(crate) use single::MersenneSingle;
pub(crate) use words::{Folding, MersenneWords};

use crate::{Codec, Layout};

/// The greatest weight of a factor in limbs. Words are always reduced.
const MAX_WEIGHT: u64 = 8;

/// Fp2 for p = 2^127 - 1, with the maps that its Frobenius gives.
///
/// A coordinate is encoded in 16 bytes, whose top bit is ignored.
pub trait MersenneField: Codec<Fused: Codec> {
    /// `a^p`.
    fn conjugate(self, a: &Self::Elem) -> Self::Elem;

    /// `[a^((p + 1)/2), 1/b]`. Each is a chain of 126 squarings, and on words they run side by side.
    fn half_power_and_inverse(self, a: &Self::Elem, b: &Self::Elem) -> [Self::Elem; 2] {
        let mut power = a.clone();
        self.fused(
            #[inline(always)]
            |f| {
                for _ in 0..126 {
                    power = crate::Field::square(f, &power);
                }
            },
        );
        [power, self.invert(b)]
    }
}

/// The digits that [`Codec::load`] takes for an encoded public element. It also reads, and ignores, the
/// two digits after them.
pub fn store_mersenne(layout: Layout, encoded: &[u8]) -> impl Iterator<Item = u64> {
    let coordinates = words::decode(encoded);
    let (width, len) = match layout {
        Layout::Words => (64, 2),
        Layout::Packed | Layout::Batch => (limbs::WIDTH, 3),
    };
    (0..2 * len).map(move |i| {
        (coordinates[i as usize % 2] >> (width * (i / 2))) as u64 & u64::MAX >> (64 - width)
    })
}

/// Evaluates an expression on words, for the lanes' serial work.
macro_rules! on_fastest_words {
    (|$f:ident| $body:expr) => {
        'done: {
            #[cfg(target_arch = "x86_64")]
            if let Some($f) = crate::words::Adx::detect().map(crate::mersenne::MersenneWords) {
                break 'done $body;
            }
            let $f = crate::mersenne::MersenneWords(crate::words::Portable);
            break 'done $body;
        }
    };
}
use on_fastest_words;
