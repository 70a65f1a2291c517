//! The lesson's mathematics, against facts that it does not use.

mod exchange;
mod graphs;
mod pictures;
mod strategies;

use isokex_explain::Prime;

fn prime(p: i64) -> Prime {
    Prime::new(p).unwrap()
}

#[test]
fn a_bad_number_is_given_the_nearest_primes() {
    assert_eq!(Prime::all().count(), 1229 - 2);
    for (number, message) in [
        (i64::MIN, "the prime must be from 5 to 10000; try 5 (or, of SIKE's form 2^a·3^b - 1, 11)"),
        (3, "the prime must be from 5 to 10000; try 5 ("),
        (49, "49 = 7 × 7 is not prime; try 47 or 53 (or, of SIKE's form 2^a·3^b - 1, 47 or 71)"),
        (10_000, "10000 = 2 × 5000 is not prime; try 9973 ("),
        (10_007, "the prime must be from 5 to 10000; try 9973 ("),
        ((1 << 32) + 71, "the prime must be from 5 to 10000; try 9973 ("),
    ] {
        let error = Prime::new(number).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
