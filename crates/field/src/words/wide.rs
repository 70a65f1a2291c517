//! Double-length values, built from strips of eight words. They serve primes too long for the
//! registers, and sums of products.

use super::WordKernel;
use crate::integer::{add, below_p, from_digits};
use crate::modulus::STRIP;
use crate::{Array, Modulus};

/// A value below pR, for a prime whose length is a multiple of [`STRIP`].
pub(super) struct Wide<M: Modulus>(M::Wide);

impl<M: Modulus> Wide<M> {
    const LEN: usize = M::Words::LEN;

    #[inline(always)]
    pub(super) fn zero() -> Self {
        Self(M::Wide::splat(0))
    }

    /// Sets a zero value to `x y`.
    #[inline(always)]
    pub(super) fn set_product(&mut self, k: impl WordKernel, x: &M::Words, y: &M::Words) {
        for (i, strip) in x.as_ref().as_chunks().0.iter().enumerate() {
            self.add_fresh_strip(k, STRIP * i, strip, y.as_ref());
        }
    }

    /// Sets a zero value to `x^2`, for `x` below R/2. Each strip multiplies itself, and twice the
    /// words above it.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn set_square(&mut self, k: impl WordKernel, x: &M::Words) {
        let mut multiplier = add(x, x.as_ref()).0;
        for (i, strip) in x.as_ref().as_chunks().0.iter().enumerate() {
            let rest = &mut multiplier.as_mut()[STRIP * i..];
            rest[..STRIP].copy_from_slice(strip);
            if let Some(next) = rest.get_mut(STRIP) {
                *next &= !1;
            }
            self.add_fresh_strip(k, 2 * STRIP * i, strip, rest);
        }
    }

    /// Adds `x y` modulo pR, for factors below p.
    #[inline(always)]
    pub(super) fn add_product(&mut self, k: impl WordKernel, x: &M::Words, y: &M::Words) {
        let high = self.add_strips(|sum, i, top| {
            k.add_strip(sum, &x.as_ref().as_chunks().0[i], y.as_ref(), top)
        });
        self.0.as_mut()[Self::LEN..].copy_from_slice(below_p::<M>(&high).as_ref());
    }

    /// The value over R, below 2p.
    #[inline(always)]
    pub(super) fn reduce(&mut self, k: impl WordKernel) -> M::Words {
        self.add_strips(|sum, _, top| k.clear_strip::<M>(sum, top))
    }

    /// Adds a strip whose top words land where nothing has been written.
    #[inline(always)]
    fn add_fresh_strip(&mut self, k: impl WordKernel, offset: usize, x: &[u64; STRIP], y: &[u64]) {
        let (sum, above) = self.0.as_mut()[offset..].split_at_mut(y.len());
        k.add_strip(sum, x, y, &mut above.as_chunks_mut().0[0]);
    }

    /// Lets `strip` add at each offset in turn. Returns the high half, with the strips' tops added.
    #[inline(always)]
    fn add_strips(
        &mut self,
        mut strip: impl FnMut(&mut [u64], usize, &mut [u64; STRIP]),
    ) -> M::Words {
        let mut tops = M::Words::splat(0);
        for (i, top) in tops.as_mut().as_chunks_mut().0.iter_mut().enumerate() {
            strip(&mut self.0.as_mut()[STRIP * i..][..Self::LEN], i, top);
        }
        add(&from_digits::<M>(&self.0.as_ref()[Self::LEN..]), tops.as_ref()).0
    }
}
