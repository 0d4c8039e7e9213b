//! WebAssembly with its 128-bit vectors.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Cpu, Kernels, ONE};

/// The `simd128` feature, which the module is compiled only with.
#[derive(Clone, Copy)]
pub struct Simd128;

impl Cpu for Simd128 {
    #[inline(always)]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

#[inline(always)]
fn widened(weights: [i8; 8]) -> v128 {
    i16x8_extend_low_i8x16(u64x2(cast(weights), 0))
}

impl Kernels for Simd128 {
    #[inline(always)]
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16) {
        for (sums, &weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks().0) {
            *sums = cast(i16x8_add(cast(*sums), i16x8_mul(widened(weights), i16x8_splat(sign))));
        }
    }

    #[inline(always)]
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32 {
        let mut totals = i32x4_splat(0);
        for (at, (&sums, &weights)) in sums.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0).enumerate() {
            let mut sums = cast(sums);
            if let Some([off, on]) = change {
                sums = i16x8_add(i16x8_sub(sums, widened(off.as_chunks().0[at])), widened(on.as_chunks().0[at]));
            }
            let active = i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(ONE));
            totals = i32x4_add(totals, i32x4_dot_i16x8(i16x8_mul(active, cast(weights)), active));
        }
        cast::<_, [i32; 4]>(totals).into_iter().fold(0, i32::wrapping_add)
    }
}
