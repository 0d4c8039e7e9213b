//! The quantised networks (NNUE) and their file format; docs/training.md describes both.
//!
//! All arithmetic is on integers, so every instruction set gives the same scores.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::layout::{Layout, MAX_PLANES, SignatureError};
use super::view::{Planes, View, Viewpoint};
use crate::rules::{Square, Step, squares};
use crate::system::cpu::{Cpu, ONE, Portable};

const MAGIC: &[u8; 8] = b"NEUTNNUE";
/// Centipawns for each unit of log-odds.
pub const SCALE: i32 = 200;
pub const MAX_SCORE: i32 = 3000;
/// No network is this large, so no more is read.
const MAX_FILE: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a network file")]
    Foreign,
    #[error(transparent)]
    Signature(#[from] SignatureError),
}

/// One hidden layer, with separate weights for each square of the neutral piece.
pub struct Network {
    pub layout: Layout,
    /// By anchor, input and neuron.
    weights: Vec<i8>,
    /// By anchor: the neurons' biases, their output weights, and the output's bias.
    heads: Vec<i16>,
}

impl Network {
    /// `named` are the layouts that a file may give by name.
    pub fn read(path: &Path, named: &[Layout]) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE).read_to_end(&mut bytes)?;
        Self::parse(&bytes, named)
    }

    pub fn parse(bytes: &[u8], named: &[Layout]) -> Result<Self, NetworkError> {
        let (header, body) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(NetworkError::Foreign)?;
        let layout = Layout::read(header, named)?;
        let (weights, heads) = (body.split_at_checked(layout.anchors() * layout.inputs() * layout.hidden))
            .filter(|(_, heads)| heads.len() == 2 * layout.anchors() * (2 * layout.hidden + 1))
            .ok_or(SignatureError::Shape)?;
        let heads = heads.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        Ok(Self { layout, weights: bytemuck::cast_slice(weights).to_vec(), heads })
    }

    #[inline(always)]
    fn head(&self, layout: &Layout, anchor: usize) -> &[i16] {
        &self.heads[anchor * (2 * layout.hidden + 1)..][..2 * layout.hidden + 1]
    }
}

/// A network with one thread's accumulators.
///
/// The neutral piece moves in most turns, which changes every input. So an accumulator is kept for each of its squares
/// in each orientation, and is updated by the pieces that differ from when it was last used.
pub struct Evaluator {
    pub network: Arc<Network>,
    planes: Vec<Planes>,
    sums: Vec<i16>,
    /// By orientation and square, the input in the first plane.
    inputs: [[u8; 64]; 4],
}

impl Evaluator {
    pub fn new(network: Arc<Network>) -> Self {
        let layout = &network.layout;
        let slots = 0..4 * layout.anchors();
        let sums = slots.clone().flat_map(|slot| &network.head(layout, slot / 4)[..layout.hidden]).copied().collect();
        Self { planes: vec![[0; MAX_PLANES]; slots.len()], sums, inputs: Viewpoint::inputs(layout), network }
    }

    /// Makes `slot` an evaluator with this network, keeping its accumulators if it is one already.
    pub fn renew(slot: &mut Option<Self>, network: Option<&Arc<Network>>) {
        let kept = slot.take().filter(|old| network.is_some_and(|network| Arc::ptr_eq(&old.network, network)));
        *slot = kept.or_else(|| network.cloned().map(Self::new));
    }

    pub fn score_view(&mut self, view: &View) -> i32 {
        let layout = self.network.layout;
        self.update(Portable, &layout, &view.planes, Viewpoint::upright(view.anchor)).score()
    }

    /// Brings the viewpoint's accumulator up to date. `layout` is the network's own, passed in so that its figures are
    /// constants.
    #[inline(always)]
    pub fn update<C: Cpu>(&mut self, cpu: C, layout: &Layout, planes: &Planes, point: Viewpoint) -> Neurons<'_, C> {
        let (slot, hidden, size) =
            (4 * point.anchor + point.orientation(), layout.hidden, layout.inputs() * layout.hidden);
        let (known, sums) = (&mut self.planes[slot], &mut self.sums[slot * hidden..][..hidden]);
        let weights = Weights {
            all: &self.network.weights[point.anchor * size..][..size],
            inputs: &self.inputs[point.orientation()],
            area: layout.files * layout.ranks,
            hidden,
        };
        // One loop over the planes that differ is easier to predict than a test of each.
        let stale =
            (0..layout.planes).fold(0, |stale, plane| stale | u64::from(known[plane] != planes[plane]) << plane);
        for plane in squares(stale).map(|bit| bit.index() % MAX_PLANES) {
            for square in squares(known[plane] ^ planes[plane]) {
                let sign = 2 * (planes[plane] >> square.index() & 1) as i16 - 1;
                cpu.accumulate(sums, weights.of(plane, square), sign);
            }
        }
        known[..layout.planes].copy_from_slice(&planes[..layout.planes]);
        Neurons { cpu, sums, weights, head: &self.network.head(layout, point.anchor)[hidden..] }
    }
}

/// The first layer from one viewpoint.
struct Weights<'a> {
    all: &'a [i8],
    inputs: &'a [u8; 64],
    area: usize,
    hidden: usize,
}

impl Weights<'_> {
    #[inline(always)]
    fn of(&self, plane: usize, square: Square) -> &[i8] {
        &self.all[(plane * self.area + usize::from(self.inputs[square.index()])) * self.hidden..][..self.hidden]
    }
}

/// The hidden layer in one position, before its activation.
pub struct Neurons<'a, C> {
    cpu: C,
    sums: &'a [i16],
    weights: Weights<'a>,
    /// The output's weights and its bias.
    head: &'a [i16],
}

impl<C: Cpu> Neurons<'_, C> {
    /// For the mover.
    #[inline(always)]
    pub fn score(&self) -> i32 {
        self.output(None)
    }

    /// The score if a piece of that plane had made the step. Nothing is stored, so it costs far less than an update.
    #[inline(always)]
    pub fn score_with(&self, plane: usize, step: Step) -> i32 {
        self.output(Some([self.weights.of(plane, step.from()), self.weights.of(plane, step.to())]))
    }

    #[inline(always)]
    fn output(&self, change: Option<[&[i8]; 2]>) -> i32 {
        let (one, hidden) = (i32::from(ONE), self.sums.len());
        let log_odds =
            self.cpu.activate(self.sums, change, &self.head[..hidden]) / (one * one) + i32::from(self.head[hidden]);
        (log_odds * SCALE / one).clamp(-MAX_SCORE, MAX_SCORE)
    }
}
