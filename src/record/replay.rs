//! Plays written steps on a board. Only the position tells whether a turn is one step or two, and whether a square that
//! stands alone is where a piece goes from or to.

use super::lexer::{Token, flatten};
use super::words::{self, letters, squares_in};
use super::{Fault, MAX_TURNS, ReadError, algebraic};
use crate::rules::{Color, Family, Move, Position, Ruleset, Square, Step};
use crate::system::text::excerpt;

#[derive(Clone)]
pub struct Replay {
    pub position: Position,
    /// Whether the ranks are numbered from the other end.
    reversed: bool,
    turns: usize,
    turn: Begun,
    /// What has been read in a way that its writer may not have meant.
    pub doubts: Vec<String>,
}

/// The turn that is being read.
#[derive(Clone, Default)]
struct Begun {
    words: Vec<String>,
    /// The line of the last word.
    line: usize,
    /// The neutron's step, legal or not.
    first: Option<Step>,
    /// A square whose target is still to come.
    origin: Option<Square>,
    piece: Option<char>,
    /// The words before a move number that has come since, and their line.
    before_number: Option<(usize, usize)>,
}

impl Replay {
    pub fn new(position: Position, reversed: bool) -> Self {
        Self { position, reversed, turns: 0, turn: Begun::default(), doubts: Vec::new() }
    }

    /// The same way of reading, from another position.
    pub fn at(&self, position: Position) -> Self {
        Self::new(position, self.reversed)
    }

    /// Takes a number, a step or a word, and returns the turns that it completes.
    pub fn take(&mut self, token: &Token, line: usize) -> Result<Vec<Move>, ReadError> {
        match token {
            Token::Number { .. } if self.is_mid_turn() => {
                self.turn.before_number = Some((self.turn.words.len(), self.turn.line))
            }
            // B and R are also the black, the blue and the red player.
            Token::Word { text, label } if *label || words::is_harmless(text) => {
                let is_chess = self.position.ruleset().family() == Family::NeutralKing;
                let is_side = match text.to_lowercase().as_str() {
                    "b" => *label && (!is_chess || self.position.side_to_move() == Color::Black),
                    "r" => *label && !is_chess,
                    _ => false,
                };
                self.turn.piece = words::piece(text).filter(|_| !is_side).or(self.turn.piece);
            }
            Token::Word { text, .. } => return Err(self.unreadable(text, line)),
            Token::Step { text, comma } => {
                self.turn.words.push(text.clone());
                self.turn.line = line;
                return match self.position.ruleset().family() {
                    Family::NeutralKing => self.read_chess(text),
                    Family::Neutron | Family::Neutreeko => self.read_steps(text, *comma),
                };
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    pub fn is_mid_turn(&self) -> bool {
        self.turn.first.is_some() || self.turn.origin.is_some()
    }

    /// The neutron's step, if that is legal and all that has been read of a turn.
    pub fn half_turn(&self) -> Option<Step> {
        self.turn.first.filter(|&first| self.turn.origin.is_none() && !self.beginning_with(first).is_empty())
    }

    /// Whether the tokens begin with a legal turn, or with its first step and no more.
    pub fn opens_with(mut self, tokens: &[Token]) -> bool {
        let mut steps = flatten(tokens).into_iter().filter(|token| !token.is_stranger());
        let completed = steps.find_map(|token| match self.take(token, 0) {
            Ok(turns) => (!turns.is_empty()).then_some(true),
            Err(_) => Some(false),
        });
        completed.unwrap_or_else(|| self.half_turn().is_some())
    }

    /// Fails if the text stopped half-way through a turn.
    pub fn end(&self) -> Result<(), ReadError> {
        match self.half_turn().map(|first| self.beginning_with(first)[0]) {
            Some(example) => {
                let (number, side) = (self.position.move_number(), self.position.side_to_move());
                let fault = Fault::HalfTurn { number, side, text: excerpt(&self.turn.words.join(",")), example };
                Err(ReadError { line: self.turn.line, fault })
            }
            None if self.is_mid_turn() => Err(self.illegal()),
            None => Ok(()),
        }
    }

    fn turned(&self, square: Square) -> Square {
        let last = self.position.ruleset().terrain().ranks - 1;
        last.checked_sub(square.rank())
            .filter(|_| self.reversed)
            .map_or(square, |rank| Square::new(square.file(), rank))
    }

    fn read_steps(&mut self, word: &str, comma: bool) -> Result<Vec<Move>, ReadError> {
        let written: String = letters(word).into_iter().collect();
        let (mut rest, mut squares) = (written.as_bytes(), Vec::from_iter(self.turn.origin.take()));
        while !rest.is_empty() {
            rest = match rest {
                [_, b'0'..=b'9', after @ ..] => {
                    squares.push(self.turned(Square::parse(&rest[..2]).ok_or_else(|| self.illegal())?));
                    after
                }
                [letter, after @ ..]
                    if after.len() >= 2 && after[1].is_ascii_digit() && letter.is_ascii_alphabetic() =>
                {
                    self.turn.piece = Some(char::from(letter.to_ascii_lowercase()));
                    after
                }
                _ => return Err(self.unreadable(word, self.turn.line)),
            };
        }
        let is_vacated = |square| self.turn.first.is_some_and(|first| first.from() == square);
        if let [lone] = squares[..]
            && self.position.piece_at(lone).is_some()
            && !is_vacated(lone)
        {
            self.turn.origin = Some(lone);
            return Ok(Vec::new());
        }
        if squares.len() % 2 == 1 {
            squares.insert(0, self.origin_for(squares[0])?);
        }
        let mut turns = Vec::new();
        for (pair, more) in squares.chunks(2).zip((0..squares.len() / 2).rev()) {
            turns.extend(self.step(pair[0], pair[1], comma || more > 0)?);
            if self.turn.words.is_empty() && more > 0 {
                self.turn.words.push(word.to_owned());
            }
        }
        Ok(turns)
    }

    /// Where the one piece stands that can go to a square.
    fn origin_for(&self, target: Square) -> Result<Square, ReadError> {
        if self.position.neutron_due() && self.turn.first.is_none() {
            return Ok(self.position.neutral());
        }
        let mut turns = self.turn.first.map_or_else(|| self.position.legal_moves(), |first| self.beginning_with(first));
        turns.retain(|turn| turn.paths().last().is_some_and(|path| path.1 == target));
        let origin = |turn: &Move| turn.paths().last().map(|path| path.0);
        let is_named = |turn: &Move| {
            origin(turn).and_then(|at| self.position.piece_at(at)).map(|c| c.to_ascii_lowercase()) == self.turn.piece
        };
        // B and R may be players, and G or X anything.
        if turns.iter().any(is_named) || self.turn.piece.is_some_and(|letter| "nkhc*".contains(letter)) {
            turns.retain(is_named);
        }
        self.only(&turns).map(|turn| origin(&turn).unwrap_or(target))
    }

    fn step(&mut self, from: Square, to: Square, goes_on: bool) -> Result<Option<Move>, ReadError> {
        let step = Step::new(from, to);
        let turn = self.turn.first.map_or(Move::new(step, Step::NONE), |first| Move::new(first, step));
        if from != to && self.position.is_legal(turn) {
            let moved = self.position.piece_at(from).map(|letter| letter.to_ascii_lowercase());
            if let Some(named) = self.turn.piece.filter(|&named| "hc".contains(named) && moved != Some(named)) {
                let (line, named) = (self.turn.line, named.to_ascii_uppercase());
                self.doubts.push(format!("line {line}: {step} is played, though its piece is no {named}"));
            }
            return self.play(turn).map(Some);
        }
        // A second step is waited for even after a wrong one, so that the error shows the whole turn.
        if self.turn.first.is_none() && (goes_on || self.position.neutron_due()) {
            (self.turn.first, self.turn.piece) = (Some(step), None);
            return Ok(None);
        }
        Err(self.illegal_as(Some(turn)))
    }

    fn read_chess(&mut self, word: &str) -> Result<Vec<Move>, ReadError> {
        let lone = Square::parse(word.as_bytes()).map(|square| self.turned(square));
        let is_movable = |square| {
            let is_own = |c: char| c == 'k' || c.is_ascii_uppercase() == (self.position.side_to_move() == Color::White);
            self.position.piece_at(square).is_some_and(is_own)
        };
        let origin = self.turn.origin.take();
        // Only the king takes its mover's own men.
        if origin.is_none()
            && lone.is_some_and(|at| is_movable(at) && (self.turn.piece != Some('k') || at == self.position.neutral()))
        {
            self.turn.origin = lone;
            return Ok(Vec::new());
        }
        let whole = origin.map_or(word.to_owned(), |origin| format!("{}{word}", self.turned(origin)));
        let meanings = algebraic::meanings(&self.position, &whole, self.turn.piece, |square| self.turned(square));
        let mut meanings = meanings
            .ok_or_else(|| if squares_in(word) > 1 { self.illegal() } else { self.unreadable(word, self.turn.line) })?;
        if meanings.is_empty() && origin.is_none() && self.turn.piece.is_none() {
            meanings = self.position.legal_moves();
            meanings.retain(|turn| turn.paths().all(|path| Some(path.1) == lone) && turn.promotion().is_none());
            if let [turn] = meanings[..] {
                self.doubts.push(format!("line {}: {word} is no pawn's move, and is read as {turn}", self.turn.line));
            }
        }
        Ok(vec![self.play(self.only(&meanings)?)?])
    }

    fn only(&self, meanings: &[Move]) -> Result<Move, ReadError> {
        match *meanings {
            [turn] => Ok(turn),
            [] => Err(self.illegal()),
            _ => {
                let (number, side) = (self.position.move_number(), self.position.side_to_move());
                let choices = meanings.iter().map(Move::to_string).collect::<Vec<_>>().join(" or ");
                let fault = Fault::Ambiguous { number, side, text: excerpt(&self.turn.words.join(",")), choices };
                Err(ReadError { line: self.turn.line, fault })
            }
        }
    }

    fn play(&mut self, turn: Move) -> Result<Move, ReadError> {
        if self.turns == MAX_TURNS {
            return Err(ReadError { line: self.turn.line, fault: Fault::ManyTurns });
        }
        self.position = self.position.play(turn);
        self.turns += 1;
        self.turn = Begun { line: self.turn.line, ..Begun::default() };
        Ok(turn)
    }

    fn beginning_with(&self, first: Step) -> Vec<Move> {
        let mut turns = self.position.legal_moves();
        turns.retain(|turn| turn.steps().next() == Some(first));
        turns
    }

    fn unreadable(&self, word: &str, line: usize) -> ReadError {
        let (number, side, text) = (self.position.move_number(), self.position.side_to_move(), excerpt(word));
        let fault = match self.position.legal_moves().first() {
            Some(&example) => Fault::Unreadable { number, side, text, example },
            None => Fault::AfterEnd { number, side, text },
        };
        ReadError { line, fault }
    }

    fn illegal(&self) -> ReadError {
        self.illegal_as(None)
    }

    fn illegal_as(&self, read: Option<Move>) -> ReadError {
        let (number, side) = (self.position.move_number(), self.position.side_to_move());
        // If a number has come between, the likelier slip is that the turn lacks its second step.
        let (count, line) = self.turn.before_number.unwrap_or((self.turn.words.len(), self.turn.line));
        let text = excerpt(&self.turn.words[..count].join(","));
        // Where the neutron's move is right, only the turns that begin with it are of interest.
        let alike = self.turn.first.map(|first| self.beginning_with(first)).filter(|turns| !turns.is_empty());
        let lead = if alike.is_some() { "with that neutron move are" } else { "are" };
        let mut legal: Vec<String> =
            alike.unwrap_or_else(|| self.position.legal_moves()).iter().map(Move::to_string).collect();
        legal.sort();
        let fault = match legal.is_empty() {
            true => Fault::AfterEnd { number, side, text },
            false => {
                let elsewhere = read.map_or(Vec::new(), |turn| self.allowing(turn));
                Fault::Illegal {
                    number,
                    side,
                    text,
                    variant: self.position.ruleset().name(),
                    elsewhere,
                    legal: format!("{lead} {}", legal.join(" ")),
                }
            }
        };
        ReadError { line, fault }
    }

    /// A turn that fails is often a turn of another variant.
    fn allowing(&self, turn: Move) -> Vec<&'static str> {
        let (at_start, fen) = (self.position == self.position.ruleset().start(), self.position.to_string());
        let same_board = |other: Ruleset| if at_start { Some(other.start()) } else { other.position(&fen).ok() };
        let allows = |other: &Ruleset| same_board(*other).is_some_and(|position| position.is_legal(turn));
        Ruleset::built_in().filter(allows).map(Ruleset::name).collect()
    }
}
