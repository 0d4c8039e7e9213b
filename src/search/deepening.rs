//! Iterative deepening over the root's whole turns.

use std::cmp::Reverse;

use super::node::{Child, Window};
use super::report::Report;
use super::score::{self, INFINITE, MAX_DEPTH, PROVED, Score};
use super::selectivity;
use super::tuning::Searchable;
use super::variation::height;
use super::worker::Worker;
use crate::rules::{Move, Step};
use crate::system::cpu::Cpu;

/// A depth that takes well under a millisecond.
const GLANCE: i32 = 2;

struct RootTurn<G> {
    turn: Move,
    next: G,
    /// `-INFINITE` unless this iteration has found it among the best. Outside the root's window it is only a bound.
    score: i32,
    /// The line after the turn, from the last time that it was among the best.
    line: Vec<Step>,
}

/// How one pass over the root's turns ended.
enum Pass {
    Ranked,
    FailedLow,
    /// The favourite is lost, which is too urgent to wait for the other turns.
    Refuted,
    FailedHigh,
    Aborted {
        searched: usize,
    },
}

/// What an iteration has to show, whether it was finished or not.
enum Iteration {
    Scored,
    /// Time ran out, and the turns that it had searched are all lost.
    Lost {
        searched: usize,
    },
    Nothing,
}

impl<C: Cpu> Worker<'_, C> {
    /// Searches ever deeper, to `last_depth` at most, and tells `observe` of each iteration.
    pub fn deepen<G: Searchable>(&mut self, root: &G, last_depth: i32, observe: &mut dyn FnMut(&Report)) -> Report {
        let task = self.shared.task;
        let root_turn = |&turn| RootTurn { turn, next: root.play_turn(turn), score: -INFINITE, line: Vec::new() };
        let mut turns: Vec<RootTurn<G>> = task.turns.iter().map(root_turn).collect();
        turns.sort_by_cached_key(
            |turn| if turn.next.verdict().is_some() { INFINITE } else { self.evaluate(&turn.next) },
        );
        let wanted = task.multi_pv.min(turns.len());

        let (mut report, mut steady) = (Report::default(), 0);
        for depth in 1..=last_depth.clamp(1, MAX_DEPTH) {
            (self.selective_depth, self.may_abort) = (0, depth > 1);
            let favourite = turns[0].turn;
            match self.aspire(root, &mut turns, wanted, depth, &mut report) {
                Iteration::Scored => report = self.report(root, &turns[..wanted], depth),
                Iteration::Lost { searched } => {
                    return self.escape(root, &mut turns[searched..], &report).unwrap_or(report);
                }
                Iteration::Nothing => break,
            }
            steady = if turns[0].turn == favourite { steady + 1 } else { 0 };

            self.may_abort = true;
            self.poll();
            if self.aborted || depth >= last_depth || self.has_seen_enough(&turns[..wanted], depth, steady) {
                break;
            }
            self.stamp(&mut report);
            observe(&report);
            // The observer may have used up the time.
            if (task.is_settled)() || self.has_seen_enough(&turns[..wanted], depth, steady) {
                break;
            }
        }
        report
    }

    /// Ranks the turns within a window about the last score, and widens it until the best score falls inside. A turn
    /// that overtakes the favourite goes into `report` at once, in case time runs out before its score is known.
    fn aspire<G: Searchable>(
        &mut self,
        root: &G,
        turns: &mut [RootTurn<G>],
        wanted: usize,
        depth: i32,
        report: &mut Report,
    ) -> Iteration {
        let last = turns[0].score;
        let narrow = self.shared.task.selective && wanted == 1;
        let mut margins = selectivity::aspiration_margins(depth, last).filter(|_| narrow);
        let mut window =
            margins.next().map_or(Window::FULL, |margin| Window { alpha: last - margin, beta: last + margin });
        let mut refuted = false;
        loop {
            match self.rank_turns(turns, wanted, depth, window) {
                Pass::Ranked => return Iteration::Scored,
                pass @ (Pass::FailedLow | Pass::Refuted) => {
                    refuted = matches!(pass, Pass::Refuted);
                    window.alpha = margins.next().map_or(-INFINITE, |margin| last - margin);
                }
                Pass::FailedHigh => {
                    refuted = false;
                    window.beta = margins.next().map_or(INFINITE, |margin| last + margin);
                    if report.best_move != Some(turns[0].turn) {
                        *report = self.report(root, &turns[..1], depth);
                        report.lines[0].lower_bound = turns[0].score < PROVED;
                    }
                }
                // The favourite stays refuted, though the wider search has not come back to say so.
                Pass::Aborted { searched: 0 } if refuted => return Iteration::Lost { searched: 1 },
                // An unfinished pass counts for one line only.
                Pass::Aborted { .. } if wanted > 1 || turns[0].score == -INFINITE => return Iteration::Nothing,
                Pass::Aborted { searched } if turns[0].score <= -PROVED => return Iteration::Lost { searched },
                Pass::Aborted { .. } => return Iteration::Scored,
            }
        }
    }

    /// Puts the `wanted` best turns first, with scores that are exact within `bounds`; the others keep their order.
    fn rank_turns<G: Searchable>(
        &mut self,
        turns: &mut [RootTurn<G>],
        wanted: usize,
        depth: i32,
        bounds: Window,
    ) -> Pass {
        turns.iter_mut().for_each(|turn| turn.score = -INFINITE);
        for index in 0..turns.len() {
            let is_free = |turn: &RootTurn<G>| index < wanted || !self.shared.busy.contains(&turn.next);
            if let Some(free) = turns[index..].iter().position(is_free) {
                turns[index..=index + free].rotate_right(1);
            }
            let (next, window) =
                (turns[index].next, Window { alpha: turns[wanted - 1].score.max(bounds.alpha), ..bounds });
            let child = Child { position: &next, turn_ends: true, depth: depth - 1, ply: 1 };
            let reduction = if self.shared.task.selective { G::tuning().root_reduction(depth, index) } else { 0 };
            let score = self.search_child::<G, true>(child, index < wanted, reduction, window);
            if self.aborted {
                return Pass::Aborted { searched: index };
            }
            if score > window.alpha {
                turns[index].score = score;
                turns[index].line = self.variations.steps(height(&next, 1)).collect();
                turns[..=index].sort_by_key(|turn| Reverse(turn.score));
            }
            if index == 0 && score <= window.alpha.min(-PROVED) {
                return Pass::Refuted;
            }
            if score >= window.beta {
                return Pass::FailedHigh;
            }
        }
        if turns[0].score > bounds.alpha { Pass::Ranked } else { Pass::FailedLow }
    }

    /// For when time runs out just after the best turn has been refuted: a glance at the untried turns is better than
    /// a turn that is known to lose.
    fn escape<G: Searchable>(&mut self, root: &G, untried: &mut [RootTurn<G>], last: &Report) -> Option<Report> {
        if untried.is_empty() || matches!(last.lines[0].score, Score::Loss(_)) {
            return None;
        }
        self.unstoppable(|worker| worker.rank_turns(untried, 1, GLANCE, Window::FULL));
        (untried[0].score > -PROVED).then(|| self.report(root, &untried[..1], GLANCE))
    }

    fn report<G: Searchable>(&mut self, root: &G, best: &[RootTurn<G>], depth: i32) -> Report {
        Report {
            best_move: Some(best[0].turn),
            lines: best.iter().map(|turn| self.line(root, turn.turn, &turn.line, turn.score)).collect(),
            depth: depth as u32,
            selective_depth: self.selective_depth.max(depth) as u32,
            ..Report::default()
        }
    }

    fn has_seen_enough<G: Searchable>(&self, best: &[RootTurn<G>], depth: i32, steady: usize) -> bool {
        let (task, clock) = (self.shared.task, &self.shared.clock);
        let settled = best.iter().all(|turn| score::length(turn.score).is_some_and(|turns| turns <= depth));
        let on_the_clock = self.is_main && clock.saves_time() && !task.control.is_pondering();
        let time_is_spent = task.turns.len() == 1 || !clock.allows_iteration(G::BY_STABILITY.then_some(steady));
        settled && task.limits.depth.is_none() || on_the_clock && time_is_spent
    }
}
