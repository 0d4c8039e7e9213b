//! Learning the general evaluation, by self-play in ever new random games.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rayon::prelude::*;

use super::fit::{Model, Stride, scheduled_rate};
use super::random_variants::random_variant;
use super::self_play::{Labelling, Lesson, SelfPlayer};
use super::{Rng, TrainError};
use crate::eval::Layout;
use crate::rules::Ruleset;

/// A process can define only so many variants, so a long run plays each for longer.
const MAX_GAMES: u32 = 4000;
/// The games that are played between two spells of fitting, and those that are remembered.
const GAMES_A_ROUND: usize = 8;
const GAMES_KEPT: usize = 400;
/// How many times each sample is learned from.
const REUSE: usize = 3;
const BATCH: usize = 6144;
const PEAK_RATE: f32 = 0.001;
/// A network that has never seen the game is a poor judge, so what happened later counts for more than usual.
const LABELLING: Labelling = Labelling { nodes: 0, hindsight: 0.6 };

/// Makes the general evaluation from nothing, on the current thread pool.
pub struct GeneralTraining {
    /// How long it takes.
    pub time: Duration,
    /// The width of the networks that it will make: a multiple of 32.
    pub neurons: usize,
    /// Games that it must not see, so that they can test it.
    pub unseen: Vec<Ruleset>,
}

impl GeneralTraining {
    /// Returns the file. `observe` is told how many games and positions there have been.
    pub fn run(&self, mut observe: impl FnMut(u32, u64)) -> Result<Vec<u8>, TrainError> {
        let (began, mut rng) = (Instant::now(), Rng::from_rng(&mut rand::rng()));
        let unseen: Vec<Layout> = self.unseen.iter().copied().map(Layout::of).collect();
        let (mut model, mut games, mut positions) = (Model::general(self.neurons, rand::random()), 0, 0);
        let threads = rayon::current_num_threads().min(GAMES_A_ROUND) as u32;
        let time_for_each = self.time * threads / MAX_GAMES;
        while began.elapsed() < self.time {
            model.keep_games(GAMES_KEPT);
            let fresh = std::iter::repeat_with(|| random_variant(&mut rng));
            let fresh = fresh.filter(|&ruleset| !unseen.contains(&Layout::of(ruleset))).take(GAMES_A_ROUND);
            let round: Vec<(Ruleset, usize)> = fresh.map(|ruleset| (ruleset, model.add_game(ruleset))).collect();
            let play = |&(ruleset, game): &(Ruleset, usize)| {
                let mut player = SelfPlayer::new(&Arc::new(model.network(game)), Rng::from_rng(&mut rand::rng()))?;
                let lesson = Lesson { start: ruleset.start(), labelling: LABELLING, known: &|_| None };
                let (end, mut samples) = (Instant::now() + time_for_each, Vec::new());
                while Instant::now() < end {
                    player.play(&lesson, &mut samples);
                }
                Ok((game, samples))
            };
            let mut count = 0;
            for (game, samples) in round.par_iter().map(play).collect::<Result<Vec<_>, TrainError>>()? {
                model.add_samples(game, &samples);
                count += samples.len();
            }

            let progress = began.elapsed().div_duration_f32(self.time).min(1.0);
            let rate = scheduled_rate(PEAK_RATE, progress);
            (0..(REUSE * count).div_ceil(BATCH)).for_each(|_| model.step(Stride { batch: BATCH, rate, decay: 0.0 }));
            (games, positions) = (games + GAMES_A_ROUND as u32, positions + count as u64);
            observe(games, positions);
        }
        Ok(model.general_file())
    }
}
