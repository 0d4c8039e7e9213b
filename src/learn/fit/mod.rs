//! Fitting networks to labelled positions, by gradient descent on the cross-entropy.
//!
//! A position sets a few dozen inputs of one anchor, so a step touches only those rows. Threads take whole anchors.

mod anchor;
mod parameters;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Rng, Sample};
use crate::eval::features::{self, FeatureList, Features};
use crate::eval::general::General;
use crate::eval::{HeadRow, Layout, MAX_PLANES, Network};
use crate::rules::Ruleset;
use crate::system::cpu::vectorised;
use anchor::{Anchor, Workspace};
use parameters::{Parameters, Rows, Update};

/// The shared rows of one game's network, after those of the general features: by input, by offset from the anchor, and
/// by anchor and square. The offsets have one more plane, which stands for any piece.
const BY_INPUT: usize = features::COUNT;
const BY_OFFSET: usize = BY_INPUT + MAX_PLANES * 64 + HeadRow::COUNT;
const BY_SQUARE: usize = BY_OFFSET + (MAX_PLANES + 1) * 15 * 15;
const SHARED_ROWS: usize = BY_SQUARE + 32 * 64;

/// The size of one step.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub batch: usize,
    pub rate: f32,
    /// The weight decay of each anchor's own rows.
    pub decay: f32,
}

/// The learning rate rises quickly, and then falls to almost nothing as `progress` goes from 0 to 1.
pub fn scheduled_rate(peak: f32, progress: f32) -> f32 {
    peak * (0.1 + progress * 30.0).min(1.02 - progress)
}

/// A network in real numbers, with the samples that it learns from. The general evaluation is one for many games.
pub struct Model {
    neurons: usize,
    shared: Parameters,
    has_begun: Vec<bool>,
    /// Each game's anchors.
    games: Vec<Vec<Anchor>>,
    workspaces: Vec<Workspace>,
    steps: u32,
    rng: Rng,
}

impl Model {
    /// The general evaluation before it has learned anything. It will work on the current thread pool.
    pub fn general(neurons: usize, seed: u64) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let workspace = |_| Workspace::new(SHARED_ROWS, neurons, Rng::from_rng(&mut rng));
        let workspaces = (0..rayon::current_num_threads()).map(workspace).collect();
        let (shared, has_begun) = (Parameters::zeros(SHARED_ROWS, neurons), vec![false; SHARED_ROWS]);
        Self { neurons, shared, has_begun, games: Vec::new(), workspaces, steps: 0, rng }
    }

    /// Goes on from a network, which is widened to so many neurons without a change to its scores.
    pub fn from_network(ruleset: Ruleset, start: &Network, neurons: usize, seed: u64) -> Self {
        let (layout, general) = (start.layout, Features::of(ruleset));
        let mut model = Self::general(neurons.max(start.neurons), seed);
        let rows = layout.inputs() + HeadRow::COUNT;
        let anchor = |anchor: usize| {
            let mut begun = Rows::zeros(rows, model.neurons);
            for row in 0..rows {
                let values = start.row(anchor, row);
                begun.values_mut(row)[..values.len()].copy_from_slice(&values);
            }
            let features = (0..rows).map(|row| shared_rows(&layout, general.as_ref(), anchor, row)).collect();
            Anchor::new(layout, features, Some((begun, Parameters::zeros(rows, model.neurons))))
        };
        model.begin((0..layout.anchors()).map(anchor).collect(), start.neurons);
        model
    }

    /// Gives the general evaluation one more game to learn from, and returns its number.
    pub fn add_game(&mut self, ruleset: Ruleset) -> usize {
        let (layout, features) = (Layout::of(ruleset), Features::of(ruleset).expect("chess has no general evaluation"));
        let rows = |anchor| (0..layout.inputs() + HeadRow::COUNT).map(|row| features.of_row(anchor, row)).collect();
        self.begin((0..layout.anchors()).map(|anchor| Anchor::new(layout, rows(anchor), None)).collect(), 0);
        self.games.len() - 1
    }

    /// Forgets all but so many games, the latest. Their numbers change.
    pub fn keep_games(&mut self, count: usize) {
        self.games.drain(..self.games.len().saturating_sub(count));
    }

    /// Adds a game. The neurons from `first_new` on get small random inputs, and as yet no say in the score.
    fn begin(&mut self, anchors: Vec<Anchor>, first_new: usize) {
        for anchor in &anchors {
            for (row, features) in anchor.features.iter().enumerate() {
                let count = features.len() as f32;
                for feature in features.iter().map(|&feature| usize::from(feature)) {
                    if !std::mem::replace(&mut self.has_begun[feature], true) {
                        let head_row = row.checked_sub(anchor.layout.inputs());
                        self.shared.weights.values_mut(feature)[first_new..].fill_with(|| match head_row {
                            None => self.rng.random_range(-0.12..0.12) / count.sqrt(),
                            Some(row) if row == HeadRow::Biases as usize => 0.3 / count,
                            Some(_) => 0.0,
                        });
                    }
                }
            }
        }
        self.games.push(anchors);
    }

    pub fn add_samples(&mut self, game: usize, samples: &[Sample]) {
        samples.iter().for_each(|sample| self.games[game][sample.view.anchor].push(sample));
    }

    pub fn sample_count(&self) -> usize {
        self.games.iter().flatten().map(Anchor::sample_count).sum()
    }

    /// Forgets the oldest samples, down to about so many.
    pub fn keep_samples(&mut self, count: usize) {
        let share = 1.0 - count as f64 / self.sample_count().max(count).max(1) as f64;
        self.games.iter_mut().flatten().for_each(|anchor| anchor.forget(share));
    }

    /// Learns from one random batch. It is drawn from a few games, so that each of their rows serves many samples.
    pub fn step(&mut self, Stride { batch, rate, decay }: Stride) {
        const GAMES: usize = 12;
        self.steps += 1;
        let update = Update { rate, decay, step: self.steps };
        let chosen = rand::seq::index::sample(&mut self.rng, self.games.len(), GAMES.min(self.games.len())).into_vec();
        let games = self.games.iter_mut().enumerate().filter(|(game, _)| chosen.contains(game));
        let mut anchors: Vec<&mut Anchor> = games.flat_map(|(_, anchors)| anchors).collect();
        let share = batch as f64 / anchors.iter().map(|anchor| anchor.sample_count()).sum::<usize>().max(1) as f64;

        // The largest go first, so that the threads end together.
        anchors.sort_by_key(|anchor| anchor.sample_count());
        let (queue, shared) = (Mutex::new(anchors), &self.shared.weights);
        let next = || queue.lock().expect("no holder of the lock can panic").pop();
        self.workspaces.par_iter_mut().for_each(|workspace| {
            while let Some(anchor) = next() {
                vectorised(
                    #[inline(always)]
                    || workspace.learn(anchor, shared, share, update),
                );
            }
        });
        vectorised(
            #[inline(always)]
            || self.update_shared(Update { decay: 0.01, ..update }),
        );
    }

    #[inline(always)]
    fn update_shared(&mut self, update: Update) {
        let (first, others) = self.workspaces.split_first_mut().expect("there is always one thread");
        for other in others {
            other.shared_gradient.drain(
                #[inline(always)]
                |row, gradient| first.shared_gradient.add(row, gradient),
            );
        }
        first.shared_gradient.drain(
            #[inline(always)]
            |row, gradient| self.shared.update(row, gradient, update),
        );
    }

    /// A game's network as it stands, quantised.
    pub fn network(&self, game: usize) -> Network {
        let (anchors, mut merged) = (&self.games[game], Rows::zeros(1, self.neurons));
        vectorised(
            #[inline(always)]
            || {
                Network::from_rows(
                    anchors[0].layout,
                    self.neurons,
                    #[inline(always)]
                    |anchor, row, values| {
                        anchors[anchor].merge(row, &self.shared.weights, merged.row_mut(0));
                        values.copy_from_slice(merged.values());
                    },
                )
            },
        )
    }

    /// The file of the general evaluation.
    pub fn general_file(&self) -> Vec<u8> {
        General::file(self.shared.weights.values()[..features::COUNT * self.neurons].iter().copied())
    }
}

/// What a row of one game's network shares with others.
fn shared_rows(layout: &Layout, general: Option<&Features>, anchor: usize, row: usize) -> FeatureList {
    // The first general features tell the most, and each costs time.
    let mut rows: FeatureList = general.into_iter().flat_map(|all| all.of_row(anchor, row)).take(2).collect();
    rows.push((BY_INPUT + row) as u16);
    if layout.anchored && row < layout.inputs() {
        let ((plane, file, rank), (anchor_file, anchor_rank)) = (layout.input_place(row), layout.anchor_place(anchor));
        let by_offset = |plane: usize| BY_OFFSET + (plane * 15 + rank + 7 - anchor_rank) * 15 + file + 7 - anchor_file;
        rows.push(by_offset(plane) as u16);
        // Outside chess, what matters most of a piece is that it is in the way.
        if general.is_some() {
            rows.extend([by_offset(MAX_PLANES), BY_SQUARE + anchor * 64 + rank * 8 + file].map(|row| row as u16));
        }
    }
    rows
}
