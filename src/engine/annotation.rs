//! A review as a record holds it: in glyphs, comments and variations.

use std::ops::Range;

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
        let is_version = |text: &str| text.contains('.') && text.split('.').all(|part| part.parse::<u32>().is_ok());
        let is_other = |name: &&str| !name.is_empty() && !name.strip_prefix("Neutron ").is_some_and(is_version);
        let others = self.tag("Annotator").unwrap_or_default().split(", ").filter(is_other);
        let annotators = others.chain([ANNOTATOR]).collect::<Vec<_>>().join(", ");
        self.set_tag("Annotator", annotators);
        for (turn, review) in self.turns.iter_mut().zip(reviewed).take_while(|(turn, review)| turn.mv == review.played)
        {
            withdraw(turn);
            let Some((mark, advice)) = review.mark.zip(review.advice.as_ref()) else { continue };
            let agrees = turn.glyphs.contains(&mark.glyph());
            if !agrees {
                turn.glyphs.push(mark.glyph());
            }
            let why = review.why.as_ref().map_or(String::new(), |why| format!("{why} "));
            turn.remark(&format!("{}{}. {why}{advice}.", SIGNATURES[usize::from(agrees)], review.words));
            turn.variations.push(variation(BETTER, &review.bestpv));
            if review.pv.len() > 1 {
                turn.variations.push(variation(REFUTATION, &review.pv));
            }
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
    if let Some((remark, added_glyph)) = our_remark(&turn.comment) {
        let (before, after) = (&turn.comment[..remark.start], &turn.comment[remark.end..]);
        turn.comment = format!("{}{after}", before.trim_end()).trim_start().to_owned();
        if let Some(at) = turn.glyphs.iter().rposition(|glyph| [2, 4, 6].contains(glyph)).filter(|_| added_glyph) {
            turn.glyphs.remove(at);
        }
    }
}

/// Where a comment has a review's remark, and whether that came with a glyph. People write "Neutron: " too, so it must
/// go on with a score, and end with the better turn and its score.
fn our_remark(comment: &str) -> Option<(Range<usize>, bool)> {
    let end_of = |start: usize| {
        let (score, _) = comment[start..].split_once(": ")?.1.split_once(". ")?;
        let (better, after) = comment[start..].split_once(". Better: ")?.1.split_once(").")?;
        (is_score(score) && is_score(better.split_once(" (")?.1)).then_some(comment.len() - after.len())
    };
    let starts = SIGNATURES.into_iter().zip([true, false]).flat_map(|(signature, added_glyph)| {
        comment.match_indices(signature).map(move |(start, _)| (start, added_glyph))
    });
    let remarks = starts.filter_map(|(start, added_glyph)| Some((start..end_of(start)?, added_glyph)));
    remarks.max_by_key(|(remark, _)| remark.start)
}

fn is_score(text: &str) -> bool {
    match text.split(' ').collect::<Vec<_>>()[..] {
        ["Draw"] | ["White" | "Black", "has", "won"] | ["White" | "Black", "wins", "in", .., "turn" | "turns"] => true,
        [number] => number.starts_with(['+', '-']) && number.contains('.') && number.parse::<f32>().is_ok(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn only_a_reviews_own_words_are_withdrawn() {
        let ours = "Neutron: +9.40. Loses much. Better: d2e2,c1c4 (White wins in 5 turns).";
        for theirs in [
            "Neutron: c3-d2 is what I feared (too long).",
            "Good for the Neutron: it is free (for now). Hm",
            "Neutron: -> d2 is what I feared. Better: a1a4 (+1 tempo).",
            "I disagree. Better: c3d4,d5a2 (+5.59).",
        ] {
            let reviewed =
                [format!("{theirs} {ours}"), format!("{ours} {theirs}")].map(|comment| (comment, vec![2, 2]));
            for (comment, glyphs) in reviewed.into_iter().chain([(theirs.to_owned(), vec![2])]) {
                let mut turn = AnnotatedMove::new(Variant::Neutron.start().legal_moves()[0]);
                (turn.comment, turn.glyphs) = (comment, glyphs);
                withdraw(&mut turn);
                assert_eq!((turn.comment.as_str(), &turn.glyphs[..]), (theirs, &[2][..]));
            }
        }
        let mut record = Record::new(Variant::Neutron.start());
        record.set_tag("Annotator", "Neutron Club, Neutron 0.1.0, Neutron 45");
        record.annotate(&Review::new(Vec::new()));
        let annotators = concat!("Neutron Club, Neutron 45, Neutron ", env!("CARGO_PKG_VERSION"));
        assert_eq!(record.tag("Annotator"), Some(annotators));
    }
}
