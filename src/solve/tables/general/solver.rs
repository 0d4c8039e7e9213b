//! The passes. Pass `n` finds every position that is lost in exactly `n` turns, and then every one that is won.
//!
//! The losses depend only on the wins of earlier passes, and the wins only on the losses of the pass before. So no
//! thread reads what another writes, and the result is the same for any number of threads.

use std::ops::Range;

use super::codes::Codes;
use super::index::{Index, Row, Tile};
use super::plan::Plan;
use super::scan::{Scan, ScanKind, TargetOrder, Targets};
use super::scope::Scope;
use super::table::{Store, Table, Totals};
use super::workers::Workers;
use super::{LANES, MAX_SLOTS, ones};
use crate::solve::tables::mask::Mask;
use crate::solve::tables::value::{Code, Count, Value};
use crate::solve::tables::vectorised;

/// The last pass's losses are spread into masks for about this many tiles at a time.
pub const BATCH: usize = 64;

pub struct Solver {
    pub index: Index,
    pub totals: Totals,
    plans: Vec<Plan>,
    /// These three go by tile number.
    states: Vec<State>,
    not_won: Vec<Targets>,
    just_lost: Vec<Losses>,
    /// Room for a batch of those losses as masks.
    spread: Vec<Targets>,
    workers: Workers,
}

/// What only a tile's own task touches.
struct State {
    tile: Tile,
    codes: Codes,
    /// For each row and slot, the positions that are not decided. They are drawn if they are still so at the end.
    open: Vec<Mask>,
    /// For each row, the slots that have any.
    open_slots: Vec<u64>,
}

/// Some positions of a tile, in runs: the army's lane, the slot, one less than the run's length, and the waiters' lanes.
#[derive(Default)]
struct Losses(Vec<u8>);

impl Losses {
    #[inline(always)]
    fn push(&mut self, army: usize, slot: usize, lanes: Mask) {
        self.0.extend([army as u8, slot as u8, (lanes.count() - 1) as u8]);
        lanes.for_each(|lane| self.0.push(lane as u8));
    }

    fn spread_into(&self, targets: &mut Targets, turned_slots: &[usize]) {
        targets.clear();
        let mut rest = &self.0[..];
        while let &[army, slot, last, ref more @ ..] = rest {
            let lanes;
            (lanes, rest) = more.split_at(usize::from(last) + 1);
            lanes.iter().for_each(|&lane| targets.toggle(army.into(), turned_slots[usize::from(slot)], lane.into()));
        }
    }
}

impl Solver {
    /// A solver before its first pass, or at a checkpoint's totals and values. `None` once `goes_on` is false.
    pub fn new(
        scope: Scope,
        checkpoint: Option<(Totals, Vec<Codes>)>,
        threads: usize,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<Self> {
        let (index, workers) = (Index::new(scope), Workers::new(threads));
        let plans = workers.map(0..index.sides.len(), goes_on, |side| Plan::new(&index, side))?;
        let (mut totals, codes) = checkpoint.unwrap_or_default();
        let last_loss = totals.counts.len().checked_sub(1).map(|turns| Value::Loss(turns as u16));
        let tasks = index.tiles().into_iter().zip(codes.into_iter().map(Some).chain(std::iter::repeat_with(|| None)));
        let begun = workers.map(tasks, goes_on, |(tile, codes)| {
            vectorised(
                #[inline(always)]
                || State::new(&index, &plans[tile.side], tile, codes, last_loss),
            )
        })?;
        let (states, not_won, just_lost): (Vec<State>, _, _) = begun.into_iter().collect();
        // Every position of Neutreeko is stored, but for those that cannot arise.
        let stored = states.iter().map(|state| state.codes.len() as u64).sum();
        totals.positions = if scope.has_neutron() { scope.size()?.positions } else { stored };
        Some(Self { index, totals, plans, states, not_won, just_lost, spread: Vec::new(), workers })
    }

    /// Runs the next pass, and returns whether there is more to find. After `None` the solver is of no more use.
    pub fn pass(&mut self, goes_on: &mut dyn FnMut() -> bool) -> Option<bool> {
        let turns = self.totals.counts.len();
        let before = self.totals.counts.last().copied().unwrap_or_default();
        let (mut count, mut lost) = (Count::default(), Vec::new());
        if turns < 2 || before.won > 0 {
            (count.lost, lost) = self.find_losses(turns as u16, goes_on)?;
        }
        if turns == 1 || before.lost > 0 {
            count.won = self.find_wins(turns as u16, goes_on)?;
        }
        if turns == 1 {
            count.won += self.totals.positions - self.codes().map(|codes| codes.len() as u64).sum::<u64>();
        }
        lost.resize_with(self.states.len(), Losses::default);
        self.just_lost = lost;
        let more = turns < 2 || count != Count::default();
        if more {
            self.totals.counts.push(count);
        }
        Some(more)
    }

    fn find_losses(&mut self, turns: u16, goes_on: &mut dyn FnMut() -> bool) -> Option<(u64, Vec<Losses>)> {
        let Self { index, plans, states, not_won, workers, .. } = self;
        let aim = [ScanKind::Stuck, ScanKind::Cornered, ScanKind::Lost][usize::from(turns.min(2))];
        // `not_won` lacks the wins in 1 from the start, which the first two passes must not know of.
        let anywhere = (turns < 2).then(|| Targets::new(LANES, index.slots.len(), true));
        let view = |side: usize| {
            let sources = sources(index, side, 0..index.sides[side].groups.len());
            TargetOrder::new(index, side, 0, sources.map(|tile| anywhere.as_ref().unwrap_or(&not_won[tile])).collect())
        };
        let views: Vec<TargetOrder> = (0..index.sides.len()).map(view).collect();
        let found = workers.map(states.iter_mut(), goes_on, |state| {
            let (side, mut losses) = (state.tile.side, Losses::default());
            let count =
                state.decide(index, &plans[side], &views[side], aim, Value::Loss(turns), &mut |army, slot, lanes| {
                    losses.push(army, slot, lanes);
                });
            losses.0.shrink_to_fit();
            (count, losses)
        })?;
        Some((found.iter().map(|found| found.0).sum(), found.into_iter().map(|found| found.1).collect()))
    }

    fn find_wins(&mut self, turns: u16, goes_on: &mut dyn FnMut() -> bool) -> Option<u64> {
        let Self { index, plans, states, not_won, just_lost, spread, workers, .. } = self;
        let (mut tasks, mut count) = (states.iter_mut().zip(not_won), 0);
        for (side, plan) in plans.iter().enumerate() {
            let (other, groups) = (index.other(side), index.sides[side].groups.len());
            let (tiles_a_group, rows) = (index.sides[other].groups.len(), index.sides[side].taken.len().min(LANES));
            // A Castle's shove can lead into any group.
            let batch = if plan.shoved.is_empty() { (BATCH / tiles_a_group).max(1) } else { groups };
            if spread.first().is_some_and(|targets| targets.rows() != rows) {
                spread.clear();
            }
            for first in (0..groups).step_by(batch) {
                let sources: Vec<usize> = sources(index, side, first..groups.min(first + batch)).collect();
                spread.resize_with(spread.len().max(sources.len()), || Targets::new(rows, index.slots.len(), false));
                workers.map(spread.iter_mut().zip(&sources), goes_on, |(targets, &tile)| {
                    just_lost[tile].spread_into(targets, &plans[other].turned_slots);
                })?;
                let view = TargetOrder::new(index, side, first, spread.iter().collect());
                let counts = workers.map(tasks.by_ref().take(sources.len()), goes_on, |(state, not_won)| {
                    // Pass 2 must still find everything new.
                    if turns > 1 {
                        not_won.changed.fill(0);
                    }
                    state.decide(index, plan, &view, ScanKind::Won, Value::Win(turns), &mut |army, slot, lanes| {
                        lanes.for_each(|lane| not_won.toggle(army, plan.turned_slots[slot], lane));
                    })
                })?;
                count += counts.iter().sum::<u64>();
            }
        }
        Some(count)
    }

    /// Each tile's values so far, with the open positions as draws.
    pub fn codes(&self) -> impl Iterator<Item = &Codes> + Clone {
        self.states.iter().map(|state| &state.codes)
    }

    /// The values, once no pass finds more.
    pub fn into_table(self) -> Table {
        let store = Store::Memory(self.states.into_iter().map(|state| state.codes).collect());
        Table {
            path: format!("{} (solved in memory)", self.index.scope.ruleset).into(),
            index: self.index,
            totals: self.totals,
            store,
        }
    }
}

/// The numbers of the other side's tiles that the tiles of these groups move into, in the order of the latter.
fn sources(index: &Index, side: usize, groups: Range<usize>) -> impl Iterator<Item = usize> {
    let side = index.other(side);
    let of_group = move |waiters: usize| {
        (0..index.sides[side].groups.len())
            .map(move |group| index.tile_number(Row { side, group, army: waiters * LANES }))
    };
    groups.flat_map(of_group)
}

impl State {
    /// With the tile's positions that are not won, and those that have the value `last_loss`.
    #[inline(always)]
    fn new(
        index: &Index,
        plan: &Plan,
        tile: Tile,
        codes: Option<Codes>,
        last_loss: Option<Value>,
    ) -> (Self, Targets, Losses) {
        let (slots, rows) = (index.slots.len(), tile.armies.len());
        let codes = match codes {
            Some(codes) => codes,
            None => Codes::new(index, &tile),
        };
        let waiters = index.sides[index.other(tile.side)].taken.len() - tile.group * LANES;
        let (mut not_won, mut losses) = (Targets::new(waiters.min(LANES), slots, false), Losses::default());
        let (mut open, mut open_slots, mut at) = (vec![Mask::EMPTY; rows * slots], vec![0; rows], 0);
        for ((row, open), open_slots) in tile.rows().zip(open.chunks_mut(slots)).zip(&mut open_slots) {
            index.for_each_slot(row, |slot, _, stored| {
                let [mut won, mut lost, mut just_lost] = [Mask::EMPTY; 3];
                if last_loss.is_some() {
                    stored.for_each(|lane| {
                        let value = Value::from_code(codes.get(at));
                        won.insert_if(lane, matches!(value, Value::Win(_)));
                        lost.insert_if(lane, matches!(value, Value::Loss(_)));
                        just_lost.insert_if(lane, Some(value) == last_loss);
                        at += 1;
                    });
                }
                open[slot] = stored & !won & !lost;
                *open_slots |= u64::from(open[slot].any()) << slot;
                (stored & !won).for_each(|lane| not_won.toggle(row.army, plan.turned_slots[slot], lane));
                if just_lost.any() {
                    losses.push(row.army, slot, just_lost);
                }
            });
        }
        not_won.changed.fill(!0);
        (Self { tile, codes, open, open_slots }, not_won, losses)
    }

    /// Gives `value` to the open positions that a scan finds, and tells `found` their army, slot and lanes. It returns
    /// their number.
    fn decide(
        &mut self,
        index: &Index,
        plan: &Plan,
        view: &TargetOrder,
        aim: ScanKind,
        value: Value,
        found: &mut dyn FnMut(usize, usize, Mask),
    ) -> u64 {
        vectorised(
            #[inline(always)]
            || {
                let mut scan = Scan::new(index, plan, view, &self.tile, aim);
                let (mut decided, mut count) = ([Mask::EMPTY; MAX_SLOTS + 1], 0);
                let rows = self.tile.rows().zip(self.open.chunks_mut(index.slots.len())).zip(&mut self.open_slots);
                for ((row, open), open_slots) in rows.filter(|(_, open_slots)| **open_slots != 0) {
                    let slots = scan.row(row, open, *open_slots, &mut decided);
                    if slots == 0 {
                        continue;
                    }
                    let mut start = self.codes.start(row.army);
                    index.for_each_slot(
                        row,
                        #[inline(always)]
                        |slot, _, stored| {
                            if slots >> slot & 1 == 1 {
                                write(&mut self.codes, start, stored, decided[slot], value.code());
                                open[slot] &= !decided[slot];
                                *open_slots ^= u64::from(!open[slot].any()) << slot;
                                count += decided[slot].count();
                                found(row.army, slot, decided[slot]);
                            }
                            start += stored.count() as usize;
                        },
                    );
                }
                count
            },
        )
    }
}

/// Sets the code of the `chosen` among the `stored` positions that begin at `start`.
#[inline(always)]
fn write(codes: &mut Codes, mut start: usize, stored: Mask, chosen: Mask, code: Code) {
    for (stored, chosen) in stored.0.into_iter().zip(chosen.0) {
        for bit in ones(chosen) {
            codes.set(start + (stored & ((1 << bit) - 1)).count_ones() as usize, code);
        }
        start += stored.count_ones() as usize;
    }
}
