//! The long jobs beside `go`. Each reports its progress, obeys `stop`, and ends in one `response`.

use serde_json::{Value, json};

use super::output::Output;
use crate::engine::Engine;
use crate::engine::json;
use crate::engine::puzzles::Finder;
use crate::record::Record;
use crate::rules::{History, Ruleset};
use crate::search::{Control, Limits};

/// The games that are looked through for one puzzle.
const PUZZLE_GAMES: u32 = 200;
const STOPPED: &str = "stopped before there was an answer";

#[derive(Debug)]
pub enum Study {
    Review(Limits),
    Solve(Limits),
    Puzzle { seed: u32, fewest: u32, most: Option<u32> },
}

impl Study {
    /// Whether it ends without a `stop`.
    pub fn is_finite(&self) -> bool {
        !matches!(self, Self::Solve(Limits { move_time: None, nodes: None, .. }))
    }

    pub fn run(&self, engine: &mut Engine, game: &History, control: &Control, out: &Output) -> Result<Value, String> {
        let tell = |progress: Value| out.tell(format_args!("info string progress {progress}"), control);
        match *self {
            Self::Review(ref limits) => {
                let progress = |done| tell(json!({ "done": done, "total": game.moves().len() }));
                let review = engine.review_with(game, limits, control, progress).ok_or(STOPPED)?;
                Ok(json::review(&review, &Record::of(game), 1))
            }
            Self::Solve(ref limits) => {
                let answer = engine.solve_with(game, limits, control, |answer| tell(json::answer(answer, game)));
                Ok(json::answer(&answer.map_err(|error| error.to_string())?, game))
            }
            Self::Puzzle { seed, fewest, most } => {
                let progress = |games| tell(json!({ "games": games }));
                find_puzzle(engine, game.position().ruleset(), seed, (fewest, most), control, progress)
            }
        }
    }
}

fn find_puzzle(
    engine: &mut Engine,
    variant: Ruleset,
    seed: u32,
    (fewest, most): (u32, Option<u32>),
    control: &Control,
    progress: impl Fn(u32),
) -> Result<Value, String> {
    let mut finder = Finder::new(engine, control, fewest, most);
    for number in 1..=PUZZLE_GAMES {
        if let Some(puzzle) = finder.in_casual_game(variant, seed, number).map_err(|error| error.to_string())? {
            return Ok(json::puzzle(&puzzle, &puzzle.id(number)));
        }
        if control.is_stopped() {
            return Err(STOPPED.to_owned());
        }
        progress(number);
    }
    Err(format!("found no such puzzle in {PUZZLE_GAMES} games"))
}
