//! Arrays that begin on a cache line, so that no vector of a row straddles two.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

#[derive(PartialEq, Eq)]
pub struct Aligned<T>(Vec<CacheLine>, PhantomData<T>);

impl<T: Pod> Aligned<T> {
    /// The values must fill whole cache lines, as any even number of a network's rows does.
    pub fn new(values: &[T]) -> Self {
        debug_assert!(size_of_val(values).is_multiple_of(size_of::<CacheLine>()));
        Self(bytemuck::pod_collect_to_vec(values), PhantomData)
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
