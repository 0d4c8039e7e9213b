//! The test that a new network must pass: a match against another, each opening played from both sides.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::Rng;
use super::self_play::{MAX_TURNS, random_turn};
use crate::eval::Network;
use crate::rules::{Color, History, Position};
use crate::search::{MustStop, QuickSearcher, Score};
use crate::stats::{Estimate, Pentanomial};

/// How far from even both networks must find an opening, in centipawns, at the first try. Each further try allows more.
const BALANCE: i32 = 80;
/// A node's cost beside its network's, in neurons. A wider network is slower, so it is given fewer nodes.
const SEARCH_COST: u64 = 512;
/// After so many pairs, a match that leaves no doubt has no more to tell.
const ENOUGH_PAIRS: u64 = 2000;

/// A match's conditions.
#[derive(Clone, Copy)]
pub struct Gate {
    pub start: Position,
    /// For each turn, with a network of 128 neurons.
    pub nodes: u64,
}

/// How the first network did.
#[derive(Clone, Copy)]
pub struct Margin(Estimate);

impl Margin {
    pub fn elo(self) -> f64 {
        self.0.elo
    }

    /// Whether its lead is more than luck would give, at 95%.
    pub fn is_sure(self) -> bool {
        self.0.low > 0.0
    }
}

impl Gate {
    /// Plays on all the threads of the current pool until `is_over`.
    pub fn play(self, networks: [&Arc<Network>; 2], is_over: MustStop) -> io::Result<Margin> {
        // One lost and one won pair are counted in advance, which keeps the figures finite and a short match humble.
        let pairs = [1, 0, 0, 0, 1].map(AtomicU64::new);
        let counts = || -> Pentanomial { pairs.each_ref().map(|count| count.load(Relaxed)) };
        let is_settled = || counts().iter().sum::<u64>() >= ENOUGH_PAIRS && Estimate::new(counts()).nelo.abs() > 40.0;
        (0..rayon::current_num_threads()).into_par_iter().try_for_each(|_| -> io::Result<()> {
            let player = |network: &Arc<Network>| {
                let nodes = self.nodes * (SEARCH_COST + 128) / (SEARCH_COST + network.neurons as u64);
                QuickSearcher::new(Arc::clone(network)).map(|searcher| Player { searcher, nodes })
            };
            let (mut players, mut rng) =
                ([player(networks[0])?, player(networks[1])?], Rng::from_rng(&mut rand::rng()));
            while !is_over() && !is_settled() {
                let opening = self.opening(&mut players, &mut rng, is_over);
                let games = [Color::White, Color::Black].map(|side| half_points(&mut players, side, &opening, is_over));
                if let [Some(first), Some(second)] = games {
                    pairs[first + second].fetch_add(1, Relaxed);
                }
            }
            Ok(())
        })?;
        Ok(Margin(Estimate::new(counts())))
    }

    fn opening(self, players: &mut [Player; 2], rng: &mut Rng, is_over: &dyn Fn() -> bool) -> History {
        let mut game = History::new(self.start);
        for tries in 0..40 {
            game = History::new(self.start);
            for _ in 0..rng.random_range(2..=7) {
                random_turn(&game.position(), rng).into_iter().for_each(|turn| game.push(turn));
            }
            let is_balanced = |player: &mut Player| {
                matches!(player.searcher.search(&game, player.nodes).score,
                    Score::Centipawns(score) if score.abs() <= BALANCE + 10 * tries)
            };
            if is_over() || players.iter_mut().all(is_balanced) {
                break;
            }
        }
        game
    }
}

struct Player {
    searcher: QuickSearcher,
    nodes: u64,
}

/// What the first player scores with one side. `None` if time ran out.
fn half_points(players: &mut [Player; 2], side: Color, opening: &History, is_over: &dyn Fn() -> bool) -> Option<usize> {
    let (mut game, points) = (opening.clone(), |winner: Color| 2 * usize::from(winner == side));
    players.iter_mut().for_each(|player| player.searcher.forget());
    while !is_over() {
        if let Some(outcome) = game.outcome() {
            return Some(outcome.winner.map_or(1, points));
        }
        let mover = game.position().side_to_move();
        let player = &mut players[usize::from(mover != side)];
        let finding = player.searcher.search(&game, player.nodes);
        match (finding.score, finding.turn) {
            (Score::Win(_), _) => return Some(points(mover)),
            (Score::Loss(_), _) => return Some(points(!mover)),
            (_, Some(turn)) if game.moves().len() < 2 * MAX_TURNS => game.push(turn),
            _ => return Some(1),
        }
    }
    None
}
