//! Whole points on the twisted Edwards model ax^2 + y^2 = 1 + dx^2y^2, for sums of precomputed points.
//!
//! The curve By^2 = x^3 + Ax^2 + x has a = (A + 2)/B and d = (A - 2)/B, and its point (x, y) goes to
//! (x/y, (x - 1)/(x + 1)).

use isokex_field::Field;
use isokex_field::Term::Mul;

use crate::Point;

/// Extended coordinates (X : Y : Z : T), with XY = ZT.
#[derive(Clone)]
pub struct Extended<E>([E; 4]);

/// An affine point, ready to be added: y, then x, ax and dxy, which change sign with the point.
pub type Addend<E> = [E; 4];

impl<E: Clone> Extended<E> {
    /// The neutral point.
    pub fn identity<F: Field<Elem = E>>(f: F) -> Self {
        Self([0, 1, 1, 0].map(|value| f.constant(value)))
    }

    /// The unified sum of Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited"
    /// (<https://eprint.iacr.org/2008/522>). It has no exceptions among points of odd order. 9M, in two
    /// rounds.
    #[inline(always)]
    pub fn add<F: Field<Elem = E>>(&self, f: F, [y2, x2, ax2, dt2]: &Addend<E>) -> Self {
        let Self([x, y, z, t]) = self;
        let [xy, yx, yy, axx, dtt] =
            &f.round([Mul(x, y2), Mul(y, x2), Mul(y, y2), Mul(x, ax2), Mul(t, dt2)]);
        let (x_top, y_top, [x_bottom, y_bottom]) =
            (&f.add(xy, yx), &f.sub(yy, axx), &f.sum_diff(z, dtt));
        Self(f.round([
            Mul(x_top, y_bottom),
            Mul(y_top, x_bottom),
            Mul(x_bottom, y_bottom),
            Mul(x_top, y_top),
        ]))
    }

    /// The affine x and y.
    pub fn affine<F: Field<Elem = E>>(&self, f: F) -> [E; 2] {
        let Self([x, y, z, _]) = self;
        let inverse = &f.invert(z);
        f.round([Mul(x, inverse), Mul(y, inverse)])
    }

    /// The point on the Montgomery curve's x-line.
    pub fn x_line<F: Field<Elem = E>>(&self, f: F) -> Point<E> {
        f.sum_diff(&self.0[2], &self.0[1]).into()
    }
}
