//! Tells moves from the text around them. In doubt it is moves, so that a slip is reported and not skipped.

use super::GameResult;
use super::lexer::{Token, flatten, spelled};
use super::words::{self, ClosingWords, squares_in};

/// So many words in a row are no misspelt move.
const SENTENCE: usize = 3;

pub enum LineKind {
    Moves,
    /// A title or a remark.
    Prose,
    /// A line of a picture of the board.
    Diagram,
}

/// `is_move` says whether a word would be a move by itself, here.
pub fn kind_of(line: &str, tokens: &[Token], in_game: bool, is_move: impl Fn(&str) -> bool) -> LineKind {
    let flat = flatten(tokens);
    let steps: Vec<&str> = flat.iter().filter_map(|token| step(token)).collect();
    let first_stranger = flat.iter().position(|token| token.is_stranger());
    let is_moves = match (&steps[..], tokens) {
        ([], _) if is_diagram(line, &flat) => return LineKind::Diagram,
        ([], [Token::Number { value, dots: 1.. }, rest @ ..]) => {
            first_stranger.is_none() || in_game && *value < 1000 || *value == 1 && rest.len() == 1
        }
        ([], _) if in_game && tokens.iter().filter(|token| is_joined_step(token)).count() > 1 => true,
        ([], _) => {
            let has_result = tokens.iter().any(|token| matches!(token, Token::Result(_)));
            first_stranger.is_none() && has_result || !tokens.iter().any(|token| matches!(token, Token::Word { .. }))
        }
        (&[lone], _) if squares_in(lone) == 1 => {
            let comes_first = first_stranger.is_none_or(|at| flat[..at].iter().any(|token| step(token).is_some()));
            comes_first || is_move(lone)
        }
        _ => true,
    };
    if is_moves { LineKind::Moves } else { LineKind::Prose }
}

fn step(token: &Token) -> Option<&str> {
    if let Token::Step { text, .. } = token { Some(text) } else { None }
}

/// Such as `neutron-d2`.
fn is_joined_step(token: &Token) -> bool {
    let Token::Word { text, .. } = token else { return false };
    let letters = words::letters(text);
    let (name, square) = letters.split_at(letters.len().saturating_sub(2));
    words::piece(&String::from_iter(name)).is_some() && squares_in(&String::from_iter(square)) == 1
}

fn is_diagram(line: &str, tokens: &[&Token]) -> bool {
    let is_text =
        |token: &&Token| matches!(token, Token::Comment(_) | Token::Result(GameResult::Win(_) | GameResult::Draw));
    line.split(|c: char| !c.is_alphanumeric()).all(|cell| cell.chars().count() <= 1)
        && line.chars().filter(|c| !c.is_whitespace()).count() >= 3
        && !line.contains('$')
        && !line.contains(". O-O")
        && !tokens.iter().any(is_text)
}

/// Whether squares seem to be written with a space in them, as in `2. D 2 - A 2`. A diagram has no such pair but at the
/// end of a rank, whose number it also begins with.
pub fn has_split_squares(tokens: &[Token]) -> bool {
    let first = if let Some(&Token::Number { value, .. }) = tokens.first() { Some(value) } else { None };
    let ranks = tokens.windows(2).filter_map(|pair| match pair {
        [Token::Word { text, label: false }, Token::Number { value: rank @ 1..=8, dots: 0 }] => {
            matches!(text.as_bytes(), [b'a'..=b'h' | b'A'..=b'H']).then_some(*rank)
        }
        _ => None,
    });
    match ranks.collect::<Vec<_>>()[..] {
        [] => false,
        [rank] => matches!(tokens[0], Token::Number { dots: 1.., .. }) && first != Some(rank),
        _ => true,
    }
}

/// Takes off the words that introduce a line's moves: those that end in a colon or come before its first move number, a
/// mail server's command, or a sentence without a digit before a whole step.
pub fn take_preamble(tokens: &mut Vec<Token>) -> Option<String> {
    let has_step = |token: &Token| flatten(std::slice::from_ref(token)).into_iter().any(|token| step(token).is_some());
    let head = &tokens[..tokens.iter().position(has_step)?];
    let stranger = head.iter().rposition(Token::is_stranger)?;
    let label =
        head.iter().rposition(|token| matches!(token, Token::Word { label: true, .. })).filter(|&at| at > stranger);
    let number =
        head.iter().position(|token| matches!(token, Token::Number { dots: 1.., .. })).filter(|&at| at > stranger);
    let is_command = matches!(head, [_, Token::Word { text, .. }, Token::Number { .. }, ..] if text == "move");
    let sentence = head.iter().rev().take_while(|token| is_plain_word(token)).count();
    let is_whole = step(&tokens[head.len()]).is_some_and(|step| squares_in(step) > 1);
    let other = (is_command || sentence >= SENTENCE && is_whole).then_some(stranger + 1);
    let end = number.or(label.map(|at| at + 1)).or(other)?;
    Some(spelled(&tokens.drain(..end).collect::<Vec<_>>()))
}

fn is_plain_word(token: &Token) -> bool {
    matches!(token, Token::Word { text, .. } if !text.contains(|c: char| c.is_ascii_digit()))
}

/// Turns the words at the end of a line into a comment, if they close the game or are a remark on the step before them.
pub fn mark_ending(tokens: &mut Vec<Token>, line: &str) {
    let is_text = |token: &Token| matches!(token, Token::Word { .. });
    let end =
        tokens.iter().rposition(|token| !matches!(token, Token::Result(_) | Token::Comment(_))).map_or(0, |at| at + 1);
    let start = tokens[..end].iter().rposition(|token| !is_text(token)).map_or(0, |at| at + 1);
    if let Some(ending) = ending_of(&tokens[start..end], line) {
        let words = Token::Comment(spelled(&tokens[start..end]));
        tokens.splice(start..end, [words, Token::ClosingWords(ending)]);
    } else if let [.., Token::Step { comma: false, .. } | Token::Glyph(_)] = tokens[..start]
        && let words @ [_, _, ..] = &tokens[start..end]
        && words.iter().all(is_plain_word)
        && words.iter().any(Token::is_stranger)
    {
        let remark = Token::Comment(spelled(words));
        tokens.splice(start..end, [remark]);
    }
}

/// `line` is the one that they end. If it is a question, it decides nothing.
pub fn ending_of(tokens: &[Token], line: &str) -> Option<ClosingWords> {
    let texts =
        tokens.iter().filter_map(|token| if let Token::Word { text, .. } = token { Some(text.as_str()) } else { None });
    words::ending(&texts.collect::<Vec<_>>())
        .map(|ending| if line.ends_with('?') { ClosingWords::Unclear } else { ending })
}
