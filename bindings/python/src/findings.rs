//! What the engine's calls return.

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

use super::turn::{Move, wrapped};
use neutron::engine::jobs::{ReviewedTurn, to_json};
use neutron::engine::wording::texts;
use neutron::{Color, History};

/// For the side to move: an estimate in centipawns, or a proved win or loss. Better scores compare greater.
#[pyclass(module = "pyneutron", frozen, eq, ord)]
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Score(pub neutron::Score);

#[pymethods]
impl Score {
    /// The centipawns. A proved result is `None`, or `mate_score` less its turns.
    #[pyo3(signature = (*, mate_score=None))]
    fn score(&self, mate_score: Option<i32>) -> Option<i64> {
        match self.0 {
            neutron::Score::Centipawns(value) => Some(value.into()),
            neutron::Score::Win(turns) => mate_score.map(|most| i64::from(most) - i64::from(turns)),
            neutron::Score::Loss(turns) => mate_score.map(|most| i64::from(turns) - i64::from(most)),
        }
    }

    /// The most turns to a proved win, or minus those to a loss; 0 once the game is over.
    fn mate(&self) -> Option<i64> {
        self.score(Some(0)).filter(|_| self.is_mate()).map(|score| -score)
    }

    fn is_mate(&self) -> bool {
        self.score(None).is_none()
    }

    fn __repr__(&self) -> String {
        format!("<Score {:?}>", self.0)
    }
}

/// The result of perfect play for the side to move. Better values compare greater.
#[pyclass(module = "pyneutron", frozen, eq, ord)]
#[derive(PartialEq, PartialOrd)]
pub struct Value(pub neutron::Value);

#[pymethods]
impl Value {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    #[getter]
    fn wdl(&self) -> i8 {
        self.0.cmp(&neutron::Value::Draw) as i8
    }

    /// The turns until the game ends; `None` in a draw.
    #[getter]
    fn turns(&self) -> Option<u16> {
        if let neutron::Value::Win(turns) | neutron::Value::Loss(turns) = self.0 { Some(turns) } else { None }
    }

    fn __repr__(&self) -> String {
        format!("<Value {}>", self.0)
    }
}

/// A turn's score, and the play expected from it on. With `lower_bound` the turn is at least that good.
#[pyclass(module = "pyneutron", frozen, get_all)]
#[derive(Clone)]
pub struct Line {
    score: Score,
    pv: Vec<Move>,
    lower_bound: bool,
}

impl Line {
    fn new(line: &neutron::Line) -> Self {
        Self { score: Score(line.score), pv: wrapped(&line.moves), lower_bound: line.lower_bound }
    }
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        let turns: Vec<neutron::Move> = self.pv.iter().map(|turn| turn.0).collect();
        format!("<Line {:?} {}>", self.score.0, texts(&turns).join(" "))
    }
}

/// A search's result. `score` and `pv` are those of the first of the `lines`; `bestmove` is `None` without a legal turn.
#[pyclass(module = "pyneutron", frozen, get_all)]
pub struct Report {
    bestmove: Option<Move>,
    score: Score,
    pv: Vec<Move>,
    lines: Vec<Line>,
    exact: bool,
    depth: u32,
    nodes: u64,
    time: f64,
}

impl Report {
    /// Warns of a table that could not be used.
    pub fn new(py: Python, report: neutron::Report) -> PyResult<Self> {
        let neutron::Report { best_move, lines, exact, depth, nodes, time, table_error, .. } = report;
        if let Some(error) = table_error {
            let warning = (format!("{error}; searched instead"), py.get_type::<PyRuntimeWarning>());
            py.import("warnings")?.call_method1("warn", warning)?;
        }
        let (Line { score, pv, .. }, lines) = (Line::new(&lines[0]), lines.iter().map(Line::new).collect());
        Ok(Self { bestmove: best_move.map(Move), score, pv, lines, exact, depth, nodes, time: time.as_secs_f64() })
    }
}

#[pymethods]
impl Report {
    fn __repr__(&self) -> String {
        let turn = self.bestmove.map_or("no turn".to_owned(), |turn| turn.0.to_string());
        format!("<Report {turn}, {:?} at depth {}>", self.score.0, self.depth)
    }
}

/// What solving has found. `winner` wins within `turns`; with neither a winner nor `draw` the position is undecided.
#[pyclass(module = "pyneutron", frozen, get_all)]
pub struct Answer {
    winner: Option<bool>,
    turns: Option<u32>,
    bestmove: Option<Move>,
    draw: bool,
    exact: bool,
    nodes: u64,
    verdict: String,
}

impl Answer {
    pub fn new(answer: &neutron::Answer, game: &History) -> Self {
        Self {
            winner: answer.win.map(|win| win.winner == Color::White),
            turns: answer.win.map(|win| win.turns),
            bestmove: answer.win.and_then(|win| win.best_move).map(Move),
            draw: answer.drawn,
            exact: answer.exact,
            nodes: answer.nodes,
            verdict: answer.verdict(game),
        }
    }
}

#[pymethods]
impl Answer {
    fn __repr__(&self) -> String {
        format!("<Answer {}>", self.verdict)
    }
}

/// What the review makes of one turn, in the words of `neutron review --json`.
#[pyclass(module = "pyneutron", frozen, get_all)]
pub struct Judgement {
    /// The position before the turn.
    fen: String,
    /// The turn, with its score and what follows.
    played: Line,
    /// The same for the best turn.
    best: Line,
    /// Whether the scores come from a table.
    exact: bool,
    /// "??", "?", "?!" or `None`.
    mark: Option<String>,
    /// Why it has "??" or "?", such as "threw_win".
    mistake: Option<String>,
    /// Why it has "?!": "slowed_win" or "hastened_loss".
    inaccuracy: Option<String>,
    /// The fault and the better turn, as a sentence.
    advice: Option<String>,
}

#[pymethods]
impl Judgement {
    fn __repr__(&self) -> String {
        format!("<Judgement {}{}>", self.played.pv[0].0, self.mark.as_deref().unwrap_or_default())
    }
}

/// A reviewed game.
#[pyclass(module = "pyneutron", frozen)]
pub struct Review {
    pub review: neutron::Review,
    pub winner: Option<Color>,
}

#[pymethods]
impl Review {
    #[getter]
    fn turns(&self) -> Vec<Judgement> {
        let judgement = |turn: &neutron::Judgement| {
            let fields = to_json(&ReviewedTurn::from(turn));
            let text = |name: &str| fields[name].as_str().map(str::to_owned);
            Judgement {
                fen: turn.position.to_string(),
                played: Line::new(&turn.played_line),
                best: Line::new(turn.best()),
                exact: turn.report.exact,
                mark: turn.mark().map(|mark| mark.to_string()),
                mistake: text("mistake"),
                inaccuracy: text("inaccuracy"),
                advice: text("advice"),
            }
        };
        self.review.turns.iter().map(judgement).collect()
    }

    /// The index of the turn that did most to lose the game.
    #[getter]
    fn turning_point(&self) -> Option<usize> {
        self.review.turning_point(self.winner)
    }
}
