//! The openings of a collection of games.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::record::collection::{CollectionError, GameFiles, Notice, Wanted, turns_from};
use crate::rules::{History, Move, Position};

/// The lines of so many `turns` that the games have played from a position, the most played first. Lines that end in
/// the same position count as the first of them, and those of fewer than `min_games` games are left out.
///
/// From the variant's start, a game that begins elsewhere gives its own first turns.
pub fn played_openings(
    files: &GameFiles,
    from: Position,
    turns: u32,
    min_games: u64,
    tell: &mut dyn FnMut(Notice),
) -> Result<impl ExactSizeIterator<Item = History> + use<>, CollectionError> {
    let (mut lines, mut places) = (Vec::<(u64, Position, Vec<Move>)>::new(), HashMap::new());
    let is_from_start = from == from.ruleset().start();
    files.read(Wanted::Only(from.ruleset()), &|| false, tell, |_, game| {
        let found = turns_from(game, from).map(|played| (from, played));
        let Some((start, played)) = found.or(is_from_start.then(|| (game.start(), game.moves()))) else {
            return Ok(());
        };
        let line = history(start, played.get(..turns as usize).ok_or("too short")?);
        if line.outcome().is_some() {
            return Err("too short");
        }
        let place = *places.entry(line.position().key()).or_insert_with(|| {
            lines.push((0, start, line.moves().to_vec()));
            lines.len() - 1
        });
        lines[place].0 += 1;
        Ok(())
    })?;
    lines.retain(|line| line.0 >= min_games);
    lines.sort_by_key(|line| Reverse(line.0));
    Ok(lines.into_iter().map(|(_, start, turns)| history(start, &turns)))
}

pub(super) fn history(start: Position, turns: &[Move]) -> History {
    let mut game = History::new(start);
    turns.iter().for_each(|&turn| game.push(turn));
    game
}
