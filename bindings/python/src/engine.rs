//! The library's engine, for `pyneutron.Engine` to build on.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::invalid;
use super::board::Board;
use super::fork::{ProcessBound, note_use, with_own_threads};
use super::labels::{Arrays, arrays};
use super::settings::settings;
use super::task::Task;
use super::turn::Move;
use super::variant::Variant;
use super::waiting::{failure, in_turn, interruptible, lock};
use neutron::engine::jobs::{Job, Request, SearchRequest};
use neutron::{Control, Engine, History, Value};

/// Runs the jobs, with requests and results in JSON. Calls from several threads are served in turn.
#[pyclass(module = "pyneutron._core", frozen)]
pub struct NativeEngine(ProcessBound<Shared>);

struct Shared {
    engine: Arc<Mutex<Engine>>,
    /// The control of the job in the background. Any later call stops it.
    background: Mutex<Control>,
}

/// 1, 0 or -1 for a win, a draw or a loss, and the turns to the end.
type Exact = (i8, Option<u16>);

#[pymethods]
impl NativeEngine {
    #[new]
    fn new() -> PyResult<Self> {
        let engine = Arc::new(Mutex::new(Engine::new().map_err(invalid)?));
        Ok(Self(ProcessBound::new(Shared { engine, background: Mutex::default() })))
    }

    fn configure(&self, options: &Bound<PyDict>) -> PyResult<()> {
        let (settings, checks_proof) = (settings(options)?, options.contains("proof_file")?);
        let apply = |engine: &mut Engine| settings.into_iter().try_for_each(|set| set(engine)).map_err(invalid);
        self.call(
            options.py(),
            |engine, _| if checks_proof { with_own_threads(|| apply(engine))? } else { apply(engine) },
        )
    }

    fn clear(&self, py: Python) -> PyResult<()> {
        self.call(py, |engine, _| {
            engine.clear();
            Ok(())
        })
    }

    /// Begins a job. One in the `background` is stopped by the next call.
    fn start(&self, board: &Bound<Board>, name: &str, request: &str, background: bool) -> PyResult<Task> {
        let (request, game) = (Request::parse(name, request).map_err(invalid)?, game_of(board));
        let (engine, next) = (Arc::clone(&self.0.get()?.engine), self.end_background()?);
        let is_search = name == SearchRequest::NAME;
        Task::spawn(if background { next } else { Control::default() }, move |control, tell| {
            // A stopped analysis still has a result, for which it needs the engine.
            let engine =
                &mut *if background { lock(&engine) } else { in_turn(&engine, control).ok_or_else(failure)? };
            let mut run = || request.run(engine, &game, control, &mut |progress| tell(progress)).map_err(invalid);
            if is_search { run() } else { with_own_threads(run)? }
        })
    }

    fn probe(&self, board: &Bound<Board>) -> PyResult<Option<Exact>> {
        let position = game_of(board).position();
        Ok(self.call(board.py(), |engine, _| engine.probe(&position).map_err(invalid))?.map(exact))
    }

    fn probe_moves(&self, board: &Bound<Board>) -> PyResult<Option<Vec<(Move, Exact)>>> {
        let position = game_of(board).position();
        let turns = self.call(board.py(), |engine, _| engine.probe_moves(&position).map_err(invalid))?;
        Ok(turns.map(|turns| turns.into_iter().map(|(turn, value)| (Move(turn), exact(value))).collect()))
    }

    fn static_score(&self, board: &Bound<Board>) -> PyResult<Option<i32>> {
        let position = game_of(board).position();
        self.call(board.py(), |engine, _| Ok(engine.static_score(&position)))
    }

    fn label_from_table<'py>(
        &self,
        variant: &Bound<'py, Variant>,
        count: usize,
        seed: u64,
        with_actions: bool,
    ) -> PyResult<Arrays<'py>> {
        let (py, ruleset) = (variant.py(), variant.get().0);
        note_use(py, ruleset);
        let label = |engine: &mut Engine, control: &Control| {
            with_own_threads(|| engine.label_from_table(ruleset, count, seed, with_actions, control))?.map_err(invalid)
        };
        Ok(arrays(py, &self.call(py, label)?))
    }

    fn label_by_self_play<'py>(
        &self,
        variant: &Bound<'py, Variant>,
        count: usize,
        seed: u64,
        nodes: u64,
    ) -> PyResult<Arrays<'py>> {
        let (py, ruleset) = (variant.py(), variant.get().0);
        note_use(py, ruleset);
        let label = |engine: &mut Engine, control: &Control| {
            engine.label_by_self_play(ruleset, count, seed, nodes, control).map_err(invalid)
        };
        Ok(arrays(py, &self.call(py, label)?))
    }
}

impl NativeEngine {
    fn call<T: Send>(&self, py: Python, work: impl FnOnce(&mut Engine, &Control) -> PyResult<T> + Send) -> PyResult<T> {
        self.end_background()?;
        let engine = &self.0.get()?.engine;
        interruptible(py, |control| Some(work(&mut *in_turn(engine, control)?, control)))?
    }

    /// Returns the control for the next job there.
    fn end_background(&self) -> PyResult<Control> {
        let next = Control::default();
        std::mem::replace(&mut *lock(&self.0.get()?.background), next.clone()).stop();
        Ok(next)
    }
}

fn game_of(board: &Bound<Board>) -> History {
    let game = board.borrow().0.clone();
    note_use(board.py(), game.start().ruleset());
    game
}

fn exact(value: Value) -> Exact {
    match value {
        Value::Win(turns) => (1, Some(turns)),
        Value::Draw => (0, None),
        Value::Loss(turns) => (-1, Some(turns)),
    }
}
