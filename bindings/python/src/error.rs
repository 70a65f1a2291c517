//! Refusals as the exceptions of `_errors.py`.

use isokex_bindings::{Class, Error, Refusals};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

pub(crate) fn raise(error: impl Into<Error>) -> PyErr {
    let Error { class, message } = error.into();
    let name = match class {
        Class::Length => "LengthError",
        Class::InvalidKey => "InvalidKeyError",
        Class::KeyFile => "KeyFileError",
        Class::Mismatch => "MismatchError",
        Class::Scheme => "SchemeError",
        Class::BrokenScheme => "BrokenSchemeError",
        Class::Unsupported => "UnsupportedError",
        Class::Group => "GroupError",
        Class::Parameters => "ParametersError",
        Class::Backend => "BackendError",
        Class::Random => "RandomError",
    };
    Python::attach(|py| {
        let exception = py.import("isokex._errors").and_then(|m| m.call_method1(name, (message,)));
        exception.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// The first refused peer's exception, with every refused peer's in its attribute `refused`.
pub(crate) fn raise_refusals(py: Python<'_>, Refusals { summary, each }: Refusals) -> PyErr {
    let each = each.into_iter().map(|(index, error)| (index, raise(error).into_value(py)));
    let error = raise(summary);
    let stored = each.into_py_dict(py).and_then(|each| error.value(py).setattr("refused", each));
    stored.err().unwrap_or(error)
}
