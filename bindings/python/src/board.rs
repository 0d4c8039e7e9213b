//! `Board`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMemoryView, PyTuple, PyType};

use super::arguments::{Any, count, invalid, square, whole};
use super::outcome::Outcome;
use super::turn::{Move, legal_turn, wrapped};
use super::variant::{Variant, ruleset};
use super::waiting::interruptible;
use neutron::engine::wording::texts;
use neutron::rules::{Actions, MAX_PERFT_DEPTH, Symmetry};
use neutron::{Color, GameResult, History, Position};

/// A game: where it began, and the turns since.
#[pyclass(module = "pyneutron", subclass)]
pub struct Board(pub History);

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
        self.0.outcome().map(Outcome::from)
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

    /// A legal turn as a number below `variant.action_count`.
    fn move_to_action(&self, r#move: &Any) -> PyResult<usize> {
        let position = self.0.position();
        Ok(Actions::of(position.ruleset()).of_turn(&position, legal_turn(&position, r#move)?))
    }

    /// The legal turn with this action.
    fn action_to_move(&self, action: &Any) -> PyResult<Move> {
        let (position, action) = (self.0.position(), count("action", action)?);
        let turn = Actions::of(position.ruleset()).turn(&position, action as usize).map(Move);
        turn.ok_or_else(|| invalid(format_args!("action {action} is not legal (in {position})")))
    }

    /// The action of each of `legal_moves`.
    fn legal_actions(&self) -> Vec<usize> {
        let (position, actions) = (self.0.position(), Actions::of(self.0.start().ruleset()));
        position.legal_moves().into_iter().map(|turn| actions.of_turn(&position, turn)).collect()
    }

    /// A board that begins at this position with the ranks reversed and the colours exchanged, as in python-chess.
    fn mirror<'py>(board: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::image(board, Symmetry::ColorFlip)
    }

    /// A board that begins at this position with left and right exchanged.
    fn flip_horizontal<'py>(board: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        Self::image(board, Symmetry::Mirror)
    }

    /// With `stack=False` the copy begins at this position.
    #[pyo3(signature = (*, stack=true))]
    fn copy<'py>(board: &Bound<'py, Self>, stack: bool) -> PyResult<Bound<'py, Self>> {
        let (py, game) = (board.py(), board.borrow().0.clone());
        let (position, is_plain) = (game.position(), board.is_exact_instance_of::<Self>());
        let copy = match is_plain {
            true => Bound::new(py, Self(game))?,
            false => py.import("copy")?.call_method1("copy", (board,))?.cast_into()?,
        };
        if !stack {
            copy.borrow_mut().begin_at(position);
        }
        Ok(copy)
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

    /// A subclass is made again without its own constructor, whose arguments are not known here.
    fn __reduce__<'py>(board: &Bound<'py, Self>) -> PyResult<(Any<'py>, Constructed<'py>, Any<'py>)> {
        let (new, start) = (board.py().get_type::<Self>().getattr("__new__")?, board.borrow().0.start());
        Ok((new, (board.get_type(), Variant(start.ruleset()), start.to_string()), board.call_method0("__getstate__")?))
    }

    /// The turns, the move limit, and a subclass's attributes if it has any.
    fn __getstate__<'py>(board: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, attributes, game) = (board.py(), attributes(board)?, &board.borrow().0);
        let (turns, limit) = (texts(game.moves()), game.move_limit());
        if attributes.is_empty() {
            (turns, limit).into_pyobject(py)
        } else {
            (turns, limit, attributes).into_pyobject(py)
        }
    }

    fn __setstate__(board: &Bound<Self>, state: &Bound<PyTuple>) -> PyResult<()> {
        board.borrow_mut().set_move_limit(&state.get_item(1)?)?;
        for turn in state.get_item(0)?.try_iter()? {
            board.borrow_mut().push(&turn?)?;
        }
        let Ok(attributes) = state.get_item(2) else { return Ok(()) };
        attributes.cast::<PyDict>()?.iter().try_for_each(|(name, value)| board.setattr(name.to_string(), value))
    }
}

/// The arguments of `Board.__new__`.
type Constructed<'py> = (Bound<'py, PyType>, Variant, String);

/// What an instance of a subclass has in its `__dict__` and its slots.
fn attributes<'py>(board: &Bound<'py, Board>) -> PyResult<Bound<'py, PyDict>> {
    let attributes = PyDict::new(board.py());
    if let Some(own) = board.getattr_opt("__dict__")? {
        attributes.update(own.cast()?)?;
    }
    for name in board.py().import("copyreg")?.call_method1("_slotnames", (board.get_type(),))?.try_iter()? {
        let name = name?.to_string();
        board.getattr_opt(&name)?.map(|value| attributes.set_item(&name, value)).transpose()?;
    }
    Ok(attributes)
}

impl Board {
    fn image<'py>(board: &Bound<'py, Self>, symmetry: Symmetry) -> PyResult<Bound<'py, Self>> {
        let position = board.borrow().0.position();
        let lopsided = || invalid(format_args!("{} is not symmetric in this way", position.ruleset()));
        let (image, copy) = (symmetry.position(&position).ok_or_else(lopsided)?, Self::copy(board, true)?);
        copy.borrow_mut().begin_at(image);
        Ok(copy)
    }

    fn begin_at(&mut self, start: Position) {
        let limit = self.0.move_limit();
        self.0 = History::new(start);
        self.0.set_move_limit(limit);
    }
}
