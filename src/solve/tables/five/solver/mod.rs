//! Retrograde analysis. Pass `n` finds every position that is won or lost in exactly `n` turns.
//!
//! A pass has two steps, so that no thread reads what another writes. [`decide`] looks one turn ahead from the positions
//! that may have changed. [`publish`] shows its findings to the other player, and walks back from them to mark what the
//! next pass must look at.

mod decide;
mod pawn;
mod plan;
mod publish;

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU32;

use rayon::prelude::*;

pub use self::plan::Plan;
use self::plan::{Buffer, ReplyRow, RowValues};
use self::publish::Reorderings;
use super::board::{MIDDLE, Squares, TableKind};
use super::file::Reader;
use crate::solve::tables::error::Problem;
use crate::solve::tables::mask::Mask;
use crate::solve::tables::value::{Code, Count, Value};

pub struct Solver {
    pub plan: Plan,
    /// What each pass so far has found.
    pub counts: Vec<Count>,
    rows: Buffer<RowValues>,
    /// The distance of each decided position, row by row.
    turns: Buffer<u8>,
    /// For each half-way position, the colourings that matter to an open row and have a pawn move not known to lose.
    halves: Buffer<Mask>,
    replies: Buffer<ReplyRow>,
    /// For each set, the neutron squares whose half-way positions may still matter.
    watched: Vec<Squares>,
    /// For each set, the neutron squares whose half-way positions have a reply that has just changed.
    stale: Vec<AtomicU32>,
    /// Whether to take every half-way position as stale, which is cheaper than marking most of them.
    all_stale: bool,
    /// For each set, the neutron squares whose replies are out of date.
    news: Vec<AtomicU32>,
    reorderings: Reorderings,
}

impl Solver {
    /// Claims the memory and runs pass 0.
    pub fn begin(kind: TableKind, pawns: u8) -> io::Result<Self> {
        let plan = Plan::new(kind, pawns)?;
        let per_set = || plan.sets.iter().map(|_| AtomicU32::new(0)).collect();
        let mut solver = Self {
            counts: Vec::new(),
            rows: Buffer::new(plan.row_count())?,
            turns: Buffer::new(plan.row_count() * plan.width())?,
            halves: Buffer::new(plan.half_count())?,
            replies: Buffer::new(plan.reply_count())?,
            watched: plan.sets.iter().map(|set| MIDDLE & !set).collect(),
            stale: per_set(),
            all_stale: true,
            news: per_set(),
            reorderings: Reorderings::new(&plan.index),
            plan,
        };
        solver.pass();
        Ok(solver)
    }

    /// Runs the next pass, and returns whether there is more to find.
    pub fn pass(&mut self) -> bool {
        let turns = u8::try_from(self.counts.len()).expect("no game that can be asked for lasts 255 turns");
        let tally = self.decide(turns);
        // Wins by a move to the goal are in no row, so nothing would mark the losses in 2 that they cause.
        self.all_stale = turns < 2 || tally.rows > self.plan.half_count() / 16;
        self.publish();
        let more = turns < 2 || tally.rows > 0;
        if more {
            self.counts.push(tally.count);
        }
        more
    }

    /// A solver at the checkpoint in `path`, if there is one with that many pawns.
    pub fn resume(path: &Path, kind: TableKind, pawns: u8) -> Result<Option<Self>, Problem> {
        let Some(checkpoint) = Reader::open(path, kind)?.filter(|file| file.header.pawns == pawns) else {
            return Ok(None);
        };
        let mut solver = Self::begin(kind, pawns)?;
        solver.restore(&checkpoint)?;
        Ok(Some(solver))
    }

    fn restore(&mut self, checkpoint: &Reader) -> Result<(), Problem> {
        let plan = &self.plan;
        let tasks = (
            plan.chunks().collect::<Vec<_>>(),
            plan.share(&mut self.rows, |set| plan.first_row[set] as usize),
            plan.share(&mut self.turns, |set| plan.first_row[set] as usize * plan.width()),
        );
        tasks.into_par_iter().try_for_each(|(sets, rows, turns)| {
            let mut rows = rows.iter_mut().zip(turns.chunks_mut(plan.width()));
            for &pawns in &plan.sets[sets] {
                for (codes, (row, turns)) in checkpoint.read_set(pawns)?.chunks(plan.width()).zip(&mut rows) {
                    *row = restored(codes, turns);
                }
                publish::announce(plan, &self.news, pawns, plan.kind.contested(pawns));
            }
            Ok::<_, Problem>(())
        })?;
        self.counts.clone_from(&checkpoint.header.counts);
        self.publish();
        Ok(())
    }

    /// Writes out one row's values, with the open positions as draws.
    #[inline(always)]
    pub fn read_row(&self, number: usize, codes: &mut [Code]) {
        let (row, width) = (&self.rows[number], self.plan.width());
        for (code, &turns) in codes.iter_mut().zip(&self.turns[number * width..][..width]) {
            *code = Value::Loss(turns.into()).code();
        }
        row.won.for_each(|i| codes[i] += 1);
        row.open.for_each(|i| codes[i] = Value::Draw.code());
    }
}

/// The inverse of [`Solver::read_row`].
fn restored(codes: &[Code], turns: &mut [u8]) -> RowValues {
    let mut row = RowValues { open: Mask::EMPTY, won: Mask::EMPTY, fresh: Mask::EMPTY };
    for (i, &code) in codes.iter().enumerate() {
        let value = Value::from_code(code);
        let (Value::Win(distance) | Value::Loss(distance)) = value else {
            row.open.insert(i);
            continue;
        };
        turns[i] = distance as u8;
        row.fresh.insert(i);
        if value > Value::Draw {
            row.won.insert(i);
        }
    }
    row
}
