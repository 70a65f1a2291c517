//! Refusals as the exceptions of `_errors.py`.

use isokex_bindings::{Class, Error};
use pyo3::prelude::*;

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
