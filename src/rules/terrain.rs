//! A board and the tables that follow from it. A compiled board has its terrain as a constant.

use super::keys::{Landing, Lines, PawnMove, Rules, Switches};
use super::square::{FILE_A, RANK_1};
use super::zobrist::{self, KeyPair};
use super::{Color, Square, TableKey, geometry};

/// The up to three ways from a square to one home rank: the squares that must be empty for the neutron to get there.
/// A lane that does not exist holds the neutron's own square, which is never empty and never a player's.
pub type Lanes = [u64; 3];

/// White's four kinds, Black's, and the neutron.
pub type Keys = [[KeyPair; 64]; 9];

/// For boards of three to eight files.
static KEYS: [Keys; 6] =
    [zobrist::pairs(3), zobrist::pairs(4), zobrist::pairs(5), zobrist::pairs(6), zobrist::pairs(7), zobrist::pairs(8)];

/// What a start's FEN says of the board.
pub struct Outline {
    pub files: u8,
    pub ranks: u8,
    pub squares: u64,
    /// Whether there are Hoppers, Castles or Knights.
    pub fairies: bool,
}

impl Outline {
    /// Takes any text. The top rank gives the width.
    pub const fn of(fen: &str) -> Self {
        let (mut outline, mut file) = (Self { files: 0, ranks: 1, squares: 0, fairies: false }, 0_u8);
        let mut text = fen.trim_ascii_start().as_bytes();
        while let [letter @ b'!'..=u8::MAX, rest @ ..] = text {
            text = rest;
            let width = match letter.to_ascii_lowercase() {
                b'/' => {
                    (outline.ranks, outline.squares, file) = (outline.ranks.saturating_add(1), outline.squares << 8, 0);
                    0
                }
                digit @ b'1'..=b'9' => digit - b'0',
                // The rest of a character in UTF-8.
                0x80..0xc0 => 0,
                _ => 1,
            };
            if !matches!(letter, b'x' | b'X') && file < 8 {
                outline.squares |= ((1 << width) - 1) << file & RANK_1;
            }
            outline.fairies |= matches!(letter.to_ascii_lowercase(), b'h' | b'c' | b'n');
            file = file.saturating_add(width);
            outline.files = if outline.ranks == 1 { file } else { outline.files };
        }
        outline
    }
}

/// Colours here are the board's: its White is whoever wants the neutron on rank 1.
pub struct Terrain {
    pub files: u8,
    pub ranks: u8,
    pub squares: u64,
    /// The squares of the bounding rectangle that are missing.
    pub holes: u64,
    /// The first rank and the last.
    pub homes: u64,
    pub fairies: bool,
    neutron_slides: bool,
    neutron_lines: Lines,
    pub pawn: PawnMove,
    pub restricted: bool,
    /// Equal for terrains on which the same position has the same moves.
    pub fingerprint: u64,
    pub keys: &'static Keys,
    symmetric: bool,
    /// Whether a line can go on beyond a hole, as it cannot beyond a corner.
    broken_lines: bool,
    /// For each colour, the rank that its pieces start on.
    own_rank: [u64; 2],
    /// For each colour, where a piece may land that comes from elsewhere, and one that comes from that rank.
    landings: [[u64; 2]; 2],
    lanes: [[Lanes; 64]; 2],
    /// The squares along each square's lines, up to the first hole.
    sight: [u64; 64],
}

impl Terrain {
    /// The board must have three to eight files and ranks.
    pub const fn of(rules: &Rules) -> Self {
        let Outline { files, ranks, squares, fairies } = Outline::of(rules.start);
        let (ends, top) = (1 | 1 << (files - 1), 8 * (ranks - 1));
        let holes = ((FILE_A >> (56 - top)) * (RANK_1 >> (8 - files))) & !squares;
        let goals = [squares & RANK_1, squares & RANK_1 << top];
        let [first, second] = if rules.switches.far_goal { [goals[1], goals[0]] } else { goals };
        let landings = match rules.switches.landing {
            Landing::Anywhere => [[!0; 2]; 2],
            Landing::Restricted => [[!second; 2], [!first; 2]],
            Landing::DoubleRestricted => [[!(first | second), !second], [!(first | second), !first]],
        };
        let Switches { neutron_steps, neutron_lines, pawn, .. } = rules.switches;
        let neutron_slides = !neutron_steps;
        let first_keys = [squares, holes, landings[0][0], landings[0][1], fairies as u64, neutron_slides as u64];
        // Networks store the fingerprint, so a key that came later counts only when it is not at its default.
        let fingerprint = match neutron_lines as u64 | (pawn as u64) << 8 {
            0 => zobrist::digest(&first_keys),
            later_keys => zobrist::digest(&[zobrist::digest(&first_keys), later_keys]),
        };
        Self {
            files,
            ranks,
            squares,
            holes,
            homes: first | second,
            fairies,
            neutron_slides,
            neutron_lines,
            pawn,
            restricted: !matches!(rules.switches.landing, Landing::Anywhere),
            fingerprint,
            keys: &KEYS[files as usize - 3],
            symmetric: squares.reverse_bits().swap_bytes() >> (8 - files) == squares,
            broken_lines: holes & !(ends | ends << top) != 0,
            own_rank: [first, second],
            landings,
            lanes: lanes(squares, goals, neutron_slides, neutron_lines),
            sight: geometry::sight(squares),
        }
    }

    #[inline(always)]
    pub fn lanes(&self, from: Square, home: Color) -> &Lanes {
        &self.lanes[home as usize][from.index()]
    }

    /// Where the neutron can go.
    #[inline(always)]
    pub fn neutron_targets(&self, from: Square, empty: u64) -> u64 {
        if self.neutron_slides {
            self.on_neutron_lines(from, geometry::slides(from, empty))
        } else {
            self.neutron_exits(from, empty)
        }
    }

    /// The first square of each way that the neutron can go.
    #[inline(always)]
    pub fn neutron_exits(&self, from: Square, empty: u64) -> u64 {
        self.on_neutron_lines(from, geometry::NEIGHBOURS[from.index()] & empty)
    }

    #[inline(always)]
    fn on_neutron_lines(&self, from: Square, targets: u64) -> u64 {
        match self.neutron_lines {
            Lines::All => targets,
            Lines::Orthogonal => targets & !geometry::diagonals(from),
            Lines::Diagonal => targets & geometry::diagonals(from),
        }
    }

    /// Where a pawn of `owner`'s can go.
    #[inline(always)]
    pub fn pawn_targets(&self, owner: Color, from: Square, empty: u64) -> u64 {
        let targets = match self.pawn {
            PawnMove::Slides => geometry::slides(from, empty),
            PawnMove::Steps => geometry::NEIGHBOURS[from.index()] & empty,
            PawnMove::Ranges => geometry::ranges(from, empty),
        };
        targets & self.landings(owner, from)
    }

    /// Where a piece of `owner`'s on `from` may end a move.
    #[inline(always)]
    pub fn landings(&self, owner: Color, from: Square) -> u64 {
        let from_own_rank = self.own_rank[owner as usize] & from.bit() != 0;
        if self.restricted { self.landings[owner as usize][usize::from(from_own_rank)] } else { !0 }
    }

    /// Squares any one of which, if it is empty, gives one of `owner`'s `pawns` a move.
    #[inline(always)]
    pub fn room_of(&self, owner: Color, pawns: u64) -> u64 {
        // Only a move along its rank is sure not to end on a barred one.
        if self.restricted {
            geometry::beside(pawns & self.landings[owner as usize][1])
        } else {
            geometry::around(pawns)
        }
    }

    /// A mask that keeps a Hopper or a Castle on `from` from passing a hole.
    #[inline(always)]
    pub fn sight(&self, from: Square) -> u64 {
        if self.broken_lines { self.sight[from.index()] } else { !0 }
    }

    /// Mirror images share a key only if the board is its own image.
    #[inline(always)]
    pub fn table_key(&self, keys: KeyPair) -> TableKey {
        if self.symmetric && keys.image < keys.own {
            TableKey { hash: keys.image, mirror: Some(self.files) }
        } else {
            TableKey { hash: keys.own, mirror: None }
        }
    }

    /// The one of the two keys that is not the table's.
    #[inline(always)]
    pub fn second_key(&self, keys: KeyPair) -> u64 {
        keys.own ^ keys.image ^ self.table_key(keys).hash
    }
}

/// A board holds a reference to its terrain, and two boards are equal only on the very same one.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Terrain {}

const fn lanes(board: u64, goals: [u64; 2], slides: bool, lines: Lines) -> [[Lanes; 64]; 2] {
    let mut table = [[[0; 3]; 64]; 2];
    let mut index = 0;
    while index < 2 * 64 * 3 {
        let (home, from, slant) = (index / 192, index / 3 % 64, index % 3);
        let (mut at, mut lane) = (Square::from_index(from), 0);
        table[home][from][slant] = at.bit();
        let is_allowed = !matches!((lines, slant), (Lines::Orthogonal, 0 | 2) | (Lines::Diagonal, 1));
        while is_allowed && let Some(next) = at.offset(slant as i8 - 1, 2 * home as i8 - 1) {
            (at, lane) = (next, lane | next.bit());
            if at.bit() & goals[home] != 0 {
                table[home][from][slant] = lane;
            }
            if at.bit() & board == 0 || !slides {
                break;
            }
        }
        index += 1;
    }
    table
}
