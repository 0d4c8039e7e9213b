//! Checks for memory and disk space before a long job needs them.

use std::path::Path;

use sysinfo::System;

use super::error::Problem;

pub fn check_memory(needed: u64) -> Result<(), Problem> {
    let mut system = System::new();
    system.refresh_memory();
    // A container's own "free" leaves out the page cache, which gives way.
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    check("memory", needed, system.available_memory().min(container))
}

pub fn check_disk(dir: &Path, needed: u64) -> Result<(), Problem> {
    check("disk space", needed, fs4::available_space(dir)?)
}

fn check(what: &'static str, needed: u64, free: u64) -> Result<(), Problem> {
    if needed <= free { Ok(()) } else { Err(Problem::Short { what, needed, free }) }
}
