//! How a list of independent operations is divided between a batch field and a single one.

use core::ops::Range;

use super::Arithmetic;
use crate::Codec;

/// A number of independent operations, counted from 0.
#[derive(Clone, Copy)]
pub struct Batches(pub usize);

/// Fewer operations than this are faster one by one than as a batch with idle lanes.
const SMALLEST_BATCH: usize = 5;

impl Batches {
    /// Whether any of them may run in a batch on this back end, and so need a batch's stack.
    pub fn are_used<A: Arithmetic>(self) -> bool {
        self.batched(A::LANES) > 0
    }

    /// The operations for each run of the field `batch`, and then those that are left to run singly.
    pub fn split<F: Codec>(
        self,
        _batch: F,
    ) -> (impl Iterator<Item = Range<usize>>, impl Iterator<Item = Range<usize>>) {
        let lanes = F::LAYOUT.lanes();
        let batched = self.batched(lanes);
        let batches =
            (0..batched).step_by(lanes).map(move |first| first..batched.min(first + lanes));
        (batches, (batched..self.0).map(|item| item..item + 1))
    }

    fn batched(self, lanes: usize) -> usize {
        match self.0 % lanes {
            _ if lanes == 1 => 0,
            rest @ ..SMALLEST_BATCH => self.0 - rest,
            _ => self.0,
        }
    }
}
