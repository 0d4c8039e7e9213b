//! `Variant`, and the ways to get one.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use super::arguments::{Any, invalid, square};
use neutron::rules::Actions;
use neutron::rules::variants::{own_definition, parse_definition};
use neutron::{Catalog, Ruleset};

/// The rules of a game: a built-in one by its name, or a new one by an inline TOML table.
#[pyclass(module = "pyneutron", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Variant(pub Ruleset);

#[pymethods]
impl Variant {
    #[new]
    #[pyo3(signature = (name, definition=None))]
    fn new(name: &str, definition: Option<&str>) -> PyResult<Self> {
        let built_in = || Catalog::default().find(name).map_err(invalid);
        definition.map_or_else(built_in, |text| parse_definition(name, text).map_err(invalid)).map(Self)
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    #[getter]
    fn title(&self) -> &'static str {
        self.0.title()
    }

    /// The rules in words.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().join(" ")
    }

    #[getter]
    fn files(&self) -> u8 {
        self.0.files()
    }

    #[getter]
    fn ranks(&self) -> u8 {
        self.0.ranks()
    }

    /// The built-in variant that this is, or was derived from.
    #[getter]
    fn base(&self) -> &'static str {
        self.0.base().name()
    }

    /// One more than the greatest index of a turn.
    #[getter]
    fn move_index_count(&self) -> usize {
        self.0.move_index_count()
    }

    /// One more than the greatest action.
    #[getter]
    fn action_count(&self) -> usize {
        Actions::of(self.0).count()
    }

    /// Whether the board has this square: it is within the edges, and no hole.
    fn has_square(&self, name: &str) -> PyResult<bool> {
        Ok(self.0.has_square(square(name)?))
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("Variant('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&'static str, Option<String>)) {
        (py.get_type::<Self>(), (self.0.name(), own_definition(self.0)))
    }
}

/// From a `Variant` or a name.
pub fn ruleset(variant: Option<&Any>) -> PyResult<Ruleset> {
    let Some(variant) = variant else { return Ok(neutron::Variant::default().into()) };
    let named = |_| Ok(Variant::new(&variant.extract::<String>()?, None)?.0);
    variant.cast::<Variant>().map_or_else(named, |variant| Ok(variant.get().0))
}

/// The built-in variants, by name.
#[pyfunction]
pub fn variants(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    by_name(py, Ruleset::built_in())
}

/// The variants that a TOML file defines, by name.
#[pyfunction]
pub fn load_variants(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    by_name(py, Catalog::read(&path).map_err(invalid)?.all().filter(|ruleset| !ruleset.is_built_in()))
}

fn by_name(py: Python<'_>, rulesets: impl Iterator<Item = Ruleset>) -> PyResult<Bound<'_, PyDict>> {
    rulesets.map(|ruleset| (ruleset.name(), Variant(ruleset))).into_py_dict(py)
}
