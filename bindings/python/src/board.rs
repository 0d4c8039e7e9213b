//! `Board` and `Outcome`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView, PyType};

use super::arguments::{Any, count, invalid, square, whole};
use super::turn::{Move, legal_turn, wrapped};
use super::variant::{Variant, ruleset};
use super::waiting::interruptible;
use neutron::rules::MAX_PERFT_DEPTH;
use neutron::{Color, GameResult, History, Position};

/// A game: where it began, and the turns since.
#[pyclass(module = "pyneutron", subclass)]
pub struct Board(pub History);

/// The turns and the move limit.
type State = (Vec<String>, u32);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (variant=None, fen=None))]
    fn new(variant: Option<&Any>, fen: Option<&str>) -> PyResult<Self> {
        let ruleset = ruleset(variant)?;
        Ok(Self(History::new(ruleset.position_or_start(fen).map_err(invalid)?)))
    }

    #[getter]
    fn variant(&self) -> Variant {
        Variant(self.0.start().ruleset())
    }

    /// `WHITE` or `BLACK`.
    #[getter]
    fn turn(&self) -> bool {
        self.0.position().side_to_move() == Color::White
    }

    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.0.position().move_number()
    }

    /// A Neutron game is drawn when its move number passes this; 0 means never.
    #[getter]
    fn move_limit(&self) -> u32 {
        self.0.move_limit()
    }

    #[setter]
    fn set_move_limit(&mut self, limit: &Any) -> PyResult<()> {
        count("move_limit", limit).map(|limit| self.0.set_move_limit(limit))
    }

    /// Every legal turn. A draw by count or repetition leaves them legal; any other end of the game leaves none.
    #[getter]
    fn legal_moves(&self) -> Vec<Move> {
        wrapped(&self.0.position().legal_moves())
    }

    #[getter]
    fn move_stack(&self) -> Vec<Move> {
        wrapped(self.0.moves())
    }

    /// The squares to which the neutron may go.
    fn neutron_targets(&self) -> Vec<String> {
        self.0.position().neutron_targets().iter().map(ToString::to_string).collect()
    }

    /// The legal turns that begin with the neutron's step to `target`.
    fn legal_moves_after(&self, target: &str) -> PyResult<Vec<Move>> {
        Ok(wrapped(&self.0.position().legal_moves_after(square(target)?)))
    }

    fn is_legal(&self, r#move: &Any) -> bool {
        legal_turn(&self.0.position(), r#move).is_ok()
    }

    /// Reads a legal turn, in the protocol's form or as people type it.
    fn parse_move(&self, text: &Any) -> PyResult<Move> {
        legal_turn(&self.0.position(), text).map(Move)
    }

    /// Plays a legal turn, given as a `Move` or as text.
    fn push(&mut self, r#move: &Any) -> PyResult<()> {
        legal_turn(&self.0.position(), r#move).map(|turn| self.0.push(turn))
    }

    /// Takes back the last turn.
    fn pop(&mut self) -> PyResult<Move> {
        self.peek().inspect(|_| _ = self.0.pop())
    }

    /// The last turn.
    fn peek(&self) -> PyResult<Move> {
        self.0.moves().last().copied().map(Move).ok_or_else(|| PyIndexError::new_err("no turn has been played"))
    }

    fn fen(&self) -> String {
        self.0.position().to_string()
    }

    /// Begins again from another position.
    fn set_fen(&mut self, fen: &str) -> PyResult<()> {
        self.0.start().ruleset().position(fen).map(|start| self.begin_at(start)).map_err(invalid)
    }

    /// Begins again from the variant's start.
    fn reset(&mut self) {
        self.begin_at(self.0.start().ruleset().start());
    }

    /// The FEN letter of the piece on a square such as `c3`.
    fn piece_at(&self, name: &str) -> PyResult<Option<char>> {
        Ok(self.0.position().piece_at(square(name)?))
    }

    /// How the game has ended, or `None`.
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome().map(Outcome)
    }

    fn is_game_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    fn is_check(&self) -> bool {
        self.0.position().in_check()
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    fn result(&self) -> String {
        GameResult::of(self.0.outcome()).to_string()
    }

    /// A hash that is equal for positions that repeat each other. Another release may give other values.
    fn key(&self) -> u64 {
        self.0.position().key()
    }

    /// The number of ways to play `depth` turns.
    fn perft(&self, depth: &Any) -> PyResult<u64> {
        let (position, turns) = (self.0.position(), whole("depth", depth, 0..=MAX_PERFT_DEPTH)? as u8);
        interruptible(depth.py(), |control| position.perft_until(turns, &|| control.is_stopped()))
    }

    /// A 0 or a 1 for each of 14 planes, each rank and each file; `numpy.asarray` takes it as it is.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let position = self.0.position();
        let shape = (position.ruleset().plane_count(), position.ruleset().ranks(), position.ruleset().files());
        PyMemoryView::from(&PyBytes::new(py, &position.planes()))?.call_method1("cast", ("B", shape))
    }

    /// A legal turn as a number below `variant.move_index_count`.
    fn move_to_index(&self, r#move: &Any) -> PyResult<usize> {
        let position = self.0.position();
        Ok(position.move_index(legal_turn(&position, r#move)?))
    }

    /// The legal turn with this number.
    fn index_to_move(&self, index: &Any) -> PyResult<Move> {
        let (position, index) = (self.0.position(), count("index", index)?);
        let turn = position.move_at_index(index as usize).map(Move);
        turn.ok_or_else(|| invalid(format_args!("no legal turn has the index {index} (in {position})")))
    }

    /// With `stack=False` the copy begins at this position.
    #[pyo3(signature = (*, stack=true))]
    fn copy(&self, stack: bool) -> Self {
        let mut copy = Self(self.0.clone());
        if !stack {
            copy.begin_at(self.0.position());
        }
        copy
    }

    /// Boards are equal if their positions are.
    fn __eq__(&self, other: &Self) -> bool {
        self.0.position() == other.0.position()
    }

    fn __str__(&self) -> String {
        self.0.position().diagram()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}', '{}')", self.0.start().ruleset(), self.0.position())
    }

    fn _repr_svg_<'py>(board: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        board.py().import("pyneutron.svg")?.call_method1("board", (board,))
    }

    fn __reduce__<'py>(board: &Bound<'py, Self>) -> (Bound<'py, PyType>, (Variant, String), State) {
        let game = &board.borrow().0;
        let state = (game.moves().iter().map(ToString::to_string).collect(), game.move_limit());
        (board.get_type(), (Variant(game.start().ruleset()), game.start().to_string()), state)
    }

    fn __setstate__(&mut self, state: (Vec<Any>, Any)) -> PyResult<()> {
        self.set_move_limit(&state.1)?;
        state.0.iter().try_for_each(|turn| self.push(turn))
    }
}

impl Board {
    fn begin_at(&mut self, start: Position) {
        let limit = self.0.move_limit();
        self.0 = History::new(start);
        self.0.set_move_limit(limit);
    }
}

/// The end of a game.
#[pyclass(module = "pyneutron", frozen, eq)]
#[derive(PartialEq)]
pub struct Outcome(neutron::Outcome);

#[pymethods]
impl Outcome {
    /// `WHITE`, `BLACK`, or `None` in a draw.
    #[getter]
    fn winner(&self) -> Option<bool> {
        self.0.winner.map(|winner| winner == Color::White)
    }

    /// The rule that ended the game, such as `neutron on a home rank`.
    #[getter]
    fn termination(&self) -> String {
        self.0.reason.to_string()
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    fn result(&self) -> String {
        GameResult::won_by(self.0.winner).to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Outcome {}>", self.0)
    }
}
