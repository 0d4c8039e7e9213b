//! The long jobs beside `go`. Each reports its progress, obeys `stop`, and ends in one `response`.

use serde_json::{Map, Value, json};

use super::command::number;
use super::output::Output;
use crate::engine::Engine;
use crate::engine::jobs::Request;
use crate::rules::History;
use crate::search::Control;

/// The games that are looked through for one puzzle.
const PUZZLE_GAMES: u32 = 200;

/// A job that a line asks for.
#[derive(Debug)]
pub struct JobCommand {
    pub request: Request,
    /// `puzzle` answers with the first puzzle, and not with a list.
    is_one_puzzle: bool,
}

impl JobCommand {
    /// What follows `job`: a name, and a JSON object.
    pub fn from_json(text: &str) -> Result<Self, String> {
        let text = text.trim_start();
        let (name, fields) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '{').unwrap_or(text.len()));
        let request = Request::parse(&name.to_ascii_lowercase(), fields).map_err(|error| error.to_string())?;
        Ok(Self { request, is_one_puzzle: false })
    }

    /// `solve`, `review` or `puzzle`, with the request's fields as pairs of words.
    pub fn from_words(name: &str, words: &[&str]) -> Result<Self, String> {
        let is_one_puzzle = name == "puzzle";
        let mut fields = Map::new();
        if is_one_puzzle {
            fields.extend([("count".to_owned(), json!(1)), ("games".to_owned(), json!(PUZZLE_GAMES))]);
        }
        for pair in words.chunks(2) {
            let (key, text) = (pair[0].to_ascii_lowercase(), pair.get(1).copied());
            let value = match key.as_str() {
                "theme" | "difficulty" => json!(text.unwrap_or_default().to_ascii_lowercase()),
                "movetime" | "nodes" => json!(number(&key, text)?),
                _ => json!(number(&key, text)?.min(u32::MAX.into())),
            };
            fields.insert(key, value);
        }
        let request = Request::new(if is_one_puzzle { "puzzles" } else { name }, fields.into());
        Ok(Self { request: request.map_err(|error| error.to_string())?, is_one_puzzle })
    }

    pub fn run(&self, engine: &mut Engine, game: &History, control: &Control, out: &Output) -> Result<Value, String> {
        let tell = &mut |progress: Value| out.tell(format_args!("info string progress {progress}"), control);
        let mut result = self.request.run(engine, game, control, tell).map_err(|error| error.to_string())?;
        if !self.is_one_puzzle {
            return Ok(result);
        }
        let puzzle = result.pointer_mut("/puzzles/0").map(Value::take);
        puzzle.ok_or_else(|| format!("found no such puzzle in {PUZZLE_GAMES} games"))
    }
}
