//! What the solver remembers about each position, and where.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use super::pawn::Pawn;
use crate::solve::tables::five::board::{MIDDLE, Squares, TableKind, flip, is_canonical};
use crate::solve::tables::five::index::{Index, take};
use crate::solve::tables::mask::Mask;
use crate::system::memory;

/// Sets of pawns in one parallel task.
const CHUNK: usize = 1024;

/// The positions with one canonical set of pawns and the neutron, due to move, on one contested square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RowValues {
    /// Not decided yet; drawn if still so at the end.
    pub open: Mask,
    pub won: Mask,
    /// Decided by the last pass that changed this row.
    pub fresh: Mask,
}

/// A row as the player who has just moved sees it: the board flipped and the colours exchanged.
/// Both mirror images are kept, so that a pawn move leads straight to one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ReplyRow {
    /// The opponent, who replies, wins.
    pub won: Mask,
    pub lost: Mask,
}

/// Where one set's replies are.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Replies {
    pub first: u32,
    /// The neutron squares that have one. From the others the opponent reaches the goal at once.
    pub contested: Squares,
}

/// The part of the solver that never changes. Its lists go by set number.
pub struct Plan {
    pub kind: TableKind,
    pub index: Index,
    pub pawns: Vec<Pawn>,
    pub sets: Vec<Squares>,
    pub first_row: Buffer<u32>,
    /// Half-way positions: the neutron has moved, to any free middle square, and a pawn is due.
    pub first_half: Buffer<u32>,
    pub replies: Buffer<Replies>,
}

impl Plan {
    pub fn new(kind: TableKind, pawns: u8) -> io::Result<Self> {
        let index = Index::new(pawns);
        let sets: Vec<_> = index.sets().collect();
        let firsts = |squares: &dyn Fn(Squares) -> Squares| {
            let mut next = 0;
            by_set(&sets, |set| take(&mut next, if is_canonical(set) { squares(set).count_ones() } else { 0 }))
        };
        let mut next = 0;
        let replies = by_set(&sets, |set| {
            let contested = flip(kind.contested(flip(set)));
            Replies { first: take(&mut next, contested.count_ones()), contested }
        });
        Ok(Self {
            kind,
            pawns: (0..2 * usize::from(pawns)).map(|i| Pawn::new(&index, i)).collect(),
            first_row: firsts(&|set| kind.contested(set))?,
            first_half: firsts(&|set| MIDDLE & !set)?,
            replies: replies?,
            index,
            sets,
        })
    }

    /// Positions in a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.index.colourings.len()
    }

    pub fn row_count(&self) -> usize {
        self.first_row[self.sets.len()] as usize
    }

    pub fn half_count(&self) -> usize {
        self.first_half[self.sets.len()] as usize
    }

    pub fn reply_count(&self) -> usize {
        self.replies[self.sets.len()].first as usize
    }

    /// The numbers of one set's rows.
    #[inline(always)]
    pub fn rows(&self, set: usize) -> Range<usize> {
        self.first_row[set] as usize..self.first_row[set + 1] as usize
    }

    /// The bytes that a solver with this plan holds.
    pub fn memory(&self) -> u64 {
        let per_set = 6 * size_of::<u32>() + size_of::<Replies>();
        self.row_count() as u64 * (size_of::<RowValues>() + self.width()) as u64
            + self.half_count() as u64 * size_of::<Mask>() as u64
            + self.reply_count() as u64 * size_of::<ReplyRow>() as u64
            + (self.sets.len() * per_set) as u64
    }

    /// The set numbers of each parallel task.
    pub fn chunks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let sets = self.sets.len();
        (0..sets).step_by(CHUNK).map(move |first| first..sets.min(first + CHUNK))
    }

    /// Cuts `items` into one part for each task, given the first item of each set.
    pub fn share<'a, T>(&self, mut items: &'a mut [T], first: impl Fn(usize) -> usize) -> Vec<&'a mut [T]> {
        let part = |sets: Range<usize>| items.split_off_mut(..first(sets.end) - first(sets.start));
        self.chunks().map(part).map(|part| part.expect("the plan sized the buffer")).collect()
    }
}

/// An entry for each set, and one more that closes the last set's range.
fn by_set<T: Pod>(sets: &[Squares], mut entry: impl FnMut(Squares) -> T) -> io::Result<Buffer<T>> {
    let mut entries = Buffer::new(sets.len() + 1)?;
    entries.iter_mut().zip(sets.iter().chain(&[0])).for_each(|(slot, &set)| *slot = entry(set));
    Ok(entries)
}

/// Zeroed memory in huge pages where the system has them, since the solver reads gigabytes out of order.
pub struct Buffer<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Buffer<T> {
    pub fn new(len: usize) -> io::Result<Self> {
        Ok(Self(memory::zeroed(len * size_of::<T>())?, PhantomData))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
