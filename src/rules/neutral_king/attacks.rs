//! What each man attacks. The sliders' look-ups are cozy-chess's.

use cozy_chess::BitBoard;

use crate::rules::{Color, Square, geometry};

#[inline(always)]
fn at(square: Square) -> cozy_chess::Square {
    cozy_chess::Square::index(square.index())
}

#[inline(always)]
pub fn pawn(from: Square, color: Color) -> u64 {
    cozy_chess::get_pawn_attacks(at(from), cozy_chess::Color::index(color as usize)).0
}

#[inline(always)]
pub fn knight(from: Square) -> u64 {
    geometry::JUMPS[from.index()]
}

#[inline(always)]
pub fn bishop(from: Square, occupied: u64) -> u64 {
    cozy_chess::get_bishop_moves(at(from), BitBoard(occupied)).0
}

#[inline(always)]
pub fn rook(from: Square, occupied: u64) -> u64 {
    cozy_chess::get_rook_moves(at(from), BitBoard(occupied)).0
}

#[inline(always)]
pub fn king(from: Square) -> u64 {
    geometry::NEIGHBOURS[from.index()]
}

/// The squares strictly between two on one line.
#[inline(always)]
pub fn between(a: Square, b: Square) -> u64 {
    cozy_chess::get_between_rays(at(a), at(b)).0
}

/// The whole line through two squares.
#[inline(always)]
pub fn line(a: Square, b: Square) -> u64 {
    cozy_chess::get_line_rays(at(a), at(b)).0
}
