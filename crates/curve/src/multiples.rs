//! Multiples of a point in arithmetic progression. They come in pairs, which fill wide rounds.

use isokex_field::{Field, Lockstep};

use crate::ladder::double_and_add;
use crate::{Curve, Point};

/// An endless run of multiples. From the first one at infinity on, they are meaningless.
pub(crate) struct Multiples<F: Field> {
    f: F,
    /// Two pairs of consecutive terms.
    pairs: [Point<[F::Elem; 2]>; 2],
    /// The distance between a term and the next but one, twice.
    strides: Point<[F::Elem; 2]>,
    /// The terms taken so far, counted from the first pair.
    taken: usize,
}

impl<F: Field> Multiples<F> {
    /// P, [3]P, [5]P, ...
    pub(crate) fn odd(f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>) -> Self {
        Self::odd_from(f, p, &Self::third_and_fourth(f, curve, p, &curve.double(f, p)))
    }

    /// Those, and [2]P, [4]P, [6]P, ...
    pub(crate) fn odd_and_even(f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>) -> [Self; 2] {
        let second = &curve.double(f, p);
        let small @ [_, fourth] = &Self::third_and_fourth(f, curve, p, second);
        let [sixth, eighth] = &Self::third_and_fourth(f, curve, second, fourth);
        let pairs = [Point::join([second, fourth]), Point::join([sixth, eighth])];
        let even = Self { f, pairs, strides: Point::join([fourth; 2]), taken: 0 };
        [Self::odd_from(f, p, small), even]
    }

    /// The next term.
    #[inline(never)]
    pub(crate) fn next(&mut self) -> Point<F::Elem> {
        let (turn, place) = (self.taken / 2, self.taken % 2);
        self.taken += 1;
        if turn >= 2 && place == 0 {
            let [first, second] = &mut self.pairs;
            let (old, last) = if turn % 2 == 0 { (first, second) } else { (second, first) };
            Lockstep(self.f).fused(
                #[inline(always)]
                |g| *old = last.add(g, &self.strides, old),
            );
        }
        let Point { x, z } = &self.pairs[turn % 2];
        Point { x: x[place].clone(), z: z[place].clone() }
    }

    /// The run passes through -3 and -1, which on the x-line are 3 and 1.
    fn odd_from(f: F, p: &Point<F::Elem>, [third, fourth]: &[Point<F::Elem>; 2]) -> Self {
        let pairs = [Point::join([third, p]), Point::join([p, third])];
        Self { f, pairs, strides: Point::join([fourth; 2]), taken: 2 }
    }

    #[inline(never)]
    fn third_and_fourth(
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
        second: &Point<F::Elem>,
    ) -> [Point<F::Elem>; 2] {
        let [mut third, mut fourth] = [p.clone(), second.clone()];
        double_and_add(f, &curve.a24_plus, Some(&curve.four_c), &mut fourth, &mut third, p);
        [third, fourth]
    }
}
