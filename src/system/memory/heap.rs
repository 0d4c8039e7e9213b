//! The hash tables' memory where nothing can be mapped.

use std::io;

use super::Bucket;

/// Zeroed buckets.
pub struct Buckets(Box<[Bucket]>);

impl Buckets {
    /// At least one megabyte.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let count = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Bucket>());
        bytemuck::try_zeroed_slice_box(count).map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }
}

impl std::ops::Deref for Buckets {
    type Target = [Bucket];

    #[inline(always)]
    fn deref(&self) -> &[Bucket] {
        &self.0
    }
}
