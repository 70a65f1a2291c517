//! Chains that keep aU + bV constant while they shrink a and b. Their steps reveal the scalars.
//!
//! They are not proved free of exceptional additions. One would give (0 : 0), which stays to the end.

use core::cell::Cell;

use isokex_field::Field;

use crate::{Basis, Curve, Point};

/// What a chain did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Rules applied, and steps of the closing ladder.
    pub steps: u32,
    /// Differential additions.
    pub additions: u32,
    /// Doublings.
    pub doublings: u32,
}

/// aP + bQ by the chain of Azarderakhsh and Karabina: one addition and one doubling in every step.
pub fn azarderakhsh_karabina_vartime<F: Field>(
    f: F,
    curve: &Curve<F::Elem>,
    basis: Basis<F::Elem>,
    [mut a, mut b]: [u128; 2],
) -> (Point<F::Elem>, Work) {
    let (line, Basis { p: mut u, q: mut v, difference: mut d }) =
        (Line { f, curve, work: Cell::default() }, basis);
    while a != b && a != 0 && b != 0 {
        // The rules are symmetric, so let U be the point that doubles.
        if if a % 2 == b % 2 { a < b } else { b % 2 == 0 } {
            (a, b, u, v) = (b, a, v, u);
        }
        if a % 2 == b % 2 {
            (a, v) = (a - b, line.add(&u, &v, &d));
        } else {
            d = line.add(&u, &d, &v);
        }
        (a, u) = (a / 2, line.double(&u));
        line.count(|work| work.steps += 1);
    }
    match (a, b) {
        (_, 0) => line.finish(a, &u),
        (0, _) => line.finish(b, &v),
        _ => line.finish(a, &line.add(&u, &v, &d)),
    }
}

/// aP + bQ by Montgomery's PRAC, from "Evaluating recurrences of form X(m+n) = f(X(m), X(n), X(m-n))
/// via Lucas chains", with all nine rules.
pub fn prac_vartime<F: Field>(
    f: F,
    curve: &Curve<F::Elem>,
    basis: Basis<F::Elem>,
    [mut a, mut b]: [u128; 2],
) -> (Point<F::Elem>, Work) {
    let (line, Basis { p: mut u, q: mut v, difference: mut d }) =
        (Line { f, curve, work: Cell::default() }, basis);
    loop {
        if a < b {
            (a, b, u, v) = (b, a, v, u);
        }
        if b == 0 {
            return line.finish(a, &u);
        }
        let (gap, close, [a3, b3]) = (a - b, a - b <= b / 4, [a, b].map(modulo_3));
        let (sum, triple) = (|| line.add(&u, &v, &d), |twice: &_| line.add(twice, &u, &u));
        ((a, b), [u, v, d]) = if close && (a3 + b3) % 3 == 0 {
            let (s, smaller) = (&sum(), (b - gap) / 3);
            ((smaller + gap, smaller), [line.add(s, &u, &v), line.add(s, &v, &u), d])
        } else if gap % 2 == 0 && (close && a3 == b3 || a.div_ceil(4) > b) {
            ((gap / 2, b), [line.double(&u), sum(), d])
        } else if a.div_ceil(4) <= b {
            ((gap, b), [u.clone(), sum(), v])
        } else if a % 2 == 0 {
            ((a / 2, b), [line.double(&u), v.clone(), line.add(&u, &d, &v)])
        } else if a3 == 0 {
            let twice = &line.double(&u);
            ((a / 3 - b, b), [triple(twice), line.add(twice, &sum(), &d), v])
        } else if (a3 + b3) % 3 == 0 {
            (((gap - b) / 3, b), [triple(&line.double(&u)), line.add(&sum(), &u, &v), d])
        } else if a3 == b3 {
            ((gap / 3, b), [triple(&line.double(&u)), sum(), line.add(&u, &d, &v)])
        } else {
            ((a, b / 2), [u.clone(), line.double(&v), line.add(&v, &d, &u)])
        };
        line.count(|work| work.steps += 1);
    }
}

/// Without a division of 128 bits, since 2^64 is 1 modulo 3.
fn modulo_3(n: u128) -> u64 {
    (n as u64 % 3 + (n >> 64) as u64 % 3) % 3
}

/// The x-line, with a count of its operations.
struct Line<'a, F: Field> {
    f: F,
    curve: &'a Curve<F::Elem>,
    work: Cell<Work>,
}

impl<F: Field> Line<'_, F> {
    #[inline(never)]
    fn add(
        &self,
        p: &Point<F::Elem>,
        q: &Point<F::Elem>,
        difference: &Point<F::Elem>,
    ) -> Point<F::Elem> {
        self.count(|work| work.additions += 1);
        self.f.fused(
            #[inline(always)]
            |f| p.add(f, q, difference),
        )
    }

    #[inline(never)]
    fn double(&self, p: &Point<F::Elem>) -> Point<F::Elem> {
        self.count(|work| work.doublings += 1);
        self.f.fused(
            #[inline(always)]
            |f| self.curve.double(f, p),
        )
    }

    /// `[n]p` by a ladder. This n is the scalars' greatest common divisor, and usually 1.
    fn finish(&self, n: u128, p: &Point<F::Elem>) -> (Point<F::Elem>, Work) {
        let mut pair = [Point { x: self.f.constant(1), z: self.f.constant(0) }, p.clone()];
        if n == 1 {
            pair.reverse();
        } else {
            for bit in (0..u128::BITS - n.leading_zeros()).rev().map(|i| (n >> i) as usize & 1) {
                (pair[1 - bit], pair[bit]) =
                    (self.add(&pair[0], &pair[1], p), self.double(&pair[bit]));
                self.count(|work| work.steps += 1);
            }
        }
        (pair[0].clone(), self.work.get())
    }

    fn count(&self, change: impl FnOnce(&mut Work)) {
        let mut work = self.work.get();
        change(&mut work);
        self.work.set(work);
    }
}
