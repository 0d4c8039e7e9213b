//! Labelled positions as plain arrays, for those who train players of their own.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::Engine;
use super::jobs::JobError;
use crate::error::EngineError;
use crate::eval::{Layout, SCALE};
use crate::learn::DataFile;
use crate::rules::{
    Actions, Family, Game, History, Move, Position, Ruleset, Step, Steps, Tactics, planes, squares, with_board,
};
use crate::search::{Control, Limits, Score};
use crate::solve::tables::{Solution, Value};

/// The positions that a thread takes from a table at a time.
const SHARE: usize = 1000;
/// The longest walk through a table, and the turns that it tries in each position.
const WALK_TURNS: usize = 60;
const TRIES: usize = 4;
/// How often a random turn is any legal one. The others do not lose at a glance, or most positions would be trivial.
const CARELESS: f64 = 0.1;
/// The most random turns that open a game of self-play.
const OPENING_TURNS: usize = 8;

/// Positions with their labels. Each array has the same positions in the same order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Labels {
    /// Their [`Position::planes`], end to end.
    pub planes: Vec<u8>,
    /// What each is worth to the side to move: from -1, a loss, to 1, a win.
    pub values: Vec<f32>,
    /// The turns to a proved end, or -1.
    pub turns: Vec<i16>,
    /// The best turn as one of the [`Actions`], or -1 if it is not known.
    pub actions: Vec<i32>,
}

impl Labels {
    fn add(&mut self, position: &Position, score: Score, best: Option<Move>) {
        let (ruleset, at) = (position.ruleset(), self.planes.len());
        self.planes.resize(at + ruleset.plane_cells(), 0);
        position.write_planes(&mut self.planes[at..]);
        self.values.push(match score {
            Score::Win(_) => 1.0,
            Score::Loss(_) => -1.0,
            Score::Centipawns(value) => (value as f32 / (2.0 * SCALE as f32)).tanh(),
        });
        self.turns.push(score.turns().map_or(-1, |turns| turns as i16));
        self.actions.push(best.map_or(-1, |turn| Actions::of(ruleset).of_turn(position, turn) as i32));
    }

    fn followed_by(mut self, other: Self) -> Self {
        self.planes.extend(other.planes);
        self.values.extend(other.values);
        self.turns.extend(other.turns);
        self.actions.extend(other.actions);
        self
    }

    /// The positions of a file that `neutron data generate` wrote for a variant. The file does not say whose turn it is, so
    /// each is shown with White to move.
    pub fn from_data_file(path: &Path, ruleset: Ruleset) -> Result<Self, JobError> {
        let refuse = |cause: String| JobError::Invalid(format!("{}: {cause}", path.display()));
        let DataFile { layout, samples, .. } = DataFile::read(path).map_err(|error| refuse(error.to_string()))?;
        if layout != Layout::of(ruleset) {
            return Err(refuse(format!("it is for {layout}, not for {ruleset}")));
        }
        let (mut labels, blank) = (Self::default(), blank_planes(ruleset));
        // A view has the planes of the mover's and the opponent's pieces by turns, in another order of kinds.
        let kinds = if ruleset.family() == Family::NeutralKing { [0, 1, 2, 3] } else { [0, 2, 3, 1] };
        let (files, ranks) = (usize::from(ruleset.files()), usize::from(ruleset.ranks()));
        for sample in samples {
            let at = labels.planes.len();
            labels.planes.extend(&blank);
            let mut mark = |plane: usize, file: usize, rank: usize| {
                // A view has the mover's goal at the bottom.
                let rank = if ruleset.has_far_goal() { ranks - 1 - rank } else { rank };
                labels.planes[at + (plane * ranks + rank) * files + file] = 1;
            };
            let view = &sample.view;
            // Holes are shown as pawns of both sides, and need not be where the board has them unless it is symmetric.
            let holes = view.planes[0] & view.planes[1];
            let sets =
                view.planes.iter().enumerate().map(|(index, set)| (kinds[index / 2] + 4 * (index % 2), set & !holes));
            for (plane, set) in sets.chain([(planes::HOLES, holes)]) {
                squares(set).for_each(|square| mark(plane, square.file().into(), square.rank().into()));
            }
            if layout.anchored {
                let half = files.div_ceil(2);
                mark(planes::NEUTRAL, view.anchor % half, view.anchor / half + layout.margin);
            }
            labels.values.push(2.0 * sample.target - 1.0);
        }
        (labels.turns, labels.actions) = (vec![-1; labels.values.len()], vec![-1; labels.values.len()]);
        Ok(labels)
    }
}

/// The planes of an empty board on which White is to begin a whole turn.
fn blank_planes(ruleset: Ruleset) -> Vec<u8> {
    let (area, has_neutron) = (usize::from(ruleset.files() * ruleset.ranks()), ruleset.family() == Family::Neutron);
    let is_full = |plane| plane == planes::WHITE_TO_MOVE || plane == planes::NEUTRON_DUE && has_neutron;
    (0..ruleset.plane_cells()).map(|cell| u8::from(is_full(cell / area))).collect()
}

impl Engine {
    /// Positions with their exact values, from random walks through the variant's table that keep clear of quick
    /// results. Finding each one's best turn takes some tens of times as long. It works on rayon's threads, and the
    /// result does not depend on how many they are.
    pub fn label_from_table(
        &mut self,
        ruleset: Ruleset,
        count: usize,
        seed: u64,
        with_actions: bool,
        control: &Control,
    ) -> Result<Labels, JobError> {
        let start = playable_start(ruleset)?;
        let table = self.tables.solution(&start).map_err(EngineError::from)?.ok_or_else(|| no_table(ruleset))?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let shares: Vec<(usize, u64)> =
            (0..count).step_by(SHARE).map(|done| (SHARE.min(count - done), rng.random())).collect();
        let walk = |(count, seed)| match control.is_stopped() {
            true => Err(JobError::Stopped),
            false => walk_table(table, start, count, seed, with_actions),
        };
        let parts: Vec<Labels> = shares.into_par_iter().map(walk).collect::<Result<_, _>>()?;
        Ok(parts.into_iter().fold(Labels::default(), Labels::followed_by))
    }

    /// The positions of games that the engine plays from random openings, each with the score and the turn of a search of
    /// so many nodes.
    pub fn label_by_self_play(
        &mut self,
        ruleset: Ruleset,
        count: usize,
        seed: u64,
        nodes: u64,
        control: &Control,
    ) -> Result<Labels, JobError> {
        let (start, limits) = (playable_start(ruleset)?, Limits { nodes: Some(nodes), ..Limits::default() });
        let (mut labels, mut rng) = (Labels::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
        self.clear();
        while labels.values.len() < count {
            let (mut game, opening) = (History::new(start), rng.random_range(2..=OPENING_TURNS));
            while game.outcome().is_none() && labels.values.len() < count {
                let position = game.position();
                let turn = random_turn(&position, &mut rng);
                if game.moves().len() < opening && position.play(turn).outcome().is_none() {
                    game.push(turn);
                    continue;
                }
                let report = self.search_with(&game, &limits, control, |_| {});
                if control.is_stopped() {
                    return Err(JobError::Stopped);
                }
                labels.add(&position, report.lines[0].score, report.lines[0].moves.first().copied());
                game.push(report.best_move.unwrap_or(turn));
            }
        }
        Ok(labels)
    }
}

fn walk_table(
    table: &dyn Solution,
    start: Position,
    count: usize,
    seed: u64,
    with_actions: bool,
) -> Result<Labels, JobError> {
    let (mut labels, mut rng) = (Labels::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
    while labels.values.len() < count {
        let (mut position, mut length) = (Some(start), 0);
        while let Some(from) = position.take().filter(|_| length < WALK_TURNS) {
            let mut farthest = 0;
            for _ in 0..TRIES.min(count - labels.values.len()) {
                let next = from.play(random_turn(&from, &mut rng));
                let value = table.probe(&next).map_err(EngineError::from)?.ok_or_else(|| no_table(start.ruleset()))?;
                let distance = if let Value::Win(turns) | Value::Loss(turns) = value { turns } else { u16::MAX };
                // There are few openings, and every walk would repeat them.
                let is_new = length >= 2 || rng.random_bool(0.05);
                if is_new && (next.outcome().is_none() || length == 0) {
                    let best = if with_actions { table.best_turn(&next).map_err(EngineError::from)? } else { None };
                    labels.add(&next, value.into(), best);
                }
                if distance > farthest && next.outcome().is_none() {
                    (position, farthest) = (Some(next), distance);
                }
            }
            length += 1;
        }
    }
    Ok(labels)
}

fn no_table(ruleset: Ruleset) -> JobError {
    JobError::Invalid(format!("there is no table for {ruleset}; `neutron tables build` makes one"))
}

fn playable_start(ruleset: Ruleset) -> Result<Position, JobError> {
    let start = ruleset.start();
    if History::new(start).outcome().is_some() {
        Err(JobError::Invalid(format!("{ruleset} is over at its start")))
    } else {
        Ok(start)
    }
}

/// The game must not be over.
fn random_turn(position: &Position, rng: &mut Xoshiro256PlusPlus) -> Move {
    fn step(board: &impl Tactics, careless: bool, rng: &mut Xoshiro256PlusPlus) -> Step {
        let mut steps = Steps::new();
        if !careless && board.verdict().is_none() {
            board.candidates(&mut steps);
        }
        if steps.is_empty() {
            board.legal_steps(&mut steps);
        }
        *steps.choose(rng).expect("the game is not over")
    }
    let careless = rng.random_bool(CARELESS);
    with_board!(&position.board, board => {
        let first = step(board, careless, rng);
        let halfway = board.play(first);
        Move::new(first, if halfway.side() == board.side() { step(&halfway, careless, rng) } else { Step::NONE })
    })
}
