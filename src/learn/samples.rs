//! The file format of training data.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::eval::{self, Layout, View};

const MAGIC: &[u8; 8] = b"NEUTDATA";
/// Room for the most positions that a file of any game is made with.
const MAX_FILE: u64 = 80 << 20;

#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {} MiB", MAX_FILE >> 20)]
    TooLarge,
    #[error("it is not training data")]
    Foreign,
}

pub struct Sample {
    pub view: View,
    /// The share of the point that the mover should expect.
    pub target: f32,
}

pub fn encode(layout: &Layout, samples: &[Sample]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &layout.signature()].concat();
    for Sample { view, target } in samples {
        bytes.extend(view.planes[..layout.planes].iter().flat_map(|plane| plane.to_le_bytes()));
        bytes
            .extend([view.anchor as u16, (target * f32::from(u16::MAX)) as u16].into_iter().flat_map(u16::to_le_bytes));
    }
    bytes
}

pub fn read(path: &Path) -> Result<(Layout, Vec<Sample>), DataError> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
        return Err(DataError::TooLarge);
    }
    decode(&bytes).ok_or(DataError::Foreign)
}

/// `None` unless the bytes are whole, valid samples.
pub fn decode(bytes: &[u8]) -> Option<(Layout, Vec<Sample>)> {
    let (header, body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let layout = Layout::read(header, &eval::built_in_layouts()).ok()?;
    let board = (0..layout.ranks).map(|rank| ((1 << layout.files) - 1) << (8 * rank)).sum::<u64>();
    let samples = body.chunks(8 * layout.planes + 4).map(|record| {
        let (planes, &[a, b, c, d]) = record.split_at_checked(8 * layout.planes)? else { return None };
        let mut view = View { planes: Default::default(), anchor: u16::from_le_bytes([a, b]).into() };
        view.planes.iter_mut().zip(planes.as_chunks().0).for_each(|(plane, bytes)| *plane = u64::from_le_bytes(*bytes));
        let valid = view.anchor < layout.anchors() && view.planes.iter().all(|plane| plane & !board == 0);
        valid.then(|| Sample { view, target: f32::from(u16::from_le_bytes([c, d])) / f32::from(u16::MAX) })
    });
    Some((layout, samples.collect::<Option<_>>()?))
}
