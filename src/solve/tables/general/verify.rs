//! Checks a table against its checksums, and against the engine's move generator, which the solver does not use.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::LANES;
use super::codes::Codes;
use super::file::VERSION;
use super::index::{Index, Place, Row, taken};
use super::table::{Store, Table, Totals, longest};
use crate::rules::neutreeko::{self, has_row};
use crate::rules::neutron::{self, RunTime};
use crate::rules::{Raw, RawPosition, Steps};
use crate::solve::tables::error::Problem;
use crate::solve::tables::solution::Values;
use crate::solve::tables::table::{TableSummary, Tick, Whole};
use crate::solve::tables::value::{Count, Value};
use crate::solve::tables::{resources, vectorised};

impl Whole for Table {
    fn summary(&self) -> TableSummary {
        let (longest, file) = match &self.store {
            Store::Memory(tiles) => (longest(&self.index, &self.totals, tiles.iter()), None),
            Store::File(reader) => (reader.longest, Some((VERSION, reader.len))),
        };
        let (Totals { positions, counts }, game) = (self.totals.clone(), self.index.scope.ruleset);
        TableSummary { game, pawns: None, file, both_sides: self.index.sides.len() == 2, positions, counts, longest }
    }

    fn verify_checksums(&self, tick: Tick) -> Result<(), Problem> {
        let (Store::File(reader), tiles) = (&self.store, self.index.tiles()) else { return Ok(()) };
        let check = |row| reader.read_row(&self.index, row).map(drop);
        tiles.par_iter().try_for_each(|tile| tile.rows().try_for_each(check).map(|()| tick(tiles.len() as u64)))
    }

    fn verify_sample(&self, samples: u64, tick: Tick) -> Result<(), Problem> {
        let index = &self.index;
        let check = |_| {
            let (mut rng, mut places) = (rand::rng(), Vec::new());
            // The start is among the positions, so this ends.
            while places.is_empty() {
                let side = rng.random_range(..index.sides.len());
                let group = rng.random_range(..index.sides[side].groups.len());
                let row = Row { side, group, army: rng.random_range(..index.sides[side].taken.len()) };
                index.for_each_slot(row, |slot, all, stored| {
                    let lanes = if stored.any() { stored } else { all };
                    lanes.for_each(|lane| places.push(Place { row, slot, lane }));
                });
            }
            let place = *places.choose(&mut rng).expect("it is not empty");
            self.check(&index.position(place).validate(index.scope.ruleset)).map(|()| tick(samples))
        };
        (0..samples).into_par_iter().try_for_each(check)
    }

    fn verify_all(&self, tick: Tick) -> Result<(), Problem> {
        let index = &self.index;
        let read;
        let tiles: &[Codes] = match &self.store {
            Store::Memory(tiles) => tiles,
            Store::File(reader) => {
                resources::check_memory(reader.len)?;
                read = reader.read_all(index)?;
                &read
            }
        };
        let waiters = |side| (0..index.sides[index.other(side)].taken.len()).map(move |waiter| (side, waiter));
        let tasks: Vec<_> = (0..index.sides.len()).flat_map(waiters).collect();
        let check = |&(side, waiter): &(usize, usize)| {
            let checker = Checker::new(index, tiles, side, waiter);
            let totals = vectorised(
                #[inline(always)]
                || match index.scope.has_neutron() {
                    true => checker.check::<neutron::Board<RunTime>>(self.totals.counts.len()),
                    false => checker.check::<neutreeko::Board>(self.totals.counts.len()),
                },
            );
            totals.inspect(|_| tick(tasks.len() as u64))
        };
        let totals = tasks.par_iter().map(check).try_reduce(Totals::default, |a, b| Ok(a.plus(b)))?;
        if totals == self.totals { Ok(()) } else { Err(Problem::Damaged("its counts are not those of its values")) }
    }
}

impl Totals {
    fn plus(mut self, other: Self) -> Self {
        self.positions += other.positions;
        self.counts.resize(self.counts.len().max(other.counts.len()), Count::default());
        for (sum, Count { won, lost }) in self.counts.iter_mut().zip(other.counts) {
            *sum = Count { won: sum.won + won, lost: sum.lost + lost };
        }
        self
    }
}

/// Checks the positions with one waiting army.
struct Checker<'a> {
    index: &'a Index,
    tiles: &'a [Codes],
    side: usize,
    waiter: usize,
    /// The values with that army to move, by the other's number and the slot. Nearly every turn leads to one of them.
    replies: Vec<Value>,
}

impl<'a> Checker<'a> {
    fn new(index: &'a Index, tiles: &'a [Codes], side: usize, waiter: usize) -> Self {
        let (other, slots) = (index.other(side), index.slots.len());
        let mut replies = vec![index.value_at_a_glance(); index.sides[side].taken.len() * slots];
        for group in 0..index.sides[other].groups.len() {
            let row = Row { side: other, group, army: waiter };
            let codes = &tiles[index.tile_number(row)];
            let mut at = codes.start(waiter);
            index.for_each_stored(row, |Place { slot, lane, .. }| {
                replies[(group * LANES + lane) * slots + slot] = Value::from_code(codes.get(at));
                at += 1;
            });
        }
        Self { index, tiles, side, waiter, replies }
    }

    #[inline(always)]
    fn check<G: Raw>(&self, distances: usize) -> Result<Totals, Problem> {
        let (index, side, ruleset) = (self.index, &self.index.sides[self.side], self.index.scope.ruleset);
        let mut totals = Totals { positions: 0, counts: vec![Count::default(); distances.max(2)] };
        let waiter = index.waiter(self.side, self.waiter);
        for (army, &own) in side.taken.iter().enumerate() {
            if own & taken(&waiter) != 0 || !index.scope.has_neutron() && has_row(own) {
                continue;
            }
            let (row, lane) = (Row { side: self.side, group: self.waiter / LANES, army }, self.waiter % LANES);
            let mut armies = [side.numbering.army(army), waiter];
            armies.rotate_left(side.mover as usize);
            // The neutron reaches one square from several.
            let mut halfway_values = [None; 64];
            for (slot, &neutron) in
                index.slots.iter().enumerate().filter(|(_, slot)| **slot & (own | taken(&waiter)) == 0)
            {
                let (position, stored) =
                    (RawPosition { armies, neutron, side: side.mover }, self.look_up(Place { row, slot, lane }));
                let derived = self.derive(&G::from_raw(ruleset, &position), &mut halfway_values);
                if stored != derived {
                    return Err(Problem::Inconsistent { fen: position.validate(ruleset).to_string(), stored, derived });
                }
                totals.positions += 1;
                match stored {
                    Value::Win(turns) => totals.counts[usize::from(turns)].won += 1,
                    Value::Loss(turns) => totals.counts[usize::from(turns)].lost += 1,
                    Value::Draw => {}
                }
            }
        }
        Ok(totals)
    }

    #[inline(always)]
    fn look_up(&self, place: Place) -> Value {
        let codes = &self.tiles[self.index.tile_number(place.row)];
        match self.index.offset(place) {
            Some(offset) => Value::from_code(codes.get(codes.start(place.row.army) + offset)),
            None => self.index.value_at_a_glance(),
        }
    }

    /// The best that the legal turns offer.
    #[inline(always)]
    fn derive<G: Raw>(&self, board: &G, halfway_values: &mut [Option<Value>; 64]) -> Value {
        let (mut firsts, mut best) = (Steps::new(), Value::Loss(0));
        board.legal_steps(&mut firsts);
        for &first in &firsts {
            let next = board.play(first);
            let known = &mut halfway_values[next.neutral().index()];
            if next.side() == board.side() && known.is_none() {
                let (mut seconds, mut best) = (Steps::new(), Value::Loss(0));
                next.legal_steps(&mut seconds);
                for &second in &seconds {
                    best = best.max(self.worth(&next.play(second)));
                }
                *known = Some(best);
            }
            best = best.max(match *known {
                Some(value) if next.side() == board.side() => value,
                _ => self.worth(&next),
            });
        }
        best
    }

    /// What the position after a turn is worth to the player who made it.
    #[inline(always)]
    fn worth<G: Raw>(&self, board: &G) -> Value {
        let value = match self.index.place(&board.raw(self.index.scope.ruleset)) {
            Some(Place { row, slot, lane }) if row.army == self.waiter => {
                self.replies[(row.group * LANES + lane) * self.index.slots.len() + slot]
            }
            Some(place) => self.look_up(place),
            None if board.outcome().is_some_and(|end| end.winner == Some(board.side())) => Value::Win(0),
            None => Value::Loss(0),
        };
        value.before()
    }
}
