//! Fp2 for eight independent operations, one in each lane.

use core::marker::PhantomData;

use super::convert::{self, Parts};
use super::montgomery::{Limbs, Wide, carried, lift, montgomery, multiply};
use super::{Lanes, Vector};
use crate::integer::spread;
use crate::{Array, Backend, Codec, Field, Layout, MAX_LANES, Modulus, Term};

#[derive(Clone, Copy)]
pub(crate) struct Batch<M, S>(S, PhantomData<M>);

/// The real parts, then the imaginary parts.
type Elem<M> = [Limbs<M>; 2];

const KEEP: Vector = Vector::ZERO;
const NEGATE: Vector = Vector([u64::MAX; 8]);

impl<M: Modulus, S: Lanes> Batch<M, S> {
    pub(crate) fn new(lanes: S) -> Self {
        Self(lanes, PhantomData)
    }

    /// Gauss's three products: with k = (a + b) c, (a + bi)(c + di) = k - b (c + d) + (k + a (d - c)) i.
    fn product(self, [a, b]: &Elem<M>, [c, d]: &Elem<M>) -> Elem<M> {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || {
                let x = lift::<M>(s, &s.add_all(a, b), 2, KEEP);
                let k: Wide<M> = multiply::<M>(s, &x, &carried(s, &lift::<M>(s, c, 1, KEEP)));
                let y = carried(s, &lift::<M>(s, &s.add_all(c, d), 2, KEEP));
                let real = montgomery::<M, 1>(s, Some(&k), [&lift::<M>(s, b, 1, NEGATE)], [&y]);
                let y = carried(s, &lift::<M>(s, &s.sub_all(d, c), 2, KEEP));
                [real, montgomery::<M, 1>(s, Some(&k), [&lift::<M>(s, a, 1, KEEP)], [&y])]
            },
        )
    }

    /// (a + bi)^2 = (a - b)(a + b) + 2ab i.
    fn squared(self, [a, b]: &Elem<M>) -> Elem<M> {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || {
                let y = carried(s, &lift::<M>(s, &s.add_all(a, b), 2, KEEP));
                let x = lift::<M>(s, &s.sub_all(a, b), 2, KEEP);
                let real = montgomery::<M, 1>(s, None, [&x], [&y]);
                let y = carried(s, &lift::<M>(s, b, 1, KEEP));
                let x = lift::<M>(s, &s.add_all(a, a), 2, KEEP);
                [real, montgomery::<M, 1>(s, None, [&x], [&y])]
            },
        )
    }

    fn from_lanes(parts_of_lane: impl Fn(usize) -> Parts<M>) -> Elem<M> {
        let mut elem = [Limbs::<M>::splat(Vector::ZERO); 2];
        for lane in 0..MAX_LANES {
            for (vectors, limbs) in elem.iter_mut().zip(parts_of_lane(lane)) {
                for i in 0..M::LIMBS.len {
                    vectors[i].0[lane] = limbs[i];
                }
            }
        }
        elem
    }

    fn lane(a: &Elem<M>, lane: usize) -> Parts<M> {
        let mut parts = [M::Limbs::splat(0); 2];
        for (limbs, vectors) in parts.iter_mut().zip(a) {
            for i in 0..M::LIMBS.len {
                limbs[i] = vectors[i].0[lane];
            }
        }
        parts
    }
}

impl<M: Modulus, S: Lanes> Field for Batch<M, S> {
    type Elem = Elem<M>;
    type Mask = Vector;

    fn constant(self, value: u32) -> Elem<M> {
        let parts = convert::constant::<M>(value);
        Self::from_lanes(|_| parts)
    }

    fn add(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || [s.add_all(&a[0], &b[0]), s.add_all(&a[1], &b[1])],
        )
    }

    fn sub(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || [s.sub_all(&a[0], &b[0]), s.sub_all(&a[1], &b[1])],
        )
    }

    #[inline(always)]
    fn round<const N: usize>(self, terms: [Term<'_, Elem<M>>; N]) -> [Elem<M>; N] {
        crate::field::one_by_one(terms, |a, b| self.product(a, b), |a| self.squared(a))
    }

    fn invert(self, a: &Elem<M>) -> Elem<M> {
        Self::from_lanes(|lane| convert::invert::<M>(&Self::lane(a, lane)))
    }

    fn swap(self, mask: Vector, a: &mut Elem<M>, b: &mut Elem<M>) {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || {
                s.swap_all(mask, &mut a[0], &mut b[0]);
                s.swap_all(mask, &mut a[1], &mut b[1]);
            },
        );
    }
}

impl<M: Modulus, S: Lanes> Codec for Batch<M, S> {
    const LAYOUT: Layout = Layout::Batch;
    const BACKEND: Option<Backend> = Some(S::BACKEND);

    fn decode<'a>(self, bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Elem<M> {
        Self::from_lanes(|lane| convert::decode::<M>(bytes_of_lane(lane)))
    }

    fn encode(self, a: &Elem<M>, lane: usize, bytes: &mut [u8]) {
        convert::encode::<M>(&Self::lane(a, lane), bytes);
    }

    fn mask(self, bits: u8) -> Vector {
        Vector(core::array::from_fn(|lane| spread((bits >> lane).into())))
    }

    fn load(self, digits: &[u64]) -> Elem<M> {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            || {
                let mut elem = [Limbs::<M>::splat(Vector::ZERO); 2];
                for (i, &digit) in digits[..2 * M::LIMBS.len].iter().enumerate() {
                    elem[i % 2][i / 2] = s.splat(digit);
                }
                elem
            },
        )
    }
}
