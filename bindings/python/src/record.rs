//! `Record` and `Node`.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use super::arguments::{Any, invalid};
use super::board::Board;
use super::turn::{Move, wrapped};
use neutron::engine::jobs::ReviewResult;
use neutron::record::is_free_tag;
use neutron::system::text::excerpt;
use neutron::{AnnotatedMove, GameResult, Position, Variation};

/// A game with its tags, comments and variations. `str()` gives its PGN.
#[pyclass(module = "pyneutron")]
pub struct Record {
    record: neutron::Record,
    /// The tags, which may be changed; but for the result, the variant and the start.
    #[pyo3(get)]
    headers: Py<PyDict>,
}

/// A turn of a record. Each of its `variations` is a line that could be played in its place.
#[pyclass(module = "pyneutron", frozen, get_all, eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub struct Node {
    r#move: Move,
    comment: String,
    nags: Vec<u16>,
    variations: Vec<Vec<Node>>,
    /// What is said before the first turn of each variation.
    variation_comments: Vec<String>,
}

type NodeFields = (Move, String, Vec<u16>, Vec<Vec<Node>>, Vec<String>);

#[pymethods]
impl Node {
    #[new]
    fn new(fields: NodeFields) -> Self {
        let (r#move, comment, nags, variations, variation_comments) = fields;
        Self { r#move, comment, nags, variations, variation_comments }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (NodeFields,)) {
        let Self { r#move, comment, nags, variations, variation_comments } = self.clone();
        (py.get_type::<Self>(), ((r#move, comment, nags, variations, variation_comments),))
    }
}

/// A record's headers, comment, main line, result and warnings.
type State<'py> = (Bound<'py, PyDict>, String, Vec<Node>, String, Vec<String>);

#[pymethods]
impl Record {
    /// The record of a board's game.
    #[staticmethod]
    fn from_board(py: Python, board: &Board) -> PyResult<Self> {
        Self::new(py, neutron::Record::of(&board.0))
    }

    /// The position before the first turn.
    fn board(&self) -> Board {
        Board(self.record.beginning())
    }

    /// A board with the whole main line played.
    fn end(&self) -> Board {
        Board(self.record.history())
    }

    fn mainline_moves(&self) -> Vec<Move> {
        wrapped(self.record.history().moves())
    }

    fn mainline(&self) -> Vec<Node> {
        nodes(&self.record.turns)
    }

    /// What is said before the first turn.
    #[getter]
    fn comment(&self) -> &str {
        &self.record.comment
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    #[getter]
    fn result(&self) -> String {
        self.record.result.to_string()
    }

    #[setter]
    fn set_result(&mut self, result: &str) -> PyResult<()> {
        self.record.result = GameResult::parse(result).ok_or_else(|| invalid("a result is 1-0, 0-1, 1/2-1/2 or *"))?;
        Ok(())
    }

    /// What the reader has had to assume, or could not keep.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.record.warnings.clone()
    }

    /// Writes the review of this game into it: marks, comments and the better turns.
    fn annotate(&mut self, review: &Any) -> PyResult<()> {
        let py = review.py();
        let json = py.import("json")?.call_method1("dumps", (review.call_method0("as_dict")?,))?.to_string();
        let (mut record, ReviewResult { turns, .. }) =
            (self.with_headers(py)?, serde_json::from_str(&json).map_err(invalid)?);
        let is_own = turns.first().is_none_or(|first| first.fen == record.start.to_string())
            && turns.iter().map(|turn| turn.played).eq(record.turns.iter().map(|turn| turn.mv));
        if !is_own {
            return Err(invalid("the review is of another game"));
        }
        record.annotate_turns(&turns);
        self.headers.bind(py).set_item("Annotator", record.tag("Annotator"))?;
        self.record = record;
        Ok(())
    }

    fn __str__(&self, py: Python) -> PyResult<String> {
        Ok(self.with_headers(py)?.to_string())
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        Ok(self.record.start == other.record.start && self.state(py)?.into_pyobject(py)?.eq(other.state(py)?)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (Board,), State<'py>)> {
        Ok((py.get_type::<Self>().getattr("from_board")?, (self.board(),), self.state(py)?))
    }

    fn __setstate__(&mut self, state: State) -> PyResult<()> {
        let (headers, comment, mainline, result, warnings) = state;
        self.record.turns = annotated(self.record.start, &mainline)?;
        (self.headers, self.record.comment, self.record.warnings) = (headers.unbind(), comment, warnings);
        self.set_result(&result)
    }
}

impl Record {
    fn state<'py>(&self, py: Python<'py>) -> PyResult<State<'py>> {
        Ok((
            self.headers.bind(py).copy()?,
            self.record.comment.clone(),
            self.mainline(),
            self.result(),
            self.warnings(),
        ))
    }

    pub fn new(py: Python, record: neutron::Record) -> PyResult<Self> {
        Ok(Self { headers: record.tags.clone().into_py_dict(py)?.unbind(), record })
    }

    fn with_headers(&self, py: Python) -> PyResult<neutron::Record> {
        let tag = |(name, value): (Any, Any)| match name.to_string() {
            name if is_free_tag(&name) => Ok((name, value.to_string())),
            name => Err(invalid(format_args!("'{}' cannot be among the headers", excerpt(&name)))),
        };
        let tags = self.headers.bind(py).copy()?.iter().map(tag).collect::<PyResult<_>>()?;
        let mut record = self.record.clone();
        record.tags = tags;
        Ok(record)
    }
}

fn nodes(turns: &[AnnotatedMove]) -> Vec<Node> {
    let node = |turn: &AnnotatedMove| Node {
        r#move: Move(turn.mv),
        comment: turn.comment.clone(),
        nags: turn.glyphs.iter().copied().map(u16::from).collect(),
        variations: turn.variations.iter().map(|line| nodes(&line.turns)).collect(),
        variation_comments: turn.variations.iter().map(|line| line.comment.clone()).collect(),
    };
    turns.iter().map(node).collect()
}

/// The reverse of [`nodes`], for a line from `position`.
fn annotated(mut position: Position, nodes: &[Node]) -> PyResult<Vec<AnnotatedMove>> {
    let mut turns = Vec::new();
    for node in nodes {
        let mut turn = AnnotatedMove::new(node.r#move.0);
        turn.comment.clone_from(&node.comment);
        turn.glyphs = node.nags.iter().map(|&nag| u8::try_from(nag).map_err(invalid)).collect::<PyResult<_>>()?;
        for (line, comment) in node.variations.iter().zip(&node.variation_comments) {
            let mut variation = Variation::default();
            (variation.comment, variation.turns) = (comment.clone(), annotated(position, line)?);
            turn.variations.push(variation);
        }
        position = position.try_play(turn.mv).ok_or_else(|| invalid(format_args!("{} is not legal", turn.mv)))?;
        turns.push(turn);
    }
    Ok(turns)
}
