//! The 5×5 board as the tables see it: 25 bits from a1, with the mover's goal on the first rank.

use std::fmt;

use super::FULL_PAWNS;
use crate::rules::{Color, Family, Ruleset, Variant};

/// A set of squares; bit `5 * rank + file`.
pub type Squares = u32;

pub const SQUARES: usize = 25;
/// Where the mover wants the neutron.
pub const GOAL: Squares = 0b11111;
/// Where the opponent wants it.
pub const WRONG_RANK: Squares = GOAL << 20;
/// Where it stands while the game goes on.
pub const MIDDLE: Squares = GOAL << 5 | GOAL << 10 | GOAL << 15;
const FILE_A: Squares = 0b00001_00001_00001_00001_00001;
const FILE_E: Squares = FILE_A << 4;

/// The 5×5 games that the special solver is for. Variants that differ only in their start or goal share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    /// Neutron and CoNeutron.
    Neutron,
    /// Bobail.
    Bobail,
    /// Neutron with restricted landing.
    Restricted,
    /// Neutron with double-restricted landing.
    DoubleRestricted,
}

impl TableKind {
    /// A file names its kind by its place here.
    pub const ALL: [Self; 4] = [Self::Neutron, Self::Bobail, Self::Restricted, Self::DoubleRestricted];

    /// The one with this variant's board, moves and pawns.
    pub fn of(ruleset: Ruleset) -> Option<Self> {
        let solves = |kind: &Self| kind.ruleset().terrain().fingerprint == ruleset.terrain().fingerprint;
        let has_all_pawns = |side| ruleset.at_start("p", side) == u32::from(FULL_PAWNS);
        let kind = Self::ALL.into_iter().find(solves).filter(|_| ruleset.family() == Family::Neutron);
        kind.filter(|_| has_all_pawns(Color::White) && has_all_pawns(Color::Black))
    }

    /// The variant that the table is named after.
    pub fn ruleset(self) -> Ruleset {
        Ruleset::from(match self {
            Self::Neutron => Variant::Neutron,
            Self::Bobail => Variant::Bobail,
            Self::Restricted => Variant::NeutronRestricted,
            Self::DoubleRestricted => Variant::NeutronDoubleRestricted,
        })
    }

    /// Where the neutron can go from `from`.
    #[inline(always)]
    pub(super) fn neutron_moves(self, from: usize, pawns: Squares) -> Squares {
        if self == Self::Bobail { NEIGHBOURS[from] & !pawns } else { stops(from, pawns) }
    }

    /// Where a pawn of the mover's on `from` may stop.
    #[inline(always)]
    pub(super) fn landings(self, from: usize) -> Squares {
        match self {
            Self::Neutron | Self::Bobail => !0,
            Self::DoubleRestricted if GOAL >> from == 0 => MIDDLE,
            Self::Restricted | Self::DoubleRestricted => !WRONG_RANK,
        }
    }

    /// The free middle squares from which the neutron cannot reach the goal in one move.
    /// On the others the mover wins at once, whoever owns which pawn, so nothing is solved or stored for them.
    #[inline(always)]
    pub(super) fn contested(self, pawns: Squares) -> Squares {
        let range = if self == Self::Bobail { 1 } else { 3 };
        let free = !pawns;
        let [mut left, mut up, mut right] = [GOAL & free; 3];
        let mut contested = MIDDLE & free;
        for _ in 0..range {
            left = (left & !FILE_A) << 4 & free;
            up = up << 5 & free;
            right = (right & !FILE_E) << 6 & free;
            contested &= !(left | up | right);
        }
        contested
    }
}

impl fmt::Display for TableKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.ruleset().fmt(f)
    }
}

/// Exchanges files a and e, b and d.
#[inline(always)]
pub fn mirror(s: Squares) -> Squares {
    (s & FILE_A) << 4 | (s & FILE_A << 1) << 2 | s & FILE_A << 2 | s >> 2 & FILE_A << 1 | s >> 4 & FILE_A
}

/// Exchanges ranks 1 and 5, 2 and 4.
#[inline(always)]
pub fn flip(s: Squares) -> Squares {
    (s & GOAL) << 20 | (s & GOAL << 5) << 10 | s & GOAL << 10 | s >> 10 & GOAL << 5 | s >> 20
}

/// The same squares on the engine's grid, whose ranks have eight.
#[inline(always)]
pub fn to_grid(s: Squares) -> u64 {
    (0..5).map(|rank| u64::from(s >> (5 * rank) & GOAL) << (8 * rank)).sum()
}

/// Squares of the engine's grid as Black sees them.
#[inline(always)]
pub fn from_grid_flipped(grid: u64) -> Squares {
    (0..5).map(|rank| ((grid >> (8 * rank)) as Squares & GOAL) << (20 - 5 * rank)).sum()
}

/// Whether this set of pawns, rather than its mirror image, is the one that is solved and stored.
#[inline(always)]
pub fn is_canonical(pawns: Squares) -> bool {
    pawns <= mirror(pawns)
}

/// How many positions each one with this canonical set of pawns stands for.
#[inline(always)]
pub fn images(pawns: Squares) -> u64 {
    if pawns == mirror(pawns) { 1 } else { 2 }
}

/// How many of `set` come before `square`.
#[inline(always)]
pub fn place(set: Squares, square: usize) -> usize {
    (set & ((1 << square) - 1)).count_ones() as usize
}

/// Iterates over the squares of a set, lowest first.
pub struct Each(pub Squares);

impl Iterator for Each {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let square = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        square
    }
}

/// Every square that a slide from `from` passes or stops on.
#[inline(always)]
pub fn reach(from: usize, occupied: Squares) -> Squares {
    let mut reach = 0;
    for [up, down] in RAYS[from] {
        reach |= path_up(up, occupied) | path_down(down, occupied);
    }
    reach
}

/// Where the slides from `from` stop.
#[inline(always)]
pub fn stops(from: usize, occupied: Squares) -> Squares {
    let mut stops = 0;
    for [up, down] in RAYS[from] {
        let (up, down) = (path_up(up, occupied), path_down(down, occupied));
        stops |= up & 1 << (up | 1).ilog2() | down & down.wrapping_neg();
    }
    stops
}

/// The neutron squares with which a pawn on `from` stops on `to`, a square within its reach among `pawns`.
#[inline(always)]
pub fn neutrons_allowing(from: usize, to: usize, pawns: Squares) -> Squares {
    let Slide { path, beyond } = SLIDES[from][to];
    if beyond & !pawns == 0 { !path } else { beyond }
}

#[inline(always)]
fn path_up(ray: Squares, occupied: Squares) -> Squares {
    let blockers = ray & occupied;
    ray & !blockers & blockers.wrapping_sub(1)
}

#[inline(always)]
fn path_down(ray: Squares, occupied: Squares) -> Squares {
    ray & Squares::MAX << ((ray & occupied) << 1 | 1).ilog2()
}

/// The four lines through a square as (file, rank) steps towards higher bits.
const LINES: [(i32, i32); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, Copy)]
struct Slide {
    /// Both ends included.
    path: Squares,
    /// The next square in line, if the board has one.
    beyond: Squares,
}

/// For each square and line, the rays towards higher and lower bits.
static RAYS: [[[Squares; 2]; 4]; SQUARES] = GEOMETRY.0;
static SLIDES: [[Slide; SQUARES]; SQUARES] = GEOMETRY.1;
static NEIGHBOURS: [Squares; SQUARES] = GEOMETRY.2;

type Geometry = ([[[Squares; 2]; 4]; SQUARES], [[Slide; SQUARES]; SQUARES], [Squares; SQUARES]);

const GEOMETRY: Geometry = {
    let mut rays = [[[0; 2]; 4]; SQUARES];
    let mut slides = [[Slide { path: 0, beyond: 0 }; SQUARES]; SQUARES];
    let mut neighbours = [0; SQUARES];
    let mut n = 0;
    while n < SQUARES * 8 {
        let (from, line, way) = (n / 8, n / 2 % 4, n % 2);
        let sign = 1 - 2 * way as i32;
        let mut steps = 1;
        neighbours[from] |= walk(from, line, sign);
        while let to @ 1.. = walk(from, line, sign * steps) {
            steps += 1;
            rays[from][line][way] |= to;
            slides[from][to.ilog2() as usize] =
                Slide { path: rays[from][line][way] | 1 << from, beyond: walk(from, line, sign * steps) };
        }
        n += 1;
    }
    (rays, slides, neighbours)
};

/// The square `steps` along a line, or nothing past the edge.
const fn walk(from: usize, line: usize, steps: i32) -> Squares {
    let file = from as i32 % 5 + LINES[line].0 * steps;
    let rank = from as i32 / 5 + LINES[line].1 * steps;
    if 0 <= file && file < 5 && 0 <= rank && rank < 5 { 1 << (5 * rank + file) } else { 0 }
}
