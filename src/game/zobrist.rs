//! Random keys, fixed at compile time.

/// `N` rows of one key a square, from the SplitMix64 sequence that starts at `seed`.
pub const fn keys<const N: usize>(seed: u64) -> [[u64; 64]; N] {
    let mut table = [[0; 64]; N];
    let mut index = 0;
    while index < N * 64 {
        let mut key = seed.wrapping_add((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        table[index / 64][index % 64] = key ^ key >> 31;
        index += 1;
    }
    table
}
