//! Legal moves. For a player's own men the king is simply theirs to protect, as in chess.

use super::{Board, Man, attacks};
use crate::rules::square::RANK_1;
use crate::rules::{Color, Square, Step, Steps, squares};

impl Board {
    /// Adds the legal moves; without `QUIETS`, only promotions and captures of the opponent's men.
    #[inline(always)]
    pub fn generate<const QUIETS: bool>(&self, steps: &mut Steps) {
        let wanted = if QUIETS { !0 } else { self.men(!self.side) };
        for to in squares(self.king_targets(wanted)) {
            steps.push(Step::new(self.king, to));
        }

        let ours = self.men(self.side);
        let occupied = self.all_men() | self.king.bit();
        let allowed = !ours & !self.king.bit() & self.check_answers();
        let pinned = self.pinned();
        let legal = |from: Square| allowed & if pinned & from.bit() != 0 { attacks::line(self.king, from) } else { !0 };
        let mut add = |from: Square, reach: u64| {
            for to in squares(reach & wanted & legal(from)) {
                steps.push(Step::new(from, to));
            }
        };
        for from in squares(ours & self.all(Man::Knight)) {
            add(from, attacks::knight(from));
        }
        for from in squares(ours & self.all(Man::Bishop)) {
            add(from, attacks::bishop(from, occupied));
        }
        for from in squares(ours & self.all(Man::Rook)) {
            add(from, attacks::rook(from, occupied));
        }

        let (last_rank, springboard) = (self.rank(7), if self.double_step { self.rank(2) } else { 0 });
        for from in squares(ours & self.all(Man::Pawn)) {
            let single = self.forward(from.bit()) & !occupied;
            let double = self.forward(single & springboard) & !occupied;
            let captures = attacks::pawn(from, self.side) & self.men(!self.side);
            for to in squares((single | double | captures) & (wanted | last_rank) & legal(from)) {
                let step = Step::new(from, to);
                if to.bit() & last_rank == 0 {
                    steps.push(step);
                } else {
                    steps.extend([Man::Rook, Man::Knight, Man::Bishop].map(|man| step.promoting(man as usize)));
                }
            }
        }
        if let Some(to) = self.passant {
            steps.extend(squares(self.passant_capturers(to)).map(|from| Step::new(from, to)));
        }
    }

    /// The mover's `index`th rank, from 0.
    #[inline(always)]
    pub(super) fn rank(&self, index: u8) -> u64 {
        RANK_1 << (8 * if self.side == Color::White { index } else { 7 - index })
    }

    #[inline(always)]
    pub(super) fn forward(&self, set: u64) -> u64 {
        if self.side == Color::White { set << 8 } else { set >> 8 }
    }

    #[inline(always)]
    pub(super) fn backward(&self, set: u64) -> u64 {
        if self.side == Color::White { set >> 8 } else { set << 8 }
    }

    #[inline(always)]
    fn king_targets(&self, wanted: u64) -> u64 {
        let men = self.all_men();
        let mut targets = attacks::king(self.king) & wanted & !self.ko.map_or(0, Square::bit);
        if self.checkers == 0 {
            targets &= men | !self.backward(RANK_1 << (8 * self.king.rank()));
        }
        for to in squares(targets) {
            targets ^= if self.attackers(to, men) != 0 { to.bit() } else { 0 };
        }
        targets
    }

    /// Where a man may go as far as check is concerned.
    #[inline(always)]
    fn check_answers(&self) -> u64 {
        squares(self.checkers).fold(!0, |answers, from| answers & (from.bit() | attacks::between(self.king, from)))
    }

    /// The men that alone stand between the king and a slider of the opponent's.
    #[inline(always)]
    fn pinned(&self) -> u64 {
        let theirs = self.men(!self.side);
        let sliders = attacks::bishop(self.king, theirs) & self.all(Man::Bishop)
            | attacks::rook(self.king, theirs) & self.all(Man::Rook);
        squares(sliders & theirs).fold(0, |pinned, slider| {
            let shields = attacks::between(self.king, slider) & self.all_men();
            pinned | if shields.count_ones() == 1 { shields } else { 0 }
        })
    }

    /// The pawns that may legally capture en passant on `to`.
    pub(super) fn passant_capturers(&self, to: Square) -> u64 {
        let victim = self.backward(to.bit());
        let pawns = attacks::pawn(to, !self.side) & self.men(self.side) & self.all(Man::Pawn);
        let is_safe = |from: &Square| {
            let occupied = self.all_men() ^ from.bit() ^ to.bit() ^ victim;
            self.attackers(self.king, occupied) & self.men(!self.side) & !victim == 0
        };
        squares(pawns).filter(is_safe).map(Square::bit).sum()
    }
}
