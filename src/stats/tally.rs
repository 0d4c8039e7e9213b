//! The counts from which all the statistics are made.

use super::{Estimate, Pentanomial, Sprt};

/// The counts of one engine's games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The losses by misbehaviour.
    pub forfeits: u64,
    pub pairs: Pentanomial,
    /// Those pairs that are copies of an earlier one.
    pub repeated_pairs: u64,
    /// Other programs' games that have no partner, by half-points. One of our own is only waiting for its partner, and
    /// would bring the luck of its opening into the Elo.
    pub singles: [u64; 3],
    /// Those of them that are copies of an earlier game.
    pub repeated_singles: u64,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::of(self)
    }

    pub fn llr(&self, test: &Sprt) -> f64 {
        let only_pairs = Self { singles: [0; 3], repeated_singles: 0, ..*self };
        only_pairs.weight() * test.llr(self.pairs)
    }

    /// What each game is worth as evidence. Copies add none, but to leave them out would favour the rare games.
    pub fn weight(&self) -> f64 {
        let games = 2 * self.pairs.iter().sum::<u64>() + self.singles.iter().sum::<u64>();
        1.0 - (2 * self.repeated_pairs + self.repeated_singles) as f64 / games.max(1) as f64
    }

    /// The pairs and single games that are no copies.
    pub fn distinct_samples(&self) -> u64 {
        self.pairs.iter().chain(&self.singles).sum::<u64>() - self.repeated_pairs - self.repeated_singles
    }

    pub fn add(&mut self, half_points: usize, forfeit: bool) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.forfeits += u64::from(forfeit && half_points == 0);
    }
}
