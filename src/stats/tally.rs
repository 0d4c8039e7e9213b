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
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::weighed(self.pairs, self.weight(), self.singles)
    }

    pub fn llr(&self, test: &Sprt) -> f64 {
        self.weight() * test.llr(self.pairs)
    }

    /// What each pair is worth as evidence. Copies add none, but to leave them out would favour the rare games.
    pub fn weight(&self) -> f64 {
        1.0 - self.repeated_pairs as f64 / self.pairs.iter().sum::<u64>().max(1) as f64
    }

    pub fn add(&mut self, half_points: usize, forfeit: bool) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.forfeits += u64::from(forfeit && half_points == 0);
    }
}
