//! The transposition table, shared by all threads without locks.
//!
//! A slot is two atomic words: the data, and the whole hash XORed with it. A slot torn by two writers then matches
//! no hash, and a false match needs all 64 bits to collide, which is what lets mate scores count as proofs.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;

use crate::game::Step;

/// What an entry's score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing: the entry is there for its step.
    None,
    AtLeast,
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

impl Entry {
    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        let [score, depth] = [self.score, self.depth].map(|field| u64::from(field as u16));
        u64::from(self.step.0) | score << 16 | depth << 32 | (self.bound as u64) << 48 | u64::from(age) << 56
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        let field = |shift: u32| i32::from((data >> shift) as i16);
        let bound = [Bound::None, Bound::AtLeast, Bound::AtMost, Bound::Exact][(data >> 48 & 3) as usize];
        Self { step: Step(data as u16), score: field(16), depth: field(32), bound }
    }
}

fn age_of(data: u64) -> u8 {
    (data >> 56) as u8
}

#[repr(C)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

#[repr(C, align(64))]
struct Bucket([Slot; 4]);

const _: () = assert!(size_of::<Bucket>() == 64, "a bucket is one cache line");

pub struct Table {
    /// Mapped, so that it is aligned, costs nothing until it is used, and can fail to allocate.
    memory: memmap2::MmapRaw,
    /// Counts searches, so that old entries give way. It is 0 only while the table is empty.
    age: u8,
}

impl Table {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let memory = MmapMut::map_anon(megabytes.max(1).saturating_mul(1 << 20))?;
        // Only a hint: without huge pages the table is slower, but works.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { memory: memory.into(), age: 0 })
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the map is page-aligned, writable, zeroed at first and owned by `self`. Any bytes are a valid
        // `Bucket`, and they are only ever reached through its atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }

    /// The hash is remixed because mirror-canonical hashes lean towards low values.
    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket {
        let buckets = self.buckets();
        let mixed = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &buckets[((u128::from(mixed) * buckets.len() as u128) >> 64) as usize]
    }

    pub fn clear(&mut self) {
        if self.age != 0 {
            for slot in self.buckets().iter().flat_map(|bucket| &bucket.0) {
                slot.check.store(0, Relaxed);
                slot.data.store(0, Relaxed);
            }
        }
        self.age = 0;
    }

    pub fn begin_search(&mut self) {
        self.age = self.age % u8::MAX + 1;
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        crate::cpu::prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        self.bucket(hash).0.iter().find_map(|slot| {
            let data = slot.data.load(Relaxed);
            (slot.check.load(Relaxed) ^ data == hash).then(|| Entry::unpack(data))
        })
    }

    /// Replaces the position's own entry, or else the shallowest, old entries counting as shallower.
    #[inline(always)]
    pub fn store(&self, hash: u64, entry: Entry) {
        let slots = &self.bucket(hash).0;
        let (mut victim, mut least) = (&slots[0], i32::MAX);
        for slot in slots {
            let data = slot.data.load(Relaxed);
            if slot.check.load(Relaxed) ^ data == hash {
                victim = slot;
                break;
            }
            let worth = Entry::unpack(data).depth - 2 * i32::from(self.age.wrapping_sub(age_of(data)));
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        let data = entry.pack(self.age);
        victim.check.store(hash ^ data, Relaxed);
        victim.data.store(data, Relaxed);
    }

    /// How many of a thousand slots this search has written.
    pub fn permille_full(&self) -> u32 {
        let sample = self.buckets().iter().flat_map(|bucket| &bucket.0).take(1000);
        sample.filter(|slot| age_of(slot.data.load(Relaxed)) == self.age).count() as u32
    }
}
