//! The solver's table on disk, from which a run goes on.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crc32fast::Hasher;

use super::prover::Prover;
use super::table::Entry;
use super::turns::Repetitions;
use crate::rules::{History, Ruleset};
use crate::system::staged::{self, StagedFile};

const MAGIC: &[u8; 8] = b"NEUTCKPT";
/// It covers the hash keys too, which the entries are stored under.
const VERSION: u8 = 1;
const MAX_SIGNATURE: u64 = 1000;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct CheckpointError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Io(io::Error),
    #[error("not a checkpoint of the solver")]
    Foreign,
    #[error("the checkpoint has format version {0}, but this program reads version {VERSION}")]
    Version(u8),
    #[error("the checkpoint is of another position or game")]
    OtherPosition,
    #[error("the checkpoint is truncated")]
    Truncated,
    #[error("the checkpoint is damaged: its checksum is wrong")]
    Damaged,
    #[error("another run is using this checkpoint")]
    Busy,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// One problem's checkpoint. Holding this keeps other runs out of it.
pub struct Checkpoint {
    path: PathBuf,
    ruleset: Ruleset,
    /// The position, and the positions to avoid.
    problem: Vec<u8>,
    _lock: File,
}

impl Checkpoint {
    pub fn open(path: &Path, game: &History) -> Result<Self, CheckpointError> {
        let fail = |problem| CheckpointError { path: path.to_owned(), problem };
        let mut lock_path = path.as_os_str().to_owned();
        lock_path.push(".lock");
        let lock = staged::lock(lock_path.as_ref()).map_err(|error| fail(error.into()))?.ok_or(fail(Problem::Busy))?;
        let (position, avoided) = (game.position(), Repetitions::of(game).hashes);
        let problem = format!("{:x}\n{avoided:x?}\n", position.key());
        Ok(Self { path: path.to_owned(), ruleset: position.ruleset(), problem: problem.into_bytes(), _lock: lock })
    }

    /// Fills the prover's table, of whatever size, and returns the time spent so far. `None` if there is no file yet.
    pub fn restore(&self, prover: &mut Prover) -> Result<Option<Duration>, CheckpointError> {
        let restored = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(file) if file.metadata().is_ok_and(|metadata| metadata.len() == 0) => return Ok(None),
            file => file.map_err(Problem::from).and_then(|file| self.read(BufReader::new(file), prover)),
        };
        restored.map(Some).inspect_err(|_| prover.forget()).map_err(|problem| self.error(problem))
    }

    /// Replaces the file in one step, or leaves it as it was.
    pub fn save(&self, prover: &Prover, spent: Duration) -> Result<(), CheckpointError> {
        let write = || {
            let mut staged = StagedFile::create(&self.path)?;
            let (mut out, mut sum) = (BufWriter::with_capacity(1 << 20, &mut staged.file), Hasher::new());
            let counts = [prover.nodes, spent.as_millis() as u64, prover.table.entries().count() as u64];
            let (signature, counts) = (self.ruleset.signature() + "\n", counts.map(u64::to_le_bytes));
            let header = [&MAGIC[..], &[VERSION], signature.as_bytes(), &self.problem, counts.as_flattened()].concat();
            sum.update(&header);
            out.write_all(&header)?;
            for entry in prover.table.entries().map(|entry| entry.0.map(u64::to_le_bytes)) {
                sum.update(entry.as_flattened());
                out.write_all(entry.as_flattened())?;
            }
            out.write_all(&sum.finalize().to_le_bytes())?;
            out.into_inner()?;
            staged.finish()
        };
        write().map_err(|error| self.error(Problem::Io(error)))
    }

    fn read(&self, mut input: impl BufRead, prover: &mut Prover) -> Result<Duration, Problem> {
        let mut header = Vec::new();
        (&mut input).take(MAGIC.len() as u64 + 1).read_to_end(&mut header)?;
        match *header.strip_prefix(MAGIC).ok_or(Problem::Foreign)? {
            [VERSION] => {}
            [version] => return Err(Problem::Version(version)),
            _ => return Err(Problem::Truncated),
        }
        let (mut signature, mut problem) = (Vec::new(), Vec::new());
        (&mut input).take(MAX_SIGNATURE).read_until(b'\n', &mut signature)?;
        (&mut input).take(self.problem.len() as u64).read_to_end(&mut problem)?;
        let ruleset = str::from_utf8(&signature).ok().and_then(|line| Ruleset::from_signature(line.trim_end()));
        if problem.len() < self.problem.len() && self.problem.starts_with(&problem) {
            return Err(Problem::Truncated);
        }
        if problem != self.problem || !ruleset.is_some_and(|ruleset| ruleset.has_rules_of(self.ruleset)) {
            return Err(Problem::OtherPosition);
        }
        header.extend(signature.into_iter().chain(problem));
        let mut sum = Hasher::new();
        sum.update(&header);
        let mut word = || {
            let mut bytes = [0; 8];
            input.read_exact(&mut bytes).inspect(|()| sum.update(&bytes)).map(|()| u64::from_le_bytes(bytes))
        };
        let (nodes, millis, entries) = (word()?, word()?, word()?);
        prover.table.make_room(entries);
        prover.table.account(entries);
        for _ in 0..entries {
            prover.table.insert(Entry([word()?, word()?]));
        }
        let mut rest = Vec::new();
        input.take(5).read_to_end(&mut rest)?;
        if rest != sum.finalize().to_le_bytes() {
            return Err(if rest.len() < 4 { Problem::Truncated } else { Problem::Damaged });
        }
        prover.nodes = nodes;
        Ok(Duration::from_millis(millis))
    }

    fn error(&self, problem: Problem) -> CheckpointError {
        CheckpointError { path: self.path.clone(), problem }
    }
}
