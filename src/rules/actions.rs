//! A small, fixed set of actions for each variant, in which every legal turn has a number of its own.

use super::keys::PawnMove;
use super::{Describe, Family, Move, Position, Ruleset, Square, Step, Steps, with_board};

/// Numbers a variant's turns as `(kind * ways + way) * squares + square`.
///
/// - `kind` is 0 for a turn that does not move the neutron, and else 1 more than the neutron's direction.
/// - `square` is where the piece stands, counted along the ranks from a1. If only the neutron moves, it is the neutron's.
/// - `way` is the piece's direction, or 0 if only the neutron moves. Where a piece may choose how far it goes, each
///   further square adds 8. A knight's jumps take the numbers of the eight directions, and a promotion to knight,
///   bishop or rook adds 8, 16 or 24.
///
/// The directions are south-west, south, south-east, west, east, north-west, north and north-east.
#[derive(Clone, Copy, Debug)]
pub struct Actions {
    files: usize,
    squares: usize,
    kinds: usize,
    ways: usize,
}

impl Actions {
    /// The actions of a variant.
    pub fn of(ruleset: Ruleset) -> Self {
        let (files, ranks) = (usize::from(ruleset.files()), usize::from(ruleset.ranks()));
        let chooses_distance = ruleset.family() == Family::NeutralKing || ruleset.switches().pawn == PawnMove::Ranges;
        Self {
            files,
            squares: files * ranks,
            kinds: if ruleset.family() == Family::Neutron { 9 } else { 1 },
            ways: if chooses_distance { 8 * (files.max(ranks) - 1) } else { 8 },
        }
    }

    /// One more than the greatest action.
    pub fn count(self) -> usize {
        self.kinds * self.ways * self.squares
    }

    /// The action of a legal turn.
    pub fn of_turn(self, position: &Position, turn: Move) -> usize {
        match turn.halves() {
            [piece, _] if !position.neutron_due() => self.of_piece(piece),
            [neutron, Step::NONE] => self.of_neutron(neutron) + self.number(neutron.from()),
            [neutron, piece] => self.of_neutron(neutron) + self.of_piece(piece),
        }
    }

    /// The legal turn that has this action.
    pub fn turn(self, position: &Position, action: usize) -> Option<Move> {
        with_board!(&position.board, board => self.find(board, action))
    }

    /// Calls `visit` with each legal action.
    pub fn for_each_legal(self, position: &Position, mut visit: impl FnMut(usize)) {
        with_board!(&position.board, board => self.visit_legal(board, &mut visit));
    }

    fn visit_legal(self, board: &impl Describe, visit: &mut impl FnMut(usize)) {
        let (mut firsts, mut seconds) = (Steps::new(), Steps::new());
        board.legal_steps(&mut firsts);
        if !board.neutron_due() {
            return firsts.iter().for_each(|&piece| visit(self.of_piece(piece)));
        }
        for &neutron in &firsts {
            let (halfway, base) = (board.play(neutron), self.of_neutron(neutron));
            if halfway.side() != board.side() {
                visit(base + self.number(neutron.from()));
                continue;
            }
            seconds.clear();
            halfway.legal_steps(&mut seconds);
            seconds.iter().for_each(|&piece| visit(base + self.of_piece(piece)));
        }
    }

    fn find<B: Describe>(self, board: &B, action: usize) -> Option<Move> {
        let step = |board: &B, fits: &dyn Fn(Step) -> bool| {
            let mut steps = Steps::new();
            board.legal_steps(&mut steps);
            steps.iter().copied().find(|&step| fits(step))
        };
        if !board.neutron_due() {
            return Some(Move::new(step(board, &|piece| self.of_piece(piece) == action)?, Step::NONE));
        }
        let rest = action % (self.ways * self.squares);
        let neutron = step(board, &|neutron| self.of_neutron(neutron) == action - rest)?;
        let halfway = board.play(neutron);
        let piece = match halfway.side() == board.side() {
            true => step(&halfway, &|piece| self.of_piece(piece) == rest),
            false => (rest == self.number(neutron.from())).then_some(Step::NONE),
        };
        Some(Move::new(neutron, piece?))
    }

    #[inline(always)]
    fn of_neutron(self, step: Step) -> usize {
        (1 + direction(offsets(step))) * self.ways * self.squares
    }

    #[inline(always)]
    fn of_piece(self, step: Step) -> usize {
        let (files, ranks) = offsets(step);
        let way = if files.abs() * ranks.abs() == 2 {
            usize::from(files > 0) + 2 * usize::from(files.abs() == 2) + 4 * usize::from(ranks > 0)
        } else if self.ways == 8 {
            direction((files, ranks))
        } else {
            let distance = usize::from(files.unsigned_abs().max(ranks.unsigned_abs()));
            direction((files, ranks)) + 8 * (distance - 1 + step.promotion())
        };
        way * self.squares + self.number(step.from())
    }

    #[inline(always)]
    fn number(self, square: Square) -> usize {
        usize::from(square.rank()) * self.files + usize::from(square.file())
    }
}

#[inline(always)]
fn offsets(step: Step) -> (i8, i8) {
    (step.to().file() as i8 - step.from().file() as i8, step.to().rank() as i8 - step.from().rank() as i8)
}

#[inline(always)]
fn direction((files, ranks): (i8, i8)) -> usize {
    let place = (3 * ranks.signum() + files.signum() + 4) as usize;
    place - usize::from(place > 4)
}
