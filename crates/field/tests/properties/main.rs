//! Every field on every back end against big integers, on seeded values and edge values.

mod model;
mod primes;

use std::array::from_fn;
use std::ops::Range;

use isokex_field::Term::{Mul, Square};
use isokex_field::audit::Limits;
use isokex_field::{
    Backend, Codec, Field, Job, Layout, Lockstep, MAX_LANES, MAX_TERMS, MersenneField, MersenneJob,
    Modulus, PrimeField, PrimeJob, QuadraticField, QuadraticJob, is_reduced_vartime, run_fp,
    run_fp2, run_mersenne, run_quadratic, store_mersenne,
};
use num_bigint::BigUint;

use self::model::{Model, Value};
use self::primes::*;

/// One test, because the choice of back end is process-wide.
#[test]
fn every_field_matches_big_integers() {
    for &backend in Backend::ALL {
        if backend.select().is_err() {
            eprintln!("skipped: this CPU cannot run the {backend} back end");
            continue;
        }
        for check in [
            fp2::<P434>,
            fp2::<P503>,
            fp2::<P610>,
            fp2::<P747>,
            fp2::<P751>,
            fp::<P511>,
            fp::<P1020>,
            fp::<P2047>,
            mersenne,
        ] {
            assert_eq!(check(), Some(backend));
            assert_eq!(Backend::last_run(), Some(backend));
        }
    }
}

#[test]
fn only_values_below_p_are_reduced() {
    let mut bytes = [&P434::P.to_le_bytes()[..55]; 2].concat();
    bytes[0] -= 1;
    assert!(!is_reduced_vartime::<P434>(&bytes));
    bytes[55] -= 1;
    assert!(is_reduced_vartime::<P434>(&bytes));
}

fn fp2<M: Modulus>() -> Option<Backend> {
    let mut suite = Suite::new::<M>(2, Limits::of_fp2::<M>());
    run_fp2::<M>(&mut suite, operations());
    run_quadratic::<M>(&mut suite);
    suite.ran
}

fn mersenne() -> Option<Backend> {
    let mut suite = Suite::new::<P127>(2, Limits::of_mersenne());
    run_mersenne(&mut suite, operations());
    suite.ran
}

/// With lanes, a batch and a single one.
fn operations() -> usize {
    if matches!(Backend::current(), Backend::Ifma | Backend::Emulated) { MAX_LANES + 1 } else { 1 }
}

fn fp<M: Modulus>() -> Option<Backend> {
    run_fp::<M, _>(Suite::new::<M>(1, Limits::of_fp::<M>()))
}

struct Suite {
    model: Model,
    limits: Limits,
    ran: Option<Backend>,
}

/// An element, and what each of its lanes should hold.
type Checked<F> = (<F as Field>::Elem, Vec<Value>);

const TRIALS: usize = 60;

impl Job for Suite {
    fn run<F: Codec>(&mut self, f: F, _items: Range<usize>) {
        self.ran = F::BACKEND;
        for _ in 0..TRIALS {
            self.check_rounds(f);
            self.check_the_rest(f);
        }
    }
}

impl MersenneJob for Suite {
    fn run<F: MersenneField>(&mut self, f: F, items: Range<usize>) {
        Job::run(self, f, items);
        for _ in 0..4 {
            let (a, values) = self.heavy(f);
            let model = &self.model;
            self.expect(f, &f.conjugate(&a), |lane| model.conjugate(&values[lane]));
            let [power, inverse] = &f.half_power_and_inverse(&a, &f.conjugate(&a));
            self.expect(f, inverse, |lane| model.invert(&model.conjugate(&values[lane])));
            self.expect(f, power, |lane| {
                (0..126).fold(values[lane].clone(), |x, _| model.mul(&x, &x))
            });
        }
    }
}

impl QuadraticJob for Suite {
    fn run<F: QuadraticField>(&mut self, f: F) {
        for _ in 0..TRIALS {
            let ((a, values), model) = (self.heavy(f), &self.model);
            let (value, conjugate) = (&values[0], &f.conjugate(&a));
            self.expect(f, conjugate, |_| model.conjugate(value));
            for (part, x) in value.iter().enumerate().filter(|(_, x)| **x != BigUint::ZERO) {
                assert_eq!(bool::from(f.part_is_square(&a, part)), model.is_residue(x));
            }
            let norm = model.mul(value, &model.conjugate(value));
            if norm[0] != BigUint::ZERO {
                assert_eq!(bool::from(f.is_square(&a)), model.is_residue(&norm[0]));
            }
            // Every real number is a square, and takes a path of its own.
            let minus_norm = f.mul(&f.sub(&f.constant(0), &f.constant(1)), &f.mul(&a, conjugate));
            self.expect(f, &f.square(&f.sqrt(&f.square(&a))), |_| model.mul(value, value));
            self.expect(f, &f.square(&f.sqrt(&f.mul(&a, conjugate))), |_| norm.clone());
            self.expect(f, &f.square(&f.sqrt(&minus_norm)), |_| {
                model.sub(&Value::default(), &norm)
            });
        }
    }
}

impl PrimeJob for Suite {
    type Output = Option<Backend>;

    fn run<F: PrimeField>(mut self, f: F) -> Option<Backend> {
        Job::run(&mut self, f, 0..1);
        self.check_long_carries(f);
        for _ in 0..TRIALS {
            self.check_sums(f);
            let ((a, value), (b, _)) = (self.heavy(f), self.reduced(f));
            let [value, _] = &value[0];
            assert_eq!(bool::from(f.is_zero(&f.mul(&a, &f.constant(3)))), *value == BigUint::ZERO);
            assert!(bool::from(f.is_zero(&f.mul(&a, &f.sub(&b, &b)))));
            if *value != BigUint::ZERO {
                assert_eq!(bool::from(f.is_square(&a)), self.model.is_residue(value), "{value}");
            }
        }
        self.ran
    }
}

impl Suite {
    fn new<M: Modulus>(degree: usize, limits: Limits) -> Self {
        Self { model: Model::new::<M>(degree), limits, ran: None }
    }

    /// Rounds of each shape that has a kernel of its own, with factors at the limit of laziness.
    fn check_rounds<F: Codec>(&mut self, f: F) {
        let factors: [Checked<F>; 4] = from_fn(|_| self.heavy(f));
        let [a, b, c, d] = factors.each_ref().map(|(elem, _)| elem);
        let expect = |products: &[F::Elem], pairs: &[[usize; 2]]| {
            for (product, [x, y]) in products.iter().zip(pairs) {
                self.expect(f, product, |lane| {
                    self.model.mul(&factors[*x].1[lane], &factors[*y].1[lane])
                });
            }
        };
        expect(&f.round([Mul(a, b), Square(c)]), &[[0, 1], [2, 2]]);
        expect(&f.round([Square(a), Square(b), Square(d)]), &[[0, 0], [1, 1], [3, 3]]);
        let five = f.round([Mul(a, c), Mul(b, d), Square(b), Mul(d, a), Mul(c, b)]);
        expect(&five, &[[0, 2], [1, 3], [1, 1], [3, 0], [2, 1]]);
        let (left, right) = (&[a.clone(), b.clone()], &[c.clone(), d.clone()]);
        let merged = Lockstep(f).fused(
            #[inline(always)]
            |f| f.round([Mul(left, right), Square(right)]),
        );
        expect(merged.as_flattened(), &[[0, 2], [1, 3], [2, 2], [3, 3]]);
    }

    fn check_the_rest<F: Codec>(&mut self, f: F) {
        let ((mut a, x), (mut b, y), bits) =
            (self.heavy(f), self.reduced(f), self.model.below(256));
        self.expect(f, &a, |lane| x[lane].clone());
        self.expect(f, &f.invert(&a), |lane| self.model.invert(&x[lane]));
        self.expect(f, &f.constant(!(bits as u32)), |_| [(!(bits as u32)).into(), BigUint::ZERO]);
        let digits: Vec<_> = self.store::<F>(&y[0]);
        self.expect(f, &f.load(&digits), |_| y[0].clone());
        f.swap(f.mask(bits as u8) ^ f.mask(!0), &mut a, &mut b);
        self.expect(f, &a, |lane| [&y, &x][bits >> lane & 1][lane].clone());
        self.expect(f, &b, |lane| [&x, &y][bits >> lane & 1][lane].clone());
    }

    /// Factors whose lower limbs are all zeros or all ones once a kernel has added its multiple of p.
    /// Random values carry that far with a chance of 2^-41.
    fn check_long_carries<F: Codec>(&mut self, f: F) {
        let (one, p) = (BigUint::from(1u8), self.model.p.clone());
        let limbs = self.model.forms[Layout::Packed as usize].len;
        let over_r = (&one << (52 * limbs)).modinv(&p).unwrap();
        for (multiple, short_by) in (1..=24u8).flat_map(|multiple| [(multiple, 0u8), (multiple, 1)])
        {
            let low = &one << (52 * (limbs - 2));
            let in_form = &low - (&p * multiple + short_by) % &low;
            let ((x, values), y) = (self.heavy(f), [in_form * &over_r % &p, BigUint::ZERO]);
            let product = f.mul(&x, &f.load(&self.store::<F>(&y)));
            self.expect(f, &product, |_| self.model.mul(&values[0], &y));
        }
    }

    /// Five sums of different lengths, with gaps.
    fn check_sums<F: PrimeField>(&mut self, f: F) {
        let terms: [[Checked<F>; 2]; MAX_TERMS] = from_fn(|_| [self.heavy(f), self.reduced(f)]);
        let present: [usize; 5] =
            from_fn(|i| if i == 0 { !0 } else { self.model.below(1 << MAX_TERMS) | 1 << i });
        let mut sums: [_; 5] = from_fn(|_| f.constant(0));
        f.sums(&mut sums, MAX_TERMS, |i, t| {
            (present[i] >> t & 1 == 1).then(|| [&terms[t][0].0, &terms[t][1].0])
        });
        for (sum, present) in sums.iter().zip(present) {
            let chosen = terms.iter().enumerate().filter(|(t, _)| present >> t & 1 == 1);
            let value = chosen.fold(Value::default(), |sum, (_, [a, b])| {
                self.model.add(&sum, &self.model.mul(&a.1[0], &b.1[0]))
            });
            assert_eq!(bool::from(f.is_zero(sum)), value == Value::default());
            self.expect(f, sum, |_| value.clone());
        }
        f.products(&mut sums, |i| [&terms[i][0].0, &terms[i % 2][0].0]);
        for (i, product) in sums.iter().enumerate() {
            self.expect(f, product, |_| self.model.mul(&terms[i][0].1[0], &terms[i % 2][0].1[0]));
        }
    }

    /// A decoded value, or the same after a product has left its limbs uncarried.
    fn reduced<F: Codec>(&mut self, f: F) -> Checked<F> {
        let lanes: Vec<_> = (0..F::LAYOUT.lanes()).map(|_| self.model.draw()).collect();
        let decoded = f.decode(|lane| &lanes[lane]);
        let elem = if self.model.below(2) == 0 { decoded } else { f.mul(&decoded, &f.constant(1)) };
        (elem, lanes.iter().map(|bytes| self.model.decode(bytes)).collect())
    }

    /// A reduced value, or a sum of as many as the limits allow. Often one value is added or
    /// subtracted again and again, which reaches the extremes.
    fn heavy<F: Codec>(&mut self, f: F) -> Checked<F> {
        let weight = self.limits.limbs.min(self.limits.words.unwrap_or(u64::MAX));
        let (shape, mut term) = (self.model.below(5), self.reduced(f));
        let (mut elem, mut values) = term.clone();
        for _ in 1..if shape == 0 { 1 } else { weight } {
            if shape > 2 {
                term = self.reduced(f);
            }
            let subtract = shape % 2 == 0;
            elem = if subtract { f.sub(&elem, &term.0) } else { f.add(&elem, &term.0) };
            for (value, term) in values.iter_mut().zip(&term.1) {
                *value = if subtract {
                    self.model.sub(value, term)
                } else {
                    self.model.add(value, term)
                };
            }
        }
        (elem, values)
    }

    fn store<F: Codec>(&self, value: &Value) -> Vec<u64> {
        let encoded = &self.model.encode(value);
        if self.model.is_mersenne() {
            return store_mersenne(F::LAYOUT, encoded).chain([u64::MAX; 2]).collect();
        }
        self.model.forms[F::LAYOUT as usize].store(encoded).collect()
    }

    #[track_caller]
    fn expect<F: Codec>(&self, f: F, elem: &F::Elem, value_of_lane: impl Fn(usize) -> Value) {
        for lane in 0..F::LAYOUT.lanes() {
            let expected = self.model.encode(&value_of_lane(lane));
            let mut found = vec![0; expected.len()];
            f.encode(elem, lane, &mut found);
            assert_eq!(
                found,
                expected,
                "{} bits, {:?}, {:?}",
                self.model.p.bits(),
                F::BACKEND,
                F::LAYOUT
            );
        }
    }
}
