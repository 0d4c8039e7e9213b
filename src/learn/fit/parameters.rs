//! Rows of real weights, and the optimiser (AdamW) that moves them.

use bytemuck::{Pod, Zeroable};

use crate::system::cpu::BLOCK;

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.995;
/// Gradients are sums over a batch, so this is far below any that matters. It also keeps the moments from becoming
/// subnormal, which is slow.
const EPSILON: f32 = 1e-7;

/// A value for each of some neurons. Loops over one compile to vector instructions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut block = Self::ZERO;
        for lane in 0..BLOCK {
            block.0[lane] = value(lane);
        }
        block
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = Self::from_fn(|lane| self.0[lane] + other.0[lane]);
    }
}

/// A matrix with a column for each neuron.
#[derive(Clone)]
pub struct Rows {
    blocks: Vec<Block>,
    /// Blocks in a row.
    width: usize,
}

impl Rows {
    pub fn zeros(rows: usize, neurons: usize) -> Self {
        Self { blocks: vec![Block::ZERO; rows * neurons / BLOCK], width: neurons / BLOCK }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Block] {
        &mut self.blocks[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn block(&self, row: usize, column: usize) -> &Block {
        &self.blocks[row * self.width + column]
    }

    #[inline(always)]
    pub fn block_mut(&mut self, row: usize, column: usize) -> &mut Block {
        &mut self.blocks[row * self.width + column]
    }

    pub fn values_mut(&mut self, row: usize) -> &mut [f32] {
        bytemuck::cast_slice_mut(self.row_mut(row))
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.blocks)
    }
}

/// A gradient that is 0 in most rows, and knows in which it is not.
pub struct Gradient {
    pub rows: Rows,
    pub touched: Vec<usize>,
    is_touched: Vec<bool>,
}

impl Gradient {
    pub fn new(rows: usize, neurons: usize) -> Self {
        Self { rows: Rows::zeros(rows, neurons), touched: Vec::new(), is_touched: vec![false; rows] }
    }

    /// Must come before a row is added to. Says whether this is the first time.
    #[inline(always)]
    pub fn touch(&mut self, row: usize) -> bool {
        let is_new = !self.is_touched[row];
        if is_new {
            self.is_touched[row] = true;
            self.touched.push(row);
        }
        is_new
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, values: &[Block]) {
        self.touch(row);
        for (sum, value) in self.rows.row_mut(row).iter_mut().zip(values) {
            sum.add(value);
        }
    }

    /// Hands over each row that was touched, and leaves zeros.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(usize, &[Block])) {
        for row in self.touched.drain(..) {
            take(row, self.rows.row(row));
            self.rows.row_mut(row).fill(Block::ZERO);
            self.is_touched[row] = false;
        }
    }
}

/// How far one step moves the weights.
#[derive(Clone, Copy)]
pub struct Update {
    pub rate: f32,
    /// The share of a weight that is lost for each unit of rate.
    pub decay: f32,
    /// The steps so far, this one included.
    pub step: u32,
}

/// Weights that are being learned. A step updates only the rows that its batch touches.
pub struct Parameters {
    pub weights: Rows,
    first_moments: Rows,
    second_moments: Rows,
    /// For each row: the last step that updated it, and the total weight of the gradients in its moments.
    ages: Vec<(u32, f32, f32)>,
}

impl Parameters {
    pub fn zeros(rows: usize, neurons: usize) -> Self {
        let zeros = Rows::zeros(rows, neurons);
        let ages = vec![(0, 0.0, 0.0); rows];
        Self { weights: zeros.clone(), first_moments: zeros.clone(), second_moments: zeros, ages }
    }

    #[inline(always)]
    pub fn update(&mut self, row: usize, gradient: &[Block], Update { rate, decay, step }: Update) {
        let (last, first_total, second_total) = self.ages[row];
        let first_total = FIRST_DECAY * first_total + (1.0 - FIRST_DECAY);
        let second_total = SECOND_DECAY * second_total + (1.0 - SECOND_DECAY);
        self.ages[row] = (step, first_total, second_total);
        // A row makes up for the decay of the steps that passed it by.
        let kept = (1.0 + rate * decay * (step - last) as f32).recip();
        let stride = rate * second_total.sqrt() / first_total;

        let moments = self.first_moments.row_mut(row).iter_mut().zip(self.second_moments.row_mut(row));
        for ((weights, gradient), (first, second)) in self.weights.row_mut(row).iter_mut().zip(gradient).zip(moments) {
            for lane in 0..BLOCK {
                let slope = gradient.0[lane] + EPSILON * EPSILON;
                first.0[lane] = FIRST_DECAY * first.0[lane] + (1.0 - FIRST_DECAY) * slope;
                second.0[lane] = SECOND_DECAY * second.0[lane] + (1.0 - SECOND_DECAY) * slope * slope;
                let moved = kept * weights.0[lane] - stride * first.0[lane] / (second.0[lane].sqrt() + EPSILON);
                weights.0[lane] = moved.clamp(-1.0, 1.0);
            }
        }
    }
}
