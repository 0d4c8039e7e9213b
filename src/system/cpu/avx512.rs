//! x86-64 with AVX-512.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::{Cpu, Kernels, ONE};

/// AVX-512 F, BW and VL, beside all of [`Avx2`]. Only [`Avx512::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        use std::arch::is_x86_feature_detected as has;
        Avx2::detect().filter(|_| has!("avx512f") && has!("avx512bw") && has!("avx512vl")).map(|_| Self(()))
    }
}

impl Cpu for Avx512 {
    #[inline(always)]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2,avx512f,avx512bw,avx512vl")]
        fn enabled<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: `self` exists only where `detect` has found every one of these features.
        unsafe { enabled(body) }
    }
}

impl Kernels for Avx512 {
    #[inline(always)]
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16) {
        for (sums, &weights) in sums.as_chunks_mut::<32>().0.iter_mut().zip(weights.as_chunks::<32>().0) {
            // SAFETY: `self` exists only where AVX-512 does, and nothing here takes a pointer.
            *sums = cast(unsafe {
                let signed = _mm512_mullo_epi16(_mm512_cvtepi8_epi16(cast(weights)), _mm512_set1_epi16(sign));
                _mm512_add_epi16(cast(*sums), signed)
            });
        }
    }

    #[inline(always)]
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32 {
        // SAFETY: as above.
        unsafe {
            let mut totals = _mm512_setzero_si512();
            for (at, (&sums, &weights)) in sums.as_chunks::<32>().0.iter().zip(weights.as_chunks::<32>().0).enumerate()
            {
                let mut sums = cast(sums);
                if let Some([off, on]) = change {
                    sums = _mm512_sub_epi16(sums, _mm512_cvtepi8_epi16(cast(off.as_chunks::<32>().0[at])));
                    sums = _mm512_add_epi16(sums, _mm512_cvtepi8_epi16(cast(on.as_chunks::<32>().0[at])));
                }
                let active = _mm512_min_epi16(_mm512_max_epi16(sums, _mm512_setzero_si512()), _mm512_set1_epi16(ONE));
                totals = _mm512_add_epi32(totals, _mm512_madd_epi16(_mm512_mullo_epi16(active, cast(weights)), active));
            }
            _mm512_reduce_add_epi32(totals)
        }
    }
}
