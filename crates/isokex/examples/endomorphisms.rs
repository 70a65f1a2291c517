//! The three kinds of fast endomorphism in Smith's talk on compact Diffie-Hellman, on fields small enough
//! to list every point. Run it with `cargo run -p isokex --example endomorphisms`.

use std::ops::{Add, Mul, Neg, Sub};

/// 3 modulo 4, so that i^2 = -1 gives the field of p^2 elements.
const P: i64 = 103;

fn main() {
    glv();
    gls();
    q_curve();
}

/// Gallant, Lambert and Vanstone: a curve with complex multiplication by a tiny ring.
fn glv() {
    let curve = Curve { b: int(1), coefficients: [int(0), int(1), int(0)] };
    let phi = |(x, y): Affine| Some((-x, I * y));
    println!("GLV: y^2 = x^3 + x over F({P}^2), with phi(x, y) = (-x, iy).");
    curve.assert_square_is(phi, -1);
    for (x, y) in curve.points().into_iter().filter(|&(x, _)| x != int(0)) {
        let (found, _) =
            curve.add(Some((x, y)), curve.times(-1, phi((x, y)))).expect("only (0, 0) is fixed");
        let expected = I * int(2).inverse() * (x + x.inverse());
        assert!(found == expected || found == -expected);
    }
    println!(
        "  phi^2 = [-1], and on the x-line 1 - phi is +-(i/2)(x + 1/x): both are nearly free."
    );
    println!(
        "  But a field has only a handful of such curves, so a fast prime seldom has a secure one.\n"
    );
}

/// Galbraith, Lin and Scott: the twist of a curve from the subfield.
fn gls() {
    let b = elements().find(|b| b.power((P * P - 1) / 2) == int(-1)).expect("half are not squares");
    let c = elements().find(|&c| c * c == -b.power(P - 1)).expect("this is a square");
    let with = |b, a0| Curve { b, coefficients: [int(0), int(1), int(a0) * I] };
    let a0 =
        (3..P).max_by_key(|&a0| largest_factor(with(b, a0).order())).expect("there are curves");
    let (curve, twist) = (with(b, a0), with(int(1), a0));
    println!(
        "GLS: B y^2 = x(x^2 + {a0}i x + 1) with B not a square, and phi(x, y) = (-x^p, c y^p)."
    );
    curve.assert_square_is(|(x, y)| Some((-x.power(P), c * y.power(P))), -1);
    curve.report("phi^2 = [-1] on the curve");
    twist.report("its twist");
    let trace = ((P + 1) * (P + 1) - twist.order()).isqrt();
    assert_eq!(twist.order(), (P + 1 - trace) * (P + 1 + trace));
    println!(
        "  The twist comes from a curve over F({P}), so its order is always (p + 1 - t)(p + 1 + t)."
    );
    println!(
        "  Here t = {trace}. On the x-line an attacker may send a point of the twist, where logarithms"
    );
    println!("  are no harder than over F({P}). That rules GLS out for compact Diffie-Hellman.\n");
}

/// Smith: reductions of curves that are 2-isogenous to their conjugates. CHS uses one of these.
fn q_curve() {
    let non_square =
        elements().find(|b| b.power((P * P - 1) / 2) == int(-1)).expect("half are not squares");
    let with = |b, t| {
        let root = int(t) * I;
        Curve {
            b,
            coefficients: [
                int(8) * (int(7) - int(9) * root),
                int(-6) * (int(5) - int(3) * root),
                int(0),
            ],
        }
    };
    let weaker = |t| {
        largest_factor(with(int(1), t).order()).min(largest_factor(with(non_square, t).order()))
    };
    let t = (1..P).max_by_key(|&t| weaker(t)).expect("there are curves");
    let (curve, pole) = (with(int(1), t), int(9) * (int(1) - int(t) * I));
    let root_of_minus_2 =
        elements().find(|&r| r * r == int(-2)).expect("every integer is a square here");
    let phi = |(x, y): Affine| {
        let (x, half) = (x.power(P), int(2).inverse());
        let over = (x != int(4)).then(|| (x - int(4)).inverse())?;
        Some((
            -x * half - pole * over,
            y.power(P) * root_of_minus_2.inverse() * (pole * over * over - half),
        ))
    };
    println!(
        "Q-curve: y^2 = x^3 - 6(5 - 3ti)x + 8(7 - 9ti) with t = {t}; phi is a 2-isogeny, then x -> x^p."
    );
    curve.assert_square_is(phi, 2);
    curve.report("phi^2 = [2] on the curve");
    with(non_square, t).report("its twist");
    println!("  There are about p such curves, and nothing forces the twist's order to split.");
}

#[derive(Clone, Copy, PartialEq)]
struct Fp2(i64, i64);

const I: Fp2 = Fp2(0, 1);

fn int(n: i64) -> Fp2 {
    Fp2(n.rem_euclid(P), 0)
}

fn elements() -> impl Iterator<Item = Fp2> {
    (0..P * P).map(|n| Fp2(n % P, n / P))
}

impl Add for Fp2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0) % P, (self.1 + other.1) % P)
    }
}

impl Mul for Fp2 {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(
            (self.0 * other.0 - self.1 * other.1).rem_euclid(P),
            (self.0 * other.1 + self.1 * other.0) % P,
        )
    }
}

impl Neg for Fp2 {
    type Output = Self;

    fn neg(self) -> Self {
        self * int(-1)
    }
}

impl Sub for Fp2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Fp2 {
    fn power(self, exponent: i64) -> Self {
        (0..=exponent.ilog2())
            .rev()
            .fold(int(1), |r, bit| if exponent >> bit & 1 == 1 { r * r * self } else { r * r })
    }

    fn inverse(self) -> Self {
        self.power(P * P - 2)
    }
}

type Affine = (Fp2, Fp2);
/// `None` is infinity.
type Point = Option<Affine>;

/// b y^2 = x^3 + c2 x^2 + c1 x + c0.
struct Curve {
    b: Fp2,
    coefficients: [Fp2; 3],
}

impl Curve {
    fn points(&self) -> Vec<Affine> {
        let index = |a: Fp2| (a.0 + P * a.1) as usize;
        let mut roots = vec![Vec::new(); (P * P) as usize];
        elements().for_each(|y| roots[index(self.b * y * y)].push(y));
        let right_side = |x| self.coefficients.iter().rev().fold(int(1), |sum, &c| sum * x + c);
        elements().flat_map(|x| roots[index(right_side(x))].iter().map(move |&y| (x, y))).collect()
    }

    fn order(&self) -> i64 {
        self.points().len() as i64 + 1
    }

    fn add(&self, p: Point, q: Point) -> Point {
        let (Some((x1, y1)), Some((x2, y2))) = (p, q) else { return p.or(q) };
        let [_, c1, c2] = self.coefficients;
        let slope = if x1 != x2 {
            (y2 - y1) * (x2 - x1).inverse()
        } else if y1 != -y2 {
            (int(3) * x1 * x1 + int(2) * c2 * x1 + c1) * (int(2) * self.b * y1).inverse()
        } else {
            return None;
        };
        let x = self.b * slope * slope - c2 - x1 - x2;
        Some((x, slope * (x1 - x) - y1))
    }

    fn times(&self, n: i64, p: Point) -> Point {
        let p = if n < 0 { p.map(|(x, y)| (x, -y)) } else { p };
        (0..n.abs()).fold(None, |sum, _| self.add(sum, p))
    }

    /// Checks on every point that `phi` respects sums, and that applying it twice multiplies by `n`.
    fn assert_square_is(&self, phi: impl Fn(Affine) -> Point, n: i64) {
        for &[p, q] in self.points().array_windows() {
            assert!(phi(p).and_then(&phi) == self.times(n, Some(p)));
            assert!(self.add(Some(p), Some(q)).and_then(&phi) == self.add(phi(p), phi(q)));
        }
    }

    fn report(&self, what: &str) {
        println!(
            "  {what}: {} points, with largest prime factor {}.",
            self.order(),
            largest_factor(self.order())
        );
    }
}

fn largest_factor(n: i64) -> i64 {
    (2..=n.isqrt())
        .find(|divisor| n % divisor == 0)
        .map_or(n, |divisor| largest_factor(n / divisor))
}

#[test]
fn every_claim_holds() {
    main();
}
