//! The solver's inner loop: which positions of a row have a turn into a given set of positions.

use super::index::{Index, Row, Tile};
use super::plan::{ArmyMove, Plan, WRONG_RANK};
use super::{LANES, MAX_SLOTS, ones};
use crate::solve::tables::mask::Mask;

/// A mask for each slot, and one for [`WRONG_RANK`].
pub type BySlot = [Mask; MAX_SLOTS + 1];

/// A set of one tile's positions, transposed: in the rows and lanes of the player who moves into them.
pub struct Targets {
    masks: Vec<Mask>,
    slots: usize,
    /// For each row, the slots in which the last pass changed the set.
    pub changed: [u64; LANES],
}

impl Targets {
    /// Every position or none, and all of it news or none.
    pub fn new(rows: usize, slots: usize, full: bool) -> Self {
        Self { masks: vec![Mask::splat(full); rows * slots], slots, changed: [if full { !0 } else { 0 }; LANES] }
    }

    pub fn rows(&self) -> usize {
        self.masks.len() / self.slots
    }

    /// Adds or removes a position, given as the tile itself has it. Its slot must be turned already.
    #[inline(always)]
    pub fn toggle(&mut self, army: usize, slot: usize, lane: usize) {
        self.masks[lane * self.slots + slot].toggle(army % LANES);
        self.changed[lane] |= 1 << slot;
    }

    /// Empties a set that held nothing but news.
    pub fn clear(&mut self) {
        for (row, changed) in self.masks.chunks_mut(self.slots).zip(&mut self.changed) {
            ones(std::mem::take(changed)).for_each(|slot| row[slot] = Mask::EMPTY);
        }
    }
}

/// The targets of some groups of waiting armies, in the order of the tiles that move into them.
pub struct TargetOrder<'a> {
    tiles: Vec<&'a Targets>,
    first_group: usize,
    tiles_a_group: usize,
}

impl<'a> TargetOrder<'a> {
    pub fn new(index: &Index, side: usize, first_group: usize, tiles: Vec<&'a Targets>) -> Self {
        Self { tiles, first_group, tiles_a_group: index.sides[index.other(side)].groups.len() }
    }

    #[inline(always)]
    fn group(&self, group: usize) -> &[&'a Targets] {
        &self.tiles[(group - self.first_group) * self.tiles_a_group..][..self.tiles_a_group]
    }
}

/// The masks that a move leads to, and the slots with news among them.
#[inline(always)]
fn row_after<'a>(group: &[&'a Targets], next: u32) -> (&'a [Mask], u64) {
    let (targets, row) = (group[next as usize / LANES], next as usize % LANES);
    (&targets.masks[row * targets.slots..], targets.changed[row])
}

/// What a scan decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScanKind {
    /// The positions with no turn at all.
    Stuck,
    /// Those in which every turn gives the opponent the game on the spot.
    Cornered,
    /// Those with no turn into the targets, which are the positions that the opponent has not won.
    Lost,
    /// Those with a turn into the targets, which are the positions that the opponent has just lost.
    Won,
}

pub struct Scan<'a> {
    index: &'a Index,
    plan: &'a Plan,
    view: &'a TargetOrder<'a>,
    targets: &'a [&'a Targets],
    aim: ScanKind,
    /// For each route, the waiting armies that leave it free, and those of them that also have its blocker.
    lanes: Vec<[Mask; 2]>,
    /// With the neutron moved, the positions that have a piece move into the targets.
    halfway: BySlot,
}

impl<'a> Scan<'a> {
    #[inline(always)]
    pub fn new(index: &'a Index, plan: &'a Plan, view: &'a TargetOrder<'a>, tile: &Tile, aim: ScanKind) -> Self {
        let (group, mut lanes) = (&index.sides[tile.side].groups[tile.group], Vec::with_capacity(plan.routes.len()));
        for route in &plan.routes {
            let free = !group.touching(route.way.empty) & !group.finished;
            lanes.push([free, free & group.touching(route.way.blocker)]);
        }
        let mut halfway = [Mask::EMPTY; MAX_SLOTS + 1];
        halfway[WRONG_RANK] = Mask::splat(aim == ScanKind::Stuck);
        Self { index, plan, view, targets: view.group(tile.group), aim, lanes, halfway }
    }

    /// Finds which of a row's `open` positions are decided. It returns the slots that have any, and fills those of
    /// `decided`.
    #[inline(always)]
    pub fn row(&mut self, row: Row, open: &[Mask], open_slots: u64, decided: &mut BySlot) -> u64 {
        let (moves, shoves) = self.plan.moves(row.army);
        let (sources, wanted) = self.slots_to_scan(row.army, open_slots);
        if sources == 0 {
            return 0;
        }
        self.halfway[..open.len()].fill(Mask::EMPTY);
        let mut reached = self.move_pieces(moves, wanted) | u64::from(self.aim == ScanKind::Stuck) << WRONG_RANK;
        if !shoves.is_empty() {
            self.shove(row.group, shoves, wanted, ones(sources).fold(Mask::EMPTY, |lanes, slot| lanes | open[slot]));
            reached |= wanted;
        }

        let (own, mut found) = (self.index.sides[row.side].taken[row.army], 0);
        for slot in ones(sources) {
            let can_reach = self.plan.neutron_targets[slot] & reached != 0;
            let reaching = if can_reach { self.move_neutron(slot, own) } else { Mask::EMPTY };
            decided[slot] = open[slot] & if self.aim == ScanKind::Won { reaching } else { !reaching };
            found |= u64::from(decided[slot].any()) << slot;
        }
        found
    }

    /// The open slots that this pass could change, and the slots to which the neutron goes from those.
    #[inline(always)]
    fn slots_to_scan(&self, army: usize, open_slots: u64) -> (u64, u64) {
        let (moves, shoves) = self.plan.moves(army);
        let targets_of = |slots| ones(slots).fold(0, |all, slot| all | self.plan.neutron_targets[slot]);
        let targets = |slots| targets_of(slots) & self.plan.free_slots[army];
        let all = targets(open_slots);
        // A position is lost only when its last escape has just closed. For wins, each move looks for news itself.
        if self.aim != ScanKind::Lost || !shoves.is_empty() {
            return (open_slots, all);
        }
        let mut news = 0;
        for step in moves {
            news |= row_after(self.targets, step.next).1 & all;
            if news == all {
                return (open_slots, all);
            }
        }
        let sources = ones(open_slots).map(|slot| u64::from(self.plan.neutron_targets[slot] & news != 0) << slot).sum();
        (sources, targets(sources))
    }

    /// Fills `halfway` for the `wanted` slots, and returns those that may have got something.
    #[inline(always)]
    fn move_pieces(&mut self, moves: &[ArmyMove], wanted: u64) -> u64 {
        let (all_count, mut reached) = (if self.aim == ScanKind::Won { 0 } else { !0 }, 0);
        for step in moves {
            let (route, (after, news)) =
                (&self.plan.routes[usize::from(step.route)], row_after(self.targets, step.next));
            let (slots, lanes) = (wanted & route.slots & (news | all_count), &self.lanes[usize::from(step.route)]);
            let allowed = lanes[usize::from(step.needs_blocker)];
            for slot in ones(slots) {
                self.halfway[slot] |= after[slot] & allowed;
            }
            if slots & route.blocker_slot != 0 {
                let slot = route.blocker_slot.trailing_zeros() as usize;
                self.halfway[slot] |= after[slot] & lanes[0];
            }
            reached |= slots;
        }
        reached
    }

    /// Adds the moves in which a Castle shoves the neutron or a waiter's piece. The latter changes the waiting army, and
    /// so is done one lane at a time.
    #[inline(always)]
    fn shove(&mut self, group: usize, shoves: &[ArmyMove], wanted: u64, open_lanes: Mask) {
        let all_count = if self.aim == ScanKind::Won { 0 } else { !0 };
        for step in shoves {
            let (route, [free, blocked]) =
                (&self.plan.routes[usize::from(step.route)], self.lanes[usize::from(step.route)]);
            for slot in ones(wanted & route.blocker_slot) {
                let after = match route.neutron_to {
                    None => Mask::splat(true),
                    Some(WRONG_RANK) => self.halfway[WRONG_RANK],
                    Some(to) => row_after(self.targets, step.next).0[to],
                };
                self.halfway[slot] |= after & free;
            }
            let (lanes, slots) = (blocked & open_lanes, wanted & route.slots & !route.blocker_slot);
            for &(lane, waiter) in &self.plan.shoved[group][route.shove] {
                if lanes.contains(lane.into()) {
                    let (after, news) = row_after(self.view.group(waiter as usize / LANES), step.next);
                    for slot in ones(slots & (news | all_count)) {
                        self.halfway[slot].insert_if(lane.into(), after[slot].contains(waiter as usize % LANES));
                    }
                }
            }
        }
    }

    /// The positions from which the neutron on `slot` can go into `halfway`, past the mover's `own` pieces.
    #[inline(always)]
    fn move_neutron(&self, slot: usize, own: u64) -> Mask {
        let (routes, mut reaching) = (self.plan.neutron_routes[slot].clone(), Mask::EMPTY);
        for (route, lanes) in self.plan.routes[routes.clone()].iter().zip(&self.lanes[routes]) {
            let allowed = lanes[usize::from(route.way.blocker & !own != 0)] & Mask::splat(route.way.empty & own == 0);
            reaching |= self.halfway[route.neutron_to.unwrap_or(WRONG_RANK)] & allowed;
        }
        reaching
    }
}
