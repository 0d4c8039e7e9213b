//! The first step of a pass: looks one turn ahead from the open positions, all colourings at once.

use std::mem;
use std::ops::{Add, Range};
use std::sync::atomic::AtomicU32;

use rayon::prelude::*;

use super::pawn::Lifted;
use super::plan::{Plan, Replies, ReplyRow, RowValues};
use super::{Solver, publish};
use crate::solve::tables::five::board::{
    Each, MIDDLE, SQUARES, Squares, WRONG_RANK, images, is_canonical, neutrons_allowing, place, reach,
};
use crate::solve::tables::mask::Mask;
use crate::solve::tables::value::Count;
use crate::solve::tables::vectorised;
use crate::system::cpu;

/// What a pass has decided.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: Count,
    /// The rows that changed.
    pub rows: usize,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let count = Count { won: self.count.won + other.count.won, lost: self.count.lost + other.count.lost };
        Self { count, rows: self.rows + other.rows }
    }
}

impl Solver {
    /// Decides the positions that end in `distance` turns.
    pub(super) fn decide(&mut self, distance: u8) -> Tally {
        let plan = &self.plan;
        let tasks = (
            plan.chunks().collect::<Vec<_>>(),
            plan.share(&mut self.rows, |set| plan.first_row[set] as usize),
            plan.share(&mut self.turns, |set| plan.first_row[set] as usize * plan.width()),
            plan.share(&mut self.halves, |set| plan.first_half[set] as usize),
            plan.share(&mut self.watched, |set| set),
            plan.share(&mut self.stale, |set| set),
        );
        let (replies, news) = (&*self.replies, &*self.news);
        let all_stale = if self.all_stale { MIDDLE } else { 0 };
        let run = |(sets, rows, turns, halves, watched, stale)| {
            let mut task = Task {
                plan,
                replies,
                news,
                distance,
                tally: Tally::default(),
                pawn_moves: Vec::new(),
                slides: [Slide::default(); MAX_SLIDES],
                lifted: [[Lifted::EMPTY; 2]; SQUARES],
            };
            vectorised(
                #[inline(always)]
                || task.run(Chunk { sets, rows, turns, halves, watched, stale }, all_stale),
            );
            task.tally
        };
        tasks.into_par_iter().map(run).reduce(Tally::default, Tally::add)
    }
}

/// One task's share of the solver's lists.
struct Chunk<'a> {
    sets: Range<usize>,
    rows: &'a mut [RowValues],
    turns: &'a mut [u8],
    halves: &'a mut [Mask],
    watched: &'a mut [Squares],
    stale: &'a mut [AtomicU32],
}

/// One set's share.
struct Set<'a> {
    pawns: Squares,
    /// The neutron squares of the rows.
    contested: Squares,
    rows: &'a mut [RowValues],
    turns: &'a mut [u8],
    halves: &'a mut [Mask],
}

impl Set<'_> {
    #[inline(always)]
    fn half(&mut self, neutron: usize) -> &mut Mask {
        &mut self.halves[place(MIDDLE & !self.pawns, neutron)]
    }

    /// The colourings with a turn that puts the neutron on one of `targets` and is not known to lose.
    #[inline(always)]
    fn hopeful(&mut self, targets: Squares) -> Mask {
        let mut hopeful = Mask::EMPTY;
        for target in Each(targets & MIDDLE) {
            hopeful |= *self.half(target);
        }
        hopeful
    }
}

/// A pawn's slide, and the neutron squares with which it is worth a look.
#[derive(Clone, Copy, Default)]
struct Slide {
    neutrons: Squares,
    replies: Replies,
    places: Places,
}

/// A slide with the neutron on one square.
#[derive(Clone, Copy)]
struct PawnMove {
    neutron: u8,
    reply: u32,
    places: Places,
}

/// How many pawns come before the one that moves.
#[derive(Clone, Copy, Default)]
struct Places {
    before: u8,
    after: u8,
}

/// Ten pawns, none of which sees more than 16 squares.
const MAX_SLIDES: usize = 160;
const WINS: usize = 0;
const HOPES: usize = 1;

struct Task<'a> {
    plan: &'a Plan,
    replies: &'a [ReplyRow],
    news: &'a [AtomicU32],
    distance: u8,
    tally: Tally,
    /// The moves from one set, pawn by pawn.
    slides: [Slide; MAX_SLIDES],
    pawn_moves: Vec<PawnMove>,
    /// What one pawn's moves lead to, by neutron square. Empty between pawns.
    lifted: [[Lifted; 2]; SQUARES],
}

impl Task<'_> {
    #[inline(always)]
    fn run(&mut self, chunk: Chunk, all_stale: Squares) {
        let plan = self.plan;
        let (first_row, first_half) = (plan.first_row[chunk.sets.start], plan.first_half[chunk.sets.start]);
        for ((number, watched), stale) in chunk.sets.zip(chunk.watched).zip(chunk.stale) {
            let pawns = plan.sets[number];
            let stale = (mem::take(stale.get_mut()) | all_stale) & *watched;
            if stale == 0 || !is_canonical(pawns) {
                continue;
            }
            let row = (plan.first_row[number] - first_row) as usize;
            let mut set = Set {
                pawns,
                contested: plan.kind.contested(pawns),
                rows: &mut chunk.rows[row..],
                turns: &mut chunk.turns[row * plan.width()..],
                halves: &mut chunk.halves[(plan.first_half[number] - first_half) as usize..],
            };
            let changed = match self.distance {
                0 => self.start(&mut set),
                _ => self.advance(&mut set, stale, watched),
            };
            if changed != 0 {
                publish::announce(plan, self.news, pawns, changed);
            }
        }
    }

    /// Pass 0: whoever has no complete turn has lost. Returns the neutron squares of the rows that changed.
    #[inline(always)]
    fn start(&mut self, set: &mut Set) -> Squares {
        let mut all = Mask::EMPTY;
        for (square, pawn) in Each(set.pawns).zip(&self.plan.pawns) {
            all |= pawn.owned;
            let targets = Each(reach(square, set.pawns) & self.plan.kind.landings(square));
            let neutrons = targets.fold(0, |neutrons, to| neutrons | neutrons_allowing(square, to, set.pawns));
            for neutron in Each(neutrons & MIDDLE & !set.pawns) {
                *set.half(neutron) |= pawn.owned;
            }
        }
        let mut changed = 0;
        for (row, neutron) in Each(set.contested).enumerate() {
            set.rows[row].open = all;
            let targets = self.plan.kind.neutron_moves(neutron, set.pawns);
            if targets & WRONG_RANK == 0 {
                let stuck = !set.hopeful(targets);
                changed |= Squares::from(self.settle(set, row, Mask::EMPTY, stuck)) << neutron;
            }
        }
        changed
    }

    /// A later pass. Returns the neutron squares of the rows that changed.
    #[inline(always)]
    fn advance(&mut self, set: &mut Set, stale: Squares, watched: &mut Squares) -> Squares {
        // Which colourings of the stale half-way positions does an open position lead to?
        let mut targets = [0; SQUARES];
        let mut needed = [Mask::EMPTY; SQUARES];
        for (row, neutron) in set.rows.iter().zip(Each(set.contested)) {
            if row.open.any() {
                targets[neutron] = self.plan.kind.neutron_moves(neutron, set.pawns);
                for target in Each(targets[neutron] & stale) {
                    needed[target] |= row.open;
                }
            }
        }
        let mut wanted = 0;
        for neutron in Each(stale) {
            needed[neutron] &= *set.half(neutron);
            wanted |= Squares::from(needed[neutron].any()) << neutron;
        }
        *watched &= !stale | wanted;

        self.list_pawn_moves(set.pawns, wanted, &needed);
        let found = self.try_pawn_moves();

        // A turn that moves a pawn takes two turns to lose, so in pass 1 every such turn is still hopeful.
        let mut concerned = Squares::MAX;
        if self.distance == 1 {
            let at_once = (MIDDLE & !set.pawns & !set.contested).count_ones();
            self.tally.count.won += u64::from(at_once) * self.plan.width() as u64 * images(set.pawns);
        } else {
            concerned = wanted;
            for neutron in Each(wanted) {
                *set.half(neutron) = needed[neutron] & found[neutron][HOPES];
            }
        }

        let mut changed = 0;
        for (row, neutron) in Each(set.contested).enumerate() {
            if targets[neutron] & concerned != 0 {
                let mut won = Mask::EMPTY;
                for target in Each(targets[neutron] & wanted) {
                    won |= found[target][WINS];
                }
                let lost = !set.hopeful(targets[neutron]);
                changed |= Squares::from(self.settle(set, row, won, lost)) << neutron;
            }
        }
        changed
    }

    /// Lists the pawn moves of the needed colourings, but for those that let the opponent reach the goal.
    /// Listing them first gives the replies time to arrive from memory.
    #[inline(always)]
    fn list_pawn_moves(&mut self, pawns: Squares, wanted: Squares, needed: &[Mask; SQUARES]) {
        let mut len = 0;
        for (before, (from, pawn)) in Each(pawns).zip(&self.plan.pawns).enumerate() {
            let mut owned = 0;
            for neutron in Each(wanted) {
                owned |= Squares::from((needed[neutron] & pawn.owned).any()) << neutron;
            }
            // No branch here depends on a look-up, so the cache misses overlap.
            for to in Each(if owned == 0 { 0 } else { reach(from, pawns) & self.plan.kind.landings(from) }) {
                let moved = pawns ^ 1 << from ^ 1 << to;
                let replies = self.plan.replies[self.plan.index.set_number(moved)];
                let neutrons = owned & replies.contested & neutrons_allowing(from, to, pawns);
                let places = Places { before: before as u8, after: place(moved, to) as u8 };
                self.slides[len] = Slide { neutrons, replies, places };
                len += usize::from(neutrons != 0);
            }
        }
        self.pawn_moves.clear();
        for &Slide { neutrons, replies, places } in &self.slides[..len] {
            for neutron in Each(neutrons) {
                let reply = replies.first + place(replies.contested, neutron) as u32;
                cpu::prefetch(&self.replies[reply as usize]);
                self.pawn_moves.push(PawnMove { neutron: neutron as u8, reply, places });
            }
        }
    }

    /// For each neutron square, the colourings with a listed move that wins, and with one that is not known to lose.
    #[inline(always)]
    fn try_pawn_moves(&mut self) -> [[Mask; 2]; SQUARES] {
        let mut found = [[Mask::EMPTY; 2]; SQUARES];
        let mut neutrons = 0;
        for (i, &PawnMove { neutron, reply, places }) in self.pawn_moves.iter().enumerate() {
            let reply = &self.replies[reply as usize];
            let moved = &self.plan.pawns[usize::from(places.after)];
            let [wins, hopes] = &mut self.lifted[usize::from(neutron)];
            moved.lift(reply.lost, wins);
            moved.lift(!reply.won, hopes);
            neutrons |= 1 << neutron;
            // All of one pawn's moves are taken back together.
            if self.pawn_moves.get(i + 1).is_none_or(|next| next.places.before != places.before) {
                let pawn = &self.plan.pawns[usize::from(places.before)];
                for neutron in Each(mem::take(&mut neutrons)) {
                    for (found, lifted) in found[neutron].iter_mut().zip(&mut self.lifted[neutron]) {
                        *found |= pawn.put(mem::replace(lifted, Lifted::EMPTY));
                    }
                }
            }
        }
        found
    }

    /// Closes the open positions of a row that are won or lost, and returns whether there were any.
    #[inline(always)]
    fn settle(&mut self, set: &mut Set, row: usize, won: Mask, lost: Mask) -> bool {
        let turns = &mut set.turns[row * self.plan.width()..];
        let row = &mut set.rows[row];
        let (won, lost) = (won & row.open, lost & row.open);
        let fresh = won | lost;
        if !fresh.any() {
            return false;
        }
        *row = RowValues { open: row.open & !fresh, won: row.won | won, fresh };
        fresh.for_each(|i| turns[i] = self.distance);
        let images = images(set.pawns);
        self.tally =
            self.tally + Tally { count: Count { won: images * won.count(), lost: images * lost.count() }, rows: 1 };
        true
    }
}
