//! Principal-variation search of one node. A node is one step; depth and ply count turns, and the score is negated
//! only where the side changes.

use super::MAX_PLY;
use super::ordering::Picker;
use super::score::{self, DRAW, INFINITE, loss_in, win_in};
use super::table::{Bound, Entry};
use super::variation::height;
use super::worker::Worker;
use crate::cpu::Cpu;
use crate::eval::Evaluate;
use crate::game::{Step, Steps};

/// From this depth up, steps are ordered by what they leave the opponent.
const LOOK_AHEAD_DEPTH: i32 = 3;

/// The scores that matter: one at or below `alpha` is too low to, one at or above `beta` too high.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The window that only asks whether a score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// The score of `position`, or a bound on it outside the window. `PV` nodes have a wide window and keep a line.
    #[inline(always)]
    pub fn search<G: Evaluate, const PV: bool>(&mut self, position: &G, depth: i32, ply: i32, window: Window) -> i32 {
        if PV {
            self.memory.variations.clear(height(position, ply));
        }
        if let Some(score) = self.enter(position, ply) {
            return score;
        }
        if depth <= 0 && !position.halfway() {
            return self.quiesce(position, ply, window);
        }
        self.cpu.run(
            #[inline(always)]
            || self.expand::<G, PV>(position, depth, ply, window),
        )
    }

    /// Counts a node, and gives its score if the rules alone decide it.
    #[inline(always)]
    pub fn enter<G: Evaluate>(&mut self, position: &G, ply: i32) -> Option<i32> {
        self.count_node();
        self.selective_depth = self.selective_depth.max(ply);
        if !position.halfway() && self.draws.repeats(position, ply) {
            return Some(DRAW);
        }
        let turns_left = self.draws.turns_left(position, ply);
        if let Some(verdict) = position.verdict() {
            return Some(score::of_verdict(verdict, ply, turns_left));
        }
        if turns_left <= 0 && position.can_move() {
            self.draws.reach = 0;
            return Some(DRAW);
        }
        (ply >= MAX_PLY as i32).then_some(DRAW)
    }

    #[inline(always)]
    fn expand<G: Evaluate, const PV: bool>(&mut self, position: &G, depth: i32, ply: i32, window: Window) -> i32 {
        // Step 1. No result here can beat a shorter win or loss that is already known.
        let Window { mut alpha, beta } = window;
        if loss_in(ply) >= beta || win_in(ply + 1) <= alpha {
            return if loss_in(ply) >= beta { loss_in(ply) } else { win_in(ply + 1) };
        }

        // Step 2. Ask the table.
        let key = self.draws.table_key(position);
        let turns_left = self.draws.turns_left(position, ply);
        let entry = self.probe::<G>(key);
        if !PV && let Some(score) = entry.and_then(|entry| cutoff(entry, depth, ply, window, turns_left)) {
            return score;
        }
        let table_step = entry.map_or(Step::NONE, |entry| entry.step);

        // Step 3. List the steps that do not lose at a glance.
        let mut steps = Steps::new();
        position.candidates(&mut steps);
        if steps.is_empty() {
            return score::of_verdict(position.doom(), ply, turns_left);
        }
        let mut picker = Picker::new();
        picker.fill(position, &steps, table_step, &self.memory.histories, depth >= LOOK_AHEAD_DEPTH);

        // Step 4. A forced turn costs no depth, up to twice the depth of the iteration.
        let forced = steps.len() == 1 || position.in_check();
        let extension = i32::from(forced && self.shared.job.selective && ply < 2 * self.root_depth);

        // Step 5. Search the first step in full, and the others only to show that they are no better.
        let reach_before = std::mem::replace(&mut self.draws.reach, i32::MAX);
        let (mut best, mut best_step) = (-INFINITE, table_step);
        while let Some(step) = picker.next() {
            let next = position.play(step);
            let turn_ends = next.side() != position.side();
            let (next_depth, next_ply) = if turn_ends { (depth + extension - 1, ply + 1) } else { (depth, ply) };
            if next_depth > 0 {
                self.table.prefetch(self.draws.table_key(&next).hash);
            }

            let first = best == -INFINITE;
            let mut score = -INFINITE;
            if !PV || !first {
                score = self.descend::<G, false>(&next, turn_ends, next_depth, next_ply, Window::above(alpha));
            }
            if PV && (first || score > alpha) {
                score = self.descend::<G, true>(&next, turn_ends, next_depth, next_ply, Window { alpha, beta });
            }
            if self.aborted {
                return DRAW;
            }

            best = best.max(score);
            if score > alpha {
                (alpha, best_step) = (score, step);
                if PV {
                    self.memory.variations.extend(height(position, ply), step, height(&next, next_ply));
                }
                if score >= beta {
                    self.memory.histories.learn(position, step, picker.tried(), depth);
                    break;
                }
            }
        }

        // Step 6. Store the result, unless it is a draw that holds only on the way by which we came.
        let bound = match best {
            DRAW if self.draws.reach < ply => Bound::None,
            _ if best >= beta => Bound::AtLeast,
            _ if best > window.alpha => Bound::Exact,
            _ => Bound::AtMost,
        };
        self.draws.reach = self.draws.reach.min(reach_before);
        self.store::<G>(key, Entry { step: best_step, score: score::lengthened(best, -ply), depth, bound });
        best
    }

    /// Searches a child, with window and score as its parent sees them.
    #[inline(always)]
    fn descend<G: Evaluate, const PV: bool>(
        &mut self,
        next: &G,
        flip: bool,
        depth: i32,
        ply: i32,
        window: Window,
    ) -> i32 {
        let score = self.search::<G, PV>(next, depth, ply, if flip { window.flipped() } else { window });
        if flip { -score } else { score }
    }
}

/// The entry's score, if it settles the question. A proof holds at any depth, provided the game may last that long.
#[inline(always)]
fn cutoff(entry: Entry, depth: i32, ply: i32, window: Window, turns_left: i32) -> Option<i32> {
    let score = score::lengthened(entry.score, ply);
    let too_high = score >= window.beta;
    let bounded = entry.bound == Bound::Exact || entry.bound == if too_high { Bound::AtLeast } else { Bound::AtMost };
    let reliable = match score::length(entry.score) {
        Some(turns) => turns <= turns_left && (entry.depth >= depth || too_high == (score > 0)),
        None => entry.depth >= depth,
    };
    (bounded && reliable).then_some(score)
}
