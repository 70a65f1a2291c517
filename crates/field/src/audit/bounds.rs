//! The bound tracker: follows the worst case of every unreduced value through a formula.

use subtle::Choice;

use crate::{
    Backend, Codec, Field, Layout, MAX_TERMS, Modulus, PrimeField, QuadraticField, Term, lanes,
    words,
};

/// A field that panics when a formula could overflow on some back end, whatever its inputs.
#[derive(Clone, Copy, Debug)]
pub struct Bounds(pub Limits);

/// The greatest weights that the back ends accept for one field.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For a factor in words, or `None` if every value there is fully reduced.
    pub words: Option<u64>,
    /// For a subtrahend in words, where `words` is set.
    pub subtrahend: u64,
    /// For a factor in signed limbs.
    pub limbs: u64,
}

impl Limits {
    /// The limits of the integers modulo `M`.
    pub fn of_fp<M: Modulus>() -> Self {
        Self::new::<M>(lanes::max_weight_in_rows::<M>())
    }

    /// The limits of their quadratic extension.
    pub fn of_fp2<M: Modulus>() -> Self {
        Self::new::<M>(lanes::max_weight::<M>())
    }

    /// The limits of Fp2 for 2^127 - 1.
    pub fn of_mersenne() -> Self {
        Self { words: None, subtrahend: 0, limbs: crate::mersenne::MAX_WEIGHT }
    }

    fn new<M: Modulus>(limbs: u64) -> Self {
        Self { words: words::max_weight::<M>(), subtrahend: words::MAX_SUBTRAHEND, limbs }
    }
}

/// A bound on the size of a value in each representation, in units of the largest product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    words: u64,
    limbs: u64,
}

const REDUCED: Weight = Weight { words: 1, limbs: 1 };

impl Bounds {
    /// Multiplication, inversion and encoding all accept the same weights.
    #[track_caller]
    fn reduce(self, a: &Weight) -> Weight {
        let Self(limits) = self;
        let fits = limits.words.is_none_or(|limit| a.words <= limit) && a.limbs <= limits.limbs;
        assert!(fits, "a factor of {a:?} exceeds {limits:?}");
        REDUCED
    }
}

impl Field for Bounds {
    type Elem = Weight;
    type Mask = u8;
    crate::unfused!();

    fn constant(self, _value: u32) -> Weight {
        REDUCED
    }

    fn add(self, a: &Weight, b: &Weight) -> Weight {
        Weight { words: a.words + b.words, limbs: a.limbs + b.limbs }
    }

    #[track_caller]
    fn sub(self, a: &Weight, b: &Weight) -> Weight {
        let Self(limits) = self;
        let fits = limits.words.is_none() || b.words <= limits.subtrahend;
        assert!(fits, "a subtrahend of {b:?} exceeds {limits:?}");
        Weight { words: a.words.max(limits.subtrahend), limbs: a.limbs + b.limbs }
    }

    #[track_caller]
    fn round<const N: usize>(self, terms: [Term<'_, Weight>; N]) -> [Weight; N] {
        for factor in terms.into_iter().flat_map(Term::factors) {
            self.reduce(factor);
        }
        [REDUCED; N]
    }

    fn invert(self, a: &Weight) -> Weight {
        self.reduce(a)
    }

    fn swap(self, _mask: u8, a: &mut Weight, b: &mut Weight) {
        *a = Weight { words: a.words.max(b.words), limbs: a.limbs.max(b.limbs) };
        *b = *a;
    }
}

impl Codec for Bounds {
    const LAYOUT: Layout = Layout::Words;
    const BACKEND: Option<Backend> = None;

    fn decode<'a>(self, _bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Weight {
        REDUCED
    }

    fn encode(self, a: &Weight, _lane: usize, _bytes: &mut [u8]) {
        self.reduce(a);
    }

    fn mask(self, bits: u8) -> u8 {
        bits
    }

    fn load(self, _digits: &[u64]) -> Weight {
        REDUCED
    }
}

impl PrimeField for Bounds {
    #[track_caller]
    fn sums<'a>(
        self,
        results: &mut [Weight],
        count: usize,
        terms: impl Fn(usize, usize) -> Option<[&'a Weight; 2]>,
    ) {
        assert!(count <= MAX_TERMS);
        for (i, result) in results.iter_mut().enumerate() {
            for [a, b] in (0..count).filter_map(|t| terms(i, t)) {
                assert!(*b == REDUCED, "the second factor of a sum has {b:?}");
                *result = self.mul(a, b);
            }
        }
    }

    #[track_caller]
    fn products<'a>(self, results: &mut [Weight], factors: impl Fn(usize) -> [&'a Weight; 2]) {
        for (i, result) in results.iter_mut().enumerate() {
            *result = self.mul(factors(i)[0], factors(i)[1]);
        }
    }

    #[track_caller]
    fn is_zero(self, a: &Weight) -> Choice {
        assert_eq!(*a, REDUCED);
        Choice::from(0)
    }

    fn is_square(self, a: &Weight) -> Choice {
        self.reduce(a);
        Choice::from(0)
    }
}

impl QuadraticField for Bounds {
    #[track_caller]
    fn conjugate(self, a: &Weight) -> Weight {
        self.reduce(a)
    }

    #[track_caller]
    fn part_is_square(self, a: &Weight, _part: usize) -> Choice {
        self.reduce(a);
        Choice::from(1)
    }

    #[track_caller]
    fn sqrt(self, a: &Weight) -> Weight {
        assert_eq!(*a, REDUCED);
        REDUCED
    }
}

impl crate::MersenneField for Bounds {
    fn conjugate(self, a: &Weight) -> Weight {
        *a
    }
}
