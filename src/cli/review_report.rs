//! A reviewed game, for people.

use std::io::{self, Write};

use neutron::engine::jobs::{Marks, PlayerSummary, ReviewResult, ReviewedTurn};
use neutron::engine::wording::{numbering, texts};
use neutron::record::{GameResult, Record};
use neutron::rules::{Color, Move, Outcome, Position};

/// The turns of a line that are shown after its first.
const LINE_TURNS: usize = 6;

pub struct Reviewed<'a> {
    pub record: &'a Record,
    pub outcome: Option<Outcome>,
    pub review: &'a ReviewResult,
}

impl Reviewed<'_> {
    /// The position in which a turn was played.
    pub fn before(&self, turn: &ReviewedTurn) -> Position {
        self.record.start.ruleset().position(&turn.fen).expect("the review wrote this FEN")
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_title(out)?;
        for turn in &self.review.turns {
            let played = format!("{}{}", turn.played, turn.mark.map(|mark| mark.to_string()).unwrap_or_default());
            let advice = turn.advice.as_deref().unwrap_or_default();
            let row = format!("{:<7}{played:<13}{:<33}{advice}", numbering(&self.before(turn)), turn.words);
            writeln!(out, "{}", row.trim_end())?;
            turn.why.iter().try_for_each(|why| writeln!(out, "{:7}{why}", ""))?;
        }
        self.write_summary(out)?;
        if let Some(index) = self.review.turning_point {
            self.write_lesson(out, &self.review.turns[index])?;
        }
        writeln!(out)
    }

    fn write_title(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { record, review, .. } = *self;
        let players = record.tag("White").zip(record.tag("Black")).map(|(white, black)| format!("{white} - {black}"));
        let known = [record.tag("Event").map(str::to_owned), players, Some(review.variant.clone())];
        let title: Vec<String> =
            known.into_iter().flatten().filter(|text| !["?", "? - ?"].contains(&text.as_str())).collect();
        writeln!(out, "Game {}: {}", review.game, title.join(", ").replace(char::is_control, " "))?;
        match review.turns.iter().all(|turn| turn.exact) {
            true => writeln!(out, "Exact values. Each counts the turn beside it.\n"),
            false => {
                writeln!(out, "Each win is proved, and its length includes that turn. Scores above 0 favour White.\n")
            }
        }
    }

    fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { record, outcome, review } = *self;
        let end = match (outcome, record.result) {
            (Some(outcome), _) => outcome.to_string(),
            (None, GameResult::Unfinished) => "Unfinished".to_owned(),
            (None, result) => format!("Result: {result}"),
        };
        let players = [(Color::White, review.players.white), (Color::Black, review.players.black)];
        let [white, black] =
            players.map(|(_, PlayerSummary { marks, .. })| marks.blunders + marks.poor + marks.dubious);
        writeln!(out, "\n{end}. Mistakes: White {white}, Black {black}.")?;
        for turn in review.turns.iter().filter(|turn| turn.mistake.is_some()) {
            writeln!(out, "Before {:<7}--fen \"{}\"", numbering(&self.before(turn)), turn.fen)?;
        }
        for (side, PlayerSummary { turn_count, best_count, marks: Marks { blunders, poor, dubious }, .. }) in players {
            let marks = format!("?? {blunders}, ? {poor}, ?! {dubious}");
            writeln!(out, "{side} played a best turn in {best_count} of {turn_count}: {marks}.")?;
        }
        Ok(())
    }

    /// The board before the turn, what was wrong with it, and what to play instead.
    fn write_lesson(&self, out: &mut impl Write, turn: &ReviewedTurn) -> io::Result<()> {
        let Some((mark, fault)) = turn.mark.zip(turn.fault.as_ref()) else { return Ok(()) };
        let (position, played) = (self.before(turn), turn.played);
        writeln!(out, "\nThe turning point: {} {played}{mark} {fault}.\n", numbering(&position))?;
        writeln!(out, "{}\n", position.diagram())?;
        writeln!(out, "After {played:<10} {}{}", turn.words, continuation(&turn.pv))?;
        writeln!(out, "After {:<10} {}{}", turn.bestmove, turn.bestwords, continuation(&turn.bestpv))?;
        let end = turn.pv.iter().fold(position, |position, &turn| position.play(turn));
        match end.outcome() {
            Some(outcome) => writeln!(out, "With best play after {played}, the game ends in {end}. {outcome}."),
            None => Ok(()),
        }
    }
}

fn continuation(line: &[Move]) -> String {
    match &line[1..line.len().min(LINE_TURNS + 1)] {
        [] => String::new(),
        shown => format!(": {}{}", texts(shown).join(" "), if shown.len() + 1 < line.len() { " ..." } else { "" }),
    }
}
