//! Near the root, costs say little: a turn that loses can look as cheap as one that wins, since both have many
//! replies. So wherever the attacker has spent much work, the ordinary search is asked for its turn.

use std::collections::{HashMap, VecDeque};

use super::branch::Branch;
use super::cost;
use super::search::Trail;
use super::stretch::key;
use super::table::Key;
use crate::rules::{Color, Position};
use crate::search::{Line, Score};

/// The expansions below a position after which the search is first asked, and by what factor they must then grow.
const FIRST_WORK: u64 = 1 << 15;
const GROWTH: u64 = 4;
/// The search gets the nodes that its last score [calls for](cost::advice_nodes), but at least one for every so many of
/// those expansions, and at most so many for each.
const EXPANSIONS_PER_NODE: u64 = 3;
const MOST_NODES_PER_EXPANSION: u64 = 2;
const MOST_NODES: u64 = 1 << 25;
/// It is asked again only with this many times the nodes.
const WORTH_ASKING: u64 = 3;
/// Another turn must cost this many times less than the advised one, to be tried in its place.
const TRUST: f32 = 2.5;
const MOST_POSITIONS: usize = 1 << 17;

/// What is known of the attacker's positions near the root.
#[derive(Default)]
pub struct Advice {
    positions: HashMap<Key, Record>,
    questions: VecDeque<Question>,
}

struct Record {
    work: u64,
    next_question: u64,
    /// The nodes of the largest search that has been asked for, and those that its score makes worth while.
    asked: u64,
    worth: u64,
    /// The position after the advised turn.
    advised: Option<Key>,
}

pub struct Question {
    pub position: Position,
    pub nodes: u64,
}

impl Record {
    /// A question, if it would have far more nodes than the last.
    fn ask(&mut self, position: Position) -> Option<Question> {
        let nodes = self.worth.clamp(self.work / EXPANSIONS_PER_NODE, MOST_NODES_PER_EXPANSION * self.work);
        let nodes = nodes.min(MOST_NODES);
        (nodes >= WORTH_ASKING * self.asked).then(|| {
            self.asked = nodes;
            Question { position, nodes }
        })
    }
}

impl Advice {
    /// Counts a round's work for the line on which it ended. Over many rounds that is a fair sample.
    pub fn account(&mut self, root: &Position, winner: Color, trail: &Trail, expansions: u64) {
        if trail.keys.first() != Some(&key(root, winner)) {
            return;
        }
        let mut position = *root;
        for (&key, &turn) in trail.keys.iter().zip(&trail.turns) {
            if position.side_to_move() == winner {
                let record = self.positions.entry(key).or_insert(Record {
                    work: 0,
                    next_question: FIRST_WORK,
                    asked: 0,
                    worth: 0,
                    advised: None,
                });
                record.work += expansions;
                if record.work >= record.next_question {
                    record.next_question = GROWTH * record.work;
                    self.questions.extend(record.ask(position));
                }
            }
            position = position.play(turn);
        }
        if self.positions.len() > MOST_POSITIONS {
            self.forget_half();
        }
    }

    fn forget_half(&mut self) {
        let mut work: Vec<u64> = self.positions.values().map(|record| record.work).collect();
        work.sort_unstable();
        self.positions.retain(|_, record| record.work > work[work.len() / 2]);
    }

    /// The oldest questions, until they have `enough` nodes. They are cut down to the `most` in all.
    pub fn take_questions(&mut self, enough: u64, most: u64) -> Vec<Question> {
        let (mut taken, mut nodes) = (Vec::new(), 0);
        while nodes < enough
            && let Some(question) = self.questions.pop_front()
        {
            let question = Question { nodes: question.nodes.min(most - nodes), ..question };
            nodes += question.nodes;
            taken.push(question);
        }
        taken
    }

    pub fn note(&mut self, &Question { position, .. }: &Question, answer: &Line) {
        let winner = position.side_to_move();
        let Some(record) = self.positions.get_mut(&key(&position, winner)) else { return };
        record.advised = Some(key(&position.play(answer.moves[0]), winner));
        if let Score::Centipawns(score) = answer.score {
            record.worth = cost::advice_nodes(score);
            self.questions.extend(record.ask(position));
        }
    }

    /// Sets the attacker's aversion to all but the advised turn of a position.
    pub fn steer(&self, key: Key, branches: &mut [Branch]) {
        if let Some(advised) = self.positions.get(&key).and_then(|record| record.advised) {
            branches.iter_mut().filter(|branch| branch.key != advised).for_each(|branch| branch.aversion = TRUST);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval;
    use crate::rules::{History, Variant};
    use crate::solve::prover::adviser::Adviser;
    use crate::solve::prover::{Goal, Prover, UNLIMITED};

    #[test]
    fn advice_is_sought_as_the_work_grows_and_favours_one_turn() {
        let root = Variant::Neutron5x7.start();
        let (mut advice, mut adviser, network) =
            (Advice::default(), Adviser::new(8), eval::default_network(root.ruleset()));
        let trail = Trail { keys: vec![key(&root, Color::White)], turns: root.legal_moves() };
        let mut asks_after = |expansions| {
            advice.account(&root, Color::White, &trail, expansions);
            advice.take_questions(1, u64::MAX).pop()
        };
        let questions = [FIRST_WORK - 1, 1, FIRST_WORK, 2 * FIRST_WORK].map(&mut asks_after);
        assert_eq!(questions.each_ref().map(Option::is_some), [false, true, false, true]);

        adviser.use_network(&network);
        let question = questions[1].as_ref().unwrap();
        let mut answer = adviser.best_line(&root, question.nodes, &|| false).unwrap();
        let asks_again = [600, 100, 300].map(|score| {
            answer.score = Score::Centipawns(score);
            advice.note(question, &answer);
            advice.take_questions(1, u64::MAX).pop().map(|question| question.nodes)
        });
        assert_eq!(asks_again, [None, None, Some(MOST_NODES_PER_EXPANSION * 4 * FIRST_WORK)]);
        let mut prover = Prover::new(1, 1).unwrap();
        prover.begin(&History::new(root), network);
        let mut branches = prover.look(&root, Goal { winner: Color::White, within: UNLIMITED }).branches;
        advice.steer(trail.keys[0], &mut branches);
        branches.retain(|branch| branch.aversion < TRUST);
        // A turn and its mirror image are one.
        assert!(branches.len() <= 2 && branches.iter().any(|branch| branch.turn == answer.moves[0]));
    }
}
