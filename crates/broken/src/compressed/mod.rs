//! SIDH with compressed keys, as compressed SIKE uses it. The key's owner is on side A, and a sender on
//! side B.
//!
//! Searches for a basis branch on public curves, so operations run one at a time.

mod ciphertext;
mod key;
mod logarithm;
mod operation;
mod residue;

use crypto_bigint::U384;
use isokex::Side;
use isokex_curve::degree::Three;
use isokex_curve::pairing::Order;
use isokex_curve::{AffineCurve, Basis, Curve, Degree, Point, SignedPoint, Walk};
use isokex_field::Term::Mul;
use isokex_field::taint::declassify;
use isokex_field::{Field, Lockstep, QuadraticField};

use self::ciphertext::Ciphertext;
use self::key::Key;
use self::logarithm::Roots;
use self::operation::Operation;
use self::residue::{Residue, integer};
use crate::buffer::{Invariant, Triple};
use crate::encryption::{Decrypted, Encrypted, KeyPair};
use crate::primes;
use crate::set::{self, Constants, Set};
use crate::walker::{Start, Walker};

include!(concat!(env!("OUT_DIR"), "/compressed.rs"));

/// The steps of the longest walk of side B.
const MAX_STEPS: usize = 239;

/// A parameter set with compressed keys. The build script computes the instances.
#[allow(unreachable_pub, reason = "the sealed parameter trait names it")]
pub struct Compression {
    /// The set with the same prime and start curve, but other bases.
    plain: &'static Set,
    run: fn(Operation<'_>),
    /// For each side x(P), x(Q) and x(P - Q), encoded.
    bases: [&'static [u8]; 2],
    /// y(P) of side A.
    y_p: &'static [u8],
    /// The x-coordinate of side B's Q, tripled until its order is 3. No sender's kernel holds it.
    dual_kernel: &'static [u8],
    /// A sender's secret is three times an integer of this many bits.
    ephemeral_bits: usize,
    /// 1/4, encoded.
    quarter: &'static [u8],
    /// For each r, whether 1 + 2i r^2 is a square.
    entangled_squares: &'static [bool],
    /// The real part of the non-square U. Its imaginary part is 1.
    elligator_real: u32,
    /// The sender's strategy. It is part of the wire format, since a sign depends on it.
    strategy: &'static [u16],
    roots: [Roots; 2],
}

/// A parameter set in one field.
#[derive(Clone, Copy)]
struct Work<F> {
    f: F,
    set: &'static Compression,
}

impl Compression {
    pub(crate) const fn public_len(&self) -> usize {
        3 * Residue::len(self.order(Side::B)) + self.plain.element_len + 3
    }

    /// The length of a ciphertext without its masked message.
    pub(crate) const fn sender_len(&self) -> usize {
        4 * Residue::len(self.order(Side::A)) + self.plain.element_len + 2
    }

    const fn order(&self, side: Side) -> Order {
        self.roots[side as usize].order
    }
}

impl<F: QuadraticField> Work<F> {
    #[inline(never)]
    fn generate(self, secret: &[u8]) -> KeyPair {
        let start = self.own_start(Side::A, self.owner_secret(secret));
        let kernel = self.encode(&start.kernel.coordinate(self.f));
        let mut images = self.fixed_basis(Side::B).map(|x| Point::affine(self.f, x));
        let curve = self.walker(Side::A).alone(start, &mut images);
        KeyPair { public: self.compress_key(&self.publish(&curve), &images), kernel }
    }

    /// The sender's two walks take the same steps, so they run in lockstep.
    #[inline(never)]
    fn encrypt(self, ephemeral: &[u8], key: &Key<'_>) -> Encrypted {
        let (f, g, r) = (self.f, Lockstep(self.f), self.sender_secret(ephemeral));
        let Start { a24, kernel } = self.own_start(Side::B, r).join(self.kernel_in_key(key, r));
        let curves = Curve::new(g, a24, g.constant(1));
        let mut walk = Walk::new(g, Three, curves, kernel, self.set.strategy);

        let mut dual = [Point::affine(f, f.decode(|_| self.set.dual_kernel))];
        let mut duals: [_; MAX_STEPS] = core::array::repeat(dual[0].sum_diff(f));
        let duals = &mut duals[..self.set.order(Side::B).exponent];
        for (isogeny, kernel) in core::iter::from_fn(|| walk.step()).zip(duals.iter_mut()) {
            Three.evaluate(f, &isogeny.map(|[own, _]| own), &mut dual);
            *kernel = dual[0].sum_diff(f);
        }
        let j_invariant =
            self.encode(&walk.steps.curve.map(|[_, peer]| peer.clone()).j_invariant(f));
        let sender_key = self.compress_ciphertext(
            &self.publish(&walk.steps.curve.map(|[own, _]| own.clone())),
            duals,
        );
        Encrypted { sender_key, j_invariant }
    }

    /// The expected value is the sender's curve, and the image there of the owner's P + [k]Q. A malformed
    /// ciphertext, which anyone can see, has none.
    #[inline(never)]
    fn decrypt(self, secret: &[u8], sender_key: &[u8]) -> Option<Decrypted> {
        let ciphertext = Ciphertext::parse_vartime(self.set, sender_key)?;
        let (start, multiplier) =
            self.kernel_in_ciphertext(&ciphertext, self.owner_secret(secret))?;
        let image = start.kernel.ladder(self.f, &start.a24, multiplier.bits(self.f).rev());
        let expected =
            Triple::concat(&[ciphertext.coefficient, &self.encode(&image.coordinate(self.f))]);
        let curve = self.walker(Side::A).alone(start, &mut []);
        Some(Decrypted { j_invariant: self.encode(&curve.j_invariant(self.f)), expected })
    }

    /// The sender's curve, and the image there of the owner's `kernel`.
    #[inline(never)]
    fn reencrypt(self, ephemeral: &[u8], kernel: &[u8]) -> Triple {
        let (f, start) = (self.f, self.own_start(Side::B, self.sender_secret(ephemeral)));
        let mut image = [Point::affine(f, f.decode(|_| kernel))];
        let curve = self.walker(Side::B).alone(start, &mut image);
        let parts = [curve.coefficient(f), image[0].coordinate(f)].map(|part| self.encode(&part));
        Triple::concat(&[&parts[0], &parts[1]])
    }

    /// The even k that the secret's bytes give, with the unused bits ignored.
    fn owner_secret(self, secret: &[u8]) -> Residue {
        let order = self.set.order(Side::A);
        let k = integer(secret).rem2k_vartime(order.exponent as u32);
        Residue::new(k.shr_vartime(1).shl_vartime(1), order)
    }

    fn sender_secret(self, secret: &[u8]) -> Residue {
        let third = integer(secret).rem2k_vartime(self.set.ephemeral_bits as u32);
        Residue::new(third.wrapping_mul(&U384::from_u8(3)), self.set.order(Side::B))
    }

    /// The start curve and P + [k]Q for the fixed basis of `side`. A table of the doublings of Q would
    /// change its scaling.
    fn own_start(self, side: Side, k: Residue) -> Start<F::Elem> {
        let (a24, mut basis) =
            (self.start_curve().a24, Basis::affine(self.f, self.fixed_basis(side)));
        self.three_point_ladder(&mut basis, &a24, k);
        Start { a24, kernel: basis.p }
    }

    #[inline(never)]
    fn three_point_ladder(self, basis: &mut Basis<F::Elem>, a24: &F::Elem, k: Residue) {
        basis.three_point_ladder(self.f, a24, k.bits(self.f));
    }

    fn coordinates(
        self,
        side: Side,
        curve: &AffineCurve<F>,
        basis: &[SignedPoint<F::Elem>; 2],
        targets: &[SignedPoint<F::Elem>; 2],
    ) -> [Residue; 4] {
        self.set.roots[side as usize].coordinates(curve, self.set.plain.element_len, basis, targets)
    }

    fn walker(self, side: Side) -> Walker<F> {
        Walker { f: self.f, torsion: self.set.plain.torsion(side) }
    }

    fn fixed_basis(self, side: Side) -> [F::Elem; 3] {
        let (basis, len) = (self.set.bases[side as usize], self.set.plain.element_len);
        [0, 1, 2].map(|i| self.f.decode(|_| &basis[i * len..]))
    }

    fn start_curve(self) -> AffineCurve<F> {
        AffineCurve { f: self.f, a: self.f.constant(6), a24: self.f.constant(2) }
    }

    fn curve(self, coefficient: &[u8]) -> AffineCurve<F> {
        let (f, a) = (self.f, self.f.decode(|_| coefficient));
        AffineCurve {
            f,
            a24: f.mul(&f.add(&a, &f.constant(2)), &f.decode(|_| self.set.quarter)),
            a,
        }
    }

    /// The encoded A of a curve that goes into a key or a ciphertext.
    fn publish(self, curve: &Curve<F::Elem>) -> Invariant {
        let mut coefficient = self.encode(&curve.coefficient(self.f));
        declassify(&mut *coefficient);
        coefficient
    }

    /// `real` + i `imaginary`.
    fn gaussian(self, real: u32, imaginary: u32) -> F::Elem {
        let mut bytes = Invariant::zeros(self.set.plain.element_len);
        let parts = bytes.chunks_mut(self.set.plain.element_len / 2);
        parts
            .zip([real, imaginary])
            .for_each(|(part, n)| part[..4].copy_from_slice(&n.to_le_bytes()));
        self.f.decode(|_| &bytes)
    }

    fn encode(self, value: &F::Elem) -> Invariant {
        Invariant::encoding(self.f, value, self.set.plain.element_len)
    }

    fn is_zero_vartime(self, value: &F::Elem) -> bool {
        self.encode(value).iter().all(|&byte| byte == 0)
    }

    fn are_equal_vartime(self, p: &Point<F::Elem>, q: &Point<F::Elem>) -> bool {
        let [u, v] = &self.f.round([Mul(&p.x, &q.z), Mul(&q.x, &p.z)]);
        self.is_zero_vartime(&self.f.sub(u, v))
    }
}

#[cfg(test)]
mod tests;
