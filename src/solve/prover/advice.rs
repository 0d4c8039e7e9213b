//! Near the root, costs say little: a turn that loses can look as cheap as one that wins, since both have many
//! replies. So wherever the attacker has spent much work, the ordinary search is asked for its turn.

use std::collections::HashMap;

use super::adviser::Question;
use super::branch::Branch;
use super::search::Trail;
use super::stretch::key;
use super::table::Key;
use crate::rules::{Color, Position};
use crate::search::Line;

/// The expansions below a position after which the search is first asked, and by what factor they must then grow.
const FIRST_WORK: u64 = 1 << 15;
const GROWTH: u64 = 4;
/// The search has a node for each of those expansions, up to this limit, if the stretch has time for them.
const MOST_NODES: u64 = 1 << 24;
/// Another turn must cost this many times less than the advised one, to be tried in its place.
const TRUST: f32 = 2.5;
const MOST_POSITIONS: usize = 1 << 17;

/// What is known of the attacker's positions near the root.
#[derive(Default)]
pub struct Advice {
    positions: HashMap<Key, Record>,
    questions: Vec<Question>,
}

struct Record {
    work: u64,
    next_question: u64,
    /// The position after the advised turn.
    advised: Option<Key>,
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
                let record =
                    self.positions.entry(key).or_insert(Record { work: 0, next_question: FIRST_WORK, advised: None });
                record.work += expansions;
                if record.work >= record.next_question && record.next_question < MOST_NODES {
                    record.next_question = GROWTH * record.work;
                    self.questions.push(Question::new(position, MOST_NODES.min(record.work)));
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

    /// The questions that have come up, cut down to so many nodes in all. They wait if those are too few for good advice.
    pub fn take_questions(&mut self, most_nodes: u64) -> Vec<Question> {
        if most_nodes < GROWTH * FIRST_WORK {
            return Vec::new();
        }
        let each = most_nodes / self.questions.len().max(1) as u64;
        self.questions.drain(..).map(|question| Question { nodes: question.nodes.min(each), ..question }).collect()
    }

    pub fn note(&mut self, Question { position, .. }: &Question, answer: &Line) {
        let winner = position.side_to_move();
        if let Some(record) = self.positions.get_mut(&key(position, winner)) {
            record.advised = Some(key(&position.play(answer.moves[0]), winner));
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
            advice.take_questions(u64::MAX).pop()
        };
        let questions = [FIRST_WORK - 1, 1, FIRST_WORK, 2 * FIRST_WORK].map(&mut asks_after);
        assert_eq!(questions.each_ref().map(Option::is_some), [false, true, false, true]);

        adviser.use_network(&network);
        let question = questions[1].as_ref().unwrap();
        let answer = adviser.answer(question, &|| false).unwrap();
        advice.note(question, &answer);
        let mut prover = Prover::new(1, 1).unwrap();
        prover.begin(&History::new(root), network);
        let mut branches = prover.look(&root, Goal { winner: Color::White, within: UNLIMITED }).branches;
        advice.steer(trail.keys[0], &mut branches);
        branches.retain(|branch| branch.aversion < TRUST);
        // A turn and its mirror image are one.
        assert!(branches.len() <= 2 && branches.iter().any(|branch| branch.turn == answer.moves[0]));
    }
}
