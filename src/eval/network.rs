//! A quantised network (NNUE) and its file; docs/training.md describes both.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::aligned::Aligned;
use super::layout::{Header, HeaderError, Layout};
use crate::rules::{Ruleset, squares};
use crate::system::cpu::{BLOCK, ONE};

const MAGIC: &[u8; 8] = b"NEUTNNUE";
pub(crate) const MAX_NEURONS: usize = 1024;
/// No network is this large, so no more is read.
const MAX_FILE: u64 = 32 << 20;
/// The kernels multiply an output weight by an activation in 16 bits.
const MAX_HEAD: f32 = 511.0;

/// Why a file is no network.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is something else.
    #[error("not a network file")]
    Foreign,
    /// Its version or its shape is unknown.
    #[error(transparent)]
    Header(#[from] HeaderError),
    /// It is for the first game, and the second was wanted.
    #[error("it is a network for {0}, and not for {1}")]
    OtherGame(Layout, Ruleset),
}

/// One hidden layer, with separate weights for each square of the neutral piece.
#[derive(PartialEq, Eq)]
pub struct Network {
    pub(crate) layout: Layout,
    pub(crate) neurons: usize,
    /// By anchor, input and neuron.
    weights: Aligned<i8>,
    /// By anchor: the neurons' biases, their output weights, and the output's bias.
    heads: Vec<i16>,
}

/// In real numbers, an anchor's weights are rows with a value for each neuron: one row for each input, then these.
#[derive(Clone, Copy)]
pub(crate) enum HeadRow {
    Biases,
    OutputWeights,
    /// Only its first value counts.
    OutputBias,
}

impl HeadRow {
    pub const COUNT: usize = 3;
}

impl Network {
    /// Reads a network's file, of any version.
    pub fn read(path: &Path) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    /// The same, if it is a network for this game.
    pub fn read_for(path: &Path, ruleset: Ruleset) -> Result<Self, NetworkError> {
        match Self::read(path)? {
            network if network.layout == Layout::of(ruleset) => Ok(network),
            other => Err(NetworkError::OtherGame(other.layout, ruleset)),
        }
    }

    /// Reads a network's file from memory.
    pub fn parse(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (header, body) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(NetworkError::Foreign)?;
        let Header { layout, neurons, unseen_holes, .. } = Header::read(header)?;
        let (weights, heads) = (body.split_at_checked(layout.anchors() * layout.inputs() * neurons))
            .filter(|_| Self::is_width(neurons))
            .filter(|(_, heads)| heads.len() == 2 * layout.anchors() * (2 * neurons + 1))
            .ok_or(HeaderError::Shape)?;
        let mut weights = Aligned::<i8>::new(bytemuck::cast_slice(weights));
        for anchor in weights.chunks_mut(layout.inputs() * neurons) {
            for input in squares(unseen_holes).flat_map(|hole| [0, 1].map(|plane| layout.input(plane, hole.index()))) {
                anchor[input * neurons..][..neurons].fill(0);
            }
        }
        let heads = heads.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        Ok(Self { layout, neurons, weights, heads })
    }

    /// The network's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            [MAGIC, &self.layout.header(self.neurons)[..], bytemuck::cast_slice(&self.weights[..])].concat();
        bytes.extend(self.heads.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    /// Whether a network can have so many neurons.
    pub fn is_width(neurons: usize) -> bool {
        (1..=MAX_NEURONS).contains(&neurons) && neurons.is_multiple_of(BLOCK)
    }

    /// Which games it is for.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Quantises a network. `fill` is given an anchor, the number of a row, and zeros to add that row to.
    #[inline(always)]
    pub(crate) fn from_rows(layout: Layout, neurons: usize, mut fill: impl FnMut(usize, usize, &mut [f32])) -> Self {
        let (mut weights, mut heads, mut values) = (Vec::new(), Vec::new(), vec![0.0; neurons]);
        let rounded = |value: f32, most: f32| (value * f32::from(ONE)).round_ties_even().clamp(-most, most);
        for anchor in 0..layout.anchors() {
            for row in 0..layout.inputs() + HeadRow::COUNT {
                values.fill(0.0);
                fill(anchor, row, &mut values);
                if row < layout.inputs() {
                    weights.extend(values.iter().map(|&value| rounded(value, i8::MAX.into()) as i8));
                } else {
                    let count = if row == layout.inputs() + HeadRow::OutputBias as usize { 1 } else { neurons };
                    heads.extend(values[..count].iter().map(|&value| rounded(value, MAX_HEAD) as i16));
                }
            }
        }
        Self { layout, neurons, weights: Aligned::new(&weights), heads }
    }

    /// A row in real numbers.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn row(&self, anchor: usize, row: usize) -> Vec<f32> {
        let real = |weight: i16| f32::from(weight) / f32::from(ONE);
        match row.checked_sub(self.layout.inputs()) {
            None => {
                self.weights(anchor)[row * self.neurons..][..self.neurons].iter().map(|&w| real(w.into())).collect()
            }
            Some(row) => self.head(anchor)[row * self.neurons..].iter().take(self.neurons).map(|&w| real(w)).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn weights(&self, anchor: usize) -> &[i8] {
        let size = self.layout.inputs() * self.neurons;
        &self.weights[anchor * size..][..size]
    }

    #[inline(always)]
    pub(super) fn head(&self, anchor: usize) -> &[i16] {
        &self.heads[anchor * (2 * self.neurons + 1)..][..2 * self.neurons + 1]
    }
}
