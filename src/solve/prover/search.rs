//! One worker's search for a proof: AO*, run depth first within cost bounds, as df-pn runs proof-number search.
//!
//! A node is a turn. Where the attacker moves, a position costs what its cheapest turn does; where the defender
//! moves, what all replies do together. A position is proved only from proved positions that end sooner, so no
//! repetition can ever be part of a proof. One that is met only makes its line dearer.

use std::ops::ControlFlow::{self, Break, Continue};

use super::aim::Aim;
use super::branch::{self, Branch, Choice};
use super::pace::Effort;
use super::round::{Problem, Round};
use super::status::{HOPELESS, Status, UNLIMITED};
use super::stretch::Finding;
use super::table::{Key, Notes};
use super::turns::whole_turn;
use crate::eval::{Evaluate, Evaluator, Hints};
use crate::rules::{Move, Step};
use crate::system::cpu::Cpu;

/// Expansions between two looks at whether to stop. They are also the work after which transpositions are looked for.
const POLL_INTERVAL: u64 = 32;
/// The longest line that is followed, in turns.
const MAX_LINE: usize = 120;
/// By how much the root's bound exceeds its cost. Keeping it finite keeps the price of a repetition in proportion.
const ROOT_SLACK: f32 = 8.0;

/// A line from the root.
#[derive(Clone, Default)]
pub struct Trail {
    /// The root comes first.
    pub keys: Vec<Key>,
    /// Each leads from one of those to the next.
    pub turns: Vec<Move>,
}

/// What a worker keeps from one round to the next.
#[derive(Default)]
pub struct Memory {
    pub evaluator: Option<Evaluator>,
    /// What it has found in the round.
    pub notes: Notes,
    /// Where it was when the round ended.
    pub trail: Trail,
}

pub struct Worker<'a, C> {
    cpu: C,
    round: &'a Round<'a>,
    /// Its place in the team.
    rank: usize,
    evaluator: &'a mut Evaluator,
    notes: &'a mut Notes,
    trail: &'a mut Trail,
    line: Trail,
    /// The turns of every position of the current line, end to end.
    branches: Vec<Branch>,
    spent: Effort,
    is_stopped: bool,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, round: &'a Round<'a>, rank: usize, memory: &'a mut Memory) -> Self {
        let (Memory { evaluator, notes, trail }, line, spent) = (memory, Trail::default(), Effort::default());
        let evaluator = evaluator.as_mut().expect("a game has been begun");
        Self { cpu, round, rank, evaluator, notes, trail, line, branches: Vec::new(), spent, is_stopped: false }
    }

    /// Works until the root is settled or the round is over, and says how much work that was.
    pub fn run<G: Evaluate + Hints>(mut self, root: &G) -> (Finding, Effort) {
        let (Problem { aim, must_stop, .. }, company) = (self.round.problem, self.rank as u16);
        let mut status = self.search(root, aim, 0.0, company);
        while !status.is_settled() && !self.is_stopped && !must_stop() {
            self.branches.clear();
            status = self.search(root, aim, (status.cost() * ROOT_SLACK).min(HOPELESS), company);
        }
        (Finding { status, branches: self.branches }, self.spent)
    }

    /// Searches until the position is proved or costs `bound`. Its branches are left on the stack. `company` is how
    /// many of the workers before this one would come the same way.
    fn search<G: Evaluate + Hints>(&mut self, position: &G, aim: Aim, bound: f32, company: u16) -> Status {
        self.cpu.run(
            #[inline(always)]
            || {
                // Step 1. List the turns, each with its cost.
                let (key, first, nodes_before) =
                    (Key::of(position, aim.attacking), self.branches.len(), self.spent.expansions);
                self.line.keys.push(key);
                self.count_node();
                let is_familiar = self.is_at_root() || self.recall(key, aim).is_some();
                let others = self.expand(position, aim, is_familiar);

                // Step 2. Heed the adviser and the other workers, and find the way back to where this one left off.
                let branches = &mut self.branches[first..];
                if aim.attacking && is_familiar {
                    self.round.advice.steer(key, branches);
                } else if !aim.attacking && self.rank > 0 && (is_familiar || company > 0) {
                    self.round.taken.steer(self.rank, company, key, branches);
                }
                let mut resumed = self.way_back(first);

                // Step 3. Work on one turn after another.
                let end = self.branches.len();
                let status = loop {
                    let choice = self.choose(position, aim, first, others, resumed.take(), bound);
                    if choice.status.is_proved() || choice.status.cost() >= bound || self.is_stopped {
                        break choice.status;
                    }
                    let (at, nodes_then) = (first + choice.index, self.spent.expansions);
                    let company = if aim.attacking { company } else { self.branches[at].company };
                    self.branches[at].status =
                        self.descend(position, Branch { company, ..self.branches[at] }, aim, choice.bound);
                    self.branches.truncate(end);
                    if self.spent.expansions - nodes_then >= POLL_INTERVAL {
                        self.refresh(first, aim.next());
                    }
                };

                // Step 4. Note the result.
                self.line.keys.pop();
                let work = (self.spent.expansions - nodes_before) as f32;
                self.notes.put(if status.is_proved() { key } else { aim.open_key(key) }, status, work);
                status
            },
        )
    }

    #[inline(never)]
    fn descend<G: Evaluate + Hints>(&mut self, position: &G, branch: Branch, aim: Aim, bound: f32) -> Status {
        if self.line.keys.len() >= MAX_LINE || self.line.keys.contains(&branch.key) {
            return Status::open(2.0 * bound.max(branch.status.cost()));
        }
        self.line.turns.push(branch.turn);
        let status = self.search(&position.play_turn(branch.turn), aim.next(), bound, branch.company);
        self.line.turns.pop();
        status
    }

    /// Adds the position's branches, and returns the status of the turns that have none.
    #[inline(always)]
    fn expand<G: Evaluate + Hints>(&mut self, position: &G, aim: Aim, is_familiar: bool) -> Status {
        let repetitions = self.round.problem.repetitions;
        if aim.within == 0 {
            return repetitions.forced_result(position).map_or(Status::HOPELESS, |verdict| aim.judge(verdict));
        }
        // Where the attacker is new to a position, the table is asked about a rough branch only once that is examined.
        let (first, asks_table) = (self.branches.len(), is_familiar || !aim.attacking);
        let others = repetitions.for_each_beginning(
            position,
            #[inline(always)]
            |begun, halfway, steps| self.add_branches(begun, halfway, steps, aim, asks_table),
        );
        let Continue(others) = others else {
            self.branches.drain(first..self.branches.len() - 1);
            return Status::HOPELESS;
        };
        for at in first..self.branches.len() {
            let Branch { key, status, is_rough, .. } = self.branches[at];
            if (asks_table || !is_rough)
                && !status.is_settled()
                && let Some(status) = self.recall(key, aim.next())
            {
                (self.branches[at].status, self.branches[at].is_rough) = (status, false);
            }
        }
        aim.judge(others)
    }

    /// Adds a branch for each way to end a turn, and breaks off after one that settles the matter.
    #[inline(always)]
    fn add_branches<G: Evaluate + Hints>(
        &mut self,
        begun: Option<Step>,
        halfway: &G,
        steps: &[Step],
        aim: Aim,
        asks_table: bool,
    ) -> ControlFlow<()> {
        let (first, next_aim) = (self.branches.len(), aim.next());
        // The root's branches are shown to the caller, and a game's history can hide a draw behind any turn.
        let may_guess =
            aim.attacking && aim.within > 3 && !self.is_at_root() && !self.round.problem.repetitions.has_any();
        self.spent.turns += steps.len() as u64;
        for &step in steps {
            let next = halfway.play(step);
            let key = Key::of(&next, next_aim.attacking);
            let replies = if may_guess { next.rough_mobility() } else { 0 };
            let is_rough = replies > 0;
            let status = if is_rough {
                Status::open(replies as f32)
            } else {
                next_aim.glance(&next, self.round.problem.repetitions)
            };
            self.branches.push(Branch {
                turn: whole_turn(begun, step),
                status,
                key,
                score: 0,
                is_rough,
                aversion: 1.0,
                company: 0,
            });
            let settles_it = if aim.attacking { status.is_proved() } else { status.is_hopeless() };
            if settles_it {
                return Break(());
            }
            if asks_table {
                self.round.table.prefetch(key);
            }
        }

        let branches = &mut self.branches[first..];
        halfway.guess_each(
            steps,
            self.evaluator,
            #[inline(always)]
            |index, guess| {
                let branch = &mut branches[index];
                branch.score = (if aim.attacking { guess } else { -guess }) as i16;
                if !branch.status.is_settled() {
                    branch.status = next_aim.estimate(branch.status, branch.score);
                }
            },
        );
        Continue(())
    }

    #[inline(always)]
    fn choose<G: Hints>(
        &mut self,
        position: &G,
        aim: Aim,
        first: usize,
        others: Status,
        resumed: Option<usize>,
        bound: f32,
    ) -> Choice {
        if !aim.attacking {
            return branch::defend(&self.branches[first..], others, resumed, bound);
        }
        loop {
            let branches = &self.branches[first..];
            let favourites = branch::favourites(branches);
            let is_won = branches.get(favourites[0]).is_none_or(|branch| branch.status.is_proved());
            match favourites.into_iter().find(|&index| !is_won && branches[index].is_rough) {
                Some(index) => self.examine(position, first + index, aim.next()),
                None => return branch::attack(branches, favourites, resumed, bound),
            }
        }
    }

    /// Replaces a branch's rough cost.
    #[inline(always)]
    fn examine<G: Hints>(&mut self, position: &G, at: usize, aim: Aim) {
        let Branch { turn, key, score, .. } = self.branches[at];
        self.round.table.prefetch(key);
        let status = match aim.glance(&position.play_turn(turn), self.round.problem.repetitions) {
            settled if settled.is_settled() => settled,
            open => self.recall(key, aim).unwrap_or_else(|| aim.estimate(open, score)),
        };
        self.branches[at] = Branch { status, is_rough: false, ..self.branches[at] };
    }

    /// The branch by which the last round's line went on, if it is still open and nobody else has taken it.
    #[inline(always)]
    fn way_back(&self, first: usize) -> Option<usize> {
        let &[here, next] = self.trail.keys.get(self.line.turns.len()..)?.first_chunk()?;
        let branches = (self.line.keys.last() == Some(&here)).then(|| &self.branches[first..])?;
        let is_free = |branch: &Branch| !branch.status.is_settled() && !branch.is_rough && branch.company == 0;
        branches.iter().position(|branch| branch.key == next && is_free(branch))
    }

    #[inline(always)]
    fn recall(&self, key: Key, aim: Aim) -> Option<Status> {
        match self.look_up(key) {
            Some(known) if known.is_proved_within(aim.within.min(UNLIMITED - 1)) => Some(known),
            known if aim.within == UNLIMITED => known.filter(|known| !known.is_proved()),
            _ => self.look_up(aim.open_key(key)),
        }
    }

    #[inline(always)]
    fn look_up(&self, key: Key) -> Option<Status> {
        self.notes.get(key).or_else(|| self.round.table.get(key))
    }

    /// Takes in what transpositions have shown meanwhile. A cost that a repetition has raised is in no entry, and
    /// must not be lowered again.
    #[inline(never)]
    fn refresh(&mut self, first: usize, aim: Aim) {
        for branch in self.branches[first..].iter_mut().filter(|branch| !branch.status.is_settled()) {
            let known = self.notes.get(branch.key).filter(|known| known.is_proved_within(aim.within));
            let dearer = || self.notes.get(aim.open_key(branch.key)).filter(|it| it.cost() > branch.status.cost());
            if let Some(status) = known.or_else(dearer) {
                (branch.status, branch.is_rough) = (status, false);
            }
        }
    }

    #[inline(always)]
    fn is_at_root(&self) -> bool {
        self.line.turns.is_empty()
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.spent.expansions += 1;
        let must_stop = || self.spent.expansions.is_multiple_of(POLL_INTERVAL) && (self.round.problem.must_stop)();
        let limit = self.round.limit;
        if self.spent.expansions >= limit.expansions || self.spent.turns >= limit.turns || must_stop() {
            self.is_stopped = true;
            // A mere look at a position is no reason to lose the line.
            if self.spent.expansions > 1 {
                self.trail.clone_from(&self.line);
            }
        }
    }
}
