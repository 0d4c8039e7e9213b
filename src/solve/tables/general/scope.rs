//! Which positions one table holds, and what it takes to solve them.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::numbering::{SetRanking, arrangements};
use super::solver::BATCH;
use super::ways::{self, Way};
use super::{LANES, ones};
use crate::rules::neutron::Kind;
use crate::rules::{Color, EMPTY, Family, MISSING, Position, RawPosition, Ruleset, board_field, cased};
use crate::solve::tables::mask::Mask;

/// No machine holds a game with more armies a side, or more bytes.
const MAX_ARMIES: f64 = (1 << 24) as f64;
const MAX_BYTES: f64 = 1e15;

/// All the positions with one board, one set of rules and the same pieces. Nothing is captured, so no game leaves them.
#[derive(Clone, Copy)]
pub struct Scope {
    pub ruleset: Ruleset,
    /// Each player's pieces, by [`Kind`].
    counts: [[u32; 4]; 2],
    /// How to turn the board so that Black's game is White's, if it is.
    symmetry: Option<Symmetry>,
}

#[derive(Clone, Copy)]
enum Symmetry {
    Flip,
    HalfTurn,
}

impl Scope {
    /// `None` in Neutral King Chess.
    pub fn of(position: &Position) -> Option<Self> {
        let (ruleset, counts) = (position.ruleset(), counts(&position.raw()?));
        let squares = ruleset.terrain().squares;
        let turned = [Symmetry::Flip, Symmetry::HalfTurn].map(|it| Self { ruleset, counts, symmetry: Some(it) });
        let alike = turned.into_iter().find(|scope| counts[0] == counts[1] && scope.turn(squares) == squares);
        alike.or(Some(Self { ruleset, counts, symmetry: None }))
    }

    pub fn covers(&self, position: &Position) -> bool {
        let game = |ruleset: Ruleset| {
            (ruleset.family(), ruleset.switches(), ruleset.files(), ruleset.ranks(), ruleset.terrain().squares)
        };
        game(position.ruleset()) == game(self.ruleset) && position.raw().is_some_and(|raw| counts(&raw) == self.counts)
    }

    /// A file name that every variant with this scope shares, whatever its name and its start.
    pub fn file_stem(&self) -> String {
        let (files, ranks) = (self.ruleset.files(), self.ruleset.ranks());
        let board = board_field(files, ranks, |square| if self.ruleset.has_square(square) { EMPTY } else { MISSING });
        let letters = [Color::White, Color::Black].into_iter().flat_map(|owner| {
            let of_kind = move |kind: Kind| (0..self.count(owner, kind)).map(move |_| cased(kind.letter(), owner));
            Kind::ALL.into_iter().flat_map(of_kind)
        });
        let hash = Sha256::digest(self.ruleset.identity_with(&format!("{board} {}", String::from_iter(letters))));
        format!("{files}x{ranks}-{:016x}", u64::from_be_bytes(*hash.first_chunk().expect("a hash has 32 bytes")))
    }

    /// The players whose positions are solved.
    pub fn movers(&self) -> &'static [Color] {
        if self.symmetry.is_some() { &[Color::White] } else { &[Color::White, Color::Black] }
    }

    /// The squares as the other player's part of the table has them.
    #[inline(always)]
    pub fn turn(&self, set: u64) -> u64 {
        let (files, ranks) = (self.ruleset.files(), self.ruleset.ranks());
        let flipped = set.swap_bytes() >> (64 - 8 * ranks);
        match self.symmetry {
            None => set,
            Some(Symmetry::Flip) => flipped,
            Some(Symmetry::HalfTurn) => flipped.reverse_bits().swap_bytes() >> (8 - files),
        }
    }

    pub fn has_neutron(&self) -> bool {
        self.ruleset.family() == Family::Neutron
    }

    pub fn squares(&self) -> u64 {
        self.ruleset.terrain().squares
    }

    pub fn count(&self, owner: Color, kind: Kind) -> u32 {
        self.counts[owner as usize][kind as usize]
    }

    pub fn numbering(&self, owner: Color) -> SetRanking {
        SetRanking { squares: self.squares(), counts: self.counts[owner as usize] }
    }

    /// The rank on which a player starts.
    pub fn home(&self, owner: Color) -> u64 {
        self.squares() & if owner == Color::White { 0xff } else { 0xff << (8 * (self.ruleset.ranks() - 1)) }
    }

    /// The rank on which a player wants the neutron.
    pub fn goal(&self, owner: Color) -> u64 {
        self.home(if self.ruleset.has_far_goal() { !owner } else { owner })
    }

    /// Each slot's square, as a set. Without a neutron the one slot has none.
    pub fn slots(&self) -> Vec<u64> {
        let middle = self.squares() & !self.home(Color::White) & !self.home(Color::Black);
        if self.has_neutron() { ones(middle).map(|square| 1 << square).collect() } else { vec![0] }
    }

    /// For each of the neutron's ways from a slot to a player's goal, the squares that must be empty.
    pub fn paths_to_goal(&self, owner: Color, slot: u64) -> Vec<u64> {
        let wins = |way: &Way| way.to & self.goal(owner) != 0;
        ways::of_neutron(self, slot).into_iter().filter(wins).map(|way| way.empty).collect()
    }

    /// `None` if it is beyond any machine.
    pub fn size(&self) -> Option<Size> {
        let (squares, slots) = (self.squares().count_ones(), self.slots());
        let armies = self.counts.map(|counts| arrangements(squares, &counts));
        if armies.iter().any(|&count| count > MAX_ARMIES) {
            return None;
        }
        let leaving_empty = |set: u64| arrangements(squares - set.count_ones(), self.counts.as_flattened());
        let groups = |armies: f64| (armies / LANES as f64).ceil();
        let row = (slots.len() * size_of::<Mask>() + 12) as f64;

        let (mut positions, mut stored, mut rows, mut lists, mut batch, mut work) = (0.0, 0.0, 0.0, 0.0, 0.0_f64, 0.0);
        for &mover in self.movers() {
            for &slot in &slots {
                positions += leaving_empty(slot);
                // Those with no open path to the goal, by inclusion and exclusion.
                let paths = self.paths_to_goal(mover, slot);
                for open in 0..1_u64 << paths.len() {
                    let count = leaving_empty(ones(open).fold(slot, |empty, path| empty | paths[path]));
                    stored += if open.count_ones() % 2 == 0 { count } else { -count };
                }
            }
            let (own, other) = (armies[mover as usize], armies[!mover as usize]);
            let moves_of = |kind: Kind| {
                let ways = ones(self.squares()).map(|from| ways::of_piece(self, mover, kind, 1 << from).len() as f64);
                f64::from(self.count(mover, kind)) * ways.sum::<f64>() / f64::from(squares)
            };
            let (moves, shoves) = (Kind::ALL.map(moves_of).iter().sum::<f64>(), moves_of(Kind::Castle));
            let own_rows = own * groups(other);
            rows += own_rows;
            lists += own * (8.0 * moves + 24.0) + other * if shoves > 0.0 { 300.0 } else { 40.0 };
            batch = batch.max(if shoves > 0.0 { own_rows } else { own_rows.min(own.max((BATCH * LANES) as f64)) });
            work += own_rows * (moves + 8.0 * shoves) * (slots.len() + 5) as f64;
        }
        // A pass's losses are listed until the next has used them.
        let memory = 1.4 * stored + (2.0 * rows + batch) * row + lists;
        (memory < MAX_BYTES).then_some(Size {
            positions: positions as u64,
            memory: memory as u64,
            disk: (stored + 12.0 * rows) as u64,
            rows: rows as u64,
            work: work as u64,
        })
    }
}

fn counts(raw: &RawPosition) -> [[u32; 4]; 2] {
    raw.armies.map(|army| army.map(u64::count_ones))
}

/// What it takes to solve every position of a game.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The positions, with the neutron due to move. If the two sides are alike, those with one of them to move.
    pub positions: u64,
    /// The bytes of memory while solving.
    pub memory: u64,
    /// The bytes of the table's file.
    pub disk: u64,
    pub(super) rows: u64,
    /// Operations on masks in a pass.
    work: u64,
}

impl Size {
    /// For the game with this position's rules and pieces. `None` in Neutral King Chess, or if no machine could hold it.
    pub fn of(position: &Position) -> Option<Self> {
        Scope::of(position)?.size()
    }

    /// A rough guess at the time on one thread. The number of passes is known only afterwards.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.work.saturating_mul(80))
    }

    /// Whether the game takes only seconds and little memory, so that it may be solved unasked.
    pub fn is_small(&self) -> bool {
        self.time() <= Duration::from_secs(8) && self.memory <= 256 << 20
    }
}
