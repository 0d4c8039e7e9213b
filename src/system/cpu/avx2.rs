//! x86-64 with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Cpu, Kernels, ONE};

/// POPCNT, LZCNT, BMI1, BMI2 and AVX2. Only [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        use std::arch::is_x86_feature_detected as has;
        let present = has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2") && has!("avx2");
        present.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn run<T>(self, body: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn enabled<T>(body: impl FnOnce() -> T) -> T {
            body()
        }
        // SAFETY: `self` exists only where `detect` has found every one of these features.
        unsafe { enabled(body) }
    }
}

impl Kernels for Avx2 {
    #[inline(always)]
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16) {
        for (sums, &weights) in sums.as_chunks_mut::<16>().0.iter_mut().zip(weights.as_chunks::<16>().0) {
            // SAFETY: `self` exists only where AVX2 does, and nothing here takes a pointer.
            *sums = cast(unsafe {
                let signed = _mm256_sign_epi16(_mm256_cvtepi8_epi16(cast(weights)), _mm256_set1_epi16(sign));
                _mm256_add_epi16(cast(*sums), signed)
            });
        }
    }

    #[inline(always)]
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32 {
        // SAFETY: as above.
        let totals: [i32; 8] = cast(unsafe {
            let mut totals = _mm256_setzero_si256();
            for (at, (&sums, &weights)) in sums.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0).enumerate()
            {
                let mut sums = cast(sums);
                if let Some([off, on]) = change {
                    sums = _mm256_sub_epi16(sums, _mm256_cvtepi8_epi16(cast(off.as_chunks::<16>().0[at])));
                    sums = _mm256_add_epi16(sums, _mm256_cvtepi8_epi16(cast(on.as_chunks::<16>().0[at])));
                }
                let active = _mm256_min_epi16(_mm256_max_epi16(sums, _mm256_setzero_si256()), _mm256_set1_epi16(ONE));
                totals = _mm256_add_epi32(totals, _mm256_madd_epi16(_mm256_mullo_epi16(active, cast(weights)), active));
            }
            totals
        });
        totals.into_iter().fold(0, i32::wrapping_add)
    }
}
