//! One look at the whole tree: which turn the attacker takes in each position, and what is then to be done.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use super::forecast::{self, Forecast, Need};
use crate::rules::{Move, Position};
use crate::solve::prover::status::Status;
use crate::solve::prover::stretch::{Goal, Prover, key};
use crate::solve::prover::table::Key;

/// The cost of a position that the attacker must stay out of: one that is lost, repeats, or is too deep.
const DEAD_END: f32 = 1e18;
const DEEPEST: usize = 100;
/// Costs rise as a subtree is looked into, by about this power of its size. Turns are compared without that rise, or the
/// one that is least known would always look best.
const RISE: f32 = 0.35;
/// A turn that a review has picked counts as this many times cheaper. One poor score of a short search far below it can
/// raise its cost many times over for a while.
const TRUST: f32 = 1000.0;
/// A position with one turn to choose from gets a second once it costs this much, and each further one at a multiple.
const FIRST_RIVAL: f32 = 3.75e6;
const NEXT_RIVAL: f32 = 2.5;
/// Until that turn is known, it is thought to cost this many times the position's forecast, and more the later it comes.
const UNKNOWN_RIVAL: f32 = 6.0;
const LATER_RIVAL: f32 = 1.5;
/// A turn whose replies are still unseen counts as this many times cheaper than its forecast, so that it gets a look.
const CURIOSITY: f32 = 4.0;
/// A task may change a choice of turn if it is for this share of the whole cost.
const SHARE_OF_ALL: f32 = 1.0 / 50.0;
/// So may a search for a reply that has this share of the cost of all replies.
const SHARE_OF_REPLIES: f32 = 1.0 / 8.0;

pub struct Survey {
    /// The expansions that the root's proof is thought still to take.
    pub cost: f32,
    /// The attacker's turn at the root, if one has been chosen.
    pub turn: Option<Move>,
    /// First come those that may change a choice of turn. The rest go depth first, so that a hard reply is proved before
    /// the easier ones that transpose into it.
    pub tasks: Vec<Task>,
    /// The attacker's turns on the way from the root along the hardest replies, where most of the work goes.
    pub line: Vec<Step>,
    /// How many it has looked at.
    pub positions: usize,
}

pub struct Step {
    pub position: Position,
    pub turn: Move,
    pub cost: f32,
}

pub struct Task {
    pub position: Position,
    pub need: Need,
    /// What is at stake.
    cost: f32,
}

#[derive(Default)]
struct Node {
    cost: f32,
    /// The positions with children in the subtree that the chosen turns leave.
    size: f32,
    /// Whether the ordinary search has yet to see it; or, where the defender is to move, one of the replies.
    is_new: bool,
    /// The attacker's position, and the turn that is chosen there.
    choice: Option<(Position, Move)>,
    /// The nodes that must be proved for this one, the hardest last.
    needs: Vec<usize>,
    tasks: Vec<Task>,
}

struct Surveyor<'a> {
    prover: &'a mut Prover,
    goal: Goal,
    nodes: Vec<Node>,
    numbers: HashMap<Key, usize>,
}

/// A position, and what the table has of it.
struct Place {
    position: Position,
    key: Key,
    forecast: Option<Forecast>,
}

/// A turn that the attacker may choose.
struct Candidate {
    turn: Move,
    forecast: Forecast,
    node: usize,
}

impl Survey {
    pub fn of(prover: &mut Prover, root: &Position, goal: Goal) -> Self {
        let mut surveyor = Surveyor { prover, goal, nodes: Vec::new(), numbers: HashMap::new() };
        surveyor.visit(&surveyor.place(*root), 0);
        let mut nodes = surveyor.nodes;
        let (cost, turn, line) = (nodes[0].cost, nodes[0].choice.map(|(_, turn)| turn), hardest_line(&nodes));
        let (mut waiting, mut tasks, mut later) = (vec![(0, cost)], Vec::new(), Vec::new());
        while let Some((number, above)) = waiting.pop() {
            // It is emptied, since transpositions lead to it again.
            let node = std::mem::take(&mut nodes[number]);
            waiting.extend(node.needs.into_iter().map(|below| (below, node.cost)));
            for task in node.tasks {
                let is_search = !matches!(task.need, Need::Job(_));
                let may_change_a_turn =
                    task.cost > cost * SHARE_OF_ALL || is_search && task.cost > above * SHARE_OF_REPLIES;
                if may_change_a_turn { &mut tasks } else { &mut later }.push(task);
            }
        }
        tasks.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        tasks.append(&mut later);
        Self { cost, turn, tasks, line, positions: nodes.len() }
    }
}

/// It ends where it would repeat.
fn hardest_line(nodes: &[Node]) -> Vec<Step> {
    let mut seen = HashSet::new();
    let line = successors(Some(0), |&number| nodes[number].needs.last().copied()).take_while(|&next| seen.insert(next));
    let step = |node: &Node| node.choice.map(|(position, turn)| Step { position, turn, cost: node.cost });
    line.filter_map(|number| step(&nodes[number])).collect()
}

impl Surveyor<'_> {
    /// The number of a position's node.
    fn visit(&mut self, Place { position, key, forecast }: &Place, depth: usize) -> usize {
        let number = *self.numbers.entry(*key).or_insert(self.nodes.len());
        if number == self.nodes.len() {
            // A line that comes back here meanwhile is a repetition.
            self.nodes.push(Node { cost: DEAD_END, ..Node::default() });
            if position.side_to_move() != self.goal.winner {
                self.nodes[number] = self.defence(position, depth);
            } else if depth < DEEPEST {
                self.nodes[number] = self.attack(position, forecast.unwrap_or_default(), depth);
            }
        }
        number
    }

    fn defence(&mut self, position: &Position, depth: usize) -> Node {
        let finding = self.prover.look(position, self.goal);
        if finding.status.is_settled() {
            return Node { cost: finding.status.cost().min(DEAD_END), ..Node::default() };
        }
        let open = finding.branches.iter().filter(|reply| !reply.status.is_proved());
        let mut open: Vec<Place> = open.map(|reply| self.place(position.play(reply.turn))).collect();
        // A forecast stays as it is once a position is opened, so the work stays with one reply until that is refuted.
        open.sort_by_key(|next| next.forecast.unwrap_or_default().cost().to_bits());
        let needs: Vec<usize> = open.iter().map(|next| self.visit(next, depth + 1)).collect();
        let total = |figure: fn(&Node) -> f32| needs.iter().map(|&number| figure(&self.nodes[number])).sum::<f32>();
        let (cost, size) = (total(|node| node.cost), 1.0 + total(|node| node.size));
        let is_new = needs.iter().any(|&reply| self.nodes[reply].is_new);
        self.conclude(position, Node { cost, size, is_new, needs, ..Node::default() })
    }

    fn attack(&mut self, position: &Position, own: Forecast, depth: usize) -> Node {
        let is_settled = self.prover.recall(position, self.goal.winner).is_some_and(Status::is_settled);
        if let Some(need) = own.need().filter(|_| !is_settled) {
            let is_new = own.searched < 1.0;
            let cost = if is_new { f32::INFINITY } else { own.cost() };
            let tasks = vec![Task { position: *position, need, cost }];
            return Node { cost: own.hoped_cost().max(1.0), is_new, tasks, ..Node::default() };
        }
        let finding = self.prover.look(position, self.goal);
        if finding.status.is_settled() {
            return Node { cost: finding.status.cost().min(DEAD_END), ..Node::default() };
        }

        let (mut candidates, mut others) = (Vec::new(), Vec::new());
        for turn in finding.branches.iter().filter(|branch| !branch.status.is_hopeless()).map(|branch| branch.turn) {
            let next = self.place(position.play(turn));
            match next.forecast {
                Some(forecast) => candidates.push(Candidate { turn, forecast, node: self.visit(&next, depth + 1) }),
                None => others.push(turn),
            }
        }
        let node = self.choose(position, own, &candidates, others);
        self.conclude(position, node)
    }

    /// Takes the cheapest of the candidates. If it is dear, a search of the `others` is called for.
    fn choose(&self, position: &Position, own: Forecast, candidates: &[Candidate], others: Vec<Move>) -> Node {
        let cost_of = |candidate: &Candidate| match &self.nodes[candidate.node] {
            node if node.is_new => node.cost.max(candidate.forecast.cost() / CURIOSITY),
            node => node.cost,
        };
        let drawback = |candidate: &Candidate| {
            let trust = if own.advises(candidate.forecast) { TRUST } else { 1.0 };
            cost_of(candidate) / self.nodes[candidate.node].size.max(1.0).powf(RISE) / trust
        };
        let best = candidates.iter().min_by(|a, b| drawback(a).total_cmp(&drawback(b)));
        let mut node = best.map_or(Node { cost: DEAD_END, ..Node::default() }, |best| Node {
            cost: cost_of(best),
            size: 1.0 + self.nodes[best.node].size,
            choice: Some((*position, best.turn)),
            needs: vec![best.node],
            ..Node::default()
        });

        let rivals = candidates.len() as i32 - 1;
        let has_reserve = candidates.iter().any(|candidate| self.nodes[candidate.node].is_new);
        if !has_reserve && !others.is_empty() && node.cost > FIRST_RIVAL * NEXT_RIVAL.powi(rivals) {
            let need = Need::Rival(forecast::worth(node.cost) as u64 / 2, others);
            node.tasks.push(Task { position: *position, need, cost: node.cost });
            node.cost = node.cost.min(own.cost() * UNKNOWN_RIVAL * LATER_RIVAL.powi(rivals));
        }
        node
    }

    /// Has the prover take note, if all that a position needs has just been proved.
    fn conclude(&mut self, position: &Position, node: Node) -> Node {
        if node.cost == 0.0 {
            self.prover.look(position, self.goal);
        }
        node
    }

    fn place(&self, position: Position) -> Place {
        let key = key(&position, self.goal.winner);
        Place { position, key, forecast: Forecast::read(&self.prover.table, key) }
    }
}
