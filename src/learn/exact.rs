//! Labels from a solved table, along random walks that keep to positions which are far from decided.

use rand::RngExt;

use super::{Rng, expectation_of_win, open_turns};
use crate::rules::{Position, Ruleset};
use crate::solve::tables::{Solution, TableError, Value};

const TURNS: usize = 60;

/// Labels every position that the walk tries, so the quick losses around its path are there too.
pub fn walk(variant: Ruleset, table: &dyn Solution, rng: &mut Rng) -> Result<Vec<(Position, f32)>, TableError> {
    let (mut position, mut labelled) = (variant.start(), Vec::new());
    for turn_number in 0..TURNS {
        let (far_enough, before) = (rng.random_range(4..16), position);
        let mut farthest = 0;
        for turn in open_turns(&before, rng).take(6) {
            let next = before.play(turn);
            let (distance, target) = match table.probe(&next)? {
                Some(Value::Win(turns)) => (turns, expectation_of_win(turns.into())),
                Some(Value::Loss(turns)) => (turns, 1.0 - expectation_of_win(turns.into())),
                Some(Value::Draw) | None => (u16::MAX, 0.5),
            };
            // There are few openings, and every walk would repeat them.
            labelled.extend((turn_number >= 3 || rng.random_bool(0.1)).then_some((next, target)));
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
    Ok(labelled)
}
