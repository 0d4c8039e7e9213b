//! Writing a proof without destroying another.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::check::name;
use super::file::FEW_CLAIMS;
use super::{Loaded, Problem, Proof};
use crate::rules::Position;
use crate::solve::trusted::TrustedFiles;
use crate::system::output::{OutputError, OutputFile, Replace};

/// A file that is to hold the proof of one position.
pub struct ProofOutput(OutputFile);

impl ProofOutput {
    /// Claims the file before the work begins. It may replace only a proof of the same position, and an `abridged` one
    /// may not replace a whole one.
    pub fn claim(path: &Path, position: &Position, abridged: bool) -> Result<Self, OutputError> {
        let objection = |path: &Path| match Proof::read(path).map_err(|error| error.problem) {
            Err(Problem::Foreign) => Some("is not a proof".to_owned()),
            Err(problem) => Some(format!("is a proof that cannot be read ({problem})")),
            Ok(old) => {
                let other = old.game.position();
                if !other.ruleset().has_rules_of(position.ruleset()) || name(&other) != name(position) {
                    return Some(format!("is the proof of another position, {other} in {}", other.ruleset()));
                }
                (abridged && !old.abridged).then(|| "is a whole proof".to_owned())
            }
        };
        OutputFile::claim(path, Replace::Unless(&objection)).map(Self)
    }

    /// The proof that the file has now, if it holds and wins sooner than `new`.
    pub(crate) fn shorter_than(&self, new: &Proof, trusted: &TrustedFiles) -> Option<Proof> {
        let path = self.0.path();
        // A pipe cannot be read back, and a proof knows nothing of the game's repetitions.
        if !path.is_file() || !new.game.seen_twice().is_empty() || Proof::read(path).ok()?.turns >= new.turns {
            return None;
        }
        let Loaded::Checked(old) = Proof::load(path, trusted).ok()? else { return None };
        Some(Proof { game: new.game.clone(), ..old })
    }

    /// Writes a proof that the checker has accepted, or an abridged one.
    pub(crate) fn write(&self, proof: &Proof, trusted: &TrustedFiles) -> Result<(), OutputError> {
        let bytes = proof.to_bytes();
        self.0.write(&bytes)?;
        if !proof.abridged && proof.claims.len() >= FEW_CLAIMS {
            trusted.insert(&Sha256::digest(&bytes));
        }
        Ok(())
    }
}
