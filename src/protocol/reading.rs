//! The records' reader and writer, for a front end that has none: `text` sends the input, and a query takes it.

use serde_json::{Value, json};

use super::tree;
use crate::record::{Listed, MAX_GAME, Numbering, PositionList, ReadError, Reader, Record, play_steps};
use crate::rules::variants::Catalog;
use crate::rules::{History, Ruleset};

/// The most games in one answer.
const MAX_GAMES: usize = 100;

/// What has been sent since the last reading.
#[derive(Default)]
pub struct Text {
    text: String,
    /// A piece that was refused spoils the whole.
    fault: Option<String>,
}

impl Text {
    /// Adds a piece, written as a JSON string.
    pub fn add(&mut self, literal: &str) {
        match serde_json::from_str::<String>(literal) {
            Ok(piece) if self.text.len() + piece.len() <= MAX_GAME => self.text.push_str(&piece),
            Ok(_) => self.fault = Some(format!("the text is longer than {} MiB", MAX_GAME >> 20)),
            Err(error) => self.fault = Some(format!("'text' takes one JSON string: {error}")),
        }
    }

    /// The games of the text. `variant` is that of those which name none.
    pub fn games(self, variant: Ruleset, catalog: &Catalog) -> Result<Value, String> {
        self.fault.map_or(Ok(()), Err)?;
        let text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        if is_epd(&text) {
            first_games(PositionList::new(text.as_bytes(), variant), write_test)
        } else {
            first_games(Reader::new(text.as_bytes(), variant, catalog, Numbering::Either), tree::write)
        }
    }

    /// The PGN of the game that the text gives as JSON.
    pub fn pgn(self, catalog: &Catalog) -> Result<Value, String> {
        self.fault.map_or(Ok(()), Err)?;
        Ok(tree::read(&self.text, catalog)?.to_string().into())
    }

    /// The turns from the game's last position, and the first step of one more if the text ends with that.
    pub fn turns(self, game: &History) -> Result<Value, String> {
        self.fault.map_or(Ok(()), Err)?;
        let (turns, step) = play_steps(game.position(), &self.text).map_err(|fault| fault.to_string())?;
        Ok(json!({ "turns": turns, "step": step.map(|step| step.to_string()) }))
    }
}

fn first_games<T>(
    mut reader: impl Iterator<Item = Result<T, ReadError>>,
    write: fn(&T) -> Value,
) -> Result<Value, String> {
    let game = |read: Result<T, ReadError>| {
        read.map_or_else(|error| json!({ "error": error.to_string() }), |game| write(&game))
    };
    let games: Vec<Value> = reader.by_ref().take(MAX_GAMES).map(game).collect();
    if games.is_empty() {
        return Err("there is no game in the text".to_owned());
    }
    Ok(json!({ "games": games, "more": reader.next().is_some() }))
}

/// Whether a line is a position followed by one of EPD's operations. In PGN such words stand only in tags and comments.
fn is_epd(text: &str) -> bool {
    let is_test = |line: &str| {
        let mut words = line.split_whitespace().take_while(|word| !word.contains(['{', '#']));
        words.next().is_some_and(|board| board.matches('/').count() >= 2)
            && words.any(|word| ["bm", "am", "dm", "id", "c0"].contains(&word))
    };
    text.lines().take_while(|line| !line.trim_start().starts_with('[')).any(is_test)
}

/// A test position as a game, with the turns that it asks for and warns of.
fn write_test(listed: &Listed) -> Value {
    let has_task = listed.best.len() + listed.avoid.len() > 0;
    let mut record = if has_task { Record::new(listed.game.position()) } else { Record::of(&listed.game) };
    record.tags = listed.id.iter().map(|id| ("Event".to_owned(), id.clone())).collect();
    record.comment = listed.comment.clone().unwrap_or_default();
    let mut game = tree::write(&record);
    game["best"] = json!(listed.best);
    game["avoid"] = json!(listed.avoid);
    game
}
