//! The second step of a pass: copies the new values to the replies, and marks the positions one pawn move before them.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::Solver;
use super::plan::{Plan, ReplyRow, RowValues};
use crate::solve::tables::five::board::{
    Each, GOAL, Squares, flip, is_canonical, mirror, neutrons_allowing, place, reach,
};
use crate::solve::tables::five::index::{FULL_PAWNS, Index, Placement};
use crate::solve::tables::mask::Mask;
use crate::solve::tables::vectorised;
use crate::system::cpu;

/// How many sets ahead rows are fetched: flipping the board scatters them all over memory.
const LOOK_AHEAD: usize = 6;

/// Notes that the rows of a set with the neutron on `neutrons` have changed.
#[inline(always)]
pub fn announce(plan: &Plan, news: &[AtomicU32], pawns: Squares, neutrons: Squares) {
    if is_canonical(pawns) {
        // A symmetric set is its own image, and then the second store is the one that counts.
        news[plan.index.set_number(flip(mirror(pawns)))].store(flip(mirror(neutrons)), Relaxed);
        news[plan.index.set_number(flip(pawns))].store(flip(neutrons), Relaxed);
    }
}

/// How a row's colourings are renumbered in its two replies. That depends only on how many pawns each rank holds.
pub struct Reorderings(Vec<[[u8; 256]; 2]>);

impl Reorderings {
    pub fn new(index: &Index) -> Self {
        let mut reorderings = vec![[[0; 256]; 2]; 6usize.pow(4)];
        for digits in 0..6u32.pow(5) {
            let pawns: Squares = (0..5).map(|rank| ((1 << (digits / 6u32.pow(rank) % 6)) - 1) << (5 * rank)).sum();
            if pawns.count_ones() != 2 * u32::from(index.pawns) {
                continue;
            }
            let [plain, mirrored] = &mut reorderings[Self::key(pawns)];
            for (number, &colouring) in index.colourings.iter().enumerate() {
                let reply = Placement::new(pawns, 0, !colouring).map(flip);
                plain[number] = index.colouring_number(reply.colouring()) as u8;
                mirrored[number] = index.colouring_number(reply.map(mirror).colouring()) as u8;
            }
        }
        Self(reorderings)
    }

    #[inline(always)]
    fn key(pawns: Squares) -> usize {
        (0..4).fold(0, |key, rank| 6 * key + (pawns >> (5 * rank) & GOAL).count_ones() as usize)
    }
}

impl Solver {
    pub(super) fn publish(&mut self) {
        let plan = &self.plan;
        let tasks = (
            plan.chunks().collect::<Vec<_>>(),
            plan.share(&mut self.replies, |set| plan.replies[set].first as usize),
            plan.share(&mut self.news, |set| set),
        );
        let stale = (!self.all_stale).then_some(&*self.stale);
        let task = Task { plan, rows: &self.rows, reorderings: &self.reorderings, stale };
        tasks.into_par_iter().for_each(|(sets, replies, news)| {
            vectorised(
                #[inline(always)]
                || task.run(sets, replies, news),
            );
        });
    }
}

/// A set whose replies are out of date.
struct Update {
    number: usize,
    neutrons: Squares,
    /// The canonical set that it shows.
    source: Squares,
    mirrored: bool,
    rows: Range<usize>,
}

struct Task<'a> {
    plan: &'a Plan,
    rows: &'a [RowValues],
    reorderings: &'a Reorderings,
    stale: Option<&'a [AtomicU32]>,
}

impl Task<'_> {
    #[inline(always)]
    fn run(&self, sets: Range<usize>, replies: &mut [ReplyRow], news: &mut [AtomicU32]) {
        let plan = self.plan;
        let first_reply = plan.replies[sets.start].first;
        let mut updates = Vec::new();
        for (number, news) in sets.zip(news) {
            let neutrons = std::mem::take(news.get_mut());
            if neutrons != 0 {
                let flipped = flip(plan.sets[number]);
                let source = flipped.min(mirror(flipped));
                let rows = plan.rows(plan.index.set_number(source));
                updates.push(Update { number, neutrons, source, mirrored: source != flipped, rows });
            }
        }
        for (i, update) in updates.iter().enumerate() {
            if let Some(coming) = updates.get(i + LOOK_AHEAD) {
                for row in &self.rows[coming.rows.clone()] {
                    cpu::prefetch(&row.won);
                    cpu::prefetch(&row.fresh);
                }
            }
            self.update(update, &mut replies[(plan.replies[update.number].first - first_reply) as usize..]);
        }
    }

    #[inline(always)]
    fn update(&self, update: &Update, replies: &mut [ReplyRow]) {
        let plan = self.plan;
        let reordering = &self.reorderings.0[Reorderings::key(update.source)][usize::from(update.mirrored)];
        let contested = plan.kind.contested(update.source);
        // For each pawn, the neutron squares with a changed reply that this pawn's owner may have brought about.
        let mut moved = [0; 2 * FULL_PAWNS as usize];
        for neutron in Each(update.neutrons) {
            let square = flip(if update.mirrored { mirror(1 << neutron) } else { 1 << neutron });
            let row = &self.rows[update.rows.start + place(contested, square.ilog2() as usize)];
            let reply = &mut replies[place(plan.replies[update.number].contested, neutron)];
            cpu::prefetch(reply);
            let (mut won, mut lost) = (Mask::EMPTY, Mask::EMPTY);
            (row.fresh & row.won).for_each(|i| won.insert(reordering[i].into()));
            (row.fresh & !row.won).for_each(|i| lost.insert(reordering[i].into()));
            reply.won |= won;
            reply.lost |= lost;
            if self.stale.is_some() {
                for (moved, pawn) in moved.iter_mut().zip(&plan.pawns) {
                    *moved |= Squares::from(((won | lost) & pawn.owned).any()) << neutron;
                }
            }
        }
        if let Some(stale) = self.stale {
            self.walk_back(plan.sets[update.number], moved, stale);
        }
    }

    /// Marks the half-way positions from which a pawn move leads to a changed reply.
    #[inline(always)]
    fn walk_back(&self, pawns: Squares, moved: [Squares; 2 * FULL_PAWNS as usize], stale: &[AtomicU32]) {
        for (to, neutrons) in Each(pawns).zip(moved).filter(|&(_, neutrons)| neutrons != 0) {
            for from in Each(reach(to, pawns)) {
                let before = pawns ^ 1 << to ^ 1 << from;
                let neutrons = neutrons & neutrons_allowing(from, to, before);
                if neutrons != 0 && is_canonical(before) {
                    stale[self.plan.index.set_number(before)].fetch_or(neutrons, Relaxed);
                }
            }
        }
    }
}
