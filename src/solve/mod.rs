//! Exact results: the search for a proof, proof files with their checker, and the tables of solved games.

pub mod proof;
pub(crate) mod prover;
pub mod tables;
pub mod trusted;
