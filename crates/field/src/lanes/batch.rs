//! Fp2 for eight independent operations, one in each lane.

use core::marker::PhantomData;

use super::convert::{self, Parts};
use super::montgomery::{Limbs, Wide, lift, montgomery, multiplicand, multiply};
use super::{Lanes, Vector};
use crate::integer::spread;
use crate::place::{Filled, OneByOne, Place};
use crate::{Array, Backend, Codec, Field, Layout, MAX_LANES, Modulus, Term};

#[derive(Clone, Copy)]
pub(crate) struct Batch<M, S>(S, PhantomData<M>);

/// The real parts, then the imaginary parts.
type Elem<M> = [Limbs<M>; 2];

impl<M: Modulus, S: Lanes> Batch<M, S> {
    pub(crate) fn new(lanes: S) -> Self {
        Self(lanes, PhantomData)
    }

    /// `(addend + x y) / R`, where `x` and `y` give the limbs of sums of up to two coordinates. Each is
    /// a kernel of its own, because in a longer one the compiler copies operands to the stack.
    #[inline(always)]
    fn reduce<'a>(
        self,
        place: Place<'a, Limbs<M>>,
        addend: Option<&Wide<M>>,
        x: impl Fn(usize) -> Vector,
        y: impl Fn(usize) -> Vector,
    ) -> Filled<'a> {
        let s = self.0;
        kernel!(s, {
            let y = multiplicand::<M>(s, 2, y);
            place.put(montgomery::<M, 1>(s, addend, inlined!(|i| [lift::<M>(s, x(i), i, 2)]), [&y]))
        })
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

impl<M: Modulus, S: Lanes> OneByOne for Batch<M, S> {
    /// Gauss's three products: with k = (a + b) c, (a + bi)(c + di) = k - b (c + d) + (k + a (d - c)) i.
    #[inline(always)]
    fn product<'a>(
        self,
        place: Place<'a, Elem<M>>,
        [a, b]: &Elem<M>,
        [c, d]: &Elem<M>,
    ) -> Filled<'a> {
        let s = self.0;
        let k = &kernel!(s, {
            let y = multiplicand::<M>(s, 1, inlined!(|i| c[i]));
            multiply::<M>(s, inlined!(|i| lift::<M>(s, s.add(a[i], b[i]), i, 2)), &y)
        });
        place.each(|part, place| match part {
            0 => self.reduce(
                place,
                Some(k),
                inlined!(|i| s.sub(Vector::ZERO, b[i])),
                inlined!(|i| s.add(c[i], d[i])),
            ),
            _ => self.reduce(place, Some(k), inlined!(|i| a[i]), inlined!(|i| s.sub(d[i], c[i]))),
        })
    }

    /// (a + bi)^2 = (a - b)(a + b) + 2ab i.
    #[inline(always)]
    fn squared<'a>(self, place: Place<'a, Elem<M>>, [a, b]: &Elem<M>) -> Filled<'a> {
        let s = self.0;
        place.each(|part, place| match part {
            0 => self.reduce(
                place,
                None,
                inlined!(|i| s.sub(a[i], b[i])),
                inlined!(|i| s.add(a[i], b[i])),
            ),
            _ => self.reduce(place, None, inlined!(|i| s.add(a[i], a[i])), inlined!(|i| b[i])),
        })
    }
}

impl<M: Modulus, S: Lanes> Field for Batch<M, S> {
    type Elem = Elem<M>;
    type Mask = Vector;
    crate::unfused!();

    fn constant(self, value: u32) -> Elem<M> {
        let parts = convert::constant::<M>(value);
        Self::from_lanes(|_| parts)
    }

    fn add(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        let s = self.0;
        kernel!(s, [s.add_all(&a[0], &b[0]), s.add_all(&a[1], &b[1])])
    }

    fn sub(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        let s = self.0;
        kernel!(s, [s.sub_all(&a[0], &b[0]), s.sub_all(&a[1], &b[1])])
    }

    fn sum_diff(self, [a, b]: &Elem<M>, [c, d]: &Elem<M>) -> [Elem<M>; 2] {
        let s = self.0;
        kernel!(s, [[s.add_all(a, c), s.add_all(b, d)], [s.sub_all(a, c), s.sub_all(b, d)]])
    }

    #[inline(always)]
    fn round<const N: usize>(self, terms: [Term<'_, Elem<M>>; N]) -> [Elem<M>; N] {
        self.one_by_one(&terms)
    }

    fn invert(self, a: &Elem<M>) -> Elem<M> {
        let inverses: [_; MAX_LANES] =
            convert::invert::<M, _>(&core::array::from_fn(|lane| Self::lane(a, lane)));
        Self::from_lanes(|lane| inverses[lane])
    }

    fn swap(self, mask: Vector, a: &mut Elem<M>, b: &mut Elem<M>) {
        let s = self.0;
        kernel!(s, {
            s.swap_all(mask, &mut a[0], &mut b[0]);
            s.swap_all(mask, &mut a[1], &mut b[1]);
        });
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
        kernel!(s, {
            let mut elem = [Limbs::<M>::splat(Vector::ZERO); 2];
            for (i, &digit) in digits[..2 * M::LIMBS.len].iter().enumerate() {
                elem[i % 2][i / 2] = s.splat(digit);
            }
            elem
        })
    }
}
