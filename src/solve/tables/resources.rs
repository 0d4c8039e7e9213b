//! Checks for memory and disk space before a long job needs them.

use std::path::Path;

use super::error::Problem;
use crate::system::memory;

pub fn check_memory(needed: u64) -> Result<(), Problem> {
    check("memory", needed, memory::free().unwrap_or(u64::MAX))
}

pub fn check_disk(dir: &Path, needed: u64) -> Result<(), Problem> {
    #[cfg(not(target_family = "wasm"))]
    return check("disk space", needed, fs4::available_space(dir)?);
    #[cfg(target_family = "wasm")]
    Err(std::io::Error::other(format!("no disk has {} for {needed} bytes", dir.display())).into())
}

fn check(what: &'static str, needed: u64, free: u64) -> Result<(), Problem> {
    if needed <= free { Ok(()) } else { Err(Problem::Short { what, needed, free }) }
}
