//! A table's file as a [`Solution`].

use std::path::{Path, PathBuf};

use super::board::{MIDDLE, TableKind};
use super::file::{Header, Reader};
use super::index::{FULL_PAWNS, Placement};
use crate::rules::Position;
use crate::solve::tables::error::Problem;
use crate::solve::tables::solution::{Solution, Values};
use crate::solve::tables::value::Value;

/// The table of one 5×5 game, probed in place.
pub struct Table {
    pub(super) path: PathBuf,
    pub(super) reader: Reader,
}

impl Table {
    /// Reads only the header. `None` means that there is no such file.
    pub fn open(path: &Path, kind: TableKind) -> Result<Option<Self>, Problem> {
        match Reader::open(path, kind)? {
            Some(reader) if !reader.header.finished => Err(Problem::Unfinished),
            reader => Ok(reader.map(|reader| Self { path: path.to_owned(), reader })),
        }
    }

    pub fn header(&self) -> &Header {
        &self.reader.header
    }
}

impl Values for Table {
    fn value(&self, position: &Position) -> Result<Value, Problem> {
        self.reader.value(position)
    }
}

impl Solution for Table {
    fn path(&self) -> &Path {
        &self.path
    }

    fn covers(&self, position: &Position) -> bool {
        TableKind::of(position.ruleset()) == Some(self.header().kind) && has_pawns(position, self.header().pawns)
    }
}

impl TableKind {
    /// The game whose full table has this position.
    pub fn covering(position: &Position) -> Option<Self> {
        Self::of(position.ruleset()).filter(|_| has_pawns(position, FULL_PAWNS))
    }
}

fn has_pawns(position: &Position, each: u8) -> bool {
    let Placement { mover, waiter, .. } = Placement::of(position);
    [mover, waiter].map(u32::count_ones) == [u32::from(each); 2]
}

/// The values that a table holds, from which all others follow.
pub trait Stored {
    fn kind(&self) -> TableKind;

    /// The value of a canonical position with the neutron on a contested square.
    fn stored(&self, setup: Placement) -> Result<Value, Problem>;

    /// The value of a position with the neutron off the home ranks and due to move.
    #[inline(always)]
    fn with_neutron_due(&self, setup: Placement) -> Result<Value, Problem> {
        let contested = setup.neutron & self.kind().contested(setup.pawns()) != 0;
        if contested { self.stored(setup.canonical()) } else { Ok(Value::Win(1)) }
    }
}

impl<S: Stored> Values for S {
    fn value(&self, position: &Position) -> Result<Value, Problem> {
        let setup = Placement::of(position);
        if setup.neutron & MIDDLE != 0 && position.neutron_due() {
            self.with_neutron_due(setup)
        } else {
            self.derive(position)
        }
    }
}

impl Stored for Reader {
    fn kind(&self) -> TableKind {
        self.header.kind
    }

    fn stored(&self, setup: Placement) -> Result<Value, Problem> {
        self.read(setup)
    }
}
