//! The position with which a line of text begins.

use super::Fault;
use super::words::squares_in;
use crate::rules::{Family, Position, Ruleset};

/// The part of a typed line from where it gives a position, if it may.
pub fn find_start(line: &str) -> Option<&str> {
    let outside_comments = line.split('{').next().unwrap_or_default();
    let keyword = first_word(line).0.trim_end_matches(':').to_ascii_lowercase();
    let is_board = |word: &&str| {
        word.matches('/').count() >= 2
            && !word.starts_with('/')
            && word.chars().all(|c| c.is_alphanumeric() || "/*.".contains(c))
    };
    // Moves before a position would be lost with the other words.
    let mut words = outside_comments
        .split([' ', '\t', '"', ':', '(', '['])
        .take_while(|word| squares_in(word) < 2 || is_board(word));
    match words.find(is_board) {
        _ if ["fen", "startpos"].contains(&keyword.as_str()) || keyword == "position" && line.contains("startpos") => {
            Some(line)
        }
        board => line.get(line.find(board?)?..),
    }
}

/// Splits a line into the position that it begins with, if any, and the rest.
pub fn split_start(variant: Ruleset, line: &str) -> Result<(Option<Position>, &str), Fault> {
    let line = without(line, "position");
    let (announced, (board, mut rest)) = (without(line, "fen").len() < line.len(), first_word(without(line, "fen")));
    let board = board.trim_start_matches('"');
    if board.trim_end_matches('"').eq_ignore_ascii_case("startpos") {
        return Ok((Some(variant.start()), without(rest, "moves")));
    }
    // Two slashes also make a date or a drawn result.
    let (slashes, has_pieces) = (board.matches('/').count(), board.contains(['P', 'p', '*']));
    if !announced && slashes < 3 && !(slashes == 2 && variant.terrain().ranks == 3 && has_pieces) {
        return Ok((None, without(line, "moves")));
    }
    let mut fields = vec![board];
    let counters_from = if variant.family() == Family::NeutralKing { 4 } else { 3 };
    for index in 1..variant.fen_fields() {
        let (word, tail) = first_word(rest);
        let field = word.split(';').next().unwrap_or_default().trim_end_matches([',', '"', ')', ']']);
        if field.is_empty() || !field.bytes().all(|b| b.is_ascii_digit()) && (index >= counters_from || field.len() > 2)
        {
            break;
        }
        fields.push(field);
        rest = if word.contains(';') { &rest.trim_start()[field.len()..] } else { tail };
    }
    Ok((Some(parse_fen(variant, &fields.join(" "))?), without(rest, "moves")))
}

pub fn parse_fen(variant: Ruleset, fen: &str) -> Result<Position, Fault> {
    if fen.trim().eq_ignore_ascii_case("startpos") {
        return Ok(variant.start());
    }
    variant.position(fen).map_err(|error| Fault::BadStart(format!("bad FEN for {variant}: {error}")))
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

fn without<'a>(text: &'a str, keyword: &str) -> &'a str {
    let (word, rest) = first_word(text);
    if word.trim_end_matches(':').eq_ignore_ascii_case(keyword) { rest } else { text }
}
