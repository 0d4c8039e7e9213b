//! A position of any variant.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::fen::{self, FenFlaw, Reading};
use super::keys::{Family, Rules};
use super::neutron::{self, Bobail, Five, FortyFive, RunTime, Seven};
use super::terrain::Terrain;
use super::{
    Color, Describe, FenError, Game, Move, MoveError, Outcome, Ruleset, Square, Steps, Tactics, Variant, neutral_king,
    neutreeko, notation,
};

/// The type of board that plays a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BoardCode {
    Five,
    Bobail,
    Seven,
    FortyFive,
    /// Any game of the Neutron family. The four above are the same code, compiled for one board each.
    RunTime,
    Neutreeko,
    NeutralKing,
}

impl BoardCode {
    pub fn best_for(rules: &Rules, terrain: &Terrain) -> Self {
        match rules.family {
            Family::Neutron if Five::suits(rules, terrain) => Self::Five,
            Family::Neutron if Bobail::suits(rules, terrain) => Self::Bobail,
            Family::Neutron if Seven::suits(rules, terrain) => Self::Seven,
            Family::Neutron if FortyFive::suits(rules, terrain) => Self::FortyFive,
            Family::Neutron => Self::RunTime,
            Family::Neutreeko => Self::Neutreeko,
            Family::NeutralKing => Self::NeutralKing,
        }
    }
}

/// One case for each [`BoardCode`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnyBoard {
    Five(neutron::Board<Five>),
    Bobail(neutron::Board<Bobail>),
    Seven(neutron::Board<Seven>),
    FortyFive(neutron::Board<FortyFive>),
    RunTime(neutron::Board<RunTime>),
    Neutreeko(neutreeko::Board),
    NeutralKing(neutral_king::Board),
}

/// Evaluates `$body` with `$board` bound to the board inside an [`AnyBoard`].
macro_rules! with_board {
    ($any:expr, $board:ident => $body:expr) => {
        match $any {
            $crate::rules::AnyBoard::Five($board) => $body,
            $crate::rules::AnyBoard::Bobail($board) => $body,
            $crate::rules::AnyBoard::Seven($board) => $body,
            $crate::rules::AnyBoard::FortyFive($board) => $body,
            $crate::rules::AnyBoard::RunTime($board) => $body,
            $crate::rules::AnyBoard::Neutreeko($board) => $body,
            $crate::rules::AnyBoard::NeutralKing($board) => $body,
        }
    };
}
pub(crate) use with_board;

/// A valid position of one variant. It is shown as its FEN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    ruleset: Ruleset,
    pub(crate) board: AnyBoard,
    number: u32,
}

impl Ruleset {
    /// Reads and validates a FEN. Its trailing counters may be left out.
    pub fn position(self, fen: &str) -> Result<Position, FenError> {
        Reading::begin(self, fen).and_then(Position::read).map_err(FenError)
    }

    /// The position of a FEN if there is one, and else the start.
    pub fn position_or_start(self, fen: Option<&str>) -> Result<Position, FenError> {
        fen.map_or(Ok(self.start()), |fen| self.position(fen))
    }
}

impl Position {
    /// Reads and validates a FEN. Its trailing counters may be left out.
    pub fn from_fen(variant: Variant, fen: &str) -> Result<Self, FenError> {
        Ruleset::from(variant).position(fen)
    }

    fn read(mut fen: Reading) -> Result<Self, FenFlaw> {
        let board = match fen.ruleset.0.code {
            BoardCode::Five => AnyBoard::Five(neutron::Board::read(&mut fen)?),
            BoardCode::Bobail => AnyBoard::Bobail(neutron::Board::read(&mut fen)?),
            BoardCode::Seven => AnyBoard::Seven(neutron::Board::read(&mut fen)?),
            BoardCode::FortyFive => AnyBoard::FortyFive(neutron::Board::read(&mut fen)?),
            BoardCode::RunTime => AnyBoard::RunTime(neutron::Board::read(&mut fen)?),
            BoardCode::Neutreeko => AnyBoard::Neutreeko(neutreeko::Board::read(&mut fen)?),
            BoardCode::NeutralKing => AnyBoard::NeutralKing(neutral_king::Board::read(&mut fen)?),
        };
        let number = fen.fields.counter("move number", 1)?;
        fen.fields.finish()?;
        Ok(Self { ruleset: fen.ruleset, board, number })
    }

    /// The rules that this position is played by.
    pub fn ruleset(&self) -> Ruleset {
        self.ruleset
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.ruleset.recolor(with_board!(&self.board, board => board.side()))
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

    /// A hash that is equal for positions of one variant that repeat each other. Another release may give
    /// other values.
    pub fn key(&self) -> u64 {
        with_board!(&self.board, board => board.key())
    }

    /// The FEN letter of the piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<char> {
        let (letter, owner) = with_board!(&self.board, board => board.piece_at(square))?;
        Some(owner.map_or(letter, |owner| fen::cased(letter, self.ruleset.recolor(owner))))
    }

    /// The same, with letters for an empty square and for a hole.
    pub fn letter_at(&self, square: Square) -> char {
        let is_hole = self.ruleset.terrain().holes & square.bit() != 0;
        self.piece_at(square).unwrap_or(if is_hole { fen::MISSING } else { fen::EMPTY })
    }

    /// Every legal turn. A draw by count or material leaves them legal; any other end of the game leaves none.
    pub fn legal_moves(&self) -> Vec<Move> {
        with_board!(&self.board, board => board.legal_turns())
    }

    /// The squares to which the neutron may go. None if the turn does not start with it.
    pub fn neutron_targets(&self) -> Vec<Square> {
        let firsts = self.legal_moves().into_iter().filter(|_| self.neutron_due()).map(|turn| turn.halves()[0].to());
        let mut targets: Vec<Square> = firsts.collect();
        targets.dedup();
        targets
    }

    /// The legal turns that begin with the neutron's step to `target`: one for each piece move that may follow, or just
    /// the step if it ends the game.
    ///
    /// ```
    /// let position = neutron::Position::from_fen(neutron::Variant::Neutron, "ppppp/1P3/2*2/5/P1PPP b n 1")?;
    /// let target = position.neutron_targets()[0];
    /// let pieces: Vec<_> = position.legal_moves_after(target).iter().filter_map(|turn| turn.paths().nth(1)).collect();
    /// assert!(!pieces.is_empty() && pieces.iter().all(|&(from, _)| position.piece_at(from) == Some('p')));
    /// # Ok::<(), neutron::FenError>(())
    /// ```
    pub fn legal_moves_after(&self, target: Square) -> Vec<Move> {
        let mut turns = self.legal_moves();
        turns.retain(|turn| self.neutron_due() && turn.halves()[0].to() == target);
        turns
    }

    /// Reads a legal turn, in the plain form or as people type it: `C3-A3, C1-C4` or `a3,c1c4`.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        notation::parse_move(self, text)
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
        self.try_play(turn).unwrap_or_else(|| panic!("{turn} is not legal in {self}"))
    }

    /// The position after `turn`, if that is legal here.
    pub fn try_play(&self, turn: Move) -> Option<Self> {
        let mut next = Some(*self).filter(|position| position.is_legal(turn))?;
        with_board!(&mut next.board, board => *board = board.play_turn(turn));
        next.number = self.number.saturating_add(u32::from(self.side_to_move() == Color::Black));
        Some(next)
    }

    /// How the game has ended, if it has. Repetition and the move limit need a [`History`](super::History).
    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = with_board!(&self.board, board => board.outcome())?;
        Some(Outcome { winner: outcome.winner.map(|color| self.ruleset.recolor(color)), ..outcome })
    }

    pub(crate) fn winner(&self) -> Option<Color> {
        self.outcome()?.winner
    }

    /// The board as lines of text with coordinates, rank 1 at the bottom.
    pub fn diagram(&self) -> String {
        let &Terrain { files, ranks, .. } = self.ruleset.terrain();
        let mut text = String::new();
        for rank in (0..ranks).rev() {
            let letters = (0..files).map(|file| self.letter_at(Square::new(file, rank)));
            let row: String = letters.flat_map(|c| [' ', if c == fen::MISSING { ' ' } else { c }]).collect();
            writeln!(text, "{} {}", rank + 1, row.trim_end()).expect("a String takes any text");
        }
        text + "  " + &" a b c d e f g h"[..2 * usize::from(files)]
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
        let &Terrain { files, ranks, .. } = self.ruleset.terrain();
        let placement = fen::board_field(files, ranks, |square| self.letter_at(square));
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
        write!(f, "{} {self}", self.ruleset)
    }
}
