//! Fp2 for eight independent operations, one in each lane.

use core::marker::PhantomData;

use super::{Lanes, Limbs, Parts, Radix, Vector, Wide};
use crate::integer::opaque;
use crate::place::{Filled, OneByOne, Place, build};
use crate::{Array, Backend, Codec, Field, Layout, MAX_LANES, Term};

#[derive(Clone, Copy)]
pub(crate) struct Batch<R, S>(S, PhantomData<R>);

/// The real parts, then the imaginary parts.
type Elem<R> = [Limbs<R>; 2];

impl<R: Radix, S: Lanes> Batch<R, S> {
    #[inline(always)]
    pub(crate) fn new(lanes: S) -> Self {
        Self(lanes, PhantomData)
    }

    /// `(addend + x y) / R`, where `x` and `y` give the limbs of sums of up to two coordinates. Each is
    /// a kernel of its own, because in a longer one the compiler copies operands to the stack.
    #[inline(always)]
    fn reduce<'a>(
        self,
        place: Place<'a, Limbs<R>>,
        addend: Option<&Wide<R>>,
        x: impl Fn(usize) -> Vector,
        y: impl Fn(usize) -> Vector,
    ) -> Filled<'a> {
        let s = self.0;
        kernel!(s, {
            let y = R::multiplicand(s, 2, y);
            place.put(R::reduce::<1>(s, addend, inlined!(|i| [R::lift(s, x(i), i, 2)]), [&y]))
        })
    }

    fn from_lanes(parts_of_lane: impl Fn(usize) -> Parts<R>) -> Elem<R> {
        let mut elem = [Limbs::<R>::splat(Vector::ZERO); 2];
        for lane in 0..MAX_LANES {
            for (vectors, limbs) in elem.iter_mut().zip(parts_of_lane(lane)) {
                for i in 0..R::LEN {
                    vectors[i].0[lane] = limbs[i];
                }
            }
        }
        elem
    }

    fn lane(a: &Elem<R>, lane: usize) -> Parts<R> {
        let mut parts = [R::Limbs::splat(0); 2];
        for (limbs, vectors) in parts.iter_mut().zip(a) {
            for i in 0..R::LEN {
                limbs[i] = vectors[i].0[lane];
            }
        }
        parts
    }
}

impl<R: Radix, S: Lanes> OneByOne for Batch<R, S> {
    /// Gauss's three products: with k = (a + b) c, (a + bi)(c + di) = k - b (c + d) + (k + a (d - c)) i.
    #[inline(always)]
    fn product<'a>(
        self,
        place: Place<'a, Elem<R>>,
        [a, b]: &Elem<R>,
        [c, d]: &Elem<R>,
    ) -> Filled<'a> {
        let s = self.0;
        let k = &kernel!(s, {
            let y = R::multiplicand(s, 1, inlined!(|i| c[i]));
            R::multiply(s, inlined!(|i| R::lift(s, s.add(a[i], b[i]), i, 2)), &y)
        });
        place.each(
            #[inline(always)]
            |part, place| match part {
                0 => self.reduce(
                    place,
                    Some(k),
                    inlined!(|i| s.sub(Vector::ZERO, b[i])),
                    inlined!(|i| s.add(c[i], d[i])),
                ),
                _ => {
                    self.reduce(place, Some(k), inlined!(|i| a[i]), inlined!(|i| s.sub(d[i], c[i])))
                }
            },
        )
    }

    /// (a + bi)^2 = (a - b)(a + b) + 2ab i.
    #[inline(always)]
    fn squared<'a>(self, place: Place<'a, Elem<R>>, [a, b]: &Elem<R>) -> Filled<'a> {
        let s = self.0;
        place.each(
            #[inline(always)]
            |part, place| match part {
                0 => self.reduce(
                    place,
                    None,
                    inlined!(|i| s.sub(a[i], b[i])),
                    inlined!(|i| s.add(a[i], b[i])),
                ),
                _ => self.reduce(place, None, inlined!(|i| s.add(a[i], a[i])), inlined!(|i| b[i])),
            },
        )
    }
}

impl<R: Radix, S: Lanes> Field for Batch<R, S> {
    type Elem = Elem<R>;
    type Mask = Vector;
    type Fused = Batch<R, R::InBatch<S>>;

    fn constant(self, value: u32) -> Elem<R> {
        let parts = R::from_words(&R::WORDS.constant(value));
        Self::from_lanes(|_| parts)
    }

    #[inline(always)]
    fn add(self, a: &Elem<R>, b: &Elem<R>) -> Elem<R> {
        let s = self.0;
        kernel!(s, [s.add_all(&a[0], &b[0]), s.add_all(&a[1], &b[1])])
    }

    #[inline(always)]
    fn sub(self, a: &Elem<R>, b: &Elem<R>) -> Elem<R> {
        let s = self.0;
        kernel!(s, [s.sub_all(&a[0], &b[0]), s.sub_all(&a[1], &b[1])])
    }

    #[inline(always)]
    fn sum_diff(self, [a, b]: &Elem<R>, [c, d]: &Elem<R>) -> [Elem<R>; 2] {
        let s = self.0;
        kernel!(s, [[s.add_all(a, c), s.add_all(b, d)], [s.sub_all(a, c), s.sub_all(b, d)]])
    }

    #[inline(always)]
    fn round<const N: usize>(self, terms: [Term<'_, Elem<R>>; N]) -> [Elem<R>; N] {
        if const { R::SHORT } {
            kernel!(self.0, {
                let (f, mut products) = (
                    Batch::<R, _>::new(self.0.inside()),
                    [[Limbs::<R>::splat(Vector::ZERO); 2]; N],
                );
                unrolled!(n in N, {
                    products[n] = build(#[inline(always)] |place| f.term(place, terms[n]));
                });
                products
            })
        } else {
            self.one_by_one(&terms)
        }
    }

    #[inline(always)]
    fn fused<T>(self, work: impl FnOnce(Self::Fused) -> T) -> T {
        R::fuse_batch(
            self.0,
            #[inline(always)]
            |lanes| work(Batch::new(lanes)),
        )
    }

    fn invert(self, a: &Elem<R>) -> Elem<R> {
        let inverses: [_; MAX_LANES] = R::invert(&core::array::from_fn(|lane| Self::lane(a, lane)));
        Self::from_lanes(|lane| inverses[lane])
    }

    #[inline(always)]
    fn swap(self, mask: Vector, a: &mut Elem<R>, b: &mut Elem<R>) {
        let s = self.0;
        kernel!(s, {
            s.swap_all(mask, &mut a[0], &mut b[0]);
            s.swap_all(mask, &mut a[1], &mut b[1]);
        });
    }
}

impl<R: Radix, S: Lanes> Codec for Batch<R, S> {
    const LAYOUT: Layout = Layout::Batch;
    const BACKEND: Option<Backend> = Some(S::BACKEND);

    fn decode<'a>(self, bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Elem<R> {
        Self::from_lanes(|lane| R::from_words(&R::WORDS.decode(|_| bytes_of_lane(lane))))
    }

    fn encode(self, a: &Elem<R>, lane: usize, bytes: &mut [u8]) {
        R::WORDS.encode(&R::to_words(&Self::lane(a, lane)).0, 0, bytes);
    }

    #[inline(always)]
    fn mask(self, bits: u8) -> Vector {
        let s = self.0;
        // A lane that holds its own bit is small and positive, so its negation has all high bits set.
        kernel!(s, {
            let own = s.and(s.splat(opaque(bits.into())), Vector([1, 2, 4, 8, 16, 32, 64, 128]));
            s.shift_right::<63>(s.sub(Vector::ZERO, own))
        })
    }

    #[inline(always)]
    fn load(self, digits: &[u64]) -> Elem<R> {
        let s = self.0;
        kernel!(s, {
            let mut elem = [Limbs::<R>::splat(Vector::ZERO); 2];
            for (i, &digit) in digits[..2 * R::LEN].iter().enumerate() {
                elem[i % 2][i / 2] = s.splat(digit);
            }
            elem
        })
    }
}
