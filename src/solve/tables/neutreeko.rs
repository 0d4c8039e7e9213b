//! Neutreeko, which is small enough to be solved in memory when it is first needed.

use std::path::Path;
use std::sync::{Once, OnceLock};

use rayon::prelude::*;

use super::board::{Each, Squares, ends_on, flip, mirror, reach, stops};
use super::error::{At, Problem, TableError};
use super::index::{Setup, subsets};
use super::solution::{Solution, Values};
use super::value::{Count, Value};
use crate::rules::neutreeko::has_row;
use crate::rules::{Family, Position, Ruleset, Variant};

const PAWNS: u32 = 3;
/// The ways to put three pawns on the board.
const TRIPLES: usize = 2300;

static SOLVED: OnceLock<Neutreeko> = OnceLock::new();

pub struct Neutreeko {
    /// By [`number`]: 0 for a draw, else one more than the turns to the end. The mover wins if those are odd.
    codes: Vec<u8>,
    /// By distance, from 0, of the positions in which the mover has no row.
    pub counts: Vec<Count>,
    pub position_count: u64,
    /// A position with the longest win.
    pub longest: Setup,
}

impl Neutreeko {
    pub fn solves(ruleset: Ruleset) -> bool {
        let own = Ruleset::from(Variant::Neutreeko);
        ruleset.family() == Family::Neutreeko && ruleset.terrain().fingerprint == own.terrain().fingerprint
    }

    /// Solves the game, unless that is done.
    pub fn get() -> &'static Self {
        SOLVED.get_or_init(Self::solve)
    }

    /// The solution if it is there. If not, another thread sets to work on it.
    pub fn if_ready() -> Option<&'static Self> {
        static BEGUN: Once = Once::new();
        if SOLVED.get().is_none() {
            BEGUN.call_once(|| {
                // With no thread to spare, the caller has to do it.
                std::thread::Builder::new().spawn(Self::get).map_or_else(|_| _ = Self::get(), drop);
            });
        }
        SOLVED.get()
    }

    /// Retrograde analysis: a position is won once one move leads to a loss, and lost once all lead to wins. Of a
    /// position's eight images, only one in which the waiter's pawns come first among theirs is worked on.
    fn solve() -> Self {
        let mut found = Found::new();
        let mut open_moves = vec![0_u8; TRIPLES * TRIPLES];
        let rows: Vec<bool> = triples().map(is_row).collect();
        let mut position_count = 0;
        for (mover, waiter) in all_positions(&rows) {
            position_count += 1;
            if found.is_first_image(waiter) {
                let moves = Each(mover).map(|from| stops(from, mover | waiter).count_ones()).sum::<u32>();
                open_moves[number(mover, waiter)] = moves as u8;
                if rows[triple_number(waiter)] || moves == 0 {
                    found.decide(mover, waiter, 0);
                }
            }
        }

        let (mut counts, mut longest) = (Vec::new(), Setup::default());
        while let Some(&(mover, waiter)) = found.latest.first() {
            let (are_won, count) = (counts.len() % 2 == 1, std::mem::take(&mut found.count));
            counts.push(if are_won { Count { won: count, lost: 0 } } else { Count { won: 0, lost: count } });
            longest = if are_won { Setup { mover, waiter, neutron: 0 } } else { longest };
            for (mover, waiter) in std::mem::take(&mut found.latest) {
                for before in earlier(waiter, mover).filter(|&before| !rows[triple_number(before)]) {
                    let at = number(before, mover);
                    open_moves[at] -= 1;
                    if found.codes[at] == 0 && (!are_won || open_moves[at] == 0) {
                        found.decide(before, mover, counts.len() as u8);
                    }
                }
            }
        }
        Self { codes: found.codes, counts, position_count, longest }
    }

    /// Checks every `stride`th value against the engine's move generator, and returns how many that were.
    pub fn verify(&self, stride: usize) -> Result<u64, TableError> {
        let rows: Vec<bool> = triples().map(is_row).collect();
        let positions: Vec<_> = all_positions(&rows).step_by(stride).collect();
        let check =
            |&(mover, waiter): &(Squares, Squares)| self.check(&Self::position(Setup { mover, waiter, neutron: 0 }));
        positions.par_iter().try_for_each(check).at(self.path())?;
        Ok(positions.len() as u64)
    }

    /// The setup with White to move.
    pub fn position(setup: Setup) -> Position {
        let fen = setup.fen().replace(" n ", " p ");
        Position::from_fen(Variant::Neutreeko, &fen).expect("the mover has no row")
    }
}

/// The positions that are decided so far.
struct Found {
    codes: Vec<u8>,
    /// Each triple's eight turns and reflections.
    images: Vec<[Squares; 8]>,
    /// How many the last pass has added, and those of them that the next must walk back from.
    count: u64,
    latest: Vec<(Squares, Squares)>,
}

impl Found {
    fn new() -> Self {
        let images = triples().map(|pawns| {
            let transposed = Each(pawns).map(|square| 1 << (square % 5 * 5 + square / 5)).sum();
            std::array::from_fn(|way| {
                let image = if way & 4 == 0 { pawns } else { transposed };
                [image, mirror(image), flip(image), flip(mirror(image))][way % 4]
            })
        });
        Self { codes: vec![0; TRIPLES * TRIPLES], images: images.collect(), count: 0, latest: Vec::new() }
    }

    fn is_first_image(&self, pawns: Squares) -> bool {
        self.images[triple_number(pawns)].iter().min() == Some(&pawns)
    }

    fn decide(&mut self, mover: Squares, waiter: Squares, turns: u8) {
        for (mover, waiter) in self.images[triple_number(mover)].into_iter().zip(self.images[triple_number(waiter)]) {
            if std::mem::replace(&mut self.codes[number(mover, waiter)], turns + 1) == 0 {
                self.count += 1;
                self.latest.extend(self.is_first_image(mover).then_some((mover, waiter)));
            }
        }
    }
}

impl Values for Neutreeko {
    fn value(&self, position: &Position) -> Result<Value, Problem> {
        let Setup { mover, waiter, .. } = Setup::of(position);
        Ok(match u16::from(self.codes[number(mover, waiter)]) {
            _ if is_row(mover) => Value::Win(0),
            0 => Value::Draw,
            code if code % 2 == 0 => Value::Win(code - 1),
            code => Value::Loss(code - 1),
        })
    }
}

impl Solution for Neutreeko {
    fn path(&self) -> &Path {
        Path::new("neutreeko (solved in memory)")
    }

    fn covers(&self, position: &Position) -> bool {
        let has_all_pawns = |Setup { mover, waiter, .. }| [mover, waiter].map(u32::count_ones) == [PAWNS; 2];
        Self::solves(position.ruleset()) && has_all_pawns(Setup::of(position))
    }
}

/// In the order of [`triple_number`].
fn triples() -> impl Iterator<Item = Squares> + Clone {
    subsets(PAWNS, 25)
}

#[inline(always)]
fn triple_number(pawns: Squares) -> usize {
    let (a, c) = (pawns.trailing_zeros(), pawns.ilog2());
    let b = (pawns & (pawns - 1)).trailing_zeros();
    (a + b * (b - 1) / 2 + c * (c - 1) * (c - 2) / 6) as usize
}

/// The positions before one move differ only in the mover's pawns, so those lie side by side.
#[inline(always)]
fn number(mover: Squares, waiter: Squares) -> usize {
    triple_number(waiter) * TRIPLES + triple_number(mover)
}

fn is_row(pawns: Squares) -> bool {
    has_row(Each(pawns).map(|square| 1 << (square / 5 * 8 + square % 5)).sum())
}

/// The mover's and the waiter's pawns, where the mover has no row.
fn all_positions(rows: &[bool]) -> impl Iterator<Item = (Squares, Squares)> + use<> {
    let movers: Vec<Squares> = triples().filter(|&pawns| !rows[triple_number(pawns)]).collect();
    triples().flat_map(move |waiter| {
        movers.clone().into_iter().filter(move |mover| mover & waiter == 0).map(move |mover| (mover, waiter))
    })
}

/// Where the pawns that have just `moved` may have stood.
#[inline(always)]
fn earlier(moved: Squares, others: Squares) -> impl Iterator<Item = Squares> {
    Each(moved).flat_map(move |to| {
        let origins = Each(reach(to, moved | others)).filter(move |&from| ends_on(from, to, moved | others));
        origins.map(move |from| moved ^ 1 << to ^ 1 << from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::tables::longest_win;

    #[test]
    fn the_solution_has_the_known_totals_and_follows_from_the_rules() {
        let solved = Neutreeko::get();
        let (won, lost) = solved.counts.iter().fold((0, 0), |(won, lost), count| (won + count.won, lost + count.lost));
        assert_eq!([won, lost, solved.position_count - won - lost], [2_473_028, 890_392, 104_660]);
        assert_eq!(longest_win(&solved.counts), Some(51));
        let value = |fen| solved.probe(&Position::from_fen(Variant::Neutreeko, fen).unwrap()).unwrap();
        assert_eq!(value("p4/5/1P3/2p2/Pp1P1 w p 1"), Some(Value::Win(51)));
        assert_eq!(value("1p1p1/2P2/5/2p2/1P1P1 b p 1"), Some(Value::Draw));
        assert_eq!(value("ppp2/5/5/5/PP2P b p 1"), Some(Value::Win(0)));
        assert_eq!(value("1p1p1/2P2/5/5/1P1P1 b p 1"), None);
        assert!(solved.verify(499).unwrap() > 6000);
    }
}
