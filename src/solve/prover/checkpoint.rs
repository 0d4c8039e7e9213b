//! The prover's table on disk, from which a run goes on.
//!
//! An entry cannot be checked by itself. So the wins in a file that this user's program has not written are only hints,
//! which the search follows and proves again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::stretch::Prover;
use super::table::{Entry, ProofTable};
use super::turns::Repetitions;
use crate::rules::{History, Ruleset};
use crate::solve::trusted::{Fingerprint, TrustedFiles};
use crate::system::data_folder;
use crate::system::output::{OutputError, OutputFile, Replace};

const MAGIC: &[u8; 8] = b"NEUTCKPT";
/// It covers the hash keys too, which the entries are stored under. Version 1 wrote a variant's rules as five digits.
const VERSION: u8 = 2;
const MAX_SIGNATURE: u64 = 4096;
const BUFFER: usize = 1 << 20;

/// A checkpoint that cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error("{}: {}", .0.display(), .1)]
    Read(PathBuf, Problem),
    #[error(transparent)]
    Write(#[from] OutputError),
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Io(io::Error),
    #[error("not a checkpoint of the solver")]
    Foreign,
    #[error("the checkpoint has format version {0}, but this program reads versions up to {VERSION}")]
    Version(u8),
    #[error("the checkpoint is of another position or game")]
    OtherPosition,
    #[error("the checkpoint is truncated")]
    Truncated,
    #[error("the checkpoint is damaged: its checksum is wrong")]
    Damaged,
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// One position's checkpoint. Holding this keeps other runs out of it.
pub struct Checkpoint {
    output: OutputFile,
    ruleset: Ruleset,
    subject: String,
    trusted: TrustedFiles,
    /// Of this run's latest version.
    written: Option<Fingerprint>,
    overflow: Option<Overflow>,
}

/// What a checkpoint says of the runs before.
pub struct Resumed {
    pub time: Duration,
    /// Whether its wins are believed.
    pub is_trusted: bool,
}

/// The file that was restored, if the table could not hold all of it. The rest is copied into every later version.
struct Overflow {
    file: File,
    /// Where the entries begin, and how many they are.
    entries: (u64, u64),
    is_trusted: bool,
}

impl Checkpoint {
    /// Where the work is kept unless the user names a file. Each question has its own, which goes once it is answered.
    pub fn default_path(game: &History, every_turn: bool) -> Option<PathBuf> {
        let question = format!("{}{} {every_turn}", subject(game), game.turns_until_draw());
        let fingerprint = Sha256::digest(game.position().ruleset().identity() + &question);
        Some(data_folder("solving")?.join(format!("{fingerprint:.16x}.checkpoint")))
    }

    /// Claims the file, and adds what it holds to the prover's table, of whatever size.
    pub fn open(
        path: &Path,
        game: &History,
        trusted: &TrustedFiles,
        prover: &mut Prover,
    ) -> Result<(Self, Option<Resumed>), CheckpointError> {
        // Reading it shows whether it is this position's.
        let output = OutputFile::claim(path, Replace::Anything)?;
        let (ruleset, subject, trusted) = (game.position().ruleset(), subject(game), trusted.clone());
        let mut checkpoint = Self { output, ruleset, subject, trusted, written: None, overflow: None };
        let has_work = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        let resumed = has_work.then(|| checkpoint.restore(prover).inspect_err(|_| prover.forget())).transpose();
        Ok((checkpoint, resumed.map_err(|problem| CheckpointError::Read(path.to_owned(), problem))?))
    }

    /// Replaces the file in one step, or leaves it as it was.
    pub fn save(&mut self, prover: &Prover, time: Duration) -> Result<(), CheckpointError> {
        let fingerprint = self.output.write_with(|file| {
            // Before the file has its name, so that a kill cannot leave it untrusted.
            self.write(file, prover, time).inspect(|fingerprint| self.trusted.insert(fingerprint))
        })?;
        // The last version of each run stays trusted, since the user may have a copy of it.
        if let Some(old) = self.written.replace(fingerprint).filter(|old| *old != fingerprint) {
            self.trusted.remove(&old);
        }
        Ok(())
    }

    pub fn remove(self) -> Result<(), CheckpointError> {
        self.written.inspect(|fingerprint| self.trusted.remove(fingerprint));
        Ok(self.output.remove()?)
    }

    fn write(&self, file: &mut File, prover: &Prover, time: Duration) -> io::Result<Fingerprint> {
        let table = &prover.table;
        let in_table = table.entries().count() as u64;
        let mut quotas = self.overflow.as_ref().map_or(Ok([0; 256]), |overflow| overflow.quotas(table, in_table))?;
        let counts = [prover.nodes, time.as_millis() as u64, in_table + quotas.iter().sum::<u64>()];

        let mut out = BufWriter::with_capacity(BUFFER, Summed::new(file));
        out.write_all(&[&MAGIC[..], &[VERSION]].concat())?;
        write!(out, "{}\n{}", self.ruleset.signature(), self.subject)?;
        out.write_all(counts.map(u64::to_le_bytes).as_flattened())?;
        let mut put = |entry: Entry| out.write_all(entry.0.map(u64::to_le_bytes).as_flattened());
        if let Some(overflow) = &self.overflow {
            overflow.for_each_missing(table, |entry| match &mut quotas[usize::from(entry.weight())] {
                0 => Ok(()),
                quota => put(entry).map(|()| *quota -= 1),
            })?;
        }
        table.entries().try_for_each(put)?;
        let mut out = out.into_inner()?;
        out.write_all(&out.checksum.clone().finalize().to_le_bytes())?;
        Ok(out.fingerprint.finalize())
    }

    fn restore(&mut self, prover: &mut Prover) -> Result<Resumed, Problem> {
        let file = File::open(self.output.path())?;
        let body = file.metadata()?.len().saturating_sub(4);
        let mut input = BufReader::with_capacity(BUFFER, Summed::new((&file).take(body)));
        self.read_header(&mut input)?;
        let [nodes, millis, count] = words(&mut input)?;
        prover.table.make_room(count);
        for _ in 0..count {
            prover.table.insert(Entry(words(&mut input)?));
        }
        let is_all_read = input.fill_buf()?.is_empty();
        let (Summed { checksum, fingerprint, .. }, mut stored) = (input.into_inner(), [0; 4]);
        (&file).read_exact(&mut stored)?;
        if !is_all_read || stored != checksum.finalize().to_le_bytes() {
            return Err(Problem::Damaged);
        }

        let is_trusted = self.trusted.contains(&fingerprint.chain_update(stored).finalize());
        if !is_trusted {
            prover.table.doubt();
        }
        let overflows = (prover.table.entries().count() as u64) < count;
        self.overflow = overflows.then(|| Overflow { file, entries: (body - 16 * count, count), is_trusted });
        prover.nodes = nodes.min(u64::MAX / 2);
        Ok(Resumed { time: Duration::from_millis(millis), is_trusted })
    }

    fn read_header(&self, input: &mut impl BufRead) -> Result<(), Problem> {
        let (mut start, mut signature, mut subject) = (Vec::new(), Vec::new(), Vec::new());
        input.take(MAGIC.len() as u64 + 1).read_to_end(&mut start)?;
        match *start.strip_prefix(MAGIC).ok_or(Problem::Foreign)? {
            [1..=VERSION] => {}
            [version] => return Err(Problem::Version(version)),
            _ => return Err(Problem::Truncated),
        }
        input.take(MAX_SIGNATURE).read_until(b'\n', &mut signature)?;
        input.take(self.subject.len() as u64).read_to_end(&mut subject)?;
        if subject.len() < self.subject.len() && self.subject.as_bytes().starts_with(&subject) {
            return Err(Problem::Truncated);
        }
        let ruleset = str::from_utf8(&signature).ok().and_then(|line| Ruleset::from_signature(line.trim_end()));
        let is_own = subject == self.subject.as_bytes() && ruleset.is_some_and(|it| it.has_rules_of(self.ruleset));
        if is_own { Ok(()) } else { Err(Problem::OtherPosition) }
    }
}

impl Overflow {
    /// Calls `visit` with each entry that says more than the table does.
    fn for_each_missing(&self, table: &ProofTable, mut visit: impl FnMut(Entry) -> io::Result<()>) -> io::Result<()> {
        let (mut input, (start, count)) = (BufReader::with_capacity(BUFFER, &self.file), self.entries);
        input.seek(SeekFrom::Start(start))?;
        (0..count).try_for_each(|_| {
            let entry = Entry(words(&mut input)?);
            let entry = if self.is_trusted { entry } else { entry.doubted() };
            if table.lacks(entry) { visit(entry) } else { Ok(()) }
        })
    }

    /// By weight, how many of those to copy: the dearest, up to the old file's size.
    fn quotas(&self, table: &ProofTable, in_table: u64) -> io::Result<[u64; 256]> {
        let (mut quotas, mut room) = ([0; 256], self.entries.1.saturating_sub(in_table));
        self.for_each_missing(table, |entry| {
            quotas[usize::from(entry.weight())] += 1;
            Ok(())
        })?;
        for quota in quotas.iter_mut().rev() {
            *quota = room.min(*quota);
            room -= *quota;
        }
        Ok(quotas)
    }
}

/// Two lines that name the position, and the positions to avoid.
fn subject(game: &History) -> String {
    format!("{:x}\n{:x?}\n", game.position().key(), Repetitions::of(game).hashes)
}

fn words<const N: usize>(input: &mut impl Read) -> io::Result<[u64; N]> {
    let mut bytes = [[0; 8]; N];
    input.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(u64::from_le_bytes))
}

/// A stream, and the two sums of all that has passed through it.
struct Summed<S> {
    stream: S,
    checksum: crc32fast::Hasher,
    fingerprint: Sha256,
}

impl<S> Summed<S> {
    fn new(stream: S) -> Self {
        Self { stream, checksum: crc32fast::Hasher::new(), fingerprint: Sha256::new() }
    }

    fn add(&mut self, bytes: &[u8]) {
        self.checksum.update(bytes);
        self.fingerprint.update(bytes);
    }
}

impl<S: Read> Read for Summed<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes).inspect(|&count| self.add(&bytes[..count]))
    }
}

impl<S: Write> Write for Summed<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&count| self.add(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
