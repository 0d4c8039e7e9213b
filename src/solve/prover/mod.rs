//! The solver, which proves who wins a position without looking for the shortest win. docs/proofs.md has the method.
//!
//! A [`Prover`] works on one goal for a stretch. A [`Run`] shares stretches between the two players and keeps a
//! checkpoint. [`extract`] turns what has been proved into a [`Proof`](crate::solve::proof::Proof), and a [`Book`] looks
//! positions up in proofs.
#![allow(missing_docs)]

mod book;
mod checkpoint;
mod cost;
mod extract;
mod prover;
mod run;
mod search;
mod split;
mod standing;
mod table;
#[cfg(test)]
mod tests;
mod turns;

pub use book::Book;
pub use checkpoint::{Checkpoint, CheckpointError};
pub use extract::{abridge, extract};
pub use prover::{Goal, Prover};
pub use run::{Progress, Run, Win};
pub use split::split;
pub use standing::UNLIMITED;
