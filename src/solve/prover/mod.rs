//! The prover, which shows who wins a position without looking for the shortest win. docs/proofs.md has the method.
//!
//! A [`Prover`] works on one goal for a stretch. A [`Run`] shares stretches between the two players, and puts a long
//! proof under a plan. [`extract`] turns what has been proved into a [`Proof`](crate::solve::proof::Proof), and a
//! [`ProofIndex`] looks positions up in proofs.

mod advice;
mod adviser;
mod aim;
mod attempt;
mod branch;
mod checkpoint;
mod cost;
mod extract;
mod guide;
mod index;
mod pace;
mod plan;
mod round;
mod run;
mod search;
mod split;
mod status;
mod stretch;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod turns;

pub use checkpoint::{Checkpoint, CheckpointError, Resumed};
pub use extract::{abridge, extract};
pub use guide::Guide;
pub use index::ProofIndex;
pub use run::{FIRST_STRETCH, Progress, Run, Win};
pub use split::split;
pub use status::UNLIMITED;
pub use stretch::{Goal, Prover};
