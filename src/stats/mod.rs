//! What counts of wins, draws and losses say about strength: Elo, the sequential test and ratings.
//!
//! The two games of an opening are correlated, so the sample is the pair, with five outcomes.
//!
//! ```
//! use neutron::stats::Estimate;
//!
//! // 10 pairs scored 1 point, and 10 scored 2.
//! assert_eq!(Estimate::new([0, 0, 10, 0, 10]).elo.round(), 191.0);
//! ```

pub(crate) mod ratings;
mod sprt;
mod tally;

use std::f64::consts::{LN_10, SQRT_2};

pub use sprt::{Hypothesis, Sprt};
pub(crate) use tally::Tally;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub type Pentanomial = [u64; 5];

/// The standard deviations to either side of a 95% interval.
const Z95: f64 = 1.959_963_984_540_054;
/// Normalised Elo for a lead of one standard deviation of a pair.
const NELO_SCALE: f64 = 800.0 / LN_10 / SQRT_2;

/// One player's lead over another. A figure that the games do not determine is NaN or infinite.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The lead.
    pub elo: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The lead in normalised Elo, which is in units of the results' own spread.
    pub nelo: f64,
    /// Half the width of that one's interval.
    pub nelo_error: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl Estimate {
    /// From pairs of games.
    pub fn new(pairs: Pentanomial) -> Self {
        Self::weighed(pairs, 1.0, [0; 3])
    }

    /// From pairs of games, and the losses, draws and wins among games that have no partner. A pair is only `weight`
    /// of one as evidence, which widens the intervals and moves no estimate.
    fn weighed(pairs: Pentanomial, weight: f64, singles: [u64; 3]) -> Self {
        // Each kind of sample, with its games, its points and how often it came up.
        let kinds = (0..).zip(pairs).map(|kind| (2.0, kind)).chain((0..).zip(singles).map(|kind| (1.0, kind)));
        let kinds = kinds.map(|(games, (half_points, count))| (games, f64::from(half_points) / 2.0, count as f64));
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            kinds.clone().map(|(games, points, count)| count * term(games, points)).sum::<f64>()
        };
        let games = sum(&|games, _| games);
        let mean = sum(&|_, points| points) / games;
        let squares = sum(&|games, points| (points - games * mean).powi(2));
        // Samples that all ended alike say nothing about the spread.
        let pair_deviation = if squares > 0.0 { (squares / games / 2.0).sqrt() } else { f64::NAN };
        let evidence = sum(&|games, _| if games > 1.0 { games * weight } else { games });
        let error = pair_deviation / (evidence / 2.0).sqrt();
        Self {
            elo: elo(mean),
            low: elo(mean - Z95 * error),
            high: elo(mean + Z95 * error),
            nelo: (mean - 0.5) / pair_deviation * NELO_SCALE,
            nelo_error: Z95 * error / pair_deviation * NELO_SCALE,
            los: libm::erfc((0.5 - mean) / error / SQRT_2) / 2.0,
        }
    }

    /// Half the width of the interval.
    pub fn error(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests;
