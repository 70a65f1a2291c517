//! CTIDH, the constant-time group action of CSIDH, compatible with highctidh. `docs/ctidh.md` explains
//! the algorithm and derives the error bound of validation.

mod parameters;
mod secret;
#[cfg(test)]
mod tests;
mod walk;
mod wire;

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use isokex_curve::Point;
use isokex_field::taint::{conceal, declassify};
use isokex_field::{Arithmetic, Job, Prime, PrimeField, is_reduced_vartime, run};
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update};
use zeroize::Zeroizing;

use self::parameters::{P511, P1020, P2047, Parameters};
use self::walk::Walk;
use crate::primitive::interrupt::checkpoint;
use crate::primitive::{Action, Random, SecretBytes};
use crate::{Error, reveal};

pub(crate) const CTIDH_511: Ctidh = Ctidh::new::<P511>(&parameters::CTIDH_511);
pub(crate) const CTIDH_512: Ctidh = Ctidh::new::<P511>(&parameters::CTIDH_512);
pub(crate) const CTIDH_1024: Ctidh = Ctidh::new::<P1020>(&parameters::CTIDH_1024);
pub(crate) const CTIDH_2048: Ctidh = Ctidh::new::<P2047>(&parameters::CTIDH_2048);

/// A parameter set, with its prime's arithmetic.
pub(crate) struct Ctidh {
    parameters: &'static Parameters,
    public_len: usize,
    validate: fn(&[u8], Shake256Reader) -> Result<(), Error>,
    act: fn(Acting<'_>),
}

impl Ctidh {
    const fn new<M: Prime>(parameters: &'static Parameters) -> Self {
        Self { parameters, public_len: M::BYTES, validate: validate_vartime::<M>, act: act::<M> }
    }

    /// Applies the secret to the curve in `bytes`.
    fn act_in_place(&self, secret: &[u8], bytes: &mut [u8]) -> Result<(), Error> {
        let mut random = stream(conceal)?;
        (self.act)(Acting { parameters: self.parameters, secret, bytes, random: &mut random });
        Ok(())
    }
}

impl Action for Ctidh {
    fn secret_len(&self) -> usize {
        self.parameters.primes.len()
    }

    fn public_len(&self) -> usize {
        self.public_len
    }

    fn sample(&self, random: &mut Random<'_>) -> Result<SecretBytes, Error> {
        self.parameters.sample(random)
    }

    fn parse_secret(&self, secret: &[u8]) -> Result<SecretBytes, Error> {
        self.parameters.check_bounds(secret)?;
        Ok(secret.to_vec().into())
    }

    fn validate(&self, public: &[u8]) -> Result<(), Error> {
        checkpoint();
        self.check_own_public(public)?;
        (self.validate)(public, stream(|_| {})?)
    }

    fn check_own_public(&self, public: &[u8]) -> Result<(), Error> {
        if reveal::is_zero(public) { Err(Error::BaseCurve) } else { Ok(()) }
    }

    fn apply_to_base(&self, secret: &[u8]) -> Result<Vec<u8>, Error> {
        let mut public = vec![0; self.public_len];
        self.act_in_place(secret, &mut public)?;
        declassify(&mut *public);
        Ok(public)
    }

    fn apply(&self, secret: &[u8], public: &[u8]) -> Result<SecretBytes, Error> {
        let mut shared = Zeroizing::new(public.to_vec());
        self.act_in_place(secret, &mut shared)?;
        if reveal::is_zero(&shared) { Err(Error::BaseCurveResult) } else { Ok(shared) }
    }
}

/// Points and coins come from the system's source alone. A sender who could predict validation's
/// point could pass it with an ordinary curve.
fn stream(mark: impl FnOnce(&mut [u8])) -> Result<Shake256Reader, Error> {
    let mut seed = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *seed).map_err(|_| Error::Random)?;
    mark(&mut *seed);
    Ok(Shake256::default().chain(&seed[..]).finalize_xof())
}

fn act<M: Prime>(job: Acting<'_>) {
    run(OverPrime::<M, _>(job, PhantomData));
}

/// Isogenies of large degree over the largest prime need the most.
const STACK: usize = 108 << 10;

/// An operation of CTIDH, with the prime that it runs over.
struct OverPrime<M, T>(T, PhantomData<M>);

impl<M: Prime> Job for OverPrime<M, Acting<'_>> {
    type Output = ();

    fn stack<A: Arithmetic>(&self) -> usize {
        STACK
    }

    fn run<A: Arithmetic>(self, arithmetic: A) {
        self.0.act(arithmetic.fp::<M>());
    }
}

impl<M: Prime> Job for OverPrime<M, Validating<'_>> {
    type Output = Result<(), Error>;

    fn stack<A: Arithmetic>(&self) -> usize {
        STACK
    }

    fn run<A: Arithmetic>(self, arithmetic: A) -> Result<(), Error> {
        self.0.validate_vartime(arithmetic.fp::<M>())
    }
}

struct Acting<'a> {
    parameters: &'static Parameters,
    secret: &'a [u8],
    bytes: &'a mut [u8],
    random: &'a mut Shake256Reader,
}

impl Acting<'_> {
    fn act<F: PrimeField>(self, f: F) {
        let mut walk =
            Walk::new(f, self.parameters, self.secret, wire::decode(f, self.bytes), self.random);
        while !walk.is_finished() {
            walk.round();
        }
        wire::encode(f, &walk.curve, self.bytes);
    }
}

fn validate_vartime<M: Prime>(bytes: &[u8], random: Shake256Reader) -> Result<(), Error> {
    if !is_reduced_vartime::<M>(bytes) {
        return Err(Error::OutOfRange);
    }
    let order = &const { M::P.wrapping_add(&isokex_field::Natural::ONE).to_le_bytes() }[..M::BYTES];
    run(OverPrime::<M, _>(Validating { bytes, order, random }, PhantomData))
}

/// A curve is supersingular if p + 1 kills a random point on it or on its twist. An ordinary one passes
/// with probability below 8/sqrt(p).
struct Validating<'a> {
    bytes: &'a [u8],
    /// p + 1.
    order: &'a [u8],
    random: Shake256Reader,
}

impl Validating<'_> {
    fn validate_vartime<F: PrimeField>(mut self, f: F) -> Result<(), Error> {
        let curve = wire::decode(f, self.bytes);
        if bool::from(f.is_zero(&curve.a24_plus) | f.is_zero(&curve.a24_minus)) {
            return Err(Error::SingularCurve);
        }
        let point = Point::affine(f, wire::random_element(f, &mut self.random));
        let bits =
            (0..8 * self.order.len()).rev().map(|i| f.mask(self.order[i / 8] >> (i % 8) & 1));
        if f.is_zero(&point.ladder(f, &curve.a24_plus, bits).z).into() {
            Ok(())
        } else {
            Err(Error::OrdinaryCurve)
        }
    }
}
