//! The sequential test: the generalised SPRT of Fishtest and fastchess, which gives their figures.

use std::{array, mem};

use serde::{Deserialize, Serialize};

use super::{NELO_SCALE, Pentanomial};

/// A probability for each outcome of a pair.
pub(super) type Distribution = [f64; 5];

/// Each outcome's mean score a game.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// A sequential test of whether a player leads by `elo1` or only by `elo0`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sprt {
    /// The lead under H0.
    pub elo0: f64,
    /// The lead under H1.
    pub elo1: f64,
    /// The chance of accepting H1 where H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 where H1 holds.
    pub beta: f64,
    /// Whether the leads are in normalised Elo, not logistic. In JSON this is `model`.
    #[serde(rename = "model", with = "model")]
    pub normalized: bool,
}

/// What a sequential test may accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The lead is at most `elo0`.
    H0,
    /// The lead is at least `elo1`.
    H1,
}

mod model {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(normalized: &bool, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(if *normalized { "normalized" } else { "logistic" })
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
        match String::deserialize(deserializer)?.as_str() {
            "normalized" => Ok(true),
            "logistic" => Ok(false),
            other => Err(Error::unknown_variant(other, &["normalized", "logistic"])),
        }
    }
}

impl Default for Sprt {
    fn default() -> Self {
        Self { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, normalized: true }
    }
}

impl Sprt {
    /// Fails unless the figures make a test.
    pub fn check(&self) -> Result<(), String> {
        // Past these the fit has no solution, or none worth testing for.
        let limit = if self.normalized { 200.0 } else { 1000.0 };
        if !(-limit <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= limit) {
            return Err(format!("elo0 must be below elo1, and both within {limit} of 0 in this model"));
        }
        if !(self.alpha > 0.0 && self.beta > 0.0 && self.alpha + self.beta < 1.0) {
            return Err("alpha and beta must be above 0, and add up to less than 1".into());
        }
        Ok(())
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio between the likeliest distributions that have `elo1` and `elo0`.
    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        // An outcome not seen yet is still possible.
        let counts = pairs.map(|count| (count as f64).max(1e-3));
        let total: f64 = counts.iter().sum();
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| self.fit(counts.map(|count| count / total), elo));
        (0..5).map(|i| counts[i] * (alternative[i] / null[i]).ln()).sum()
    }

    /// The verdict, once the [ratio](Self::llr) gives one.
    pub fn accepted(&self, llr: f64) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        if llr >= upper { Some(Hypothesis::H1) } else { (llr <= lower).then_some(Hypothesis::H0) }
    }

    /// The distribution of this Elo under which the observed one is likeliest.
    pub(super) fn fit(&self, observed: Distribution, elo: f64) -> Distribution {
        if !self.normalized {
            let expected = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
            return constrain(observed, SCORES.map(|score| score - expected));
        }
        // "mean - ½ = lead × deviation" is not linear in the distribution: linearise it at the last fit, and repeat.
        let lead = elo / NELO_SCALE;
        let mut fit = [0.2; 5];
        for _ in 0..50 {
            let (mean, deviation) = moments(fit);
            let spread = |score: f64| (deviation + (score - mean).powi(2) / deviation) / 2.0;
            let last =
                mem::replace(&mut fit, constrain(observed, SCORES.map(|score| score - 0.5 - lead * spread(score))));
            if (0..5).all(|i| (fit[i] - last[i]).abs() < 1e-7) {
                break;
            }
        }
        fit
    }
}

/// The likeliest distribution under which `values` average zero. By Lagrange it is `observed / (1 + λ × value)`, and
/// the average falls steadily between the two λ at which a probability would turn negative.
fn constrain(observed: Distribution, values: [f64; 5]) -> Distribution {
    let tilt = |lambda: f64| array::from_fn(|i| observed[i] / (1.0 + lambda * values[i]));
    let mut low = -1.0 / values.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..56 {
        let middle = (low + high) / 2.0;
        if expectation(tilt(middle), values) > 0.0 { low = middle } else { high = middle }
    }
    tilt((low + high) / 2.0)
}

fn expectation(distribution: Distribution, values: [f64; 5]) -> f64 {
    (0..5).map(|i| distribution[i] * values[i]).sum()
}

/// The mean and standard deviation of the score.
pub(super) fn moments(distribution: Distribution) -> (f64, f64) {
    let mean = expectation(distribution, SCORES);
    (mean, expectation(distribution, SCORES.map(|score| (score - mean).powi(2))).sqrt())
}
