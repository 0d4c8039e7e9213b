//! Solving a position: by a table if one has it, else by the solver, with checkpoints and other proofs to build on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use crate::rules::{Color, History, Move, Position};
use crate::search::{Control, Job, Limits, Score, Searcher};
use crate::solve::proof::{Flaw, Proof};
use crate::solve::prover::{self, Book, Checkpoint, CheckpointError, Progress, Prover, Run, UNLIMITED, Win};
use crate::solve::tables::{Solution, TableError, Value};
use crate::system::pacer::Pacer;

/// The fewest nodes and the most in a search for the likelier winner, which is repeated as the work grows.
const OPINION_NODES: (u64, u64) = (4000, 2_000_000);

/// What one run is to do.
pub struct Orders<'a> {
    /// The players whose win is looked for.
    pub winners: &'a [Color],
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub checkpoint: Option<&'a Path>,
    pub checkpoint_interval: Option<Duration>,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

/// What a run tells while it works.
pub enum Event<'a> {
    Resumed(Duration),
    Working(&'a Answer),
    /// The run goes on, and the last checkpoint stays.
    NotSaved(&'a CheckpointError),
}

/// What solving has found. With neither a win nor a draw, the position is undecided.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// A win that no draw by count can cut short.
    pub win: Option<Win>,
    /// Without that: a win that the move limit or the fifty-move rule might.
    pub late_win: Option<Win>,
    /// Whether neither side can win, which only a table or the end of the game shows.
    pub drawn: bool,
    /// Whether the game is over or a table gave the answer, so that a win's turns are the fewest there are.
    pub exact: bool,
    /// How the attempt stands, while it is undecided.
    pub progress: Option<Progress>,
    /// The positions that were expanded.
    pub nodes: u64,
    /// The time that it has taken.
    pub time: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("{}: {cause}", path.display())]
    Lemma { path: PathBuf, cause: String },
    #[error("stopped before the proof was written; with --checkpoint, the same command goes on from here")]
    Unfinished,
    #[error("the checker does not accept the proof: {0}")]
    Unsound(#[from] Box<Flaw>),
}

/// One position in the solver's hands.
pub struct Solving<'a> {
    game: &'a History,
    table: Option<&'a dyn Solution>,
    searcher: &'a mut Searcher,
    prover: &'a mut Prover,
    /// The proofs that it builds on.
    book: Book,
    /// Why the last checkpoint could not be written.
    pub unsaved: Option<CheckpointError>,
}

impl<'a> Solving<'a> {
    /// The prover must have begun this game.
    pub fn new(
        game: &'a History,
        table: Option<&'a dyn Solution>,
        searcher: &'a mut Searcher,
        prover: &'a mut Prover,
    ) -> Self {
        // A table knows nothing of the game's repetitions.
        let table = table.filter(|_| game.seen_twice().is_empty());
        Self { game, table, searcher, prover, book: Book::new(game.position().ruleset()), unsaved: None }
    }

    /// Builds on a file's proof of a position of the same game.
    pub fn study(&mut self, path: &Path) -> Result<(), SolveError> {
        let refuse = |cause: String| SolveError::Lemma { path: path.to_owned(), cause };
        let proof = Proof::read(path).map_err(|error| refuse(error.problem.to_string()))?;
        self.build_on(&proof).map_err(refuse)
    }

    pub fn build_on(&mut self, proof: &Proof) -> Result<(), String> {
        let (own, other) = (self.book.ruleset, proof.game.start().ruleset());
        if own != other {
            return Err(format!("the proof is of {}", other.unlike(own)));
        }
        if !self.game.seen_twice().is_empty() {
            return Err("a position of this game has stood twice, so no other proof need hold".to_owned());
        }
        self.book.add(proof).and_then(|()| self.prover.study(proof)).map_err(|flaw| flaw.to_string())
    }

    pub fn solve(&mut self, orders: &Orders, mut tell: impl FnMut(Event)) -> Result<Answer, SolveError> {
        if let Some(answer) = self.look_up(orders.winners)? {
            return Ok(answer);
        }
        let checkpoint = orders.checkpoint.map(|path| Checkpoint::open(path, self.game)).transpose()?;
        let before = checkpoint.as_ref().map_or(Ok(None), |checkpoint| checkpoint.restore(self.prover))?;
        before.inspect(|&spent| tell(Event::Resumed(spent)));

        let (start, mut pacer) = (Instant::now(), Pacer::new(orders.checkpoint_interval));
        let must_stop = || (orders.must_stop)() || orders.time.is_some_and(|time| start.elapsed() >= time);
        let mut run = Run::new(self.prover, self.game, orders.winners);
        let mut next_opinion = 0;
        loop {
            if run.is_open() && run.prover.nodes >= next_opinion {
                let nodes = (run.prover.nodes / 2).clamp(OPINION_NODES.0, OPINION_NODES.1);
                run.expect(opinion(self.searcher, self.game, nodes, &must_stop));
                next_opinion = 8 * run.prover.nodes.max(OPINION_NODES.0);
            }
            let (win, late_win, nodes) = (run.win, run.late_win.filter(|_| run.win.is_none()), run.prover.nodes);
            let time = before.unwrap_or_default() + start.elapsed();
            let answer = Answer { win, late_win, progress: run.progress(), nodes, time, ..Answer::default() };
            let is_over = !run.is_open() || must_stop() || orders.nodes.is_some_and(|most| nodes >= most);
            if let Some(checkpoint) = checkpoint.as_ref().filter(|_| is_over || pacer.is_due()) {
                self.unsaved = pacer.time(|| checkpoint.save(run.prover, time)).err();
            }
            if is_over {
                return Ok(answer);
            }
            self.unsaved.take().inspect(|error| tell(Event::NotSaved(error)));
            tell(Event::Working(&answer));
            run.advance(orders.nodes.map_or(u64::MAX, |most| most - nodes), &must_stop);
        }
    }

    /// The answer, if the game is over or a table has it.
    fn look_up(&self, winners: &[Color]) -> Result<Option<Answer>, TableError> {
        let (position, mut answer) = (self.game.position(), Answer { exact: true, ..Answer::default() });
        let mover = position.side_to_move();
        let (winner, turns) = match (self.game.outcome(), self.table.map_or(Ok(None), |table| table.probe(&position))?)
        {
            (Some(outcome), _) => (outcome.winner, 0),
            (None, Some(Value::Win(turns))) => (Some(mover), turns),
            (None, Some(Value::Loss(turns))) => (Some(!mover), turns),
            (None, Some(Value::Draw)) => (None, 0),
            (None, None) => return Ok(None),
        };
        let best_move = self.table.filter(|_| turns > 0).map_or(Ok(None), |table| table.best_turn(&position))?;
        let win = winner.filter(|winner| winners.contains(winner)).map(|winner| Win {
            winner,
            turns: turns.into(),
            best_move,
        });
        let is_in_time = i32::from(turns) <= self.game.turns_until_draw();
        (answer.win, answer.late_win) = if is_in_time { (win, None) } else { (None, win) };
        answer.drawn = winner.is_none() || !is_in_time;
        Ok(Some(answer))
    }

    /// Writes a win out in full, and has the checker replay it.
    pub fn proof(&mut self, win: Win, must_stop: &(dyn Fn() -> bool + Sync)) -> Result<Proof, SolveError> {
        let mut failure = None;
        let oracle = &mut |position: &Position, within: u8| match self.table {
            _ if must_stop() => None,
            Some(table) => exact_win(table, position).map_err(|error| failure = Some(error)).ok()?,
            None => (self.book.win(position).filter(|&(_, turns)| turns <= within))
                .or_else(|| self.prover.winning_turn(position, within, must_stop)),
        };
        let proof = prover::extract(self.game, win.winner, win.turns as u8, oracle);
        let proof = proof.ok_or_else(|| failure.map_or(SolveError::Unfinished, SolveError::Table))?;
        proof.check().map_err(Box::new)?;
        Ok(proof)
    }

    /// The turns to positions that can be solved apart.
    pub fn split(&mut self, winner: Color, jobs: usize) -> Vec<Vec<Move>> {
        prover::split(self.prover, self.game, winner, jobs)
    }
}

/// The ordinary search's score, which says whose win to look for.
fn opinion(searcher: &mut Searcher, game: &History, nodes: u64, must_stop: &(dyn Fn() -> bool + Sync)) -> i32 {
    let (turns, limits) = (&game.position().legal_moves(), &Limits { nodes: Some(nodes), ..Limits::default() });
    let control = &Control::default();
    match searcher.run(&Job { is_settled: must_stop, ..Job::plain(game, turns, limits, control) }, &mut |_| {}).lines[0]
        .score
    {
        Score::Centipawns(score) => score,
        Score::Win(_) => i16::MAX.into(),
        Score::Loss(_) => i16::MIN.into(),
    }
}

fn exact_win(table: &dyn Solution, position: &Position) -> Result<Option<(Move, u8)>, TableError> {
    let Some(Value::Win(turns)) = table.probe(position)? else { return Ok(None) };
    Ok(table.best_turn(position)?.zip(u8::try_from(turns).ok().filter(|&turns| turns < UNLIMITED)))
}
