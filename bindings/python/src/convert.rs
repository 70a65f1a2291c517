//! Python's values as the library's, and back.

use std::ops::Deref;

use getrandom::SysRng;
use isokex::{Error, Side};
use isokex_bindings::Class;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};
use rand_core::{TryCryptoRng, TryRng, utils};
use zeroize::Zeroizing;

use crate::error::{compute, raise};

/// A copy of any bytes-like object, which no other thread can change once the GIL is released.
#[derive(Default)]
pub(crate) struct Bytes(pub(crate) Zeroizing<Vec<u8>>);

/// A bytes-like object, or a `str` as UTF-8.
#[derive(Default)]
pub(crate) struct Text(Bytes);

/// A result that reaches Python as `bytes`.
pub(crate) type Output<'py> = Bound<'py, PyBytes>;

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Self(bytes.as_bytes().to_vec().into()));
        }
        // A caller who keeps a secret in a `bytearray` can wipe it, so no `bytes` is made of it.
        if let Ok(array) = object.cast::<PyByteArray>() {
            return Ok(Self(array.to_vec().into()));
        }
        match PyMemoryView::from(&object) {
            Ok(view) => view.call_method0("tobytes")?.extract(),
            Err(error) if error.is_instance_of::<PyTypeError>(object.py()) => {
                let found = object.get_type().name()?;
                Err(PyTypeError::new_err(format!("a bytes-like object is needed, not {found}")))
            }
            Err(error) => Err(error),
        }
    }
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            return text.encode_utf8()?.extract().map(Self);
        }
        // A failed search for an attribute costs more than the rest of a call, so it comes last.
        match object.extract() {
            Err(_) if object.hasattr("__fspath__")? => {
                Err(PyTypeError::new_err("a file's content is needed: use path.read_bytes()"))
            }
            bytes => bytes.map(Self),
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) fn parse_side(name: Option<&str>) -> PyResult<Option<Side>> {
    match name {
        None => Ok(None),
        Some("a" | "A") => Ok(Some(Side::A)),
        Some("b" | "B") => Ok(Some(Side::B)),
        Some(_) => Err(raise(Class::Scheme.error("unknown side; the sides are \"a\" and \"b\""))),
    }
}

/// The caller's function from a count to that many bytes, or else the system's random source.
pub(crate) struct Random {
    function: Option<Py<PyAny>>,
    failure: Option<PyErr>,
}

impl Random {
    /// As [`compute`], for work that draws from `function`.
    pub(crate) fn compute<T: Send>(
        py: Python<'_>,
        function: Option<Py<PyAny>>,
        work: impl FnOnce(&mut Self) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        if function.as_ref().is_some_and(|function| !function.bind(py).is_callable()) {
            return Err(PyTypeError::new_err(
                "random must be a function such as os.urandom or io.BytesIO(stream).read",
            ));
        }
        let mut random = Self { function, failure: None };
        compute(py, || work(&mut random)).map_err(|error| match random.failure {
            Some(interrupt) if !interrupt.is_instance_of::<PyException>(py) => interrupt,
            Some(cause) => {
                let error = raise(Class::Random.error(format!("{}: {cause}", Error::Random)));
                error.set_cause(py, Some(cause));
                error
            }
            None => error,
        })
    }
}

impl TryRng for Random {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let Some(function) = &self.function else {
            return SysRng.try_fill_bytes(bytes).map_err(|_| Error::Random);
        };
        let filled = Python::attach(|py| {
            let drawn: Bytes = function.bind(py).call1((bytes.len(),))?.extract()?;
            if drawn.len() != bytes.len() {
                let message = format!("it gave {} bytes for {}", drawn.len(), bytes.len());
                return Err(pyo3::exceptions::PyValueError::new_err(message));
            }
            bytes.copy_from_slice(&drawn);
            Ok(())
        });
        filled.map_err(|failure| {
            self.failure = Some(failure);
            Error::Random
        })
    }
}

impl TryCryptoRng for Random {}
