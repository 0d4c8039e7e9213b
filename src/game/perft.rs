//! Counts of move paths, which test the rules against other programs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Game, Position, Steps, with_board};
use crate::cpu::{Cpu, with_cpu};

impl Position {
    /// The number of ways to play `depth` turns. Draws by count or material are ignored.
    pub fn perft(&self, depth: u8) -> u64 {
        self.perft_until(depth, &AtomicBool::new(false))
    }

    /// The same, but cut short, and then too low, once `stop` is set.
    pub(crate) fn perft_until(&self, depth: u8, stop: &AtomicBool) -> u64 {
        if depth == 0 { 1 } else { with_cpu!(cpu => with_board!(&self.board, board => paths(cpu, board, depth, stop))) }
    }
}

fn paths<C: Cpu, G: Game>(cpu: C, board: &G, depth: u8, stop: &AtomicBool) -> u64 {
    cpu.run(
        #[inline(always)]
        || {
            if depth == 1 {
                return board.count_turns().into();
            }
            if stop.load(Relaxed) {
                return 0;
            }
            let mut steps = Steps::new();
            board.legal_steps(&mut steps);
            let mut total = 0;
            for &step in &steps {
                let next = board.play(step);
                let left = depth - u8::from(next.side() != board.side());
                total += if left == 0 { 1 } else { paths(cpu, &next, left, stop) };
            }
            total
        },
    )
}
