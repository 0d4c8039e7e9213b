//! The turns that a proof must consider, by the exact threat logic.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::rules::{History, Move, Position, Step, Steps, Tactics, Verdict, steps_to_search, with_board};

/// The positions that the game has seen twice. Reaching one draws, so no proof may.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Repetitions {
    /// Sorted. A position's mirror image is avoided with it, since the two share their proofs.
    pub hashes: Vec<u64>,
    win_was_missed: bool,
}

impl Repetitions {
    pub fn of(game: &History) -> Self {
        let hash = |seen: &Position| with_board!(&seen.board, board => board.table_key().hash);
        let mut hashes: Vec<u64> = game.seen_twice().iter().map(hash).collect();
        hashes.sort_unstable();
        Self { hashes, win_was_missed: game.win_was_missed() }
    }

    #[inline(always)]
    pub fn has_any(&self) -> bool {
        !self.hashes.is_empty()
    }

    #[inline(always)]
    pub fn draws(&self, position: &impl Tactics) -> bool {
        self.has_any() && self.hashes.binary_search(&position.table_key().hash).is_ok()
    }

    /// Calls `visit` with each way to begin a turn, in a position that has no verdict: the first step if the turn has
    /// two, the position then, and those last steps that do not lose at a glance. Unless it breaks off, returns the
    /// best that the other turns lead to.
    #[inline(always)]
    pub fn for_each_beginning<G: Tactics>(
        &self,
        position: &G,
        mut visit: impl FnMut(Option<Step>, &G, &[Step]) -> ControlFlow<()>,
    ) -> ControlFlow<(), Verdict> {
        let mut firsts = Steps::new();
        steps_to_search(position, self.win_was_missed, &mut firsts);
        let Some(&any) = firsts.first() else { return Continue(position.forced_result()) };
        if position.play(any).side() != position.side() {
            visit(None, position, &firsts)?;
        } else {
            for &first in &firsts {
                let (halfway, mut seconds) = (position.play(first), Steps::new());
                steps_to_search(&halfway, self.win_was_missed, &mut seconds);
                if !seconds.is_empty() {
                    visit(Some(first), &halfway, &seconds)?;
                }
            }
        }
        Continue(Verdict::Loss(if G::SELF_DEFEAT { 2 } else { 0 }))
    }

    /// The result of a position that has no verdict, if every turn loses at a glance or there is none.
    #[inline(never)]
    pub fn forced_result(&self, position: &impl Tactics) -> Option<Verdict> {
        self.for_each_beginning(position, |_, _, _| Break(())).continue_value()
    }
}

/// The turn that ends with `last`.
#[inline(always)]
pub fn whole_turn(first: Option<Step>, last: Step) -> Move {
    first.map_or(Move::new(last, Step::NONE), |first| Move::new(first, last))
}
