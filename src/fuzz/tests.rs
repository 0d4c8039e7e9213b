//! Each property on its seeds, and on seeds with parts replaced.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Numbers at the edges of their types, punctuation that means something to some parser, and awkward characters.
const WORDS: &str = r#"0|-1|255|256|65536|2147483648|4294967295|9223372036854775807|18446744073709551616|1e999|NaN|[{}()\[\]"\\;,/$#=* \t\r\n\x00-]|\.\.\.|[é½…\u{feff}\u{a0}\u{1f3b2}]|[a-h][1-8]"#;

fn check(name: &str, cases: u32, property: fn(&[u8])) {
    let folder = fs::read_dir(format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut seeds: Vec<_> = folder.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    seeds.sort();
    seeds.iter().for_each(|seed| property(seed));

    let part = prop_oneof![vec(any::<u8>(), 0..3), WORDS.prop_map(String::into_bytes)];
    let inputs = (select(seeds), vec((any::<Index>(), 0..3_usize, part), 1..4)).prop_map(|(mut bytes, edits)| {
        for (at, length, part) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + length), part);
        }
        bytes
    });
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&inputs, |bytes| {
        property(&bytes);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

macro_rules! properties {
    ($($name:ident: $cases:literal,)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), $cases, super::$name);
        }
    )*};
}

properties! {
    checkpoint: 300,
    data: 1000,
    epd: 1000,
    fen: 5000,
    general: 50,
    general_table: 150,
    network: 300,
    proof: 500,
    protocol: 500,
    records: 3000,
    replies: 5000,
    run_record: 500,
    settings: 5000,
    stock: 300,
    table: 200,
    turns: 2000,
    variants: 1000,
}
