//! Labels from the engine's games against itself.

use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Rng, Sample, expectation};
use crate::eval::{self, Network};
use crate::rules::{History, Move, Position, Step, Steps, Tactics, with_board};
use crate::search::{QuickResult, QuickSearcher, Score};

/// The value of a position, where a table or a proof has it. A draw is 0 centipawns.
pub type Known<'a> = dyn Fn(&Position) -> Option<Score> + Sync + 'a;

/// A game that lasts longer teaches little more.
pub const MAX_TURNS: usize = 120;
/// A variant is given up after so many games in a row have brought no sample.
pub const PATIENCE: u32 = 1000;
/// How far from even a random turn may leave the opening. Most decide the game, which would then teach little.
const FAIR: f32 = 0.25;
/// The random turns that a game begins with.
const OPENING_TURNS: RangeInclusive<u32> = 2..=8;
/// How often a random turn is labelled beside the one that is played.
const DETOURS: f64 = 0.5;

/// How positions get their labels.
#[derive(Clone, Copy)]
pub struct Labelling {
    /// For each search.
    pub nodes: u64,
    /// How much of a label comes from that of the next position: the λ of TD(λ).
    pub hindsight: f32,
}

impl Labelling {
    pub fn usual(nodes: u64) -> Self {
        Self { nodes, hindsight: 0.45 }
    }
}

/// What is to be played.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    /// Every game begins here.
    pub start: Position,
    pub labelling: Labelling,
    pub known: &'a Known<'a>,
}

/// One thread's games.
pub struct SelfPlayer {
    pub searcher: QuickSearcher,
    pub rng: Rng,
}

/// A position that has been searched.
struct Labelled {
    position: Position,
    finding: QuickResult,
    target: f32,
    is_known: bool,
}

impl SelfPlayer {
    pub fn new(network: &Arc<Network>, rng: Rng) -> io::Result<Self> {
        Ok(Self { searcher: QuickSearcher::new(Arc::clone(network))?, rng })
    }

    /// Plays one game from a random opening, and adds its quiet positions to `samples`.
    pub fn play(&mut self, lesson: &Lesson, samples: &mut Vec<Sample>) {
        let mut game = History::new(lesson.start);
        for _ in 0..self.rng.random_range(OPENING_TURNS) {
            self.open(lesson, &mut game, samples);
        }

        let mut line = Vec::new();
        while game.outcome().is_none() && line.len() < MAX_TURNS {
            // Most positions in a search come after a poor turn, so such positions are labelled too.
            if self.rng.random_bool(DETOURS) && self.push_random_turn(&mut game) {
                samples.extend(self.label(lesson, &game).sample());
                game.pop();
            }
            let labelled = self.label(lesson, &game);
            let QuickResult { score, turn } = labelled.finding;
            line.push(labelled);
            match turn {
                Some(turn) if !matches!(score, Score::Win(_)) => game.push(turn),
                _ => break,
            }
        }

        let mut later = None;
        for mut labelled in line.into_iter().rev() {
            if let Some(later) = later.filter(|_| !labelled.is_known) {
                labelled.target += lesson.labelling.hindsight * (1.0 - later - labelled.target);
            }
            later = Some(labelled.target);
            samples.extend(labelled.sample());
        }
    }

    /// Plays a random turn that leaves the game about even, if a few tries find one.
    fn open(&mut self, lesson: &Lesson, game: &mut History, samples: &mut Vec<Sample>) {
        for _ in 0..3 {
            // The first turns are too few to be worth a search each time.
            if !self.push_random_turn(game) || game.moves().len() <= 2 {
                return;
            }
            let labelled = self.label(lesson, game);
            samples.extend(labelled.sample());
            if (labelled.target - 0.5).abs() < FAIR {
                return;
            }
            game.pop();
        }
    }

    fn push_random_turn(&mut self, game: &mut History) -> bool {
        random_turn(&game.position(), &mut self.rng).map(|turn| game.push(turn)).is_some()
    }

    fn label(&mut self, lesson: &Lesson, game: &History) -> Labelled {
        let (position, finding) = (game.position(), self.searcher.search(game, lesson.labelling.nodes));
        let known = (lesson.known)(&position);
        Labelled { position, finding, target: expectation(known.unwrap_or(finding.score)), is_known: known.is_some() }
    }
}

impl Labelled {
    /// Checks and captures are the search's to resolve, so the network is not taught them.
    fn sample(&self) -> Option<Sample> {
        let is_noisy =
            self.position.in_check() || self.finding.turn.is_some_and(|turn| eval::is_noisy(&self.position, turn));
        eval::view(&self.position).filter(|_| !is_noisy).map(|view| Sample { view, target: self.target })
    }
}

/// A random turn after which nothing decides the game at a glance, if a few tries find one.
pub fn random_turn(position: &Position, rng: &mut Rng) -> Option<Move> {
    fn random_step(board: &impl Tactics, rng: &mut Rng) -> Option<Step> {
        let mut steps = Steps::new();
        if board.verdict().is_none() {
            board.candidates(&mut steps);
        }
        steps.choose(rng).copied()
    }
    fn attempt(board: &impl Tactics, rng: &mut Rng) -> Option<Move> {
        let first = random_step(board, rng)?;
        let half = board.play(first);
        let turn = Move::new(first, if half.side() == board.side() { random_step(&half, rng)? } else { Step::NONE });
        eval::is_evaluated(&board.play_turn(turn)).then_some(turn)
    }
    with_board!(&position.board, board => (0..8).find_map(|_| attempt(board, rng)))
}
