//! Writes the solver's values as a table or a checkpoint.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::board::Each;
use super::codec::{Model, Trainer};
use super::file::{ENTRY, Header};
use super::index::{Placement, take};
use super::solver::Solver;
use crate::solve::tables::bytes::seal;
use crate::solve::tables::value::{Value, longest_win};
use crate::solve::tables::vectorised;

/// About how many rows the model learns from.
const SAMPLE: usize = 100_000;
/// Tasks whose output is held in memory at once.
const BATCH: usize = 64;

/// Fills `file`, and reports the share done as it goes. The header comes last, so a part of a file is not a table.
pub fn save(solver: &Solver, finished: bool, file: &mut File, progress: impl Fn(f64)) -> io::Result<()> {
    let plan = &solver.plan;
    let model = train(solver);
    let (kind, pawns, counts) = (plan.kind, plan.index.pawns, solver.counts.clone());
    let mut header = Header { kind, pawns, finished, file_len: 0, longest: Placement::default(), counts };
    file.seek(SeekFrom::Start((header.to_bytes(&model).len() + (plan.sets.len() + 1) * ENTRY) as u64))?;

    let (mut directory, mut end, mut longest) = (Vec::new(), 0, None);
    let chunks: Vec<_> = plan.chunks().collect();
    for batch in chunks.chunks(BATCH) {
        let pack = |sets: &Range<usize>| {
            vectorised(
                #[inline(always)]
                || pack(solver, &model, sets.clone()),
            )
        };
        for part in batch.par_iter().map(pack).collect::<Vec<_>>() {
            file.write_all(&part.blocks)?;
            directory.extend(part.lengths.into_iter().flat_map(|len| take(&mut end, len).to_le_bytes()));
            longest = longest.or(part.longest);
        }
        progress((directory.len() / ENTRY) as f64 / plan.sets.len() as f64);
    }
    directory.extend(end.to_le_bytes());

    header.file_len = file.stream_position()?;
    header.longest = longest.unwrap_or_default();
    let header = header.to_bytes(&model);
    file.seek(SeekFrom::Start(header.len() as u64))?;
    file.write_all(&directory)?;
    file.rewind()?;
    file.write_all(&header)
}

fn train(solver: &Solver) -> Model {
    let mut trainer = Trainer::new(&solver.plan.index, Header::codes(solver.counts.len()));
    let mut codes = [0; 256];
    let rows = solver.plan.row_count();
    for row in (0..rows).step_by(rows.div_ceil(SAMPLE)) {
        solver.read_row(row, &mut codes);
        trainer.add(&codes);
    }
    trainer.finish()
}

/// The blocks of some consecutive sets.
#[derive(Default)]
struct Part {
    blocks: Vec<u8>,
    lengths: Vec<u32>,
    /// The first position among them with the game's longest win.
    longest: Option<Placement>,
}

#[inline(always)]
fn pack(solver: &Solver, model: &Model, sets: Range<usize>) -> Part {
    let plan = &solver.plan;
    let longest = longest_win(&solver.counts).map(|turns| Value::Win(turns).code());
    let mut part = Part::default();
    let mut codes = [0; 256];
    for set in sets {
        let (pawns, rows, start) = (plan.sets[set], plan.rows(set), part.blocks.len());
        part.blocks.resize(start + rows.len(), 0);
        for (i, (row, neutron)) in rows.clone().zip(Each(plan.kind.contested(pawns))).enumerate() {
            solver.read_row(row, &mut codes);
            part.blocks[start + i] = model.pack(&codes, &mut part.blocks);
            if part.longest.is_none() && longest.is_some_and(|longest| codes.contains(&longest)) {
                let found = codes.iter().zip(&plan.index.colourings).find(|(code, _)| Some(**code) == longest);
                part.longest = found.map(|(_, &colouring)| Placement::new(pawns, neutron, colouring));
            }
        }
        if !rows.is_empty() {
            seal(&mut part.blocks, start, pawns);
        }
        part.lengths.push((part.blocks.len() - start) as u32);
    }
    part
}
