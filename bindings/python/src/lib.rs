//! The extension module of `pyneutron`. python/pyneutron/_core.pyi has its types, and docs/python.md is its manual.

mod arguments;
mod board;
mod engine;
mod findings;
mod record;
mod turn;
mod variant;
mod waiting;

#[pyo3::pymodule(name = "_core")]
mod module {
    #[pymodule_export]
    use super::board::{Board, Outcome};
    #[pymodule_export]
    use super::engine::{Analysis, Engine};
    #[pymodule_export]
    use super::findings::{Answer, Judgement, Line, Report, Review, Score, Value};
    #[pymodule_export]
    use super::record::{Node, Record, parse_records, read_records};
    #[pymodule_export]
    use super::turn::Move;
    #[pymodule_export]
    use super::variant::{Variant, load_variants, variants};
}
