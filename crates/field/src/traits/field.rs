//! What every formula is written against: sums, and rounds of independent products.

use core::ops::BitXor;

/// A finite field, as a value: a proof of CPU support, a modulus, or a reference to a recorder.
///
/// No method branches on an element or a mask, or derives an address from one.
///
/// Sums and differences may be left unreduced. A product, a constant or a decoded value has *weight* 1,
/// and the weight of a sum is the sum of its terms' weights. [`crate::audit::Bounds`] checks that no
/// factor in a formula is heavier than some back end allows.
pub trait Field: Copy {
    /// One element, or one for each of several independent operations.
    type Elem: Clone;
    /// One secret bit for each operation. It never converts to `bool`.
    type Mask: Copy + BitXor<Output = Self::Mask>;
    /// This field inside [`fused`](Self::fused).
    type Fused: Field<Elem = Self::Elem, Mask = Self::Mask>;

    /// How many products of one round are computed at once.
    const WIDTH: usize = 1;

    /// A small public integer.
    fn constant(self, value: u32) -> Self::Elem;

    /// `a + b`.
    fn add(self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;

    /// `a - b`.
    fn sub(self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;

    /// Products that do not depend on each other.
    fn round<const N: usize>(self, terms: [Term<'_, Self::Elem>; N]) -> [Self::Elem; N];

    /// `1 / a`, or zero if `a` is zero.
    fn invert(self, a: &Self::Elem) -> Self::Elem;

    /// Exchanges `a` and `b` where `mask` is set.
    fn swap(self, mask: Self::Mask, a: &mut Self::Elem, b: &mut Self::Elem);

    /// One round of `N * K` products, which is how [`crate::Lockstep`] merges `K` rounds.
    #[inline(always)]
    fn grid<const N: usize, const K: usize>(
        self,
        terms: [[Term<'_, Self::Elem>; K]; N],
    ) -> [[Self::Elem; K]; N] {
        terms.map(|row| self.round(row))
    }

    /// Runs `work` as one function, compiled for this back end's instruction set, so that values stay
    /// in registers from round to round. It changes speed only. Wrap hot loops in it, and mark the
    /// closure and the formulas that it calls `#[inline(always)]`.
    fn fused<R>(self, work: impl FnOnce(Self::Fused) -> R) -> R;

    /// `a * b`, as a round of its own.
    #[inline(always)]
    fn mul(self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        let [product] = self.round([Term::Mul(a, b)]);
        product
    }

    /// `a^2`, as a round of its own.
    #[inline(always)]
    fn square(self, a: &Self::Elem) -> Self::Elem {
        let [square] = self.round([Term::Square(a)]);
        square
    }

    /// `-a`.
    #[inline(always)]
    fn neg(self, a: &Self::Elem) -> Self::Elem {
        self.sub(&self.constant(0), a)
    }

    /// The same value with weight 1. It costs a product.
    #[inline(always)]
    fn reduce(self, a: &Self::Elem) -> Self::Elem {
        self.mul(a, &self.constant(1))
    }

    /// Sets `a` to `b` where `mask` is set.
    #[inline(always)]
    fn assign(self, mask: Self::Mask, a: &mut Self::Elem, b: &Self::Elem) {
        self.swap(mask, a, &mut b.clone());
    }

    /// `[a + b, a - b]`.
    #[inline(always)]
    fn sum_diff(self, a: &Self::Elem, b: &Self::Elem) -> [Self::Elem; 2] {
        [self.add(a, b), self.sub(a, b)]
    }
}

/// One product of a round.
#[derive(Debug)]
pub enum Term<'a, E> {
    /// `a * b`.
    Mul(&'a E, &'a E),
    /// `a^2`.
    Square(&'a E),
}

impl<'a, E> Term<'a, E> {
    /// The two factors.
    #[inline(always)]
    pub fn factors(self) -> [&'a E; 2] {
        match self {
            Self::Mul(a, b) => [a, b],
            Self::Square(a) => [a, a],
        }
    }

    /// The first and the second factors of up to four terms. Idle places repeat the first term.
    #[inline(always)]
    pub(crate) fn padded(terms: &[Self]) -> [[&'a E; 4]; 2] {
        let [mut x, mut y] = [[terms[0].factors()[0]; 4], [terms[0].factors()[1]; 4]];
        for (i, term) in terms.iter().enumerate() {
            [x[i], y[i]] = term.factors();
        }
        [x, y]
    }
}

impl<E> Clone for Term<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Term<'_, E> {}

/// The items of [`Field`] for an implementation that gains nothing from fusing.
#[macro_export]
macro_rules! unfused {
    () => {
        type Fused = Self;

        #[inline(always)]
        fn fused<R>(self, work: impl FnOnce(Self) -> R) -> R {
            work(self)
        }
    };
}
