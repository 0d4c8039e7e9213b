//! The work on one player's win, by the prover alone and later under a plan.

use super::plan::Plan;
use super::stretch::{Finding, Goal, Prover};
use crate::rules::{Move, Position};
use crate::search::MustStop;

/// The expansions after which a plan takes over. A smaller proof is found sooner without one.
const UNPLANNED: u64 = 3 << 20;
/// The plan's work for each unit of the prover's own, which goes on in case the ordinary search misjudges the position.
const PLANNED_SHARE: i64 = 15;
/// The two get the same if the plan foresees this many times the work so far, and so sees no way to win.
const OUT_OF_REACH: f32 = 3000.0;

pub struct Attempt {
    position: Position,
    pub goal: Goal,
    pub finding: Finding,
    /// In expansions.
    pub spent: u64,
    /// The prover's expansions before it began, which are those of the runs that it resumes.
    earlier: u64,
    plan: Option<Plan>,
    /// The work that is due to the plan.
    credit: i64,
}

impl Attempt {
    pub fn new(prover: &mut Prover, position: &Position, goal: Goal) -> Self {
        let (earlier, plan) = (prover.nodes, Plan::recall(prover, position, goal));
        Self { position: *position, goal, finding: prover.look(position, goal), spent: 0, earlier, plan, credit: 0 }
    }

    /// Takes in what other work has added to the prover's table.
    pub fn refresh(&mut self, prover: &mut Prover) {
        self.plan = Plan::recall(prover, &self.position, self.goal);
        self.finding = prover.look(&self.position, self.goal);
    }

    pub fn keep_within(&mut self, turns: u8) {
        self.goal.within = turns;
        self.plan.take_if(|_| !Plan::can_serve(self.goal));
    }

    /// Works for one stretch, of about so many expansions at most.
    pub fn advance(&mut self, prover: &mut Prover, expansions: u64, must_stop: MustStop) {
        let (before, so_far) = (prover.nodes, self.earlier + self.spent);
        if self.credit > 0 && self.plan.as_mut().is_some_and(|plan| plan.advance(prover, expansions, must_stop)) {
            self.finding = prover.look(&self.position, self.goal);
            self.credit -= (prover.nodes - before) as i64;
        } else {
            self.finding = prover.work(&self.position, self.goal, expansions, must_stop);
            let share = if self.cost() < OUT_OF_REACH * so_far.max(UNPLANNED) as f32 { PLANNED_SHARE } else { 1 };
            self.credit = self.credit.min(0) + share * (prover.nodes - before) as i64;
        }
        self.spent += prover.nodes - before;
        if self.plan.is_none() && self.earlier + self.spent >= UNPLANNED {
            self.plan = Plan::begin(prover, &self.position, self.goal);
        }
    }

    /// The work that is thought to remain.
    pub fn cost(&self) -> f32 {
        self.plan.as_ref().map_or(self.finding.status.cost(), Plan::cost)
    }

    /// The turn that is being tried, if the winner is to move.
    pub fn turn(&self) -> Option<Move> {
        let turn = self.plan.as_ref().and_then(Plan::turn).or_else(|| self.finding.best_turn());
        turn.filter(|_| self.position.side_to_move() == self.goal.winner)
    }
}
