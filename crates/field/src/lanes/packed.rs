//! Fp2 for a single operation, whose rounds are packed into the lanes.
//!
//! An element is its limbs as (real, imaginary) pairs, four pairs to a vector. A kernel turns the
//! factors of a round so that each lane holds one coordinate, multiplies, and turns the results back.

use core::marker::PhantomData;

use super::convert::{self, Parts};
use super::montgomery::{Limbs, carried, lift, montgomery};
use super::{Lanes, Vector};
use crate::integer::spread;
use crate::words::Mask;
use crate::{Array, Backend, Codec, Field, Layout, Modulus, Term};

#[derive(Clone, Copy)]
pub(crate) struct Packed<M, S>(S, PhantomData<M>);

type Elem<M> = <M as Modulus>::Quads<Vector>;

/// The kernel for up to four terms of a round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PackedKernel {
    /// Two lanes for each product, and two terms in each lane.
    FourProducts,
    /// Two lanes for each square, and one term in each lane.
    FourSquares,
    /// Four lanes for each product, and one term in each lane.
    TwoProducts,
}

impl PackedKernel {
    #[inline(always)]
    pub(crate) fn of<E>(terms: &[Term<'_, E>]) -> Self {
        if terms.len() <= 2 {
            return Self::TwoProducts;
        }
        for term in terms {
            if let Term::Mul(..) = term {
                return Self::FourProducts;
            }
        }
        Self::FourSquares
    }
}

const KEEP: Vector = Vector::ZERO;
const REALS: [u64; 8] = [0, 0, 2, 2, 4, 4, 6, 6];
const IMAGINARIES: [u64; 8] = [1, 1, 3, 3, 5, 5, 7, 7];
const EXCHANGED: [u64; 8] = [1, 0, 3, 2, 5, 4, 7, 6];

impl<M: Modulus, S: Lanes> Packed<M, S> {
    pub(crate) fn new(lanes: S) -> Self {
        Self(lanes, PhantomData)
    }

    /// Computes `terms` into `products`, four at a time.
    #[inline(always)]
    fn fill(self, terms: &[Term<'_, Elem<M>>], products: &mut [Elem<M>]) {
        for (terms, products) in terms.chunks(4).zip(products.chunks_mut(4)) {
            // Idle lanes repeat the first term.
            let [mut x, mut y] = [[terms[0].factors()[0]; 4], [terms[0].factors()[1]; 4]];
            for (i, term) in terms.iter().enumerate() {
                [x[i], y[i]] = term.factors();
            }
            let count = terms.len();
            match PackedKernel::of(terms) {
                PackedKernel::FourProducts => {
                    products.copy_from_slice(&self.four_products(x, y)[..count])
                }
                PackedKernel::FourSquares => {
                    products.copy_from_slice(&self.four_squares(x)[..count])
                }
                PackedKernel::TwoProducts => {
                    products
                        .copy_from_slice(&self.two_products([x[0], x[1]], [y[0], y[1]])[..count]);
                }
            }
        }
    }

    /// (a + bi)(c + di) is (a, a) (c, d) + (-b, b) (d, c), lane by lane.
    #[inline(always)]
    fn four_products(self, x: [&Elem<M>; 4], y: [&Elem<M>; 4]) -> [Elem<M>; 4] {
        const EVEN_LANES: Vector = Vector([!0, 0, !0, 0, !0, 0, !0, 0]);
        let s = self.0;
        s.kernel(
            #[inline(always)]
            move || {
                let y = carried(s, &lift::<M>(s, &self.gather(y), 1, KEEP));
                let x = self.gather(x);
                let reals = lift::<M>(s, &self.pick(&x, REALS), 1, KEEP);
                let imaginaries = lift::<M>(s, &self.pick(&x, IMAGINARIES), 1, EVEN_LANES);
                let exchanged = self.pick(&y, EXCHANGED);
                self.scatter(&montgomery::<M, 2>(s, None, [&reals, &imaginaries], [&y, &exchanged]))
            },
        )
    }

    /// (a + bi)^2 is (a - b, b) (a + b, 2a), lane by lane.
    #[inline(always)]
    fn four_squares(self, x: [&Elem<M>; 4]) -> [Elem<M>; 4] {
        let s = self.0;
        s.kernel(
            #[inline(always)]
            move || {
                let x = self.gather(x);
                let sums = s.add_all(&self.pick(&x, REALS), &self.pick(&x, EXCHANGED));
                let differences = s.sub_all(&x, &self.pick(&x, [1, 8, 3, 8, 5, 8, 7, 8]));
                let y = carried(s, &lift::<M>(s, &sums, 2, KEEP));
                let x = lift::<M>(s, &differences, 2, KEEP);
                self.scatter(&montgomery::<M, 1>(s, None, [&x], [&y]))
            },
        )
    }

    /// The four lanes of (a + bi)(c + di) hold ac, bd, ad and -bc. Subtracting neighbours, each in
    /// [0, 2p), gives coordinates of weight 1.
    #[inline(always)]
    fn two_products(self, x: [&Elem<M>; 2], y: [&Elem<M>; 2]) -> [Elem<M>; 2] {
        const FOURTH_LANES: Vector = Vector([0, 0, 0, !0, 0, 0, 0, !0]);
        let s = self.0;
        s.kernel(
            #[inline(always)]
            move || {
                let y = carried(s, &lift::<M>(s, &self.gather_two(y, [0, 1, 1, 0]), 1, KEEP));
                let x = lift::<M>(s, &self.gather_two(x, [0, 1, 0, 1]), 1, FOURTH_LANES);
                let lanes = montgomery::<M, 1>(s, None, [&x], [&y]);
                let mut products = [Elem::<M>::splat(Vector::ZERO); 2];
                for quad in 0..Elem::<M>::LEN {
                    let [l0, l1, l2, l3] = Self::quad_of(&lanes, quad);
                    let (low, high) =
                        (self.subtract_neighbours(l0, l1), self.subtract_neighbours(l2, l3));
                    products[0][quad] = s.shuffle(low, high, [0, 1, 2, 3, 8, 9, 10, 11]);
                    products[1][quad] = s.shuffle(low, high, [4, 5, 6, 7, 12, 13, 14, 15]);
                }
                products
            },
        )
    }

    /// From two limbs of `two_products`: their coordinates of the first product, then of the second.
    #[inline(always)]
    fn subtract_neighbours(self, a: Vector, b: Vector) -> Vector {
        let s = self.0;
        s.sub(
            s.shuffle(a, b, [0, 2, 8, 10, 4, 6, 12, 14]),
            s.shuffle(a, b, [1, 3, 9, 11, 5, 7, 13, 15]),
        )
    }

    /// Gives each of two elements four lanes, which hold the given coordinates.
    #[inline(always)]
    fn gather_two(self, [first, second]: [&Elem<M>; 2], coordinates: [u64; 4]) -> Limbs<M> {
        let mut limbs = Limbs::<M>::splat(Vector::ZERO);
        for i in 0..M::LIMBS.len {
            let mut picks = [2 * (i as u64 % 4); 8];
            for (lane, pick) in picks.iter_mut().enumerate() {
                *pick += 8 * (lane as u64 / 4) + coordinates[lane % 4];
            }
            limbs[i] = self.0.shuffle(first[i / 4], second[i / 4], picks);
        }
        limbs
    }

    /// Gives each of four elements two lanes.
    #[inline(always)]
    fn gather(self, [a, b, c, d]: [&Elem<M>; 4]) -> Limbs<M> {
        let mut limbs = Limbs::<M>::splat(Vector::ZERO);
        for quad in 0..Elem::<M>::LEN {
            let turned = self.transpose([a[quad], b[quad], c[quad], d[quad]]);
            for (k, &limb) in turned.iter().enumerate() {
                if 4 * quad + k < M::LIMBS.len {
                    limbs[4 * quad + k] = limb;
                }
            }
        }
        limbs
    }

    /// The inverse of `gather`.
    #[inline(always)]
    fn scatter(self, limbs: &Limbs<M>) -> [Elem<M>; 4] {
        let [mut a, mut b, mut c, mut d] = [Elem::<M>::splat(Vector::ZERO); 4];
        for quad in 0..Elem::<M>::LEN {
            [a[quad], b[quad], c[quad], d[quad]] = self.transpose(Self::quad_of(limbs, quad));
        }
        [a, b, c, d]
    }

    /// Four consecutive limbs. Those past the last repeat it; nothing reads them back.
    #[inline(always)]
    fn quad_of(limbs: &Limbs<M>, quad: usize) -> [Vector; 4] {
        let mut four = [Vector::ZERO; 4];
        for (k, limb) in four.iter_mut().enumerate() {
            *limb = limbs[(4 * quad + k).min(M::LIMBS.len - 1)];
        }
        four
    }

    /// Transposes a 4 by 4 matrix of lane pairs.
    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [Vector; 4]) -> [Vector; 4] {
        const LOW: [u64; 8] = [0, 1, 2, 3, 8, 9, 10, 11];
        const HIGH: [u64; 8] = [4, 5, 6, 7, 12, 13, 14, 15];
        const EVEN: [u64; 8] = [0, 1, 4, 5, 8, 9, 12, 13];
        const ODD: [u64; 8] = [2, 3, 6, 7, 10, 11, 14, 15];
        let s = self.0;
        let (ab_low, cd_low) = (s.shuffle(a, b, LOW), s.shuffle(c, d, LOW));
        let (ab_high, cd_high) = (s.shuffle(a, b, HIGH), s.shuffle(c, d, HIGH));
        [
            s.shuffle(ab_low, cd_low, EVEN),
            s.shuffle(ab_low, cd_low, ODD),
            s.shuffle(ab_high, cd_high, EVEN),
            s.shuffle(ab_high, cd_high, ODD),
        ]
    }

    /// Rearranges the lanes of every limb. Pick 8 is zero.
    #[inline(always)]
    fn pick(self, limbs: &Limbs<M>, picks: [u64; 8]) -> Limbs<M> {
        let mut picked = *limbs;
        for i in 0..M::LIMBS.len {
            picked[i] = self.0.shuffle(limbs[i], Vector::ZERO, picks);
        }
        picked
    }

    fn from_parts(parts: &Parts<M>) -> Elem<M> {
        let mut elem = Elem::<M>::splat(Vector::ZERO);
        for i in 0..2 * M::LIMBS.len {
            elem[i / 8].0[i % 8] = parts[i % 2][i / 2];
        }
        elem
    }

    fn parts(elem: &Elem<M>) -> Parts<M> {
        let mut parts = [M::Limbs::splat(0); 2];
        for i in 0..2 * M::LIMBS.len {
            parts[i % 2][i / 2] = elem[i / 8].0[i % 8];
        }
        parts
    }
}

impl<M: Modulus, S: Lanes> Field for Packed<M, S> {
    type Elem = Elem<M>;
    type Mask = Mask;

    const WIDTH: usize = 4;

    fn constant(self, value: u32) -> Elem<M> {
        Self::from_parts(&convert::constant::<M>(value))
    }

    #[inline(always)]
    fn add(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        self.0.inline(
            #[inline(always)]
            move || self.0.add_all(a, b),
        )
    }

    #[inline(always)]
    fn sub(self, a: &Elem<M>, b: &Elem<M>) -> Elem<M> {
        self.0.inline(
            #[inline(always)]
            move || self.0.sub_all(a, b),
        )
    }

    #[inline(always)]
    fn round<const N: usize>(self, terms: [Term<'_, Elem<M>>; N]) -> [Elem<M>; N] {
        let mut products = [Elem::<M>::splat(Vector::ZERO); N];
        self.fill(&terms, &mut products);
        products
    }

    #[inline(always)]
    fn grid<const N: usize, const K: usize>(
        self,
        terms: [[Term<'_, Elem<M>>; K]; N],
    ) -> [[Elem<M>; K]; N] {
        let mut products = [[Elem::<M>::splat(Vector::ZERO); K]; N];
        self.fill(terms.as_flattened(), products.as_flattened_mut());
        products
    }

    fn invert(self, a: &Elem<M>) -> Elem<M> {
        Self::from_parts(&convert::invert::<M>(&Self::parts(a)))
    }

    #[inline(always)]
    fn swap(self, mask: Mask, a: &mut Elem<M>, b: &mut Elem<M>) {
        let s = self.0;
        s.inline(
            #[inline(always)]
            move || s.swap_all(s.splat(spread(mask.0)), a, b),
        );
    }

    #[inline(always)]
    fn fused<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.kernel(work)
    }
}

impl<M: Modulus, S: Lanes> Codec for Packed<M, S> {
    const LAYOUT: Layout = Layout::Packed;
    const BACKEND: Option<Backend> = Some(S::BACKEND);

    fn decode<'a>(self, bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Elem<M> {
        Self::from_parts(&convert::decode::<M>(bytes_of_lane(0)))
    }

    fn encode(self, a: &Elem<M>, _lane: usize, bytes: &mut [u8]) {
        convert::encode::<M>(&Self::parts(a), bytes);
    }

    #[inline(always)]
    fn mask(self, bits: u8) -> Mask {
        Mask(spread(bits.into()))
    }

    #[inline(always)]
    fn load(self, digits: &[u64]) -> Elem<M> {
        let mut elem = Elem::<M>::splat(Vector::ZERO);
        for (i, &digit) in digits[..2 * M::LIMBS.len].iter().enumerate() {
            elem[i / 8].0[i % 8] = digit;
        }
        elem
    }
}
