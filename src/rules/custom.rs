//! Rulesets that are defined at run time: what makes one playable, and how a binary file names it.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::fen::{self, FenError, Flaw};
use super::row::{Family, Landing, Row, Switches};
use super::terrain::Outline;
use super::{Color, MAX_PIECES, Outcome, Ruleset, Square, Variant};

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
    #[error("the game is over at the start ({0})")]
    Over(Outcome),
    #[error("more than {MAX_DEFINITIONS} different variants have been defined")]
    TooMany,
}

impl Ruleset {
    /// A variant of `base`'s family. It is played on that family's general backend.
    pub(crate) fn define(name: &str, base: Variant, start: &str, switches: Switches) -> Result<Self, Unplayable> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !(1..=MAX_NAME).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err(Unplayable::Name);
        }
        if start.len() > MAX_START {
            return Err(Unplayable::LongStart);
        }
        let family = base.row().backend.family();
        check_board(family, start)?;
        let position = Self::intern(name, base, start, switches)?.position(start);
        let position = position.map_err(|error| for_designer(error, family))?;
        match position.outcome() {
            Some(outcome) => Err(Unplayable::Over(outcome)),
            // Under the FEN's usual spelling, so that a record's definition gives the ruleset of the file's.
            None => Self::intern(name, base, &position.to_string(), switches),
        }
    }

    fn intern(name: &str, base: Variant, start: &str, switches: Switches) -> Result<Self, Unplayable> {
        type Definition = (String, Variant, String, Switches);
        static DEFINED: LazyLock<Mutex<HashMap<Definition, Ruleset>>> = LazyLock::new(Mutex::default);
        let mut defined = DEFINED.lock().expect("no holder of the lock can panic");
        let key = (name.to_owned(), base, start.to_owned(), switches);
        if defined.len() >= MAX_DEFINITIONS && !defined.contains_key(&key) {
            return Err(Unplayable::TooMany);
        }
        Ok(*defined.entry(key).or_insert_with(|| {
            let (name, start) = (&*name.to_owned().leak(), &*start.to_owned().leak());
            let backend = base.row().backend.general();
            let row = Row { name, title: name, start, switches, backend, proof: None, bench: (8, None) };
            Self::leak(row, base)
        }))
    }

    /// One line from which a file's reader gets the same ruleset: a built-in name, or a name and its definition.
    pub(crate) fn signature(self) -> String {
        let Row { name, start, switches, .. } = *self.row();
        let Switches { neutron_steps, far_goal, landing, ko, double_step } = switches;
        let digits = [neutron_steps.into(), far_goal.into(), landing as u8, ko.into(), double_step.into()];
        let digits: String = digits.iter().map(u8::to_string).collect();
        if self.is_built_in() { name.to_owned() } else { format!("{name} {} {digits} {start}", self.base()) }
    }

    pub(crate) fn from_signature(line: &str) -> Option<Self> {
        let [name, base, digits, start] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Self::named(line, Self::built_in()).ok();
        };
        let [steps, far, landing, ko, double_step] =
            <[u8; 5]>::try_from(digits.as_bytes()).ok()?.map(|digit| digit ^ b'0');
        let landing = *[Landing::Anywhere, Landing::Restricted, Landing::DoubleRestricted].get(usize::from(landing))?;
        let switches =
            Switches { neutron_steps: steps > 0, far_goal: far > 0, landing, ko: ko > 0, double_step: double_step > 0 };
        let base = base.parse::<Variant>().ok()?;
        let fits = base.row().backend.family() == Family::Neutron || !switches.far_goal && !switches.neutron_steps;
        Self::define(name, base, start, switches).ok().filter(|_| fits)
    }

    /// How many pieces with one of these letters a player has at the start.
    pub(super) fn at_start(self, letters: &str, owner: Color) -> u32 {
        count(self.row().start, letters, owner)
    }
}

fn count(fen: &str, letters: &str, owner: Color) -> u32 {
    let board = fen.split_whitespace().next().unwrap_or_default();
    letters.chars().map(|letter| board.matches(fen::cased(letter, owner)).count() as u32).sum()
}

/// The FEN's own words compare it with the variant, which here is yet to be made.
fn for_designer(error: FenError, family: Family) -> Unplayable {
    match error.0 {
        Flaw::MissingField("side") => {
            Unplayable::BareBoard(if family == Family::NeutralKing { " w - -" } else { " w p" })
        }
        Flaw::RankLength { rank, found, expected } => Unplayable::Ragged { top: expected, rank, found },
        Flaw::UnknownPiece { letter, square, .. } if family == Family::Neutron => {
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
    [Color::White, Color::Black].into_iter().try_for_each(|side| match count(start, "pnbrhc", side) {
        count if count > most => Err(Unplayable::Crowded { side, count, most }),
        _ => Ok(()),
    })
}
