//! Fitting a network to a fixed set of samples.

use std::sync::Arc;

use super::fit::{Model, Stride, scheduled_rate};
use super::{Sample, cross_entropy};
use crate::eval::{Evaluator, Network, SCALE};
use crate::rules::Ruleset;

/// One part in so many is held out, to measure the loss on.
const HELD_OUT: usize = 50;

/// How to fit a network, on the current thread pool.
pub struct Fitting {
    /// The game.
    pub ruleset: Ruleset,
    /// The network to go on from, which must be for that game.
    pub start: Arc<Network>,
    /// The width to have, if it is more than the start's: a multiple of 32.
    pub neurons: usize,
    /// How many times each sample is learned from, on average.
    pub epochs: u32,
    /// The samples in one step.
    pub batch: usize,
    /// The peak learning rate.
    pub rate: f32,
    /// The weight decay of each anchor's own weights.
    pub decay: f32,
    /// Fixes the lots, which with one thread fixes the result.
    pub seed: u64,
}

impl Fitting {
    /// `observe` is told each epoch's number and the quantised network's loss on the held-out samples, from epoch 0.
    pub fn run(&self, samples: &[Sample], mut observe: impl FnMut(u32, f64)) -> Arc<Network> {
        // Neighbouring samples come from one game, so the held-out ones are a block.
        let (held_out, samples) = samples.split_at(samples.len().div_ceil(HELD_OUT));
        let mut model = Model::from_network(self.ruleset, &self.start, self.neurons, self.seed);
        model.add_samples(0, samples);
        let (steps, mut network) = (samples.len().div_ceil(self.batch), Arc::clone(&self.start));
        observe(0, loss(&network, held_out));
        for epoch in 0..self.epochs {
            for step in 0..steps {
                let progress = (epoch as f32 + step as f32 / steps as f32) / self.epochs as f32;
                let rate = scheduled_rate(self.rate, progress);
                model.step(Stride { batch: self.batch, rate, decay: self.decay });
            }
            network = Arc::new(model.network(0));
            observe(epoch + 1, loss(&network, held_out));
        }
        network
    }
}

fn loss(network: &Arc<Network>, samples: &[Sample]) -> f64 {
    let mut evaluator = Evaluator::new(Arc::clone(network));
    let of = |sample: &Sample| cross_entropy(evaluator.score_view(&sample.view) as f32 / SCALE as f32, sample.target);
    samples.iter().map(of).sum::<f64>() / samples.len() as f64
}
