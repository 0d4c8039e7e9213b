//! The operations of EPD, which follow a position as in `bm b1b4; id "start";`.

use super::Fault;
use super::lexer::{Lexer, Token};
use super::replay::Replay;
use super::start::parse_fen;
use super::words::{is_harmless, squares_in};
use crate::rules::{Family, Move, Position};
use crate::system::text::{excerpt, printable};

/// Each opcode with its operands.
#[derive(Default)]
pub struct Operations<'a>(Vec<(&'a str, &'a str)>);

/// Follows a text's quotation marks, and the backslashes between them.
#[derive(Default)]
struct Quotes {
    open: bool,
    escaped: bool,
}

impl Quotes {
    /// Takes the next character, and tells whether it is outside quotes.
    fn is_outside(&mut self, c: char) -> bool {
        self.open ^= c == '"' && !self.escaped;
        self.escaped = self.open && c == '\\' && !self.escaped;
        !self.open
    }
}

/// The parts of a text between the `separator`s that are outside quotes.
fn split_unquoted(text: &str, separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut quotes = Quotes::default();
    text.split(move |c| quotes.is_outside(c) && separator(c))
}

/// A line up to the `#` that begins a comment, which that of `bm #5` does not.
pub fn without_comment(line: &str) -> &str {
    let (mut quotes, mut previous, mut operation) = (Quotes::default(), ' ', 0);
    for (at, c) in line.char_indices() {
        let (is_outside, after_space) = (quotes.is_outside(c), std::mem::replace(&mut previous, c).is_whitespace());
        if is_outside && c == ';' {
            operation = at + 1;
        } else if is_outside && c == '#' && after_space {
            let is_in_bm = line[operation..at].split_whitespace().any(|word| word.eq_ignore_ascii_case("bm"));
            let operand = line[at + 1..].split(';').next().unwrap_or_default();
            if !is_in_bm || operand.trim_end().parse::<i64>().is_err() {
                return &line[..at];
            }
        }
    }
    line
}

/// A text as the operand of an operation such as `id`.
pub fn quoted(text: &str) -> String {
    let text: String = text.chars().map(printable).collect();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl<'a> Operations<'a> {
    /// Splits what follows a FEN into move text and operations.
    pub fn split(text: &'a str) -> (String, Self) {
        let (mut moves, mut operations) = (String::new(), Self::default());
        let count = split_unquoted(text, |c| c == ';').count();
        for (index, part) in split_unquoted(text, |c| c == ';').map(str::trim).enumerate() {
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
            if let Some(word) = split_unquoted(operands, |c| c.is_whitespace()).find(is_known) {
                return Err(Fault::BadStart(format!("a semicolon is missing before '{word}'")));
            }
            let mut quotes = Quotes::default();
            if operands.chars().map(|c| quotes.is_outside(c)).last() == Some(false) {
                return Err(Fault::Unclosed("quotation"));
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
        let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
        // Any other backslash stands for itself, as in a Windows path.
        Some(inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\"))
    }

    /// The turns to the end that `dm N` or `bm #N` gives.
    pub fn mate(&self) -> Result<Option<i32>, Fault> {
        let marked = self.get("bm").and_then(|operands| Some(split_mate(operands).1?.trim()));
        let parse = |count: &str| {
            let turns = count.parse::<i16>().ok().filter(|&turns| turns != 0).map(i32::from);
            turns.ok_or_else(|| Fault::BadStart(format!("a mate needs a number of turns, not '{}'", excerpt(count))))
        };
        marked.or(self.get("dm")).map(parse).transpose()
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

    /// The turns that an operation lists, each from the position at which `end` has arrived.
    pub fn turns(&self, code: &str, end: &Replay) -> Result<Vec<Move>, Fault> {
        let (mut replay, mut turns) = (end.at(end.position()), Vec::new());
        let tokens = Lexer::alone(split_mate(self.get(code).unwrap_or_default()).0, false)?.0;
        for token in tokens.iter().filter(|token| !matches!(token, Token::Glyph(_))) {
            if let Some(&turn) = replay.take(token, 0).map_err(|error| error.fault)?.first() {
                turns.push(turn);
                replay = end.at(end.position());
            }
        }
        replay.end().map(|()| turns).map_err(|error| error.fault)
    }
}

/// The turns among some operands, and the number after a `#` that follows them. In `Ra8#` the mark is part of the turn.
fn split_mate(operands: &str) -> (&str, Option<&str>) {
    match operands.rsplit_once('#') {
        Some((turns, count)) if turns.is_empty() || turns.ends_with(char::is_whitespace) => (turns, Some(count)),
        _ => (operands, None),
    }
}

/// These are operations even without their closing semicolon.
const KNOWN: [&str; 6] = ["bm", "am", "dm", "id", "hmvc", "fmvn"];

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
