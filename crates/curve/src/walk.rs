//! An isogeny of smooth degree, as a chain of small steps that follows a strategy.

use isokex_field::Field;

use crate::strategy::MAX_SAVED;
use crate::{Curve, Degree, Point};

/// A chain of steps in progress. Its control flow depends on the strategy alone.
pub struct Walk<'a, F: Field, D> {
    f: F,
    degree: D,
    strategy: core::slice::Iter<'a, u16>,
    /// The curve reached so far.
    pub curve: Curve<F::Elem>,
    /// The first `depth` are images of multiples of the kernel's generator, each a multiple of the one before.
    points: [Point<F::Elem>; MAX_SAVED + 1],
    /// The order of `points[i]` is the degree to the power `heights[i]`.
    heights: [usize; MAX_SAVED + 1],
    depth: usize,
}

impl<'a, F: Field, D: Degree> Walk<'a, F, D> {
    /// A walk of one step more than `strategy` has entries. See [`crate::strategy`] for their meaning.
    #[inline(always)]
    pub fn new(
        f: F,
        degree: D,
        curve: Curve<F::Elem>,
        kernel: Point<F::Elem>,
        strategy: &'a [u16],
    ) -> Self {
        Self {
            f,
            degree,
            strategy: strategy.iter(),
            curve,
            points: core::array::repeat(kernel),
            heights: [strategy.len() + 1; _],
            depth: 1,
        }
    }

    /// Takes one step of another kind first, for a generator whose order has that extra factor. It
    /// shares the multiples that the first ordinary step needs anyway.
    pub fn open<O: Degree>(&mut self, opening: O) -> O::Isogeny<F::Elem> {
        self.descend();
        let mut kernel = self.points[self.depth - 1].clone();
        self.degree.repeat(self.f, &self.curve, &mut kernel, 1);
        let isogeny = opening.isogeny(self.f, &mut self.curve, &kernel);
        opening.push(self.f, &isogeny, &mut self.points[..self.depth]);
        isogeny
    }

    /// Takes the next step, unless the walk is complete.
    pub fn step(&mut self) -> Option<D::Isogeny<F::Elem>> {
        if self.depth == 0 {
            return None;
        }
        self.descend();
        self.depth -= 1;
        let isogeny = self.degree.isogeny(self.f, &mut self.curve, &self.points[self.depth]);
        self.degree.push(self.f, &isogeny, &mut self.points[..self.depth]);
        self.heights[..self.depth].iter_mut().for_each(|height| *height -= 1);
        Some(isogeny)
    }

    /// Saves multiples until the last point generates the kernel of one step.
    fn descend(&mut self) {
        while self.heights[self.depth - 1] > 1 {
            let times = usize::from(
                *self.strategy.next().expect("a strategy has an entry for every split"),
            );
            self.heights[self.depth] = self.heights[self.depth - 1] - times;
            self.points[self.depth] = self.points[self.depth - 1].clone();
            self.degree.repeat(self.f, &self.curve, &mut self.points[self.depth], times);
            self.depth += 1;
        }
    }
}
