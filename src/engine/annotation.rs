//! The engine's findings as records hold them: a review in words, marks and variations, and a puzzle as EPD.

use crate::engine::puzzles::Puzzle;
use crate::engine::wording::{in_turns, in_words};
use crate::engine::{Inaccuracy, Judgement, Mark, Mistake, Review};
use crate::record::{AnnotatedMove, Record, Variation, to_epd};
use crate::rules::Move;

/// How our remarks begin, so that a second review can replace them. The second is for a turn that had our glyph already.
const SIGNATURES: [&str; 2] = ["Neutron: ", "Neutron agrees: "];
/// How our variations begin.
const BETTER: &str = "Neutron: better";
const REFUTATION: &str = "Neutron: refutation";
/// The turns of a line that are worth showing.
pub const LINE_TURNS: usize = 12;

/// The ways in which one kind of fault is written.
pub struct Label {
    /// For programs.
    pub name: &'static str,
    pub mark: Mark,
    pub words: &'static str,
}

/// `None` for a turn without a mark.
pub fn label(turn: &Judgement) -> Option<Label> {
    let (name, words) = match (turn.mistake, turn.inaccuracy) {
        (Some(Mistake::ThrewWin), _) => ("threw_win", "Throws away the win"),
        (Some(Mistake::ThrewDraw), _) => ("threw_draw", "Throws away the draw"),
        (Some(Mistake::AllowedLoss), _) => ("allowed_loss", "Loses by force"),
        (Some(Mistake::MissedWin), _) => ("missed_win", "Misses a forced win"),
        (Some(Mistake::LostMuch), _) => ("lost_much", "Loses much"),
        (None, Some(Inaccuracy::SlowedWin)) => ("slowed_win", "Slows the win"),
        (None, Some(Inaccuracy::HastenedLoss)) => ("hastened_loss", "Hastens the loss"),
        (None, None) => return None,
    };
    Some(Label { name, mark: turn.mark()?, words })
}

pub fn score_after(turn: &Judgement) -> String {
    in_words(turn.played_line.score, turn.position.side_to_move(), turn.report.exact)
}

pub fn best_score(turn: &Judgement) -> String {
    in_words(turn.best().score, turn.position.side_to_move(), turn.report.exact)
}

pub fn advice(turn: &Judgement, label: &Label) -> String {
    format!("{}. Better: {} ({})", label.words, turn.best().moves[0], best_score(turn))
}

impl Record {
    /// Writes the review of this game into it, in place of an earlier one: glyphs, comments, and the better turn and
    /// the refutation as variations.
    pub fn annotate(&mut self, review: &Review) {
        const ANNOTATOR: &str = concat!("Neutron ", env!("CARGO_PKG_VERSION"));
        let others = self
            .tag("Annotator")
            .unwrap_or_default()
            .split(", ")
            .filter(|name| !name.is_empty() && !name.starts_with("Neutron "));
        let annotators = others.chain([ANNOTATOR]).collect::<Vec<_>>().join(", ");
        self.set_tag("Annotator", annotators);
        for (turn, judgement) in
            self.turns.iter_mut().zip(&review.turns).take_while(|(turn, judgement)| turn.mv == judgement.played())
        {
            withdraw(turn);
            let Some(label) = label(judgement) else { continue };
            let agrees = turn.glyphs.contains(&label.mark.glyph());
            turn.glyphs.extend((!agrees).then_some(label.mark.glyph()));
            turn.remark(&format!(
                "{}{}. {}.",
                SIGNATURES[usize::from(agrees)],
                score_after(judgement),
                advice(judgement, &label)
            ));
            turn.variations.push(variation(BETTER, &judgement.best().moves));
            turn.variations.extend(
                (judgement.played_line.moves.len() > 1).then(|| variation(REFUTATION, &judgement.played_line.moves)),
            );
        }
    }
}

fn variation(comment: &str, moves: &[Move]) -> Variation {
    Variation {
        comment: comment.to_owned(),
        turns: moves.iter().take(LINE_TURNS).copied().map(AnnotatedMove::new).collect(),
    }
}

/// Takes out what an earlier review has added, but for a variation that somebody has worked on since.
fn withdraw(turn: &mut AnnotatedMove) {
    let is_bare = |turn: &AnnotatedMove| *turn == AnnotatedMove::new(turn.mv);
    turn.variations
        .retain(|line| ![BETTER, REFUTATION].contains(&line.comment.as_str()) || !line.turns.iter().all(is_bare));
    for (signature, added_glyph) in SIGNATURES.into_iter().zip([true, false]) {
        if let Some((before, ours)) = turn.comment.split_once(signature)
            && let Some((_, after)) = ours.split_once(").")
        {
            turn.comment = format!("{}{after}", before.trim_end()).trim_start().to_owned();
            if let Some(at) = turn.glyphs.iter().rposition(|glyph| [2, 4, 6].contains(glyph)).filter(|_| added_glyph) {
                turn.glyphs.remove(at);
            }
        }
    }
}

pub fn puzzle_epd(puzzle: &Puzzle, id: &str) -> String {
    let mover = puzzle.position.side_to_move();
    let task = puzzle.turns.map_or(format!("{mover} saves the draw"), |turns| {
        format!("{mover} wins {} {}", if puzzle.is_shortest { "in" } else { "within" }, in_turns(turns))
    });
    let mut operations =
        vec![("bm", puzzle.solution.to_string()), ("c0", format!("\"{task}\"")), ("id", format!("\"{id}\""))];
    operations.extend(puzzle.depth.map(|depth| ("acd", depth.to_string())));
    to_epd(&puzzle.position, &operations)
}
