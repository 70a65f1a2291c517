//! Multiples of a point in arithmetic progression. They come in pairs, which fill wide rounds.

use isokex_field::{Field, Lockstep};

use crate::{Curve, Point};

/// An endless run of multiples. From the first one at infinity on, they are meaningless.
pub(crate) struct Multiples<F: Field> {
    f: F,
    /// Four consecutive terms.
    terms: [Point<F::Elem>; 4],
    /// The distance between a term and the next but one.
    stride: Point<F::Elem>,
    next: usize,
}

impl<F: Field> Multiples<F> {
    /// P, [2]P, [3]P, ...
    pub(crate) fn all(f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>) -> Self {
        let [twice, thrice, four_times] = Self::small(f, curve, p);
        Self { f, terms: [p.clone(), twice.clone(), thrice, four_times], stride: twice, next: 0 }
    }

    /// P, [3]P, [5]P, ...
    pub(crate) fn odd(f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>) -> Self {
        let [_, thrice, stride] = Self::small(f, curve, p);
        Self { f, terms: [thrice.clone(), p.clone(), p.clone(), thrice], stride, next: 2 }
    }

    #[inline(never)]
    pub(crate) fn next(&mut self) -> &Point<F::Elem> {
        if self.next == self.terms.len() {
            let [a, b, c, d] = &mut self.terms;
            let strides = &Point::join([&self.stride; 2]);
            [*a, *b] =
                Point::join([c, d]).add(Lockstep(self.f), strides, &Point::join([a, b])).split();
            self.terms.rotate_left(2);
            self.next = 2;
        }
        self.next += 1;
        &self.terms[self.next - 1]
    }

    /// [2]P, [3]P and [4]P.
    #[inline(never)]
    fn small(f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>) -> [Point<F::Elem>; 3] {
        let twice = curve.double(f, p);
        let (thrice, four_times) = (twice.add(f, p, p), curve.double(f, &twice));
        [twice, thrice, four_times]
    }
}
