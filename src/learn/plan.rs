//! The trainer's settings, which follow from its budget.

use std::time::Duration;

use super::fit::{Stride, scheduled_rate};
use super::self_play::Labelling;
use crate::eval::{Layout, Network};

/// The memory that samples may take. Their queues may have as much again in reserve.
const SAMPLE_BYTES: usize = 1 << 30;

/// One run's settings. `progress` goes from 0 to 1 with its time.
#[derive(Clone, Copy)]
pub struct Plan {
    layout: Layout,
    time: Duration,
    /// The core-seconds that the network has had before, and those of this run.
    spent: f64,
    budget: f64,
}

impl Plan {
    /// What a network from a file, or a built-in one, is taken to have had.
    pub const TRAINED: f64 = 8000.0;

    pub fn new(layout: Layout, time: Duration, threads: usize, spent: f64) -> Self {
        Self { layout, time, spent, budget: time.as_secs_f64() * threads as f64 }
    }

    fn effort(&self, progress: f64) -> f64 {
        self.spent + progress * self.budget
    }

    /// More neurons take more data to pay for their time, the more so with many kinds of piece.
    pub fn neurons(&self, start: &Network) -> usize {
        let wanted = match self.budget / self.layout.planes as f64 {
            ..60.0 => 32,
            ..300.0 => 64,
            ..4000.0 => 128,
            ..16_000.0 => 192,
            _ => 256,
        };
        start.neurons.max(wanted)
    }

    /// Until the network is good, many shallow labels teach more than a few deep ones. But labels from a search of just
    /// one turn make a good network worse, so they must soon be left behind.
    pub fn labelling(&self, progress: f64) -> Labelling {
        let least = if self.layout == Layout::CHESS { 100.0 } else { 0.0 };
        Labelling::usual(self.effort(progress).sqrt().clamp(least, 2000.0) as u64)
    }

    /// The share of the time that the last test takes. Each earlier test takes an eighth of that.
    pub fn test_share(&self) -> f64 {
        (0.06_f64).min(40.0 / self.time.as_secs_f64())
    }

    /// For each turn of a test, so that even a short run has time for hundreds of games.
    pub fn gate_nodes(&self) -> u64 {
        (4.0 * self.budget).clamp(30.0, 3000.0) as u64
    }

    /// How long each generation plays.
    pub fn generation_time(&self) -> Duration {
        (self.time / 200).clamp(Duration::from_millis(20), Duration::from_secs(2))
    }

    /// A longer run takes smaller steps, and a network that has had much training is changed more gently.
    pub fn stride(&self, progress: f64) -> Stride {
        let brevity = (60.0 / self.budget).powf(0.25);
        let peak = 0.004 * brevity.min(1.0) * (self.budget / self.effort(1.0)).powf(0.3);
        let (rate, decay) = (scheduled_rate(peak as f32, progress as f32), 1.5 * brevity.min(2.0));
        Stride { batch: 2048 * if self.layout.planes > 2 { 2 } else { 1 }, rate, decay: decay as f32 }
    }

    /// How many times each sample is learned from, on average.
    pub const REUSE: f64 = 4.0;

    /// How many of the latest samples are learned from. Older ones were labelled by a weaker network.
    pub fn window(&self, samples_so_far: u64) -> usize {
        (100_000 + (samples_so_far as f64 * 0.2) as usize).min(SAMPLE_BYTES / (8 * self.layout.planes + 8))
    }
}
