//! Guesses about positions: static scores, and what the search needs to try good steps first.

mod aligned;
mod built_in;
mod choice;
mod evaluator;
pub(crate) mod features;
pub(crate) mod general;
mod hints;
mod layout;
mod network;
mod neutral_king;
mod neutreeko;
mod neutron;
#[cfg(test)]
mod tests;
mod view;

pub use built_in::{missing_network, provide_network};
pub(crate) use choice::Networks;
#[cfg(not(target_family = "wasm"))]
pub(crate) use choice::TRAINED_FOLDER;
pub use choice::{NetworkSource, default_network, general_network, trained_path};
pub use evaluator::Evaluator;
pub(crate) use evaluator::{MAX_SCORE, SCALE};
pub(crate) use hints::{FREE, Hints, quarter_bits};
pub use layout::Layout;
#[cfg(not(target_family = "wasm"))]
pub(crate) use layout::{Header, MAX_PLANES};
#[cfg(not(target_family = "wasm"))]
pub(crate) use network::{HeadRow, MAX_NEURONS};
pub use network::{Network, NetworkError};
pub use view::View;
use view::{Planes, Viewpoint};

use crate::rules::{Move, Position, Step, Steps, Tactics, Verdict, with_board};

/// A board's static score, at the start of a turn in a game that is not over, for the side to move.
pub(crate) trait Evaluate: Tactics {
    /// On a compiled board this is a constant.
    fn layout(&self) -> Layout;

    /// What a network sees.
    fn planes(&self) -> Planes;

    #[inline(always)]
    fn evaluate(&self, evaluator: &mut Evaluator) -> i32 {
        evaluator.score(&self.planes(), self.viewpoint())
    }

    /// Calls `visit` with a quick guess at the mover's score after each of the steps, which must end the turn.
    #[inline(always)]
    fn guess_each(&self, steps: &[Step], evaluator: &mut Evaluator, mut visit: impl FnMut(usize, i32)) {
        for (index, &step) in steps.iter().enumerate() {
            visit(index, self.score_after(step, evaluator));
        }
    }

    /// The mover's static score after a step that ends the turn.
    #[inline(always)]
    fn score_after(&self, step: Step, evaluator: &mut Evaluator) -> i32 {
        let next = self.play(step);
        match next.verdict() {
            None => -next.evaluate(evaluator),
            Some(Verdict::Win(_)) => -MAX_SCORE,
            Some(Verdict::Loss(_)) => MAX_SCORE,
            Some(Verdict::Draw) => 0,
        }
    }

    fn view(&self) -> View {
        self.viewpoint().view(&self.layout(), &self.planes())
    }

    #[inline(always)]
    fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(&self.layout(), &self.planes(), self.neutral(), self.side())
    }
}

/// Whether the search ever evaluates the position: not half-way through a turn, nor where a glance decides it.
pub(crate) fn is_evaluated(board: &impl Tactics) -> bool {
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
pub fn score(position: &Position, evaluator: &mut Evaluator) -> Option<i32> {
    with_board!(&position.board, board => is_evaluated(board).then(|| board.evaluate(evaluator)))
}

/// Whether a turn captures or promotes.
pub fn is_noisy(position: &Position, turn: Move) -> bool {
    with_board!(&position.board, board => turn.steps().any(|step| board.gain(step) > 0))
}
