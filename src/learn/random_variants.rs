//! Games made up at random, for the general evaluation to learn from.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Rng;
use crate::rules::variants::parse_definition;
use crate::rules::{EMPTY, MISSING, Ruleset, Square, board_field};

/// A playable variant of the Neutron or Neutreeko families. The usual rules are the likeliest.
pub fn random_variant(rng: &mut Rng) -> Ruleset {
    loop {
        if let Ok(ruleset) = parse_definition("random", &definition(rng)) {
            return ruleset;
        }
    }
}

fn definition(rng: &mut Rng) -> String {
    let mut board = Board::new(rng);
    let pawn = pick(rng, &[("slides", 8), ("steps", 1), ("ranges", 1)]);
    let landing = pick(rng, &[("anywhere", 4), ("restricted", 1), ("double-restricted", 1)]);
    let common = format!("pawn = '{pawn}', landing = '{landing}'");
    if rng.random_bool(0.1) {
        for _ in 0..pick(rng, &[(3, 3), (4, 1)]) {
            board.place_anywhere(['P', 'p'], rng);
        }
        return format!("{{ base = 'neutreeko', start = '{} w p', {common} }}", board.field());
    }

    board.place(board.files / 2, board.ranks / 2, ['*'; 2]);
    let (has_fairies, density) = (rng.random_bool(0.35), pick(rng, &[(1.0, 3), (0.7, 1)]));
    let second_rank = if board.ranks > 5 && rng.random_bool(0.25) { 0.5 } else { 0.0 };
    for (file, rank) in (0..board.files).flat_map(|file| [(file, 0), (file, 1)]) {
        let kind = if has_fairies { pick(rng, &[('P', 5), ('H', 2), ('N', 2), ('C', 1)]) } else { 'P' };
        if rng.random_bool(if rank == 0 { density } else { second_rank }) {
            board.place(file, rank, [kind, kind.to_ascii_lowercase()]);
        }
    }
    let neutron = pick(rng, &[("slides", 3), ("steps", 1)]);
    let lines = pick(rng, &[("all", 10), ("orthogonal", 1), ("diagonal", 1)]);
    let goal = pick(rng, &[("home", 3), ("far", 1)]);
    let start = board.field();
    format!("{{ start = '{start} w p', neutron = '{neutron}', neutron-lines = '{lines}', goal = '{goal}', {common} }}")
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[(T, u32)]) -> T {
    choices.choose_weighted(rng, |choice| choice.1).expect("the weights are positive").0
}

struct Board {
    files: u8,
    ranks: u8,
    letters: [char; 64],
}

impl Board {
    /// An empty one, which may have holes.
    fn new(rng: &mut Rng) -> Self {
        let files = pick(rng, &[(3, 1), (4, 2), (5, 5), (6, 5), (7, 6), (8, 4)]);
        let ranks = pick(rng, &[(4, 1), (5, 5), (6, 5), (7, 7), (8, 4)]);
        let mut board = Self { files, ranks, letters: [EMPTY; 64] };
        if files > 4 && rng.random_bool(0.15) {
            [0, files - 1].into_iter().for_each(|file| board.place(file, 0, [MISSING; 2]));
        }
        for _ in 0..pick(rng, &[(0, 7), (1, 2), (2, 1)]) {
            let (file, rank) = (rng.random_range(0..files), rng.random_range(1..ranks - 1));
            board.place(file, rank, [MISSING; 2]);
            if rng.random_bool(0.7) {
                board.place(files - 1 - file, rank, [MISSING; 2]);
            }
        }
        board
    }

    /// Fills a square and the one across the board from it, where they are empty. There is only one neutron.
    fn place(&mut self, file: u8, rank: u8, letters: [char; 2]) {
        for (rank, letter) in [rank, self.ranks - 1 - rank].into_iter().zip(letters) {
            let index = Square::new(file, rank).index();
            if self.letters[index] == EMPTY && !(letter == '*' && self.letters.contains(&'*')) {
                self.letters[index] = letter;
            }
        }
    }

    fn place_anywhere(&mut self, letters: [char; 2], rng: &mut Rng) {
        for letter in letters {
            let squares = (0..self.ranks).flat_map(|rank| (0..self.files).map(move |file| Square::new(file, rank)));
            let empty: Vec<_> = squares.filter(|square| self.letters[square.index()] == EMPTY).collect();
            empty.choose(rng).into_iter().for_each(|square| self.letters[square.index()] = letter);
        }
    }

    fn field(&self) -> String {
        board_field(self.files, self.ranks, |square| self.letters[square.index()])
    }
}
