//! Labels from a solved table, along random walks that keep to positions which are far from decided.

use rand::RngExt;

use super::self_play::random_turn;
use super::{Rng, Sample, expectation};
use crate::eval;
use crate::rules::Ruleset;
use crate::search::Score;
use crate::solve::tables::{Solution, TableError, Value};

const TURNS: usize = 60;

/// Labels every position that the walk tries, so the quick losses around its path are there too.
pub fn walk(
    variant: Ruleset,
    table: &dyn Solution,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) -> Result<(), TableError> {
    let mut position = variant.start();
    for turn_number in 0..TURNS {
        let (far_enough, before) = (rng.random_range(4..16), position);
        let mut farthest = 0;
        for _ in 0..6 {
            let Some(next) = random_turn(&before, rng).map(|turn| before.play(turn)) else { continue };
            let score = Score::from(table.probe(&next)?.unwrap_or(Value::Draw));
            let distance = score.turns().unwrap_or(u32::MAX);
            // There are few openings, and every walk would repeat them.
            if turn_number >= 3 || rng.random_bool(0.1) {
                samples.extend(eval::view(&next).map(|view| Sample { view, target: expectation(score) }));
            }
            if distance > farthest {
                (position, farthest) = (next, distance);
            }
            if distance >= far_enough {
                break;
            }
        }
        if farthest < 3 {
            break;
        }
    }
    Ok(())
}
