//! A variant ready for play, whether built in or defined at run time.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use super::row::{Family, Row};
use super::terrain::Terrain;
use super::{Color, Position, Square, Variant};

/// The rules of one variant: a built-in one, from a [`Variant`], or one from a variants file. Equal definitions give
/// equal rulesets.
#[derive(Clone, Copy)]
pub struct Ruleset(&'static Entry);

struct Entry {
    row: Row,
    base: Variant,
    terrain: Terrain,
}

static BUILT_IN: LazyLock<Vec<Entry>> =
    LazyLock::new(|| Variant::ALL.iter().map(|&variant| Entry::new(*variant.row(), variant)).collect());

impl Entry {
    fn new(row: Row, base: Variant) -> Self {
        Self { terrain: Terrain::of(&row), row, base }
    }
}

impl Ruleset {
    pub fn built_in() -> impl Iterator<Item = Self> + Clone {
        BUILT_IN.iter().map(Self)
    }

    /// A ruleset that is never freed.
    pub(super) fn leak(row: Row, base: Variant) -> Self {
        Self(Box::leak(Box::new(Entry::new(row, base))))
    }

    pub fn row(self) -> &'static Row {
        &self.0.row
    }

    /// The name that options, flags and records use.
    pub fn name(self) -> &'static str {
        self.0.row.name
    }

    /// The name for people.
    pub fn title(self) -> &'static str {
        self.0.row.title
    }

    /// The board's width.
    pub fn files(self) -> u8 {
        self.0.terrain.files
    }

    /// The board's height.
    pub fn ranks(self) -> u8 {
        self.0.terrain.ranks
    }

    /// Whether the board has this square: it is within the edges, and no hole.
    pub fn has_square(self, square: Square) -> bool {
        square.file() < self.files() && square.rank() < self.ranks() && self.0.terrain.holes & square.bit() == 0
    }

    pub fn family(self) -> Family {
        self.0.row.backend.family()
    }

    pub(crate) fn terrain(self) -> &'static Terrain {
        &self.0.terrain
    }

    /// The built-in variant that this is, or that it was derived from.
    pub fn base(self) -> Variant {
        self.0.base
    }

    pub fn is_built_in(self) -> bool {
        self == self.base().into()
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        self.position(self.0.row.start).expect("a ruleset's start is valid")
    }

    pub(crate) fn fen_fields(self) -> usize {
        self.0.row.start.split(' ').count()
    }

    /// For a message: how this differs from the ruleset that is `wanted`.
    pub fn unlike(self, wanted: Self) -> String {
        match self.name() == wanted.name() {
            true => format!("{self} with other rules than it has now"),
            false => format!("{self}, not {wanted}"),
        }
    }

    /// A far goal is played as the near one with the colours exchanged: White then aims for the rank that is Black's on
    /// the board. This maps a player to the board's colour, and back.
    pub(super) fn recolor(self, color: Color) -> Color {
        if self.0.row.switches.far_goal { !color } else { color }
    }
}

impl From<Variant> for Ruleset {
    fn from(variant: Variant) -> Self {
        Self(&BUILT_IN[variant as usize])
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Ruleset {}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
