//! Scoring positions with a network. All arithmetic is on integers, so every instruction set gives the same scores.
//!
//! The search calls these functions and does not inline them. So they can use the widest vectors that the processor
//! has, and know the network's width as a constant, with no further copy of the search.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::aligned::Aligned;
use super::layout::MAX_PLANES;
use super::network::Network;
use super::view::{Planes, View, Viewpoint};
use crate::rules::{MAX_STEPS, Square, Step, squares};
use crate::system::cpu::{Cpu, Kernels, ONE, Widest, with_widest};

/// Centipawns for each unit of log-odds.
pub(crate) const SCALE: i32 = 200;
pub(crate) const MAX_SCORE: i32 = 3000;

/// One for each step of a list.
pub(super) type Scores = ArrayVec<i32, MAX_STEPS>;

/// A network with one thread's accumulators.
///
/// The neutral piece moves in most turns, which changes every input. So an accumulator is kept for each of its squares
/// in each orientation, and is updated by the pieces that differ from when it was last used.
pub struct Evaluator {
    network: Arc<Network>,
    cpu: Widest,
    planes: Vec<Planes>,
    sums: Aligned<i16>,
    /// By orientation and square, the input in the first plane.
    inputs: [[u8; 64]; 4],
}

/// Evaluates `$body` with `$hidden` bound to the hidden layer in a position.
macro_rules! with_hidden_layer {
    ($self:ident, $planes:ident, $point:ident, $hidden:ident => $body:expr) => {
        with_hidden_layer!(@usual_widths [32, 64, 128, 192, 256] $self, $planes, $point, $hidden => $body)
    };
    (@usual_widths [$($width:literal),*] $self:ident, $planes:ident, $point:ident, $hidden:ident => $body:expr) => {
        with_widest!($self.cpu, cpu => cpu.run(#[inline(always)] || match $self.network.neurons {
            $($width => {
                let $hidden = $self.update(cpu, $width, $planes, $point);
                $body
            })*
            neurons => {
                let $hidden = $self.update(cpu, neurons, $planes, $point);
                $body
            }
        }))
    };
}

impl Evaluator {
    /// An evaluator for one thread.
    pub fn new(network: Arc<Network>) -> Self {
        let slots = 0..4 * network.layout.anchors();
        let sums: Vec<i16> =
            slots.clone().flat_map(|slot| &network.head(slot / 4)[..network.neurons]).copied().collect();
        let (planes, inputs) = (vec![[0; MAX_PLANES]; slots.len()], Viewpoint::inputs(&network.layout));
        Self { network, cpu: Widest::detect(), planes, sums: Aligned::new(&sums), inputs }
    }

    /// The evaluator in `slot` if it has this network, with its accumulators; otherwise a new one in its place.
    pub(crate) fn renew<'a>(slot: &'a mut Option<Self>, network: &Arc<Network>) -> &'a mut Self {
        slot.take_if(|old| !Arc::ptr_eq(&old.network, network));
        slot.get_or_insert_with(|| Self::new(Arc::clone(network)))
    }

    /// The mover's score in centipawns. The view must be of the network's game.
    pub fn score_view(&mut self, view: &View) -> i32 {
        self.score(&view.planes, Viewpoint::upright(view.anchor))
    }

    #[inline(never)]
    pub(super) fn score(&mut self, planes: &Planes, point: Viewpoint) -> i32 {
        with_hidden_layer!(self, planes, point, hidden => hidden.score(None))
    }

    /// Adds for each step the mover's score if the opponent's piece had just made it. Nothing is stored, so this costs far
    /// less than an update for each.
    #[inline(never)]
    pub(super) fn score_each(&mut self, planes: &Planes, point: Viewpoint, steps: &[Step], scores: &mut Scores) {
        let has_one_kind = self.network.layout.planes == 2;
        let plane_of = |square: Square| {
            let holds = |plane: usize| usize::from(planes[plane] & square.bit() != 0);
            if has_one_kind { 1 } else { 1 + 2 * holds(3) + 4 * holds(5) + 6 * holds(7) }
        };
        with_hidden_layer!(self, planes, point, hidden => for step in steps {
            let plane = plane_of(step.from());
            let change = [hidden.weights.of(plane, step.from()), hidden.weights.of(plane, step.to())];
            scores.push(hidden.score(Some(change)));
        });
    }

    /// Brings the viewpoint's accumulator up to date.
    #[inline(always)]
    fn update<K: Kernels>(&mut self, cpu: K, neurons: usize, planes: &Planes, point: Viewpoint) -> HiddenLayer<'_, K> {
        let (layout, slot) = (&self.network.layout, 4 * point.anchor + point.orientation());
        let (known, sums) = (&mut self.planes[slot], &mut self.sums[slot * neurons..][..neurons]);
        let weights = Weights {
            all: self.network.weights(point.anchor),
            inputs: &self.inputs[point.orientation()],
            area: layout.files * layout.ranks,
            neurons,
        };
        // One loop over the planes that differ is easier to predict than a test of each.
        let differs = |plane: usize| u64::from(known[plane] != planes[plane]) << plane;
        let stale = if layout.planes == 2 { differs(0) | differs(1) } else { (0..MAX_PLANES).map(differs).sum() };
        for plane in squares(stale).map(|bit| bit.index() % MAX_PLANES) {
            for square in squares(known[plane] ^ planes[plane]) {
                let sign = 2 * (planes[plane] >> square.index() & 1) as i16 - 1;
                cpu.accumulate(sums, weights.of(plane, square), sign);
            }
            known[plane] = planes[plane];
        }
        HiddenLayer { cpu, sums, weights, head: &self.network.head(point.anchor)[neurons..][..neurons + 1] }
    }
}

/// The first layer from one viewpoint.
struct Weights<'a> {
    all: &'a [i8],
    inputs: &'a [u8; 64],
    area: usize,
    neurons: usize,
}

impl Weights<'_> {
    #[inline(always)]
    fn of(&self, plane: usize, square: Square) -> &[i8] {
        &self.all[(plane * self.area + usize::from(self.inputs[square.index()])) * self.neurons..][..self.neurons]
    }
}

/// The neurons in one position, before their activation.
struct HiddenLayer<'a, K> {
    cpu: K,
    sums: &'a [i16],
    weights: Weights<'a>,
    /// The output's weights and its bias.
    head: &'a [i16],
}

impl<K: Kernels> HiddenLayer<'_, K> {
    /// `change` holds the weights of an input to take away, and of one to add.
    #[inline(always)]
    fn score(&self, change: Option<[&[i8]; 2]>) -> i32 {
        let (one, neurons) = (i32::from(ONE), self.sums.len());
        let log_odds =
            self.cpu.activate(self.sums, change, &self.head[..neurons]) / (one * one) + i32::from(self.head[neurons]);
        (log_odds * SCALE / one).clamp(-MAX_SCORE, MAX_SCORE)
    }
}
