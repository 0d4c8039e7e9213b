//! `Move`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use super::arguments::{Any, invalid, wrong_type};
use neutron::engine::wording::texts;
use neutron::system::text::shortened;
use neutron::{MoveError, Position};

/// A whole turn: the neutron's step and the piece move. `str()` gives the protocol's text.
#[pyclass(module = "pyneutron", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub neutron::Move);

#[pymethods]
impl Move {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(invalid)
    }

    /// The same as `Move(text)`.
    #[staticmethod]
    fn from_uci(text: &str) -> PyResult<Self> {
        Self::new(text)
    }

    /// The same as `str()`.
    fn uci(&self) -> String {
        self.0.to_string()
    }

    /// The origin and the target of each piece that is moved, the neutron's first.
    #[getter]
    fn steps(&self) -> Vec<(String, String)> {
        self.0.paths().map(|(from, to)| (from.to_string(), to.to_string())).collect()
    }

    /// What a pawn becomes: `n`, `b` or `r`.
    #[getter]
    fn promotion(&self) -> Option<char> {
        self.0.promotion()
    }

    fn __str__(&self) -> String {
        self.uci()
    }

    pub fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.uci(),))
    }
}

pub fn wrapped(turns: &[neutron::Move]) -> Vec<Move> {
    turns.iter().copied().map(Move).collect()
}

/// From a `Move` or from text.
pub fn legal_turn(position: &Position, turn: &Any) -> PyResult<neutron::Move> {
    let parsed = match turn.cast::<Move>().map(|turn| turn.get().0) {
        Ok(turn) if position.is_legal(turn) => Ok(turn),
        Ok(turn) => position.parse_move(&turn.to_string()),
        Err(_) if turn.is_instance_of::<PyString>() => position.parse_move(&turn.extract::<String>()?),
        Err(_) => return Err(wrong_type("a turn", "a Move or text", turn)),
    };
    parsed.map_err(|error| match error {
        MoveError::Illegal(_) => {
            let legal = shortened(&texts(&position.legal_moves()).join(" "), 200);
            invalid(format_args!("{error} (in {position}); the legal turns are {legal}"))
        }
        _ => invalid(format_args!("{error} (in {position})")),
    })
}
