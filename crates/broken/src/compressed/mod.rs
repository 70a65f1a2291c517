//! SIDH with compressed keys, as compressed SIKE uses it. The key's owner is on side A, and a sender on
//! side B.
//!
//! Searches for a basis branch on public curves, so operations run one at a time.

mod ciphertext;
mod key;
mod logarithm;
mod residue;

use crypto_bigint::U384;
use isokex::Error;
use isokex_curve::degree::Three;
use isokex_curve::pairing::Order;
use isokex_curve::{AffineCurve, Basis, Curve, Degree, Point, SignedPoint, Walk};
use isokex_field::Term::Mul;
use isokex_field::taint::declassify;
use isokex_field::{Arithmetic, Field, Job, Lockstep, Prime, QuadraticField};

use self::ciphertext::Ciphertext;
use self::key::Key;
use self::logarithm::Roots;
use self::residue::{Residue, integer};
use crate::buffer::{Invariant, Scalar, Triple};
use crate::exchange::Task;
use crate::primes;
use crate::set::{self, Constants, Set};
use crate::sidh::Side;
use crate::walker::{Start, Walker};

include!(concat!(env!("OUT_DIR"), "/compressed.rs"));

/// The steps of the longest walk of side B.
const MAX_STEPS: usize = 239;

/// A parameter set with compressed keys. The build script computes the instances.
#[allow(unreachable_pub, reason = "the sealed parameter trait names it")]
pub struct Compression {
    /// The set with the same prime and start curve, but other bases.
    plain: &'static Set,
    run: fn(&mut Operation<'_, '_>),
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

/// What an operation makes of its [`Task`].
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// From the owner's secret: its compressed key as `public`, and x(P + [k]Q) as `shared`.
    Generate,
    /// From a sender's secret and a key: its own compressed key, and the j-invariant.
    Encrypt,
    /// From the owner's secret and a sender's key: a claim as `public`, and the j-invariant. The claim
    /// is the sender's curve and the image there of the owner's P + [k]Q.
    Decrypt,
    /// From a sender's secret and the owner's x(P + [k]Q): the claim that this sender would make.
    Claim,
}

struct Operation<'t, 'a> {
    set: &'static Compression,
    /// `None` only checks a key.
    stage: Option<Stage>,
    task: &'t mut Task<'a>,
    outcome: Result<(), Error>,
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

    /// Checks the length of a public key and the range of each of its fields.
    pub(crate) fn check_ranges(&self, public: &[u8]) -> Result<(), Error> {
        Key::parse(self, public).map(drop)
    }

    /// Also checks that the key names a basis on its curve.
    pub(crate) fn check_key(&'static self, public: &[u8]) -> Result<(), Error> {
        self.attempt(None, &mut Task::new(self.plain, Scalar::zeros(0), public))
    }

    /// Fills in the results of `task`. A key in it must have passed [`check_ranges`](Self::check_ranges).
    pub(crate) fn run_one<'a>(&'static self, stage: Stage, mut task: Task<'a>) -> Task<'a> {
        self.attempt(Some(stage), &mut task).expect("the ranges of a key are checked");
        task
    }

    fn attempt(&'static self, stage: Option<Stage>, task: &mut Task<'_>) -> Result<(), Error> {
        let mut operation = Operation { set: self, stage, task, outcome: Ok(()) };
        (self.run)(&mut operation);
        operation.outcome
    }

    const fn order(&self, side: Side) -> Order {
        self.roots[side as usize].order
    }
}

struct OverPrime<'o, 't, 'a, M>(&'o mut Operation<'t, 'a>, core::marker::PhantomData<M>);

impl<M: Prime> Job for OverPrime<'_, '_, '_, M> {
    type Output = ();

    /// A point is kept for each step of a walk.
    fn stack<A: Arithmetic>(&self) -> usize {
        384 << 10
    }

    fn run<A: Arithmetic>(self, arithmetic: A) {
        self.0.in_field(arithmetic.fp2::<M>());
    }
}

impl Operation<'_, '_> {
    fn run<M: Prime>(&mut self) {
        crate::run(OverPrime::<M>(self, core::marker::PhantomData));
    }

    fn in_field<F: QuadraticField>(&mut self, f: F) {
        let (work, task) = (Work { f, set: self.set }, &mut *self.task);
        match self.stage {
            Some(Stage::Generate) => work.generate(task),
            Some(Stage::Encrypt) => {
                self.outcome = Key::parse(self.set, task.peer).map(|key| work.encrypt(&key, task))
            }
            Some(Stage::Decrypt) => work.decrypt(task),
            Some(Stage::Claim) => work.claim(task),
            None => {
                self.outcome =
                    Key::parse(self.set, task.peer).and_then(|key| work.check_key_vartime(&key))
            }
        }
    }
}

impl<F: QuadraticField> Work<F> {
    #[inline(never)]
    fn generate(self, task: &mut Task<'_>) {
        let start = self.own_start(Side::A, self.owner_secret(task));
        task.shared = self.encode(&start.kernel.coordinate(self.f));
        let mut images = self.fixed_basis(Side::B).map(|x| Point::affine(self.f, x));
        let curve = self.walker(Side::A).alone(start, &mut images);
        task.public = self.compress_key(&self.publish(&curve), &images);
    }

    /// The sender's two walks take the same steps, so they run in lockstep.
    #[inline(never)]
    fn encrypt(self, key: &Key<'_>, task: &mut Task<'_>) {
        let (f, g, r) = (self.f, Lockstep(self.f), self.sender_secret(task));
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
        task.shared = self.encode(&walk.steps.curve.map(|[_, peer]| peer.clone()).j_invariant(f));
        task.public = self.compress_ciphertext(
            &self.publish(&walk.steps.curve.map(|[own, _]| own.clone())),
            duals,
        );
    }

    /// A malformed ciphertext, which anyone can see, gives an empty claim.
    #[inline(never)]
    fn decrypt(self, task: &mut Task<'_>) {
        task.public = Triple::zeros(0);
        let Some(ciphertext) = Ciphertext::parse_vartime(self.set, task.peer) else { return };
        let found = self.kernel_in_ciphertext(&ciphertext, self.owner_secret(task));
        let Some((start, multiplier)) = found else { return };
        let image = start.kernel.ladder(self.f, &start.a24, multiplier.bits(self.f).rev());
        task.public =
            Triple::concat(&[ciphertext.coefficient, &self.encode(&image.coordinate(self.f))]);
        task.shared = self.encode(&self.walker(Side::A).alone(start, &mut []).j_invariant(self.f));
    }

    #[inline(never)]
    fn claim(self, task: &mut Task<'_>) {
        let (f, start) = (self.f, self.own_start(Side::B, self.sender_secret(task)));
        let mut image = [Point::affine(f, f.decode(|_| task.peer))];
        let curve = self.walker(Side::B).alone(start, &mut image);
        let parts = [curve.coefficient(f), image[0].coordinate(f)].map(|part| self.encode(&part));
        task.public = Triple::concat(&[&parts[0], &parts[1]]);
    }

    /// The even k that the secret's bytes give, with the unused bits ignored.
    fn owner_secret(self, task: &Task<'_>) -> Residue {
        let order = self.set.order(Side::A);
        let k = integer(&task.secret).rem2k_vartime(order.exponent as u32);
        Residue::new(k.shr_vartime(1).shl_vartime(1), order)
    }

    fn sender_secret(self, task: &Task<'_>) -> Residue {
        let third = integer(&task.secret).rem2k_vartime(self.set.ephemeral_bits as u32);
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
