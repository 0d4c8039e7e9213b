//! Labelled positions, and their file format.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::TrainError;
use crate::eval::{Header, Layout, View};

const MAGIC: &[u8; 8] = b"NEUTDATA";
/// Room for the most positions that a file of any game is made with.
const MAX_FILE: u64 = 80 << 20;

/// Why a file is no training data.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is past the limit.
    #[error("it is larger than {} MiB", MAX_FILE >> 20)]
    TooLarge,
    /// It is something else, or damaged.
    #[error("it is not training data")]
    Foreign,
}

/// A position with its label.
#[derive(Clone, Copy)]
pub struct Sample {
    /// The position.
    pub view: View,
    /// The share of the point that the mover should expect.
    pub target: f32,
}

/// A file of training data.
pub struct DataFile {
    /// Which games it is of.
    pub layout: Layout,
    /// A digest of the settings that it was made with. It is 0 in files before version 3.
    pub settings: u64,
    /// Its positions.
    pub samples: Vec<Sample>,
}

impl DataFile {
    /// Reads a file of any version.
    pub fn read(path: &Path) -> Result<Self, DataError> {
        let mut bytes = Vec::new();
        if File::open(path)?.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
            return Err(DataError::TooLarge);
        }
        Self::parse(&bytes).ok_or(DataError::Foreign)
    }

    /// All the `.data` files of some folders as one. They must be of one game.
    pub fn read_folders(folders: &[PathBuf]) -> Result<Self, TrainError> {
        let mut all: Option<Self> = None;
        for folder in folders {
            let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let paths: BTreeSet<PathBuf> = listed.map_err(|error| TrainError::file(folder, error))?;
            for path in paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "data")) {
                let Self { layout, mut samples, .. } =
                    Self::read(path).map_err(|error| TrainError::file(path, error))?;
                let all = all.get_or_insert(Self { layout, settings: 0, samples: Vec::new() });
                if layout != all.layout {
                    return Err(TrainError::file(
                        path,
                        format!("it is for {layout}, and the others for {}", all.layout),
                    ));
                }
                all.samples.append(&mut samples);
            }
        }
        let empty = || TrainError::file(folders.first().cloned().unwrap_or_default(), "it holds no training data");
        all.filter(|all| !all.samples.is_empty()).ok_or_else(empty)
    }

    /// The settings of a file and how many whole samples it has, without reading those.
    pub(super) fn read_summary(path: &Path) -> Result<(u64, u64), DataError> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        let size = file.metadata()?.len();
        file.take(32).read_to_end(&mut bytes)?;
        let (header, settings, rest) = split(&bytes).ok_or(DataError::Foreign)?;
        let body = size.saturating_sub((bytes.len() - rest.len()) as u64);
        Ok((settings, body / sample_size(header.layout) as u64))
    }

    /// `None` unless the bytes are whole, valid samples.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (Header { layout, unseen_holes, .. }, settings, body) = split(bytes)?;
        let board = (0..layout.ranks).map(|rank| ((1 << layout.files) - 1) << (8 * rank)).sum::<u64>();
        let samples = body.chunks(sample_size(layout)).map(|record| {
            let (planes, &[a, b, c, d]) = record.split_at_checked(8 * layout.planes)? else { return None };
            let mut view = View { planes: Default::default(), anchor: u16::from_le_bytes([a, b]).into() };
            for (number, (plane, &bytes)) in view.planes.iter_mut().zip(planes.as_chunks().0).enumerate() {
                *plane = u64::from_le_bytes(bytes) | if number < 2 { unseen_holes } else { 0 };
            }
            let valid = view.anchor < layout.anchors() && view.planes.iter().all(|plane| plane & !board == 0);
            valid.then(|| Sample { view, target: f32::from(u16::from_le_bytes([c, d])) / f32::from(u16::MAX) })
        });
        Some(Self { layout, settings, samples: samples.collect::<Option<_>>()? })
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &self.layout.header(0), &self.settings.to_le_bytes()].concat();
        for Sample { view, target } in &self.samples {
            view.planes[..self.layout.planes].iter().for_each(|plane| bytes.extend(plane.to_le_bytes()));
            bytes.extend((view.anchor as u16).to_le_bytes());
            bytes.extend(((target * f32::from(u16::MAX)) as u16).to_le_bytes());
        }
        bytes
    }
}

/// Its planes, its anchor and its label.
fn sample_size(layout: Layout) -> usize {
    8 * layout.planes + 4
}

/// The header, the settings and the samples' bytes.
fn split(bytes: &[u8]) -> Option<(Header, u64, &[u8])> {
    let (header, rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let header = Header::read(header).ok()?;
    let (settings, body) = if header.version < 3 { (&[0; 8], rest) } else { rest.split_first_chunk()? };
    Some((header, u64::from_le_bytes(*settings), body))
}
