//! Ending games early, by the engines' scores or by length.

use std::fmt;
use std::num::NonZeroU32;

use super::key_value::KeyValue;
use super::player::ReportedScore;
use crate::rules::Color;

/// When a game is ended before the rules end it. By default it never is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjudication {
    resign: Option<ScoreRule>,
    draw: Option<ScoreRule>,
    max_moves: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct ScoreRule {
    score: i64,
    move_count: u32,
    move_number: u32,
    two_sided: bool,
}

/// Follows one game.
#[derive(Default)]
pub struct Adjudicator {
    rules: Adjudication,
    turns: u32,
    level_turns: u32,
    /// By colour: the moves in a row with a score beyond the threshold.
    losing: [u32; 2],
    winning: [u32; 2],
}

impl Adjudication {
    /// Takes the words of `--resign` and `--draw`. An empty list of words leaves that rule off.
    pub fn parse(resign: &[String], draw: &[String], max_moves: Option<u32>) -> Result<Self, String> {
        let resign =
            ScoreRule::parse(resign, "score, movecount, twosided").map_err(|why| format!("--resign: {why}"))?;
        let draw = ScoreRule::parse(draw, "score, movecount, movenumber").map_err(|why| format!("--draw: {why}"))?;
        if resign.is_some_and(|rule| rule.score == 0) {
            return Err("--resign needs score=CENTIPAWNS, above 0".into());
        }
        Ok(Self { resign, draw, max_moves })
    }

    pub(super) fn begin(self) -> Adjudicator {
        Adjudicator { rules: self, ..Adjudicator::default() }
    }
}

/// The rules as they are recorded with each game.
impl fmt::Display for Adjudication {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let resign = self.resign.map(|ScoreRule { score, move_count, two_sided, .. }| {
            format!("resign score={score} movecount={move_count} twosided={two_sided}")
        });
        let draw = self.draw.map(|ScoreRule { score, move_count, move_number, .. }| {
            format!("draw score={score} movecount={move_count} movenumber={move_number}")
        });
        let rules: Vec<_> =
            [resign, draw, self.max_moves.map(|moves| format!("maxmoves {moves}"))].into_iter().flatten().collect();
        if rules.is_empty() { f.write_str("none") } else { f.write_str(&rules.join(", ")) }
    }
}

impl ScoreRule {
    fn parse(words: &[String], keys: &str) -> Result<Option<Self>, String> {
        let mut rule = Self { score: 0, move_count: 1, move_number: 0, two_sided: false };
        for setting in words.iter().map(|word| KeyValue::new(word)) {
            match keys.split(", ").find(|&key| key == setting.key) {
                Some("score") => rule.score = setting.parse::<u32>("centipawns, without a sign")?.into(),
                Some("movecount") => rule.move_count = setting.parse::<NonZeroU32>("a whole number above 0")?.get(),
                Some("movenumber") => rule.move_number = setting.parse("a whole number")?,
                Some("twosided") => rule.two_sided = setting.switch()?,
                _ => return Err(setting.unknown(keys)),
            }
        }
        Ok((!words.is_empty()).then_some(rule))
    }
}

impl Adjudicator {
    /// Takes a turn's score; returns the winner, if any, and the reason once the game is decided.
    pub fn turn(
        &mut self,
        mover: Color,
        number: u32,
        score: Option<ReportedScore>,
    ) -> Option<(Option<Color>, &'static str)> {
        let score = score.map(ReportedScore::centipawns);
        let extend = |run: &mut u32, holds: bool| *run = if holds { *run + 1 } else { 0 };
        self.turns += 1;
        if let Some(rule) = self.rules.resign {
            extend(&mut self.losing[mover as usize], score.is_some_and(|score| score <= -rule.score));
            extend(&mut self.winning[mover as usize], score.is_some_and(|score| score >= rule.score));
            for loser in [mover, !mover] {
                let agreed = !rule.two_sided || self.winning[!loser as usize] >= rule.move_count;
                if agreed && self.losing[loser as usize] >= rule.move_count {
                    return Some((Some(!loser), "resigned by score"));
                }
            }
        }
        if let Some(rule) = self.rules.draw {
            extend(&mut self.level_turns, score.is_some_and(|score| score.abs() <= rule.score));
            if number >= rule.move_number && self.level_turns / 2 >= rule.move_count {
                return Some((None, "drawn by score"));
            }
        }
        self.rules.max_moves.is_some_and(|most| self.turns / 2 >= most).then_some((None, "drawn by length"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turn, from 1, on which the scores decide the game, and the winner.
    fn decide(resign: &str, draw: &str, max_moves: Option<u32>, scores: &[i32]) -> Option<(u32, Option<Color>)> {
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        let mut adjudicator = Adjudication::parse(&words(resign), &words(draw), max_moves).unwrap().begin();
        (0..).zip(scores).find_map(|(turn, &score)| {
            let mover = if turn % 2 == 0 { Color::White } else { Color::Black };
            adjudicator.turn(mover, turn / 2 + 1, Some(ReportedScore::Cp(score))).map(|(winner, _)| (turn + 1, winner))
        })
    }

    #[test]
    fn resigning_takes_an_unbroken_run() {
        let scores = [-500, 0, -499, 0, -500, 0, -600, 500, -600, 500];
        assert_eq!(decide("score=500 movecount=2", "", None, &scores), Some((7, Some(Color::Black))));
        assert_eq!(decide("score=500 movecount=2 twosided", "", None, &scores), Some((10, Some(Color::Black))));
        assert_eq!(decide("", "", None, &scores), None);
    }

    #[test]
    fn a_draw_takes_both_sides_and_the_move_number() {
        let scores = [0, 11, 0, -10, 0, 10, 0, 0, 0, 0];
        assert_eq!(decide("", "score=10 movecount=2", None, &scores), Some((6, None)));
        assert_eq!(decide("", "score=10 movecount=2 movenumber=5", None, &scores), Some((9, None)));
        assert_eq!(decide("", "", Some(4), &scores), Some((8, None)));
    }
}
