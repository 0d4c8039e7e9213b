//! One thread's search for a proof: AO*, run depth first within cost bounds, as df-pn runs proof-number search.
//!
//! A node is a turn. Where the attacker moves, a position costs what its cheapest turn does; where the defender
//! moves, what all replies do together. A position is proved only from proved positions that end sooner, so no
//! repetition can ever be part of a proof. One that is met only makes its line dearer.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use super::cost;
use super::status::{HOPELESS, Status, UNLIMITED};
use super::table::{Key, ProofTable};
use super::turns::Repetitions;
use crate::eval::{Evaluate, Evaluator, Hints};
use crate::rules::{Move, Verdict};
use crate::system::cpu::Cpu;

/// Expansions between looks at the limits and at what other threads have proved.
const POLL_INTERVAL: u64 = 32;
/// The longest line that is followed, in turns.
const MAX_LINE: usize = 120;
/// By how much the root's bound exceeds its cost. Keeping it finite keeps the price of a repetition in proportion.
const ROOT_SLACK: f32 = 8.0;
/// A reply that costs less than this is not worth keeping other threads away from.
const CLAIM_COST: f32 = 16.0;
pub const CLAIMS: usize = 1 << 14;

/// What is to be proved of a position.
#[derive(Clone, Copy)]
pub struct Aim {
    /// Whether it is the side to move that is to win.
    pub attacking: bool,
    pub within: u8,
}

impl Aim {
    #[inline(always)]
    fn next(self) -> Self {
        Self { attacking: !self.attacking, within: if self.within == UNLIMITED { UNLIMITED } else { self.within - 1 } }
    }

    /// What a result that needs no search comes to.
    #[inline(always)]
    pub fn judge(self, verdict: Verdict) -> Status {
        match (verdict, self.attacking) {
            (Verdict::Win(turns), true) | (Verdict::Loss(turns), false) if turns <= self.within => {
                Status::proved(turns, 0.0)
            }
            _ => Status::HOPELESS,
        }
    }

    /// Proofs hold whatever the limit, but a cost only under its own.
    #[inline(always)]
    fn open_key(self, key: Key) -> Key {
        if self.within == UNLIMITED { key } else { key.within(self.within) }
    }
}

/// A turn, and the status of the position after it.
#[derive(Clone, Copy)]
pub struct Branch {
    pub turn: Move,
    pub status: Status,
    key: Key,
}

/// What all the threads see.
pub struct Shared<'a> {
    pub table: &'a ProofTable,
    pub repetitions: &'a Repetitions,
    /// How many threads are below each position, by its hash. Empty for a lone thread.
    pub claims: &'a [AtomicU8],
    pub nodes: AtomicU64,
    pub most_nodes: u64,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
    pub stopped: AtomicBool,
}

pub struct Worker<'a, C> {
    cpu: C,
    shared: &'a Shared<'a>,
    evaluator: &'a mut Evaluator,
    /// The turns of every position of the current line, end to end.
    branches: Vec<Branch>,
    line: Vec<(Key, u8)>,
    nodes: u64,
    /// The line is given up back to this length.
    retreat: usize,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, shared: &'a Shared<'a>, evaluator: &'a mut Evaluator) -> Self {
        Self { cpu, shared, evaluator, branches: Vec::new(), line: Vec::new(), nodes: 0, retreat: usize::MAX }
    }

    /// Works on a position that has no verdict until it is proved or hopeless, or a limit is reached. Returns its
    /// status and its turns', of which a proved attacker's list may hold only the winning one.
    pub fn run<G: Evaluate + Hints>(mut self, root: &G, aim: Aim) -> (Status, Vec<Branch>) {
        let mut status = self.search(root, aim, 0.0);
        while !status.is_proved() && !status.is_hopeless() && !self.poll() {
            self.branches.clear();
            self.retreat = usize::MAX;
            status = self.search(root, aim, (status.cost() * ROOT_SLACK).min(HOPELESS));
        }
        self.shared.stopped.store(true, Relaxed);
        self.shared.nodes.fetch_add(self.nodes % POLL_INTERVAL, Relaxed);
        (status, self.branches)
    }

    /// Searches until the position is proved or costs `bound`. Its branches are left on the stack.
    fn search<G: Evaluate + Hints>(&mut self, position: &G, aim: Aim, bound: f32) -> Status {
        let (key, first, nodes_before) = (Key::of(position, aim.attacking), self.branches.len(), self.nodes);
        self.line.push((key, aim.within));
        self.count_node();
        let others = self.cpu.run(
            #[inline(always)]
            || self.expand(position, aim),
        );

        let end = self.branches.len();
        let status = loop {
            let branches = &self.branches[first..];
            let (status, chosen, inner) =
                if aim.attacking { attack(branches, bound) } else { self.defend(branches, others, bound) };
            if status.is_proved() || status.cost() >= bound || self.retreat <= self.line.len() {
                break status;
            }
            let nodes_then = self.nodes;
            self.branches[first + chosen].status = self.descend(position, branches[chosen], aim, inner);
            self.branches.truncate(end);
            if self.nodes - nodes_then >= POLL_INTERVAL {
                self.refresh(first, aim.next());
            }
        };

        self.line.pop();
        let work = (self.nodes - nodes_before) as f32;
        self.shared.table.put(if status.is_proved() { key } else { aim.open_key(key) }, status, work);
        status
    }

    fn descend<G: Evaluate + Hints>(&mut self, position: &G, branch: Branch, aim: Aim, bound: f32) -> Status {
        if self.line.len() >= MAX_LINE || self.line.iter().any(|&(key, _)| key == branch.key) {
            return Status::open(2.0 * bound.max(branch.status.cost()));
        }
        let claim = self.claim(&branch).filter(|_| !aim.attacking);
        claim.inspect(|threads| _ = threads.fetch_add(1, Relaxed));
        let status = self.search(&position.play_turn(branch.turn), aim.next(), bound);
        claim.inspect(|threads| _ = threads.fetch_sub(1, Relaxed));
        if self.retreat <= self.line.len() {
            return status;
        }
        // If the line was given up just this far, another thread has the proof.
        let was_overtaken = std::mem::replace(&mut self.retreat, usize::MAX) != usize::MAX;
        was_overtaken.then(|| self.recall(branch.key, aim.next())).flatten().unwrap_or(status)
    }

    /// Adds the position's branches, and returns the status of the turns that have none.
    #[inline(always)]
    fn expand<G: Evaluate + Hints>(&mut self, position: &G, aim: Aim) -> Status {
        if aim.within == 0 {
            return self
                .shared
                .repetitions
                .forced_result(position)
                .map_or(Status::HOPELESS, |verdict| aim.judge(verdict));
        }
        let (first, next_aim) = (self.branches.len(), aim.next());
        let others = self.shared.repetitions.for_each_turn(
            position,
            #[inline(always)]
            |turn, next| {
                let (key, status) = (Key::of(&next, next_aim.attacking), self.glance(&next, next_aim));
                let settles_it = if aim.attacking { status.is_proved() } else { status.is_hopeless() };
                if settles_it {
                    self.branches.truncate(first);
                } else {
                    self.shared.table.prefetch(key);
                }
                self.branches.push(Branch { turn, status, key });
                if settles_it { Break(()) } else { Continue(()) }
            },
        );
        let Continue(others) = others else { return Status::HOPELESS };

        // Only now that no turn has settled the matter is it worth asking the table and the network.
        for at in first..self.branches.len() {
            let Branch { turn, status, key } = self.branches[at];
            if !status.is_proved() && !status.is_hopeless() {
                self.branches[at].status = match self.recall(key, next_aim) {
                    Some(known) => known,
                    None => self.estimate(&position.play_turn(turn), next_aim, status.amount as i32),
                };
            }
        }
        aim.judge(others)
    }

    /// The status of a position that the rules decide at a glance, or else its mobility as a cost.
    #[inline(always)]
    fn glance<G: Hints>(&self, position: &G, aim: Aim) -> Status {
        let repetitions = self.shared.repetitions;
        if repetitions.draws(position) {
            return Status::HOPELESS;
        }
        if let Some(verdict) = position.verdict() {
            return aim.judge(verdict);
        }
        // An attacker without a safe turn is rare, and shows as soon as it is expanded.
        let mobility = if aim.attacking { 1 } else { position.mobility_up_to(cost::MANY_REPLIES) };
        let forced_result = if mobility == 0 { repetitions.forced_result(position) } else { None };
        match forced_result {
            Some(verdict) => aim.judge(verdict),
            None if aim.within > u8::from(!aim.attacking) => Status::open(mobility.max(1) as f32),
            None => Status::HOPELESS,
        }
    }

    #[inline(always)]
    fn estimate<G: Evaluate>(&mut self, position: &G, aim: Aim, mobility: i32) -> Status {
        let score = position.evaluate(self.evaluator);
        Status::open(cost::estimate(if aim.attacking { score } else { -score }, mobility, aim.attacking))
    }

    #[inline(always)]
    fn recall(&self, key: Key, aim: Aim) -> Option<Status> {
        match self.shared.table.get(key) {
            Some(known) if known.is_proved_within(aim.within.min(UNLIMITED - 1)) => Some(known),
            known if aim.within == UNLIMITED => known.filter(|known| !known.is_proved()),
            _ => self.shared.table.get(aim.open_key(key)),
        }
    }

    /// Takes in what transpositions and other threads have found meanwhile.
    fn refresh(&mut self, first: usize, aim: Aim) {
        self.branches[first..].iter().for_each(|branch| self.shared.table.prefetch(branch.key));
        for at in first..self.branches.len() {
            let Branch { status, key, .. } = self.branches[at];
            if let Some(known) = self.recall(key, aim).filter(|_| !status.is_proved() && !status.is_hopeless()) {
                // A cost that a repetition has raised is in no entry, and must not be lowered again.
                let is_news = known.is_proved() || known.cost() > status.cost() || !self.shared.claims.is_empty();
                self.branches[at].status = if is_news { known } else { status };
            }
        }
    }

    /// The defender's status, the reply to work on, and its bound. The dearest goes first, since it is the likeliest
    /// to show that the attacker should try something else. If another thread is on that, the cheapest free one does:
    /// the next dearest often shares most of its proof with the first.
    fn defend(&self, branches: &[Branch], others: Status, bound: f32) -> (Status, usize, f32) {
        let (mut cost, mut size, mut turns) = (others.cost(), 0.0, others.turns().unwrap_or(0));
        for branch in branches {
            match branch.status.turns() {
                Some(after) => (size, turns) = (size + branch.status.amount, turns.max(after + 1)),
                None => cost += branch.status.amount,
            }
        }
        let open = branches.iter().enumerate().filter(|(_, branch)| !branch.status.is_proved());
        let by_cost = |(_, branch): &(usize, &Branch)| branch.status.amount.to_bits();
        let is_free =
            |(_, branch): &(usize, &Branch)| self.claim(branch).is_none_or(|threads| threads.load(Relaxed) == 0);
        let dearest = open.clone().rev().max_by_key(by_cost);
        let chosen = dearest.filter(is_free).or_else(|| open.filter(is_free).min_by_key(by_cost)).or(dearest);
        let (index, own) = chosen.map_or((0, 0.0), |(index, branch)| (index, branch.status.amount));
        let status = if cost == 0.0 { Status::proved(turns, size) } else { Status::open(cost) };
        (status, index, (bound - (cost - own)).max(1.01 * own).min(HOPELESS))
    }

    #[inline(always)]
    fn claim(&self, branch: &Branch) -> Option<&'a AtomicU8> {
        self.shared.claims.get(branch.key.hash as usize % CLAIMS).filter(|_| branch.status.amount >= CLAIM_COST)
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            self.shared.nodes.fetch_add(POLL_INTERVAL, Relaxed);
            if self.poll() {
                self.retreat = 0;
            } else if !self.shared.claims.is_empty() {
                let is_proved = |&(key, within): &(Key, u8)| {
                    self.shared.table.get(key).is_some_and(|known| known.is_proved_within(within))
                };
                self.retreat = self.line[1..].iter().position(is_proved).map_or(usize::MAX, |index| index + 2);
            }
        }
    }

    /// Whether to stop.
    fn poll(&self) -> bool {
        let Shared { nodes, most_nodes, must_stop, stopped, .. } = self.shared;
        stopped.load(Relaxed) || nodes.load(Relaxed) >= *most_nodes || must_stop()
    }
}

/// The attacker's status, the turn to work on, and its bound.
fn attack(branches: &[Branch], bound: f32) -> (Status, usize, f32) {
    if let Some(won) = quickest_win(branches) {
        let turns = won.status.turns().unwrap_or(0);
        return (Status::proved(turns + 1, won.status.amount + 1.0), 0, 0.0);
    }
    let (mut chosen, mut least, mut second) = (0, HOPELESS, HOPELESS);
    for (index, branch) in branches.iter().enumerate() {
        second = second.min(branch.status.amount.max(least));
        if branch.status.amount < least {
            (chosen, least) = (index, branch.status.amount);
        }
    }
    (Status::open(least), chosen, bound.min(second * cost::LOYALTY + 1.0))
}

pub fn quickest_win(branches: &[Branch]) -> Option<&Branch> {
    branches.iter().filter(|branch| branch.status.is_proved()).min_by_key(|branch| branch.status.turns())
}
