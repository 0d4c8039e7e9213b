//! Judging the turns of a game.

use super::Engine;
use crate::game::{History, Move, Position};
use crate::search::{Limits, Line, Report, Score};

/// A drop in the estimate that is worth pointing out.
const MUCH: i32 = 150;
/// Beyond this, the game is decided and a further change means little.
const DECIDED: i32 = 600;

/// What a turn cost the player who made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A proved win became a proved draw or loss.
    ThrewWin,
    /// A proved draw became a proved loss.
    ThrewDraw,
    /// There was a proved win, and none was found after the turn.
    MissedWin,
    /// The turn is proved to lose, and no loss was found after the best one.
    AllowedLoss,
    /// The estimate fell by a lot.
    LostMuch,
}

pub struct Judgement {
    pub position: Position,
    pub played: Move,
    /// The score of the turn that was played, for its player.
    pub score: Score,
    /// The search of the position, whose first line is the best turn.
    pub report: Report,
    pub mistake: Option<Mistake>,
}

impl Judgement {
    pub fn best(&self) -> &Line {
        &self.report.lines[0]
    }
}

impl Engine {
    /// Judges each turn, calling `progress` after it. It works from the end, so that what is proved about the later
    /// positions is at hand for the earlier ones.
    pub(crate) fn review(&mut self, mut game: History, limits: &Limits, mut progress: impl FnMut()) -> Vec<Judgement> {
        self.clear();
        let mut judgements = Vec::new();
        while let Some(played) = game.pop() {
            let mut report = self.search(&game, limits);
            let mut score = report.lines[0].score;
            if report.best_move != Some(played) {
                // The same depth for both, or the difference would be one of horizons.
                let depth = Some(report.depth).filter(|_| matches!(score, Score::Centipawns(_))).or(limits.depth);
                let own = self.search(&game, &Limits { search_moves: vec![played], depth, ..limits.clone() });
                report.exact &= own.exact;
                report.table_error = report.table_error.or(own.table_error);
                score = own.lines[0].score;
                if score >= report.lines[0].score {
                    (report.lines, report.best_move) = (own.lines, Some(played));
                }
            }
            let mistake = classify(report.lines[0].score, score, report.exact);
            judgements.push(Judgement { position: game.position(), played, score, report, mistake });
            progress();
        }
        judgements.reverse();
        judgements
    }
}

fn classify(best: Score, played: Score, exact: bool) -> Option<Mistake> {
    match (best, played) {
        (_, Score::Win(_)) | (Score::Loss(_), _) => None,
        (Score::Win(_), Score::Centipawns(_)) if !exact => Some(Mistake::MissedWin),
        (Score::Win(_), _) => Some(Mistake::ThrewWin),
        (_, Score::Loss(_)) => Some(if exact { Mistake::ThrewDraw } else { Mistake::AllowedLoss }),
        (Score::Centipawns(best), Score::Centipawns(played)) => {
            (best.clamp(-DECIDED, DECIDED) - played.clamp(-DECIDED, DECIDED) >= MUCH).then_some(Mistake::LostMuch)
        }
    }
}
