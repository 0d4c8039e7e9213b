//! Counts of move paths, which test the rules against other programs.

use super::{Game, Position, Steps, with_board};
use crate::system::cpu::{Cpu, with_cpu};

/// Counts this shallow take a few milliseconds at most, and are always finished.
const UNSTOPPABLE_DEPTH: u8 = 3;

/// No count this deep would ever end, and a deeper one could overflow the stack.
pub const MAX_PERFT_DEPTH: u64 = 64;

impl Position {
    /// The number of ways to play `depth` turns, ignoring draws by count or material.
    ///
    /// ```
    /// assert_eq!(neutron::Variant::Neutron.start().perft(1), 13);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        self.perft_until(depth, &|| false).expect("nothing stops it")
    }

    /// The same; `None` if `stop` cut it short.
    pub fn perft_until(&self, depth: u8, stop: &dyn Fn() -> bool) -> Option<u64> {
        with_cpu!(cpu => with_board!(&self.board, board => paths(cpu, board, depth, stop)))
    }
}

#[inline(always)]
fn paths<C: Cpu, G: Game>(cpu: C, board: &G, depth: u8, stop: &dyn Fn() -> bool) -> Option<u64> {
    cpu.run(
        #[inline(always)]
        || match depth {
            0 => Some(1),
            1 => Some(board.count_turns().into()),
            _ if depth > UNSTOPPABLE_DEPTH && stop() => None,
            _ => {
                let mut steps = Steps::new();
                board.legal_steps(&mut steps);
                let mut total = 0;
                for &step in &steps {
                    let next = board.play(step);
                    total += paths(cpu, &next, depth - u8::from(next.side() != board.side()), stop)?;
                }
                Some(total)
            }
        },
    )
}
