//! The order in which steps are tried: the table's, noisy ones that are not costly, then the rest by what has worked
//! before.

use arrayvec::ArrayVec;

use crate::eval::{Evaluate, Evaluator, Hints};
use crate::rules::{MAX_STEPS, Step, Steps, Tactics};

const TABLE_STEP: i32 = 1 << 30;
const NOISY: i32 = 1 << 28;
const HISTORY_LIMIT: i32 = 8192;
/// What one of the opponent's replies costs a step, on the scale of the histories.
pub const REPLY: i32 = 1024;

/// The history heuristic: how often steps have refuted others, for each side and each half of the turn.
pub struct HistoryScores {
    by_path: [[i16; 4096]; 4],
    /// By the neutral piece's square and the step's target.
    by_neutral: [[i16; 4096]; 4],
}

impl Default for HistoryScores {
    fn default() -> Self {
        Self { by_path: [[0; 4096]; 4], by_neutral: [[0; 4096]; 4] }
    }
}

impl HistoryScores {
    #[inline(always)]
    fn indices(position: &impl Tactics, step: Step) -> (usize, usize, usize) {
        let mover = 2 * position.side() as usize + usize::from(position.halfway());
        (mover, step.path(), Step::new(position.neutral(), step.to()).path())
    }

    #[inline(always)]
    pub fn of(&self, position: &impl Tactics, step: Step) -> i32 {
        let (mover, path, relative) = Self::indices(position, step);
        i32::from(self.by_path[mover][path]) + i32::from(self.by_neutral[mover][relative])
    }

    /// Rewards the step that refuted the opponent's, and blames those tried before it.
    #[inline(always)]
    pub fn learn(&mut self, position: &impl Hints, refutation: Step, tried: impl Iterator<Item = Step>, depth: i32) {
        let bonus = (32 * depth * depth).min(HISTORY_LIMIT / 4);
        for step in tried.filter(|&step| position.gain(step) <= 0) {
            let change = if step == refutation { bonus } else { -bonus };
            let (mover, path, relative) = Self::indices(position, step);
            for count in [&mut self.by_path[mover][path], &mut self.by_neutral[mover][relative]] {
                *count += (change - i32::from(*count) * bonus / HISTORY_LIMIT) as i16;
            }
        }
    }
}

/// Hands out steps best first, sorting only as far as it is asked to.
pub struct Picker {
    /// From the top: rank 32 bits, guess 16 and step 16, so that one comparison orders them.
    ranked: ArrayVec<i64, MAX_STEPS>,
    picked: usize,
    /// The first step that has a guess.
    guessed_from: usize,
}

impl Picker {
    #[inline(always)]
    pub fn new() -> Self {
        Self { ranked: ArrayVec::new(), picked: 0, guessed_from: usize::MAX }
    }

    #[inline(always)]
    pub fn fill<G: Hints>(&mut self, position: &G, steps: &Steps, first: Step, past: &HistoryScores) {
        for &step in steps {
            let rank = match position.gain(step) {
                _ if step == first => TABLE_STEP,
                0 => past.of(position, step),
                gain if gain > 0 && position.is_costly(step) => gain,
                gain => gain.signum() * NOISY + gain * REPLY,
            };
            self.ranked.push(i64::from(rank) << 32 | i64::from(step.0));
        }
    }

    /// Plays each step not yet handed out, and favours those that leave the mover much choice or the opponent little.
    #[inline(always)]
    pub fn look_ahead<G: Hints>(&mut self, position: &G, weight: i32) {
        if let waiting @ [_, _, ..] = &mut self.ranked[self.picked..] {
            for ranked in waiting {
                let next = position.play(Step(*ranked as u16));
                *ranked +=
                    i64::from(next.mobility() * if next.side() == position.side() { weight } else { -weight }) << 32;
            }
        }
    }

    /// Favours the steps not yet handed out by a guess at the score after them. They must end the turn.
    #[inline(always)]
    pub fn foresee<G: Evaluate>(&mut self, position: &G, evaluator: &mut Evaluator, weight: i32) {
        self.guessed_from = self.picked;
        let waiting = &mut self.ranked[self.picked..];
        // `collect` would copy the whole array, however few the steps.
        let mut steps = Steps::new();
        for &ranked in &*waiting {
            steps.push(Step(ranked as u16));
        }
        position.guess_each(
            &steps,
            evaluator,
            #[inline(always)]
            |index, guess| waiting[index] += i64::from(guess * weight) << 32 | i64::from(guess as u16) << 16,
        );
    }

    /// The guess for the last step handed out.
    #[inline(always)]
    pub fn guess(&self) -> Option<i32> {
        (self.picked > self.guessed_from).then(|| ((self.ranked[self.picked - 1] >> 16) as i16).into())
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Step> {
        let (first, rest) = self.ranked[self.picked..].split_first_mut()?;
        // The best so far is carried along, which needs no branch.
        let mut best = *first;
        for ranked in rest {
            (best, *ranked) = (best.max(*ranked), best.min(*ranked));
        }
        *first = best;
        self.picked += 1;
        Some(Step(best as u16))
    }

    /// The steps handed out so far.
    #[inline(always)]
    pub fn tried(&self) -> impl Iterator<Item = Step> {
        self.ranked[..self.picked].iter().map(|&ranked| Step(ranked as u16))
    }
}
