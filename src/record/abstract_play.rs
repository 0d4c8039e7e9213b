//! Abstract Play's game records, whose schema is `gamerecord.json` in AbstractPlay/recranks, and its names for the rules.

use std::cmp::Ordering;

use serde::Deserialize;
use serde_json::Value;

use super::list::play_moves;
use super::start::parse_fen;
use super::{AnnotatedMove, Fault, GameResult, MAX_TURNS, Record};
use crate::rules::variants::{Catalog, parse_definition};
use crate::rules::{Color, Ruleset, Variant};
use crate::system::text::{excerpt, shortened};

#[derive(Deserialize)]
struct JsonRecord {
    header: JsonHeader,
    /// Rounds, each with an entry for each player. `None` is a player who did not move.
    moves: Vec<Vec<Option<JsonMove>>>,
}

#[derive(Deserialize)]
struct JsonHeader {
    game: JsonGame,
    event: Option<String>,
    round: Option<String>,
    site: Option<JsonSite>,
    #[serde(rename = "date-start")]
    date: Option<String>,
    /// The first player, then the second.
    players: Vec<JsonPlayer>,
    #[serde(rename = "startingPosition")]
    start: Option<String>,
}

#[derive(Deserialize)]
struct JsonGame {
    name: String,
    variants: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct JsonSite {
    name: String,
    /// A text or a number.
    gameid: Option<Value>,
}

#[derive(Deserialize)]
struct JsonPlayer {
    name: String,
    /// The higher number has won.
    result: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a move must be a text, null, or an object with a text in \"move\"")]
enum JsonMove {
    Text(String),
    Object { r#move: String, sequence: Option<i64>, result: Option<Value> },
}

/// What the site writes in place of a move when a game ends early, with the tags `Termination` and `Reason` for it.
const ENDINGS: [(&str, &str, &str); 4] = [
    ("resign", "normal", "resignation"),
    ("draw", "normal", "draw agreed"),
    ("timeout", "time forfeit", "out of time"),
    ("abandoned", "abandoned", "abandoned"),
];

/// Reads one game from its JSON text.
pub fn read(json: &str, catalog: &Catalog) -> Result<Record, Fault> {
    let JsonRecord { header, moves } = serde_json::from_str(json).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        Fault::NotAbstractPlay(shortened(error.to_string().trim_end_matches(&place), 200))
    })?;
    let mut record = header.into_record(catalog)?;
    let mut position = record.start;
    for mut round in moves.into_iter().map(|round| round.into_iter().flatten().collect::<Vec<_>>()) {
        if round.iter().all(|entry| entry.sequence().is_some()) {
            round.sort_by_key(JsonMove::sequence);
        }
        for entry in round {
            let text = entry.text().trim();
            if let Some(&(word, termination, reason)) = ENDINGS.iter().find(|end| end.0.eq_ignore_ascii_case(text)) {
                record.set_tag("Termination", termination);
                record.set_tag("Reason", reason);
                // Nobody has won an abandoned game, but it is no draw.
                record.result = if word == "abandoned" { GameResult::Unfinished } else { record.result };
                continue;
            }
            let &[turn] = play_moves(position, text)?.moves() else {
                return Err(Fault::NotAbstractPlay(format!("\"{}\" is not one turn", excerpt(text))));
            };
            if record.turns.len() == MAX_TURNS {
                return Err(Fault::ManyTurns);
            }
            let mut annotated = AnnotatedMove::new(turn);
            annotated.remark(entry.remark());
            record.turns.push(annotated);
            position = position.play(turn);
        }
    }
    record.warnings.extend(record.played_past_draw());
    Ok(record)
}

impl JsonHeader {
    fn into_record(self, catalog: &Catalog) -> Result<Record, Fault> {
        let labels = self.game.variants.iter().flatten().map(String::as_str);
        let variant = ruleset(&self.game.name, labels, catalog).map_err(Fault::BadStart)?;
        let fen = self.start.filter(|fen| !fen.trim().is_empty());
        let mut record = Record::new(fen.map_or(Ok(variant.start()), |fen| parse_fen(variant, &fen))?);
        let [first, second] = &self.players[..] else {
            return Err(Fault::NotAbstractPlay(format!("it has {} players, not two", self.players.len())));
        };
        let [white, black] =
            if record.start.side_to_move() == Color::White { [first, second] } else { [second, first] };
        record.result = match white.result.zip(black.result).map(|(white, black)| white.total_cmp(&black)) {
            Some(Ordering::Greater) => GameResult::Win(Color::White),
            Some(Ordering::Less) => GameResult::Win(Color::Black),
            Some(Ordering::Equal) => GameResult::Draw,
            None => GameResult::Unfinished,
        };
        let (site, id) = self.site.map(|site| (site.name, site.gameid)).unzip();
        let tags = [
            ("Event", self.event),
            ("Site", site),
            ("Date", self.date.and_then(|date| Some(date.get(..10)?.replace('-', ".")))),
            ("Round", self.round),
            ("White", Some(white.name.clone())),
            ("Black", Some(black.name.clone())),
            ("GameId", id.flatten().map(|id| id.as_str().map_or(id.to_string(), str::to_owned))),
        ];
        record.tags.extend(tags.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        Ok(record)
    }
}

impl JsonMove {
    fn text(&self) -> &str {
        let (Self::Text(text) | Self::Object { r#move: text, .. }) = self;
        text
    }

    fn sequence(&self) -> Option<i64> {
        if let Self::Object { sequence, .. } = self { *sequence } else { None }
    }

    /// The move's result, if that is in words.
    fn remark(&self) -> &str {
        if let Self::Object { result: Some(Value::String(words)), .. } = self { words } else { "" }
    }
}

/// The rules that a game's name and the labels of its variants give. A label is the site's name for a variant, as in
/// "Restricted mobility", or its identifier. A combination that is not built in is defined here.
pub fn ruleset<'a>(game: &str, labels: impl Iterator<Item = &'a str>, catalog: &Catalog) -> Result<Ruleset, String> {
    let named = catalog.find_loosely(game).map_err(|error| error.to_string())?;
    let mut far_goal = named == Variant::CoNeutron.into();
    let mut labels = labels.filter(|label| !label.trim().is_empty()).peekable();
    if !far_goal && named != Variant::Neutron.into() {
        return labels.next().map_or(Ok(named), |label| Err(format!("{named} has no variant '{}'", excerpt(label))));
    }
    let (mut board, mut landing) = (None, None);
    for label in labels {
        let bare = label.to_lowercase().replace('×', "x").replace(|c: char| !c.is_alphanumeric(), "");
        let contradicts = match bare.trim_end_matches("board").trim_end_matches("mobility") {
            "" | "default" => false,
            "coneutron" => {
                far_goal = true;
                false
            }
            "5x5" => choose(&mut board, Variant::Neutron),
            "5x7" => choose(&mut board, Variant::Neutron5x7),
            "7x5" => choose(&mut board, Variant::Neutron7x5),
            "7x7" => choose(&mut board, Variant::Neutron7),
            "norestrictions" => choose(&mut landing, "anywhere"),
            "restricted" => choose(&mut landing, "restricted"),
            "doublerestricted" => choose(&mut landing, "double-restricted"),
            _ => {
                return Err(format!(
                    "Neutron has no variant '{}'; it has 5x7, 7x5 and 7x7 boards, CoNeutron, and restricted or double \
                     restricted mobility",
                    excerpt(label)
                ));
            }
        };
        if contradicts {
            return Err(format!("the variant '{}' contradicts an earlier one", excerpt(label)));
        }
    }

    let (board, landing) = (board.unwrap_or(Variant::Neutron), landing.unwrap_or("anywhere"));
    let suffix = if landing == "anywhere" { String::new() } else { format!("-{landing}") };
    let name = format!("{}{board}{suffix}", if far_goal { "co" } else { "" });
    if let Ok(built_in) = name.parse::<Variant>() {
        return Ok(built_in.into());
    }
    // CoNeutron also has a full first turn.
    let (goal, phase) = if far_goal { ("far", " w n") } else { ("home", " w p") };
    let start = board.start().to_string().replace(" w p", phase);
    parse_definition(
        &name,
        &format!("{{ base = '{board}', start = '{start}', goal = '{goal}', landing = '{landing}' }}"),
    )
}

/// Makes a choice, and tells whether another had been made.
fn choose<T: Copy + PartialEq>(choice: &mut Option<T>, value: T) -> bool {
    choice.replace(value).is_some_and(|earlier| earlier != value)
}
