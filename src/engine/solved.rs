//! Answers from the solved tables, corrected for the draws that tables know nothing of.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::eval::{self, Evaluator};
use crate::game::{History, Move, Variant};
use crate::search::{Job, Limits, Line, MAX_DEPTH, Report, Score, Searcher, until_game_ends};
use crate::tables::{Game, Table, TableError, Value};

/// The search that chooses among drawing turns stays within a few milliseconds.
const TIE_BREAK_NODES: u64 = 4000;

/// With more lines than this, only the first is followed to the end: all of them would take many milliseconds.
const MOST_FULL_LINES: usize = 8;

/// The folder of tables, and the one that is open.
#[derive(Default)]
pub struct Tables {
    dir: Option<PathBuf>,
    open: Option<Table>,
    /// Games whose table has failed. It is reported once and then left alone.
    failed: Vec<Game>,
}

/// What a table has to say about a search.
pub enum Advice {
    Answer(Report),
    /// Its values may not hold in this game, but only these turns can keep the outcome.
    Restrict(Vec<Move>),
}

impl Tables {
    pub fn new(dir: Option<PathBuf>) -> Self {
        Self { dir, ..Self::default() }
    }

    /// Opens the variant's table unless that is done. A missing one is looked for again, since it may be built by now.
    pub fn load(&mut self, variant: Variant) -> Result<Option<&Path>, TableError> {
        let game = Game::of(variant).filter(|game| !self.failed.contains(game));
        self.open.take_if(|table| Some(table.header().game) != game);
        if let (None, Some(dir), Some(game)) = (&self.open, &self.dir, game) {
            self.open = Table::open(dir, variant).inspect_err(|_| self.failed.push(game))?;
        }
        Ok(self.open.as_ref().map(Table::path))
    }

    pub fn consult(&mut self, searcher: &mut Searcher, job: &Job) -> Result<Option<Advice>, TableError> {
        self.load(job.game.position().variant())?;
        let Some(table) = &self.open else { return Ok(None) };
        advise(table, searcher, job).inspect_err(|_| self.failed.push(table.header().game))
    }
}

fn advise(table: &Table, searcher: &mut Searcher, job: &Job) -> Result<Option<Advice>, TableError> {
    let start = Instant::now();
    let Some(mut ranked) = table.rank(&job.game.position())? else { return Ok(None) };
    ranked.retain(|(turn, _)| job.turns.contains(turn));
    ranked.iter_mut().for_each(|(turn, value)| *value = in_this_game(job.game, *turn, *value));
    ranked.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
    let (best, wanted) = (ranked[0].1, job.multi_pv.min(ranked.len()));
    let like_best = |&&(_, value): &&(Move, Value)| std::mem::discriminant(&value) == std::mem::discriminant(&best);
    let keeping: Vec<Move> = ranked.iter().filter(like_best).map(|&(turn, _)| turn).collect();

    if repetition_may_interfere(table, job.game, &ranked[..wanted])? {
        return Ok(Some(Advice::Restrict(if wanted == 1 { keeping } else { job.turns.to_vec() })));
    }

    let mut report = Report { exact: true, nodes: ranked.len() as u64, ..Report::default() };
    if best == Value::Draw && keeping.len() > 1 {
        let nodes = Some(job.limits.nodes.map_or(TIE_BREAK_NODES, |nodes| nodes.min(TIE_BREAK_NODES)));
        let limits = &Limits { nodes, mate: None, ..job.limits.clone() };
        let choice = searcher.run(&Job { turns: &keeping, limits, multi_pv: 1, ..*job }, &mut |_| {});
        ranked.sort_by_key(|&(turn, _)| Some(turn) != choice.best_move);
        report.nodes += choice.nodes;
    }
    for &(turn, value) in &ranked[..wanted] {
        report.lines.push(line(table, job.game, turn, value, report.lines.is_empty() || wanted <= MOST_FULL_LINES)?);
    }
    report.best_move = Some(ranked[0].0);
    report.no_win_within = job.limits.mate.filter(|&most| report.lines[0].score < Score::Win(most));
    report.depth = job.limits.depth.unwrap_or(0).min(MAX_DEPTH as u32).max(report.lines[0].moves.len() as u32);
    (report.selective_depth, report.time) = (report.depth, start.elapsed());
    Ok(Some(Advice::Answer(report)))
}

/// A turn draws if it repeats, or if the move limit comes before the end that it leads to.
fn in_this_game(game: &History, turn: Move, value: Value) -> Value {
    match value {
        Value::Win(turns) | Value::Loss(turns) if i32::from(turns) > game.turns_until_limit() => Value::Draw,
        _ if game.would_repeat(&game.position().play(turn)) => Value::Draw,
        _ => value,
    }
}

/// A winner's line comes nearer the end with every turn. It can only run into a position that the game has seen twice
/// if that one has the same winner and is nearer still, which takes a winner who has gone astray before.
fn repetition_may_interfere(table: &Table, game: &History, turns: &[(Move, Value)]) -> Result<bool, TableError> {
    for position in game.seen_twice() {
        let same_side = position.side_to_move() == game.position().side_to_move();
        let (won, nearer) = match table.probe(&position)? {
            Some(Value::Win(distance)) => (same_side, distance),
            Some(Value::Loss(distance)) => (!same_side, distance),
            _ => continue,
        };
        let passes = |&(_, value): &(Move, Value)| match value {
            Value::Win(distance) => won && distance > nearer + 1,
            Value::Loss(distance) => !won && distance > nearer + 1,
            Value::Draw => false,
        };
        if turns.iter().any(passes) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn line(table: &Table, game: &History, turn: Move, value: Value, in_full: bool) -> Result<Line, TableError> {
    let next = game.position().play(turn);
    let to_the_end = || {
        let mut evaluator = Evaluator::new(eval::built_in(&eval::layout(next.variant())));
        table.line(&next, |position| evaluator.score_of(position).unwrap_or(i32::MAX))
    };
    let (score, rest) = match value {
        Value::Win(turns) => (Score::Win(turns.into()), if in_full { to_the_end()? } else { None }),
        Value::Loss(turns) => (Score::Loss(turns.into()), if in_full { to_the_end()? } else { None }),
        // One reply is shown, since harnesses take a score of 0 with a line of one move for a draw on the spot.
        Value::Draw => (Score::Centipawns(0), table.best_turn(&next)?.map(|reply| vec![reply])),
    };
    Ok(Line { score, moves: until_game_ends(game, std::iter::once(turn).chain(rest.into_iter().flatten()).collect()) })
}
