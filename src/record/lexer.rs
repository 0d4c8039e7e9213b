//! Splits move text into its parts.

use std::fmt;

use super::words::{self, ClosingWords};
use super::{Fault, GameResult, MAX_NESTING};

/// The marks for PGN's numeric annotation glyphs.
const GLYPHS: [(&str, u8); 16] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("=+", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("-+", 19),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// `12`, with so many dots after it. A bracket or a colon counts as one.
    Number {
        value: u32,
        dots: usize,
    },
    /// A word that names squares. `comma` tells whether one follows it.
    Step {
        text: String,
        comma: bool,
    },
    /// Any other word. A label has a colon after it.
    Word {
        text: String,
        label: bool,
    },
    Glyph(u8),
    Comment(String),
    Result(GameResult),
    /// What closing words have said. They stand before it, as a comment.
    ClosingWords(ClosingWords),
    /// What stands in parentheses. They are `attached` if they follow a piece's name with no space.
    Group {
        tokens: Vec<Token>,
        attached: bool,
    },
}

impl Token {
    /// Whether it is a word that has no place among moves.
    pub fn is_stranger(&self) -> bool {
        matches!(self, Self::Word { text, label: false } if !words::is_harmless(text))
    }
}

/// What carries over from one line to the next.
#[derive(Clone, Default)]
pub struct Lexer {
    in_comment: bool,
    /// For each open parenthesis, the tokens since, and whether it is attached.
    groups: Vec<(Vec<Token>, bool)>,
}

impl Lexer {
    /// The construct that is still open, if any.
    pub fn open(&self) -> Option<&'static str> {
        if self.in_comment { Some("comment") } else { (!self.groups.is_empty()).then_some("variation") }
    }

    /// A group comes with the line that closes it. In PGN a semicolon starts a comment; people use it between moves.
    pub fn tokens(&mut self, line: &str, pgn: bool) -> Result<Vec<Token>, Fault> {
        let (mut outermost, mut rest) = (Vec::new(), line);
        while !rest.is_empty() {
            let in_group = !self.groups.is_empty();
            let ends_text = |c| {
                if self.in_comment { c == '}' } else { "{(".contains(c) || in_group && c == ')' || pgn && c == ';' }
            };
            let (text, tail) = rest.split_at(rest.find(ends_text).unwrap_or(rest.len()));
            let tokens = self.groups.last_mut().map_or(&mut outermost, |group| &mut group.0);
            match self.in_comment {
                true => tokens.push(Token::Comment(text.to_owned())),
                false => split_text(text, pgn || tail.is_empty(), pgn, tokens),
            }
            rest = tail.get(1..).unwrap_or("");
            match (tail.chars().next(), tokens.last_mut(), rest.as_bytes()) {
                (Some('{'), ..) => self.in_comment = true,
                (Some('}'), ..) => self.in_comment = false,
                (Some(';'), ..) => tokens.push(Token::Comment(std::mem::take(&mut rest).into())),
                // A promotion, as in a7-a8(R).
                (Some('('), Some(Token::Step { text: step, .. }), [letter, b')', ..])
                    if text.ends_with(['1', '8']) && b"NBRQ".contains(letter) =>
                {
                    step.push(char::from(*letter));
                    rest = &rest[2..];
                }
                (Some('('), last, _) => {
                    let attached = matches!(last, Some(Token::Word { .. })) && text.ends_with(char::is_alphabetic);
                    if self.groups.len() == MAX_NESTING {
                        return Err(Fault::DeepVariations);
                    }
                    self.groups.push((Vec::new(), attached));
                }
                (Some(_), ..) => self.close(&mut outermost),
                (None, ..) => {}
            }
        }
        Ok(outermost)
    }

    /// One line's tokens, as if its parentheses were all closed, and whether it leaves a comment open.
    pub fn alone(line: &str, pgn: bool) -> Result<(Vec<Token>, bool), Fault> {
        let mut lexer = Self::default();
        let mut tokens = lexer.tokens(line, pgn)?;
        while !lexer.groups.is_empty() {
            lexer.close(&mut tokens);
        }
        Ok((tokens, lexer.in_comment))
    }

    fn close(&mut self, outermost: &mut Vec<Token>) {
        let Some((tokens, attached)) = self.groups.pop() else { return };
        let is_outermost = self.groups.is_empty();
        let outer = self.groups.last_mut().map_or(outermost, |group| &mut group.0);
        match tokens[..] {
            [Token::Word { ref text, .. }] if text.len() == 1 && words::piece(text).is_some() => outer.extend(tokens),
            [Token::Glyph(_)] => outer.extend(tokens),
            [Token::Result(GameResult::Win(_) | GameResult::Draw)] if is_outermost => outer.extend(tokens),
            _ => outer.push(Token::Group { tokens, attached }),
        }
    }
}

/// The tokens, with each group's in its place.
pub fn flatten(tokens: &[Token]) -> Vec<&Token> {
    let parts = tokens.iter().map(|token| match token {
        Token::Group { tokens, .. } => flatten(tokens),
        other => vec![other],
    });
    parts.flatten().collect()
}

fn split_text(text: &str, ends_line: bool, pgn: bool, tokens: &mut Vec<Token>) {
    let plain = |c: char| match c {
        '‐'..='―' | '−' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⮕' => '-',
        ';' | '|' | '[' | ']' | '"' | '“' | '”' | '`' | '<' | '\\' => ' ',
        '♔'..='♟' => char::from(b"KQRBNP"[(c as usize - '♔' as usize) % 6]),
        '\u{ad}' => '-',
        '、' => ',',
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    };
    // A speaker's name, as IRC has it.
    let text = match text.split_once('<').and_then(|(time, rest)| Some((time, rest.split_once("> ")?))) {
        Some((time, (name, said))) if !time.contains(char::is_alphabetic) && words::squares_in(name) < 2 => {
            format!("{time} {name}: {said}")
        }
        _ => text.to_owned(),
    };
    let is_seen = |c: &char| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}');
    let text: String = text.chars().filter(is_seen).map(plain).collect();
    let text = text.replace('…', "...").replace('$', " $").replace(')', ". ").replace("e.p.", " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text =
        ["1 - 0", "0 - 1", "1/2 - 1/2", "½ - ½"].iter().fold(text, |text, result| match text.strip_suffix(result) {
            Some(before) if before.is_empty() || before.ends_with(' ') => before.to_owned() + &result.replace(' ', ""),
            _ => text,
        });
    let text = text.replace(" x ", "x").replace(" :", ":").replace(" ,", ",").replace(',', ", ");
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        // Outside PGN a star is more often a bullet or the neutron.
        if word != "*" || pgn || ends_line && words.peek().is_none() {
            split_word(word.trim_end_matches(','), word.ends_with(','), tokens);
        }
    }
}

fn split_word(word: &str, comma: bool, tokens: &mut Vec<Token>) {
    let glyph = |mark: &str| GLYPHS.iter().find(|glyph| glyph.0 == mark).map(|glyph| glyph.1);
    if let Some(result) = GameResult::parse(word.trim_end_matches('.')) {
        return tokens.push(Token::Result(result));
    }
    if let Some(glyph) = word.strip_prefix('$').and_then(|digits| digits.parse().ok()).or(glyph(word)) {
        return tokens.push(Token::Glyph(glyph));
    }
    // A link is a remark, unless it holds a game.
    if word.contains("://") && !["moves=", "fen="].iter().any(|part| word.contains(part)) {
        return tokens.push(Token::Comment(word.to_owned()));
    }
    let mut rest = word.trim_start_matches('#');
    while !rest.is_empty() {
        // A colon ends a label or a number, but between squares it is a capture.
        let stop = rest.find(['.', ':']).filter(|&at| !is_capture(rest, at));
        let (part, tail) = rest.split_at(stop.or(rest.find('.')).unwrap_or(rest.len()));
        rest = tail.trim_start_matches(['.', ':']);
        let body = part.trim_end_matches(['!', '?']);
        let text = body.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        // `1a.` and `1w.` number the parts of a move.
        let digits = text.strip_suffix(['a', 'b', 'w']).filter(|_| !tail.is_empty()).unwrap_or(&text);
        if let Ok(value) = digits.parse() {
            tokens.push(Token::Number { value, dots: tail.len() - rest.len() });
        } else if words::squares_in(&text) > 0 {
            let text = text.strip_suffix("ep").map_or(text.clone(), str::to_owned);
            tokens.push(Token::Step { text, comma: comma && rest.is_empty() });
        } else if !text.is_empty() {
            tokens.push(Token::Word { text, label: tail.starts_with(':') });
            continue;
        }
        let marks = &part[body.len()..];
        tokens.extend(glyph(&marks[..marks.len().min(2)]).map(Token::Glyph));
    }
}

fn is_capture(word: &str, at: usize) -> bool {
    let (before, after) = (&word[..at], word[at..].strip_prefix(':'));
    let is_piece_or_file = matches!(before.as_bytes(), [b'a'..=b'h' | b'N' | b'B' | b'R' | b'K']);
    after.is_some_and(|after| words::squares_in(before) == 1 || is_piece_or_file && words::squares_in(after) == 1)
}

/// Much as it was written.
impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number { value, dots } => write!(f, "{value}{}", ".".repeat(*dots)),
            Self::Step { text, comma } => write!(f, "{text}{}", if *comma { "," } else { "" }),
            Self::Word { text, label } => write!(f, "{text}{}", if *label { ":" } else { "" }),
            Self::Glyph(glyph) => write!(f, "${glyph}"),
            Self::Comment(text) => f.write_str(text),
            Self::Result(result) => result.fmt(f),
            Self::ClosingWords(_) => Ok(()),
            Self::Group { tokens, .. } => write!(f, "({})", spelled(tokens)),
        }
    }
}

pub fn spelled(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" ")
}
