//! Texts that number the ranks from the other end, as some rules pages and servers do.

use serde::Deserialize;

use super::Fault;
use crate::rules::{Family, Position};

pub(super) const REVERSED: &str =
    "the ranks are read as numbered from the other end, because the turns are legal only that way";

/// On which rank a text has White begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Numbering {
    /// Rank 1, unless a game is legal only the other way.
    #[default]
    #[serde(rename = "auto")]
    Either,
    /// Rank 1.
    #[serde(rename = "bottom")]
    Usual,
    /// The top rank.
    #[serde(rename = "top")]
    Reversed,
}

impl Numbering {
    /// For each way to read the turns from `start`, whether it is the reversed one. The usual way comes first.
    pub(super) fn ways(self, start: Position) -> &'static [bool] {
        // A FEN has already said which way up the board is.
        let may_turn = start == start.ruleset().start() && start.ruleset().family() != Family::NeutralKing;
        match self {
            Self::Either if may_turn => &[false, true],
            Self::Either | Self::Usual => &[false],
            Self::Reversed => &[true],
        }
    }
}

/// The reading with the highest merit is the one that was meant: that which gets furthest, and the usual one of two that
/// get as far.
pub(super) fn merit(reversed: bool, fault: Option<&Fault>, turns: usize) -> impl Ord + use<> {
    // An ambiguous turn is a legal one, so the other numbering is not the only one that fits.
    let is_ambiguous = !reversed && matches!(fault, Some(Fault::Ambiguous(..)));
    (is_ambiguous, fault.is_none(), turns, !reversed)
}
