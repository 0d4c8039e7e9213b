//! What the solver remembers: a table that all workers read, and the notes that each takes during a round.
//!
//! A position is known by 96 bits. Among a billion entries, a trillion probes then meet a false match about once in
//! eighty million runs.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::ThreadPool;
use rayon::prelude::*;

use super::status::{HOPELESS, Status};
use crate::rules::Tactics;
use crate::system::memory::{Bucket, Buckets, bucket_index};

/// The table begins with at least this many buckets in use, and doubles as it fills. Small problems then touch little
/// memory, however much is allowed.
const FIRST_BUCKETS: usize = 1 << 12;
/// How many entries wait for their buckets at once.
const PREFETCHED: usize = 32;
/// Keeps a position in which the attacker is to move apart from the same one with the defender to move.
const ATTACKING: u64 = 0x243f_6a88_85a3_08d3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub hash: u64,
    check: u32,
}

impl Key {
    #[inline(always)]
    pub fn of(position: &impl Tactics, attacking: bool) -> Self {
        let hash = position.table_key().hash ^ if attacking { ATTACKING } else { 0 };
        Self { hash, check: position.second_key() as u32 }
    }

    /// The key of the question whether there is a win within so many turns.
    #[inline(always)]
    pub fn within(self, turns: u8) -> Self {
        Self { hash: self.hash ^ (u64::from(turns) + 1).wrapping_mul(0xd6e8_feb8_6659_fd93), ..self }
    }

    /// A key under which to keep a figure about the position that is no status of it.
    pub fn aside(self, number: u8) -> Self {
        Self { check: !self.check, ..self.within(number) }
    }
}

/// A slot's two words: the hash, and then from the lowest bit the check 32, amount 16, turns 8 and weight 8.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Entry(pub [u64; 2]);

impl Entry {
    /// `work` is what it would take to find this out again. A proof counts for its whole size, so that none is
    /// discarded whose parts would be dear to find again.
    #[inline(always)]
    fn new(key: Key, status: Status, work: f32) -> Self {
        let work = if status.is_proved() { work.max(status.amount) } else { work };
        // The amount is a float's exponent and eight bits of its fraction, rounded up.
        let amount = status.amount.to_bits().div_ceil(1 << 15);
        let turns = status.turns().map_or(0, |turns| turns + 1);
        // Twice the logarithm, and never 0, which marks a free slot.
        let weight = ((work.max(1.0).to_bits() >> 22) - 253).min(255);
        Self([
            key.hash,
            u64::from(key.check) | u64::from(amount) << 32 | u64::from(turns) << 48 | u64::from(weight) << 56,
        ])
    }

    #[inline(always)]
    fn load(slot: &[AtomicU64; 2]) -> Self {
        Self([slot[0].load(Relaxed), slot[1].load(Relaxed)])
    }

    #[inline(always)]
    fn store(self, slot: &[AtomicU64; 2]) {
        slot[0].store(self.0[0], Relaxed);
        slot[1].store(self.0[1], Relaxed);
    }

    #[inline(always)]
    fn key(self) -> Key {
        Key { hash: self.0[0], check: self.0[1] as u32 }
    }

    #[inline(always)]
    fn status(self) -> Status {
        let amount = f32::from_bits(u32::from((self.0[1] >> 32) as u16) << 15);
        ((self.0[1] >> 48) as u8).checked_sub(1).map_or(Status::open(amount), |turns| Status::proved(turns, amount))
    }

    #[inline(always)]
    pub fn weight(self) -> u8 {
        (self.0[1] >> 56) as u8
    }

    /// The entry as a mere hint. A win becomes a position that costs next to nothing, the less the sooner it ends.
    pub fn doubted(self) -> Self {
        let cost = match self.status().turns() {
            Some(turns) => (1.0 + f32::from(turns)) / 65536.0,
            None => self.status().amount.clamp(1.0 / 65536.0, HOPELESS.sqrt()),
        };
        Self::new(self.key(), Status::open(cost), 1.0).at_least(self.weight())
    }

    /// What is left when `new`, of the same position, comes in. A proof gives way only to a shorter one.
    #[inline(always)]
    fn updated(self, new: Self) -> Self {
        let stays = self.status().turns().is_some_and(|turns| new.status().turns().is_none_or(|new| turns <= new));
        if stays { self } else { new }.at_least(self.weight())
    }

    #[inline(always)]
    fn at_least(self, weight: u8) -> Self {
        Self([self.0[0], self.0[1] << 8 >> 8 | u64::from(self.weight().max(weight)) << 56])
    }
}

const EMPTY: Entry = Entry([0; 2]);

/// What one worker has found since the table was last brought up to date.
#[derive(Default)]
pub struct Notes(HashMap<Key, Entry, BuildHasherDefault<KeyHasher>>);

/// A key is a hash already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, _check: &[u8]) {}

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Notes {
    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Status> {
        self.0.get(&key).map(|entry| entry.status())
    }

    #[inline(always)]
    pub fn put(&mut self, key: Key, status: Status, work: f32) {
        let new = Entry::new(key, status, work);
        self.0.entry(key).and_modify(|old| *old = old.updated(new)).or_insert(new);
    }

    /// Empties the notes, in the order of their buckets.
    pub fn take(&mut self) -> Vec<Entry> {
        let mut entries: Vec<_> = self.0.drain().map(|(_, entry)| entry).collect();
        entries.sort_unstable_by_key(|entry| (bucket_index(entry.key().hash, usize::MAX), entry.0[1]));
        entries
    }
}

pub struct ProofTable {
    buckets: Buckets,
    used: usize,
    /// At least as many as the entries that have been made.
    promised: u64,
}

impl ProofTable {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let buckets = Buckets::new(megabytes)?;
        Ok(Self { used: first_size(buckets.len()), buckets, promised: 0 })
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.promised) > 0 {
            self.buckets[..self.used].iter().flatten().for_each(|slot| EMPTY.store(slot));
            self.used = first_size(self.buckets.len());
        }
    }

    /// Counts so many more entries as made, and grows until they leave it half empty, as far as it can.
    pub fn make_room(&mut self, entries: u64) {
        self.promised = self.promised.saturating_add(entries);
        while 2 * self.used <= self.buckets.len() && self.promised > 2 * self.used as u64 {
            self.double();
        }
    }

    /// A bucket's entries go to the two at twice its number, so working from the top needs no second table.
    fn double(&mut self) {
        self.used *= 2;
        for bucket in self.buckets[..self.used / 2].iter().rev() {
            let entries = bucket.each_ref().map(Entry::load);
            bucket.iter().for_each(|slot| EMPTY.store(slot));
            entries.into_iter().filter(|entry| entry.weight() > 0).for_each(|entry| self.insert(entry));
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[bucket_index(key.hash, self.used)]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        crate::system::cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Status> {
        self.bucket(key).iter().map(Entry::load).find(|entry| entry.key() == key).map(Entry::status)
    }

    pub fn put(&mut self, key: Key, status: Status, work: f32) {
        self.make_room(1);
        self.insert(Entry::new(key, status, work));
    }

    /// Takes in [notes](Notes::take), one list after the other. Each thread has a range of buckets to itself, so the
    /// result does not depend on how many there are.
    pub fn take_in(&mut self, lists: &[Vec<Entry>], threads: Option<&ThreadPool>) {
        self.make_room(lists.iter().map(|list| list.len() as u64).sum());
        let shares = threads.map_or(1, ThreadPool::current_num_threads);
        let take_share = |share: usize| {
            for list in lists {
                let start_of = |share: usize| {
                    let bucket = self.used / shares * share + share.min(self.used % shares);
                    list.partition_point(|entry| bucket_index(entry.key().hash, self.used) < bucket)
                };
                for batch in list[start_of(share)..start_of(share + 1)].chunks(PREFETCHED) {
                    batch.iter().for_each(|entry| self.prefetch(entry.key()));
                    batch.iter().for_each(|&entry| self.insert(entry));
                }
            }
        };
        match threads {
            Some(threads) => threads.install(|| (0..shares).into_par_iter().for_each(take_share)),
            None => take_share(0),
        }
    }

    /// Takes the position's own slot, unless that holds a better proof, or else the one that is cheapest to lose.
    #[inline(always)]
    pub fn insert(&self, new: Entry) {
        let bucket = self.bucket(new.key());
        let (mut victim, mut least) = (&bucket[0], u8::MAX);
        for slot in bucket {
            let old = Entry::load(slot);
            if old.key() == new.key() {
                return old.updated(new).store(slot);
            }
            if old.weight() < least {
                (victim, least) = (slot, old.weight());
            }
        }
        new.store(victim);
    }

    /// Whether the entry is of a position that the table does not have, or proves one that it has as open.
    pub fn lacks(&self, entry: Entry) -> bool {
        self.get(entry.key()).is_none_or(|known| entry.status().is_proved() && !known.is_proved())
    }

    /// Makes every entry a mere hint.
    pub fn doubt(&mut self) {
        for slot in self.buckets[..self.used].iter().flatten() {
            let entry = Entry::load(slot);
            if entry.weight() > 0 { entry.doubted() } else { EMPTY }.store(slot);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.buckets[..self.used].iter().flatten().map(Entry::load).filter(|entry| entry.weight() > 0)
    }
}

/// A size that doubles to all but a sliver of `buckets`.
fn first_size(buckets: usize) -> usize {
    buckets >> (buckets / FIRST_BUCKETS).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::pool::Pool;

    fn key(number: u64) -> Key {
        Key { hash: number.wrapping_mul(0xbf58_476d_1ce4_e5b9) ^ number << 40, check: number as u32 }
    }

    #[test]
    fn a_proof_gives_way_only_to_a_shorter_one() {
        let mut table = ProofTable::new(1).unwrap();
        let mut after = |status| {
            table.put(key(1), status, 1.0);
            table.get(key(1)).unwrap().turns()
        };
        let steps = [Status::open(5.0), Status::proved(9, 2.0), Status::open(1.0), Status::proved(11, 1.0)];
        assert_eq!(steps.map(&mut after), [None, Some(9), Some(9), Some(9)]);
        assert_eq!(after(Status::proved(0, 1.0)), Some(0));
        assert_eq!(table.get(Key { check: 2, ..key(1) }), None);
    }

    #[test]
    fn notes_go_in_alike_on_any_number_of_threads() {
        let list = |cost: u64| {
            let mut notes = Notes::default();
            (cost..cost + 100_000).for_each(|number| notes.put(key(number), Status::open(cost as f32), number as f32));
            notes.take()
        };
        let lists = [list(1), list(64)];
        let [alone, shared] = [1, 3].map(|threads| {
            let mut table = ProofTable::new(1).unwrap();
            table.take_in(&lists, Pool::of_workers("test", threads).threads());
            assert_eq!(table.get(key(100_000)), Some(Status::open(64.0)));
            table.entries().collect::<Vec<_>>()
        });
        assert!(alone == shared && alone.len() > 60_000);
    }

    #[test]
    fn growing_loses_nothing_and_a_full_table_keeps_what_was_dear() {
        let mut table = ProofTable::new(3).unwrap();
        (1..=2000).for_each(|number| table.put(key(number), Status::open(number as f32), 1e6));
        let before: Vec<_> = (1..=2000).map(|number| table.get(key(number))).collect();
        table.make_room(1 << 30);
        (2001..2_000_000).for_each(|number| table.put(key(number), Status::open(1.0), 10.0));
        assert!(before.iter().flatten().count() > 1990);
        assert!((1..=2000).map(|number| table.get(key(number))).eq(before));
        table.clear();
        assert_eq!(table.entries().count(), 0);
    }
}
