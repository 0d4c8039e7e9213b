//! A reviewed game as a whole.

use super::marks::{Inaccuracy, Judgement, Mark};
use crate::rules::Color;
use crate::search::Score;

/// What [`Engine::review`](crate::Engine::review) makes of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// One for each turn, in order.
    pub turns: Vec<Judgement>,
    /// So many of the first were given, not chosen.
    opening: usize,
}

/// How one player has played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The turns that the player chose.
    pub turns: usize,
    /// Those that were as good as the best.
    pub best: usize,
    /// Those marked `??`.
    pub blunders: usize,
    /// Those marked `?`.
    pub poor: usize,
    /// Those marked `?!`.
    pub dubious: usize,
}

impl Review {
    pub(in crate::engine) fn new(turns: Vec<Judgement>) -> Self {
        Self { turns, opening: 0 }
    }

    /// Blames nobody for so many first turns, such as those of a match's random opening.
    pub fn excuse_opening(&mut self, turns: usize) {
        self.opening = turns;
        self.turns.iter_mut().take(turns).for_each(|turn| (turn.mistake, turn.inaccuracy) = (None, None));
    }

    /// Sums up one player's turns.
    pub fn summary(&self, side: Color) -> Summary {
        let own = || self.turns.iter().skip(self.opening).filter(move |turn| turn.position.side_to_move() == side);
        let marked = |mark| own().filter(|turn| turn.mark() == Some(mark)).count();
        let best = own().filter(|turn| turn.played_line.score >= turn.best().score).count();
        Summary {
            turns: own().count(),
            best,
            blunders: marked(Mark::Blunder),
            poor: marked(Mark::Poor),
            dubious: marked(Mark::Dubious),
        }
    }

    /// The index of the turn that did most to lose the game: the loser's last blunder, or else the last lesser mistake,
    /// or else the turn that gave up most of the way to the end. Without a winner it may be either player's.
    pub fn turning_point(&self, winner: Option<Color>) -> Option<usize> {
        let turns = &self.turns;
        let ahead = turns.last().and_then(|last| match last.played_line.score {
            Score::Win(_) => Some(last.position.side_to_move()),
            Score::Loss(_) => Some(!last.position.side_to_move()),
            Score::Centipawns(_) => None,
        });
        let weight = |turn: &Judgement| match (turn.mark()?, turn.inaccuracy, turn.best().score, turn.played_line.score)
        {
            (Mark::Dubious, Some(Inaccuracy::HastenedLoss), Score::Loss(best), Score::Loss(own)) => {
                Some((Mark::Dubious, best.saturating_sub(own)))
            }
            (Mark::Dubious, ..) => None,
            (mark, ..) => Some((mark, 0)),
        };
        let losers = (0..turns.len()).filter(|&at| Some(turns[at].position.side_to_move()) != winner.or(ahead));
        losers.filter_map(|at| Some((weight(&turns[at])?, at))).max().map(|(_, at)| at)
    }
}
