//! `Record`, and the ways to read one.

use std::io::BufRead;
use std::path::PathBuf;

use encoding_rs::Encoding;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::arguments::{Any, invalid};
use super::board::Board;
use super::findings::Review;
use super::turn::{Move, wrapped};
use super::variant::ruleset;
use neutron::record::{is_free_tag, open};
use neutron::system::text::excerpt;
use neutron::{AnnotatedMove, GameResult, History};

/// A game with its tags, comments and variations. `str()` gives its PGN.
#[pyclass(module = "pyneutron")]
pub struct Record {
    record: neutron::Record,
    /// The tags, which may be changed; but for the result, the variant and the start.
    #[pyo3(get)]
    headers: Py<PyDict>,
}

/// A turn of a record. Each of its `variations` is a line that could be played in its place.
#[pyclass(module = "pyneutron", frozen, get_all)]
#[derive(Clone)]
pub struct Node {
    r#move: Move,
    comment: String,
    nags: Vec<u16>,
    variations: Vec<Vec<Node>>,
}

#[pymethods]
impl Record {
    /// The record of a board's game.
    #[staticmethod]
    fn from_board(py: Python, board: &Board) -> PyResult<Self> {
        Self::new(py, neutron::Record::of(&board.0))
    }

    /// The position before the first turn.
    fn board(&self) -> Board {
        Board(History::new(self.record.start))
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
    fn annotate(&mut self, py: Python, review: &Review) -> PyResult<()> {
        let (mut record, turns) = (self.with_headers(py)?, &review.review.turns);
        let is_own = turns.first().is_none_or(|first| first.position == record.start)
            && turns.iter().map(neutron::Judgement::played).eq(record.turns.iter().map(|turn| turn.mv));
        if !is_own {
            return Err(invalid("the review is of another game"));
        }
        record.annotate(&review.review);
        self.headers.bind(py).set_item("Annotator", record.tag("Annotator"))?;
        self.record = record;
        Ok(())
    }

    fn __str__(&self, py: Python) -> PyResult<String> {
        Ok(self.with_headers(py)?.to_string())
    }
}

impl Record {
    fn new(py: Python, record: neutron::Record) -> PyResult<Self> {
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
    };
    turns.iter().map(node).collect()
}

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
    // Python has more spellings than the web has labels.
    let known = |label: &str| {
        let name: String =
            py.import("codecs")?.call_method1("lookup", (label,)).map_err(invalid)?.getattr("name")?.extract()?;
        Encoding::for_label(name.as_bytes()).ok_or_else(|| invalid(format!("unknown encoding '{}'", excerpt(label))))
    };
    let file = open(&path, encoding.map(known).transpose()?);
    records(py, file.map_err(|error| invalid(format_args!("{}: {error}", path.display())))?, variant)
}

fn records(py: Python, input: impl BufRead, variant: Option<&Any>) -> PyResult<Vec<Record>> {
    let record = |(number, game): (u64, Result<_, _>)| {
        py.check_signals()?;
        Record::new(py, game.map_err(|error| invalid(format_args!("game {number}, {error}")))?)
    };
    (1..).zip(neutron::Record::read(input, ruleset(variant)?)).map(record).collect()
}
