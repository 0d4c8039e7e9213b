//! `Engine` and `Analysis`.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::arguments::{count, invalid, keywords, seconds, whole, wrong_type};
use super::board::Board;
use super::findings::{Answer, Report, Review, Score, Value};
use super::turn::{Move, legal_turn};
use super::waiting::{failure, interruptible, receive};
use neutron::{Control, EngineError, History, Limits, Position};

const OPTIONS: &[&str] =
    &["threads", "hash", "skill_level", "seed", "table_path", "use_tables", "eval_file", "proof_file"];

type Setting = Box<dyn FnOnce(&mut neutron::Engine) -> Result<(), EngineError> + Send>;

/// Searches, solves and reviews, in any variant. It takes the keywords of `configure`. Calls from several threads are
/// served in turn.
#[pyclass(module = "pyneutron", frozen)]
pub struct Engine {
    engine: Arc<Mutex<neutron::Engine>>,
    /// The control of the running analysis. Any later call stops it.
    analysis: Mutex<Control>,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(py: Python, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let engine = neutron::Engine::new().map_err(invalid)?;
        let engine = Self { engine: Arc::new(Mutex::new(engine)), analysis: Mutex::default() };
        engine.configure(py, options).map(|()| engine)
    }

    /// Sets `threads`, `hash` (megabytes), `skill_level`, `seed`, `table_path`, `use_tables`, `eval_file` or
    /// `proof_file`.
    #[pyo3(signature = (**options))]
    fn configure(&self, py: Python, options: Option<&Bound<PyDict>>) -> PyResult<()> {
        let given = keywords(options, OPTIONS)?;
        let settings = given.iter().map(|(name, value)| setting(name, value)).collect::<PyResult<Vec<_>>>()?;
        self.run(py, |engine, _| Some(settings.into_iter().try_for_each(|set| set(engine))))?.map_err(invalid)
    }

    /// Forgets what earlier searches have learned.
    fn clear(&self, py: Python) -> PyResult<()> {
        self.run(py, |engine, _| {
            engine.clear();
            Some(())
        })
    }

    /// Finds the best turn, in half a second unless there is a limit. Times are in seconds.
    #[pyo3(signature = (board, **limits))]
    fn search(&self, board: &Bound<Board>, limits: Option<&Bound<PyDict>>) -> PyResult<Report> {
        let (game, mut limits, lines) = job(board, limits, SEARCH_LIMITS)?;
        if limits.clock.is_none() && limits.mate.is_none() {
            limits.move_time = limits.for_each_position().move_time;
        }
        let report = self.run(board.py(), |engine, control| {
            engine.set_multi_pv(lines);
            Some(engine.search_with(&game, &limits, control, |_| {}))
        })?;
        Report::new(board.py(), report)
    }

    /// Begins a search in the background, which without a limit goes on until it is stopped.
    #[pyo3(signature = (board, **limits))]
    fn analysis(&self, board: &Bound<Board>, limits: Option<&Bound<PyDict>>) -> PyResult<Analysis> {
        let (game, limits, lines) = job(board, limits, SEARCH_LIMITS)?;
        let (control, engine) = (self.end_analysis(), Arc::clone(&self.engine));
        let (steered, (sender, reports)) = (control.clone(), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let mut engine = lock(&engine);
            engine.set_multi_pv(lines);
            let tell = |report: &neutron::Report| {
                if !report.lines.is_empty() {
                    sender.send(report.clone()).unwrap_or_else(|_| steered.stop());
                }
            };
            tell(&engine.search_with(&game, &limits, &steered, tell));
        })?;
        Ok(Analysis { control, stream: Mutex::new((reports, None)) })
    }

    /// Proves who wins, within `time` or `nodes`. Without a limit, a drawn position may never return.
    #[pyo3(signature = (board, **limits))]
    fn solve(&self, board: &Bound<Board>, limits: Option<&Bound<PyDict>>) -> PyResult<Answer> {
        let (game, limits, _) = job(board, limits, &["time", "nodes"])?;
        let solve = |engine: &mut neutron::Engine, control: &Control| {
            Some(engine.solve_with(&game, &limits, control, |_| {}).map_err(invalid))
        };
        Ok(Answer::new(&self.run(board.py(), solve)??, &game))
    }

    /// Judges each turn of the board's game, with `time`, `nodes` or `depth` for each search.
    #[pyo3(signature = (board, **limits))]
    fn review(&self, board: &Bound<Board>, limits: Option<&Bound<PyDict>>) -> PyResult<Review> {
        let (game, limits, _) = job(board, limits, &["time", "nodes", "depth"])?;
        let review = self.run(board.py(), |engine, control| engine.review_with(&game, &limits, control, |_| {}))?;
        Ok(Review { review, winner: game.outcome().and_then(|outcome| outcome.winner) })
    }

    /// The position's exact value, or `None` if no table has it.
    fn probe(&self, board: &Bound<Board>) -> PyResult<Option<Value>> {
        let position = board.borrow().0.position();
        Ok(self.run(board.py(), |engine, _| Some(engine.probe(&position)))?.map_err(invalid)?.map(Value))
    }

    /// Every legal turn with its exact value for the mover, best first; or `None` if no table has the position.
    fn probe_moves(&self, board: &Bound<Board>) -> PyResult<Option<Vec<(Move, Value)>>> {
        let position = board.borrow().0.position();
        let turns = self.run(board.py(), |engine, _| Some(engine.probe_moves(&position)))?.map_err(invalid)?;
        Ok(turns.map(|turns| turns.into_iter().map(|(turn, value)| (Move(turn), Value(value))).collect()))
    }

    /// The evaluation without a search. `None` if only a piece is to move, or the rules decide at a glance.
    fn static_score(&self, board: &Bound<Board>) -> PyResult<Option<Score>> {
        let position = board.borrow().0.position();
        let score = self.run(board.py(), |engine, _| Some(engine.static_score(&position)))?;
        Ok(score.map(|score| Score(neutron::Score::Centipawns(score))))
    }
}

impl Engine {
    fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut neutron::Engine, &Control) -> Option<T> + Send,
    ) -> PyResult<T> {
        self.end_analysis();
        interruptible(py, |control| {
            // Ctrl-C must also end the wait for another thread's call.
            while !control.is_stopped() {
                match self.engine.try_lock() {
                    Ok(mut engine) => return work(&mut engine, control),
                    Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(1)),
                    Err(TryLockError::Poisoned(_)) => break,
                }
            }
            None
        })
    }

    /// Returns the control for the next one.
    fn end_analysis(&self) -> Control {
        let next = Control::default();
        std::mem::replace(&mut *lock(&self.analysis), next.clone()).stop();
        next
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn job(board: &Bound<Board>, given: Option<&Bound<PyDict>>, known: &[&str]) -> PyResult<(History, Limits, usize)> {
    let game = board.borrow().0.clone();
    limits(&game.position(), given, known).map(|(limits, lines)| (game, limits, lines))
}

const SEARCH_LIMITS: &[&str] =
    &["time", "nodes", "depth", "mate", "clock", "increment", "moves_to_go", "root_moves", "multipv"];

/// The limits and the number of lines. `None` stands for no limit.
fn limits(position: &Position, given: Option<&Bound<PyDict>>, known: &[&str]) -> PyResult<(Limits, usize)> {
    let (mut limits, mut lines) = (Limits::default(), 1);
    for (name, value) in keywords(given, known)?.iter().filter(|(_, value)| !value.is_none()) {
        match name.as_str() {
            "time" => limits.move_time = Some(seconds(name, value)?),
            "nodes" => limits.nodes = Some(whole(name, value, 0..=u64::MAX)?),
            "depth" => limits.depth = Some(count(name, value)?),
            "mate" => limits.mate = Some(count(name, value)?),
            "clock" => limits.clock = Some(seconds(name, value)?),
            "increment" => limits.increment = seconds(name, value)?,
            "moves_to_go" => limits.moves_to_go = Some(count(name, value)?),
            "multipv" => lines = whole(name, value, 1..=neutron::Engine::MAX_MULTI_PV as u64)? as usize,
            "root_moves" if value.is_instance_of::<PyString>() => {
                return Err(wrong_type(name, "a list of turns", value));
            }
            "root_moves" => {
                limits.search_moves =
                    value.try_iter()?.map(|turn| legal_turn(position, &turn?)).collect::<PyResult<_>>()?
            }
            _ => unreachable!("{name} is a known keyword"),
        }
    }
    Ok((limits, lines))
}

fn setting(name: &str, value: &Bound<PyAny>) -> PyResult<Setting> {
    fn with<T: Send + 'static>(value: T, set: fn(&mut neutron::Engine, T) -> Result<(), EngineError>) -> Setting {
        Box::new(move |engine| set(engine, value))
    }
    fn surely<T: Send + 'static>(value: T, set: fn(&mut neutron::Engine, T)) -> Setting {
        Box::new(move |engine| {
            set(engine, value);
            Ok(())
        })
    }
    let path = || value.extract::<Option<PathBuf>>();
    Ok(match name {
        "threads" => {
            with(whole(name, value, 1..=neutron::Engine::MAX_THREADS as u64)? as usize, neutron::Engine::set_threads)
        }
        "hash" => with(whole(name, value, 1..=neutron::Engine::MAX_HASH as u64)? as usize, neutron::Engine::set_hash),
        "skill_level" => surely(
            whole(name, value, 0..=neutron::Engine::MAX_SKILL_LEVEL.into())? as u8,
            neutron::Engine::set_skill_level,
        ),
        "seed" => surely(whole(name, value, 0..=u64::MAX)?, neutron::Engine::set_seed),
        "use_tables" => surely(value.extract()?, neutron::Engine::set_use_tables),
        "eval_file" => with(path()?, |engine, path| engine.set_eval_file(path.as_deref())),
        "proof_file" => with(path()?, |engine, path| engine.set_proof_file(path.as_deref())),
        "table_path" => {
            let dir = neutron::Engine::table_folder(path()?).map_err(|error| invalid(format!("table_path {error}")))?;
            surely(dir, neutron::Engine::set_table_path)
        }
        _ => unreachable!("{name} is a known keyword"),
    })
}

/// A search in the background. It yields a report after each iteration, and is stopped at the end of a `with` block.
#[pyclass(module = "pyneutron", frozen)]
pub struct Analysis {
    control: Control,
    /// The reports to come, and the last that was taken.
    stream: Mutex<(Receiver<neutron::Report>, Option<neutron::Report>)>,
}

#[pymethods]
impl Analysis {
    fn stop(&self) {
        self.control.stop();
    }

    /// Waits for the end, and returns the last report.
    fn wait(&self, py: Python) -> PyResult<Report> {
        while self.take(py)?.is_some() {}
        Report::new(py, py.detach(|| lock(&self.stream).1.clone()).ok_or_else(failure)?)
    }

    fn __iter__(analysis: Bound<Self>) -> Bound<Self> {
        analysis
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Report>> {
        self.take(py)?.map(|report| Report::new(py, report)).transpose()
    }

    fn __enter__(analysis: Bound<Self>) -> Bound<Self> {
        analysis
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyTuple>) {
        self.stop();
    }
}

impl Analysis {
    fn take(&self, py: Python) -> PyResult<Option<neutron::Report>> {
        py.detach(|| {
            let (reports, last) = &mut *lock(&self.stream);
            Ok(receive(reports, &self.control)?.inspect(|report| *last = Some(report.clone())))
        })
    }
}

impl Drop for Analysis {
    fn drop(&mut self) {
        self.stop();
    }
}
