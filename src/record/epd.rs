//! The operations of EPD, which follow a position as in `bm b1b4; id "start";`.

use super::Fault;
use super::lexer::{Lexer, Token};
use super::replay::Replay;
use super::start::parse_fen;
use super::words::{is_harmless, squares_in};
use crate::rules::{Family, Move, Position};
use crate::system::text::excerpt;

/// Each opcode with its operands.
#[derive(Default)]
pub struct Operations<'a>(Vec<(&'a str, &'a str)>);

/// The parts of a text between the `separator`s that are outside quotes.
pub fn split_unquoted(text: &str, separator: impl Fn(char, char) -> bool) -> impl Iterator<Item = &str> {
    let (mut quoted, mut previous) = (false, ' ');
    text.split(move |c| {
        let before = std::mem::replace(&mut previous, c);
        quoted ^= c == '"' && before != '\\';
        !quoted && separator(before, c)
    })
}

impl<'a> Operations<'a> {
    /// Splits what follows a FEN into move text and operations.
    pub fn split(text: &'a str) -> (String, Self) {
        let (mut moves, mut operations) = (String::new(), Self::default());
        let count = split_unquoted(text, |_, c| c == ';').count();
        for (index, part) in split_unquoted(text, |_, c| c == ';').map(str::trim).enumerate() {
            let (code, operands) = part.split_once(char::is_whitespace).unwrap_or((part, ""));
            let is_name = code.starts_with(|c: char| c.is_ascii_alphabetic())
                && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            // Those such as c0 and D1 look like squares, but no move is followed by a text or a bare number.
            let is_code = match squares_in(code) {
                0 => !is_harmless(code) && (index + 1 < count || KNOWN.contains(&code.to_ascii_lowercase().as_str())),
                _ => {
                    code.len() == 2
                        && (operands.trim_start().starts_with('"') || operands.trim().parse::<u64>().is_ok())
                }
            };
            if is_name && is_code { operations.0.push((code, operands.trim())) } else { moves.extend([part, " "]) }
        }
        (moves, operations)
    }

    /// Fails where a test would be lost, as it is when a semicolon is missing before it.
    pub fn check(&self) -> Result<(), Fault> {
        let is_known = |word: &&str| KNOWN.iter().any(|known| known.eq_ignore_ascii_case(word));
        for (code, operands) in &self.0 {
            if let Some(word) = split_unquoted(operands, |_, c| c.is_whitespace()).find(is_known) {
                return Err(Fault::BadStart(format!("a semicolon is missing before '{word}'")));
            }
            if operands.is_empty() && is_known(code) {
                return Err(Fault::BadStart(format!("'{code}' has no operand")));
            }
        }
        Ok(())
    }

    fn get(&self, code: &str) -> Option<&'a str> {
        self.0.iter().find(|operation| operation.0.eq_ignore_ascii_case(code)).map(|operation| operation.1)
    }

    pub fn text(&self, code: &str) -> Option<String> {
        let text = self.get(code)?;
        Some(text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text).replace("\\\"", "\""))
    }

    /// The position with the counters that `hmvc` and `fmvn` give.
    pub fn counted(&self, position: Position) -> Result<Position, Fault> {
        let fen = position.to_string();
        let mut fields: Vec<&str> = fen.split(' ').rev().collect();
        for (place, code) in ["fmvn", "hmvc"].into_iter().enumerate() {
            let Some(count) = self.get(code) else { continue };
            if count.parse::<u32>().is_err() {
                return Err(Fault::BadStart(format!("{code} needs a whole number, not '{}'", excerpt(count))));
            }
            fields[place] = if counters(&position).contains(&code) { count } else { fields[place] };
        }
        fields.reverse();
        parse_fen(position.ruleset(), &fields.join(" "))
    }

    /// The turns that an operation lists, each from this position.
    pub fn turns(&self, code: &str, position: Position) -> Result<Vec<Move>, Fault> {
        let (mut replay, mut turns) = (Replay::new(position, false), Vec::new());
        let tokens = Lexer::alone(self.get(code).unwrap_or_default(), false)?.0;
        for token in tokens.iter().filter(|token| !matches!(token, Token::Glyph(_))) {
            if let Some(&turn) = replay.take(token, 0).map_err(|error| error.fault)?.first() {
                turns.push(turn);
                replay = Replay::new(position, false);
            }
        }
        replay.end().map(|()| turns).map_err(|error| error.fault)
    }
}

/// These are operations even without their closing semicolon.
const KNOWN: [&str; 5] = ["bm", "am", "id", "hmvc", "fmvn"];

/// A position with its operations, and its counters among them, in the order of their opcodes.
pub fn to_epd(position: &Position, operations: &[(&str, String)]) -> String {
    let fen = position.to_string();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    let mut operations = operations.to_vec();
    operations.extend(counters(position).iter().filter_map(|&code| Some((code, fields.pop()?.to_owned()))));
    operations.sort();
    operations.iter().fold(fields.join(" "), |line, (code, operands)| format!("{line} {code} {operands};"))
}

/// The opcodes of a FEN's counters, from its end. Only chess has the second.
fn counters(position: &Position) -> &'static [&'static str] {
    if position.ruleset().family() == Family::NeutralKing { &["fmvn", "hmvc"] } else { &["fmvn"] }
}
