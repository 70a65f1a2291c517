//! The field with p² elements.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Prime;
use crate::prime::prime_factors;

/// Fp(w), where w is a root of the Conway polynomial x² - trace·x + norm.
///
/// The talk does not define its w, but this is the one choice that puts its points on its curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    p: u32,
    trace: u32,
    norm: u32,
}

/// An element of a [`Field`]. Those of Fp sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fp2 {
    linear: u32,
    constant: u32,
    field: Field,
}

impl Field {
    /// The norm is the least generator of Fp*, and the trace is the least that lets w generate Fp2*.
    pub fn new(prime: Prime) -> Self {
        let p = prime.get();
        let generates = |x: Fp2, order: u32| {
            let is_one = |exponent| x.pow(exponent) == x.field.integer(1);
            is_one(order) && prime_factors(order).iter().all(|factor| !is_one(order / factor))
        };
        let integers = Self { p, trace: 0, norm: 0 };
        let norm = (2..p).find(|&g| generates(integers.integer(g), p - 1));
        let norm = norm.expect("Fp* is cyclic");
        let mut fields = (0..p).map(|trace| Self { p, trace, norm });
        fields.find(|field| generates(field.w(), p * p - 1)).expect("Conway polynomials exist")
    }

    /// The element linear·w + constant.
    pub fn element(self, linear: u32, constant: u32) -> Fp2 {
        Fp2 { linear: linear % self.p, constant: constant % self.p, field: self }
    }

    /// An element of Fp.
    pub fn integer(self, n: u32) -> Fp2 {
        self.element(0, n)
    }

    /// A generator of the non-zero elements, and so not a square.
    pub fn w(self) -> Fp2 {
        self.element(1, 0)
    }

    /// Such as `w² = 2w − 7`.
    pub fn rule(self) -> String {
        format!("w² = {} − {}", self.element(self.trace, 0), self.norm)
    }

    /// Every element once, in an order that does not linger in Fp.
    pub(crate) fn elements(self) -> impl Iterator<Item = Fp2> {
        let powers = std::iter::successors(Some(self.w()), move |&x| Some(x * self.w()));
        powers.take((self.p * self.p - 1) as usize).chain([self.integer(0)])
    }
}

impl Fp2 {
    /// Whether it is zero.
    pub fn is_zero(self) -> bool {
        self.linear == 0 && self.constant == 0
    }

    /// Whether it lies in Fp.
    pub fn is_integer(self) -> bool {
        self.linear == 0
    }

    /// The field that it lies in.
    pub fn field(self) -> Field {
        self.field
    }

    /// A power.
    pub fn pow(self, exponent: u32) -> Self {
        (0..u32::BITS - exponent.leading_zeros()).rev().fold(self.field.integer(1), |x, bit| {
            if exponent >> bit & 1 == 1 { x * x * self } else { x * x }
        })
    }

    /// A square root, by Tonelli and Shanks.
    pub(crate) fn sqrt(self) -> Option<Self> {
        if self.is_zero() {
            return Some(self);
        }
        let (one, order) = (self.field.integer(1), self.field.p.pow(2) - 1);
        let mut twos = order.trailing_zeros();
        let odd = order >> twos;
        let half = self.pow(odd / 2);
        let (mut root, mut error, mut unit) = (half * self, half * half * self, None);
        while error != one {
            let level = (1..twos).find(|&level| error.pow(1 << level) == one)?;
            let mend = unit.unwrap_or_else(|| self.field.w().pow(odd)).pow(1 << (twos - level - 1));
            (root, error, unit, twos) =
                (root * mend, error * mend * mend, Some(mend * mend), level);
        }
        Some(root)
    }
}

impl Add for Fp2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.field.element(self.linear + other.linear, self.constant + other.constant)
    }
}

impl Neg for Fp2 {
    type Output = Self;
    fn neg(self) -> Self {
        self.field.element(self.field.p - self.linear, self.field.p - self.constant)
    }
}

impl Sub for Fp2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        let p = self.field.p;
        self.field.element(self.linear + p - other.linear, self.constant + p - other.constant)
    }
}

impl Mul for Fp2 {
    type Output = Self;
    /// With p below 2^14, three products sum to less than 2^32.
    fn mul(self, other: Self) -> Self {
        let Field { p, trace, norm } = self.field;
        let square = self.linear * other.linear % p;
        self.field.element(
            self.linear * other.constant + self.constant * other.linear + square * trace,
            self.constant * other.constant + square * (p - norm),
        )
    }
}

impl Mul<Fp2> for u32 {
    type Output = Fp2;
    fn mul(self, x: Fp2) -> Fp2 {
        x.field.element(self * x.linear, self * x.constant)
    }
}

impl Div for Fp2 {
    type Output = Self;
    /// The divisor times its conjugate lies in Fp, where 1/n = -(p div n) / (p mod n).
    fn div(self, other: Self) -> Self {
        let Field { p, trace, .. } = self.field;
        let conjugate = self.field.element(p - other.linear, other.constant + other.linear * trace);
        let (mut norm, mut inverse) = ((other * conjugate).constant, 1);
        while norm != 1 {
            (norm, inverse) = (p % norm, inverse * (p - p / norm) % p);
        }
        inverse * (self * conjugate)
    }
}

impl fmt::Display for Fp2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.linear, self.constant) {
            (0, constant) => write!(f, "{constant}"),
            (1, 0) => write!(f, "w"),
            (1, constant) => write!(f, "w + {constant}"),
            (linear, 0) => write!(f, "{linear}w"),
            (linear, constant) => write!(f, "{linear}w + {constant}"),
        }
    }
}
