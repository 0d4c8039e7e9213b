//! Plays written steps on a board. Only the position tells whether a turn is one step or two, and whether a square that
//! stands alone is where a piece goes from or to.

use super::lexer::{Token, flatten};
use super::words::{self, letters, squares_in};
use super::{Fault, MAX_TURNS, ReadError, WrittenTurn, algebraic};
use crate::rules::{Color, Family, Move, Position, Ruleset, Square, Step, WritersView};
use crate::system::text::excerpt;

#[derive(Clone)]
pub struct Replay {
    view: WritersView,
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
        Self { view: WritersView { position, reversed }, turns: 0, turn: Begun::default(), doubts: Vec::new() }
    }

    /// The same way of reading, from another position.
    pub fn at(&self, position: Position) -> Self {
        Self::new(position, self.view.reversed)
    }

    pub fn position(&self) -> Position {
        self.view.position
    }

    /// Takes a number, a step or a word, and returns the turns that it completes.
    pub fn take(&mut self, token: &Token, line: usize) -> Result<Vec<Move>, ReadError> {
        match token {
            Token::Number { .. } if self.is_mid_turn() => {
                self.turn.before_number = Some((self.turn.words.len(), self.turn.line))
            }
            // B and R are also the black, the blue and the red player.
            Token::Word { text, label } if *label || words::is_harmless(text) => {
                let is_chess = self.position().ruleset().family() == Family::NeutralKing;
                let is_side = match text.to_lowercase().as_str() {
                    "b" => *label && (!is_chess || self.position().side_to_move() == Color::Black),
                    "r" => *label && !is_chess,
                    _ => false,
                };
                self.turn.piece = words::piece(text).filter(|_| !is_side).or(self.turn.piece);
            }
            Token::Word { text, .. } => return Err(self.unreadable(text, line)),
            Token::Step { text, comma } => {
                self.turn.words.push(text.clone());
                self.turn.line = line;
                return match self.position().ruleset().family() {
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
            Some(example) => Err(self.error(Fault::HalfTurn(self.written(&self.turn.words), self.view.turn(example)))),
            None if self.is_mid_turn() => Err(self.illegal(None, None, "the square to go to is missing")),
            None => Ok(()),
        }
    }

    fn read_steps(&mut self, word: &str, comma: bool) -> Result<Vec<Move>, ReadError> {
        let written: String = letters(word).into_iter().collect();
        let (mut rest, mut squares) = (written.as_bytes(), Vec::from_iter(self.turn.origin.take()));
        while !rest.is_empty() {
            rest = match rest {
                [_, b'0'..=b'9', after @ ..] => {
                    let missing = || format!("the board has no square {}", String::from_utf8_lossy(&rest[..2]));
                    let square = Square::parse(&rest[..2]).ok_or_else(|| self.illegal(None, None, &missing()))?;
                    squares.push(self.view.square(square));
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
            && self.position().piece_at(lone).is_some()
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
        if self.position().neutron_due() && self.turn.first.is_none() {
            return Ok(self.position().neutral());
        }
        let mut turns =
            self.turn.first.map_or_else(|| self.position().legal_moves(), |first| self.beginning_with(first));
        turns.retain(|turn| turn.paths().last().is_some_and(|path| path.1 == target));
        let origin = |turn: &Move| turn.paths().last().map(|path| path.0);
        let is_named = |turn: &Move| {
            origin(turn).and_then(|at| self.position().piece_at(at)).map(|c| c.to_ascii_lowercase()) == self.turn.piece
        };
        // B and R may be players, and G or X anything.
        if turns.iter().any(is_named) || self.turn.piece.is_some_and(|letter| "nkhc*".contains(letter)) {
            turns.retain(is_named);
        }
        self.only(&turns, Some(target)).map(|turn| origin(&turn).unwrap_or(target))
    }

    fn step(&mut self, from: Square, to: Square, goes_on: bool) -> Result<Option<Move>, ReadError> {
        let step = Step::new(from, to);
        let turn = self.turn.first.map_or(Move::new(step, Step::NONE), |first| Move::new(first, step));
        if from != to && self.position().is_legal(turn) {
            let moved = self.position().piece_at(from).map(|letter| letter.to_ascii_lowercase());
            if let Some(named) = self.turn.piece.filter(|&named| "hc".contains(named) && moved != Some(named)) {
                let (line, named) = (self.turn.line, named.to_ascii_uppercase());
                let step = self.view.turn(Move::new(step, Step::NONE));
                self.doubts.push(format!("line {line}: {step} is played, though its piece is no {named}"));
            }
            return self.play(turn).map(Some);
        }
        // A second step is waited for even after a wrong one, so that the error shows the whole turn.
        if self.turn.first.is_none() && (goes_on || self.position().neutron_due()) {
            (self.turn.first, self.turn.piece) = (Some(step), None);
            return Ok(None);
        }
        // If a number has come between and the neutron moves again, the likelier slip is that a step is missing.
        let begins_next = self.turn.first.is_some_and(|first| first.to() == from);
        let (words, line) =
            self.turn.before_number.filter(|_| begins_next).unwrap_or((self.turn.words.len(), self.turn.line));
        self.turn.words.truncate(words);
        let ReadError { fault, .. } = self.illegal(Some(step), None, "a piece move must follow the neutron's");
        Err(ReadError { line, fault: fault.unless_in(self.allowing(turn)) })
    }

    fn read_chess(&mut self, word: &str) -> Result<Vec<Move>, ReadError> {
        let origin = self.turn.origin.take();
        let lone = Square::parse(word.as_bytes()).map(|square| self.view.square(square));
        let is_movable = |square| {
            let is_own =
                |c: char| c == 'k' || c.is_ascii_uppercase() == (self.position().side_to_move() == Color::White);
            self.position().piece_at(square).is_some_and(is_own)
        };
        // Only the king takes its mover's own men.
        if origin.is_none()
            && lone
                .is_some_and(|at| is_movable(at) && (self.turn.piece != Some('k') || at == self.position().neutral()))
        {
            self.turn.origin = lone;
            return Ok(Vec::new());
        }
        let whole = origin.map_or(word.to_owned(), |origin| format!("{}{word}", self.view.square(origin)));
        let meanings =
            algebraic::meanings(&self.position(), &whole, self.turn.piece, |square| self.view.square(square));
        let mut meanings = meanings.ok_or_else(|| match squares_in(word) {
            2.. => self.illegal(None, None, "it has not the form of a move on this board"),
            _ => self.unreadable(word, self.turn.line),
        })?;
        if meanings.is_empty() && origin.is_none() && self.turn.piece.is_none() {
            meanings = self.position().legal_moves();
            meanings.retain(|turn| turn.paths().all(|path| Some(path.1) == lone) && turn.promotion().is_none());
            if let [turn] = meanings[..] {
                let turn = self.view.turn(turn);
                self.doubts.push(format!("line {}: {word} is no pawn's move, and is read as {turn}", self.turn.line));
            }
        }
        let written: String = letters(&whole).into_iter().collect();
        let squares: Vec<_> =
            written.as_bytes().windows(2).filter_map(Square::parse).map(|at| self.view.square(at)).collect();
        if let ([], &[from, to]) = (&meanings[..], &squares[..]) {
            return Err(self.illegal(Some(Step::new(from, to)), None, "its letter does not fit the move"));
        }
        Ok(vec![self.play(self.only(&meanings, squares.last().copied())?)?])
    }

    /// The one meaning of a step of which only the target is written in full.
    fn only(&self, meanings: &[Move], target: Option<Square>) -> Result<Move, ReadError> {
        match *meanings {
            [turn] => Ok(turn),
            [] => {
                let place = target.map_or("there".to_owned(), |target| format!("to {}", self.view.square(target)));
                Err(self.illegal(None, target, &format!("no such piece can go {place}")))
            }
            _ => {
                let choices: Vec<_> = meanings.iter().map(|&turn| self.view.turn(turn).to_string()).collect();
                Err(self.error(Fault::Ambiguous(self.written(&self.turn.words), choices.join(" or "))))
            }
        }
    }

    fn play(&mut self, turn: Move) -> Result<Move, ReadError> {
        if self.turns == MAX_TURNS {
            return Err(self.error(Fault::ManyTurns));
        }
        self.view.position = self.position().play(turn);
        self.turns += 1;
        self.turn = Begun { line: self.turn.line, ..Begun::default() };
        Ok(turn)
    }

    fn beginning_with(&self, first: Step) -> Vec<Move> {
        let mut turns = self.position().legal_moves();
        turns.retain(|turn| turn.steps().next() == Some(first));
        turns
    }

    fn written(&self, words: &[String]) -> WrittenTurn {
        let (number, side) = (self.position().move_number(), self.position().side_to_move());
        WrittenTurn { number, side, text: excerpt(&words.join(",")) }
    }

    fn error(&self, fault: Fault) -> ReadError {
        ReadError { line: self.turn.line, fault }
    }

    fn unreadable(&self, word: &str, line: usize) -> ReadError {
        let written = self.written(&[word.to_owned()]);
        let fault = match self.position().legal_moves().first() {
            Some(&example) => Fault::Unreadable(written, self.view.turn(example)),
            None => Fault::AfterEnd(written),
        };
        ReadError { line, fault }
    }

    /// The error for the turn so far, followed by one more step or by a lone target. `otherwise` is the cause if the
    /// steps themselves are legal.
    fn illegal(&self, last: Option<Step>, target: Option<Square>, otherwise: &str) -> ReadError {
        let written = self.written(&self.turn.words);
        if self.position().legal_moves().is_empty() {
            return self.error(Fault::AfterEnd(written));
        }
        let steps: Vec<Step> = self.turn.first.into_iter().chain(last).collect();
        let why = self.view.why_illegal(&steps).unwrap_or_else(|| otherwise.to_owned());
        self.error(Fault::Illegal(written, format!("{why}; {}", self.view.nearest(&steps, target))))
    }

    /// A turn that fails is often a turn of another variant.
    fn allowing(&self, turn: Move) -> Vec<&'static str> {
        let (at_start, fen) = (self.position() == self.position().ruleset().start(), self.position().to_string());
        let same_board = |other: Ruleset| if at_start { Some(other.start()) } else { other.position(&fen).ok() };
        let allows = |other: &Ruleset| same_board(*other).is_some_and(|position| position.is_legal(turn));
        Ruleset::built_in().filter(allows).map(Ruleset::name).collect()
    }
}
