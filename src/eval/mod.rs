//! Guesses about positions: static scores, and what the search needs to try good steps first.
#![allow(missing_docs)]

mod built_in;
mod hints;
mod layout;
mod network;
mod neutral_king;
mod neutreeko;
mod neutron;
#[cfg(test)]
mod tests;
mod view;

pub use built_in::built_in;
pub use hints::{Hints, quarter_bits};
pub use layout::Layout;
use layout::MAX_PLANES;
use network::Neurons;
pub use network::{Evaluator, MAX_SCORE, Network, SCALE};
pub use view::View;
use view::{Planes, Viewpoint};

use crate::rules::{Move, Position, Ruleset, Step, Steps, Tactics, Verdict, with_board};
use crate::system::cpu::{Cpu, Portable};

/// A board's static score, at the start of a turn in a game that is not over, for the side to move.
pub trait Evaluate: Tactics {
    /// On a compiled board this is a constant.
    fn layout(&self) -> Layout;

    /// What a network sees.
    fn planes(&self) -> Planes;

    /// The score in a game for which there is no network.
    fn estimate(&self) -> i32;

    #[inline(always)]
    fn evaluate(&self, cpu: impl Cpu, evaluator: Option<&mut Evaluator>) -> i32 {
        let Some(evaluator) = evaluator else { return self.estimate() };
        self.neurons(cpu, evaluator).score()
    }

    /// Calls `visit` with a quick guess at the mover's score after each of the steps, which must end the turn.
    #[inline(always)]
    fn guess_each(
        &self,
        cpu: impl Cpu,
        steps: &[Step],
        mut evaluator: Option<&mut Evaluator>,
        mut visit: impl FnMut(usize, i32),
    ) {
        for (index, &step) in steps.iter().enumerate() {
            visit(index, self.score_after(cpu, step, evaluator.as_deref_mut()));
        }
    }

    /// The mover's static score after a step that ends the turn.
    #[inline(always)]
    fn score_after(&self, cpu: impl Cpu, step: Step, evaluator: Option<&mut Evaluator>) -> i32 {
        let next = self.play(step);
        match next.verdict() {
            None => -next.evaluate(cpu, evaluator),
            Some(Verdict::Win(_)) => -MAX_SCORE,
            Some(Verdict::Loss(_)) => MAX_SCORE,
            Some(Verdict::Draw) => 0,
        }
    }

    #[inline(always)]
    fn neurons<'a, C: Cpu>(&self, cpu: C, evaluator: &'a mut Evaluator) -> Neurons<'a, C> {
        evaluator.update(cpu, &self.layout(), &self.planes(), self.viewpoint())
    }

    fn view(&self) -> View {
        self.viewpoint().view(&self.layout(), &self.planes())
    }

    #[inline(always)]
    fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(&self.layout(), &self.planes(), self.neutral(), self.side())
    }
}

pub fn built_in_layouts() -> Vec<Layout> {
    Ruleset::built_in().map(layout).collect()
}

pub fn layout(ruleset: Ruleset) -> Layout {
    with_board!(&ruleset.start().board, board => board.layout())
}

/// Whether the search ever evaluates the position: not half-way through a turn, nor where a glance decides it.
fn is_evaluated(board: &impl Tactics) -> bool {
    let mut steps = Steps::new();
    if board.verdict().is_none() && !board.halfway() {
        board.candidates(&mut steps);
    }
    !steps.is_empty()
}

/// `None` for a position that the search never evaluates.
pub fn view(position: &Position) -> Option<View> {
    with_board!(&position.board, board => is_evaluated(board).then(|| board.view()))
}

/// The static score of a position that has a [`view`]. The evaluator must be one for its game.
pub fn score(position: &Position, evaluator: Option<&mut Evaluator>) -> Option<i32> {
    with_board!(&position.board, board => is_evaluated(board).then(|| board.evaluate(Portable, evaluator)))
}

pub fn is_noisy(position: &Position, turn: Move) -> bool {
    with_board!(&position.board, board => turn.steps().any(|step| board.gain(step) > 0))
}
