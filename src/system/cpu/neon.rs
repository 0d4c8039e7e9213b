//! 64-bit Arm.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Cpu, Kernels, ONE};

/// NEON, which the module is compiled only with.
#[derive(Clone, Copy)]
pub struct Neon;

impl Cpu for Neon {
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        body()
    }
}

impl Kernels for Neon {
    #[inline(always)]
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16) {
        for (sums, &weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0) {
            // SAFETY: the build's target has NEON, and nothing here takes a pointer.
            *sums = cast(unsafe { vmlal_s8(cast(*sums), cast(weights), vdup_n_s8(sign as i8)) });
        }
    }

    #[inline(always)]
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32 {
        // SAFETY: as above.
        unsafe {
            let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
            for (at, (&sums, &weights)) in sums.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0).enumerate() {
                let mut sums = cast(sums);
                if let Some([off, on]) = change {
                    sums = vaddq_s16(sums, vsubl_s8(cast(on.as_chunks::<8>().0[at]), cast(off.as_chunks::<8>().0[at])));
                }
                let active = vminq_s16(vmaxq_s16(sums, vdupq_n_s16(0)), vdupq_n_s16(ONE));
                let weighted = vmulq_s16(active, cast(weights));
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(active));
                high = vmlal_high_s16(high, weighted, active);
            }
            vaddvq_s32(vaddq_s32(low, high))
        }
    }
}
