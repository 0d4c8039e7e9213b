//! Python's values to the library's. A bad one is a `ValueError` with the cause.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use neutron::rules::{Square, parse_square};
use neutron::system::text::excerpt;

pub type Any<'py> = Bound<'py, PyAny>;

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn wrong_type(name: &str, expected: &str, value: &Any) -> PyErr {
    PyTypeError::new_err(format!("{name} must be {expected}, not {}", value.get_type()))
}

pub fn whole(name: &str, value: &Any, range: RangeInclusive<u64>) -> PyResult<u64> {
    match value.extract::<u64>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Err(error) if !error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(wrong_type(name, "a whole number", value))
        }
        _ => Err(invalid(format!("{name} must be from {} to {}", range.start(), range.end()))),
    }
}

pub fn count(name: &str, value: &Any) -> PyResult<u32> {
    Ok(whole(name, value, 0..=u32::MAX.into())? as u32)
}

pub fn square(name: &str) -> PyResult<Square> {
    parse_square(name).map_err(invalid)
}

/// The keyword arguments of a call, which must be among those that are `known`.
pub fn keywords<'py>(given: &Bound<'py, PyDict>, known: &[&str]) -> PyResult<Vec<(String, Any<'py>)>> {
    let check = |(name, value): (Any, Any<'py>)| match name.to_string() {
        name if known.contains(&name.as_str()) => Ok((name, value)),
        name => Err(PyTypeError::new_err(format!("unknown keyword '{}'; try {}", excerpt(&name), known.join(", ")))),
    };
    given.iter().map(check).collect()
}
