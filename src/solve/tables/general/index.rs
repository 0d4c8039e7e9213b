//! Where each position's value is.
//!
//! Only a position that needs it is stored: not one whose pieces overlap, and not one that the mover wins at a glance.
//! A row's values lie side by side, by slot and then by lane.

use std::ops::Range;

use super::numbering::SetRanking;
use super::scope::Scope;
use super::{LANES, ones};
use crate::rules::neutreeko::has_row;
use crate::rules::{Army, Color, RawPosition};
use crate::solve::tables::mask::Mask;
use crate::solve::tables::value::Value;

pub struct Index {
    pub scope: Scope,
    /// Each slot's square.
    pub slots: Vec<u64>,
    /// One for each of [`Scope::movers`].
    pub sides: Vec<Side>,
}

/// The positions with one player to move.
pub struct Side {
    pub mover: Color,
    pub numbering: SetRanking,
    /// The squares of each of the mover's armies.
    pub taken: Vec<u64>,
    /// The waiter's armies, in the order that they have as the mover's on the other side.
    pub groups: Vec<Group>,
    /// For each slot, the neutron's paths to the goal.
    paths: Vec<Vec<u64>>,
}

/// Up to 256 of the waiter's armies.
pub struct Group {
    /// For each square, those that have a piece there.
    occupied: [Mask; 64],
    all: Mask,
    /// Those that have won already, in Neutreeko.
    pub finished: Mask,
    /// For each slot, those that leave it free, and then those that block each of its paths to the goal.
    slots: Vec<[Mask; 4]>,
}

/// The positions with one side to move, one moving army and one group of waiting armies.
#[derive(Clone, Copy)]
pub struct Row {
    pub side: usize,
    pub group: usize,
    pub army: usize,
}

/// One position.
#[derive(Clone, Copy)]
pub struct Place {
    pub row: Row,
    pub slot: usize,
    pub lane: usize,
}

/// Up to 256 consecutive rows.
#[derive(Clone)]
pub struct Tile {
    pub side: usize,
    pub group: usize,
    pub armies: Range<usize>,
}

impl Tile {
    pub fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        let Self { side, group, .. } = *self;
        self.armies.clone().map(move |army| Row { side, group, army })
    }
}

#[inline(always)]
pub fn taken(army: &Army) -> u64 {
    army[0] | army[1] | army[2] | army[3]
}

impl Group {
    fn new(scope: &Scope, waiters: &[u64], slots: &[u64], paths: &[Vec<u64>]) -> Self {
        let none = Mask::EMPTY;
        let mut group = Self { occupied: [none; 64], all: none, finished: none, slots: Vec::new() };
        for (lane, &pieces) in waiters.iter().enumerate() {
            group.all.insert(lane);
            ones(scope.turn(pieces)).for_each(|square| group.occupied[square].insert(lane));
            if !scope.has_neutron() && has_row(pieces) {
                group.finished.insert(lane);
            }
        }
        let masks = |(&slot, paths): (&u64, &Vec<u64>)| {
            let blocking = |path: usize| paths.get(path).map_or(none, |&path| group.touching(path));
            [group.all & !group.touching(slot), blocking(0), blocking(1), blocking(2)]
        };
        Self { slots: slots.iter().zip(paths).map(masks).collect(), ..group }
    }

    /// The armies with a piece on any of these squares.
    #[inline(always)]
    pub fn touching(&self, set: u64) -> Mask {
        let mut armies = Mask::EMPTY;
        for square in ones(set) {
            armies |= self.occupied[square];
        }
        armies
    }
}

impl Index {
    /// The scope must have a [`Scope::size`].
    pub fn new(scope: Scope) -> Self {
        let (slots, movers) = (scope.slots(), scope.movers());
        let armies = |&mover: &Color| {
            let numbering = scope.numbering(mover);
            (0..numbering.len()).map(|number| taken(&numbering.army(number))).collect()
        };
        let armies: Vec<Vec<u64>> = movers.iter().map(armies).collect();
        let side = |(side, &mover): (usize, &Color)| {
            let paths: Vec<_> = slots.iter().map(|&slot| scope.paths_to_goal(mover, slot)).collect();
            let waiters = armies[movers.len() - 1 - side].chunks(LANES);
            let groups = waiters.map(|waiters| Group::new(&scope, waiters, &slots, &paths)).collect();
            Side { mover, numbering: scope.numbering(mover), taken: armies[side].clone(), groups, paths }
        };
        Self { scope, sides: movers.iter().enumerate().map(side).collect(), slots }
    }

    /// The side that has the positions one turn on.
    #[inline(always)]
    pub fn other(&self, side: usize) -> usize {
        self.sides.len() - 1 - side
    }

    /// Every tile, in the order of [`Index::tile_number`] and so of [`Index::row_number`].
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for (side, Side { taken, groups, .. }) in self.sides.iter().enumerate() {
            for group in 0..groups.len() {
                let tile = |first| Tile { side, group, armies: first..taken.len().min(first + LANES) };
                tiles.extend((0..taken.len()).step_by(LANES).map(tile));
            }
        }
        tiles
    }

    #[inline(always)]
    pub fn tile_number(&self, Row { side, group, army }: Row) -> usize {
        let (groups, tiles_a_group) = (self.sides[side].groups.len(), self.sides[self.other(side)].groups.len());
        (side * groups + group) * tiles_a_group + army / LANES
    }

    pub fn row_number(&self, Row { side, group, army }: Row) -> usize {
        let first = &self.sides[0];
        side * first.groups.len() * first.taken.len() + group * self.sides[side].taken.len() + army
    }

    /// The value of a position that is not stored: the neutron can go to the goal, or the mover has three in a row.
    pub fn value_at_a_glance(&self) -> Value {
        Value::Win(self.scope.has_neutron().into())
    }

    /// Calls `visit` with each slot, the row's positions there, and those of them that are stored. Positions in which
    /// the mover has three in a row cannot arise, and do not count.
    #[inline(always)]
    pub fn for_each_slot(&self, row: Row, mut visit: impl FnMut(usize, Mask, Mask)) {
        let side = &self.sides[row.side];
        let (taken, group) = (side.taken[row.army], &side.groups[row.group]);
        if !self.scope.has_neutron() && has_row(taken) {
            return;
        }
        let apart = !group.touching(taken);
        for (slot, ([free, blocking @ ..], paths)) in group.slots.iter().zip(&side.paths).enumerate() {
            if self.slots[slot] & taken == 0 {
                let mut stored = apart & *free;
                for (&path, &blocking) in paths.iter().zip(blocking) {
                    stored &= blocking | Mask::splat(path & taken != 0);
                }
                visit(slot, apart & *free, stored);
            }
        }
    }

    /// Calls `visit` with each stored position of a row, in order.
    #[inline(always)]
    pub fn for_each_stored(&self, row: Row, mut visit: impl FnMut(Place)) {
        self.for_each_slot(
            row,
            #[inline(always)]
            |slot, _, stored| {
                stored.for_each(
                    #[inline(always)]
                    |lane| visit(Place { row, slot, lane }),
                )
            },
        );
    }

    /// How many positions a row stores.
    #[inline(always)]
    pub fn row_len(&self, row: Row) -> usize {
        let mut len = 0;
        self.for_each_slot(row, |_, _, stored| len += stored.count() as usize);
        len
    }

    /// How many of its row's stored positions come before this one, if it is stored.
    #[inline(always)]
    pub fn offset(&self, place: Place) -> Option<usize> {
        let (mut before, mut offset) = (0, None);
        self.for_each_slot(place.row, |slot, _, stored| {
            if slot == place.slot && stored.contains(place.lane) {
                offset = Some(before + stored.count_below(place.lane));
            }
            before += stored.count() as usize;
        });
        offset
    }

    /// Where a position of this scope is. `None` if the neutron is on a home rank.
    #[inline(always)]
    pub fn place(&self, position: &RawPosition) -> Option<Place> {
        // Each player's pieces are numbered as they stand when that player is to move.
        let side_of = |owner: Color| (owner as usize).min(self.sides.len() - 1);
        let seen_by = |owner: Color, set| if owner == Color::Black { self.scope.turn(set) } else { set };
        let number = |owner: Color| {
            let army = position.armies[owner as usize].map(|set| seen_by(owner, set));
            self.sides[side_of(owner)].numbering.number(&army)
        };
        let (army, waiter) = (number(position.side), number(!position.side));
        let slot = self.slots.binary_search(&seen_by(position.side, position.neutron)).ok()?;
        Some(Place {
            row: Row { side: side_of(position.side), group: waiter / LANES, army },
            slot,
            lane: waiter % LANES,
        })
    }

    /// The waiter's army with this number, as it stands while `side` is to move.
    pub fn waiter(&self, side: usize, number: usize) -> Army {
        self.sides[self.other(side)].numbering.army(number).map(|set| self.scope.turn(set))
    }

    pub fn position(&self, Place { row, slot, lane }: Place) -> RawPosition {
        let side = &self.sides[row.side];
        let mut armies = [side.numbering.army(row.army), self.waiter(row.side, row.group * LANES + lane)];
        armies.rotate_left(side.mover as usize);
        RawPosition { armies, neutron: self.slots[slot], side: side.mover }
    }
}
