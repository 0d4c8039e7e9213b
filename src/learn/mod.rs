//! Positions to train the networks on; docs/training.md describes the whole pipeline.
#![allow(missing_docs)]

mod dataset;
mod exact;
mod samples;
mod self_play;

use std::collections::HashSet;

pub use dataset::{Dataset, Source, listed_views};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
#[cfg(any(feature = "fuzz", test))]
pub use samples::decode;
pub use samples::{Sample, encode, read};

use crate::engine::Engine;
use crate::eval::{self, View};
use crate::rules::{Move, Position, Ruleset};
use crate::solve::tables::{Solution, TableError};

type Rng = Xoshiro256PlusPlus;

/// A game is given up after this many tries in a row bring no position to label.
const PATIENCE: u32 = 1000;

/// Where the labels come from.
enum Teacher<'a> {
    Search { engine: Box<Engine>, nodes: u64 },
    Solution(&'a dyn Solution),
}

/// The samples of one chunk, which depend on nothing but the arguments. A trivial game may have too few.
fn chunk(
    variant: Ruleset,
    mut teacher: Teacher,
    (seed, number): (u32, u32),
    size: usize,
    excluded: &HashSet<View>,
) -> Result<Vec<Sample>, TableError> {
    let mut rng = Rng::seed_from_u64(u64::from(seed) << 32 | u64::from(number));
    let (mut samples, mut barren) = (Vec::new(), 0);
    while samples.len() < size && barren < PATIENCE {
        let before = samples.len();
        let labelled = match &mut teacher {
            Teacher::Search { engine, nodes } => self_play::game(variant, engine, *nodes, &mut rng),
            Teacher::Solution(solution) => exact::walk(variant, *solution, &mut rng)?,
        };
        let viewed = labelled
            .iter()
            .filter_map(|(position, target)| Some(Sample { view: eval::view(position)?, target: *target }));
        samples.extend(viewed.filter(|sample| !excluded.contains(&sample.view)));
        barren = if samples.len() == before { barren + 1 } else { 0 };
    }
    samples.truncate(size);
    Ok(samples)
}

/// In random order, the turns after which the search would have to evaluate: nothing decides the game at a glance.
fn open_turns(position: &Position, rng: &mut Rng) -> impl Iterator<Item = Move> + use<> {
    let (position, mut turns) = (*position, position.legal_moves());
    turns.shuffle(rng);
    turns.into_iter().filter(move |&turn| eval::view(&position.play(turn)).is_some())
}

/// The share of the point that a score stands for.
fn expectation(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / eval::SCALE as f32).exp())
}

/// The same for a win in `turns`. Sooner is better, so that the search has a slope to climb.
fn expectation_of_win(turns: u32) -> f32 {
    expectation(400.0 + 600.0 * 0.9_f32.powi(turns as i32))
}
