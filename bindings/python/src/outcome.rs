//! `Outcome`.

use pyo3::prelude::*;
use pyo3::types::PyType;

use neutron::{Color, GameResult};

/// The end of a game.
#[pyclass(module = "pyneutron", frozen, get_all, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Outcome {
    /// The rule that ended the game, such as `neutron on a home rank`.
    termination: String,
    /// `WHITE`, `BLACK`, or `None` in a draw.
    winner: Option<bool>,
}

#[pymethods]
impl Outcome {
    #[new]
    fn new(termination: String, winner: Option<bool>) -> Self {
        Self { termination, winner }
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    fn result(&self) -> String {
        GameResult::won_by(self.winner.map(|is_white| if is_white { Color::White } else { Color::Black })).to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Outcome {}: {}>", self.result(), self.termination)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, Option<bool>)) {
        (py.get_type::<Self>(), (self.termination.clone(), self.winner))
    }
}

impl From<neutron::Outcome> for Outcome {
    fn from(outcome: neutron::Outcome) -> Self {
        Self::new(outcome.reason.to_string(), outcome.winner.map(|winner| winner == Color::White))
    }
}
