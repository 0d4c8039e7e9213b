//! The records' reader and writer, for a front end that has none: `text` sends the input, and a query takes it.

use serde_json::{Value, json};

use super::tree;
use crate::record::{MAX_GAME, Numbering, ReadError, Reader, play_steps};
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
        let mut reader = Reader::new(text.as_bytes(), variant, catalog, Numbering::Either);
        let game = |read: Result<_, ReadError>| {
            read.map_or_else(|error| json!({ "error": error.to_string() }), |game| tree::write(&game))
        };
        let games: Vec<Value> = reader.by_ref().take(MAX_GAMES).map(game).collect();
        if games.is_empty() {
            return Err("there is no game in the text".to_owned());
        }
        Ok(json!({ "games": games, "more": reader.next().is_some() }))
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
        let turns: Vec<String> = turns.iter().map(ToString::to_string).collect();
        Ok(json!({ "turns": turns, "step": step.map(|step| step.to_string()) }))
    }
}
