//! The general evaluation, which makes a network for a game that it has never seen.
//!
//! It holds a row of weights for each [feature](super::features). A row of the game's network is the sum of those of
//! its features, so the search then runs as fast as with any other network.

use super::features::{self, Features};
use super::layout::HeaderError;
use super::{Layout, Network, NetworkError};
use crate::rules::Ruleset;
use crate::system::cpu::vectorised;

/// The magic and the format's version. A change to the features needs new weights, and so a new version.
const MAGIC: &[u8; 9] = b"NEUTGENL\x01";
/// What 1.0 is in the file.
const ONE: f32 = 127.0;

pub(crate) struct General {
    neurons: usize,
    /// By feature and neuron.
    weights: Vec<i8>,
}

impl General {
    pub fn parse(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights: Vec<i8> = bytemuck::cast_slice(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?).to_vec();
        let neurons = weights.len() / features::COUNT;
        let is_whole = weights.len() == neurons * features::COUNT && Network::is_width(neurons);
        Ok(is_whole.then_some(Self { neurons, weights }).ok_or(HeaderError::Shape)?)
    }

    /// The file for these weights, which are by feature and neuron.
    #[cfg(not(target_family = "wasm"))]
    pub fn file(weights: impl Iterator<Item = f32>) -> Vec<u8> {
        MAGIC.iter().copied().chain(weights.map(|weight| (weight * ONE).round() as i8 as u8)).collect()
    }

    /// `None` for chess.
    pub fn network_for(&self, ruleset: Ruleset) -> Option<Network> {
        let features = Features::of(ruleset)?;
        Some(vectorised(
            #[inline(always)]
            || {
                Network::from_rows(
                    Layout::of(ruleset),
                    self.neurons,
                    #[inline(always)]
                    |anchor, row, values| {
                        for feature in features.of_row(anchor, row) {
                            let weights = &self.weights[usize::from(feature) * self.neurons..][..self.neurons];
                            for (value, &weight) in values.iter_mut().zip(weights) {
                                *value += f32::from(weight) * ONE.recip();
                            }
                        }
                    },
                )
            },
        ))
    }
}
