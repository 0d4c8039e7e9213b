//! Large allocations.

#[cfg_attr(target_family = "wasm", path = "heap.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "mapped.rs")]
mod buckets;
#[cfg(target_os = "linux")]
mod quota;

use std::io;
use std::sync::atomic::AtomicU64;

pub use buckets::Buckets;
use memmap2::MmapMut;

/// The bytes that this process could still have, or `None` where the system does not say. Systems promise more than
/// they have, and kill the process that takes them at their word.
pub fn free() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // Zero stands for unknown, as where /proc is not mounted.
    let free = Some(system.available_memory()).filter(|&free| free > 0);
    #[cfg(target_os = "linux")]
    let free = free.into_iter().chain(quota::left()).min();
    free
}

/// Zeroed memory for random access, on huge pages where those can be had.
pub fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    Ok(memory)
}

/// One cache line of a hash table: four slots of two words.
pub type Bucket = [[AtomicU64; 2]; 4];

/// A hash's place among `count` buckets. It is remixed because mirror-canonical hashes lean towards low values.
#[inline(always)]
pub fn bucket_index(hash: u64, count: usize) -> usize {
    ((u128::from(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * count as u128) >> 64) as usize
}
