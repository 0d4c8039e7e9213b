//! Positions for tests.

use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::keys::KEYS;
use super::position::BoardCode;
use super::ruleset::Entry;
use super::{Family, Position, Ruleset, Square, Variant, fen, squares};
use crate::rules::variants::Catalog;
use crate::search::Score;

/// The rows of a vector file, without its header.
pub fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().skip(1).map(|line| line.split('\t').collect())
}

/// The built-in variants, and those of the vectors' files.
pub fn rulesets() -> impl Iterator<Item = Ruleset> + Clone {
    const FILES: [&str; 2] =
        [include_str!("../../tests/data/variants.toml"), include_str!("../../tests/data/keys.toml")];
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::parse(&FILES.concat()).unwrap());
    CATALOG.all()
}

pub fn ruleset(name: &str) -> Ruleset {
    Ruleset::named(name, rulesets()).unwrap()
}

pub fn position(variant: &str, fen: &str) -> Position {
    ruleset(variant).position(fen).unwrap()
}

const EXACT: [&str; 3] = [
    include_str!("../../tests/data/exact-neutron.tsv"),
    include_str!("../../tests/data/exact-coneutron.tsv"),
    include_str!("../../tests/data/exact-bobail.tsv"),
];

/// The rows of the exact vectors and the proofs that have a legal turn, with their true scores.
pub fn known_values() -> Vec<(Position, Score, Vec<&'static str>)> {
    let files = EXACT.into_iter().chain([include_str!("../../tests/data/proofs.tsv")]);
    let known = files.flat_map(rows).map(|row| {
        let turns = row[3].parse().unwrap();
        let truth = match row[2] {
            "win" => Score::Win(turns),
            "loss" => Score::Loss(turns),
            _ => Score::Centipawns(0),
        };
        (position(row[0], row[1]), truth, row.get(4).map_or(Vec::new(), |best| best.split(' ').collect()))
    });
    known.filter(|(position, ..)| position.outcome().is_none()).collect()
}

/// The same game of the Neutron family, without the code that is compiled for its board.
pub fn at_run_time(ruleset: Ruleset) -> Ruleset {
    let mut twin = Entry::new("twin", ruleset.base(), ruleset.0.rules);
    twin.code = BoardCode::RunTime;
    Ruleset(Box::leak(Box::new(twin)))
}

/// Seeded games of the Neutron family and of Neutreeko's, on boards of any size with holes anywhere.
pub fn random_rulesets(count: usize) -> Vec<Ruleset> {
    invented(count, 8, ["Pp.....", "PPpp..x", "PpHhCcNn........x", "CcCcPp......x"])
}

/// The same on tiny, crowded boards, where a player or the neutron is often shut in.
pub fn cramped_rulesets(count: usize) -> Vec<Ruleset> {
    invented(count, 5, ["Pp...xx", "PPpp...", "CCCcPpp.......x", "Cc....x"])
}

/// Each game draws its squares from one of the `kinds`, and one like Neutreeko from the first two.
fn invented(count: usize, longest_side: u8, kinds: [&str; 4]) -> Vec<Ruleset> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(13);
    let define = || {
        let [files, ranks] = [(); 2].map(|()| rng.random_range(3..=longest_side));
        let is_neutreeko = rng.random_bool(0.15);
        let (letters, neutron) =
            (kinds[rng.random_range(..if is_neutreeko { 2_usize } else { 4 })], rng.random_range(0..files));
        let mut cells: Vec<u8> = (0..64).map(|_| *letters.as_bytes().choose(&mut rng).unwrap()).collect();
        cells[usize::from(8 * rng.random_range(1..ranks - 1) + neutron)] = if is_neutreeko { b'.' } else { b'*' };
        let board = fen::board_field(files, ranks, |square| cells[square.index()].into());
        let state = ["w p", "b p", "w n", "b n"][rng.random_range(..if is_neutreeko { 2_usize } else { 4 })];
        let base = if is_neutreeko { Variant::Neutreeko } else { Variant::Neutron };
        let mut switches = base.rules().switches;
        for key in KEYS.iter().filter(|key| key.families.contains(&base.rules().family)) {
            (key.set)(&mut switches, rng.random_range(..=key.words.len()) % key.words.len());
        }
        Ruleset::define("random", base, &format!("{board} {state}"), switches).ok()
    };
    std::iter::repeat_with(define).flatten().take(count).collect()
}

/// The legal moves that begin with `prefix`, sorted and joined by spaces.
pub fn moves_from(position: &Position, prefix: &str) -> String {
    let mut moves: Vec<String> = position.legal_moves().iter().map(ToString::to_string).collect();
    moves.retain(|text| text.starts_with(prefix));
    moves.sort();
    moves.join(" ")
}

pub fn after(position: &Position, moves: &str) -> Position {
    moves.split(' ').fold(*position, |position, text| position.play(position.parse_move(text).unwrap()))
}

/// Seeded positions: short random games from the start and from scattered set-ups, some with few pieces.
pub fn random_positions(variant: impl Into<Ruleset>, count: usize) -> Vec<Position> {
    let variant = variant.into();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(variant.base() as u64);
    let mut positions = Vec::new();
    while positions.len() < count {
        let (mut next, length) =
            if rng.random_bool(0.1) { (Some(variant.start()), 60) } else { (scattered(variant, &mut rng), 4) };
        for _ in 0..length {
            let Some(position) = next else { break };
            positions.push(position);
            next = position.legal_moves().choose(&mut rng).map(|&turn| position.play(turn));
        }
    }
    positions.truncate(count);
    positions
}

fn scattered(variant: Ruleset, rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
    let (start, terrain) = (variant.start(), variant.terrain());
    let squares: Vec<Square> = squares(terrain.squares).collect();
    let kept = *[1.0, 1.0, 0.6, 0.2].choose(rng)?;
    let mut letters: Vec<char> = (squares.iter())
        .map(|&at| start.piece_at(at).filter(|_| at == start.neutral() || rng.random_bool(kept)).unwrap_or(fen::EMPTY))
        .collect();
    letters.shuffle(rng);
    let board = fen::board_field(terrain.files, terrain.ranks, |square| {
        squares.iter().position(|&at| at == square).map_or(fen::MISSING, |index| letters[index])
    });
    let state = match variant.family() {
        Family::Neutron => ["n", "n", "p"].choose(rng)?,
        Family::Neutreeko => "p",
        Family::NeutralKing => "- -",
    };
    variant.position(&format!("{board} {} {state}", ["w", "b"].choose(rng)?)).ok()
}
