//! The part of a network that belongs to one square of the neutral piece, and its gradient.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rand::RngExt;

use super::parameters::{Block, Gradient, Parameters, Rows, Update};
use crate::eval::features::FeatureList;
use crate::eval::{HeadRow, Layout, MAX_NEURONS, MAX_PLANES};
use crate::learn::{Rng, Sample};
use crate::rules::squares;
use crate::system::cpu::BLOCK;

/// What the file's integers can hold, for the inputs' rows and for the head's.
const LIMITS: [f32; 2] = [1.98, 7.98];
/// A clipped neuron has no gradient, so one that is always clipped would never learn again. This slight pull brings it
/// back. Without it, a third of the general evaluation's neurons die.
const LEAK: f32 = 3e-5;

/// A row of weights is the sum of the row that training began with, of rows that it shares with other anchors, and of
/// one of its own. What is shared is learned from far less data.
pub struct Anchor {
    pub layout: Layout,
    /// For each row, the shared rows that it takes.
    pub features: Vec<FeatureList>,
    /// The rows that training began with, and the anchor's own. The general evaluation has neither.
    pub particular: Option<(Rows, Parameters)>,
    /// The oldest first: the planes of each, and then its target.
    samples: VecDeque<u64>,
}

/// One thread's room for the anchor that it is working on.
pub struct Workspace {
    /// Up to date in the rows that `gradient` has touched.
    weights: Rows,
    pub gradient: Gradient,
    pub shared_gradient: Gradient,
    batch: Vec<u64>,
    rng: Rng,
}

impl Anchor {
    pub fn new(layout: Layout, features: Vec<FeatureList>, particular: Option<(Rows, Parameters)>) -> Self {
        Self { layout, features, particular, samples: VecDeque::new() }
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len() / (self.layout.planes + 1)
    }

    pub fn push(&mut self, sample: &Sample) {
        self.samples.extend(&sample.view.planes[..self.layout.planes]);
        self.samples.push_back(sample.target.to_bits().into());
    }

    /// Forgets this share of the samples, the oldest.
    pub fn forget(&mut self, share: f64) {
        self.samples.drain(..(self.sample_count() as f64 * share) as usize * (self.layout.planes + 1));
    }

    /// Adds up a row.
    #[inline(always)]
    pub fn merge(&self, row: usize, shared: &Rows, merged: &mut [Block]) {
        let limit = LIMITS[usize::from(row >= self.layout.inputs())];
        for (column, merged) in merged.iter_mut().enumerate() {
            let mut sum = Block::ZERO;
            if let Some((start, own)) = &self.particular {
                sum = *start.block(row, column);
                sum.add(own.weights.block(row, column));
            }
            for &feature in &self.features[row] {
                sum.add(shared.block(feature.into(), column));
            }
            *merged = Block::from_fn(|lane| sum.0[lane].clamp(-limit, limit));
        }
    }
}

impl Workspace {
    pub fn new(shared_rows: usize, neurons: usize, rng: Rng) -> Self {
        let rows = MAX_PLANES * 64 + HeadRow::COUNT;
        let (gradient, shared_gradient) = (Gradient::new(rows, neurons), Gradient::new(shared_rows, neurons));
        Self { weights: Rows::zeros(rows, neurons), gradient, shared_gradient, batch: Vec::new(), rng }
    }

    /// Learns from a random share of the anchor's samples. Its own rows are updated, and the gradient of the shared ones
    /// is kept.
    #[inline(always)]
    pub fn learn(&mut self, anchor: &mut Anchor, shared: &Rows, share: f64, update: Update) {
        let (count, stride) = (anchor.sample_count(), anchor.layout.planes + 1);
        // All are fetched before any is used, so that the cache misses overlap.
        let mut batch = std::mem::take(&mut self.batch);
        batch.clear();
        for _ in 0..(count as f64 * share + self.rng.random::<f64>()) as usize {
            let start = self.rng.random_range(0..count) * stride;
            batch.extend((start..start + stride).map(|at| anchor.samples[at]));
        }
        for sample in batch.chunks(stride) {
            self.backpropagate(anchor, shared, &sample[..stride - 1], f32::from_bits(sample[stride - 1] as u32));
        }
        self.batch = batch;

        self.gradient.drain(
            #[inline(always)]
            |row, gradient| {
                for &feature in &anchor.features[row] {
                    self.shared_gradient.add(feature.into(), gradient);
                }
                if let Some((_, own)) = &mut anchor.particular {
                    own.update(row, gradient, update);
                }
            },
        );
    }

    /// Adds the gradient of one sample's cross-entropy, and returns the network's log-odds.
    #[inline(always)]
    pub fn backpropagate(&mut self, anchor: &Anchor, shared: &Rows, planes: &[u64], target: f32) -> f32 {
        let head = |row: HeadRow| anchor.layout.inputs() + row as usize;
        let (output_weights, output_bias) = (head(HeadRow::OutputWeights), head(HeadRow::OutputBias));
        let mut active = ArrayVec::<usize, { 64 * MAX_PLANES + 1 }>::new();
        active.push(head(HeadRow::Biases));
        for (plane, &set) in planes.iter().enumerate() {
            active.extend(squares(set).map(|square| anchor.layout.input(plane, square.index())));
        }
        for &row in active.iter().chain(&[output_weights, output_bias]) {
            if self.gradient.touch(row) {
                anchor.merge(row, shared, self.weights.row_mut(row));
            }
        }

        let (mut hidden, mut total) = (ArrayVec::<Block, { MAX_NEURONS / BLOCK }>::new(), Block::ZERO);
        for (column, weights) in self.weights.row(output_weights).iter().enumerate() {
            let mut sum = Block::ZERO;
            for &row in &active {
                sum.add(self.weights.block(row, column));
            }
            let clipped = Block::from_fn(|lane| sum.0[lane].clamp(0.0, 1.0));
            total.add(&Block::from_fn(|lane| clipped.0[lane] * clipped.0[lane] * weights.0[lane]));
            hidden.push(clipped);
        }
        let log_odds = sum_of(total) + self.weights.block(output_bias, 0).0[0];

        let error = (1.0 + (-log_odds).exp()).recip() - target;
        let gradient = &mut self.gradient.rows;
        gradient.block_mut(output_bias, 0).0[0] += error;
        for (column, (clipped, weights)) in hidden.iter().zip(self.weights.row(output_weights)).enumerate() {
            let of_output = Block::from_fn(|lane| error * clipped.0[lane] * clipped.0[lane]);
            gradient.block_mut(output_weights, column).add(&of_output);
            let of_sum = Block::from_fn(|lane| {
                let value = clipped.0[lane];
                let slope = if value < 1.0 { 2.0 * error * value * weights.0[lane] } else { LEAK };
                if value > 0.0 { slope } else { -LEAK }
            });
            for &row in &active {
                gradient.block_mut(row, column).add(&of_sum);
            }
        }
        log_odds
    }
}

/// By halves, which can be done in vectors, as a sum from left to right cannot.
#[inline(always)]
fn sum_of(Block(mut values): Block) -> f32 {
    for half in [BLOCK / 2, BLOCK / 4, BLOCK / 8] {
        for lane in 0..half {
            values[lane] += values[lane + half];
        }
    }
    values[..BLOCK / 8].iter().sum()
}
