//! PGN's export format.

use std::fmt;

use super::{AnnotatedMove, Record};
use crate::rules::variants::definition;
use crate::rules::{Color, Position};
use crate::system::text::printable;

const WIDTH: usize = 79;

/// The tags that every game has, in order, each with its text for "unknown". `Result` follows them.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (name, unknown) in ROSTER {
            write_tag(f, name, self.tag(name).unwrap_or(unknown))?;
        }
        write_tag(f, "Result", &self.result.to_string())?;
        write_tag(f, "Variant", &self.start.ruleset().to_string())?;
        if !self.start.ruleset().is_built_in() {
            write_tag(f, "VariantDefinition", &definition(self.start.ruleset()))?;
        }
        write_tag(f, "SetUp", "1")?;
        write_tag(f, "FEN", &self.start.to_string())?;
        for (name, value) in &self.tags {
            if !ROSTER.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) {
                write_tag(f, name, value)?;
            }
        }
        writeln!(f)?;

        let mut column = 0;
        for unit in self.movetext() {
            if column > 0 {
                let fits = column + 1 + unit.len() <= WIDTH;
                f.write_str(if fits { " " } else { "\n" })?;
                column = if fits { column + 1 } else { 0 };
            }
            f.write_str(&unit)?;
            column += unit.len();
        }
        f.write_str("\n\n")
    }
}

impl Record {
    /// The pieces between which a line may break. A comment stays whole, so that it can be searched for.
    fn movetext(&self) -> Vec<String> {
        let mut units = Vec::new();
        write_line(&mut units, self.start, &self.comment, &self.turns);
        units.push(self.result.to_string());
        units
    }
}

fn write_line(units: &mut Vec<String>, mut position: Position, comment: &str, turns: &[AnnotatedMove]) {
    units.extend(braced(comment));
    let mut interrupted = true;
    for AnnotatedMove { mv, glyphs, comment, variations } in turns {
        let number = position.move_number();
        units.push(match position.side_to_move() {
            Color::White => format!("{number}. {mv}"),
            Color::Black if interrupted => format!("{number}... {mv}"),
            Color::Black => mv.to_string(),
        });
        units.extend(glyphs.iter().map(|glyph| format!("${glyph}")));
        units.extend(braced(comment));
        for variation in variations.iter().filter(|variation| !variation.turns.is_empty()) {
            let first = units.len();
            write_line(units, position, &variation.comment, &variation.turns);
            units[first].insert(0, '(');
            units.last_mut().into_iter().for_each(|last| last.push(')'));
        }
        interrupted = !comment.is_empty() || !variations.is_empty();
        position = position.play(*mv);
    }
}

fn write_tag(f: &mut fmt::Formatter, name: &str, value: &str) -> fmt::Result {
    let value: String = value.chars().map(printable).collect();
    writeln!(f, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))
}

/// PGN has no escape for a brace inside a comment, so it becomes a parenthesis.
fn braced(comment: &str) -> Option<String> {
    let text: String = comment.chars().map(printable).collect();
    (!text.is_empty()).then(|| format!("{{{}}}", text.replace('{', "(").replace('}', ")")))
}
