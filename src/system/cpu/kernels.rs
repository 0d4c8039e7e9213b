//! The networks' inner loops. The compiler vectorises them at half width or not at all, so each instruction set
//! has its own.

use super::Portable;

/// What 1.0 is in every weight and activation.
pub const ONE: i16 = 64;
/// The neurons in the widest vector.
pub const BLOCK: usize = 32;

/// The slices have one length, a multiple of [`BLOCK`]. Sums wrap, so that every instruction set agrees on any input.
pub trait Kernels: Copy {
    /// Adds the weights to the sums, or with a `sign` of -1 subtracts them.
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16);

    /// The total of each sum, clipped to 0…[`ONE`] and squared, times its weight. `change` holds weights to take from
    /// the sums first, and weights to add.
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32;
}

impl Kernels for Portable {
    /// Not `always`, because its arguments must tell the compiler that the slices do not overlap.
    #[inline]
    fn accumulate(self, sums: &mut [i16], weights: &[i8], sign: i16) {
        sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum = sum.wrapping_add(sign * i16::from(weight)));
    }

    #[inline(always)]
    fn activate(self, sums: &[i16], change: Option<[&[i8]; 2]>, weights: &[i16]) -> i32 {
        let mut total = 0_i32;
        for (at, (sum, &weight)) in sums.iter().zip(weights).enumerate() {
            let change = change.map_or(0, |[off, on]| i16::from(on[at]) - i16::from(off[at]));
            let active = sum.wrapping_add(change).clamp(0, ONE);
            // In this order the first product is within 16 bits.
            total = total.wrapping_add(i32::from(active.wrapping_mul(weight)) * i32::from(active));
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::system::cpu::{Widest, with_widest};

    fn assert_agrees_even_where_sums_wrap(cpu: impl Kernels) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for shift in (0..10).cycle().take(500) {
            let mut sums: [i16; 96] = std::array::from_fn(|_| rng.random::<i16>() >> shift);
            let weights: [i16; 96] = std::array::from_fn(|_| rng.random::<i16>() >> shift);
            let [off, on]: [[i8; 96]; 2] = std::array::from_fn(|_| std::array::from_fn(|_| rng.random()));
            let expected = Portable.activate(&sums, Some([&off, &on]), &weights);
            assert_eq!(cpu.activate(&sums, Some([&off, &on]), &weights), expected);
            cpu.accumulate(&mut sums, &off, -1);
            cpu.accumulate(&mut sums, &on, 1);
            assert_eq!(cpu.activate(&sums, None, &weights), expected);
        }
    }

    #[test]
    fn every_instruction_set_of_this_processor_agrees() {
        for widest in Widest::all() {
            with_widest!(widest, cpu => assert_agrees_even_where_sums_wrap(cpu));
        }
    }
}
