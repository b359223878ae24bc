//! The native part of the `sandtable` Python package, whose own sources are in `python/`.

mod calibration;
mod host;
mod hosted;
mod project;
mod runtime;
mod values;

use pyo3::prelude::*;

pyo3::import_exception!(sandtable._values, Fault);

fn raised(fault: sandtable_runtime::Fault) -> PyErr {
    Fault::new_err(fault.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::calibration::Calibration;
    #[pymodule_export]
    use super::project::{Project, Results, Store};
    #[pymodule_export]
    use super::runtime::{Library, Runtime};
}
