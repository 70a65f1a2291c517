//! SIDH, with every step kept.

use anyhow::{Result, anyhow};

use crate::curve::Isogeny;
use crate::{Curve, Degree, Field, Point, Prime};

/// One run of SIDH. Each pair holds Alice's part, then Bob's.
pub struct Exchange {
    /// The public parameters.
    pub setup: Setup,
    /// The secrets.
    pub secrets: [u32; 2],
    /// The walks from the start curve, and what each party sends.
    pub keys: [PublicKey; 2],
    /// The walks from the other party's curve.
    pub shared: [Walk; 2],
}

/// The public parameters.
#[derive(Clone, Copy)]
pub struct Setup {
    /// The characteristic.
    pub prime: Prime,
    /// The start curve.
    pub curve: Curve,
    /// Alice and Bob.
    pub parties: [Party; 2],
}

/// One party's public parameters.
#[derive(Clone, Copy)]
pub struct Party {
    /// Alice or Bob.
    pub name: &'static str,
    /// The degree of a step.
    pub degree: Degree,
    /// The order of the party's points, which also bounds its secret.
    pub order: u32,
    /// P and Q.
    pub points: [Point; 2],
}

/// A walk from the start curve, and the other party's points at its end.
pub struct PublicKey {
    /// Only its last curve is sent.
    pub walk: Walk,
    /// The images of the other party's P and Q.
    pub images: [Point; 2],
}

/// The isogeny with one cyclic kernel, as steps of prime degree.
pub struct Walk {
    /// Where it starts.
    pub start: Curve,
    /// P + \[s\]Q.
    pub generator: Point,
    /// The generator's order.
    pub order: u32,
    /// Its steps.
    pub steps: Vec<Step>,
}

/// An isogeny of degree 2 or 3.
pub struct Step {
    /// Its kernel's generator, on the curve before it.
    pub kernel: Point,
    /// The curve after it.
    pub curve: Curve,
}

impl Exchange {
    /// A missing secret is the talk's, reduced to the party's range.
    pub fn new(setup: Setup, secrets: [Option<i64>; 2]) -> Result<Self> {
        let secret = |side: usize| {
            let Party { name, order, .. } = setup.parties[side];
            let secret = secrets[side].map_or(Ok(TALK_SECRETS[side] % order), u32::try_from);
            secret.ok().filter(|&secret| secret < order).ok_or_else(|| {
                anyhow!("for p = {}, {name}'s secret must be from 0 to {}", setup.prime, order - 1)
            })
        };
        let secrets = [secret(0)?, secret(1)?];
        let keys = [0, 1].map(|side| setup.public_key(side, secrets[side]));
        let shared = [0, 1].map(|side| setup.shared(side, secrets[side], &keys[1 - side]));
        Ok(Self { setup, secrets, keys, shared })
    }
}

impl Setup {
    /// For 71 the points are the talk's; otherwise they are the first bases that a search finds.
    pub fn new(prime: Prime) -> Self {
        let (curve, field) = (Curve::start(prime), Field::new(prime));
        let parties = [("Alice", Degree::Two, 0), ("Bob", Degree::Three, 1)];
        let parties = parties.map(|(name, degree, side)| {
            let (l, steps) = (degree as u32, prime.steps(degree as u32));
            let points = match prime {
                Prime::TALK_EXCHANGE => TALK_POINTS[side].map(|[x1, x0, y1, y0]| {
                    Point::At(field.element(x1, x0), field.element(y1, y0))
                }),
                _ => curve.basis(prime, l, steps),
            };
            Party { name, degree, order: l.pow(steps), points }
        });
        Self { prime, curve, parties }
    }

    pub(crate) fn public_key(&self, side: usize, secret: u32) -> PublicKey {
        let (party, mut images) = (self.parties[side], self.parties[1 - side].points);
        let walk = Walk::new(self.curve, party.degree, party.points, secret, &mut images);
        PublicKey { walk, images }
    }

    pub(crate) fn shared(&self, side: usize, secret: u32, peer: &PublicKey) -> Walk {
        Walk::new(peer.walk.end(), self.parties[side].degree, peer.images, secret, &mut [])
    }
}

impl Party {
    /// A or B.
    pub(crate) fn letter(&self) -> &'static str {
        &self.name[..1]
    }
}

impl Walk {
    /// The last curve.
    pub fn end(&self) -> Curve {
        self.steps.last().map_or(self.start, |step| step.curve)
    }

    fn new(
        start: Curve,
        degree: Degree,
        [p, q]: [Point; 2],
        secret: u32,
        carried: &mut [Point],
    ) -> Self {
        let (l, generator) = (degree as u32, start.add(p, start.multiply(secret, q)));
        let length = (0..).take_while(|&e| start.multiply(l.pow(e), generator) != Point::Infinity);
        let length = length.count() as u32;
        let (mut curve, mut point) = (start, generator);
        let steps = (0..length).rev().map(|remaining| {
            let kernel = curve.multiply(l.pow(remaining), point);
            let isogeny = Isogeny::new(curve, kernel);
            (curve, point) = (isogeny.codomain, isogeny.map(point));
            carried.iter_mut().for_each(|carried| *carried = isogeny.map(*carried));
            Step { kernel, curve }
        });
        Self { start, generator, order: l.pow(length), steps: steps.collect() }
    }
}

const TALK_SECRETS: [u32; 2] = [6, 3];

/// Each point is (x1·w + x0, y1·w + y0). Alice's two are not a basis: they span half of the 8-torsion.
const TALK_POINTS: [[[u32; 4]; 2]; 2] =
    [[[0, 53, 0, 55], [0, 18, 27, 44]], [[7, 20, 31, 50], [21, 64, 38, 13]]];
