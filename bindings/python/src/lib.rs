//! The extension module of `pyneutron`. `pyneutron/_core.pyi` has its types, and `docs/python.md` is the manual.

mod arguments;
mod batch;
mod board;
mod engine;
mod fork;
mod labels;
mod outcome;
mod reading;
mod record;
mod settings;
mod task;
mod turn;
mod variant;
mod waiting;

// A `Board` and a `Record` rely on the GIL to keep two threads from changing them at once.
#[pyo3::pymodule(name = "_core", gil_used = true)]
mod module {
    #[pymodule_export]
    use super::batch::NativeBatch;
    #[pymodule_export]
    use super::board::Board;
    #[pymodule_export]
    use super::engine::NativeEngine;
    #[pymodule_export]
    use super::fork::before_fork;
    #[pymodule_export]
    use super::labels::label_data_file;
    #[pymodule_export]
    use super::outcome::Outcome;
    #[pymodule_export]
    use super::reading::{parse_records, read_records};
    #[pymodule_export]
    use super::record::{Node, Record};
    #[pymodule_export]
    use super::task::Task;
    #[pymodule_export]
    use super::turn::Move;
    #[pymodule_export]
    use super::variant::{Variant, load_variants, variants};
}
