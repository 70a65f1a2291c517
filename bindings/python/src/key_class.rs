//! What the classes of keys have in common.

use isokex_bindings::{Error, find_scheme};
use isokex_catalogue::Gate;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::compute::compute;
use crate::convert::parse_side;
use crate::error::raise;

/// A class that has a subclass in `isokex.broken`.
pub(crate) trait Key: Sized {
    type Inner: Send;

    /// What a class method accepts when it is called on `class`.
    fn broken(class: &Bound<'_, PyType>) -> PyResult<Gate>;

    /// An instance of the subclass if the key's scheme is broken, and otherwise of this class.
    fn wrap(py: Python<'_>, key: Self::Inner) -> PyResult<Bound<'_, Self>>;

    fn make<E: Into<Error> + Send>(
        py: Python<'_>,
        work: impl FnOnce() -> Result<Self::Inner, E> + Send,
    ) -> PyResult<Bound<'_, Self>> {
        Self::wrap(py, compute(py, work)?)
    }

    fn find_scheme(
        class: &Bound<'_, PyType>,
        name: &str,
        side: Option<&str>,
    ) -> PyResult<isokex::Scheme> {
        find_scheme(name, parse_side(side)?, Self::broken(class)?).map_err(raise)
    }
}
