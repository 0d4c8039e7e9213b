//! `Move`.

use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use super::arguments::{Any, invalid, wrong_type};
use super::variant::ruleset;
use neutron::Position;
use neutron::rules::Symmetry;

/// A whole turn: the neutron's step and the piece move. `str()` gives the protocol's text.
#[pyclass(module = "pyneutron", frozen, eq, hash, from_py_object)]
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

    /// The turn that does the same on `board.mirror()`. The variant gives the size of the board.
    fn mirror(&self, variant: &Any) -> PyResult<Self> {
        self.image(Symmetry::ColorFlip, variant)
    }

    /// The turn that does the same on `board.flip_horizontal()`.
    fn flip_horizontal(&self, variant: &Any) -> PyResult<Self> {
        self.image(Symmetry::Mirror, variant)
    }

    fn __str__(&self) -> String {
        self.uci()
    }

    fn __repr__(&self) -> String {
        format!("Move('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.uci(),))
    }
}

impl Move {
    fn image(self, symmetry: Symmetry, variant: &Any) -> PyResult<Self> {
        let ruleset = ruleset(Some(variant))?;
        match self.0.paths().all(|(from, to)| ruleset.has_square(from) && ruleset.has_square(to)) {
            true => Ok(Self(symmetry.turn(ruleset, self.0))),
            false => Err(invalid(format_args!("{} is not on the board of {ruleset}", self.0))),
        }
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
    parsed.map_err(|error| invalid(format_args!("{error} (in {position})")))
}
