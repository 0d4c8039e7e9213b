//! Checks a table against its checksums, and against the engine's move generator, which the solver does not use.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rayon::prelude::*;

use super::board::{Each, Squares};
use super::file::VERSION;
use super::index::Placement;
use super::probe::Table;
use super::unpacked::Unpacked;
use crate::solve::tables::error::Problem;
use crate::solve::tables::solution::Values;
use crate::solve::tables::table::{TableSummary, Tick, Whole};

impl Whole for Table {
    fn summary(&self) -> TableSummary {
        let (header, game) = (self.header(), self.header().kind.ruleset());
        TableSummary {
            game,
            pawns: Some(header.pawns),
            file: Some((VERSION, header.file_len)),
            both_sides: false,
            positions: self.reader.index.position_count(),
            counts: header.counts.clone(),
            longest: game.position(&header.longest.fen()).ok(),
        }
    }

    fn verify_checksums(&self, tick: Tick) -> Result<(), Problem> {
        let sets = self.sets();
        sets.par_iter().try_for_each(|&pawns| self.reader.read_block(pawns).map(|_| tick(sets.len() as u64)))
    }

    fn verify_sample(&self, samples: u64, tick: Tick) -> Result<(), Problem> {
        let (sets, kind) = (self.sets(), self.header().kind);
        let check = |_| {
            let mut rng = rand::rng();
            let colouring = *self.reader.index.colourings.choose(&mut rng).expect("there are colourings");
            let setup = loop {
                let pawns = sets[rng.random_range(..sets.len())];
                if let Some(neutron) = Each(kind.contested(pawns)).choose(&mut rng) {
                    break Placement::new(pawns, neutron, colouring);
                }
            };
            let position = kind.ruleset().position(&setup.fen()).expect("every setup is a legal position");
            self.check(&position).map(|()| tick(samples))
        };
        (0..samples).into_par_iter().try_for_each(check)
    }

    fn verify_all(&self, tick: Tick) -> Result<(), Problem> {
        let sets = self.sets();
        let unpacked = Unpacked::new(&self.reader, &sets)?;
        let check_set = |&pawns: &Squares| unpacked.check_set(pawns).map(|()| tick(sets.len() as u64));
        sets.par_iter().try_for_each(check_set)?;
        if unpacked.counts(&sets) != self.header().counts {
            return Err(Problem::Damaged("its counts are not those of its values"));
        }
        Ok(())
    }
}

impl Table {
    fn sets(&self) -> Vec<Squares> {
        self.reader.index.sets().collect()
    }
}
