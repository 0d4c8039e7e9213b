//! The leaves. A static score is trusted only where nothing noisy is pending.

use super::node::Window;
use super::ordering::Picker;
use super::score::{self, INFINITE};
use super::selectivity::delta_prunes;
use super::tuning::Searchable;
use super::worker::Worker;
use crate::rules::{Step, Steps};
use crate::system::cpu::Cpu;

impl<C: Cpu> Worker<'_, C> {
    /// The score of a position that has been entered, at the start of a turn.
    #[inline(always)]
    pub fn quiesce<G: Searchable>(&mut self, position: &G, ply: i32, window: Window) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut steps = Steps::new();
                if position.may_lose_within(1) {
                    position.candidates(&mut steps);
                    if steps.is_empty() {
                        return score::of_verdict(position.forced_result(), ply, self.draws.turns_left(position, ply));
                    }
                }
                if self.hurried {
                    return self.evaluate(position);
                }
                if position.in_check() {
                    return self.best_of(position, &steps, -INFINITE, ply, window);
                }
                // Stand pat.
                let static_score = self.evaluate(position);
                steps.clear();
                if static_score < window.beta {
                    position.noisy_steps(&mut steps);
                }
                if steps.is_empty() { static_score } else { self.best_of(position, &steps, static_score, ply, window) }
            },
        )
    }

    /// The best of `steps`, each a whole turn, and of `best`, which the mover can have without them.
    #[inline(always)]
    fn best_of<G: Searchable>(&mut self, position: &G, steps: &Steps, mut best: i32, ply: i32, window: Window) -> i32 {
        let (static_score, may_skip) = (best, best > -INFINITE && self.shared.task.selective);
        let mut picker = Picker::new();
        picker.fill(position, steps, Step::NONE, self.histories);
        while let Some(step) = picker.next() {
            if may_skip && delta_prunes(static_score, position.gain(step), window.alpha) {
                break;
            }
            if may_skip && position.is_costly(step) {
                continue;
            }
            let next = position.play(step);
            let rest = Window { alpha: window.alpha.max(best), ..window }.flipped();
            let score = match self.enter(&next, ply + 1) {
                Some(score) => score,
                None => self.quiesce(&next, ply + 1, rest),
            };
            best = best.max(-score);
            if best >= window.beta || self.aborted {
                break;
            }
        }
        best
    }
}
