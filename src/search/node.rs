//! Principal-variation search of one node. A node is one step; depth and ply count turns, and the score is negated
//! only where the side changes.

use arrayvec::ArrayVec;

use super::ordering::Picker;
use super::score::{self, DRAW, INFINITE, MAX_PLY, PROVED, loss_in, win_in};
use super::selectivity::{PROBCUT_REDUCTION, Prospect};
use super::transposition::{Bound, Entry};
use super::tuning::Searchable;
use super::variation::height;
use super::worker::Worker;
use crate::rules::{Step, Steps};
use crate::system::cpu::Cpu;

/// Below this depth, a position is not worth marking as busy.
const BUSY_DEPTH: i32 = 3;

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITE, beta: INFINITE };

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

/// A position one step on, and where it stands in the tree.
#[derive(Clone, Copy)]
pub struct Child<'a, G> {
    pub position: &'a G,
    pub turn_ends: bool,
    pub depth: i32,
    pub ply: i32,
}

/// A node whose steps are being searched.
struct Parent<'a, G> {
    position: &'a G,
    depth: i32,
    ply: i32,
    window: Window,
    best: i32,
    best_step: Step,
}

impl<C: Cpu> Worker<'_, C> {
    /// The score of `position`, or a bound on it outside the window. `PV` nodes have a wide window and keep a line.
    #[inline(always)]
    pub fn search<G: Searchable, const PV: bool>(&mut self, position: &G, depth: i32, ply: i32, window: Window) -> i32 {
        if PV {
            self.variations.clear(height(position, ply));
        }
        if let Some(score) = self.enter(position, ply) {
            return score;
        }
        if (depth <= 0 || self.hurried) && !position.halfway() {
            return self.quiesce(position, ply, window);
        }
        self.cpu.run(
            #[inline(always)]
            || self.expand::<G, PV>(position, depth, ply, window),
        )
    }

    /// Counts a node, and gives its score if the rules alone decide it.
    #[inline(always)]
    pub fn enter<G: Searchable>(&mut self, position: &G, ply: i32) -> Option<i32> {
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
    fn expand<G: Searchable, const PV: bool>(&mut self, position: &G, depth: i32, ply: i32, window: Window) -> i32 {
        // Step 1. Mate-distance pruning: no result here can beat a shorter win or loss that is already known.
        let Window { alpha, beta } = window;
        if loss_in(ply) >= beta || win_in(ply + 1) <= alpha {
            return if loss_in(ply) >= beta { loss_in(ply) } else { win_in(ply + 1) };
        }

        // Step 2. List the steps that do not lose at a glance. The table's entry is on its way from memory meanwhile.
        let turns_left = self.draws.turns_left(position, ply);
        let mut steps = Steps::new();
        self.draws.candidates(position, &mut steps);
        if steps.is_empty() {
            return score::of_verdict(position.forced_result(), ply, turns_left);
        }

        // Step 3. Ask the table. The neutron's few stops are sent for first, so that one wait serves the whole turn.
        if G::HAS_TWO_STEPS && !position.halfway() {
            for &step in &steps {
                self.table.prefetch(self.draws.table_key(&position.play(step)).hash);
            }
        }
        let key = self.draws.table_key(position);
        let entry = self.probe(key);
        if !PV && let Some(score) = entry.and_then(|entry| cutoff(entry, depth, ply, window, turns_left)) {
            return score;
        }

        // Step 4. Reverse futility: near the leaves, a static score far above beta is taken on trust.
        let may_trust = !PV && self.is_calm(position) && !position.halfway() && beta.abs() < PROVED;
        if let Some(margin) = G::tuning().reverse_futility_margin(depth).filter(|_| may_trust) {
            let static_score = self.evaluate(position);
            if static_score - margin >= beta {
                return static_score.midpoint(beta);
            }
        }

        // Step 5. ProbCut: so is a shallow search that ends far above beta, unless the table knows better.
        let table_step = entry.map_or(Step::NONE, |entry| entry.step);
        if let Some(margin) = G::tuning().probcut_margin(depth).filter(|_| may_trust)
            && entry.is_none_or(|entry| entry.depth < depth - PROBCUT_REDUCTION || entry.score >= beta + margin)
            && self.evaluate(position) >= beta
        {
            let score = self.probcut(position, &steps, table_step, depth - PROBCUT_REDUCTION, ply, beta + margin);
            if score >= beta + margin {
                return if score >= PROVED { score } else { score - margin };
            }
        }

        // Step 6. Search the steps, and keep other threads away meanwhile.
        let _busy = if depth >= BUSY_DEPTH { self.shared.busy.mark(position) } else { None };
        let reach_before = std::mem::replace(&mut self.draws.reach, i32::MAX);
        let (best, step) = self.best_step::<G, PV>(position, &steps, table_step, depth, ply, window);
        if self.aborted {
            return DRAW;
        }

        // Step 7. Store the result. A draw that holds only on the way by which we came keeps just its step, and a mere
        // bound does not replace a far deeper entry.
        let bound = match best {
            DRAW if self.draws.reach < ply => Bound::None,
            _ if best >= beta => Bound::AtLeast,
            _ if best > alpha => Bound::Exact,
            _ => Bound::AtMost,
        };
        self.draws.reach = self.draws.reach.min(reach_before);
        if bound == Bound::Exact || best.abs() >= PROVED || entry.is_none_or(|old| old.depth <= depth + 2) {
            self.store(key, Entry { step, score: score::lengthened(best, -ply), depth, bound });
        }
        best
    }

    /// Searches whether the steps reach `beta`, and stores nothing for the node. It is rare, so it stands apart.
    #[inline(never)]
    fn probcut<G: Searchable>(
        &mut self,
        position: &G,
        steps: &Steps,
        first: Step,
        depth: i32,
        ply: i32,
        beta: i32,
    ) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.best_step::<G, false>(position, steps, first, depth, ply, Window::above(beta - 1)).0,
        )
    }

    /// Whether guesses may cut the search short here.
    #[inline(always)]
    fn is_calm<G: Searchable>(&self, position: &G) -> bool {
        self.shared.task.selective && !position.in_check()
    }

    /// Searches the steps, likeliest first, until one reaches beta. If none beats alpha, the step is still `table_step`.
    #[inline(always)]
    fn best_step<G: Searchable, const PV: bool>(
        &mut self,
        position: &G,
        steps: &Steps,
        table_step: Step,
        depth: i32,
        ply: i32,
        window: Window,
    ) -> (i32, Step) {
        let (calm, tuning, has_table_step) = (self.is_calm(position), G::tuning(), steps.contains(&table_step));
        let mut picker = Picker::new();
        picker.fill(position, steps, table_step, self.histories);

        let mut node = Parent { position, depth, ply, window, best: -INFINITE, best_step: table_step };
        let mut put_off = ArrayVec::<(Step, i32), 8>::new();
        for index in 0..steps.len() {
            let alpha = node.window.alpha;
            // The table's step often ends it, so the rest are ranked with care only after that.
            if index == usize::from(has_table_step) {
                self.rank_with_care(&mut picker, position, depth);
            }
            let Some(step) = picker.next() else { break };
            let guess = picker.guess().filter(|_| calm && alpha.abs() < PROVED);
            if (!PV || self.shared.task.rough)
                && let Some(guess) = guess.filter(|guess| tuning.futility_prunes(depth, alpha - guess))
            {
                // The guess stands for the steps that are skipped, so the node cannot count as lost.
                node.best = node.best.max(guess);
                break;
            }

            let next = position.play(step);
            let turn_ends = next.side() != position.side();
            let quiet = turn_ends && calm && position.gain(step) <= 0 && !next.in_check();
            if !PV && quiet && index > 0 && node.best > -PROVED && tuning.late_move_prunes(depth, index) {
                // The steps that give check are still to be found among the rest.
                if G::HAS_CHECKS {
                    continue;
                }
                break;
            }

            let reduction = if quiet && depth > 1 && (index > 0 || guess.is_some()) {
                let (history, shortfall) = (self.histories.of(position, step), guess.map_or(0, |guess| alpha - guess));
                tuning.reduction(depth, &Prospect { index, history, shortfall, pv: PV, has_table_step })
            } else if calm && !turn_ends {
                tuning.neutral_reduction(depth, index)
            } else {
                0
            };

            if let Some(guess) = guess {
                self.guessed = (next.key(), -guess);
            }
            let is_busy = index > 0 && depth >= BUSY_DEPTH && self.shared.busy.contains(&next);
            if is_busy && put_off.try_push((step, reduction)).is_ok() {
                continue;
            }
            self.try_step::<G, PV>(&mut node, step, &next, index == 0, reduction);
            if self.aborted || node.best >= window.beta {
                break;
            }
        }
        if !put_off.is_empty() {
            self.catch_up::<G, PV>(&mut node, &put_off);
        }
        if node.best >= window.beta && !self.aborted {
            self.histories.learn(position, node.best_step, picker.tried(), depth);
        }
        (node.best, node.best_step)
    }

    /// Searches the steps that other threads were busy with, with their reductions. By now the table may have their scores.
    #[inline(never)]
    fn catch_up<G: Searchable, const PV: bool>(&mut self, node: &mut Parent<G>, put_off: &[(Step, i32)]) {
        for &(step, reduction) in put_off {
            if !self.aborted && node.best < node.window.beta {
                self.try_step::<G, PV>(node, step, &node.position.play(step), false, reduction);
            }
        }
    }

    /// Searches the step that leads to `next`, and keeps it if it is the best so far.
    #[inline(always)]
    fn try_step<G: Searchable, const PV: bool>(
        &mut self,
        node: &mut Parent<G>,
        step: Step,
        next: &G,
        first: bool,
        reduction: i32,
    ) {
        let turn_ends = next.side() != node.position.side();
        let (depth, ply) = (node.depth - i32::from(turn_ends), node.ply + i32::from(turn_ends));
        let score =
            self.search_child::<G, PV>(Child { position: next, turn_ends, depth, ply }, first, reduction, node.window);
        if self.aborted {
            return;
        }
        node.best = node.best.max(score);
        if score > node.window.alpha {
            (node.window.alpha, node.best_step) = (score, step);
            if PV {
                self.variations.extend(height(node.position, node.ply), step, height(next, ply));
            }
        }
    }

    #[inline(always)]
    fn rank_with_care<G: Searchable>(&mut self, picker: &mut Picker, position: &G, depth: i32) {
        let tuning = G::tuning();
        if depth >= tuning.mobility_depth {
            picker.look_ahead(position, tuning.mobility_weight);
        }
        if depth >= tuning.guess_depth && position.halfway() {
            picker.foresee(position, self.evaluator, tuning.guess_weight);
        }
    }

    /// The first child is searched in full. The others are only asked whether they beat alpha, at first less deeply by
    /// `reduction`, and are searched in full if they do.
    #[inline(always)]
    pub fn search_child<G: Searchable, const PV: bool>(
        &mut self,
        child: Child<G>,
        first: bool,
        reduction: i32,
        window: Window,
    ) -> i32 {
        if child.depth > 0 {
            self.table.prefetch(self.draws.table_key(child.position).hash);
        }
        if !(PV && first) {
            let scout = Window::above(window.alpha);
            let reduced = Child { depth: (child.depth - reduction).max(0), ..child };
            let mut score = self.descend::<G, false>(reduced, scout);
            if score > window.alpha && reduced.depth < child.depth {
                score = self.descend::<G, false>(child, scout);
            }
            if !PV || score <= window.alpha {
                return score;
            }
        }
        self.descend::<G, PV>(child, window)
    }

    /// Searches a child, with window and score as its parent sees them.
    #[inline(always)]
    fn descend<G: Searchable, const PV: bool>(&mut self, child: Child<G>, window: Window) -> i32 {
        let Child { position, turn_ends, depth, ply } = child;
        let score = self.search::<G, PV>(position, depth, ply, if turn_ends { window.flipped() } else { window });
        if turn_ends { -score } else { score }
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
