//! Learning to play: self-play, fitting networks, and testing them. docs/training.md is the manual.
//!
//! [`Training`] does all of it in a loop. [`Dataset`] and [`Fitting`] are its two halves, for those who want files in
//! between, and [`GeneralTraining`] makes the general evaluation.

mod dataset;
mod error;
mod exact;
mod fit;
#[cfg(any(feature = "fuzz", test))]
pub(crate) mod fuzz;
mod gate;
mod general;
mod offline;
mod plan;
mod random_variants;
mod samples;
mod self_play;
mod trainer;
mod work_folder;

pub use dataset::{Dataset, Source, listed_views};
pub use error::TrainError;
pub use general::GeneralTraining;
pub use offline::Fitting;
pub use samples::{DataError, DataFile, Sample};
pub use self_play::Known;
pub use trainer::{Destination, Start, TrainOutcome, TrainProgress, Training, claim_network};

use crate::eval::SCALE;
use crate::search::Score;

type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The share of the point that a score stands for. A quicker win counts for more, so that the search has a slope to
/// climb.
fn expectation(score: Score) -> f32 {
    let of_win = |turns: u32| 400.0 + 600.0 * 0.9_f32.powi(turns as i32);
    let centipawns = match score {
        Score::Centipawns(value) => value as f32,
        Score::Win(turns) => of_win(turns),
        Score::Loss(turns) => -of_win(turns),
    };
    (1.0 + (-centipawns / SCALE as f32).exp()).recip()
}

fn cross_entropy(log_odds: f32, target: f32) -> f64 {
    f64::from(log_odds).exp().ln_1p() - f64::from(target) * f64::from(log_odds)
}
