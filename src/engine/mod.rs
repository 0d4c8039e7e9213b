//! The engine as a program sees it: settings, and a search that takes a game and gives a report.

mod annotation;
mod decisive;
mod explanation;
mod from_proofs;
mod from_tables;
pub mod jobs;
#[cfg(not(target_family = "wasm"))]
pub mod labels;
mod lines;
pub mod parallel;
pub mod puzzles;
mod ranking;
mod review;
#[cfg(not(target_family = "wasm"))]
mod signals;
mod skill;
mod solve;
pub mod stock;
pub mod wording;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

pub use explanation::{Drawing, Theme};
use from_proofs::Proofs;
use from_tables::Tables;
pub use review::{Inaccuracy, Judgement, Mark, Mistake, Review, Summary};
pub use solve::{Answer, TurnValue};
use stock::Stock;

use crate::error::EngineError;
use crate::eval::{self, Evaluator, Layout, Network, NetworkSource};
use crate::rules::{Color, History, Move, Position, Ruleset};
use crate::search::{Control, Limits, Line, MustStop, Report, Score, SearchTask, Searcher};
use crate::solve::prover::{ProofIndex, Prover};
use crate::solve::tables::{self, Neutreeko, TableError, Value};
use crate::system::memory;
use crate::system::text::shortened;

/// The megabytes that the prover may come to use in a timed search, beside the transposition table.
const PROVER_HASH: usize = 16;

/// Searches positions of any variant. See the [crate's example](crate).
pub struct Engine {
    searcher: Searcher,
    tables: Tables,
    /// The small prover that searches, reviews and puzzles call on.
    prover: Prover,
    /// The one for `solve`, with the engine's memory and threads. It is made when it is first needed.
    solve_prover: Option<Prover>,
    /// Whether a timed search calls on the prover.
    proves: bool,
    proofs: Proofs,
    hash: usize,
    threads: usize,
    multi_pv: usize,
    move_overhead: Duration,
    skill_level: u8,
    seed: u64,
    /// The game that the searcher's memory is about.
    ruleset: Option<Ruleset>,
}

impl Engine {
    /// The size of a new engine's transposition table, in megabytes.
    pub const DEFAULT_HASH: usize = 32;
    /// What a new engine leaves on its clock for the trip to the referee.
    pub(crate) const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(30);
    /// The most megabytes that an option may ask for.
    pub const MAX_HASH: usize = 1 << 25;
    /// The most lines that an option may ask for.
    pub const MAX_MULTI_PV: usize = 1024;
    /// The most threads that one search can have.
    pub const MAX_THREADS: usize = 256;
    /// The skill level of full strength.
    pub const MAX_SKILL_LEVEL: u8 = 20;

    /// An engine with one thread and a transposition table of 32 MB, at full strength. It uses all that is known:
    /// what is built in, and the solved tables in their default folder.
    pub fn new() -> Result<Self, EngineError> {
        let (hash, mut tables) = (Self::DEFAULT_HASH, Tables::default());
        tables.set_dir(Self::default_table_path());
        Ok(Self {
            searcher: Searcher::new(hash).map_err(|error| hash_error(hash, error))?,
            tables,
            prover: Prover::new(PROVER_HASH, 1).map_err(|error| hash_error(PROVER_HASH, error))?,
            solve_prover: None,
            threads: 1,
            proves: true,
            proofs: Proofs::default(),
            hash,
            multi_pv: 1,
            move_overhead: Self::DEFAULT_MOVE_OVERHEAD,
            skill_level: Self::MAX_SKILL_LEVEL,
            seed: 0,
            ruleset: None,
        })
    }

    /// Replaces the transposition table with an empty one of `megabytes`, at least 1.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), EngineError> {
        if megabytes > self.hash {
            check_free(megabytes, megabytes - self.hash)?;
        }
        self.searcher.resize_table(megabytes).map_err(|error| hash_error(megabytes, error))?;
        (self.hash, self.solve_prover) = (megabytes, None);
        Ok(())
    }

    /// As many threads as this machine runs at once, up to [`Engine::MAX_THREADS`].
    pub fn one_thread_per_core() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from).min(Self::MAX_THREADS)
    }

    /// Sets how many threads search, the caller's among them. The number is held between 1 and
    /// [`Engine::MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let threads = threads.clamp(1, Self::MAX_THREADS);
        self.searcher
            .set_threads(threads)
            .map_err(|error| EngineError::Threads { threads, cause: error.to_string() })?;
        (self.threads, self.solve_prover) = (threads, None);
        Ok(())
    }

    /// Sets how many of the best turns get an exact score and a line; at least one does.
    pub fn set_multi_pv(&mut self, lines: usize) {
        self.multi_pv = lines.max(1);
    }

    /// Sets the time that is always left on the clock for the trip to the referee; at first, 30 ms.
    pub fn set_move_overhead(&mut self, overhead: Duration) {
        self.move_overhead = overhead;
    }

    /// Below [`Engine::MAX_SKILL_LEVEL`] the engine looks less far and plays worse turns on purpose.
    pub fn set_skill_level(&mut self, level: u8) {
        self.skill_level = level.min(Self::MAX_SKILL_LEVEL);
    }

    /// Fixes the lots that are drawn below full skill. With 0, as at first, they are random in a timed search and
    /// otherwise follow from the position.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Evaluates with the network in a file, in the game that it is for; with `None`, with the built-in ones again.
    pub fn set_eval_file(&mut self, path: Option<&Path>) -> Result<(), EngineError> {
        let read = |path: &Path| {
            Network::read(path)
                .map(|network| (path.to_owned(), network))
                .map_err(|error| EngineError::Network { path: path.to_owned(), cause: error.to_string() })
        };
        self.searcher.networks.set_file(path.map(read).transpose()?);
        self.searcher.clear();
        Ok(())
    }

    /// Where `neutron tables build` puts the solved tables, if the system has a data folder for this user.
    pub fn default_table_path() -> Option<PathBuf> {
        tables::default_dir()
    }

    /// Sets the folder in which to look for solved tables; with `None` it reads none.
    pub fn set_table_path(&mut self, dir: Option<PathBuf>) {
        self.tables.set_dir(dir);
    }

    /// The folder that a user has named, which must exist, or else the default one.
    pub fn table_folder(named: Option<PathBuf>) -> Result<Option<PathBuf>, NoFolder> {
        match named {
            Some(dir) if !dir.is_dir() => Err(NoFolder(shortened(&dir.to_string_lossy(), 300))),
            named => Ok(named.or_else(Self::default_table_path)),
        }
    }

    /// With `false` the engine searches even where a table, its own solution of Neutreeko, a built-in proof or the
    /// built-in stock has the answer.
    pub fn set_use_tables(&mut self, on: bool) {
        self.tables.set_ignored(!on);
    }

    /// Plays and analyses from the proof in a file, wherever it has the position; with `None`, from no file. A whole
    /// proof is checked first, once for each content. An abridged one only tells the search which turn to try.
    pub fn set_proof_file(&mut self, path: Option<&Path>) -> Result<(), EngineError> {
        self.proofs = path.map(Proofs::with_file).transpose()?.unwrap_or_default();
        Ok(())
    }

    /// Sets whether a search that no depth or nodes limit tries to prove a win once its score looks decisive, as it
    /// does at first.
    pub fn set_use_prover(&mut self, on: bool) {
        self.proves = on;
    }

    /// The game of the proof from a file.
    pub fn proof_ruleset(&self) -> Option<Ruleset> {
        self.proofs.file().map(|loaded| loaded.proof().game.start().ruleset())
    }

    /// Does now what the first search in a game would have to: solves Neutreeko in memory, which takes under a second, or
    /// unpacks a built-in proof. A search on a game's clock never waits for the former, and is not exact until it is done.
    pub fn prepare(&self, ruleset: impl Into<Ruleset>) {
        let ruleset = ruleset.into();
        self.searcher.network_for(ruleset);
        if self.tables.solves_in_memory(ruleset) {
            Neutreeko::get();
        }
        if self.uses_built_in_proofs() {
            ProofIndex::built_in(ruleset);
        }
        self.stock(ruleset);
    }

    fn stock(&self, ruleset: Ruleset) -> Option<&'static Stock> {
        (!self.tables.ignored).then(|| Stock::of(ruleset)).flatten()
    }

    fn uses_built_in_proofs(&self) -> bool {
        !self.tables.ignored
    }

    /// The games that the network from a file is for, if this is not one of them.
    pub fn network_mismatch(&self, ruleset: Ruleset) -> Option<Layout> {
        self.searcher.networks.file_layout().filter(|own| *own != Layout::of(ruleset))
    }

    /// Which network the engine plays a game with.
    pub fn network_source(&self, ruleset: impl Into<Ruleset>) -> NetworkSource {
        self.searcher.networks.choose(ruleset.into()).source
    }

    /// Why the engine does not use the network that was trained for a game, if its file is damaged.
    pub fn network_complaint(&self, ruleset: Ruleset) -> Option<String> {
        self.searcher.networks.choose(ruleset).complaint
    }

    /// Opens the variant's table ahead of a search, and says which file it is.
    pub(crate) fn load_table(&mut self, ruleset: Ruleset) -> Result<Option<&Path>, TableError> {
        self.tables.load(ruleset)
    }

    /// Takes up the transposition table's memory now. Otherwise the first search does, and may overrun a short clock.
    pub fn warm_up(&mut self) {
        self.searcher.warm_up();
    }

    /// The evaluation in centipawns for the side to move, without a search. `None` half-way through a turn, or if
    /// the rules decide at a glance.
    pub fn static_score(&self, position: &Position) -> Option<i32> {
        let network = self.searcher.network_for(position.ruleset());
        eval::score(position, &mut Evaluator::new(network))
    }

    /// The position's exact value, if a table has it. Like the table, it knows nothing of repetition or the move limit.
    ///
    /// ```
    /// use neutron::{Engine, Value, Variant};
    ///
    /// let mut engine = Engine::new()?;
    /// assert_eq!(engine.probe(&Variant::Neutreeko.start())?, Some(Value::Draw));
    /// assert_eq!(engine.probe(&Variant::Neutron45.start())?, None);
    /// # Ok::<(), neutron::EngineError>(())
    /// ```
    pub fn probe(&mut self, position: &Position) -> Result<Option<Value>, EngineError> {
        Ok(self.tables.solution(position)?.map_or(Ok(None), |table| table.probe(position))?)
    }

    /// The table that has this position and all that follow from it, if there is one.
    pub fn solution(&mut self, position: &Position) -> Result<Option<&dyn tables::Solution>, EngineError> {
        Ok(self.tables.solution(position)?)
    }

    /// The network that the engine plays a game with.
    pub fn network(&self, ruleset: Ruleset) -> std::sync::Arc<Network> {
        self.searcher.network_for(ruleset)
    }

    /// Every legal turn with its exact value for the mover, this turn counted, best first.
    pub fn probe_moves(&mut self, position: &Position) -> Result<Option<Vec<(Move, Value)>>, EngineError> {
        Ok(self.tables.rank(position)?)
    }

    /// Forgets what earlier searches have learned. With one thread, a search by depth or nodes then repeats exactly.
    pub fn clear(&mut self) {
        self.searcher.clear();
        self.prover.forget();
        self.solve_prover = None;
        self.ruleset = None;
    }

    /// Searches the game's last position until a limit is reached. Without one it may never return.
    pub fn search(&mut self, game: &History, limits: &Limits) -> Report {
        self.search_with(game, limits, &Control::default(), |_| {})
    }

    /// The same, steered by `control`. `observe` gets a report after every iteration but the last: one without
    /// lines while a search for mate has found none, and none below full skill. It may get none where the answer is known.
    pub fn search_with(
        &mut self,
        game: &History,
        limits: &Limits,
        control: &Control,
        mut observe: impl FnMut(&Report),
    ) -> Report {
        self.search_with_pulse(game, limits, control, &mut observe, &|_| {})
    }

    /// The same, and `pulse` gets the counters about once a second.
    pub(crate) fn search_with_pulse(
        &mut self,
        game: &History,
        limits: &Limits,
        control: &Control,
        observe: &mut dyn FnMut(&Report),
        pulse: &(dyn Fn(&Report) + Sync),
    ) -> Report {
        let start = Instant::now();
        self.enter(game.position().ruleset());

        let turns = &turns_to_search(game, limits);
        if turns.is_empty() {
            return finished(game);
        }
        let (multi_pv, move_overhead) = (self.multi_pv, self.move_overhead);
        let task =
            SearchTask { start, pulse, multi_pv, move_overhead, ..SearchTask::plain(game, turns, limits, control) };
        if self.skill_level < Self::MAX_SKILL_LEVEL && limits.mate.is_none() {
            return skill::play_at(self.skill_level, self.seed, &mut self.searcher, &task);
        }
        match self.tables.consult(&mut self.searcher, &task, observe) {
            Ok(Some(report)) => report,
            Ok(None) => self.think(&task, observe),
            Err(error) => Report { table_error: Some(error.into()), ..self.think(&task, observe) },
        }
    }

    /// Comes before any use of the searcher, whose keys do not tell one variant from another.
    fn enter(&mut self, ruleset: Ruleset) {
        if self.ruleset.is_some_and(|last| last != ruleset) {
            self.clear();
        }
        self.ruleset = Some(ruleset);
    }

    /// The line of `winner`'s win from the game's last position, if the prover finds it within the limits.
    fn proved_line(&mut self, game: &History, winner: Color, nodes: u64, must_stop: MustStop) -> Option<Line> {
        self.prover.begin(game, self.searcher.network_for(game.position().ruleset()));
        decisive::prove(&mut self.prover, game, winner, nodes, must_stop)
    }

    /// Answers from a proof or the stock if one has the position, and else searches.
    fn think(&mut self, task: &SearchTask, observe: &mut dyn FnMut(&Report)) -> Report {
        if let Some(report) = self.look_up(task, observe) {
            return report;
        }
        // A loss would be true only of the advised turn, so all the others are then searched too.
        let is_lost = |report: &Report| matches!(report.lines[0].score, Score::Loss(_));
        if let Some(turn) = self.proofs.advice(task) {
            let refuted = AtomicBool::new(false);
            let advised = SearchTask { turns: &[turn], is_settled: &|| refuted.load(Relaxed), ..*task };
            let report = self.search_and_prove(&advised, &mut |report| match is_lost(report) {
                true => refuted.store(true, Relaxed),
                false => observe(report),
            });
            if !is_lost(&report) {
                return report;
            }
        }
        self.search_and_prove(task, observe)
    }

    fn look_up(&mut self, task: &SearchTask, observe: &mut dyn FnMut(&Report)) -> Option<Report> {
        let ruleset = task.game.position().ruleset();
        let (stock, mut proofs) = (self.stock(ruleset), self.proofs.believed(ruleset, self.uses_built_in_proofs()));
        // A proof can be played to its end, so its turn is the one to play. The stock knows more of the other turns.
        let first = stock.filter(|stock| stock.is_exact() || task.multi_pv > 1 && self.proofs.file().is_none());
        let searcher = &mut self.searcher;
        (first.and_then(|stock| stock::consult(stock, searcher, task, observe)))
            .or_else(|| proofs.find_map(|index| from_proofs::consult(index, searcher, task, observe)))
            .or_else(|| stock::consult(stock?, searcher, task, observe))
    }

    fn search_and_prove(&mut self, task: &SearchTask, observe: &mut dyn FnMut(&Report)) -> Report {
        if !self.proves || !decisive::applies(task) {
            return self.searcher.run(task, observe);
        }
        let is_won = self.proofs.says_won(task.game, self.uses_built_in_proofs());
        self.prover.begin(task.game, self.searcher.network_for(task.game.position().ruleset()));
        decisive::search(&mut self.searcher, &mut self.prover, task, is_won, observe)
    }
}

/// A path for tables that is not a folder. The message goes after the name of the option.
#[derive(Debug, thiserror::Error)]
#[error("must be a folder, not '{0}'")]
pub struct NoFolder(String);

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("hash", &self.hash)
            .field("skill_level", &self.skill_level)
            .finish_non_exhaustive()
    }
}

/// Fails unless `more` megabytes can be had towards a table of `megabytes`.
fn check_free(megabytes: usize, more: usize) -> Result<(), EngineError> {
    match memory::free().map(|bytes| (bytes >> 20) as usize) {
        Some(free) if more > free => Err(hash_error(megabytes, format!("only {free} MB of memory are free"))),
        _ => Ok(()),
    }
}

fn hash_error(megabytes: usize, cause: impl ToString) -> EngineError {
    EngineError::Hash { megabytes, cause: cause.to_string() }
}

fn turns_to_search(game: &History, limits: &Limits) -> Vec<Move> {
    let legal = game.position().legal_moves();
    let chosen: Vec<Move> = legal.iter().copied().filter(|turn| limits.search_moves.contains(turn)).collect();
    if chosen.is_empty() { legal } else { chosen }
}

/// The report on a position without a legal turn.
fn finished(game: &History) -> Report {
    let position = game.position();
    let score = match position.winner() {
        Some(winner) if winner == position.side_to_move() => Score::Win(0),
        Some(_) => Score::Loss(0),
        None => Score::Centipawns(0),
    };
    Report { lines: vec![Line::new(score, Vec::new())], exact: true, ..Report::default() }
}
