//! Checks a table against its checksums, and against the engine's move generator, which the solver does not use.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rayon::prelude::*;

use super::board::{Each, MIDDLE, Squares};
use super::error::{At, Problem, TableError};
use super::index::Setup;
use super::probe::Table;
use super::solution::Values;
use super::unpacked::Unpacked;

/// Each check calls `tick` once for every set of pawns, or for every sample.
impl Table {
    /// How many sets of squares the pawns can stand on.
    pub fn set_count(&self) -> u64 {
        self.reader.index.set_count as u64
    }

    /// How many positions it covers with the neutron due and off the home ranks, for one side to move.
    pub fn position_count(&self) -> u64 {
        // With the neutron on one of 15 squares, the pawns' sets are those that leave that square free.
        let sets = self.set_count() * (25 - 2 * u64::from(self.header().pawns)) / 25;
        u64::from(MIDDLE.count_ones()) * sets * self.reader.index.colourings.len() as u64
    }

    /// Reads every block.
    pub fn verify_checksums(&self, tick: impl Fn() + Sync) -> Result<(), TableError> {
        let check = |pawns| self.reader.read_block(pawns).map(|_| tick());
        self.sets().into_par_iter().try_for_each(check).at(&self.path)
    }

    /// Checks that the values of random stored positions follow from those one turn on.
    pub fn verify_sample(&self, samples: u64, tick: impl Fn() + Sync) -> Result<(), TableError> {
        let (sets, kind) = (self.sets(), self.header().kind);
        let check = |_| {
            let mut rng = rand::rng();
            let colouring = *self.reader.index.colourings.choose(&mut rng).expect("there are colourings");
            let setup = loop {
                let pawns = sets[rng.random_range(..sets.len())];
                if let Some(neutron) = Each(kind.contested(pawns)).choose(&mut rng) {
                    break Setup::new(pawns, neutron, colouring);
                }
            };
            let position = kind.ruleset().position(&setup.fen()).expect("every setup is a legal position");
            self.check(&position).map(|()| tick())
        };
        (0..samples).into_par_iter().try_for_each(check).at(&self.path)
    }

    /// Checks the header's counts and every stored value, with the whole table unpacked in memory.
    pub fn verify_all(&self, tick: impl Fn() + Sync) -> Result<(), TableError> {
        let sets = self.sets();
        let unpacked = Unpacked::new(&self.reader, &sets).at(&self.path)?;
        let check_set = |&pawns: &Squares| unpacked.check_set(pawns).map(|()| tick());
        sets.par_iter().try_for_each(check_set).at(&self.path)?;
        if unpacked.counts(&sets) != self.header().counts {
            return Err(Problem::Damaged("its counts are not those of its values")).at(&self.path);
        }
        Ok(())
    }

    fn sets(&self) -> Vec<Squares> {
        self.reader.index.sets().collect()
    }
}
