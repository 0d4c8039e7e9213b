//! A whole table in memory, where every value can be checked.

use rayon::prelude::*;

use super::board::{Each, MIDDLE, Squares, TableKind, from_grid_flipped, images, is_canonical, place, to_grid};
use super::file::Reader;
use super::index::Placement;
use super::probe::Stored;
use crate::rules::neutron::{Board, RunTime, Shape};
use crate::rules::{Game, Square, Steps, Tactics, Verdict};
use crate::solve::tables::error::Problem;
use crate::solve::tables::value::{Code, Count, Value};
use crate::solve::tables::{resources, vectorised};

/// A table's codes by set number.
pub struct Unpacked<'a> {
    reader: &'a Reader,
    codes: Vec<Box<[Code]>>,
}

impl<'a> Unpacked<'a> {
    pub fn new(reader: &'a Reader, sets: &[Squares]) -> Result<Self, Problem> {
        let canonical = sets.iter().filter(|&&pawns| is_canonical(pawns));
        let rows: u64 = canonical.map(|&pawns| u64::from(reader.kind().contested(pawns).count_ones())).sum();
        let per_row = (reader.index.colourings.len() * size_of::<Code>()) as u64;
        resources::check_memory(rows * per_row + (sets.len() * 2 * size_of::<Box<[Code]>>()) as u64)?;
        let codes = sets.par_iter().map(|&pawns| reader.read_set(pawns).map(Vec::into_boxed_slice));
        Ok(Self { reader, codes: codes.collect::<Result<_, _>>()? })
    }

    /// Checks that each of a set's values follows from those one turn on, by the search's moves and [`Tactics`].
    pub fn check_set(&self, pawns: Squares) -> Result<(), Problem> {
        let (kind, index) = (self.kind(), &self.reader.index);
        let shape = RunTime::on(kind.ruleset().terrain());
        let (codes, neutrons) = (&self.codes[index.set_number(pawns)], kind.contested(pawns));
        vectorised(
            #[inline(always)]
            || {
                for (column, &colouring) in index.colourings.iter().enumerate().filter(|_| is_canonical(pawns)) {
                    // The neutron reaches one square from several.
                    let mut halfway_values = [None; 64];
                    for (row, neutron) in Each(neutrons).enumerate() {
                        let setup = Placement::new(pawns, neutron, colouring);
                        let stored = Value::from_code(codes[row * index.colourings.len() + column]);
                        let derived = self.derive(shape, setup, &mut halfway_values)?;
                        if stored != derived {
                            return Err(Problem::Inconsistent { fen: setup.fen(), stored, derived });
                        }
                    }
                }
                Ok(())
            },
        )
    }

    /// `halfway_values` has what is known for these pawns with a pawn to move, by the neutron's square.
    #[inline(always)]
    fn derive(
        &self,
        shape: RunTime,
        setup: Placement,
        halfway_values: &mut [Option<Value>; 64],
    ) -> Result<Value, Problem> {
        let neutron = Square::from_index(to_grid(setup.neutron).ilog2() as usize);
        best_of(
            &Board::of_pawns(shape, to_grid(setup.mover), to_grid(setup.waiter), neutron),
            #[inline(always)]
            |halfway| match &mut halfway_values[halfway.neutral().index()] {
                Some(value) => Ok(*value),
                slot => Ok(*slot.insert(best_of(
                    halfway,
                    #[inline(always)]
                    |next| Ok(self.for_black(next)?.before()),
                )?)),
            },
        )
    }

    #[inline(always)]
    fn for_black(&self, board: &Board<RunTime>) -> Result<Value, Problem> {
        let [mover, waiter, neutron] = [board.ours, board.theirs, board.neutral().bit()].map(from_grid_flipped);
        self.with_neutron_due(Placement { mover, waiter, neutron })
    }

    pub fn counts(&self, sets: &[Squares]) -> Vec<Count> {
        let mut counts = vec![Count::default(); self.reader.header.counts.len().max(2)];
        for (&pawns, codes) in sets.iter().zip(&self.codes) {
            let at_once = (MIDDLE & !pawns & !self.kind().contested(pawns)).count_ones();
            counts[1].won += u64::from(at_once) * self.reader.index.colourings.len() as u64;
            for &code in codes {
                match Value::from_code(code) {
                    Value::Win(turns) => counts[usize::from(turns)].won += images(pawns),
                    Value::Loss(turns) => counts[usize::from(turns)].lost += images(pawns),
                    Value::Draw => {}
                }
            }
        }
        counts
    }
}

impl Stored for Unpacked<'_> {
    #[inline(always)]
    fn kind(&self) -> TableKind {
        self.reader.kind()
    }

    #[inline(always)]
    fn stored(&self, setup: Placement) -> Result<Value, Problem> {
        let index = &self.reader.index;
        let row = place(self.kind().contested(setup.pawns()), setup.neutron.ilog2() as usize);
        let entry = row * index.colourings.len() + index.colouring_number(setup.colouring());
        Ok(Value::from_code(self.codes[index.set_number(setup.pawns())][entry]))
    }
}

/// The mover's value, given what the position after each of its steps is worth to it.
#[inline(always)]
fn best_of<G: Tactics>(board: &G, mut worth: impl FnMut(&G) -> Result<Value, Problem>) -> Result<Value, Problem> {
    let mut steps = Steps::new();
    let verdict = board.verdict();
    if verdict.is_none() {
        board.candidates(&mut steps);
    }
    if steps.is_empty() {
        return Ok(match verdict.unwrap_or_else(|| board.forced_result()) {
            Verdict::Win(turns) => Value::Win(turns.into()),
            Verdict::Loss(turns) => Value::Loss(turns.into()),
            Verdict::Draw => Value::Draw,
        });
    }
    let mut best = Value::Loss(0);
    for &step in &steps {
        best = best.max(worth(&board.play(step))?);
    }
    Ok(best)
}
