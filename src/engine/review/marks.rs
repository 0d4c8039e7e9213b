//! What a turn cost the player who made it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::explanation::Explanation;
use crate::rules::{Move, Position};
use crate::search::{Line, Report, Score};

/// A drop in the estimate that is worth pointing out.
const MUCH: i32 = 150;
/// Beyond this, the game is decided and a further change means little.
const DECIDED: i32 = 600;
/// An estimate below this may well be a loss that is too deep to prove, so no turn there is said to lose the game.
const DOUBTFUL: i32 = -50;
/// From this down it nearly always is, so a turn that lets the loss be proved gets no mark.
pub const HOPELESS: i32 = -300;
/// The turns by which a win must grow, or a loss shrink, to be worth pointing out.
pub const MANY_TURNS: u32 = 4;

/// A turn that changes, or may change, the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mistake {
    /// A proved win became a proved draw or loss.
    ThrewWin,
    /// A proved draw became a proved loss.
    ThrewDraw,
    /// There was a proved win, and the turn ends the game in a draw. With exact values that is a `ThrewWin`.
    MissedWin,
    /// The turn is proved to lose, in a position that stands well and could not be proved lost.
    AllowedLoss,
    /// The estimate fell by a lot.
    LostMuch,
}

/// A turn that keeps the result, but is proved to change its distance by many turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Inaccuracy {
    /// The win takes at least four turns more.
    SlowedWin,
    /// The loss comes at least four turns sooner.
    HastenedLoss,
}

/// How grave a turn's fault is. It is shown as its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// `?!`, for an [`Inaccuracy`].
    #[serde(rename = "?!")]
    Dubious,
    /// `?`, for a [`Mistake`] that may not have changed the result.
    #[serde(rename = "?")]
    Poor,
    /// `??`, for one after which the worse result is proved.
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    /// PGN's numeric annotation glyph.
    pub fn glyph(self) -> u8 {
        match self {
            Self::Dubious => 6,
            Self::Poor => 2,
            Self::Blunder => 4,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Dubious => "?!",
            Self::Poor => "?",
            Self::Blunder => "??",
        })
    }
}

/// What the review makes of one turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// Before the turn.
    pub position: Position,
    /// The turn that was played, with its score for its player and the best play after it.
    pub played_line: Line,
    /// The search of the position, whose first line is the best turn.
    pub report: Report,
    /// What it did to the result.
    pub mistake: Option<Mistake>,
    /// What it did to the result's distance.
    pub inaccuracy: Option<Inaccuracy>,
}

impl Judgement {
    /// The turn that was played.
    pub fn played(&self) -> Move {
        self.played_line.moves[0]
    }

    /// The line of the best turn.
    pub fn best(&self) -> &Line {
        &self.report.lines[0]
    }

    /// What was wrong with the turn, in a few words.
    pub fn fault(&self) -> Option<&'static str> {
        Some(match (self.mistake, self.inaccuracy) {
            (Some(Mistake::ThrewWin), _) => "Throws away the win",
            (Some(Mistake::ThrewDraw), _) => "Throws away the draw",
            (Some(Mistake::AllowedLoss), _) => "Loses by force",
            (Some(Mistake::MissedWin), _) => "Misses a forced win",
            (Some(Mistake::LostMuch), _) => "Loses much",
            (None, Some(Inaccuracy::SlowedWin)) => "Slows the win",
            (None, Some(Inaccuracy::HastenedLoss)) => "Hastens the loss",
            (None, None) => return None,
        })
    }

    /// What is proved against a turn that has a mark: the loss that it allows, or else the win that it passes over.
    pub(in crate::engine) fn explanation(&self) -> Option<Explanation> {
        self.mark()?;
        let (played, best) = (&self.played_line, self.best());
        let claim = match (played.score, best.score) {
            (Score::Loss(_), best) => {
                return Some(Explanation::of_loss(self.position, &played.moves, matches!(best, Score::Loss(_))));
            }
            (Score::Win(_), _) => "wins sooner",
            (_, Score::Win(_)) if self.mistake == Some(Mistake::LostMuch) => "wins by force",
            (_, Score::Win(_)) => "wins, where this only draws",
            _ => return None,
        };
        Some(Explanation::of_win(self.position, &best.moves, &format!("{} {claim}", best.moves[0])))
    }

    /// The mark that the turn has earned, if any.
    pub fn mark(&self) -> Option<Mark> {
        match self.mistake {
            Some(Mistake::ThrewWin | Mistake::ThrewDraw | Mistake::AllowedLoss) => Some(Mark::Blunder),
            Some(Mistake::MissedWin | Mistake::LostMuch) => Some(Mark::Poor),
            None => self.inaccuracy.map(|_| Mark::Dubious),
        }
    }
}

/// `draws` says that the turn ends the game in a draw. An estimate after a proved win shows nothing: it may win too.
pub fn classify(best: Score, played: Score, exact: bool, draws: bool) -> Option<Mistake> {
    let falls = |from: i32, to: i32| from.clamp(-DECIDED, DECIDED) - to.clamp(-DECIDED, DECIDED) >= MUCH;
    match (best, played) {
        (_, Score::Win(_)) | (Score::Loss(_), _) => None,
        (Score::Win(_), Score::Loss(_)) => Some(Mistake::ThrewWin),
        (Score::Win(_), _) if exact => Some(Mistake::ThrewWin),
        (Score::Win(_), _) if draws => Some(Mistake::MissedWin),
        (Score::Win(_), Score::Centipawns(played)) => falls(0, played).then_some(Mistake::LostMuch),
        (_, Score::Loss(_)) if exact => Some(Mistake::ThrewDraw),
        (Score::Centipawns(DOUBTFUL..), Score::Loss(_)) => Some(Mistake::AllowedLoss),
        (Score::Centipawns(best), Score::Loss(_)) => (best > HOPELESS).then_some(Mistake::LostMuch),
        (Score::Centipawns(best), Score::Centipawns(played)) => falls(best, played).then_some(Mistake::LostMuch),
    }
}

/// What the two scores would mean if their distances were exact.
pub fn seeming_inaccuracy(best: Score, played: Score) -> Option<Inaccuracy> {
    match (best, played) {
        (Score::Win(best), Score::Win(played)) if played >= best + MANY_TURNS => Some(Inaccuracy::SlowedWin),
        (Score::Loss(best), Score::Loss(played)) if best >= played + MANY_TURNS => Some(Inaccuracy::HastenedLoss),
        _ => None,
    }
}
