//! Random openings. Most random turns in these games lose by force, so those that lose quickly are left out.
//!
//! Only the exhaustive search is asked, so the openings do not change when the engine's play does. The exception is a
//! game so wide that this search has to be cut short.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::engine::Engine;
use crate::error::EngineError;
use crate::rules::{History, Move, Position};
use crate::search::{Limits, Score};

/// No turn of an opening lets the opponent force a win within this many turns.
const HORIZON: u32 = 5;
/// A win that takes more nodes to find is passed over.
const MOST_NODES: u64 = 500_000;
/// A start counts as decided after this many lines from it come to nothing.
const ATTEMPTS: u32 = 200;

/// Random turns from a position, after none of which the opponent can force a quick win.
pub struct RandomLines {
    start: Position,
    turns: u32,
    seed: u64,
    mate_search: Engine,
    /// Every game of a round asks for the same line.
    last: Option<(u32, History)>,
}

/// A named algorithm, since shards on different machines must agree.
pub fn generator(seed: u64, round: u32) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(round.into()))
}

impl RandomLines {
    /// The most turns in a line.
    pub const MAX_TURNS: u32 = 20;

    /// Lines of so many `turns`. The seed and the round fix each.
    pub fn new(start: Position, turns: u32, seed: u64) -> Result<Self, EngineError> {
        let mut mate_search = Engine::new()?;
        mate_search.set_hash(1)?;
        mate_search.set_use_tables(false);
        Ok(Self { start, turns: turns.min(Self::MAX_TURNS), seed, mate_search, last: None })
    }

    /// Whether lines can be found. In a game that is decided very early there may be none.
    pub fn is_viable(&mut self) -> bool {
        let mut rng = generator(self.seed, 0);
        self.turns == 0 || (0..ATTEMPTS).any(|_| self.try_line(&mut rng).is_some())
    }

    /// The line of a round. The lines must be [viable](Self::is_viable).
    pub fn get(&mut self, round: u32) -> History {
        let mut rng = generator(self.seed, round);
        loop {
            match &self.last {
                _ if self.turns == 0 => return History::new(self.start),
                Some((last, line)) if *last == round => return line.clone(),
                _ => self.last = self.try_line(&mut rng).map(|line| (round, line)),
            }
        }
    }

    /// `None` if a side runs out of safe turns, during the line or just after it.
    fn try_line(&mut self, rng: &mut Xoshiro256PlusPlus) -> Option<History> {
        // What a search finds within its nodes must not depend on which rounds were drawn before.
        self.mate_search.clear();
        let mut line = History::new(self.start);
        for _ in 0..self.turns {
            line.push(self.safe_turn(line.position(), rng)?);
        }
        self.safe_turn(line.position(), rng)?;
        line.outcome().is_none().then_some(line)
    }

    fn safe_turn(&mut self, position: Position, rng: &mut Xoshiro256PlusPlus) -> Option<Move> {
        let mut moves = position.legal_moves();
        moves.shuffle(rng);
        moves.into_iter().find(|&mv| {
            let next = position.play(mv);
            // The shallow searches spare most of the deep ones.
            next.outcome().is_none() && (1..=HORIZON).step_by(2).all(|turns| !self.wins_within(next, turns))
        })
    }

    fn wins_within(&mut self, position: Position, turns: u32) -> bool {
        let limits = Limits { mate: Some(turns), nodes: Some(MOST_NODES), ..Limits::default() };
        let report = self.mate_search.search(&History::new(position), &limits);
        matches!(report.lines[0].score, Score::Win(length) if length <= turns)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::Catalog;
    use crate::rules::Variant;

    #[test]
    fn a_win_that_is_dear_to_find_is_passed_over() {
        let rules = r#"
            [wide]
            start = "pphhpcpp/8/8/5x2/8/5x2/*7/PPPPCHPH w p"
            neutron = "steps"
            pawn = "ranges"
            landing = "restricted"
        "#;
        let start = Catalog::parse(rules).unwrap().find("wide").unwrap().start();
        let mut lines = RandomLines::new(start, 4, 1).unwrap();
        // White has a win in five turns, which takes some twenty million nodes to prove.
        assert!(!lines.wins_within(start, HORIZON));
    }

    #[test]
    fn openings_are_varied_repeatable_and_undecided() {
        for &variant in Variant::ALL {
            let ends = |seed, turns, rounds: &[u32]| {
                let mut lines = RandomLines::new(variant.start(), turns, seed).unwrap();
                rounds.iter().map(|&round| lines.get(round).position()).collect::<Vec<_>>()
            };
            let first = ends(1, 4, &[0, 1, 2, 3, 4, 5]);
            assert_eq!(ends(1, 4, &[5, 2, 2]), [first[5], first[2], first[2]]);
            assert_eq!(ends(1, 0, &[7]), [variant.start()]);
            let all = [first, ends(2, 4, &[0, 1, 2]), ends(1, RandomLines::MAX_TURNS, &[0])].concat();
            assert!(all.iter().map(Position::key).collect::<HashSet<_>>().len() >= 9, "{variant}");

            let mut engine = Engine::new().unwrap();
            engine.set_use_tables(false);
            for end in all {
                let report = engine.search(&History::new(end), &Limits { depth: Some(HORIZON), ..Limits::default() });
                let score = report.lines[0].score;
                assert!(!matches!(score, Score::Win(..=HORIZON) | Score::Loss(..=HORIZON)), "{end}: {score:?}");
            }
        }
    }
}
