//! Run-time choice of instruction set, so that a plain build is as fast as a native one.
//!
//! Hot code is generic over [`Cpu`] and wraps its body in [`Cpu::run`]. Whatever is inlined into that body is
//! compiled once for each instruction set, from the same source, so both copies give the same results. Only the
//! [`Kernels`] are written for each.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "x86_64", any(target_feature = "avx512bw", test)))]
mod avx512;
mod kernels;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;

#[cfg(all(target_arch = "x86_64", not(target_feature = "avx512bw")))]
pub use avx2::Avx2 as Fastest;
#[cfg(all(target_arch = "x86_64", target_feature = "avx512bw"))]
pub use avx512::Avx512 as Fastest;
pub use kernels::{Kernels, ONE};
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub use neon::Neon as Fastest;

/// An instruction set that this processor is known to have.
pub trait Cpu: Kernels + Send + Sync {
    /// Calls `body`, compiled for this instruction set. Mark the closure `#[inline(always)]`.
    fn run<T>(self, body: impl FnOnce() -> T) -> T;
}

/// What every processor of the build's target has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

#[allow(dead_code, reason = "some targets have only the portable code")]
fn is_portable_forced() -> bool {
    std::env::var_os("NEUTRON_PORTABLE").is_some()
}

/// Evaluates `$body` with `$cpu` bound to the best [`Cpu`] of this machine. A debug build has only the portable copy,
/// which halves the time to compile it.
macro_rules! with_cpu {
    ($cpu:ident => $body:expr) => {
        'chosen: {
            #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
            if !cfg!(debug_assertions)
                && let Some($cpu) = $crate::system::cpu::Fastest::detect()
            {
                break 'chosen $body;
            }
            let $cpu = $crate::system::cpu::Portable;
            break 'chosen $body;
        }
    };
}
pub(crate) use with_cpu;

/// Asks for the cache line of `item` ahead of its use.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes anything the program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
}
