//! The argument `random=`.

use isokex::Error;
use isokex::hazmat::{Source, SourceRng};
use isokex_bindings::{Caller, Class};
use pyo3::exceptions::{PyException, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::compute::{call, compute_with_caller, in_python};
use crate::convert::Bytes;
use crate::error::raise;

/// The caller's function from a count to that many bytes, or else the system's random source.
pub(crate) struct Random<'a> {
    caller: &'a Caller<'a>,
    function: Option<&'a Py<PyAny>>,
    failure: &'a mut Option<PyErr>,
}

impl Random<'_> {
    /// As [`compute`](crate::compute::compute), for work that draws from `function`.
    pub(crate) fn compute<T: Send>(
        py: Python<'_>,
        function: Option<Py<PyAny>>,
        work: impl FnOnce(&mut SourceRng<Random<'_>>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (function, mut failure) = (function.as_ref(), None);
        if function.is_some_and(|function| !function.bind(py).is_callable()) {
            return Err(PyTypeError::new_err(
                "random must be a function such as os.urandom or io.BytesIO(stream).read",
            ));
        }
        let outcome = compute_with_caller(py, |caller| {
            work(&mut SourceRng(Random { caller, function, failure: &mut failure }))
        });
        outcome.map_err(|error| match failure {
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

impl Source for Random<'_> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        let Some(function) = self.function else {
            return getrandom::fill(bytes).map_err(|_| Error::Random);
        };
        let filled = in_python(self.caller, |py| {
            let drawn: Bytes = call(function.bind(py), bytes.len())?.extract()?;
            if drawn.len() != bytes.len() {
                let message = format!("it gave {} bytes for {}", drawn.len(), bytes.len());
                return Err(PyValueError::new_err(message));
            }
            bytes.copy_from_slice(&drawn);
            Ok(())
        });
        filled.ok_or(Error::Random)?.map_err(|failure| {
            *self.failure = Some(failure);
            Error::Random
        })
    }
}
