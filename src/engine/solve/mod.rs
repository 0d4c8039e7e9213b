//! Who wins a position. The [job](super::jobs::SolveRequest) puts these parts together.

mod answer;
mod checkpoints;
mod draws;
mod question;
mod solver;
mod whole_game;

use std::path::Path;

pub use answer::{Answer, TurnValue};
pub(super) use checkpoints::Checkpoints;
pub(super) use question::Tools;
pub(super) use solver::{Solver, Task};
pub(super) use whole_game::{Allowance, EXPANSION, WholeGame};

use super::jobs::{JobError, SolveRequest};
use super::{Engine, check_free, hash_error};
use crate::error::EngineError;
use crate::rules::History;
use crate::search::{Control, Limits};
use crate::solve::proof::{Loaded, Proof, ProofOutput};
use crate::solve::prover::{self, Prover};
use crate::solve::trusted::TrustedFiles;

/// The megabytes for proving again what an abridged proof may leave out.
const ABRIDGING_HASH: usize = 64;

/// Gets the answer so far, and notes for the user.
pub(super) type Tell<'a> = dyn FnMut(&Answer, Vec<String>) + 'a;

impl Engine {
    /// Proves who wins the game's last position, without insisting on the shortest win. Of the limits, `move_time` and
    /// `nodes` count; without them a drawn position of a large game may never return. It takes as much memory again as
    /// the transposition table, and keeps what it has proved for the positions that follow. A game that fits in that
    /// much, or in 256 MB, is solved whole, which gives exact values and proves draws.
    ///
    /// This is the short form of [`SolveRequest`], which can also write proofs and checkpoints.
    ///
    /// ```
    /// use neutron::{Color, Engine, History, Limits, Variant};
    ///
    /// let answer = Engine::new()?.solve(&History::new(Variant::Neutron.start()), &Limits::default())?;
    /// assert_eq!(answer.win.map(|win| win.winner), Some(Color::White));
    /// # Ok::<(), neutron::EngineError>(())
    /// ```
    pub fn solve(&mut self, game: &History, limits: &Limits) -> Result<Answer, EngineError> {
        self.solve_with(game, limits, &Control::default(), |_| {})
    }

    /// The same, steered by `control`. `observe` gets the progress about once a second.
    pub fn solve_with(
        &mut self,
        game: &History,
        limits: &Limits,
        control: &Control,
        mut observe: impl FnMut(&Answer),
    ) -> Result<Answer, EngineError> {
        let movetime = limits.move_time.map(|time| time.as_millis().try_into().unwrap_or(u64::MAX));
        let request =
            SolveRequest { movetime, nodes: limits.nodes, default_checkpoint: Some(false), ..SolveRequest::default() };
        match request.solve(self, game, control, &mut |answer, _| observe(answer)) {
            Ok((answer, _)) => Ok(answer),
            Err(JobError::Engine(error)) => Err(error),
            Err(other) => unreachable!("without files, only the engine's own resources can fail: {other}"),
        }
    }

    /// Checks a proof, and writes it to `output` without the positions that the prover wins as quickly in so many
    /// `expansions`. Returns what is left.
    pub fn abridge(&self, whole: &Path, output: &Path, expansions: u64) -> Result<Proof, JobError> {
        let trusted = &TrustedFiles::of_user();
        let Loaded::Checked(proof) = Proof::load(whole, trusted).map_err(JobError::failed)? else {
            return Err(JobError::failed(format!("{}: the proof is abridged already", whole.display())));
        };
        let position = proof.game.position();
        let output = ProofOutput::claim(output, &position, true).map_err(JobError::failed)?;
        let mut prover = self.new_prover(&History::new(position), ABRIDGING_HASH, 1)?;
        let abridged = prover::abridge(&proof, &mut prover, expansions).map_err(JobError::failed)?;
        output.write(&abridged, trusted).map(|()| abridged).map_err(JobError::failed)
    }

    /// A prover with this engine's network for the game, and memory of its own.
    pub(super) fn new_prover(&self, game: &History, megabytes: usize, threads: usize) -> Result<Prover, EngineError> {
        check_free(megabytes, megabytes)?;
        let mut prover = Prover::new(megabytes, threads).map_err(|error| hash_error(megabytes, error))?;
        prover.begin(game, self.searcher.network_for(game.position().ruleset()));
        Ok(prover)
    }
}
