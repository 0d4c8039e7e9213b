//! What a game's networks see, and the sixteen bytes that state it in a file.

use std::fmt;

use crate::rules::{Ruleset, Terrain, Variant, with_board};

use super::Evaluate;

pub const MAX_PLANES: usize = 8;
/// The format of networks and training data that this program writes.
const VERSION: u8 = 3;

/// The inputs of a network. Games with the same board and the same moves have the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// That of the game's terrain, or 0 in chess.
    pub(crate) fingerprint: u64,
    pub(crate) files: usize,
    pub(crate) ranks: usize,
    /// Whether each square of the neutral piece has weights of its own.
    pub(crate) anchored: bool,
    /// Ranks at either end on which the neutral piece never stands in a position that is scored.
    pub(crate) margin: usize,
    /// Kinds of piece, for both sides.
    pub(crate) planes: usize,
}

/// What follows the magic in networks and in training data.
pub(crate) struct Header {
    pub version: u8,
    pub layout: Layout,
    pub neurons: usize,
    /// Holes that the file's positions do not show, as those of version 1 did not.
    pub unseen_holes: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum HeaderError {
    #[error("it has format version {0}, and this program reads versions 1 to {VERSION}")]
    Version(u8),
    #[error("it is for no game that this program has, or has another size")]
    Shape,
}

impl Layout {
    pub(crate) const CHESS: Self = Self { fingerprint: 0, files: 8, ranks: 8, anchored: true, margin: 0, planes: 8 };

    /// The layout of a game's networks.
    pub fn of(ruleset: Ruleset) -> Self {
        with_board!(&ruleset.start().board, board => board.layout())
    }

    #[inline(always)]
    pub(crate) fn on(terrain: &Terrain, anchored: bool) -> Self {
        Self {
            fingerprint: terrain.fingerprint,
            files: terrain.files.into(),
            ranks: terrain.ranks.into(),
            anchored,
            margin: anchored.into(),
            planes: if terrain.fairies { MAX_PLANES } else { 2 },
        }
    }

    /// The first built-in game that has this layout.
    pub fn built_in_game(&self) -> Option<Ruleset> {
        Ruleset::built_in().find(|&ruleset| Self::of(ruleset) == *self)
    }

    /// The squares that the neutral piece can be seen on.
    #[inline(always)]
    pub(crate) const fn anchors(&self) -> usize {
        if self.anchored { (self.ranks - 2 * self.margin) * self.files.div_ceil(2) } else { 1 }
    }

    /// Inputs for each anchor.
    #[inline(always)]
    pub(crate) const fn inputs(&self) -> usize {
        self.planes * self.files * self.ranks
    }

    /// The file and rank of an anchor.
    pub(crate) const fn anchor_place(&self, anchor: usize) -> (usize, usize) {
        (anchor % self.files.div_ceil(2), anchor / self.files.div_ceil(2) + self.margin)
    }

    /// The plane, file and rank of an input.
    pub(crate) const fn input_place(&self, input: usize) -> (usize, usize, usize) {
        (input / (self.files * self.ranks), input % self.files, input / self.files % self.ranks)
    }

    /// The input for a bit of a plane.
    #[inline(always)]
    pub(crate) const fn input(&self, plane: usize, square: usize) -> usize {
        (plane * self.ranks + square / 8) * self.files + square % 8
    }

    pub(crate) fn header(&self, neurons: usize) -> Vec<u8> {
        let shape = [self.files, self.ranks, self.margin, self.planes, self.anchored.into()].map(|count| count as u8);
        [&[VERSION][..], &shape, &(neurons as u16).to_le_bytes(), &self.fingerprint.to_le_bytes()].concat()
    }
}

impl Header {
    pub fn read(bytes: &[u8; 16]) -> Result<Self, HeaderError> {
        let [version, a, b, c, d, e, f, g, fingerprint @ ..] = *bytes;
        let ([files, ranks, margin, planes, anchored], neurons) = match version {
            1 => return Self::read_named(d.into(), &bytes[5..]).ok_or(HeaderError::Shape),
            2 => ([a, e, b, c, f].map(usize::from), d.into()),
            VERSION => ([a, b, c, d, e].map(usize::from), u16::from_le_bytes([f, g]).into()),
            _ => return Err(HeaderError::Version(version)),
        };
        let is_board = [files, ranks].iter().all(|count| (3..=8).contains(count));
        let is_valid = is_board && margin <= anchored && anchored <= 1 && [2, MAX_PLANES].contains(&planes);
        let fingerprint = u64::from_le_bytes(fingerprint);
        let layout = Layout { fingerprint, files, ranks, anchored: anchored == 1, margin, planes };
        is_valid.then_some(Self { version, layout, neurons, unseen_holes: 0 }).ok_or(HeaderError::Shape)
    }

    /// Version 1 gave a built-in game's name.
    fn read_named(neurons: usize, name: &[u8]) -> Option<Self> {
        let ruleset = Ruleset::from(str::from_utf8(name).ok()?.trim_end_matches('\0').parse::<Variant>().ok()?);
        Some(Self { version: 1, layout: Layout::of(ruleset), neurons, unseen_holes: ruleset.terrain().holes })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.built_in_game() {
            Some(ruleset) => ruleset.fmt(f),
            None => write!(f, "the {}x{} game {:016x}", self.files, self.ranks, self.fingerprint),
        }
    }
}
