//! The primes 2^a 3^b - 1.

use isokex_field::{Natural, modulus};

modulus!(pub(crate) P434 = prime(216, 137));
modulus!(pub(crate) P503 = prime(250, 159));
modulus!(pub(crate) P610 = prime(305, 192));
modulus!(pub(crate) P751 = prime(372, 239));

/// 2^`twos` 3^`threes` - 1.
pub(crate) const fn prime(twos: u32, mut threes: u32) -> Natural {
    let mut product = Natural::ONE.shl_vartime(twos);
    while threes > 0 {
        product = product.wrapping_add(&product).wrapping_add(&product);
        threes -= 1;
    }
    product.wrapping_sub(&Natural::ONE)
}
