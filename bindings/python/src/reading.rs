//! The ways to read records.

use std::io::BufRead;
use std::path::PathBuf;

use encoding_rs::Encoding;
use pyo3::prelude::*;

use super::arguments::{Any, invalid};
use super::record::Record;
use super::variant::ruleset;
use neutron::record::open;
use neutron::system::text::excerpt;

/// The games of a text, in PGN or as people type them. `variant` is that of those which name none.
#[pyfunction]
#[pyo3(signature = (text, variant=None))]
pub fn parse_records(py: Python, text: &str, variant: Option<&Any>) -> PyResult<Vec<Record>> {
    records(py, text.as_bytes(), variant)
}

/// The games of a file, which is UTF-8 unless `encoding` or a byte-order mark says otherwise.
#[pyfunction]
#[pyo3(signature = (path, variant=None, encoding=None))]
pub fn read_records(py: Python, path: PathBuf, variant: Option<&Any>, encoding: Option<&str>) -> PyResult<Vec<Record>> {
    let file = open(&path, encoding.map(|label| find_encoding(py, label)).transpose()?);
    records(py, file.map_err(|error| invalid(format_args!("{}: {error}", path.display())))?, variant)
}

/// A label means what it means to `--encoding`. Python's own names for those encodings are taken too.
fn find_encoding(py: Python, label: &str) -> PyResult<&'static Encoding> {
    let for_label = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    if let Some(encoding) = for_label(label) {
        return Ok(encoding);
    }
    let name = py.import("codecs")?.call_method1("lookup", (label,)).map_err(invalid)?.getattr("name")?.to_string();
    let respelled = match name.as_str() {
        "utf-8-sig" => "utf-8",
        "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        "mac-roman" => "macintosh",
        "mac-cyrillic" => "x-mac-cyrillic",
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "iso2022_jp" => "iso-2022-jp",
        other => &other.replace('_', "-"),
    };
    for_label(respelled).ok_or_else(|| invalid(format!("unknown encoding '{}'", excerpt(label))))
}

fn records(py: Python, input: impl BufRead, variant: Option<&Any>) -> PyResult<Vec<Record>> {
    let record = |(number, game): (u64, Result<_, _>)| {
        py.check_signals()?;
        Record::new(py, game.map_err(|error| invalid(format_args!("game {number}, {error}")))?)
    };
    (1..).zip(neutron::Record::read(input, ruleset(variant)?)).map(record).collect()
}
