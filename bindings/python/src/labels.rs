//! Labelled positions as bytes, which `pyneutron.Labels` hands to NumPy.

use std::path::PathBuf;

use bytemuck::cast_slice;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::arguments::invalid;
use super::variant::Variant;
use neutron::engine::labels::Labels;

/// The planes, the values, the turns and the actions.
pub type Arrays<'py> = [Bound<'py, PyByteArray>; 4];

pub fn arrays<'py>(py: Python<'py>, labels: &Labels) -> Arrays<'py> {
    let Labels { planes, values, turns, actions, .. } = labels;
    [planes, cast_slice(values), cast_slice(turns), cast_slice(actions)].map(|bytes: &[u8]| PyByteArray::new(py, bytes))
}

#[pyfunction]
pub fn label_data_file<'py>(variant: &Bound<'py, Variant>, path: PathBuf) -> PyResult<Arrays<'py>> {
    let (py, ruleset) = (variant.py(), variant.get().0);
    Ok(arrays(py, &py.detach(|| Labels::from_data_file(&path, ruleset)).map_err(invalid)?))
}
