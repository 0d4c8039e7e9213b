//! Answers from the solved tables, corrected for the draws that tables know nothing of.

use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::ranking::Ranking;
use crate::eval::{self, Evaluator};
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Limits, Line, MAX_DEPTH, Report, Score, SearchTask, Searcher};
use crate::solve::tables::{GoesOn, Neutreeko, PassCheckpoint, Solution, Table, TableError, Value};

/// The search that chooses among drawing turns stays within a few milliseconds.
const TIE_BREAK_NODES: u64 = 4000;

/// With more lines than this, only the first is followed to the end: all of them would take many milliseconds.
const MOST_FULL_LINES: usize = 8;

/// Lines are followed to the end for this long, whatever the limits say.
const ALWAYS_ALLOWED: Duration = Duration::from_millis(1);

/// How often a search that waits for a solution looks at the clock and for `stop`.
const WAIT: Duration = Duration::from_millis(1);

/// The folder of tables, the one that is open, and the last game that was solved in memory.
#[derive(Default)]
pub struct Tables {
    dir: Option<PathBuf>,
    /// Whether to search even where the answer is known.
    pub ignored: bool,
    /// With the variant that it was opened for.
    open: Option<(Ruleset, Table)>,
    /// Tables that have failed. Each is reported once and then left alone.
    failed: Vec<PathBuf>,
    solved: Option<Table>,
}

impl Tables {
    pub fn set_dir(&mut self, dir: Option<PathBuf>) {
        (self.dir, self.open, self.failed) = (dir, None, Vec::new());
    }

    /// A table that has failed gets another try.
    pub fn set_ignored(&mut self, ignored: bool) {
        (self.ignored, self.open, self.failed) = (ignored, None, Vec::new());
    }

    /// Opens the variant's table unless that is done. A missing one is looked for again, since it may be built by now.
    pub fn load(&mut self, ruleset: Ruleset) -> Result<Option<&Path>, TableError> {
        let has_failed = |path: &Path| self.failed.iter().any(|failed| failed == path);
        self.open.take_if(|(own, table)| *own != ruleset || has_failed(table.path()));
        if let (None, Some(dir), false) = (&self.open, &self.dir, self.ignored)
            && let Some(path) = Table::path_in(dir, ruleset).filter(|path| !has_failed(path))
        {
            self.open =
                Table::open(dir, ruleset).inspect_err(|_| self.failed.push(path))?.map(|table| (ruleset, table));
        }
        Ok(self.open.as_ref().map(|(_, table)| table.path()))
    }

    /// The solution that has this position. It waits for Neutreeko's.
    pub fn solution(&mut self, position: &Position) -> Result<Option<&dyn Solution>, TableError> {
        self.load(position.ruleset())?;
        let neutreeko = self.solves_in_memory(position.ruleset()).then(Neutreeko::get);
        let tables = [self.solved_with(position), neutreeko, self.open.as_ref().map(|(_, table)| table)];
        Ok(tables.into_iter().flatten().find(|table| table.covers(position)).map(|table| table as _))
    }

    /// Solves the game with this position's rules and pieces, and keeps the result.
    pub fn solve_in_memory(
        &mut self,
        position: &Position,
        threads: usize,
        checkpoint: Option<PassCheckpoint>,
        goes_on: &mut GoesOn,
    ) -> Result<(), TableError> {
        // The last game's memory is given back first.
        self.solved = None;
        self.solved = Table::solve_keeping(position, threads, checkpoint, goes_on)?;
        Ok(())
    }

    fn solved_with(&self, position: &Position) -> Option<&Table> {
        self.solved.as_ref().filter(|table| !self.ignored && table.covers(position))
    }

    /// Every legal turn with its value, best first, if a solution has the position.
    pub fn rank(&mut self, position: &Position) -> Result<Option<Vec<(Move, Value)>>, TableError> {
        self.solution(position)?.map_or(Ok(None), |solution| solution.rank(position))
    }

    pub fn solves_in_memory(&self, ruleset: Ruleset) -> bool {
        !self.ignored && Neutreeko::solves(ruleset)
    }

    /// `None` if no table has the position.
    pub fn consult(
        &mut self,
        searcher: &mut Searcher,
        task: &SearchTask,
        observe: &mut dyn FnMut(&Report),
    ) -> Result<Option<Report>, TableError> {
        let ruleset = task.game.position().ruleset();
        if let Some(table) = self.solved_with(&task.game.position()) {
            return answer(table, searcher, task, observe);
        }
        if self.solves_in_memory(ruleset) {
            return consult_memory(searcher, task, observe);
        }
        self.load(ruleset)?;
        let Some((_, table)) = &self.open else { return Ok(None) };
        answer(table, searcher, task, observe).inspect_err(|_| self.failed.push(table.path().to_owned()))
    }
}

/// Waits for Neutreeko to be solved: never on a game's clock, and for half of a fixed time at most.
fn consult_memory(
    searcher: &mut Searcher,
    task: &SearchTask,
    observe: &mut dyn FnMut(&Report),
) -> Result<Option<Report>, TableError> {
    let may_wait =
        || task.limits.clock.is_none() && task.limits.move_time.is_none_or(|time| task.start.elapsed() < time / 2);
    while Neutreeko::if_ready().is_none() && may_wait() && !task.is_overdue() {
        std::thread::sleep(WAIT);
    }
    Neutreeko::if_ready().map_or(Ok(None), |solved| answer(solved, searcher, task, observe))
}

/// The table's lines where its values hold in this game, and the search's, in the table's order, where they may not.
fn answer(
    table: &dyn Solution,
    searcher: &mut Searcher,
    task: &SearchTask,
    observe: &mut dyn FnMut(&Report),
) -> Result<Option<Report>, TableError> {
    let start = Instant::now();
    let Some(mut ranking) = Ranking::new(table, task.game, task.turns)? else { return Ok(None) };
    let (wanted, mut nodes) = (task.multi_pv.min(task.turns.len()), task.turns.len() as u64);

    if let turns @ [_, _, ..] = &ranking.best_draws()[..] {
        let most = Some(task.limits.nodes.map_or(TIE_BREAK_NODES, |nodes| nodes.min(TIE_BREAK_NODES)));
        let limits = &Limits { nodes: most, mate: None, ..task.limits.clone() };
        let choice = searcher.run(&SearchTask { turns, limits, multi_pv: 1, ..*task }, &mut |_| {});
        ranking.prefer(choice.best_move);
        nodes += choice.nodes;
    }

    let mut known = Vec::new();
    for (rank, turn, value) in ranking.certain(wanted) {
        let in_full = rank == 0 || wanted <= MOST_FULL_LINES;
        let goes_on = || in_full && (start.elapsed() < ALWAYS_ALLOWED || !task.is_overdue());
        known.push(line(table, task.game, turn, value, goes_on)?);
    }
    let merged = |searched: &Report| {
        let lines = ranking.merge(&known, &searched.lines, wanted);
        let no_win_within = match ranking.certain_best() {
            Some(best) => task.limits.mate.filter(|&most| Score::from(best) < Score::Win(most)),
            None => searched.no_win_within,
        };
        let best_move = lines.first().map(|line| line.moves[0]);
        Report { best_move, lines, no_win_within, nodes: nodes + searched.nodes, ..searched.clone() }
    };

    let (turns, multi_pv) = ranking.doubtful(wanted);
    if turns.is_empty() {
        let depth = task.limits.depth.unwrap_or(0).min(MAX_DEPTH as u32).max(known[0].moves.len() as u32);
        let time = task.start.elapsed();
        return Ok(Some(merged(&Report { exact: true, depth, selective_depth: depth, time, ..Report::default() })));
    }
    let searched =
        searcher.run(&SearchTask { turns: &turns, multi_pv, ..*task }, &mut |report| observe(&merged(report)));
    Ok(Some(merged(&searched)))
}

fn line(
    table: &dyn Solution,
    game: &History,
    turn: Move,
    value: Value,
    goes_on: impl Fn() -> bool,
) -> Result<Line, TableError> {
    let next = game.position().play(turn);
    let rest = match value {
        // One reply is shown, since harnesses take a score of 0 with a line of one move for a draw on the spot.
        Value::Draw => table.best_turn(&next)?.map(|reply| vec![reply]),
        _ if goes_on() => {
            let mut evaluator = Evaluator::new(eval::default_network(next.ruleset()));
            table.line(&next, &mut |position| eval::score(position, &mut evaluator).unwrap_or(i32::MAX), &goes_on)?
        }
        _ => None,
    };
    Ok(Line::new(value.into(), game.until_end(std::iter::once(turn).chain(rest.into_iter().flatten()).collect())))
}
