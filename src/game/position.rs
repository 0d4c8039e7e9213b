//! A position of any variant.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::fen::{self, Fields, Flaw, Grid};
use super::neutron::{self, Bobail, Five, FortyFive, Seven};
use super::{Color, FenError, Game, Move, MoveError, Outcome, Square, Steps, Tactics, Variant, neutral_king, notation};

/// One case for each game that the search is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnyBoard {
    Five(neutron::Board<Five>),
    Bobail(neutron::Board<Bobail>),
    Seven(neutron::Board<Seven>),
    FortyFive(neutron::Board<FortyFive>),
    NeutralKing(neutral_king::Board),
}

/// Evaluates `$body` with `$board` bound to the board inside an [`AnyBoard`].
macro_rules! with_board {
    ($any:expr, $board:ident => $body:expr) => {
        match $any {
            $crate::game::AnyBoard::Five($board) => $body,
            $crate::game::AnyBoard::Bobail($board) => $body,
            $crate::game::AnyBoard::Seven($board) => $body,
            $crate::game::AnyBoard::FortyFive($board) => $body,
            $crate::game::AnyBoard::NeutralKing($board) => $body,
        }
    };
}
pub(crate) use with_board;

/// A valid position of one variant. It is shown as its FEN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    variant: Variant,
    pub(crate) board: AnyBoard,
    number: u32,
}

/// CoNeutron is Neutron with the colours exchanged: its White aims for the rank that is Black's on the board.
/// This maps a player to the board's colour, and back.
fn recolor(variant: Variant, color: Color) -> Color {
    if variant == Variant::CoNeutron { !color } else { color }
}

impl Position {
    /// Reads and validates a FEN. Its trailing counters may be left out.
    pub fn from_fen(variant: Variant, fen: &str) -> Result<Self, FenError> {
        Self::read(variant, fen).map_err(FenError)
    }

    fn read(variant: Variant, fen: &str) -> Result<Self, Flaw> {
        let mut fields = Fields::new(fen);
        let grid = Grid::parse(fields.next("board")?, variant.size())?;
        let side = fields.side()?;
        let white = recolor(variant, Color::White);
        let board = match variant {
            Variant::Neutron | Variant::NeutronFull | Variant::CoNeutron => {
                AnyBoard::Five(neutron::Board::read(&grid, side, white, &mut fields)?)
            }
            Variant::Bobail => AnyBoard::Bobail(neutron::Board::read(&grid, side, white, &mut fields)?),
            Variant::Neutron7 => AnyBoard::Seven(neutron::Board::read(&grid, side, white, &mut fields)?),
            Variant::Neutron45 => AnyBoard::FortyFive(neutron::Board::read(&grid, side, white, &mut fields)?),
            Variant::NeutralKing | Variant::NeutralKingKo => {
                let ko_rule = variant == Variant::NeutralKingKo;
                AnyBoard::NeutralKing(neutral_king::Board::read(&grid, side, ko_rule, &mut fields)?)
            }
        };
        let number = fields.counter("move number", 1)?;
        fields.finish()?;
        Ok(Self { variant, board, number })
    }

    /// The game that this is a position of.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        recolor(self.variant, with_board!(&self.board, board => board.side()))
    }

    /// The move number, which goes up after Black's turn.
    pub fn move_number(&self) -> u32 {
        self.number
    }

    /// Whether the turn starts with a move of the neutron.
    pub fn neutron_due(&self) -> bool {
        with_board!(&self.board, board => board.neutron_due())
    }

    /// Whether the side to move is in check, which happens only in Neutral King Chess.
    pub fn in_check(&self) -> bool {
        with_board!(&self.board, board => board.in_check())
    }

    /// The square of the neutron, or of the king.
    pub(crate) fn neutral(&self) -> Square {
        with_board!(&self.board, board => board.neutral())
    }

    /// A hash that is equal for positions of one variant that repeat each other.
    pub(crate) fn key(&self) -> u64 {
        with_board!(&self.board, board => board.key())
    }

    /// The FEN letter of the piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<char> {
        Some(self.letter_at(square)).filter(|letter| ![fen::EMPTY, fen::MISSING].contains(letter))
    }

    pub(crate) fn letter_at(&self, square: Square) -> char {
        let (letter, owner) = with_board!(&self.board, board => board.letter_at(square));
        owner.map_or(letter, |owner| fen::cased(letter, recolor(self.variant, owner)))
    }

    /// Every legal turn. A draw by count or material leaves them legal; any other end of the game leaves none.
    pub fn legal_moves(&self) -> Vec<Move> {
        with_board!(&self.board, board => board.legal_turns())
    }

    /// Reads a legal turn, in the plain form or as people type it: `C3-A3, C1-C4` or `a3,c1c4`.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        notation::parse_move(self, text)
    }

    /// The turn that `text` spells, legal or not.
    pub(crate) fn read_move(&self, text: &str) -> Option<Move> {
        notation::read(self, text)
    }

    /// Whether `turn` is one of [`Position::legal_moves`].
    pub fn is_legal(&self, turn: Move) -> bool {
        with_board!(&self.board, board => is_legal(board, turn))
    }

    /// The position after `turn`.
    ///
    /// # Panics
    /// If the turn is not legal here.
    #[must_use]
    pub fn play(&self, turn: Move) -> Self {
        assert!(self.is_legal(turn), "{turn} is not legal in {self}");
        let mut next = *self;
        with_board!(&mut next.board, board => *board = board.play_turn(turn));
        next.number = self.number.saturating_add(u32::from(self.side_to_move() == Color::Black));
        next
    }

    /// How the game has ended, if it has. Repetition and the move limit need a [`History`](super::History).
    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = with_board!(&self.board, board => board.outcome())?;
        Some(Outcome { winner: outcome.winner.map(|color| recolor(self.variant, color)), ..outcome })
    }

    /// The board as lines of text with coordinates, rank 1 at the bottom.
    pub(crate) fn diagram(&self) -> String {
        let size = self.variant.size();
        let mut text = String::new();
        for rank in (0..size).rev() {
            let letters = (0..size).map(|file| self.letter_at(Square::new(file, rank)));
            let row: String = letters.flat_map(|c| [' ', if c == fen::MISSING { ' ' } else { c }]).collect();
            writeln!(text, "{} {}", rank + 1, row.trim_end()).expect("a String takes any text");
        }
        text + "  " + &" a b c d e f g h"[..2 * usize::from(size)]
    }
}

fn is_legal<G: Game>(start: &G, turn: Move) -> bool {
    let end = turn.steps().try_fold(*start, |board, step| {
        let mut steps = Steps::new();
        board.legal_steps(&mut steps);
        (board.side() == start.side() && steps.contains(&step)).then(|| board.play(step))
    });
    end.is_some_and(|end| end.side() != start.side())
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let placement = fen::board_field(self.variant.size(), |square| self.letter_at(square));
        let side = if self.side_to_move() == Color::White { 'w' } else { 'b' };
        let state = with_board!(&self.board, board => board.state_fields());
        f.pad(&format!("{placement} {side} {state} {}", self.number))
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.variant)
    }
}
