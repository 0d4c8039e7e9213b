//! Iterative deepening over the root's whole turns.

use std::cmp::Reverse;

use super::node::Window;
use super::score::{self, INFINITE, PROVED};
use super::variation::height;
use super::worker::Worker;
use super::{MAX_DEPTH, Report};
use crate::cpu::Cpu;
use crate::eval::Evaluate;
use crate::game::{Move, Step};

struct RootTurn<G> {
    turn: Move,
    next: G,
    /// Exact if this iteration has found it among the best, else `-INFINITE`.
    score: i32,
    /// The line after the turn, from the last time that its score was exact.
    line: Vec<Step>,
}

impl<C: Cpu> Worker<'_, C> {
    /// Searches ever deeper, to `last_depth` at most, and tells `observe` of each iteration.
    pub fn deepen<G: Evaluate>(&mut self, root: &G, last_depth: i32, observe: &mut dyn FnMut(&Report)) -> Report {
        let job = self.shared.job;
        let root_turn = |&turn| RootTurn { turn, next: root.play_turn(turn), score: -INFINITE, line: Vec::new() };
        let mut turns: Vec<RootTurn<G>> = job.turns.iter().map(root_turn).collect();
        turns.sort_by_cached_key(|turn| turn.next.evaluate());
        let wanted = job.multi_pv.min(turns.len());

        let mut report = Report::default();
        for depth in 1..=last_depth.clamp(1, MAX_DEPTH) {
            (self.root_depth, self.selective_depth, self.may_abort) = (depth, 0, depth > 1);
            self.rank_turns(&mut turns, wanted, depth);

            // An unfinished iteration still counts for one line, unless all that it has seen is lost.
            if self.aborted && (wanted > 1 || turns[0].score <= -PROVED) {
                break;
            }
            report.lines = turns[..wanted].iter().map(|t| self.line(root, t.turn, &t.line, t.score)).collect();
            report.best_move = Some(turns[0].turn);
            report.depth = depth as u32;
            report.selective_depth = self.selective_depth.max(depth) as u32;

            self.may_abort = true;
            self.poll();
            if self.aborted || depth >= last_depth || self.has_seen_enough(&turns[..wanted], depth) {
                break;
            }
            self.stamp(&mut report);
            observe(&report);
        }
        report
    }

    /// Puts the `wanted` best turns first, with exact scores. The others keep their order.
    fn rank_turns<G: Evaluate>(&mut self, turns: &mut [RootTurn<G>], wanted: usize, depth: i32) {
        turns.iter_mut().for_each(|turn| turn.score = -INFINITE);
        for index in 0..turns.len() {
            let (to_beat, next) = (turns[wanted - 1].score, turns[index].next);
            if index >= wanted
                && -self.search::<G, false>(&next, depth - 1, 1, Window::above(to_beat).flipped()) <= to_beat
            {
                if self.aborted {
                    return;
                }
                continue;
            }
            let score =
                -self.search::<G, true>(&next, depth - 1, 1, Window { alpha: to_beat, beta: INFINITE }.flipped());
            if self.aborted {
                return;
            }
            if score > to_beat {
                turns[index].score = score;
                turns[index].line = self.memory.variations.steps(height(&next, 1)).collect();
                turns[..=index].sort_by_key(|turn| Reverse(turn.score));
            }
        }
    }

    fn has_seen_enough<G>(&self, best: &[RootTurn<G>], depth: i32) -> bool {
        let (job, clock) = (self.shared.job, &self.shared.clock);
        let settled = best.iter().all(|turn| score::length(turn.score).is_some_and(|turns| turns <= depth));
        let on_the_clock = clock.saves_time() && !job.control.is_pondering();
        settled && job.limits.depth.is_none() || on_the_clock && (job.turns.len() == 1 || !clock.allows_iteration())
    }
}
