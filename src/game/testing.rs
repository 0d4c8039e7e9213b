//! Positions for tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Position, Square, Variant, fen};

/// The rows of a vector file, without its header.
pub fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().skip(1).map(|line| line.split('\t').collect())
}

pub fn position(variant: &str, fen: &str) -> Position {
    Position::from_fen(variant.parse().unwrap(), fen).unwrap()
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
pub fn random_positions(variant: Variant, count: usize) -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(variant as u64);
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

fn scattered(variant: Variant, rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
    let (start, size) = (variant.start(), variant.size());
    let is_corner = |square: &Square| [square.file(), square.rank()].iter().all(|&line| line % (size - 1) == 0);
    let mut squares: Vec<Square> = (0..size * size).map(|index| Square::new(index % size, index / size)).collect();
    squares.retain(|square| variant != Variant::Neutron45 || !is_corner(square));

    let kept = *[1.0, 1.0, 0.6, 0.2].choose(rng)?;
    let mut letters: Vec<char> = (squares.iter())
        .map(|&at| start.piece_at(at).filter(|_| at == start.neutral() || rng.random_bool(kept)).unwrap_or(fen::EMPTY))
        .collect();
    letters.shuffle(rng);
    let board = fen::board_field(size, |square| {
        squares.iter().position(|&at| at == square).map_or(fen::MISSING, |index| letters[index])
    });
    let state = if size == 8 { "- -" } else { ["n", "n", "p"].choose(rng)? };
    Position::from_fen(variant, &format!("{board} {} {state}", ["w", "b"].choose(rng)?)).ok()
}
