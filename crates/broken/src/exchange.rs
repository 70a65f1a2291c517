//! One party's work in SIDH, for either side, in any field: its public key, the shared value, or both.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use isokex_curve::degree::{Four, Three};
use isokex_curve::{Basis, Curve, Degree, Point};
use isokex_field::{Arithmetic, Batches, Codec, Job, Lockstep, Prime};

use crate::buffer::{Invariant, Scalar, Triple};
use crate::set::{Set, Steps, Torsion};
use crate::sidh::Side;
use crate::walker::{Start, Walker};

/// The results that an exchange is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    Public,
    Shared,
    /// The shared value, for a caller that discards it unless the peer's key proves to be honest. The
    /// walk may then take the layout's own strategy.
    SharedIfHonest,
    Both,
    /// In the place of the shared value, zero if the peer's P lies in this side's torsion.
    Order,
}

/// The inputs of one operation, and room for its results.
pub(crate) struct Task<'a> {
    pub(crate) secret: Scalar,
    /// Unused if only the public key is wanted.
    pub(crate) peer: &'a [u8],
    pub(crate) public: Triple,
    pub(crate) shared: Invariant,
}

impl<'a> Task<'a> {
    pub(crate) fn new(set: &Set, secret: Scalar, peer: &'a [u8]) -> Self {
        Self {
            secret,
            peer,
            public: Triple::zeros(set.public_len()),
            shared: Invariant::zeros(set.element_len),
        }
    }
}

/// Independent tasks of one side.
pub(crate) struct Exchange<'t, 'a> {
    set: &'static Set,
    side: Side,
    want: Want,
    tasks: &'t mut [Task<'a>],
}

impl Set {
    /// Fills in the wanted results of one task.
    pub(crate) fn run_one<'a>(
        &'static self,
        side: Side,
        want: Want,
        mut task: Task<'a>,
    ) -> Task<'a> {
        (self.run)(Exchange { set: self, side, want, tasks: core::slice::from_mut(&mut task) });
        task
    }

    /// Fills in the wanted results of every task.
    pub(crate) fn run_all<'a>(
        &'static self,
        side: Side,
        want: Want,
        tasks: impl Iterator<Item = Task<'a>>,
    ) -> Vec<Task<'a>> {
        // A vector that grew would leave copies of secrets behind.
        let mut list = Vec::with_capacity(tasks.size_hint().1.unwrap_or(0));
        list.extend(tasks);
        (self.run)(Exchange { set: self, side, want, tasks: &mut list });
        list
    }
}

/// The bytes of stack for one operation, and for a batch.
pub(crate) const STACK: usize = 64 << 10;
const BATCH_STACK: usize = 320 << 10;

struct OverPrime<'t, 'a, M>(Exchange<'t, 'a>, PhantomData<M>);

impl<M: Prime> Job for OverPrime<'_, '_, M> {
    type Output = ();

    fn stack<A: Arithmetic>(&self) -> usize {
        if Batches(self.0.tasks.len()).are_used::<A>() { BATCH_STACK } else { STACK }
    }

    fn run<A: Arithmetic>(self, arithmetic: A) {
        let (mut exchange, batch) = (self.0, arithmetic.fp2_batch::<M>());
        let (batches, singles) = Batches(exchange.tasks.len()).split(batch);
        batches.for_each(|items| exchange.in_field(batch, items));
        singles.for_each(|items| exchange.in_field(arithmetic.fp2::<M>(), items));
    }
}

impl Exchange<'_, '_> {
    /// Runs every task over the prime `M`.
    pub(crate) fn run<M: Prime>(self) {
        crate::run(OverPrime::<M>(self, PhantomData));
    }

    /// Runs the tasks numbered `items`, one in each lane. It is out of line, so that a single operation
    /// does not reserve the stack that a batch needs.
    #[inline(never)]
    fn in_field<F: Codec>(&mut self, f: F, items: Range<usize>) {
        let torsion = self.set.torsion(self.side);
        let mut party =
            Party { f, set: self.set, side: self.side, torsion, tasks: &mut self.tasks[items] };
        match self.want {
            Want::Public => party.public_key(),
            Want::Shared => party.shared_value(torsion.common_strategy()),
            Want::SharedIfHonest => party.shared_value(torsion.strategy::<F>()),
            Want::Both if const { F::WIDTH >= 4 } => party.both_in_lockstep(),
            Want::Both => {
                party.public_key();
                party.shared_value(torsion.common_strategy());
            }
            Want::Order => party.kill_peer_point(),
        }
    }
}

/// Tasks that run together, one in each lane of `F`.
struct Party<'t, 'a, F> {
    f: F,
    set: &'static Set,
    side: Side,
    torsion: &'static Torsion,
    tasks: &'t mut [Task<'a>],
}

impl<F: Codec> Party<'_, '_, F> {
    #[inline(never)]
    fn public_key(&mut self) {
        let mut images = self.other_basis();
        self.walker().alone(self.own_start(), &mut images);
        self.write_public(&images);
    }

    #[inline(never)]
    fn shared_value(&mut self, strategy: &[u16]) {
        let curve = self.walker().walk(self.f, self.peer_start(), strategy, Clone::clone, &mut []);
        self.write_shared(&curve);
    }

    /// Multiplying one point leaves half the lanes idle, and the two walks take the same steps.
    #[inline(never)]
    fn both_in_lockstep(&mut self) {
        let (own, peer, mut images) = (self.own_start(), self.peer_start(), self.other_basis());
        let strategy = self.torsion.common_strategy();
        let curves = self.walker().walk(
            Lockstep(self.f),
            own.join(peer),
            strategy,
            |[own, _]| own.clone(),
            &mut images,
        );
        self.write_public(&images);
        self.write_shared(&curves.map(|[_, peer]| peer.clone()));
    }

    #[inline(never)]
    fn kill_peer_point(&mut self) {
        let (f, (a24, Basis { mut p, .. })) = (self.f, self.peer_basis());
        let (curve, exponent) = (&Curve::new(f, a24, f.constant(1)), self.torsion.exponent);
        match self.torsion.steps {
            Steps::Threes => Three.repeat(f, curve, &mut p, exponent),
            _ => Four.repeat(f, curve, &mut p, exponent.div_ceil(2)),
        }
        self.write_element(&p.z);
    }

    /// The start curve and P + [k]Q for this side's fixed basis.
    #[inline(never)]
    fn own_start(&self) -> Start<F::Elem> {
        let (f, table) = (self.f, &self.torsion.table);
        let [p, _, difference] = self.decode_triple(|_| self.torsion.basis);
        let mut basis = Basis::affine(f, [p, f.decode(|_| table.next_q), difference]);
        let entries = table.entries.load_from(f, 0);
        basis.three_point_ladder_with_table(f, self.secret_bits(0).zip(entries));
        let a24 = f.decode(|_| self.set.a24);
        basis.three_point_ladder(f, &a24, self.secret_bits(table.entries.len));
        Start { a24, kernel: basis.p }
    }

    /// The peer's curve and P + [k]Q for the basis that it sent.
    #[inline(never)]
    fn peer_start(&self) -> Start<F::Elem> {
        let (a24, mut basis) = self.peer_basis();
        basis.three_point_ladder(self.f, &a24, self.secret_bits(0));
        Start { a24, kernel: basis.p }
    }

    fn peer_basis(&self) -> (F::Elem, Basis<F::Elem>) {
        // Idle lanes repeat the last task.
        let coordinates =
            self.decode_triple(|lane| self.tasks[lane.min(self.tasks.len() - 1)].peer);
        (Basis::recover_a24(self.f, &coordinates), Basis::affine(self.f, coordinates))
    }

    fn secret_bits(&self, first: usize) -> impl Iterator<Item = F::Mask> {
        (first..self.torsion.secret_bits).map(|i| {
            let bit = |task: &Task| task.secret[i / 8] >> (i % 8) & 1;
            self.f.mask(self.tasks.iter().rev().fold(0, |lanes, task| lanes << 1 | bit(task)))
        })
    }

    fn other_basis(&self) -> [Point<F::Elem>; 3] {
        let basis = self.set.torsion(self.side.other()).basis;
        self.decode_triple(|_| basis).map(|x| Point::affine(self.f, x))
    }

    fn walker(&self) -> Walker<F> {
        Walker { f: self.f, torsion: self.torsion }
    }

    fn decode_triple<'b>(&self, triple_of_lane: impl Fn(usize) -> &'b [u8]) -> [F::Elem; 3] {
        let len = self.set.element_len;
        [0, 1, 2].map(|i| self.f.decode(|lane| &triple_of_lane(lane)[i * len..][..len]))
    }

    #[inline(never)]
    fn write_public(&mut self, images: &[Point<F::Elem>; 3]) {
        let coordinates = Point::normalize(self.f, images);
        for (lane, task) in self.tasks.iter_mut().enumerate() {
            for (x, bytes) in coordinates.iter().zip(task.public.chunks_mut(self.set.element_len)) {
                self.f.encode(x, lane, bytes);
            }
        }
    }

    #[inline(never)]
    fn write_shared(&mut self, curve: &Curve<F::Elem>) {
        self.write_element(&curve.j_invariant(self.f));
    }

    fn write_element(&mut self, value: &F::Elem) {
        for (lane, task) in self.tasks.iter_mut().enumerate() {
            self.f.encode(value, lane, &mut task.shared);
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
