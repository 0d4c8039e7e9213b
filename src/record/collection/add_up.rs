//! Adds up the games of several files, such as the shards of a match, each game once.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::standings::{Standings, game_key, is_ours};
use super::{CollectionError, GameFiles, Notice, Results, Wanted};
use crate::record::{GameResult, Record};
use crate::rules::{History, Ruleset};
use crate::stats::Sprt;
use crate::system::text::{excerpt, shortened};

/// The results of all the finished games in some files. `variant` is that of the games which name none, and `sprt`
/// tests the first engine of the first file.
pub fn add_up(
    files: &GameFiles,
    variant: Ruleset,
    sprt: Option<Sprt>,
    is_stopped: &dyn Fn() -> bool,
    tell: &mut dyn FnMut(Notice),
) -> Result<Results, CollectionError> {
    sprt.map_or(Ok(()), |sprt| sprt.check()).map_err(CollectionError::Invalid)?;
    let (mut standings, mut seen) = (Standings::new(Vec::new()), HashSet::new());
    let fingerprints = RandomState::new();
    let mut conditions = BTreeMap::<String, BTreeSet<String>>::new();
    files.read(Wanted::All(variant), is_stopped, tell, |game, _| {
        if game.result == GameResult::Unfinished {
            return Err("unfinished");
        }
        // Only our own games are numbered well enough to be recognised.
        let turns = || Vec::from_iter(game.turns.iter().map(|turn| turn.mv));
        if is_ours(game) && !seen.insert(fingerprints.hash_one((game_key(game), turns()))) {
            return Err("already counted (same engines, seed, round and turns)");
        }
        for side in ["White", "Black"] {
            conditions.entry(game.tag(side).unwrap_or("?").to_owned()).or_default().insert(conditions_of(game, side));
        }
        standings.add(game);
        Ok(())
    })?;
    for (engine, kinds) in conditions.into_iter().filter(|(_, kinds)| kinds.len() > 1) {
        let kinds = shortened(&Vec::from_iter(kinds).join("; "), 300);
        tell(Notice::Warning(format!("unlike games of {} are added up: {kinds}", excerpt(&engine))));
    }
    let copies: u64 = standings.pairings().map(|(_, tally)| tally.repeated_singles).sum();
    if copies > 0 {
        tell(Notice::Warning(format!(
            "games without a partner that repeat an earlier one, and add no evidence: {copies}"
        )));
    }
    match (standings.games, sprt, standings.names.len()) {
        (0, ..) => return Err(CollectionError::Lacking("found no finished games".into())),
        (_, Some(_), 2) => {
            let unpaired: u64 = standings.total(0).singles.iter().sum();
            if unpaired > 0 {
                tell(Notice::Warning(format!(
                    "the sequential test takes pairs of games, and leaves out {unpaired} that have no partner"
                )));
            }
        }
        (_, Some(_), engines) => {
            return Err(CollectionError::Lacking(format!(
                "--sprt compares two engines, and these games have {engines}"
            )));
        }
        (_, None, _) => {}
    }
    Ok(Results::new(&standings, sprt, false))
}

/// The variant, the move limit and the settings under which one side has played.
fn conditions_of(game: &Record, side: &str) -> String {
    let limit = game.move_limit().filter(|&limit| limit != History::DEFAULT_MOVE_LIMIT);
    let limit = limit.map_or(String::new(), |limit| format!(" with move limit {limit}"));
    format!("{}{limit} {}", game.start.ruleset(), game.tag(&format!("{side}Settings")).unwrap_or_default())
}
