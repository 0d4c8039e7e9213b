//! A solved scope, in memory or in a file.

use std::path::{Path, PathBuf};

use super::codes::Codes;
use super::file::Reader;
use super::index::{Index, Place, Row};
use super::scope::Scope;
use super::solver::Solver;
use crate::rules::{Position, RawPosition};
use crate::solve::tables::error::Problem;
use crate::solve::tables::solution::{Solution, Values};
use crate::solve::tables::value::{Count, Value, longest_win};

pub struct Table {
    pub(super) path: PathBuf,
    pub(super) index: Index,
    pub(super) totals: Totals,
    pub(super) store: Store,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Totals {
    pub positions: u64,
    /// By distance, from 0.
    pub counts: Vec<Count>,
}

pub enum Store {
    /// By tile number.
    Memory(Vec<Codes>),
    File(Reader),
}

impl Table {
    /// Solves a scope in memory. `goes_on` is told the distance that has been reached; `None` once it is false.
    pub fn solve(scope: Scope, threads: usize, goes_on: &mut dyn FnMut(usize) -> bool) -> Option<Self> {
        let mut solver = Solver::new(scope, None, threads, &mut || goes_on(0))?;
        for turns in 0.. {
            if !solver.pass(&mut || goes_on(turns))? {
                break;
            }
        }
        Some(solver.into_table())
    }

    /// The value of a position of this scope. `None` if the neutron is on a home rank.
    pub fn value_of(&self, position: &RawPosition) -> Result<Option<Value>, Problem> {
        self.index.place(position).map(|place| self.value_at(place)).transpose()
    }

    fn value_at(&self, place: Place) -> Result<Value, Problem> {
        let Some(offset) = self.index.offset(place) else { return Ok(self.index.value_at_a_glance()) };
        Ok(Value::from_code(match &self.store {
            Store::Memory(tiles) => {
                let codes = &tiles[self.index.tile_number(place.row)];
                codes.get(codes.start(place.row.army) + offset)
            }
            Store::File(reader) => reader.read_row(&self.index, place.row)?[offset],
        }))
    }
}

/// The first stored position with the longest win.
pub fn longest<'a>(index: &Index, totals: &Totals, tiles: impl Iterator<Item = &'a Codes>) -> Option<Position> {
    let code = Value::Win(longest_win(&totals.counts)?).code();
    let (tile, (row, offset)) =
        index.tiles().into_iter().zip(tiles).find_map(|(tile, codes)| Some((tile, codes.find(code)?)))?;
    let mut places = Vec::new();
    let row = Row { side: tile.side, group: tile.group, army: tile.armies.start + row };
    index.for_each_stored(row, |place| places.push(place));
    Some(index.position(places[offset]).validate(index.scope.ruleset))
}

impl Values for Table {
    fn value(&self, position: &Position) -> Result<Value, Problem> {
        let is_whole_turn = position.neutron_due() || !self.index.scope.has_neutron();
        let stored = position.raw().filter(|_| is_whole_turn).map_or(Ok(None), |raw| self.value_of(&raw))?;
        stored.map_or_else(|| self.derive(position), Ok)
    }
}

impl Solution for Table {
    fn path(&self) -> &Path {
        &self.path
    }

    fn covers(&self, position: &Position) -> bool {
        self.index.scope.covers(position)
    }
}
