//! The hash tables' memory.

use std::io;

use memmap2::MmapRaw;

use super::{Bucket, zeroed};

/// Zeroed buckets that threads share. They are mapped, so that they are aligned, cost nothing until they are used, and
/// can fail to allocate.
pub struct Buckets(MmapRaw);

impl Buckets {
    /// At least one megabyte.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self(zeroed(megabytes.max(1).saturating_mul(1 << 20))?.into()))
    }
}

impl std::ops::Deref for Buckets {
    type Target = [Bucket];

    #[inline(always)]
    #[allow(unsafe_code)]
    fn deref(&self) -> &[Bucket] {
        // SAFETY: the map is page-aligned, writable, zeroed at first and owned by `self`. Any bytes are a valid
        // `Bucket`, and they are only ever reached through its atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<Bucket>()) }
    }
}
