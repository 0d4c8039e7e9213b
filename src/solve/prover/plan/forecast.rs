//! What the plan knows of one position. It is kept in the prover's table, and so in checkpoints too.

use crate::rules::Move;
use crate::search::Score;
use crate::solve::prover::cost;
use crate::solve::prover::status::Status;
use crate::solve::prover::table::{Key, ProofTable};

/// The most expansions in one job. A leaf that has had as many in all is opened.
pub const LONGEST_JOB: f32 = 200_000.0;
/// A leaf whose score foretells more expansions than these is opened without a job.
const WORTH_A_JOB: f32 = 2e6;
/// A position is thought to need this many times the expansions that have failed to prove it.
const AFTER_FAILURE: f32 = 3.0;
/// The fewest expansions in one job.
const SHORTEST_JOB: f32 = 10_000.0;

/// The nodes of the ordinary search that a choice of turn is worth, for each expansion of its forecast.
const WORTH: f32 = 0.5;
const FEWEST_NODES: f32 = 1e4;
const MOST_NODES: f32 = 4e6;
/// A search is repeated only if it is worth this many times its nodes, and then gets up to twice that.
const DEEPER: f32 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    /// The expansions that the ordinary search's score foretells.
    pub by_score: f32,
    /// The nodes of that search.
    pub searched: f32,
    /// The expansions that have failed to prove the position.
    pub tried: f32,
}

/// What is to be done about a position in which the attacker is to move.
pub enum Need {
    /// An ordinary search of so many nodes.
    Search(u64),
    /// The same for the best of these turns, to have one more to choose from.
    Rival(u64, Vec<Move>),
    /// So many expansions of the prover.
    Job(u64),
}

impl Forecast {
    pub fn by_search(score: Score, nodes: u64) -> Self {
        Self { by_score: cost::expansions(score), searched: nodes as f32, tried: 0.0 }
    }

    pub fn read(table: &ProofTable, key: Key) -> Option<Self> {
        let figure = |number| table.get(key.aside(number)).map(|status| status.amount);
        let by_score = figure(0)?;
        Some(Self { by_score, searched: figure(1).unwrap_or(0.0), tried: figure(2).unwrap_or(0.0) })
    }

    pub fn write(self, table: &mut ProofTable, key: Key) {
        for (number, figure) in (0..).zip([self.by_score, self.searched, self.tried]) {
            table.put(key.aside(number), Status::open(figure), self.searched + self.tried);
        }
    }

    /// Whether the position's last [review](super::review) picked the turn after which the forecast is `next`.
    pub fn advises(self, next: Self) -> bool {
        self.searched > 2.0 * MOST_NODES && next.searched >= self.searched
    }

    /// The same, but no longer with the weight of a review.
    pub fn unreviewed(self) -> Self {
        Self { searched: self.searched.min(MOST_NODES), ..self }
    }

    /// The expansions that a proof is thought to take.
    pub fn cost(self) -> f32 {
        self.by_score.max(AFTER_FAILURE * self.tried)
    }

    /// The same, with the benefit of the doubt where the search was too short. A deeper one mostly finds a larger lead.
    pub fn hoped_cost(self) -> f32 {
        match self.need() {
            Some(Need::Search(_)) => self.cost() * (self.searched.max(FEWEST_NODES) / worth(self.cost())).sqrt(),
            _ => self.cost(),
        }
    }

    /// For the attacker's position. `None` if it is too hard to stay a leaf.
    pub fn need(self) -> Option<Need> {
        let nodes = worth(self.cost());
        if nodes >= DEEPER * self.searched {
            Some(Need::Search(nodes.min(2.0 * DEEPER * self.searched).max(FEWEST_NODES) as u64))
        } else {
            let has_a_chance = self.tried < LONGEST_JOB && self.by_score <= WORTH_A_JOB;
            has_a_chance.then(|| Need::Job(self.cost().clamp(SHORTEST_JOB, LONGEST_JOB) as u64))
        }
    }
}

/// The nodes of the ordinary search that a choice of turn is worth, where the proof costs so much.
pub fn worth(cost: f32) -> f32 {
    (cost * WORTH).clamp(FEWEST_NODES, MOST_NODES)
}
