//! Draws that depend on how a position was reached, and how they are kept from poisoning the table.
//!
//! - Positions that the game has already seen twice are draws wherever the search meets them. Their keys salt every
//!   table key, so entries made under one such set are never read under another.
//! - A repetition within the line, or a count running out, holds for that line only. [`Draws::reach`] records how far
//!   back it looked, and a node whose draw rests on something above it keeps that score out of the table.

use super::score::MAX_PLY;
use crate::rules::{History, Position, Steps, TableKey, Tactics, steps_to_search};

#[derive(Clone)]
pub struct Draws {
    seen_twice: Vec<u64>,
    salt: u64,
    win_was_missed: bool,
    /// Turns from the root until the move limit.
    limit: i32,
    /// The key at the start of each turn of the current line.
    line: [u64; MAX_PLY + 1],
    /// The earliest ply that a draw has rested on since this was last reset.
    pub reach: i32,
}

impl Draws {
    pub fn new(game: &History) -> Self {
        let win_was_missed = game.win_was_missed();
        let seen_twice: Vec<u64> = game.seen_twice().iter().map(Position::key).collect();
        let salt = seen_twice.iter().fold(0, |salt: u64, key| (salt ^ key).wrapping_mul(0xd6e8_feb8_6659_fd93));
        let line = [game.position().key(); MAX_PLY + 1];
        Self { seen_twice, salt, win_was_missed, limit: game.turns_until_limit(), line, reach: i32::MAX }
    }

    /// A mirror image has not been seen twice, so it shares an entry only while nothing has.
    #[inline(always)]
    pub fn table_key(&self, position: &impl Tactics) -> TableKey {
        if self.salt == 0 { position.table_key() } else { TableKey { hash: position.key() ^ self.salt, mirror: None } }
    }

    /// Adds the steps worth searching in this game.
    #[inline(always)]
    pub fn candidates(&self, position: &impl Tactics, steps: &mut Steps) {
        steps_to_search(position, self.win_was_missed, steps);
    }

    pub fn turns_until_limit(&self) -> i32 {
        self.limit
    }

    /// Turns from `ply` until some count draws the game.
    #[inline(always)]
    pub fn turns_left(&self, position: &impl Tactics, ply: i32) -> i32 {
        position.turns_until_draw().min(self.limit - ply)
    }

    #[inline(always)]
    pub fn seen_twice(&self, position: &impl Tactics) -> bool {
        self.salt != 0 && self.seen_twice.binary_search(&position.key()).is_ok()
    }

    /// Enters the position at the start of turn `ply` into the line, and says whether it repeats. Once is enough
    /// within the line: what was best the first time would be best again.
    #[inline(always)]
    pub fn repeats(&mut self, position: &impl Tactics, ply: i32) -> bool {
        self.line[ply as usize] = position.key();
        let mut earlier = ply - 2;
        while earlier >= 0 {
            if self.line[earlier as usize] == position.key() {
                self.reach = self.reach.min(earlier);
                return true;
            }
            earlier -= 2;
        }
        self.seen_twice(position)
    }
}
