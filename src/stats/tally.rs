//! The counts from which all the statistics are made.

use super::{Estimate, Pentanomial};

/// The counts of one engine's games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The losses by misbehaviour.
    pub forfeits: u64,
    pub pairs: Pentanomial,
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
        Estimate::with_singles(self.pairs, self.singles)
    }

    pub fn add(&mut self, half_points: usize, forfeit: bool) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.forfeits += u64::from(forfeit && half_points == 0);
    }
}
