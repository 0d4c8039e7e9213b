//! Rulesets that are defined at run time: what makes one playable, and how a binary file names it.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::fen::{self, FenError, FenFlaw};
use super::keys::{Family, Rules, Switches};
use super::ruleset::Entry;
use super::terrain::Outline;
use super::variants::{own_definition, parse_definition};
use super::{Color, MAX_PIECES, Outcome, Reason, Ruleset, Square, Variant};

/// The most different definitions in the life of a process. None is ever freed, so that positions can be `Copy`.
const MAX_DEFINITIONS: usize = 10_000;
const MAX_NAME: usize = 40;
const MAX_START: usize = 200;
/// More men could have more moves than a list of steps holds.
const MAX_MEN: u32 = 16;

/// Why a definition makes no game.
#[derive(Debug, thiserror::Error)]
pub enum Unplayable {
    #[error("a variant's name has 1 to {MAX_NAME} letters, digits, hyphens and underscores")]
    Name,
    #[error("the board has {files} files and {ranks} ranks, and may have 3 to 8 of each")]
    Size { files: u8, ranks: u8 },
    #[error("Neutral King Chess is played on a whole board of 8 files and 8 ranks")]
    ChessBoard,
    #[error("{side} has {count} pieces, and may have {most}")]
    Crowded { side: Color, count: u32, most: u32 },
    #[error("a start may have {MAX_START} characters at most")]
    LongStart,
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("a start needs more than the board: add '{0}', say, for White to begin")]
    BareBoard(&'static str),
    #[error("the top rank has {top} squares and rank {rank} has {found}; write a missing square as 'x'")]
    Ragged { top: u8, rank: u8, found: usize },
    #[error("unknown piece {letter:?} on {square}; the kinds are P, H, C and N, in lower case for Black, and *")]
    UnknownKind { letter: char, square: Square },
    #[error("{0} is to begin, and has no legal turn")]
    NoTurn(Color),
    #[error("the game is over at the start ({0})")]
    Over(Outcome),
    #[error("more than {MAX_DEFINITIONS} different variants have been defined")]
    TooMany,
}

impl Ruleset {
    /// A variant of `base`'s family.
    pub(crate) fn define(name: &str, base: Variant, start: &str, switches: Switches) -> Result<Self, Unplayable> {
        type Definition = (String, Variant, String, Switches);
        static DEFINED: LazyLock<Mutex<HashMap<Definition, Ruleset>>> = LazyLock::new(Mutex::default);

        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !(1..=MAX_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(Unplayable::Name);
        }
        let start = checked_start(base, start, switches)?;
        let mut defined = DEFINED.lock().expect("no holder of the lock can panic");
        let key = (name.to_owned(), base, start.clone(), switches);
        if defined.len() >= MAX_DEFINITIONS && !defined.contains_key(&key) {
            return Err(Unplayable::TooMany);
        }
        Ok(*defined.entry(key).or_insert_with(|| {
            let rules = Rules { start: start.leak(), switches, ..base.rules() };
            Self(Box::leak(Box::new(Entry::new(name.to_owned().leak(), base, rules))))
        }))
    }

    /// One line from which a file's reader gets the same ruleset: a built-in name, or a name and its definition.
    pub(crate) fn signature(self) -> String {
        own_definition(self).map_or(self.name().to_owned(), |definition| format!("{self} {definition}"))
    }

    /// The inverse of [`Ruleset::signature`], for the lines of every release.
    pub(crate) fn from_signature(line: &str) -> Option<Self> {
        match line.split_once(' ') {
            None => Self::named(line, Self::built_in()).ok(),
            Some((name, definition)) if definition.starts_with('{') => parse_definition(name, definition).ok(),
            Some((name, digits)) => {
                let (base, start, switches) = Switches::read_digits(digits)?;
                Self::define(name, base, start, switches).ok()
            }
        }
    }
}

/// The start in its usual spelling, so that equal rules have equal text, if a game can be played from it.
#[allow(unsafe_code)]
fn checked_start(base: Variant, start: &str, switches: Switches) -> Result<String, Unplayable> {
    /// Reading a FEN takes a ruleset, and those live for ever. One that is only tried must not.
    ///
    /// # Safety
    /// The result must not be used after the argument's life.
    unsafe fn for_ever<T: ?Sized>(borrowed: &T) -> &'static T {
        // SAFETY: the caller's promise.
        unsafe { &*std::ptr::from_ref(borrowed) }
    }

    if start.len() > MAX_START {
        return Err(Unplayable::LongStart);
    }
    let family = base.rules().family;
    check_board(family, start)?;
    // SAFETY: only `trial` holds it, which ends with this function.
    let trial = Entry::new("", base, Rules { family, start: unsafe { for_ever(start) }, switches });
    // SAFETY: only `position` holds it. What is returned is text and plain values, which refer to no ruleset.
    let position = Ruleset(unsafe { for_ever(&trial) }).position(start).map_err(|error| for_designer(error, family))?;
    match position.outcome() {
        None => Ok(position.to_string()),
        Some(outcome) if outcome.reason == Reason::NoLegalTurn => Err(Unplayable::NoTurn(position.side_to_move())),
        Some(outcome) => Err(Unplayable::Over(outcome)),
    }
}

/// The FEN's own words compare it with the variant, which here is yet to be made.
fn for_designer(error: FenError, family: Family) -> Unplayable {
    match error.0 {
        FenFlaw::MissingField("side") => {
            Unplayable::BareBoard(if family == Family::NeutralKing { " w - -" } else { " w p" })
        }
        FenFlaw::RankLength { rank, found, expected } => Unplayable::Ragged { top: expected, rank, found },
        FenFlaw::UnknownPiece { letter, square, .. } if family == Family::Neutron => {
            Unplayable::UnknownKind { letter, square }
        }
        _ => error.into(),
    }
}

/// What must hold before a start can be read at all.
fn check_board(family: Family, start: &str) -> Result<(), Unplayable> {
    let Outline { files, ranks, squares, .. } = Outline::of(start);
    if !(3..=8).contains(&files) || !(3..=8).contains(&ranks) {
        return Err(Unplayable::Size { files, ranks });
    }
    let is_chess = family == Family::NeutralKing;
    if is_chess && ((files, ranks) != (8, 8) || squares != u64::MAX && start.contains(['x', 'X'])) {
        return Err(Unplayable::ChessBoard);
    }
    let most = if is_chess { MAX_MEN } else { MAX_PIECES };
    [Color::White, Color::Black].into_iter().try_for_each(|side| match fen::count(start, "pnbrhc", side) {
        count if count > most => Err(Unplayable::Crowded { side, count, most }),
        _ => Ok(()),
    })
}
