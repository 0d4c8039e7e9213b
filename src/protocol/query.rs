//! Questions about the game, and their answers.

use crate::engine::wording::texts;
use crate::rules::variants::own_definition;
use crate::rules::{Color, Family, History, Ruleset};

#[derive(Clone, Copy, Debug)]
pub enum Query {
    P1Turn,
    GameOver,
    Result,
    Reason,
    Check,
    Variant,
    Fen,
    Moves,
    Title,
    Rules,
    Goal,
    Definition,
}

const NAMES: [(&str, Query); 12] = [
    ("p1turn", Query::P1Turn),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("reason", Query::Reason),
    ("check", Query::Check),
    ("variant", Query::Variant),
    ("fen", Query::Fen),
    ("moves", Query::Moves),
    ("title", Query::Title),
    ("rules", Query::Rules),
    ("goal", Query::Goal),
    ("definition", Query::Definition),
];

impl Query {
    pub fn parse(words: &[&str]) -> Result<Self, String> {
        let found = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&words.join(" ")));
        found.map(|&(_, query)| query).ok_or_else(|| {
            format!("expected 'query {}|read-games|read-turns|write-pgn'", NAMES.map(|row| row.0).join("|"))
        })
    }

    /// What follows `response`. There is an answer even without a game.
    pub fn answer(self, variant: Ruleset, game: Option<&History>) -> String {
        let (position, outcome) = (game.map(History::position), game.and_then(History::outcome));
        let or_none = |text: Option<String>| text.unwrap_or_else(|| "none".to_owned());
        match self {
            Self::P1Turn => position.is_none_or(|position| position.side_to_move() == Color::White).to_string(),
            Self::GameOver => (position.is_none() || outcome.is_some()).to_string(),
            Self::Result => {
                let won_by = |winner: Color| ["p1win", "p2win"][winner as usize];
                or_none(outcome.map(|outcome| outcome.winner.map_or("draw", won_by).to_owned()))
            }
            Self::Reason => or_none(outcome.map(|outcome| outcome.reason.to_string())),
            Self::Check => position.is_some_and(|position| position.in_check()).to_string(),
            Self::Variant => variant.to_string(),
            Self::Title => variant.title().to_owned(),
            Self::Rules => variant.rules().join(" "),
            Self::Goal if variant.family() != Family::Neutron => or_none(None),
            Self::Goal => if variant.has_far_goal() { "far" } else { "home" }.to_owned(),
            Self::Definition => or_none(own_definition(variant)),
            Self::Fen => or_none(position.map(|position| position.to_string())),
            Self::Moves => position.map_or(String::new(), |position| texts(&position.legal_moves()).join(" ")),
        }
    }
}
