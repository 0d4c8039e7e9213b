//! A reviewed game, for people.

use std::io::{self, Write};

use neutron::engine::annotation::{LINE_TURNS, advice, best_score, label, score_after};
use neutron::engine::wording::{numbering, texts};
use neutron::engine::{Judgement, Review, Summary};
use neutron::record::{GameResult, Record};
use neutron::rules::{Color, Move, Outcome};

const SIDES: [Color; 2] = [Color::White, Color::Black];

pub struct Reviewed<'a> {
    pub number: usize,
    pub record: &'a Record,
    pub outcome: Option<Outcome>,
    pub review: &'a Review,
}

impl Reviewed<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { number, record, outcome, review } = *self;
        let turns = &review.turns;
        let players = record.tag("White").zip(record.tag("Black")).map(|(white, black)| format!("{white} - {black}"));
        let known = [record.tag("Event").map(str::to_owned), players, Some(record.start.ruleset().to_string())];
        let title: Vec<String> =
            known.into_iter().flatten().filter(|text| !["?", "? - ?"].contains(&text.as_str())).collect();
        writeln!(out, "Game {number}: {}", title.join(", ").replace(char::is_control, " "))?;
        match turns.iter().all(|turn| turn.report.exact) {
            true => writeln!(out, "Exact values, from the table. Each counts the turn beside it.\n")?,
            false => writeln!(
                out,
                "Wins are proved, in at most so many turns with the one beside them; scores above 0 favour White.\n"
            )?,
        }

        for turn in turns {
            let (mark, advice) =
                label(turn).map(|label| (label.mark.to_string(), advice(turn, &label))).unwrap_or_default();
            let played = format!("{}{mark}", turn.played());
            let row = format!("{:<7}{played:<13}{:<25}{advice}", numbering(&turn.position), score_after(turn));
            writeln!(out, "{}", row.trim_end())?;
        }

        let recorded = if record.result == GameResult::Unfinished {
            "Unfinished".to_owned()
        } else {
            format!("Result: {}", record.result)
        };
        let [white, black] =
            SIDES.map(|side| review.summary(side)).map(|play| play.blunders + play.poor + play.dubious);
        let end = outcome.map_or(recorded, |outcome| outcome.to_string());
        writeln!(out, "\n{end}. Mistakes: White {white}, Black {black}.")?;
        for turn in turns.iter().filter(|turn| turn.mistake.is_some()) {
            writeln!(out, "Before {:<7}--fen \"{}\"", numbering(&turn.position), turn.position)?;
        }
        for side in SIDES {
            let Summary { turns, best, blunders, poor, dubious, .. } = review.summary(side);
            writeln!(out, "{side} played a best turn in {best} of {turns}: ?? {blunders}, ? {poor}, ?! {dubious}.")?;
        }
        review.turning_point(record.result.winner()).map(|at| write_lesson(out, &turns[at])).transpose()?;
        writeln!(out)
    }
}

/// The board before the turn, what was wrong with it, and what to play instead.
fn write_lesson(out: &mut impl Write, turn: &Judgement) -> io::Result<()> {
    let Some(label) = label(turn) else { return Ok(()) };
    let (position, better) = (turn.position, &turn.best().moves);
    writeln!(out, "\nThe turning point: {} {}{} {}.\n", numbering(&position), turn.played(), label.mark, label.words)?;
    writeln!(out, "{}\n", position.diagram())?;
    let rest = |moves: &[Move]| match &moves[1..moves.len().min(LINE_TURNS / 2 + 1)] {
        [] => String::new(),
        shown => format!(": {}{}", texts(shown).join(" "), if shown.len() + 1 < moves.len() { " ..." } else { "" }),
    };
    writeln!(out, "After {:<10} {}{}", turn.played(), score_after(turn), rest(&turn.played_line.moves))?;
    writeln!(out, "After {:<10} {}{}", better[0], best_score(turn), rest(better))?;
    let end = turn.played_line.moves.iter().fold(position, |position, &turn| position.play(turn));
    match end.outcome() {
        Some(outcome) => writeln!(out, "With best play after {}, the game ends in {end}. {outcome}.", turn.played()),
        None => Ok(()),
    }
}
