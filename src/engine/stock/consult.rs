//! Answers from the values in stock.

use std::cmp::Reverse;

use super::Stock;
use crate::rules::{Move, Position};
use crate::search::{Limits, Line, MAX_DEPTH, Report, Score, SearchTask, Searcher};

/// The search that chooses among drawing turns, and finds the short lines that are not in stock, takes a few milliseconds.
const BRIEF_NODES: u64 = 4000;

/// The known lines, and the search's for the turns that are not known if they may be among the best. `None` if the stock
/// does not have the position, or its values may not hold in this game.
pub fn consult(
    stock: &Stock,
    searcher: &mut Searcher,
    task: &SearchTask,
    observe: &mut dyn FnMut(&Report),
) -> Option<Report> {
    let game = task.game;
    if task.limits.mate.is_some() || !game.seen_twice().is_empty() {
        return None;
    }
    let mut known = stock.lines(&game.position())?;
    known.retain(|line| task.turns.contains(&line.moves[0]));
    let is_late = |line: &Line| line.score.turns().is_some_and(|turns| turns as i32 > game.turns_until_draw());
    if known.is_empty() || known.iter().any(is_late) {
        return None;
    }

    let wanted = task.multi_pv.min(task.turns.len());
    let wins = known.iter().filter(|line| matches!(line.score, Score::Win(_))).count();
    let is_settled = wins >= wanted || known.len() == task.turns.len();
    let unknown = task.turns.iter().copied().filter(|&turn| known.iter().all(|line| line.moves[0] != turn));
    let unknown: Vec<Move> = unknown.collect();
    // Drawing turns are equal, so all of them are in the running if one is.
    let kept = match known.get(wanted - 1) {
        Some(last) if last.score.turns().is_none() => known.partition_point(|line| line.score >= last.score),
        _ => wanted,
    };
    known.truncate(kept);
    known.iter_mut().for_each(|line| extend(stock, &game.position(), line));

    let merged = |searched: &Report| {
        let lines = merge(&game.position(), &known, &searched.lines, wanted);
        Report { best_move: Some(lines[0].moves[0]), lines, exact: stock.exact, ..searched.clone() }
    };
    let observe = &mut |report: &Report| observe(&merged(report));
    if !is_settled {
        let multi_pv = (wanted - wins).min(unknown.len());
        return Some(merged(&searcher.run(&SearchTask { turns: &unknown, multi_pv, ..*task }, observe)));
    }
    let turns: Vec<Move> = known.iter().map(|line| line.moves[0]).collect();
    let limits = &Limits { nodes: Some(task.limits.nodes.unwrap_or(u64::MAX).min(BRIEF_NODES)), ..task.limits.clone() };
    let report = merged(&searcher.run(&SearchTask { turns: &turns, limits, multi_pv: turns.len(), ..*task }, observe));
    let depth = task.limits.depth.unwrap_or(report.lines[0].moves.len() as u32).min(MAX_DEPTH as u32).max(report.depth);
    Some(Report { depth, selective_depth: report.selective_depth.max(depth), ..report })
}

/// Goes on with the next position's line, if that is in stock.
fn extend(stock: &Stock, position: &Position, line: &mut Line) {
    if let [turn] = line.moves[..]
        && let Some(replies) = stock.lines(&position.play(turn))
    {
        line.moves.extend(&replies[0].moves);
    }
}

fn merge(position: &Position, known: &[Line], searched: &[Line], wanted: usize) -> Vec<Line> {
    let rank = |line: &Line| searched.iter().position(|other| other.moves[0] == line.moves[0]);
    let completed = known.iter().map(|line| {
        let (found, mut line) = (rank(line).map(|rank| &searched[rank]), line.clone());
        let is_draw = line.score.turns().is_none();
        if let (Some(found), [_]) = (found.filter(|found| is_draw || found.score == line.score), &line.moves[..]) {
            line.moves.clone_from(&found.moves);
        }
        // Harnesses take a score of 0 with a line of one move for a draw on the spot.
        if let (true, &[turn]) = (is_draw, &line.moves[..]) {
            line.moves.extend(position.play(turn).legal_moves().first());
        }
        line
    });
    let others = searched.iter().filter(|line| known.iter().all(|other| other.moves[0] != line.moves[0]));
    let mut lines: Vec<Line> = completed.chain(others.cloned()).collect();
    lines.sort_by_key(|line| (Reverse(line.score), line.score.turns().is_none().then(|| rank(line))));
    lines.truncate(wanted);
    lines
}
