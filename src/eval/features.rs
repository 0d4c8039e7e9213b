//! What can be said of a network's input on any board: that it closes a lane, stands beside the neutron, guards a home
//! rank, has room to move. The general evaluation learns weights for these features, and not for squares.
//!
//! Everything here is as the network sees it: the mover wants the neutron on the bottom rank.

use arrayvec::ArrayVec;

use super::network::HeadRow;
use super::view::Viewpoint;
use super::{Evaluate, Layout};
use crate::rules::geometry::{JUMPS, NEIGHBOURS};
use crate::rules::{Color, Family, Ruleset, Square, squares, with_board};

/// Where each kind of row has its features.
const PIECES: usize = 0;
const HEADS: usize = 2640;
const ROW_PAWNS: usize = HEADS + HeadRow::COUNT * HEAD_SIZE;
const HEAD_SIZE: usize = 240;
pub const COUNT: usize = ROW_PAWNS + 340;

const DIRECTIONS: [(i8, i8); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
/// Pawns that slide, step or range; then Hoppers, Castles and Knights.
const KINDS: usize = 6;

pub type FeatureList = ArrayVec<u16, 16>;

/// The features of one game's networks.
pub struct Features {
    layout: Layout,
    /// A hole that some orientation lacks counts as a square, on which the network is shown two pawns.
    squares: u64,
    /// The pieces of both sides at the start.
    pieces: usize,
    pawn_kind: usize,
    neutron_steps: usize,
    /// Whether the mover's pieces are barred from the bottom rank and from the top one, as two bits.
    barred: usize,
    /// For each square, the way of the neutron in each direction on the empty board.
    rays: [[u64; 8]; 64],
}

/// Numbers the features of a row. Each call of `add` has a range of its own, so the calls must always be the same.
struct Numbering {
    list: FeatureList,
    next: usize,
}

impl Numbering {
    /// A feature is a combination of traits, each a value and the count of its values. A greater value counts as the last.
    fn add(&mut self, traits: &[(usize, usize)]) -> &mut Self {
        let index = traits.iter().fold(0, |index, &(value, count)| index * count + value.min(count - 1));
        self.list.push((self.next + index) as u16);
        self.next += traits.iter().map(|&(_, count)| count).product::<usize>();
        self
    }

    fn up_to(&mut self, end: usize) -> FeatureList {
        assert!(self.next <= end, "features up to {} overlap those from {end}", self.next);
        self.list.take()
    }
}

impl Features {
    /// `None` for chess, whose variants all have one board.
    pub fn of(ruleset: Ruleset) -> Option<Self> {
        if ruleset.family() == Family::NeutralKing {
            return None;
        }
        let (layout, terrain) = (Layout::of(ruleset), ruleset.terrain());
        let board = Viewpoint::ORIENTATIONS.iter().fold(0, |all, point| all | point.turn(&layout, terrain.squares));
        let planes = with_board!(&ruleset.start().board, board => board.planes());
        let landings = terrain.landings(Color::White, Square::new(0, 1)) & terrain.squares;
        let is_barred = |rank: usize| usize::from(landings & 0xff << (8 * rank) == 0);
        let ray = |from: usize, (files, ranks): (i8, i8)| {
            let from = Square::from_index(from);
            let next = |at: &Square| at.offset(files, ranks).filter(|to| to.bit() & board != 0);
            let line: u64 = std::iter::successors(next(&from), next).map(Square::bit).sum();
            match terrain.neutron_targets(from, line) {
                0 => 0,
                stop if stop & NEIGHBOURS[from.index()] != 0 => stop,
                _ => line,
            }
        };
        let (corner, neighbour) = (Square::new(0, 0), NEIGHBOURS[0]);
        Some(Self {
            layout,
            squares: board,
            pieces: planes.iter().map(|plane| (plane & terrain.squares).count_ones() as usize).sum(),
            pawn_kind: terrain.pawn as usize,
            neutron_steps: usize::from(terrain.neutron_targets(corner, !corner.bit()) & neighbour != 0),
            barred: is_barred(0) + 2 * is_barred(layout.ranks - 1),
            rays: std::array::from_fn(|from| DIRECTIONS.map(|direction| ray(from, direction))),
        })
    }

    pub fn of_row(&self, anchor: usize, row: usize) -> FeatureList {
        let square = |file: usize, rank: usize| Square::new(file as u8, rank as u8);
        let (neutron, (plane, file, rank)) = (self.layout.anchor_place(anchor), self.layout.input_place(row));
        let (neutron, at) = (square(neutron.0, neutron.1), square(file, rank));
        match row.checked_sub(self.layout.inputs()) {
            Some(head) => self.of_head(head, neutron),
            None if at.bit() & self.squares == 0 => FeatureList::new(),
            None if self.layout.anchored => self.of_piece(plane, at, neutron),
            None => self.of_row_pawn(plane, at),
        }
    }

    /// A piece in the Neutron family.
    fn of_piece(&self, plane: usize, at: Square, neutron: Square) -> FeatureList {
        let (side, steps) = ((plane % 2, 2), (self.neutron_steps, 2));
        let kind = if plane < 2 { self.pawn_kind } else { 2 + plane / 2 };
        let offset = |of: fn(Square) -> u8, most: u8| {
            (usize::from((of(at) + most).saturating_sub(of(neutron))), 2 * usize::from(most) + 1)
        };
        let ([left, right, bottom, top], [_, _, to_goal, to_danger]) = (self.edges(at), self.edges(neutron));
        let rank = (if bottom <= top { bottom.min(2) } else { 4 - top.min(2) }, 5);
        let home = (usize::from(bottom == 0) + 2 * usize::from(top == 0), 3);
        let wing = (usize::from(left == 0) + 2 * usize::from(right == 0), 3);

        // The neutron's way that the piece stands in.
        let way = self.rays[neutron.index()].iter().position(|ray| ray & at.bit() != 0);
        let (direction, ray) = ((way.unwrap_or(8), 9), way.map_or(0, |way| self.rays[neutron.index()][way]));
        let distance =
            way.map_or(0, |_| usize::from(at.file().abs_diff(neutron.file()).max(at.rank().abs_diff(neutron.rank()))));
        let behind = ray.count_ones() as usize - distance;
        let is_lane = (usize::from(ray & (self.home(0) | self.home(1)) != 0), 2);

        // The lanes that the piece could close in one move, and those that it stands in once the neutron has moved.
        let reach = self.reach(kind, at);
        let closable = [0, 1].map(|home| (self.lanes(neutron, home).filter(|lane| lane & reach != 0).count(), 4));
        let stops = self.rays[neutron.index()].iter().sum::<u64>() & !(self.home(0) | self.home(1));
        let later = [0, 1].map(|home| {
            (squares(stops).filter(|&stop| self.lanes(stop, home).any(|lane| lane & at.bit() != 0)).count(), 4)
        });

        Numbering { list: FeatureList::new(), next: PIECES }
            .add(&[side, steps, direction, is_lane, (usize::from(distance == 1), 2), (behind, 3)])
            .add(&[side, home, offset(Square::file, 7), (if home.0 == 1 { to_goal } else { to_danger } - 1, 4)])
            .add(&[side, steps, offset(Square::file, 4), offset(Square::rank, 4)])
            .add(&[side, (kind, KINDS), offset(Square::file, 2), offset(Square::rank, 2)])
            .add(&[side, direction, (distance, 5), (behind, 4)])
            .add(&[side, (kind, KINDS), rank, wing])
            .add(&[side, steps, rank, (to_goal - 1, 3), (to_danger - 1, 3)])
            .add(&[side, rank, (self.barred, 4)])
            .add(&[side, (kind, KINDS), (reach.count_ones() as usize / 4, 6)])
            .add(&[side, (kind, KINDS), closable[0], closable[1]])
            .add(&[side, rank, (self.pieces.saturating_sub(6) / 4, 4), (self.squares.count_ones() as usize / 24, 3)])
            .add(&[side, steps, later[0], later[1]])
            .up_to(HEADS)
    }

    /// A pawn in Neutreeko, where what counts is which squares lie side by side.
    fn of_row_pawn(&self, plane: usize, at: Square) -> FeatureList {
        let ([left, right, bottom, top], side) = (self.edges(at), (plane, 2));
        let neighbours = (NEIGHBOURS[at.index()] & self.squares).count_ones() as usize;
        Numbering { list: FeatureList::new(), next: ROW_PAWNS }
            .add(&[side, (at.index(), 64)])
            .add(&[side, (left, 3), (right, 3), (bottom, 3), (top, 3)])
            .add(&[side, (neighbours, 9)])
            .add(&[side, (self.pawn_kind, 3), (self.pieces.saturating_sub(6) / 2, 4)])
            .up_to(COUNT)
    }

    /// What holds of the game and the neutron's square, whatever the pieces.
    fn of_head(&self, head: usize, neutron: Square) -> FeatureList {
        let (start, steps) = (HEADS + head * HEAD_SIZE, (self.neutron_steps, 2));
        let family = (usize::from(self.layout.anchored), 2);
        let mut numbering = Numbering { list: FeatureList::new(), next: start };
        numbering
            .add(&[family])
            .add(&[family, (self.layout.files - 3, 6)])
            .add(&[family, (self.layout.ranks - 3, 6)])
            .add(&[family, (self.pieces / 2, 14)])
            .add(&[family, (self.pawn_kind, 3), (usize::from(self.layout.planes > 2), 2)])
            .add(&[family, (self.barred, 4)]);
        if self.layout.anchored {
            let [left, right, to_goal, to_danger] = self.edges(neutron);
            let exits = self.rays[neutron.index()].iter().filter(|&&ray| ray != 0).count();
            numbering
                .add(&[steps, (to_goal - 1, 6), (to_danger - 1, 6)])
                .add(&[steps, (left, 4), (right - 1, 4)])
                .add(&[steps, (self.lanes(neutron, 0).count(), 4), (self.lanes(neutron, 1).count(), 4)])
                .add(&[steps, (exits, 9)]);
        }
        numbering.up_to(start + HEAD_SIZE)
    }

    /// How far a square is from the left, the right, the bottom and the top.
    fn edges(&self, at: Square) -> [usize; 4] {
        let (file, rank) = (usize::from(at.file()), usize::from(at.rank()));
        [file, self.layout.files - 1 - file, rank, self.layout.ranks - 1 - rank]
    }

    /// The bottom rank for 0, and the top one for 1.
    fn home(&self, which: usize) -> u64 {
        0xff << (8 * which * (self.layout.ranks - 1))
    }

    fn lanes(&self, from: Square, home: usize) -> impl Iterator<Item = u64> {
        self.rays[from.index()].into_iter().filter(move |ray| ray & self.home(home) != 0)
    }

    /// Where a piece might get in one move, if the others stood just right.
    fn reach(&self, kind: usize, at: Square) -> u64 {
        let line = |(files, ranks): (i8, i8)| {
            let next = move |at: &Square| at.offset(files, ranks).filter(|to| to.bit() & self.squares != 0);
            std::iter::successors(next(&at), next).map(Square::bit)
        };
        match kind {
            1 => NEIGHBOURS[at.index()] & self.squares,
            5 => JUMPS[at.index()] & self.squares,
            _ => DIRECTIONS.into_iter().flat_map(line).sum(),
        }
    }
}
