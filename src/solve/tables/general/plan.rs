//! The moves of every army, listed once for all passes.

use std::ops::Range;

use super::index::{Index, Side, taken};
use super::ways::{self, Way};
use super::{LANES, MAX_SLOTS, ones};
use crate::rules::Army;
use crate::rules::neutron::Kind;

/// Stands for a slot where the neutron has ended the game in the waiter's favour.
pub const WRONG_RANK: usize = MAX_SLOTS;

/// A [`Way`], with what it means for the neutron's slots. Sets of slots are bit sets.
#[derive(Clone, Copy)]
pub struct Route {
    pub way: Way,
    /// The slots from which the neutron does not bar it.
    pub slots: u64,
    /// The slot on which the neutron is the blocker.
    pub blocker_slot: u64,
    /// Where the neutron is afterwards, if this is its move or a Castle shoves it. `None` stands for the mover's goal.
    pub neutron_to: Option<usize>,
    /// For a Castle, which of the [`Plan::shoved`] lists says where a waiter's piece goes.
    pub shove: usize,
}

/// One army's move along a route that none of its own pieces bars.
#[derive(Clone, Copy)]
pub struct ArmyMove {
    /// The army afterwards.
    pub next: u32,
    pub route: u16,
    /// Whether the route has a blocker that must be the waiter's or the neutron.
    pub needs_blocker: bool,
}

/// All that one side's passes need and never change.
#[derive(Default)]
pub struct Plan {
    pub routes: Vec<Route>,
    /// For each slot, the neutron's routes that do not win.
    pub neutron_routes: Vec<Range<usize>>,
    /// For each slot, the slots that those lead to.
    pub neutron_targets: Vec<u64>,
    /// For each slot, its number on the other side.
    pub turned_slots: Vec<usize>,
    /// Each army's plain moves, and then those in which a Castle shoves a piece that is not its owner's.
    moves: Vec<ArmyMove>,
    bounds: Vec<[usize; 3]>,
    /// For each army, the slots that it leaves free.
    pub free_slots: Vec<u64>,
    /// For each group of waiting armies and each shove, the lanes that it applies to, with their numbers afterwards.
    pub shoved: Vec<Vec<Vec<(u8, u32)>>>,
}

impl Plan {
    pub fn new(index: &Index, side: usize) -> Self {
        let (scope, Side { mover, numbering, .. }) = (&index.scope, &index.sides[side]);
        let slot_of = |square: u64| index.slots.binary_search(&square).ok();
        let slots_in =
            |set: u64| ones(set).filter_map(|square| slot_of(1 << square)).map(|slot| 1 << slot).sum::<u64>();
        let route = |way: Way, neutron: u64, shove| {
            let neutron_to = slot_of(neutron).or((neutron & scope.goal(*mover) == 0).then_some(WRONG_RANK));
            Route { way, slots: !slots_in(way.empty), blocker_slot: slots_in(way.blocker), neutron_to, shove }
        };

        let mut plan = Self::default();
        for &slot in &index.slots {
            // Without a neutron, the first half of a turn is a step that goes nowhere and needs nothing.
            let ways = if scope.has_neutron() { ways::of_neutron(scope, slot) } else { vec![Way::default()] };
            let routes = ways.into_iter().map(|way| route(way, way.to, 0));
            let added = plan.add(routes.filter(|route| route.neutron_to.is_some()));
            let targets = plan.routes[added.clone()].iter().filter_map(|route| route.neutron_to);
            plan.neutron_targets.push(targets.fold(0, |targets, to| targets | 1 << to));
            plan.neutron_routes.push(added);
            plan.turned_slots.push(slot_of(scope.turn(slot)).expect("a symmetry keeps the middle ranks"));
        }

        let (mut by_square, mut shoves) = (vec![[const { 0..0 }; 4]; 64], Vec::new());
        for kind in Kind::ALL.into_iter().filter(|&kind| scope.count(*mover, kind) > 0) {
            for from in ones(scope.squares()) {
                let routes = ways::of_piece(scope, *mover, kind, 1 << from).into_iter().map(|way| {
                    let shove = (way.blocker, way.behind);
                    if way.behind != 0 && !shoves.contains(&shove) {
                        shoves.push(shove);
                    }
                    route(way, way.behind, shoves.iter().position(|&known| known == shove).unwrap_or(0))
                });
                by_square[from][kind as usize] = plan.add(routes);
            }
        }
        for number in 0..numbering.len() {
            plan.add_moves(&index.sides[side], numbering.army(number), &by_square);
        }
        plan.free_slots =
            index.sides[side].taken.iter().map(|&own| slots_in(!own) | u64::from(!scope.has_neutron())).collect();
        if !shoves.is_empty() {
            plan.shoved =
                (0..index.sides[side].groups.len()).map(|group| shoved(index, side, group, &shoves)).collect();
        }
        plan
    }

    fn add(&mut self, routes: impl Iterator<Item = Route>) -> Range<usize> {
        let first = self.routes.len();
        self.routes.extend(routes);
        first..self.routes.len()
    }

    fn add_moves(&mut self, side: &Side, army: Army, by_square: &[[Range<usize>; 4]]) {
        let (first, own, mut shoves) = (self.moves.len(), taken(&army), Vec::new());
        for (kind, from) in (0..4).flat_map(|kind| ones(army[kind]).map(move |from| (kind, from))) {
            for route in by_square[from][kind].clone().filter(|&route| self.routes[route].way.empty & own == 0) {
                let Way { to, blocker, behind, .. } = self.routes[route].way;
                let (mut next, needs_blocker) = (moved(army, 1 << from, to), blocker & !own != 0);
                if behind != 0 && !needs_blocker {
                    next = moved(next, blocker, behind);
                }
                let list = if behind != 0 && needs_blocker { &mut shoves } else { &mut self.moves };
                list.push(ArmyMove { next: side.numbering.number(&next) as u32, route: route as u16, needs_blocker });
            }
        }
        self.bounds.push([first, self.moves.len(), self.moves.len() + shoves.len()]);
        self.moves.extend(shoves);
    }

    /// An army's plain moves and its shoves.
    #[inline(always)]
    pub fn moves(&self, army: usize) -> (&[ArmyMove], &[ArmyMove]) {
        let [first, middle, end] = self.bounds[army];
        (&self.moves[first..middle], &self.moves[middle..end])
    }
}

/// The army once its piece on `from` has gone to `to`.
fn moved(army: Army, from: u64, to: u64) -> Army {
    army.map(|set| if set & from == 0 { set } else { set ^ from ^ to })
}

fn shoved(index: &Index, side: usize, group: usize, shoves: &[(u64, u64)]) -> Vec<Vec<(u8, u32)>> {
    let numbering = &index.sides[index.other(side)].numbering;
    let waiters: Vec<Army> =
        (group * LANES..numbering.len()).take(LANES).map(|number| index.waiter(side, number)).collect();
    let after = |&(from, to): &(u64, u64)| {
        let number = |army| numbering.number(&moved(army, from, to).map(|set| index.scope.turn(set))) as u32;
        let applying = waiters.iter().enumerate().filter(|(_, army)| taken(army) & (from | to) == from);
        applying.map(|(lane, &army)| (lane as u8, number(army))).collect()
    };
    shoves.iter().map(after).collect()
}
