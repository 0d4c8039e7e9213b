//! The dimensions of a game's network, and the sixteen bytes that state them in a file.

use std::fmt;

use crate::rules::Terrain;

pub const MAX_PLANES: usize = 8;
/// The neurons of every network for a board that is not compiled in.
const RUN_TIME_NEURONS: usize = 128;
/// The first format version in which a board need not be square or built in.
const ANY_BOARD: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub subject: Subject,
    pub files: usize,
    pub ranks: usize,
    /// Whether each square of the neutral piece has weights of its own.
    pub anchored: bool,
    /// Ranks at either end on which the neutral piece never stands in a position that is scored.
    pub margin: usize,
    /// Kinds of piece, for both sides.
    pub planes: usize,
    /// Neurons.
    pub hidden: usize,
}

/// Which games a network is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Those of a compiled board, which this variant names.
    Named(&'static str),
    /// Those on a terrain with this fingerprint.
    Terrain(u64),
}

#[derive(Debug, thiserror::Error)]
pub enum SignatureError {
    #[error("it has format version {0}, and this program reads versions 1 and {ANY_BOARD}")]
    Version(u8),
    #[error("it is for no game that this program has, or has another size")]
    Shape,
}

impl Layout {
    /// For a board that is not compiled in.
    #[inline(always)]
    pub fn on(terrain: &Terrain, anchored: bool) -> Self {
        Self {
            subject: Subject::Terrain(terrain.fingerprint),
            files: terrain.files.into(),
            ranks: terrain.ranks.into(),
            anchored,
            margin: anchored.into(),
            planes: if terrain.fairies { MAX_PLANES } else { 2 },
            hidden: RUN_TIME_NEURONS,
        }
    }

    /// The squares that the neutral piece can be seen on.
    #[inline(always)]
    pub const fn anchors(&self) -> usize {
        if self.anchored { (self.ranks - 2 * self.margin) * self.files.div_ceil(2) } else { 1 }
    }

    /// Inputs for each anchor.
    #[inline(always)]
    pub const fn inputs(&self) -> usize {
        self.planes * self.files * self.ranks
    }

    /// What follows the magic in networks and in training data.
    pub fn signature(&self) -> [u8; 16] {
        let (version, subject) = match self.subject {
            Subject::Named(name) => (1, name.as_bytes().to_vec()),
            Subject::Terrain(fingerprint) => {
                (ANY_BOARD, [&[self.ranks as u8, self.anchored.into(), 0][..], &fingerprint.to_le_bytes()].concat())
            }
        };
        let mut bytes = [0; 16];
        bytes[..5].copy_from_slice(&[
            version,
            self.files as u8,
            self.margin as u8,
            self.planes as u8,
            self.hidden as u8,
        ]);
        bytes[5..5 + subject.len()].copy_from_slice(&subject);
        bytes
    }

    /// The inverse of [`Layout::signature`], given the layouts that are known by name.
    pub fn read(signature: &[u8; 16], named: &[Self]) -> Result<Self, SignatureError> {
        let [version, files, _, planes, _, ranks, anchored, _, fingerprint @ ..] = *signature;
        let layout = match version {
            1 => named.iter().copied().find(|layout| layout.signature() == *signature),
            ANY_BOARD if [files, ranks].iter().all(|count| (3..=8).contains(count)) => Some(Self {
                subject: Subject::Terrain(u64::from_le_bytes(fingerprint)),
                files: files.into(),
                ranks: ranks.into(),
                anchored: anchored != 0,
                margin: (anchored != 0).into(),
                planes: if planes == 2 { 2 } else { MAX_PLANES },
                hidden: RUN_TIME_NEURONS,
            }),
            ANY_BOARD => None,
            _ => return Err(SignatureError::Version(version)),
        };
        layout.filter(|layout| layout.signature() == *signature).ok_or(SignatureError::Shape)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.subject {
            Subject::Named(name) => f.write_str(name),
            Subject::Terrain(fingerprint) => write!(f, "the {}x{} game {fingerprint:016x}", self.files, self.ranks),
        }
    }
}
