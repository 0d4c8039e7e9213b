//! Where pieces can go. Each of a square's four lines is gathered into a byte, looked up in a table of two
//! kilobytes and spread back. For a slide, edges and holes need no case: they are simply never empty.

use super::Square;
use super::square::{FILE_A, FILE_H, RANK_1, RANK_8};

/// For each place on a line of eight and each state of that line, a piece's targets.
type LineTable = [[u8; 256]; 8];

#[derive(Clone, Copy)]
enum Gait {
    /// Given the empty squares: as far as it can go.
    Slide,
    /// Given the empty squares: all that it can reach.
    Range,
    /// Given the empty squares: just beyond the first square that is not.
    Hop,
    /// Given the occupied squares: just before the first.
    Ram,
}

static SLIDES: LineTable = line_table(Gait::Slide);
static RANGES: LineTable = line_table(Gait::Range);
static HOPS: LineTable = line_table(Gait::Hop);
static RAMS: LineTable = line_table(Gait::Ram);

const DIRECTIONS: [(i8, i8); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
/// For each direction, the rotation of a set that moves it one square on, and where that leads without crossing an edge.
const STRIDES: [(u32, u64); 8] = [
    (1, !FILE_A),
    (9, !(FILE_A | RANK_1)),
    (8, !RANK_1),
    (7, !(FILE_H | RANK_1)),
    (64 - 1, !FILE_H),
    (64 - 9, !(FILE_H | RANK_8)),
    (64 - 8, !RANK_8),
    (64 - 7, !(FILE_A | RANK_8)),
];

static RISING: [u64; 64] = reach(&[(1, 1), (-1, -1)], 7);
static FALLING: [u64; 64] = reach(&[(1, -1), (-1, 1)], 7);
pub static NEIGHBOURS: [u64; 64] = reach(&DIRECTIONS, 1);
pub static JUMPS: [u64; 64] = reach(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)], 1);

/// The targets of a pawn or a sliding neutron.
#[inline(always)]
pub fn slides(from: Square, empty: u64) -> u64 {
    along_lines(&SLIDES, from, empty)
}

/// How many slides these pawns have: one for each empty neighbour.
#[inline(always)]
pub fn count_slides(pawns: u64, empty: u64) -> u32 {
    let mut count = 0;
    for (stride, inside) in STRIDES {
        count += (pawns.rotate_left(stride) & empty & inside).count_ones();
    }
    count
}

/// How many of them end on one of `targets`. All pawns slide one way at once, since no two can then end on one square.
#[inline(always)]
pub fn count_slides_to(pawns: u64, empty: u64, targets: u64) -> u32 {
    let mut count = 0;
    for (stride, inside) in STRIDES {
        let open = empty & inside;
        let (mut reached, mut runs) = (pawns, open);
        for length in [stride, 2 * stride, 4 * stride] {
            reached |= reached.rotate_left(length) & runs;
            runs &= runs.rotate_left(length);
        }
        count += (reached & open & !open.rotate_right(stride) & targets).count_ones();
    }
    count
}

/// The squares that a slide passes or stops on.
#[inline(always)]
pub fn ranges(from: Square, empty: u64) -> u64 {
    along_lines(&RANGES, from, empty)
}

/// The other squares of a square's two diagonals.
#[inline(always)]
pub fn diagonals(through: Square) -> u64 {
    RISING[through.index()] | FALLING[through.index()]
}

/// The targets of a Hopper.
#[inline(always)]
pub fn hops(from: Square, empty: u64) -> u64 {
    along_lines(&HOPS, from, empty)
}

/// The targets of a Castle.
#[inline(always)]
pub fn rams(from: Square, occupied: u64) -> u64 {
    along_lines(&RAMS, from, occupied)
}

/// The set and its neighbours on the same ranks.
#[inline(always)]
pub fn beside(set: u64) -> u64 {
    set | (set & !FILE_H) << 1 | (set & !FILE_A) >> 1
}

/// The set and all its neighbours.
#[inline(always)]
pub fn around(set: u64) -> u64 {
    let wide = beside(set);
    wide | wide << 8 | wide >> 8
}

/// For each square, those along its eight lines up to the first that the board does not have.
pub const fn sight(board: u64) -> [u64; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (mut at, (files, ranks)) = (Square::from_index(index), DIRECTIONS[index / 64]);
        while let Some(next) = at.offset(files, ranks) {
            if next.bit() & board == 0 {
                break;
            }
            at = next;
            table[index % 64] |= at.bit();
        }
        index += 1;
    }
    table
}

/// The squares just after and just before `to`, on the line from `from`.
#[inline(always)]
pub fn either_side(from: Square, to: Square) -> (Square, Square) {
    let stride = (to.file().cmp(&from.file()) as isize) + 8 * (to.rank().cmp(&from.rank()) as isize);
    let at = |offset| Square::from_index(to.index().wrapping_add_signed(offset));
    (at(stride), at(-stride))
}

#[inline(always)]
fn along_lines(table: &LineTable, from: Square, set: u64) -> u64 {
    // Turns a file into a byte and back, top rank first. In that order no two bits of the product meet.
    const TURN: u64 = 0x8040_2010_0804_0201;
    let (file, rank) = (from.file(), from.rank());
    let look_up = |place: u8, line: u64| u64::from(table[usize::from(place)][usize::from(line as u8)]);
    let diagonal = |line: u64| (look_up(file, (set & line).wrapping_mul(FILE_A) >> 56) * FILE_A) & line;
    let column = look_up(rank ^ 7, (set >> file & FILE_A).wrapping_mul(TURN) >> 56);
    look_up(file, set >> (8 * rank) & RANK_1) << (8 * rank)
        | (column.wrapping_mul(TURN) & FILE_H) >> (file ^ 7)
        | diagonal(RISING[from.index()])
        | diagonal(FALLING[from.index()])
}

const fn line_table(gait: Gait) -> LineTable {
    let mut table = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, line) = (index / 256, index % 256);
        table[place][line] = target(gait, place as i8, line as u8, 1) | target(gait, place as i8, line as u8, -1);
        index += 1;
    }
    table
}

/// The targets in one direction along a line.
const fn target(gait: Gait, from: i8, line: u8, direction: i8) -> u8 {
    const fn bit(place: i8) -> u8 {
        if 0 <= place && place < 8 { 1 << place } else { 0 }
    }
    let free = if matches!(gait, Gait::Ram) { !line } else { line };
    let (mut stop, mut path) = (from, 0);
    while bit(stop + direction) & free != 0 {
        stop += direction;
        path |= bit(stop);
    }
    match gait {
        Gait::Range => path,
        Gait::Hop => bit(stop + 2 * direction) & free,
        Gait::Ram if bit(stop + direction) == 0 => 0,
        Gait::Slide | Gait::Ram => bit(stop) & !bit(from),
    }
}

/// For each square, those reached by up to `most` equal strides.
const fn reach(strides: &[(i8, i8)], most: i8) -> [u64; 64] {
    let mut table = [0; 64];
    let mut index = 0;
    while index < 64 * strides.len() * most as usize {
        let ((files, ranks), times) = (strides[index / 64 % strides.len()], (index / 64 / strides.len()) as i8 + 1);
        if let Some(to) = Square::from_index(index).offset(files * times, ranks * times) {
            table[index % 64] |= to.bit();
        }
        index += 1;
    }
    table
}
