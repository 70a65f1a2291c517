//! An array of vectors that a kernel fills as it goes.

use core::mem::MaybeUninit;

use super::vector::Vector;
use crate::Array;

/// An array of vectors that is filled from the front, and so need not be zeroed first.
pub(crate) struct Filling<A> {
    array: MaybeUninit<A>,
    len: usize,
}

impl<A: Array<Vector>> Filling<A> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        const { assert!(size_of::<A>() == A::LEN * size_of::<Vector>()) };
        Self { array: MaybeUninit::uninit(), len: 0 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: Vector) {
        assert!(self.len < A::LEN);
        // SAFETY: `A` is `[Vector; A::LEN]`, the trait's one implementation, and the index is below that.
        unsafe { self.array.as_mut_ptr().cast::<Vector>().add(self.len).write(item) };
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn full(&self) -> &A {
        assert!(self.len == A::LEN);
        // SAFETY: `push` has written every item.
        unsafe { self.array.assume_init_ref() }
    }
}
