//! The whole isogeny of one side, from its kernel, with points carried along.

use isokex_curve::degree::{Four, FourAboveZero, Three, Two};
use isokex_curve::{Curve, Degree, Point, Walk};
use isokex_field::{Codec, Field};

use crate::set::{Steps, Torsion};

/// One side's walks in one field.
#[derive(Clone, Copy)]
pub(crate) struct Walker<F> {
    pub(crate) f: F,
    pub(crate) torsion: &'static Torsion,
}

/// Where a walk begins.
pub(crate) struct Start<E> {
    pub(crate) a24: E,
    pub(crate) kernel: Point<E>,
}

impl<E: Clone> Start<E> {
    /// Two starts as one, for [`isokex_field::Lockstep`].
    pub(crate) fn join(self, other: Self) -> Start<[E; 2]> {
        Start { kernel: Point::join([&self.kernel, &other.kernel]), a24: [self.a24, other.a24] }
    }
}

impl<F: Codec> Walker<F> {
    /// Walks by the layout's own strategy, carries `images` along, and returns the last curve.
    pub(crate) fn alone(
        self,
        start: Start<F::Elem>,
        images: &mut [Point<F::Elem>],
    ) -> Curve<F::Elem> {
        self.walk(self.f, start, self.torsion.strategy::<F>(), Clone::clone, images)
    }

    /// Walks in the field `g` and returns the last curve. `images` are carried along the walk that
    /// `part` picks out of `g`.
    #[inline(never)]
    pub(crate) fn walk<G: Field>(
        self,
        g: G,
        Start { a24, kernel }: Start<G::Elem>,
        strategy: &[u16],
        part: impl Fn(&G::Elem) -> F::Elem,
        images: &mut [Point<F::Elem>],
    ) -> Curve<G::Elem> {
        let curve = Curve::new(g, a24, g.constant(1));
        match self.torsion.steps {
            Steps::Threes => {
                self.finish(&mut Walk::new(g, Three, curve, kernel, strategy), Three, part, images)
            }
            steps => {
                let mut walk = Walk::new(g, Four, curve, kernel, strategy);
                match steps {
                    Steps::TwoThenFours => self.carry(Two, &walk.open(Two), &part, images),
                    Steps::AboveZeroThenFours => {
                        self.carry(FourAboveZero, &walk.open(FourAboveZero), &part, images)
                    }
                    _ => {}
                }
                self.finish(&mut walk, Four, part, images)
            }
        }
    }

    fn finish<G: Field, D: Degree>(
        self,
        walk: &mut Walk<'_, G, D>,
        degree: D,
        part: impl Fn(&G::Elem) -> F::Elem,
        images: &mut [Point<F::Elem>],
    ) -> Curve<G::Elem> {
        while let Some(isogeny) = &walk.step() {
            self.carry(degree, isogeny, &part, images);
        }
        walk.steps.curve.clone()
    }

    fn carry<D: Degree, E>(
        self,
        degree: D,
        isogeny: &D::Isogeny<E>,
        part: impl Fn(&E) -> F::Elem,
        images: &mut [Point<F::Elem>],
    ) {
        if !images.is_empty() {
            degree.evaluate(self.f, &degree.map(isogeny, part), images);
        }
    }
}
