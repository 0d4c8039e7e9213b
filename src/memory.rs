//! Large allocations.

use std::io;

use memmap2::MmapMut;

/// The bytes that this process could still have, or `None` where the system does not say. Systems promise more than
/// they have, and kill the process that takes them at their word.
pub fn free() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's own "free" leaves out the page cache, which gives way.
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory()).filter(|&free| free > 0).map(|free| free.min(container))
}

/// Zeroed memory for random access, on huge pages where those can be had.
pub fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    Ok(memory)
}
