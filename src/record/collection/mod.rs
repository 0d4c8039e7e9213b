//! Collections of games, ours or another program's: their results, and what they played in a position.
//!
//! The jobs `results` and `explore` in [`crate::engine::jobs`] read them.

mod add_up;
mod explore;
mod results;
mod standings;
mod termination;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use encoding_rs::Encoding;
use serde::{Deserialize, Deserializer, Serialize, de};

pub(crate) use add_up::add_up;
pub use explore::{Explored, ExploredTurn, GameCounts};
pub(crate) use explore::{explore, turns_from};
pub use results::{ByColor, EngineResult, PairingResult, Performance, Results, SprtResult, WinsDrawsLosses};
pub(crate) use standings::Standings;
pub(crate) use termination::Termination;
use termination::is_forfeit;

use crate::record::{self, GameResult, Numbering, Reader, Record, doubt_on_variant};
use crate::rules::variants::Catalog;
use crate::rules::{History, Ruleset};
use crate::system::text::{excerpt, shortened};

/// Files of games in any form that [`Reader`] takes, and how to read them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameFiles {
    /// `-` is standard input, which JSON may not ask for.
    #[serde(deserialize_with = "without_standard_input")]
    pub files: Vec<PathBuf>,
    /// A file of more variants that the games may name.
    pub variant_path: Option<PathBuf>,
    /// On which rank the games have White begin.
    pub white_rank: Numbering,
    /// A label such as `latin1`. The default is UTF-8.
    pub encoding: Option<String>,
}

/// In the protocol it carries the commands.
pub(crate) fn without_standard_input<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<PathBuf>, D::Error> {
    let files = Vec::<PathBuf>::deserialize(json)?;
    if files.contains(&"-".into()) { Err(de::Error::custom("a job cannot read standard input")) } else { Ok(files) }
}

/// What the user should be told about some games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Notice {
    /// Something was assumed or left out.
    Warning(String),
    /// A game cannot be read.
    Error(String),
}

/// Why a collection gives no answer. A game that cannot be read is only a [`Notice`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CollectionError {
    /// The request is wrong.
    #[error("{0}")]
    Invalid(String),
    /// A file cannot be opened.
    #[error("{}: cannot read it: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The games or the variants that are needed are not there.
    #[error("{0}")]
    Lacking(String),
    /// The caller has stopped the reading.
    #[error("stopped")]
    Stopped,
}

/// The games to which a command applies: those of one variant, or all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Only(Ruleset),
    /// With the variant of those that name none.
    All(Ruleset),
}

impl GameFiles {
    /// Hands over each game, with the result that its turns lead to if they end it. `each` may say why it leaves one out.
    pub(crate) fn read(
        &self,
        wanted: Wanted,
        is_stopped: &dyn Fn() -> bool,
        tell: &mut dyn FnMut(Notice),
        mut each: impl FnMut(&Record, &History) -> Result<(), &'static str>,
    ) -> Result<(), CollectionError> {
        let (Wanted::Only(variant) | Wanted::All(variant)) = wanted;
        let (catalog, encoding) = (self.catalog()?, self.encoding()?);
        let (mut any, mut others) = (false, BTreeSet::new());
        for path in &self.files {
            let input =
                record::open(path, encoding).map_err(|error| CollectionError::Unreadable(path.clone(), error))?;
            let (name, mut left_out) = (path.display(), BTreeMap::<&str, u64>::new());
            for (number, record) in (1..).zip(Reader::new(input, variant, &catalog, self.white_rank)) {
                if is_stopped() {
                    return Err(CollectionError::Stopped);
                }
                let mut record = match record {
                    Ok(record) => record,
                    Err(error) => {
                        tell(Notice::Error(format!("{name}: {error}")));
                        continue;
                    }
                };
                let used = if wanted == Wanted::Only(variant) && !record.start.ruleset().has_rules_of(variant) {
                    others.insert(record.start.ruleset().name());
                    Err("of another variant")
                } else if let Some(other) = record.likelier_variant.filter(|_| !is_forfeit(&record)) {
                    let doubt = doubt_on_variant(&record, other);
                    tell(Notice::Error(format!("{name}: game {number}: {doubt}, or add a Variant tag")));
                    continue;
                } else {
                    any = true;
                    let game = settle(&mut record);
                    record
                        .warnings
                        .iter()
                        .for_each(|warning| tell(Notice::Warning(format!("{name}: game {number}: {warning}"))));
                    each(&record, &game)
                };
                if let Err(why) = used {
                    *left_out.entry(why).or_default() += 1;
                }
            }
            left_out
                .iter()
                .for_each(|(why, count)| tell(Notice::Warning(format!("{name}: games left out as {why}: {count}"))));
        }
        if !any && !others.is_empty() {
            let others = shortened(&Vec::from_iter(others).join(" or "), 300);
            return Err(CollectionError::Lacking(format!("there is no game of {variant}; add --variant {others}")));
        }
        Ok(())
    }

    fn catalog(&self) -> Result<Catalog, CollectionError> {
        let catalog = self.variant_path.as_deref().map(Catalog::read).transpose();
        Ok(catalog.map_err(|error| CollectionError::Lacking(error.to_string()))?.unwrap_or_default())
    }

    fn encoding(&self) -> Result<Option<&'static Encoding>, CollectionError> {
        let find = |label: &String| {
            let encoding = Encoding::for_label_no_replacement(label.as_bytes());
            encoding.ok_or_else(|| CollectionError::Invalid(format!("unknown encoding '{}'", excerpt(label))))
        };
        self.encoding.as_ref().map(find).transpose()
    }
}

/// Gives the record the ending that its turns lead to, and returns the game.
fn settle(record: &mut Record) -> History {
    let mut game = record.history();
    // Another program's games know nothing of our default.
    game.set_move_limit(record.move_limit().unwrap_or(0));
    // A turn that came too late may stand in the record all the same.
    let Some(outcome) = game.outcome().filter(|_| record.result == GameResult::Unfinished || !is_forfeit(record))
    else {
        return game;
    };
    if let Some(recorded) = record.settle_result(Some(outcome)) {
        let found = record.result;
        record
            .warnings
            .push(format!("it is recorded as {recorded}, but its turns lead to {found}; it counts as {found}"));
    }
    record.set_tag("Termination", "normal");
    record.set_tag("Reason", outcome.reason);
    game
}
