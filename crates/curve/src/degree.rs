//! Isogenies of small fixed degree. Each lands on the Montgomery model that SIKE's specification
//! names, since public keys depend on that choice. Below, t is the x-coordinate of the kernel's generator.

use isokex_field::Term::{Mul, Square};
use isokex_field::{Field, Lockstep};

use crate::point::xadd_products;
use crate::{Curve, Point};

/// The formulas for one kind of step.
pub trait Degree: Copy {
    /// Whether walks take many such steps, so that their images are worth the code of a fused loop.
    const FREQUENT: bool = true;
    /// What the image of a point needs to know about the kernel.
    type Isogeny<E>;

    /// `p` times the degree.
    fn multiply<F: Field>(self, f: F, curve: &Curve<F::Elem>, p: &Point<F::Elem>)
    -> Point<F::Elem>;

    /// The isogeny whose kernel `kernel` generates. `curve` becomes its codomain.
    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        kernel: &Point<F::Elem>,
    ) -> Self::Isogeny<F::Elem>;

    /// The image of `p`.
    fn image<F: Field>(
        self,
        f: F,
        isogeny: &Self::Isogeny<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem>;

    /// Applies `change` to each coefficient, to move between a field and its lockstep.
    fn map<A, B>(self, isogeny: &Self::Isogeny<A>, change: impl Fn(&A) -> B) -> Self::Isogeny<B>;

    /// Multiplies `p` by the degree that many times.
    #[inline(never)]
    fn repeat<F: Field>(self, f: F, curve: &Curve<F::Elem>, p: &mut Point<F::Elem>, times: usize) {
        f.fused(
            #[inline(always)]
            |f| {
                for _ in 0..times {
                    *p = self.multiply(f, curve, p);
                }
            },
        );
    }

    /// Replaces each point by its image. The rounds of an image hold two products, so where four fit,
    /// points go in pairs.
    #[inline(never)]
    fn evaluate<F: Field>(
        self,
        f: F,
        isogeny: &Self::Isogeny<F::Elem>,
        mut points: &mut [Point<F::Elem>],
    ) {
        if const { !Self::FREQUENT } {
            points.iter_mut().for_each(|point| *point = self.image(f, isogeny, point));
        } else {
            f.fused(
                #[inline(always)]
                |f| {
                    if const { F::WIDTH >= 4 } && points.len() >= 2 {
                        let twice = self.map(
                            isogeny,
                            #[inline(always)]
                            |e: &F::Elem| [e.clone(), e.clone()],
                        );
                        let (pairs, rest) = points.as_chunks_mut();
                        for pair in pairs {
                            *pair = self
                                .image(Lockstep(f), &twice, &Point::join([&pair[0], &pair[1]]))
                                .split();
                        }
                        points = rest;
                    }
                    for point in points {
                        *point = self.image(f, isogeny, point);
                    }
                },
            );
        }
    }
}

/// Degree 2, with t not 0: x goes to x (tx - 1)/(x - t), and A to 2 - 4t^2. Renes's formulas: 2S for
/// the curve and 4M for a point.
#[derive(Clone, Copy, Debug)]
pub struct Two;

impl Degree for Two {
    const FREQUENT: bool = false;
    type Isogeny<E> = [E; 2];

    #[inline(always)]
    fn multiply<F: Field>(
        self,
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        curve.double(f, p)
    }

    #[inline(always)]
    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        kernel: &Point<F::Elem>,
    ) -> [F::Elem; 2] {
        let [xx, zz] = f.round([Square(&kernel.x), Square(&kernel.z)]);
        *curve =
            Curve { a24_plus: f.sub(&zz, &xx), a24_minus: f.sub(&f.constant(0), &xx), four_c: zz };
        kernel.sum_diff(f)
    }

    #[inline(always)]
    fn image<F: Field>(self, f: F, kernel: &[F::Elem; 2], p: &Point<F::Elem>) -> Point<F::Elem> {
        let [u, v] = &xadd_products(f, &p.sum_diff(f), kernel);
        f.round([Mul(&p.x, u), Mul(&p.z, v)]).into()
    }

    #[inline(always)]
    fn map<A, B>(self, [a, b]: &[A; 2], change: impl Fn(&A) -> B) -> [B; 2] {
        [change(a), change(b)]
    }
}

/// Degree 3: x goes to x (tx - 1)^2/(x - t)^2.
///
/// Costello and Hisil's formulas (<https://eprint.iacr.org/2017/504>): 2M + 3S for the curve and
/// 4M + 2S for a point.
///
/// Compressed SIKE's bytes depend on the scaling, up to a factor in Fp: A + 2C = (X - Z)(3X + Z)^3 and
/// A - 2C = (X + Z)(3X - Z)^3 for the kernel (X : Z), and an image keeps its own X and Z as factors.
#[derive(Clone, Copy, Debug)]
pub struct Three;

impl Degree for Three {
    type Isogeny<E> = [E; 2];

    #[inline(always)]
    fn multiply<F: Field>(
        self,
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        curve.triple(f, p)
    }

    #[inline(always)]
    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        kernel: &Point<F::Elem>,
    ) -> [F::Elem; 2] {
        let forms = kernel.sum_diff(f);
        let [u, v, w] =
            &f.round([Square(&forms[0]), Square(&forms[1]), Square(&f.add(&kernel.x, &kernel.x))]);
        // (3X + Z)^2 = 2 (w + u) - v and (X - Z)(3X + Z) = w - u; likewise with u and v exchanged.
        let (w_plus_u, w_plus_v) = (&f.add(w, u), &f.add(w, v));
        let [a24_plus, a24_minus] = f.round([
            Mul(&f.sub(&f.add(w_plus_u, w_plus_u), v), &f.sub(w, u)),
            Mul(&f.sub(&f.add(w_plus_v, w_plus_v), u), &f.sub(w, v)),
        ]);
        *curve = Curve::from_a24_plus_minus(f, a24_plus, a24_minus);
        forms
    }

    #[inline(always)]
    fn image<F: Field>(self, f: F, kernel: &[F::Elem; 2], p: &Point<F::Elem>) -> Point<F::Elem> {
        Point::from_squares(f, &xadd_products(f, &p.sum_diff(f), kernel), &p.x, &p.z)
    }

    #[inline(always)]
    fn map<A, B>(self, isogeny: &[A; 2], change: impl Fn(&A) -> B) -> [B; 2] {
        Two.map(isogeny, change)
    }
}

/// Degree 4, with t not 1 or -1: x goes to x (tx - 1)^2 (2t - (t^2 + 1) x) / ((x - t)^2 (2tx - t^2 - 1)),
/// and A to 4t^4 - 2. 4S for the curve and 6M + 2S for a point.
///
/// With a = (tx - 1)^2 and b = (x - t)^2 that image is a (t^2 a - b) / (b (t^2 b - a)): a
/// second cross product, which keeps every round at two products.
#[derive(Clone, Copy, Debug)]
pub struct Four;

impl Degree for Four {
    /// The sum and difference of the kernel's X and Z, and of their squares.
    type Isogeny<E> = [[E; 2]; 2];

    #[inline(always)]
    fn multiply<F: Field>(
        self,
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        curve.double(f, &curve.double(f, p))
    }

    #[inline(always)]
    fn repeat<F: Field>(self, f: F, curve: &Curve<F::Elem>, p: &mut Point<F::Elem>, times: usize) {
        Two.repeat(f, curve, p, 2 * times);
    }

    #[inline(always)]
    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        kernel: &Point<F::Elem>,
    ) -> [[F::Elem; 2]; 2] {
        let [xx, zz] = &f.round([Square(&kernel.x), Square(&kernel.z)]);
        let [a24_plus, four_c] = f.round([Square(xx), Square(zz)]);
        *curve = Curve::new(f, a24_plus, four_c);
        [kernel.sum_diff(f), f.sum_diff(xx, zz)]
    }

    #[inline(always)]
    fn image<F: Field>(
        self,
        f: F,
        [kernel, squares]: &[[F::Elem; 2]; 2],
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        let [u, v] = &xadd_products(f, &p.sum_diff(f), kernel);
        let [a, b] = &f.round([Square(u), Square(v)]);
        let [u, v] = &xadd_products(f, squares, &f.sum_diff(a, b));
        f.round([Mul(a, u), Mul(b, v)]).into()
    }

    #[inline(always)]
    fn map<A, B>(self, [kernel, squares]: &[[A; 2]; 2], change: impl Fn(&A) -> B) -> [[B; 2]; 2] {
        [Two.map(kernel, &change), Two.map(squares, &change)]
    }
}

/// Degree 4 with t = 1, which [`Four`] cannot take: x goes to
/// (x + 1)^2 (x^2 + Ax + 1) / ((2 - A) x (x - 1)^2), and A to 2 (A + 6)/(A - 2). 4M + 2S for a point.
#[derive(Clone, Copy, Debug)]
pub struct FourAboveZero;

impl Degree for FourAboveZero {
    const FREQUENT: bool = false;
    /// A + 2C and A - 2C of the domain.
    type Isogeny<E> = [E; 2];

    fn multiply<F: Field>(
        self,
        f: F,
        curve: &Curve<F::Elem>,
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        Four.multiply(f, curve, p)
    }

    fn isogeny<F: Field>(
        self,
        f: F,
        curve: &mut Curve<F::Elem>,
        _: &Point<F::Elem>,
    ) -> [F::Elem; 2] {
        let domain = [curve.a24_plus.clone(), curve.a24_minus.clone()];
        *curve = Curve::new(f, curve.a24_plus.clone(), curve.a24_minus.clone());
        domain
    }

    fn image<F: Field>(
        self,
        f: F,
        [a24_plus, a24_minus]: &[F::Elem; 2],
        p: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        let [sum, diff] = &p.sum_diff(f);
        let [u, v] = &f.round([Square(sum), Square(diff)]);
        let [plus_u, minus_v] = &f.round([Mul(a24_plus, u), Mul(a24_minus, v)]);
        f.round([Mul(u, &f.sub(plus_u, minus_v)), Mul(minus_v, &f.sub(v, u))]).into()
    }

    fn map<A, B>(self, isogeny: &[A; 2], change: impl Fn(&A) -> B) -> [B; 2] {
        Two.map(isogeny, change)
    }
}
