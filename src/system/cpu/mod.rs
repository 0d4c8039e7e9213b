//! Run-time choice of instruction set, so that a plain build is as fast as a native one.
//!
//! Hot code is generic over [`Cpu`] and wraps its body in [`Cpu::run`]. Whatever is inlined into that body is
//! compiled once for each instruction set, from the same source, so all copies give the same results. Only the
//! [`Kernels`] are written for each.
//!
//! The search is large and has two copies, chosen by `with_cpu!`. Small loops over vectors have one for every
//! instruction set, chosen by `with_widest!`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernels;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use kernels::{BLOCK, Kernels, ONE};
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128;

/// An instruction set that this processor is known to have.
pub trait Cpu: Copy + Send + Sync {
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

/// The instruction set with the widest vectors.
#[derive(Clone, Copy)]
pub enum Widest {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Widest {
    /// All that this processor has, the narrowest first.
    fn all() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Self::Neon(neon::Neon)),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128),
        ]
        .into_iter()
        .flatten()
    }

    pub fn detect() -> Self {
        static WIDEST: LazyLock<Widest> = LazyLock::new(|| {
            Widest::all().last().filter(|_| std::env::var_os("NEUTRON_PORTABLE").is_none()).unwrap_or(Widest::Portable)
        });
        *WIDEST
    }

    #[cfg(target_arch = "x86_64")]
    pub fn avx2(self) -> Option<Avx2> {
        if matches!(self, Self::Portable) { None } else { Avx2::detect() }
    }
}

/// Evaluates `$body` with `$cpu` bound to the best [`Cpu`] for a search. A debug build has only the portable copy,
/// which halves the time to compile it.
macro_rules! with_cpu {
    ($cpu:ident => $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if !cfg!(debug_assertions)
                && let Some($cpu) = $crate::system::cpu::Widest::detect().avx2()
            {
                break 'chosen $body;
            }
            let $cpu = $crate::system::cpu::Portable;
            break 'chosen $body;
        }
    };
}
pub(crate) use with_cpu;

/// Evaluates `$body` with `$cpu` bound to the [`Cpu`] inside a [`Widest`].
macro_rules! with_widest {
    ($widest:expr, $cpu:ident => $body:expr) => {
        match $widest {
            #[cfg(not(target_feature = "simd128"))]
            $crate::system::cpu::Widest::Portable => {
                let $cpu = $crate::system::cpu::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::system::cpu::Widest::Avx2($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::system::cpu::Widest::Avx512($cpu) => $body,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::system::cpu::Widest::Neon($cpu) => $body,
            #[cfg(target_feature = "simd128")]
            $crate::system::cpu::Widest::Portable | $crate::system::cpu::Widest::Simd128 => {
                // A page must download every copy, and this build runs nowhere without the vectors.
                let $cpu = $crate::system::cpu::Simd128;
                $body
            }
        }
    };
}
pub(crate) use with_widest;

/// Runs plain loops with the widest vectors. Mark the closure `#[inline(always)]`.
pub fn vectorised<T>(body: impl FnOnce() -> T) -> T {
    with_widest!(Widest::detect(), cpu => cpu.run(body))
}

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
