//! Neutral King Chess: the position, and how a move changes it.

mod attacks;
mod fen;
mod moves;
#[cfg(test)]
mod tests;

use super::{Color, Game, Square, Step, Steps, Tactics, Verdict, zobrist};

/// A kind of man. Its number is also its promotion code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Man {
    Pawn,
    Knight,
    Bishop,
    Rook,
}

impl Man {
    pub const ALL: [Self; 4] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook];
}

/// Turns without a capture or a pawn move that draw the game.
const FIFTY_MOVES: u32 = 100;

/// White's four kinds, Black's, then the rows named below.
static KEYS: [[u64; 64]; 11] = zobrist::keys(8);
const KING_KEYS: usize = 8;
const KO_KEYS: usize = 9;
const PASSANT_KEYS: usize = 10;
const BLACK_KEY: u64 = 0x6a09_e667_f3bc_c909;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    colors: [u64; 2],
    kinds: [u64; 4],
    /// The opponent's men that attack the king.
    checkers: u64,
    key: u64,
    clock: u32,
    king: Square,
    side: Color,
    ko_rule: bool,
    double_step: bool,
    /// The square to which the king may not go back.
    ko: Option<Square>,
    /// Set only while a capture there is legal, so that equal positions have equal keys.
    passant: Option<Square>,
}

impl Board {
    #[inline(always)]
    pub fn men(&self, color: Color) -> u64 {
        self.colors[color as usize]
    }

    /// Both sides' men of one kind.
    #[inline(always)]
    pub fn all(&self, man: Man) -> u64 {
        self.kinds[man as usize]
    }

    /// Every man, without the king.
    #[inline(always)]
    pub fn all_men(&self) -> u64 {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub fn man_at(&self, square: Square) -> Option<Man> {
        Man::ALL.into_iter().find(|&man| self.all(man) & square.bit() != 0)
    }

    #[inline(always)]
    pub fn owner_of(&self, square: Square) -> Color {
        if self.men(Color::White) & square.bit() != 0 { Color::White } else { Color::Black }
    }

    /// Both sides' men that attack `square` when `occupied` is what blocks them.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: u64) -> u64 {
        let pawns = attacks::pawn(square, Color::White) & self.men(Color::Black)
            | attacks::pawn(square, Color::Black) & self.men(Color::White);
        pawns & self.all(Man::Pawn)
            | attacks::knight(square) & self.all(Man::Knight)
            | attacks::bishop(square, occupied) & self.all(Man::Bishop)
            | attacks::rook(square, occupied) & self.all(Man::Rook)
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, man: Man, square: Square) {
        self.colors[color as usize] ^= square.bit();
        self.kinds[man as usize] ^= square.bit();
        self.key ^= KEYS[color as usize * 4 + man as usize][square.index()];
    }

    /// The part of the key that is not the men's.
    #[inline(always)]
    fn state_key(&self) -> u64 {
        let key = |row: usize, square: Option<Square>| square.map_or(0, |square| KEYS[row][square.index()]);
        key(KING_KEYS, Some(self.king))
            ^ key(KO_KEYS, self.ko)
            ^ key(PASSANT_KEYS, self.passant)
            ^ if self.side == Color::Black { BLACK_KEY } else { 0 }
    }

    /// Starts the opponent's turn, with the state's key taken out until [`Board::settle`].
    #[inline(always)]
    fn hand_over(&self) -> Self {
        let (key, clock) = (self.key ^ self.state_key(), self.clock.saturating_add(1));
        Self { key, clock, side: !self.side, ko: None, passant: None, ..*self }
    }

    /// Derives the checkers, the right to capture en passant and the state's key.
    #[inline(always)]
    fn settle(&mut self) {
        self.checkers = self.attackers(self.king, self.all_men()) & self.men(!self.side);
        self.passant = self.passant.filter(|&square| self.passant_capturers(square) != 0);
        self.key ^= self.state_key();
    }

    #[inline(always)]
    fn is_bare(&self) -> bool {
        self.all(Man::Pawn) == 0 && self.all_men().count_ones() < 2
    }
}

impl Game for Board {
    #[inline(always)]
    fn side(&self) -> Color {
        self.side
    }

    #[inline(always)]
    fn neutral(&self) -> Square {
        self.king
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    fn legal_steps(&self, steps: &mut Steps) {
        self.generate::<true>(steps);
    }

    #[inline(always)]
    fn count_turns(&self) -> u32 {
        let mut steps = Steps::new();
        self.legal_steps(&mut steps);
        steps.len() as u32
    }

    #[inline(always)]
    fn play(&self, step: Step) -> Self {
        let (from, to) = (step.from(), step.to());
        let mut next = self.hand_over();
        let victim = self.man_at(to);
        if let Some(victim) = victim {
            next.toggle(self.owner_of(to), victim, to);
            next.clock = 0;
        }
        match self.man_at(from) {
            None => {
                next.king = to;
                next.ko = (self.ko_rule && victim.is_none()).then_some(from);
            }
            Some(Man::Pawn) => {
                next.clock = 0;
                next.toggle(self.side, Man::Pawn, from);
                next.toggle(self.side, Man::ALL[step.promotion()], to);
                if self.passant == Some(to) {
                    next.toggle(!self.side, Man::Pawn, Square::new(to.file(), from.rank()));
                } else if from.rank().abs_diff(to.rank()) == 2 {
                    next.passant = Some(Square::from_index(from.index().midpoint(to.index())));
                }
            }
            Some(man) => {
                next.toggle(self.side, man, from);
                next.toggle(self.side, man, to);
            }
        }
        next.settle();
        next
    }
}

impl Tactics for Board {
    const SELF_DEFEAT: bool = false;
    const HAS_CHECKS: bool = true;

    /// One man cannot mate, so bare boards need no look for a mate first.
    #[inline(always)]
    fn verdict(&self) -> Option<Verdict> {
        self.is_bare().then_some(Verdict::Draw)
    }

    #[inline(always)]
    fn candidates(&self, steps: &mut Steps) {
        self.legal_steps(steps);
    }

    #[inline(always)]
    fn forced_result(&self) -> Verdict {
        if self.in_check() { Verdict::Loss(0) } else { Verdict::Draw }
    }

    #[inline(always)]
    fn may_win_within(&self, turns: i32) -> bool {
        turns > 0
    }

    /// A mate is a check. The king never steps into one, so a man must come to attack it or leave a line to it.
    #[inline(always)]
    fn may_win_by(&self, step: Step, turns: i32) -> bool {
        let (from, to, men) = (step.from(), step.to(), self.all_men());
        let (diagonals, lines) = (attacks::bishop(self.king, men), attacks::rook(self.king, men));
        let checks = match self.man_at(from) {
            None => 0,
            Some(Man::Pawn) if step.promotion() > 0 || self.passant == Some(to) => !0,
            Some(Man::Pawn) => attacks::pawn(self.king, !self.side),
            Some(Man::Knight) => attacks::knight(self.king),
            Some(Man::Bishop) => diagonals,
            Some(Man::Rook) => lines,
        };
        turns > 2 || to.bit() & checks != 0 || from.bit() & (diagonals | lines) != 0
    }

    #[inline(always)]
    fn may_lose_within(&self, turns: i32) -> bool {
        turns > 1 || self.in_check()
    }

    fn second_key(&self) -> u64 {
        let [pawns, knights, bishops, rooks] = self.kinds;
        zobrist::digest(&[self.colors[0], pawns, knights, bishops, rooks, self.state_key()])
    }

    #[inline(always)]
    fn turns_until_draw(&self) -> i32 {
        FIFTY_MOVES.saturating_sub(self.clock) as i32
    }

    #[inline(always)]
    fn in_check(&self) -> bool {
        self.checkers != 0
    }
}
