//! A review as a record holds it: in glyphs, comments and variations.

use crate::engine::Review;
use crate::engine::jobs::ReviewedTurn;
use crate::record::{AnnotatedMove, Record, Variation};
use crate::rules::Move;

/// How our remarks begin, so that a second review can replace them. The second is for a turn that had our glyph already.
const SIGNATURES: [&str; 2] = ["Neutron: ", "Neutron agrees: "];
/// How our variations begin.
const BETTER: &str = "Neutron: better";
const REFUTATION: &str = "Neutron: refutation";
/// The turns of a line that are worth showing.
const LINE_TURNS: usize = 12;

impl Record {
    /// Writes the review of this game into it, in place of an earlier one: glyphs, comments, and the better turn and
    /// the refutation as variations.
    pub fn annotate(&mut self, review: &Review) {
        self.annotate_turns(&review.turns.iter().map(ReviewedTurn::from).collect::<Vec<_>>());
    }

    /// The same from the turns of a [`ReviewResult`](crate::engine::jobs::ReviewResult).
    pub fn annotate_turns(&mut self, reviewed: &[ReviewedTurn]) {
        const ANNOTATOR: &str = concat!("Neutron ", env!("CARGO_PKG_VERSION"));
        let others = self
            .tag("Annotator")
            .unwrap_or_default()
            .split(", ")
            .filter(|name| !name.is_empty() && !name.starts_with("Neutron "));
        let annotators = others.chain([ANNOTATOR]).collect::<Vec<_>>().join(", ");
        self.set_tag("Annotator", annotators);
        for (turn, review) in self.turns.iter_mut().zip(reviewed).take_while(|(turn, review)| turn.mv == review.played)
        {
            withdraw(turn);
            let Some((mark, advice)) = review.mark.zip(review.advice.as_ref()) else { continue };
            let agrees = turn.glyphs.contains(&mark.glyph());
            turn.glyphs.extend((!agrees).then_some(mark.glyph()));
            let why = review.why.as_ref().map_or(String::new(), |why| format!("{why} "));
            turn.remark(&format!("{}{}. {why}{advice}.", SIGNATURES[usize::from(agrees)], review.words));
            turn.variations.push(variation(BETTER, &review.bestpv));
            turn.variations.extend((review.pv.len() > 1).then(|| variation(REFUTATION, &review.pv)));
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
