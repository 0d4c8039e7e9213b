//! A record as JSON, with its whole tree.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::record::{AnnotatedMove, GameResult, MAX_NESTING, MAX_TAGS, MAX_TURNS, Record, Variation, is_free_tag};
use crate::rules::Position;
use crate::rules::variants::{Catalog, own_definition, parse_definition};
use crate::system::text::excerpt;

pub fn write(game: &Record) -> Value {
    let variant = game.start.ruleset();
    json!({
        "variant": variant.name(),
        "definition": own_definition(variant),
        "fen": (game.start != variant.start()).then(|| game.start.to_string()),
        "tags": game.tags,
        "comment": game.comment,
        "turns": write_turns(&game.turns),
        "result": game.result.to_string(),
        "warnings": game.warnings,
    })
}

fn write_turns(turns: &[AnnotatedMove]) -> Value {
    let line =
        |line: &Variation| object([("comment", line.comment.clone().into()), ("turns", write_turns(&line.turns))]);
    let node = |turn: &AnnotatedMove| {
        object([
            ("move", turn.mv.to_string().into()),
            ("glyphs", turn.glyphs.clone().into()),
            ("comment", turn.comment.clone().into()),
            ("variations", turn.variations.iter().map(line).collect()),
        ])
    };
    turns.iter().map(node).collect()
}

/// `json!` would copy the tree at each level.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().collect()
}

/// One level of an object. The deeper ones stay text, since a record may nest further than serde_json recurses.
struct Fields<'a>(HashMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    fn of(text: &'a str) -> Result<Self, String> {
        serde_json::from_str(text).map(Self).map_err(|error| format!("the game is not a JSON object: {error}"))
    }

    /// The default stands for a field that is missing or null.
    fn get<T: Deserialize<'a> + Default>(&self, name: &str) -> Result<T, String> {
        let value = self.0.get(name).map_or(Ok(None), |raw| serde_json::from_str(raw.get()));
        value.map(Option::unwrap_or_default).map_err(|error| format!("bad '{name}': {}", excerpt(&error.to_string())))
    }
}

pub fn read(text: &str, catalog: &Catalog) -> Result<Record, String> {
    let game = Fields::of(text)?;
    let name: String = game.get("variant")?;
    let variant = match game.get::<Option<String>>("definition")? {
        Some(definition) => parse_definition(&name, &definition)?,
        None => catalog.find(&name).map_err(|error| error.to_string())?,
    };
    let start = variant.position_or_start(game.get::<Option<String>>("fen")?.as_deref());
    let mut record = Record::new(start.map_err(|error| error.to_string())?);
    let tags: Vec<(String, String)> = game.get("tags")?;
    if tags.len() > MAX_TAGS {
        return Err(format!("a game may have {MAX_TAGS} tags at most"));
    }
    if let Some((name, _)) = tags.iter().find(|(name, _)| !is_free_tag(name)) {
        return Err(format!("'{}' cannot be among the tags", excerpt(name)));
    }
    let result = game.get::<Option<String>>("result")?;
    record.result = result.map_or(Some(record.result), |text| GameResult::parse(&text)).ok_or("bad 'result'")?;
    let Variation { comment, turns } = read_line(&game, record.start, 0)?;
    Ok(Record { tags, comment, turns, ..record })
}

fn read_line(line: &Fields, mut position: Position, depth: usize) -> Result<Variation, String> {
    let nodes: Vec<&RawValue> = line.get("turns")?;
    if depth > MAX_NESTING || nodes.len() > MAX_TURNS {
        return Err(format!("variations may nest {MAX_NESTING} deep, and a line may have {MAX_TURNS} turns"));
    }
    let mut turns = Vec::new();
    for node in nodes {
        let node = Fields::of(node.get())?;
        let mv =
            position.parse_move(&node.get::<String>("move")?).map_err(|error| format!("{error} (in {position})"))?;
        let branch = |line: &RawValue| read_line(&Fields::of(line.get())?, position, depth + 1);
        let variations = node.get::<Vec<&RawValue>>("variations")?.into_iter().map(branch).collect::<Result<_, _>>()?;
        turns.push(AnnotatedMove { mv, glyphs: node.get("glyphs")?, comment: node.get("comment")?, variations });
        position = position.play(mv);
    }
    Ok(Variation { comment: line.get("comment")?, turns })
}
