//! Splits lines of tags and of move text into their parts.

use super::GameResult;

#[derive(Debug, PartialEq)]
pub enum Token {
    /// `12.` or `12)`, or with `ellipsis` `12...`
    Number {
        value: u32,
        ellipsis: bool,
    },
    /// One piece's step, or anything unrecognised. `comma` tells whether one follows it.
    Word {
        text: String,
        comma: bool,
    },
    Nag(u8),
    Comment(String),
    Result(GameResult),
}

/// What carries over from one line to the next.
#[derive(Clone, Default)]
pub struct Lexer {
    in_comment: bool,
    variation_depth: usize,
}

impl Lexer {
    /// The construct that is still open, if any.
    pub fn open(&self) -> Option<&'static str> {
        if self.in_comment { Some("comment") } else { (self.variation_depth > 0).then_some("variation") }
    }

    /// The main line's tokens. In PGN a semicolon starts a comment; people use it between moves.
    pub fn tokens(&mut self, line: &str, pgn: bool) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut rest = line;
        while !rest.is_empty() {
            let ends_text = |c| if self.in_comment { c == '}' } else { "{()".contains(c) || pgn && c == ';' };
            let (text, tail) = rest.split_at(rest.find(ends_text).unwrap_or(rest.len()));
            match (self.variation_depth, self.in_comment) {
                (0, true) => tokens.push(Token::Comment(text.to_owned())),
                (0, false) => split_text(text, &mut tokens),
                _ => {}
            }
            rest = tail.get(1..).unwrap_or("");
            match tail.chars().next() {
                Some('{') => self.in_comment = true,
                Some('}') => self.in_comment = false,
                Some('(') => self.variation_depth += 1,
                Some(')') => self.variation_depth = self.variation_depth.saturating_sub(1),
                Some(_) if self.variation_depth == 0 => tokens.push(Token::Comment(std::mem::take(&mut rest).into())),
                _ => break,
            }
        }
        tokens
    }
}

fn split_text(text: &str, tokens: &mut Vec<Token>) {
    let text = text
        .replace("->", "-")
        .replace(['–', '—', '−', '→'], "-")
        .replace('…', "...")
        .replace('$', " $")
        .replace([';', '|'], " ");
    // "C3 - A3 , C1" becomes "C3-A3, C1".
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace(" - ", "-").replace(" ,", ",").replace(',', ", ");
    for word in text.split_whitespace() {
        split_word(word.trim_end_matches(','), word.ends_with(','), tokens);
    }
}

fn split_word(word: &str, comma: bool, tokens: &mut Vec<Token>) {
    if let Some(result) = GameResult::parse(word) {
        return tokens.push(Token::Result(result));
    }
    if let Some(nag) = word.strip_prefix('$').and_then(|digits| digits.parse().ok()) {
        return tokens.push(Token::Nag(nag));
    }
    let mut word = word.trim_matches('"');
    let (digits, tail) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
    if let Ok(value) = digits.parse()
        && (tail.is_empty() || tail.starts_with(['.', ':']))
    {
        tokens.push(Token::Number { value, ellipsis: tail.starts_with("..") });
        word = tail;
    }
    let word = word.trim_matches(['.', ':']);
    let step = word.trim_end_matches(['!', '?']);
    let nag = ["!", "?", "!!", "??", "!?", "?!"].iter().position(|&glyph| glyph == &word[step.len()..]);
    let step = step.trim_end_matches(['+', '#']);
    if !["", "-", "white", "black"].iter().any(|filler| filler.eq_ignore_ascii_case(step)) {
        tokens.push(Token::Word { text: step.to_owned(), comma });
    }
    tokens.extend(nag.map(|index| Token::Nag(index as u8 + 1)));
}

/// The `[Name "value"]` pairs that make up a line, or `None` if it holds anything else.
pub fn tags(mut line: &str) -> Option<Vec<(String, String)>> {
    let mut tags = Vec::new();
    while !line.is_empty() && !line.starts_with(';') {
        let (name, quoted) = line.strip_prefix('[')?.split_once('"')?;
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return None;
        }
        let mut value = String::new();
        let mut chars = quoted.chars();
        loop {
            match chars.next()? {
                '"' => break,
                '\\' if chars.as_str().starts_with(['"', '\\']) => value.push(chars.next()?),
                c => value.push(c),
            }
        }
        line = chars.as_str().trim_start().strip_prefix(']')?.trim_start();
        tags.push((name.to_owned(), value));
    }
    Some(tags)
}

/// How many squares a word names, or 0 if it is no step. A mistyped square such as `c9` counts.
pub fn squares_in(word: &str) -> usize {
    let bytes: Vec<u8> = word.bytes().filter(|&b| b != b'-').collect();
    let is_square = |pair: &&[u8]| matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'0'..=b'9']);
    bytes.chunks(2).take_while(is_square).count()
}
