//! The ways to read records.

use std::io::BufRead;
use std::path::PathBuf;

use pyo3::prelude::*;

use super::arguments::{Any, invalid};
use super::record::Record;
use super::variant::ruleset;
use neutron::record::open;

/// The games of a text, in PGN or as people type them. `variant` is that of those which name none.
#[pyfunction]
#[pyo3(signature = (text, variant=None))]
pub fn parse_records(py: Python, text: &str, variant: Option<&Any>) -> PyResult<Vec<Record>> {
    records(py, text.as_bytes(), variant)
}

/// The games of a file. It is UTF-8 or has a byte-order mark, unless `encoding` names one of Python's codecs.
#[pyfunction]
#[pyo3(signature = (path, variant=None, encoding=None))]
pub fn read_records(py: Python, path: PathBuf, variant: Option<&Any>, encoding: Option<&str>) -> PyResult<Vec<Record>> {
    if let Some(encoding) = encoding {
        let file = py.import("pathlib")?.call_method1("Path", (path,))?;
        let text = file.call_method1("read_text", (encoding, "replace")).map_err(|error| invalid(error.value(py)))?;
        return parse_records(py, &text.to_string(), variant);
    }
    records(py, open(&path, None).map_err(|error| invalid(format_args!("{}: {error}", path.display())))?, variant)
}

fn records(py: Python, input: impl BufRead, variant: Option<&Any>) -> PyResult<Vec<Record>> {
    let record = |(number, game): (u64, Result<_, _>)| {
        py.check_signals()?;
        Record::new(py, game.map_err(|error| invalid(format_args!("game {number}, {error}")))?)
    };
    (1..).zip(neutron::Record::read(input, ruleset(variant)?)).map(record).collect()
}
