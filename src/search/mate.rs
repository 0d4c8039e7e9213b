//! The exhaustive search behind `go mate`. It asks only whether one side wins within so many turns, so it needs no
//! scores, prunes nothing on a guess, and may trust a "no" as much as a "yes".

use arrayvec::ArrayVec;

use super::ordering::{Picker, REPLY};
use super::report::{Line, Report};
use super::score::{MAX_PLY, Score};
use super::transposition::{Bound, Entry};
use super::worker::Worker;
use crate::eval::{Evaluate, Hints};
use crate::rules::{Game, MAX_STEPS, Move, Step, Steps, TableKey, Verdict};
use crate::system::cpu::Cpu;

/// Below this many turns, or one more halfway through a turn, searching is cheaper than a trip to the table or
/// sorting the steps.
const TABLE_TURNS: i32 = 3;
/// Below this many turns, a position is not worth marking as busy.
const BUSY_TURNS: i32 = 5;
/// What a centipawn of the network's guess counts for in the order of steps, on the scale of the histories.
const CENTIPAWN: i32 = 50;
/// Keeps these entries apart from the ordinary search's, and the attacker's from the defender's.
const SALTS: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344];

impl<C: Cpu> Worker<'_, C> {
    /// Looks for the shortest wins of at most `most` turns, one for each line wanted. A report without lines says how
    /// far it is proved that there is none.
    pub fn prove<G: Evaluate + Hints>(&mut self, root: &G, most: u32, observe: &mut dyn FnMut(&Report)) -> Report {
        let task = self.shared.task;
        let mut open: Vec<(Move, G)> = task.turns.iter().map(|&turn| (turn, root.play_turn(turn))).collect();
        open.sort_by_cached_key(|(_, next)| next.mobility());

        let mut report = Report { no_win_within: Some(0), ..Report::default() };
        let longest = (most.min(MAX_PLY as u32) as i32).min(self.draws.turns_until_limit());
        for turns in (1..=longest).filter(|turns| G::SELF_DEFEAT || turns % 2 == 1) {
            // Ruling out a win that is one turn longer costs little more, and is the next thing to do anyway.
            let is_possible =
                !G::SELF_DEFEAT || turns % 2 == 0 || turns == longest || self.winning_turn(&open, turns + 1).is_some();
            while is_possible && let Some(index) = self.winning_turn(&open, turns) {
                let (turn, next) = open.remove(index);
                let moves = std::iter::once(turn).chain(self.proved_line(&next, false, turns - 1)).collect();
                report.lines.push(Line::new(Score::Win(turns as u32), task.game.until_end(moves)));
                (report.depth, report.selective_depth, report.no_win_within) = (turns as u32, turns as u32, None);
                report.best_move.get_or_insert(turn);
                if report.lines.len() == task.multi_pv {
                    return report;
                }
                self.stamp(&mut report);
                observe(&report);
            }
            if self.aborted {
                return report;
            }
            if report.lines.is_empty() {
                (report.depth, report.no_win_within) = (turns as u32, Some(turns as u32));
                self.stamp(&mut report);
                observe(&report);
            }
        }
        let proved = if longest == MAX_PLY as i32 { longest as u32 } else { most };
        Report { no_win_within: report.no_win_within.and(Some(proved)), ..report }
    }

    /// The index of a turn that wins within `turns`, itself included.
    fn winning_turn<G: Evaluate + Hints>(&mut self, open: &[(Move, G)], turns: i32) -> Option<usize> {
        let mut queue: Vec<usize> = (0..open.len()).collect();
        let mut at = 0;
        while let Some(&index) = queue.get(at).filter(|_| !self.aborted) {
            let next = &open[index].1;
            if (1..open.len()).contains(&at) && self.shared.busy.contains(next) {
                queue.push(index);
            } else if self.attacker_wins(next, false, turns - 1) && !self.aborted {
                return Some(index);
            }
            at += 1;
        }
        None
    }

    /// Best play from a position that the attacker wins in exactly `turns`: it keeps to that, and the defender
    /// lets it end no sooner.
    pub fn proved_line<G: Evaluate + Hints>(&mut self, position: &G, attacking: bool, turns: i32) -> Vec<Move> {
        let mut options = position.legal_turns();
        options.sort_by_cached_key(|&turn| {
            let next = position.play_turn(turn);
            let known = self.probe(self.proof_key(&next, !attacking, turns - 1));
            let proved_in = known.filter(|entry| entry.bound == Bound::AtLeast).map(|entry| entry.depth);
            (
                attacking && proved_in.is_none_or(|depth| depth >= turns),
                next.mobility() * if attacking { 1 } else { -1 },
            )
        });
        let is_best = |&turn: &Move| match position.play_turn(turn) {
            next if attacking => self.attacker_wins(&next, false, turns - 1),
            next => !self.attacker_wins(&next, true, turns - 2),
        };
        let best = options.into_iter().find(is_best).filter(|_| turns > 0 && !self.aborted);
        let Some(turn) = best else { return Vec::new() };
        std::iter::once(turn).chain(self.proved_line(&position.play_turn(turn), !attacking, turns - 1)).collect()
    }

    /// Whether the attacker, who is to move if `attacking`, wins within `turns`.
    #[inline(always)]
    fn attacker_wins<G: Evaluate + Hints>(&mut self, position: &G, attacking: bool, turns: i32) -> bool {
        self.count_node();
        if let Some(verdict) = position.verdict() {
            return favours_attacker(verdict, attacking, turns) && !self.draws.seen_twice(position);
        }
        let possible = if attacking { position.may_win_within(turns) } else { position.may_lose_within(turns) };
        if !possible || self.draws.seen_twice(position) || position.turns_until_draw() <= 0 && position.can_move() {
            return false;
        }
        self.cpu.run(
            #[inline(always)]
            || self.decide(position, attacking, turns),
        )
    }

    #[inline(always)]
    fn decide<G: Evaluate + Hints>(&mut self, position: &G, attacking: bool, turns: i32) -> bool {
        let mut steps = Steps::new();
        self.draws.candidates(position, &mut steps);
        if steps.is_empty() || turns <= 0 {
            return steps.is_empty() && favours_attacker(position.forced_result(), attacking, turns);
        }
        if turns < TABLE_TURNS + i32::from(position.halfway()) {
            for &step in &steps {
                if (!attacking || position.may_win_by(step, turns))
                    && self.serves_mover(position, step, attacking, turns)
                {
                    return attacking;
                }
            }
            return !attacking;
        }

        let key = self.proof_key(position, attacking, turns);
        let entry = self.probe(key);
        if let Some(wins) = entry.and_then(|entry| answer(entry, turns)) {
            return wins;
        }
        let first = entry.map_or(Step::NONE, |entry| entry.step);
        let _busy = if turns >= BUSY_TURNS { self.shared.busy.mark(position) } else { None };
        let found = match self.known_serving_step(position, &steps, attacking, turns) {
            None => self.serving_step(position, &steps, first, attacking, turns),
            known => known,
        };

        let wins = found.is_some() == attacking;
        if !self.aborted {
            let bound = if wins { Bound::AtLeast } else { Bound::AtMost };
            self.store(key, Entry { step: found.unwrap_or(first), score: 0, depth: turns, bound });
        }
        wins
    }

    /// Enhanced transposition cut-off: a step that the table alone shows to serve the mover.
    #[inline(always)]
    fn known_serving_step<G: Evaluate + Hints>(
        &self,
        position: &G,
        steps: &Steps,
        attacking: bool,
        turns: i32,
    ) -> Option<Step> {
        if turns <= TABLE_TURNS {
            return None;
        }
        // All are fetched before any is read, so that the cache misses overlap.
        let mut questions = ArrayVec::<(Step, u64, i32), MAX_STEPS>::new();
        for &step in steps {
            let (next, attacking, turns) = after(position, step, attacking, turns);
            let hash = self.proof_key(&next, attacking, turns).hash;
            self.table.prefetch(hash);
            questions.push((step, hash, turns));
        }
        let serves = |hash, turns| self.table.probe(hash).and_then(|entry| answer(entry, turns)) == Some(attacking);
        questions.iter().find(|&&(_, hash, turns)| serves(hash, turns)).map(|&(step, ..)| step)
    }

    /// A step that gets the mover what it wants: the win if `attacking`, else escape from it.
    #[inline(always)]
    fn serving_step<G: Evaluate + Hints>(
        &mut self,
        position: &G,
        steps: &Steps,
        first: Step,
        attacking: bool,
        turns: i32,
    ) -> Option<Step> {
        let mut picker = Picker::new();
        picker.fill(position, steps, first, self.histories);
        let (mut put_off, has_table_step) = (Steps::new(), steps.contains(&first));
        for index in 0..steps.len() {
            if index == usize::from(has_table_step) && steps.len() > index + 1 {
                if position.halfway() {
                    picker.foresee(position, self.evaluator, CENTIPAWN);
                } else if turns > TABLE_TURNS {
                    picker.look_ahead(position, REPLY);
                }
            }
            let Some(step) = picker.next().filter(|_| !self.aborted) else { break };
            if index > 0 && turns > BUSY_TURNS && self.shared.busy.contains(&position.play(step)) {
                put_off.push(step);
            } else if self.serves_mover(position, step, attacking, turns) {
                self.histories.learn(position, step, picker.tried(), turns);
                return Some(step);
            }
        }
        put_off.into_iter().find(|&step| !self.aborted && self.serves_mover(position, step, attacking, turns))
    }

    #[inline(always)]
    fn serves_mover<G: Evaluate + Hints>(&mut self, position: &G, step: Step, attacking: bool, turns: i32) -> bool {
        let (next, attacking_next, turns) = after(position, step, attacking, turns);
        self.attacker_wins(&next, attacking_next, turns) == attacking
    }

    /// Where the position's own count can draw before `turns` are up, the count is part of the question.
    #[inline(always)]
    fn proof_key<G: Evaluate + Hints>(&self, position: &G, attacking: bool, turns: i32) -> TableKey {
        let key = self.draws.table_key(position);
        let count = if position.turns_until_draw() < turns { position.turns_until_draw() as u64 + 1 } else { 0 };
        TableKey { hash: key.hash ^ SALTS[usize::from(attacking)].wrapping_mul(2 * count + 1), ..key }
    }
}

/// The position after a step, whether the attacker is then to move, and the turns that are left.
#[inline(always)]
fn after<G: Game>(position: &G, step: Step, attacking: bool, turns: i32) -> (G, bool, i32) {
    let next = position.play(step);
    let turn_ends = next.side() != position.side();
    (next, attacking != turn_ends, turns - i32::from(turn_ends))
}

/// Whether the attacker wins within `turns`, if the entry tells.
#[inline(always)]
fn answer(entry: Entry, turns: i32) -> Option<bool> {
    match entry.bound {
        Bound::AtLeast if entry.depth <= turns => Some(true),
        Bound::AtMost if entry.depth >= turns => Some(false),
        _ => None,
    }
}

#[inline(always)]
fn favours_attacker(verdict: Verdict, attacking: bool, turns: i32) -> bool {
    matches!((verdict, attacking), (Verdict::Win(length), true) | (Verdict::Loss(length), false) if i32::from(length) <= turns)
}
