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

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

pub use sprt::{Hypothesis, Sprt};
pub(crate) use tally::Tally;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub type Pentanomial = [u64; 5];

/// The standard deviations to either side of a 95% interval.
const Z95: f64 = 1.959_963_984_540_054;
/// From so many samples on, their spread counts as known, which gives the figures of fastchess.
const MANY_SAMPLES: f64 = 100.0;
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
        Tally { pairs, ..Tally::default() }.estimate()
    }

    /// From pairs of games, and games that have no partner. Repeats widen the intervals and move no estimate.
    fn of(tally @ &Tally { pairs, singles, .. }: &Tally) -> Self {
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
        let error = pair_deviation / (games * tally.weight() / 2.0).sqrt();
        let (margin, los) = confidence(mean - 0.5, error, tally.distinct_samples() as f64);
        Self {
            elo: elo(mean),
            low: elo(mean - margin),
            high: elo(mean + margin),
            nelo: (mean - 0.5) / pair_deviation * NELO_SCALE,
            nelo_error: margin / pair_deviation * NELO_SCALE,
            los,
        }
    }

    /// Half the width of the interval.
    pub fn error(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// Half the width of a lead's 95% interval, and the chance that it is above 0. `error` is the standard error as the
/// samples show it. A few samples understate that, which Student's t allows for.
fn confidence(lead: f64, error: f64, samples: f64) -> (f64, f64) {
    match StudentsT::new(0.0, error * (samples / (samples - 1.0)).sqrt(), samples - 1.0) {
        Err(_) => (f64::NAN, f64::NAN),
        Ok(_) if samples >= MANY_SAMPLES => (Z95 * error, Normal::standard().cdf(lead / error)),
        Ok(luck) => (luck.inverse_cdf(0.975), luck.cdf(lead)),
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

#[cfg(test)]
mod tests;
