//! The vectorised arithmetic against its definition, at every width that this CPU has.

extern crate std;

use std::vec::Vec;

use super::poly::mod_3;
use super::*;

#[test]
fn products_match_the_schoolbook_at_every_width() {
    let extreme = Poly([u16::MAX; N]);
    for (a, b) in [(noise(0), noise(1)), (extreme.clone(), noise(2)), (noise(3), extreme)] {
        let mut expected = [0u16; N];
        for (i, j) in (0..N).flat_map(|i| (0..N).map(move |j| (i, j))) {
            let sum = &mut expected[(i + j) % N];
            *sum = sum.wrapping_add(a.0[i].wrapping_mul(b.0[j]));
        }
        for level in levels() {
            assert_eq!(a.mul(&b, level).0, expected, "{level:?}");
        }
    }
}

#[test]
fn inverses_multiply_to_one_at_every_width() {
    // Monomials take the longest runs of steps without a swap.
    let dense = (0..20).map(|seed| noise(seed).map(mod_3).reduce_mod_3_phi());
    for a in dense.chain([0, 1, 63, 64, 191, 192, 350, 698, 699].map(monomial)) {
        for level in levels() {
            let product = a.mul(&divstep::invert::<3>(&a, level), level);
            assert_eq!(product.reduce_mod_3_phi().0, monomial(0).0, "{level:?}");
            let product = a.mul(&a.invert_mod_q(level), level);
            assert_eq!(product.reduce_mod_phi().0, monomial(0).0, "{level:?}");
        }
    }
}

#[test]
fn zero_inverts_to_zero() {
    assert_eq!(divstep::invert::<3>(&Poly::ZERO, simd_level()).0, [0; N]);
    assert_eq!(Poly::ZERO.invert_mod_q(simd_level()).0, [0; N]);
}

#[test]
fn small_reductions_are_exact() {
    for value in 0..=u16::MAX {
        assert_eq!(mod_3(value), value % 3);
        let centred = (value << 3).cast_signed() >> 3;
        let mut poly = Poly::ZERO;
        poly.0[usize::from(value) % N] = value;
        assert_eq!(bool::from(poly.is_ternary()), centred.abs() <= 1);
        let trit = poly.centred_to_trits().0[usize::from(value) % N];
        assert_eq!(trit.cast_signed(), centred.rem_euclid(3));
    }
}

fn levels() -> Vec<Level> {
    let best = simd_level();
    #[cfg(target_arch = "x86_64")]
    let narrower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

fn noise(seed: u8) -> Poly {
    Poly(core::array::from_fn(|i| {
        let hash = Sha256::digest([seed, i as u8, (i >> 8) as u8]);
        u16::from_le_bytes([hash[0], hash[1]])
    }))
}

fn monomial(degree: usize) -> Poly {
    Poly(core::array::from_fn(|i| u16::from(i == degree)))
}
