//! The job `solve`: who wins a position.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{Job, JobError};
use crate::engine::solve::{Allowance, Checkpoints, EXPANSION, Solver, Task, Tell, Tools, WholeGame};
use crate::engine::{Answer, Engine, TurnValue};
use crate::error::EngineError;
use crate::rules::{Color, History, Move, Position, Ruleset};
use crate::search::{Control, Line, MustStop};
use crate::solve::proof::{Proof, ProofOutput};
use crate::solve::prover::{Checkpoint, Progress, Prover, Win};
use crate::solve::trusted::TrustedFiles;
use crate::system::output::keep_apart;
use crate::system::pacer::SHORTEST_INTERVAL;

/// The megabytes in which a game is solved whole, where the engine's hash table has fewer and the request names none.
const WHOLE_GAME_MEGABYTES: usize = 256;

/// Proves who wins the game's last position. A game that fits in the memory is solved whole, draws included. Without a
/// limit, a draw in a larger game may never be answered.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolveRequest {
    /// Milliseconds after which to give up. The time to read a checkpoint and other proofs does not count.
    pub movetime: Option<u64>,
    /// Expansions after which to give up. Those of the runs before a checkpoint do not count.
    pub nodes: Option<u64>,
    /// Looks only for this player's win.
    pub winner: Option<Color>,
    /// Finds the value of each legal turn.
    pub every_turn: bool,
    /// The most megabytes for the search, and as many for solving the game whole. By default it is the size of the
    /// engine's hash table, and at least 256 for the whole game.
    pub hash: Option<usize>,
    /// Threads, in place of the engine's.
    pub threads: Option<usize>,
    /// Writes the proof of a win to this file, once the checker has accepted it.
    pub proof: Option<PathBuf>,
    /// Builds on the proofs in these files.
    pub using: Vec<PathBuf>,
    /// Keeps the work in this file, and resumes from it if it exists.
    pub checkpoint: Option<PathBuf>,
    /// Whether to keep the work in the user's data folder otherwise, once the first checkpoint is due, and to resume
    /// from there. By default that is done if the limits allow more than a minute.
    pub default_checkpoint: Option<bool>,
    /// Milliseconds between checkpoints, in place of a minute or more.
    pub checkpoint_interval: Option<u64>,
    /// If the position stays undecided, cuts it into at least so many parts.
    pub split: Option<usize>,
}

/// What solving has found. With neither a winner nor a draw, the position is undecided, unless the result is
/// `exact`: then the one player whose win was looked for is proved to lose.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveResult {
    /// The game.
    pub variant: Ruleset,
    /// The position.
    pub fen: Position,
    /// Who wins, before any draw by count can come.
    pub winner: Option<Color>,
    /// The win takes at most so many.
    pub turns: Option<u32>,
    /// The winning turn, or the loser's longest defence that is known.
    pub bestmove: Option<Move>,
    /// Whether neither side can force a win.
    pub draw: bool,
    /// Whether this is the value of perfect play, so that `turns` is the fewest there are.
    pub exact: bool,
    /// The turns that the move limit or the fifty-move rule leaves.
    pub turns_until_draw: Option<i32>,
    /// A win that takes more than those.
    pub without_limits: Option<Win>,
    /// How the attempt stands, while it is undecided.
    pub progress: Option<Progress>,
    /// The answer in words.
    pub verdict: String,
    /// The positions that were expanded.
    pub nodes: u64,
    /// The time that it has taken, with that of the runs that it resumes.
    pub seconds: f64,
    /// The value of each legal turn, the best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every_turn: Option<Vec<TurnValue>>,
    /// What was made of the work.
    #[serde(flatten)]
    pub products: SolveProducts,
}

/// The fields of a [`SolveResult`] that only a request for files or parts has.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SolveProducts {
    /// The positions in the proof that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof_positions: Option<usize>,
    /// The turns from the game's start to each part, the dearest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<Vec<Vec<Move>>>,
    /// News of the files, for the user. Each is given once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Job for SolveRequest {
    const NAME: &str = "solve";
    type Progress = SolveResult;
    type Output = SolveResult;

    /// Before any file is written at the end, `progress` gets the answer, so that a failure does not lose it.
    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&SolveResult),
    ) -> Result<SolveResult, JobError> {
        let tell = &mut |answer: &Answer, notes| {
            progress(&SolveResult::new(answer, game, SolveProducts { notes, ..SolveProducts::default() }));
        };
        let (answer, products) = self.solve(engine, game, control, tell)?;
        Ok(SolveResult::new(&answer, game, products))
    }

    fn is_finite(&self) -> bool {
        self.movetime.or(self.nodes).is_some()
    }
}

impl SolveRequest {
    /// The most parts that can be asked for.
    pub const MAX_PARTS: usize = 100_000;

    pub(in crate::engine) fn solve(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        tell: &mut Tell,
    ) -> Result<(Answer, SolveProducts), JobError> {
        self.validate()?;
        engine.enter(game.position().ruleset());
        // The engine's own prover keeps what it has proved for the next position.
        let mut prover = match engine.solve_prover.take_if(|_| !self.has_own_resources()) {
            Some(kept) => kept,
            None => {
                engine.new_prover(game, self.hash.unwrap_or(engine.hash), self.threads.unwrap_or(engine.threads))?
            }
        };
        prover.begin(game, engine.searcher.network_for(game.position().ruleset()));
        prover.nodes = 0;
        let solved = self.solve_with(engine, &mut prover, game, control, tell);
        if !self.has_own_resources() {
            engine.solve_prover = Some(prover);
        }
        solved
    }

    fn solve_with(
        &self,
        engine: &mut Engine,
        prover: &mut Prover,
        game: &History,
        control: &Control,
        tell: &mut Tell,
    ) -> Result<(Answer, SolveProducts), JobError> {
        let (position, trusted) = (game.position(), &TrustedFiles::of_user());
        self.check_parts(game)?;
        let output = self.proof.as_deref().map(|path| ProofOutput::claim(path, &position, false));
        let output = output.transpose().map_err(JobError::failed)?;

        let (start, time) = (Instant::now(), self.movetime.map(Duration::from_millis));
        // If reading counted, a short run with large files would never get to work.
        let reading = OnceLock::new();
        let worked = || start.elapsed().saturating_sub(reading.get().copied().unwrap_or_default());
        let is_stopped = &|| control.is_stopped();
        let must_stop = &|| is_stopped() || time.is_some_and(|time| worked() >= time);
        let winners = self.winner.map_or(vec![Color::White, Color::Black], |winner| vec![winner]);
        let task = Task { winners, every_turn: self.every_turn, nodes: self.nodes, start };

        let allowance = self.allowance(engine);
        if let Some(whole) = WholeGame::within(allowance, game, &mut engine.tables)?
            && !whole.is_needless(&task, prover, must_stop)
        {
            whole.solve(&mut engine.tables, must_stop, tell)?;
        }

        let proofs = engine.proofs.believed(position.ruleset(), engine.uses_built_in_proofs()).collect();
        // The stock has only values, so it cannot help to make a proof. A draw needs none.
        let wants_proof = self.proof.is_some() || self.checkpoint.is_some() || self.split.is_some();
        let is_draw = |lines: Vec<Line>| lines.first().is_some_and(|best| best.score.turns().is_none());
        let stock = engine.stock(position.ruleset());
        let stock = stock.filter(|it| it.is_exact() && (!wants_proof || it.lines(&position).is_some_and(is_draw)));
        let table = engine.tables.solution(&position).map_err(EngineError::from)?;
        let tools = Tools { table, stock, proofs, searcher: &mut engine.searcher, prover, must_stop };
        let mut solver = Solver::new(game, task, tools)?;

        let began_reading = Instant::now();
        let default = Checkpoint::default_path(game, self.every_turn).filter(|_| allowance.keeps_work);
        let mut checkpoints = Checkpoints::new(game, trusted, self.checkpoint.as_deref(), default, allowance.interval);
        if solver.is_open() {
            solver.resume(&mut checkpoints)?;
            // The engine's own proof file may be of another game, and then has nothing to say here.
            engine.proofs.file().and_then(|loaded| solver.build_on(loaded).ok());
        }
        for path in &self.using {
            let loaded = Proof::load(path, trusted).map_err(JobError::failed)?;
            solver.build_on(&loaded).map_err(|cause| JobError::failed(format!("{}: {cause}", path.display())))?;
        }
        reading.get_or_init(|| began_reading.elapsed());

        solver.search(&mut checkpoints, tell)?;
        self.deliver(solver, checkpoints, output, is_stopped, tell)
    }

    /// Makes what was asked for out of a search that has ended, and keeps its work.
    fn deliver(
        &self,
        mut solver: Solver,
        mut checkpoints: Checkpoints,
        output: Option<ProofOutput>,
        is_stopped: MustStop,
        tell: &mut Tell,
    ) -> Result<(Answer, SolveProducts), JobError> {
        let trusted = &TrustedFiles::of_user();
        let (mut answer, mut products) = (solver.answer(), SolveProducts::default());
        // A checkpoint that cannot be written must not cost the proof, so only the last failure counts.
        checkpoints.save(solver.tools.prover, answer.time).ok();
        if output.is_some() || self.checkpoint.is_some() || !checkpoints.notes.is_empty() {
            tell(&answer, std::mem::take(&mut checkpoints.notes));
        }
        if let Some((count, progress)) = self.split.zip(answer.progress.as_ref()) {
            products.parts = Some(solver.split(progress.leader, count, is_stopped)).filter(|_| !is_stopped());
            answer = solver.answer();
        }
        let written = output.zip(answer.win.or(answer.late_win)).map(|(output, win)| {
            let mut proof = solver.proof(win, is_stopped)?;
            if let Some(shorter) = output.shorter_than(&proof, trusted) {
                checkpoints.notes.push(format!("The file keeps its shorter proof, within {} turns.", shorter.turns));
                proof = shorter;
            }
            output.write(&proof, trusted).map(|()| proof.claims.len()).map_err(JobError::failed)
        });
        let kept = match written {
            Some(Ok(_)) if !solver.is_open() && self.checkpoint.is_none() => checkpoints.discard_default(),
            _ => checkpoints.save(solver.tools.prover, solver.answer().time),
        };
        products.proof_positions = written.transpose()?;
        if let Err(error) = kept {
            let failure = format!("the last checkpoint was not written: {error}");
            if self.checkpoint.is_some() {
                return Err(JobError::failed(failure));
            }
            checkpoints.notes.push(format!("warning: {failure}"));
        }
        Ok((answer, SolveProducts { notes: checkpoints.notes, ..products }))
    }

    /// Refuses before the work begins what would fail only after it.
    fn check_parts(&self, game: &History) -> Result<(), JobError> {
        if self.split.is_some() && !game.seen_twice().is_empty() {
            let cause = "a position of this game has stood twice, so the proofs of its parts could not be merged";
            return Err(JobError::failed(cause));
        }
        self.using.iter().try_for_each(|path| {
            path.metadata().map(drop).map_err(|error| JobError::failed(format!("{}: {error}", path.display())))
        })
    }

    /// What solving the whole game may take, and how any work is kept.
    pub(super) fn allowance(&self, engine: &Engine) -> Allowance {
        let by_nodes = self.nodes.map(|nodes| EXPANSION * nodes.try_into().unwrap_or(u32::MAX));
        let time = self.movetime.map(Duration::from_millis).into_iter().chain(by_nodes).min().unwrap_or(Duration::MAX);
        Allowance {
            megabytes: self.hash.unwrap_or(engine.hash.max(WHOLE_GAME_MEGABYTES)),
            threads: self.threads.unwrap_or(engine.threads),
            time,
            // A short request has no work to lose, and must not wait for a large checkpoint to be read.
            keeps_work: self.default_checkpoint.unwrap_or(time > SHORTEST_INTERVAL),
            interval: self.checkpoint_interval.map(Duration::from_millis),
        }
    }

    pub(super) fn validate(&self) -> Result<(), JobError> {
        if self.every_turn && (self.winner.is_some() || self.split.is_some()) {
            return Err(JobError::Invalid("every_turn cannot be used with winner or split".to_owned()));
        }
        if self.threads.is_some_and(|threads| !(1..=Engine::MAX_THREADS).contains(&threads)) {
            return Err(JobError::Invalid(format!("threads must be from 1 to {}", Engine::MAX_THREADS)));
        }
        if self.split.is_some_and(|parts| !(1..=Self::MAX_PARTS).contains(&parts)) {
            return Err(JobError::Invalid(format!("split must be from 1 to {}", Self::MAX_PARTS)));
        }
        if self.proof.is_some() || self.checkpoint.is_some() {
            let inputs: Vec<_> = self.using.iter().map(|path| ("using", Some(path.as_path()))).collect();
            let outputs = [("proof", self.proof.as_deref()), ("checkpoint", self.checkpoint.as_deref())];
            keep_apart(&inputs, &outputs).map_err(|error| JobError::Invalid(error.to_string()))?;
        }
        Ok(())
    }

    fn has_own_resources(&self) -> bool {
        self.hash.or(self.threads).is_some()
    }
}

impl SolveResult {
    fn new(answer: &Answer, game: &History, products: SolveProducts) -> Self {
        Self {
            variant: game.position().ruleset(),
            fen: game.position(),
            winner: answer.win.map(|win| win.winner),
            turns: answer.win.map(|win| win.turns),
            bestmove: answer.win.and_then(|win| win.best_move),
            draw: answer.drawn,
            exact: answer.exact,
            turns_until_draw: Some(game.turns_until_draw()).filter(|&turns| turns < i32::MAX),
            without_limits: answer.late_win,
            progress: answer.progress.clone(),
            verdict: answer.verdict(game),
            nodes: answer.nodes,
            seconds: answer.time.as_secs_f64(),
            every_turn: answer.every_turn.clone(),
            products,
        }
    }
}
