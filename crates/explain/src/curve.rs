//! Short Weierstrass curves, their torsion, and Vélu's formulas.

use std::fmt;

use crate::{Field, Fp2, Prime};

/// y² = x³ + ax + b.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Curve {
    /// The coefficient of x.
    pub a: Fp2,
    /// The constant term.
    pub b: Fp2,
}

/// A point of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// The zero of the group.
    Infinity,
    /// (x, y).
    At(Fp2, Fp2),
}

impl Curve {
    /// The j-invariant.
    pub fn j(self) -> Fp2 {
        1728 * (4 * self.a.pow(3)) / self.discriminant()
    }

    /// x³ + ax + b.
    pub fn y_squared(self, x: Fp2) -> Fp2 {
        (x * x + self.a) * x + self.b
    }

    /// A supersingular curve with `prime.exponent()` squared points: y² = x³ + x where that is one.
    pub(crate) fn start(prime: Prime) -> Self {
        let (field, p) = (Field::new(prime), prime.get());
        let mut roots = vec![0; p as usize];
        (0..p).for_each(|y| roots[(y * y % p) as usize] += 1);
        let affine_points = |a: u32, b: u32| -> u32 {
            (0..p).map(|x| roots[(((x * x + a) % p * x + b) % p) as usize]).sum()
        };
        // These have every j-invariant of Fp. With p + 1 points there, a curve has (p + 1)² over Fp2.
        let mut candidates = [(1, 0), (0, 1)].into_iter().chain((1..p).map(|c| (c, c)));
        let supersingular = candidates.find_map(|(a, b)| {
            let curve = Self { a: field.integer(a), b: field.integer(b) };
            (!curve.discriminant().is_zero() && affine_points(a, b) == p).then_some(curve)
        });
        let Self { a, b } = supersingular.expect("some supersingular j-invariant lies in Fp");
        // The twist by a non-square has (p - 1)² points.
        let twist = if prime.exponent() > p { field.integer(1) } else { field.w() };
        Self { a: a * twist.pow(2), b: b * twist.pow(3) }
    }

    pub(crate) fn add(self, p: Point, q: Point) -> Point {
        let (Point::At(x1, y1), Point::At(x2, y2)) = (p, q) else {
            return if p == Point::Infinity { q } else { p };
        };
        let slope = if x1 != x2 {
            (y2 - y1) / (x2 - x1)
        } else if y1 == -y2 {
            return Point::Infinity;
        } else {
            (3 * (x1 * x1) + self.a) / (2 * y1)
        };
        let x = slope * slope - x1 - x2;
        Point::At(x, slope * (x1 - x) - y1)
    }

    pub(crate) fn multiply(self, k: u32, point: Point) -> Point {
        (0..u32::BITS - k.leading_zeros()).rev().fold(Point::Infinity, |sum, bit| {
            let double = self.add(sum, sum);
            if k >> bit & 1 == 1 { self.add(double, point) } else { double }
        })
    }

    /// Two points that generate all those of order dividing `degree` to the power `steps`.
    pub(crate) fn basis(self, prime: Prime, degree: u32, steps: u32) -> [Point; 2] {
        let mut of_full_order = self.a.field().elements().filter_map(|x| {
            let point = Point::At(x, self.y_squared(x).sqrt()?);
            let point = self.multiply(prime.exponent() / degree.pow(steps), point);
            // For degrees 2 and 3, one x-coordinate names a subgroup of that order.
            let Point::At(subgroup, _) = self.multiply(degree.pow(steps - 1), point) else {
                return None;
            };
            Some((point, subgroup))
        });
        let (p, first) = of_full_order.next().expect("the torsion is rational");
        let (q, _) = of_full_order.find(|&(_, other)| other != first).expect("it has rank two");
        [p, q]
    }

    fn discriminant(self) -> Fp2 {
        4 * self.a.pow(3) + 27 * self.b.pow(2)
    }
}

/// An isogeny of degree 2 or 3, in the notation of Vélu's "Isogénies entre courbes elliptiques".
pub(crate) struct Isogeny {
    pub(crate) codomain: Curve,
    kernel_x: Fp2,
    t: Fp2,
    u: Fp2,
}

impl Isogeny {
    /// `kernel` has order 2 or 3.
    pub(crate) fn new(curve: Curve, kernel: Point) -> Self {
        let Point::At(x, y) = kernel else { unreachable!("a kernel's generator is finite") };
        let tangent = 3 * (x * x) + curve.a;
        let (t, u) = (if y.is_zero() { tangent } else { 2 * tangent }, 4 * (y * y));
        let codomain = Curve { a: curve.a - 5 * t, b: curve.b - 7 * (u + x * t) };
        Self { codomain, kernel_x: x, t, u }
    }

    pub(crate) fn map(&self, point: Point) -> Point {
        match point {
            Point::At(x, y) if x != self.kernel_x => {
                let (d, t, u) = (x - self.kernel_x, self.t, self.u);
                Point::At(x + (t * d + u) / d.pow(2), y - y * (t * d + 2 * u) / d.pow(3))
            }
            _ => Point::Infinity,
        }
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "y² = x³")?;
        for (coefficient, variable) in [(self.a, "x"), (self.b, "")] {
            match coefficient.to_string().as_str() {
                "0" => {}
                "1" if !variable.is_empty() => write!(f, " + {variable}")?,
                sum if sum.contains('+') => write!(f, " + ({sum}){variable}")?,
                term => write!(f, " + {term}{variable}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Infinity => write!(f, "∞"),
            Self::At(x, y) => write!(f, "({x}, {y})"),
        }
    }
}
