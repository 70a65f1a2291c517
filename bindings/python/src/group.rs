//! `isokex.group`.

use isokex::group;
use isokex_bindings::{Result, decode_text, find_scheme, take_turn};
use isokex_catalogue::Gate;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};

use crate::compute::{call, compute};
use crate::convert::{Bytes, Text};
use crate::error::raise;
use crate::key_class::Key;
use crate::keys::{PublicKey, SecretKey};

/// The public keys of 2 to 64 members, in ring order. The first one's owner starts each run.
#[pyclass(module = "isokex.group", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Roster(group::Roster);

#[pymethods]
impl Roster {
    #[new]
    fn new(keys: &Bound<'_, PyAny>) -> PyResult<Self> {
        let keys = call(&keys.py().get_type::<PyList>(), keys)?;
        let keys = keys.try_iter()?.map(|key| Ok(key?.cast::<PublicKey>()?.get().0.clone()));
        group::Roster::new(keys.collect::<PyResult<_>>()?).map(Self).map_err(raise)
    }

    /// The keys. Member 1 has the first.
    #[getter]
    fn keys<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PublicKey>>> {
        self.0.keys().iter().map(|key| PublicKey::wrap(py, key.clone())).collect()
    }

    /// A hash of the keys and their order.
    #[getter]
    fn digest(&self) -> &[u8] {
        self.0.digest()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Bound<'py, PublicKey>>,)> {
        Ok((self.keys(py)?,))
    }

    fn __repr__(&self) -> String {
        format!("<Roster({} keys of {})>", self.0.keys().len(), self.0.keys()[0].scheme())
    }
}

/// The owner of one key in a roster. It serves any number of runs, each with a `State` of its own.
#[pyclass(module = "isokex.group", frozen)]
pub(crate) struct Member(group::Member);

#[pymethods]
impl Member {
    #[new]
    fn new(py: Python<'_>, key: &SecretKey, roster: &Roster) -> PyResult<Self> {
        compute(py, || group::Member::new(&key.0, roster.0.clone())).map(Self)
    }

    /// Its place in the roster, counted from 1.
    #[getter]
    fn number(&self) -> usize {
        self.0.number()
    }

    /// Start a run, as member 1. A new run has no `state`. Giving that of an earlier start asks for
    /// the same run again, as when its first message was lost.
    ///
    /// `scheme` is that of the run's fresh secrets, and need not be the roster's.
    #[pyo3(signature = (*, scheme = None, state = None))]
    fn start(
        &self,
        py: Python<'_>,
        scheme: Option<Choice>,
        state: Option<&State>,
    ) -> PyResult<Step> {
        self.take_turn(py, scheme, state, None)
    }

    /// Take the turn that `message` is for, on all cores.
    ///
    /// `state` is the latest that this member saved in the run, if any. Given a `scheme`, the member
    /// refuses any other; otherwise it follows the message to any scheme that has every kind of
    /// protection, classical or post-quantum, that the roster's keys have.
    #[pyo3(signature = (message, *, scheme = None, state = None))]
    fn step(
        &self,
        py: Python<'_>,
        message: &Message,
        scheme: Option<Choice>,
        state: Option<&State>,
    ) -> PyResult<Step> {
        self.take_turn(py, scheme, state, Some(&message.0))
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}

impl Member {
    fn take_turn(
        &self,
        py: Python<'_>,
        scheme: Option<Choice>,
        state: Option<&State>,
        message: Option<&group::Message>,
    ) -> PyResult<Step> {
        let (scheme, state) = (scheme.map(|scheme| scheme.0), state.map(|state| &state.0));
        compute(py, || take_turn(&self.0, scheme, state, message, SWITCH)).map(Step)
    }
}

/// What a turn gives. Save `state`, send `message`, use `key`, then save `finished`, in that order:
/// a turn that is cut short anywhere can then be taken again.
#[pyclass(module = "isokex.group", frozen)]
pub(crate) struct Step(group::Step);

#[pymethods]
impl Step {
    /// To be saved before anything leaves this member.
    #[getter]
    fn state(&self) -> State {
        State(self.0.state.clone())
    }

    /// For the next member. Only the turn that takes the closing message has none.
    #[getter]
    fn message(&self) -> Option<Message> {
        self.0.message.clone().map(Message)
    }

    /// The key, on this member's second turn.
    #[getter]
    fn key(&self) -> Option<GroupKey> {
        self.0.key.clone().map(GroupKey)
    }

    /// With the key: a record without the secret, to replace `state`.
    #[getter]
    fn finished(&self) -> Option<State> {
        self.0.finished.clone().map(State)
    }
}

/// A pass of a run, or its closing message. It holds no secret, and is not authentic until
/// `Member.step` has accepted it.
#[pyclass(module = "isokex.group", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Message(group::Message);

#[pymethods]
impl Message {
    /// Find the message in a text, whatever mail or chat did to its layout.
    #[staticmethod]
    fn from_text(py: Python<'_>, text: Text) -> PyResult<Self> {
        compute(py, || group::Message::from_text(&decode_text(&text))).map(Self)
    }

    /// Read what `to_bytes` gave.
    #[classmethod]
    fn from_bytes(_class: &Bound<'_, PyType>, data: Bytes) -> PyResult<Self> {
        group::Message::from_bytes(&data).map(Self).map_err(raise)
    }

    /// The form for mail, chat and the command line.
    fn to_text(&self) -> String {
        self.0.to_text()
    }

    /// The compact form.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The member that wrote it, counted from 1.
    #[getter]
    fn sender(&self) -> usize {
        self.0.sender()
    }

    /// The member that gets it, counted from 1.
    #[getter]
    fn recipient(&self) -> usize {
        self.0.recipient()
    }

    /// Whether it is the run's last message, which gives the last member its key.
    #[getter]
    fn is_closing(&self) -> bool {
        self.0.is_closing()
    }

    /// The name of the run's scheme.
    #[getter]
    fn scheme_name(&self) -> &str {
        self.0.scheme_name()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let read = this.get_type().getattr("from_bytes")?;
        Ok((read, (this.get().to_bytes(),)).into_pyobject(this.py())?.into_any())
    }

    fn __repr__(&self) -> String {
        format!("<Message({})>", self.0.title().to_lowercase())
    }
}

/// A member's part in one run. Until the run has finished, it holds the run's secret.
#[pyclass(module = "isokex.group", frozen)]
pub(crate) struct State(group::State);

#[pymethods]
impl State {
    /// Read what `to_text` or the command line's --state gave.
    #[staticmethod]
    fn from_text(py: Python<'_>, text: Text) -> PyResult<Self> {
        compute(py, || group::State::from_text(&decode_text(&text))).map(Self)
    }

    /// The stored form. Keep it as you would a secret key.
    fn to_text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        Ok(PyString::new(py, &compute(py, || Result::Ok(self.0.to_text()))?))
    }

    /// Whether it is the record of a finished run, which holds no secret.
    #[getter]
    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

/// A run's key, with the means to check that the other members have it too.
#[pyclass(module = "isokex.group", frozen)]
pub(crate) struct GroupKey(group::GroupKey);

#[pymethods]
impl GroupKey {
    /// The 32-byte key.
    #[getter]
    fn key(&self) -> &[u8] {
        self.0.key().as_bytes()
    }

    /// Sixteen groups of four hex digits, for the members to compare. They may be said in public.
    #[getter]
    fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    /// Always true: no member is given a key that could be a replay.
    #[getter]
    fn is_fresh(&self) -> bool {
        self.0.is_fresh()
    }

    /// What `member` sends in a confirmation round's `lap` to show that it has this key.
    fn confirmation(&self, member: usize, lap: usize) -> Vec<u8> {
        self.0.confirmation(member, lap)
    }

    /// Whether `confirmation` is that of `member` in `lap`.
    fn is_confirmed_by(&self, member: usize, lap: usize, confirmation: Bytes) -> bool {
        self.0.is_confirmed_by(member, lap, &confirmation)
    }

    fn __bytes__(&self) -> &[u8] {
        self.key()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.key() == other.0.key()
    }

    fn __repr__(&self) -> String {
        format!("<GroupKey({})>", self.fingerprint())
    }
}

/// BROKEN: SIDH as the scheme of a group's run. `Parameters` gives one.
#[pyclass(module = "isokex.broken", frozen)]
pub(crate) struct RingScheme(pub(crate) group::RingScheme);

#[pymethods]
impl RingScheme {
    /// The name that a run's messages carry.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("<RingScheme({})>", self.0)
    }
}

/// A run's scheme, from its name or from a [`RingScheme`].
pub(crate) struct Choice(pub(crate) group::RingScheme);

impl FromPyObject<'_, '_> for Choice {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(scheme) = object.cast::<RingScheme>() {
            return Ok(Self(scheme.get().0.clone()));
        }
        let scheme = find_scheme(&object.extract::<String>()?, None, Gate::Closed(SWITCH));
        scheme.map_err(raise)?.try_into().map(Self).map_err(raise)
    }
}

const SWITCH: &str = "a scheme from isokex.broken.Parameters";
