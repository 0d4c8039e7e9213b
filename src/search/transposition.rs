//! The transposition table, shared by all threads without locks.
//!
//! A slot is two atomic words: the whole hash XORed with the data, and the data. A slot torn by two writers then matches
//! no hash, and a false match needs all 64 bits to collide, which is what lets mate scores count as proofs.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use crate::rules::Step;
use crate::system::memory::{Bucket, Buckets, bucket_index};

/// What an entry's score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing: the entry is there for its step.
    None,
    /// A lower bound.
    AtLeast,
    /// An upper bound.
    AtMost,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub step: Step,
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
}

/// When an entry was written: in which game, so that clearing the table is only counting up, and in which search.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    epoch: u16,
    age: u8,
}

const EPOCHS: u16 = 1 << 14;

impl Stamp {
    /// Epoch 0 is that of untouched memory.
    const FIRST: Self = Self { epoch: 1, age: 0 };

    #[inline(always)]
    fn of(data: u64) -> Self {
        Self { epoch: (data >> 50) as u16, age: (data >> 40) as u8 }
    }
}

impl Entry {
    /// From the lowest bit: step 16, score 16, depth 8, age 8, bound 2, epoch 14.
    #[inline(always)]
    fn pack(self, stamp: Stamp) -> u64 {
        u64::from(self.step.0)
            | u64::from(self.score as u16) << 16
            | u64::from(self.depth as u8) << 32
            | u64::from(stamp.age) << 40
            | (self.bound as u64) << 48
            | u64::from(stamp.epoch) << 50
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        let bound = [Bound::None, Bound::AtLeast, Bound::AtMost, Bound::Exact][(data >> 48 & 3) as usize];
        Self { step: Step(data as u16), score: ((data >> 16) as i16).into(), depth: ((data >> 32) as u8).into(), bound }
    }
}

pub struct TranspositionTable {
    buckets: Buckets,
    now: Stamp,
    warm: bool,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self { buckets: Buckets::new(megabytes)?, now: Stamp::FIRST, warm: false })
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[bucket_index(hash, self.buckets.len())]
    }

    /// Writes to each page once, without changing it.
    pub fn warm_up(&mut self) {
        if !std::mem::replace(&mut self.warm, true) {
            let pages = self.buckets.iter().step_by(4096 / size_of::<Bucket>());
            pages.for_each(|[[check, _], ..]| _ = check.compare_exchange(0, 0, Relaxed, Relaxed));
        }
    }

    pub fn clear(&mut self) {
        self.now = Stamp { epoch: self.now.epoch + 1, age: 0 };
        if self.now.epoch == EPOCHS {
            self.buckets.iter().flatten().for_each(|[_, data]| data.store(0, Relaxed));
            self.now = Stamp::FIRST;
        }
    }

    pub fn begin_search(&mut self) {
        self.now.age = self.now.age.wrapping_add(1);
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        crate::system::cpu::prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        self.bucket(hash).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == hash && Stamp::of(data).epoch == self.now.epoch).then(|| Entry::unpack(data))
        })
    }

    /// Takes the position's own slot or a free one, or else the shallowest, old entries counting as shallower.
    #[inline(always)]
    pub fn store(&self, hash: u64, entry: Entry) {
        let slots = self.bucket(hash);
        let (mut victim, mut least) = (&slots[0], i32::MAX);
        for slot @ [check, data] in slots {
            let data = data.load(Relaxed);
            let written = Stamp::of(data);
            if check.load(Relaxed) ^ data == hash || written.epoch != self.now.epoch {
                victim = slot;
                break;
            }
            let worth = Entry::unpack(data).depth - 2 * i32::from(self.now.age.wrapping_sub(written.age));
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        let data = entry.pack(self.now);
        victim[0].store(hash ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }

    /// How many of a thousand slots this search has written.
    pub fn permille_full(&self) -> u32 {
        let sample = self.buckets.iter().flatten().take(1000);
        sample.filter(|[_, data]| Stamp::of(data.load(Relaxed)) == self.now).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cleared_entry_never_comes_back() {
        let mut table = TranspositionTable::new(1).unwrap();
        let entry = Entry { step: Step(0x3abc), score: -31_990, depth: 192, bound: Bound::Exact };
        table.store(42, entry);
        assert_eq!((table.probe(42), table.probe(43)), (Some(entry), None));
        for _ in 0..=EPOCHS {
            table.clear();
            assert_eq!(table.probe(42), None);
        }
    }
}
