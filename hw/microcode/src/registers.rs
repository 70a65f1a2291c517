//! The registers that carry values from one block to the next. The rest are a block's temporaries.

use crate::isa::Register;

pub(crate) const ZERO: Register = 0;
/// 1 in Montgomery form.
pub(crate) const ONE: Register = 1;
/// R^2: a product by it enters Montgomery form.
pub(crate) const ENTER: Register = 2;
/// The integer 1: a product by it leaves Montgomery form.
pub(crate) const LEAVE: Register = 3;
/// The argument of an inversion, and then the squares of its norm.
pub(crate) const BASE: Register = 4;
/// The result of an inversion.
pub(crate) const INVERSE: Register = 5;
/// Coordinates on their way in or out. A j-invariant leaves through the first.
pub(crate) const TRIPLE: [Register; 3] = [6, 7, 8];
/// (A + 2)/4 for the ladder.
pub(crate) const A24: Register = 9;
/// A + 2C, A - 2C and 4C for the walk.
pub(crate) const CURVE: [Register; 3] = [10, 11, 12];

// A point takes two registers, of which these name the first.

/// P in the ladder, and then the point that the walk is multiplying.
pub(crate) const POINT: Register = 13;
/// Q in the ladder.
pub(crate) const DOUBLED: Register = 15;
/// P - Q in the ladder.
pub(crate) const DIFFERENCE: Register = 17;
/// The other side's basis, as the walk carries it along.
pub(crate) const IMAGES: [Register; 3] = [19, 21, 23];

/// The most points that a strategy may save. Each depth has blocks of its own, so this bounds the ROM.
pub(crate) const MAX_DEPTH: usize = 9;

/// The walk's saved point number `depth`.
pub(crate) const fn saved(depth: usize) -> Register {
    25 + 2 * depth as Register
}

/// An opening step of degree 2 saves one point more than a strategy does.
pub(crate) const FIRST_TEMPORARY: Register = saved(MAX_DEPTH + 1);
