//! A table of either format: finding it, describing it and checking it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::{At, Problem, TableError};
use super::five::{self, TableKind};
use super::general::{self, GoesOn, PassCheckpoint, Scope};
use super::solution::{Solution, Values};
use super::value::{Count, Value};
use crate::rules::{Position, Ruleset};

/// A check calls this after each of its steps, with the number of steps that it has.
pub type Tick<'a> = &'a (dyn Fn(u64) + Sync);

/// The values of every position of one game, in a file or in memory.
pub struct Table(Box<dyn Whole>);

/// What each format gives beside its values.
pub(super) trait Whole: Solution {
    fn summary(&self) -> TableSummary;
    fn verify_checksums(&self, tick: Tick) -> Result<(), Problem>;
    fn verify_sample(&self, samples: u64, tick: Tick) -> Result<(), Problem>;
    fn verify_all(&self, tick: Tick) -> Result<(), Problem>;
}

/// What a table holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableSummary {
    /// The variant that it was built for.
    pub game: Ruleset,
    /// The pawns a side, in a table of one of the 5×5 games.
    pub pawns: Option<u8>,
    /// The file's format version and its bytes, if there is a file.
    pub file: Option<(u32, u64)>,
    /// Whether the counts are for both sides to move. Where the sides are alike, they are for one.
    pub both_sides: bool,
    /// The positions, with the neutron off the home ranks and due to move.
    pub positions: u64,
    /// How many of them are won and lost, by distance from 0.
    pub counts: Vec<Count>,
    /// A position with the longest win, if that takes more than a turn.
    pub longest: Option<Position>,
}

/// Which solver and format a game has.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Five(TableKind),
    General(Scope),
}

impl Subject {
    pub fn of(ruleset: Ruleset) -> Option<Self> {
        TableKind::of(ruleset).map(Self::Five).or_else(|| Scope::of(&ruleset.start()).map(Self::General))
    }

    pub fn path_in(self, dir: &Path) -> PathBuf {
        match self {
            Self::Five(kind) => super::path_in(dir, kind),
            Self::General(scope) => dir.join(format!("{}.table", scope.file_stem())),
        }
    }
}

impl Table {
    /// Where a variant's table is in a folder, or would be. `None` in Neutral King Chess.
    pub fn path_in(dir: &Path, ruleset: Ruleset) -> Option<PathBuf> {
        Some(Subject::of(ruleset)?.path_in(dir))
    }

    /// Opens the variant's table in `dir`, reading only its header. `None` means that there is none.
    pub fn open(dir: &Path, ruleset: Ruleset) -> Result<Option<Self>, TableError> {
        let Some(subject) = Subject::of(ruleset) else { return Ok(None) };
        let path = subject.path_in(dir);
        match subject {
            Subject::Five(kind) => five::Table::open(&path, kind).map(|table| table.map(Self::of)),
            Subject::General(scope) => general::Table::open(&path, Some(scope)).map(|table| table.map(Self::of)),
        }
        .at(&path)
    }

    /// The same, but a table of a game with fewer pawns counts as none.
    pub fn open_full(dir: &Path, ruleset: Ruleset) -> Result<Option<Self>, TableError> {
        Ok(Self::open(dir, ruleset)?.filter(|table| table.covers(&ruleset.start())))
    }

    /// Every table in a folder, or why it cannot be opened.
    pub fn open_all(dir: &Path) -> Result<Vec<Result<Self, TableError>>, TableError> {
        let mut paths = match fs::read_dir(dir) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()).at(dir)?,
        };
        let is_general = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            matches!(name, [b'3'..=b'8', b'x', b'3'..=b'8', b'-', ..]) && name.ends_with(b".table")
        };
        paths.retain(is_general);
        paths.sort();
        let general = paths.iter().map(|path| Ok(general::Table::open(path, None).at(path)?.map(Self::of)));
        let five = TableKind::ALL.into_iter().map(|kind| Self::open(dir, kind.ruleset()));
        Ok(five.chain(general).filter_map(Result::transpose).collect())
    }

    /// Solves the game with this position's rules and pieces in memory; [`Size`](super::Size) says what that takes.
    /// `goes_on` is asked on this thread, many times a second, and is told the distance that has been reached.
    ///
    /// The result is `None` once `goes_on` is false, or if the game has no size. It fails if the memory is not free.
    ///
    /// ```
    /// use neutron::solve::tables::{Solution, Table, Value};
    ///
    /// let catalog = neutron::Catalog::parse("[slim]\nstart = 'ppp/3/1*1/3/PPP w n'\ngoal = 'far'")?;
    /// let start = catalog.find("slim")?.start();
    /// let table = Table::solve(&start, 1, &mut |_| true)?.unwrap();
    /// assert_eq!(table.probe(&start)?, Some(Value::Draw));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(
        position: &Position,
        threads: usize,
        goes_on: &mut dyn FnMut(usize) -> bool,
    ) -> Result<Option<Self>, TableError> {
        Self::solve_keeping(position, threads, None, &mut |turns, _| goes_on(turns))
    }

    /// The same, so that a long solution can be resumed.
    pub(crate) fn solve_keeping(
        position: &Position,
        threads: usize,
        checkpoint: Option<PassCheckpoint>,
        goes_on: &mut GoesOn,
    ) -> Result<Option<Self>, TableError> {
        let Some((scope, size)) = Scope::of(position).and_then(|scope| Some((scope, scope.size()?))) else {
            return Ok(None);
        };
        super::resources::check_memory(size.memory).at(position.ruleset().name().as_ref())?;
        // The test of the target keeps the code for files out of a web page's download.
        let table = match checkpoint.filter(|_| !cfg!(target_family = "wasm")) {
            Some(checkpoint) => checkpoint.solve(scope, threads, goes_on),
            None => general::Table::solve(scope, threads, &mut |turns| goes_on(turns, None)),
        };
        Ok(table.map(Self::of))
    }

    pub(super) fn of(table: impl Whole + 'static) -> Self {
        Self(Box::new(table))
    }

    /// Its game, its size and its counts.
    pub fn summary(&self) -> TableSummary {
        self.0.summary()
    }

    /// Reads all of the file.
    pub fn verify_checksums(&self, tick: Tick) -> Result<(), TableError> {
        self.0.verify_checksums(tick).at(self.path())
    }

    /// Checks that the values of random positions follow from those one turn on.
    pub fn verify_sample(&self, samples: u64, tick: Tick) -> Result<(), TableError> {
        self.0.verify_sample(samples, tick).at(self.path())
    }

    /// Checks every value and the counts, with the whole table in memory.
    pub fn verify_all(&self, tick: Tick) -> Result<(), TableError> {
        self.0.verify_all(tick).at(self.path())
    }
}

impl Values for Table {
    fn value(&self, position: &Position) -> Result<Value, Problem> {
        self.0.value(position)
    }
}

impl Solution for Table {
    fn path(&self) -> &Path {
        self.0.path()
    }

    fn covers(&self, position: &Position) -> bool {
        self.0.covers(position)
    }
}
