//! The curve y^2 = x^3 + Ax^2 + x over Fp2 for p = 2^127 - 1, and its endomorphism psi. The tests
//! check each number by its defining property.

use crypto_bigint::U256;

/// An encoded element of Fp2.
pub(crate) type Element = [u8; 32];

pub(crate) const A: Element = element(45116554344555875085017627593321485421, 2415910908);
/// The x-coordinate of the base point, which has the prime order [`ORDER`].
#[allow(dead_code, reason = "the build script and the tests read it")]
pub(crate) const BASE_X: u32 = 2;

/// The curve has 4N points with N = V^2 + 2U^2. Its twist has 8N' with N' = 2W^2 - U^2.
pub(crate) const U: u128 = 1466100457131508421;
pub(crate) const V: u128 = (1 << 126) - 1;
/// N.
pub(crate) const ORDER: U256 = square(V).wrapping_add(&square(U).shl_vartime(1));

pub(crate) const fn square(n: u128) -> U256 {
    U256::from_u128(n).wrapping_mul(&U256::from_u128(n))
}

pub(crate) const fn element(real: u128, imaginary: u128) -> Element {
    let mut bytes = [0; 32];
    let (first, second) = bytes.split_at_mut(16);
    first.copy_from_slice(&real.to_le_bytes());
    second.copy_from_slice(&imaginary.to_le_bytes());
    bytes
}
