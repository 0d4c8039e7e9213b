//! A whole attempt to solve a position: whose win to work on, under which limit, and when to stop.

use super::prover::{Finding, Goal, Prover};
use super::standing::UNLIMITED;
use crate::rules::{Color, History, Move};

/// The expansions of the first stretch and of the longest, which takes about a second.
const STRETCHES: (u64, u64) = (1 << 12, 1 << 18);
/// The most work on the likelier winner for each unit on the other player, and the score that doubles it.
const FAVOUR: (f32, f32) = (32.0, 40.0);

/// A win that is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Win {
    /// Whose it is.
    pub winner: Color,
    /// It takes at most so many.
    pub turns: u32,
    /// The winning turn, or the loser's longest defence that is known. `None` if the game is over.
    pub best_move: Option<Move>,
}

/// How the attempt on the likelier winner's behalf stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The likelier winner.
    pub leader: Color,
    /// The work that is thought to remain. It is only a rough guide, and rises as deeper lines come to light.
    pub cost: f32,
    /// The turn that is being tried, if the leader is to move.
    pub best_move: Option<Move>,
    /// How many replies the opponent has.
    pub replies: usize,
    /// How many of those are refuted.
    pub refuted: usize,
}

struct Attempt {
    goal: Goal,
    finding: Finding,
    spent: u64,
}

pub struct Run<'a> {
    pub prover: &'a mut Prover,
    game: &'a History,
    /// For each player who may yet win, the likelier first.
    attempts: Vec<Attempt>,
    favour: u64,
    stretch: u64,
    /// A win that no draw by count can cut short.
    pub win: Option<Win>,
    /// A win that one might.
    pub late_win: Option<Win>,
}

impl<'a> Run<'a> {
    /// The prover must have begun this game.
    pub fn new(prover: &'a mut Prover, game: &'a History, winners: &[Color]) -> Self {
        let mut run =
            Self { prover, game, attempts: Vec::new(), favour: 1, stretch: STRETCHES.0, win: None, late_win: None };
        winners.iter().for_each(|&winner| run.attempt(Goal { winner, within: UNLIMITED }));
        run.take_stock();
        run
    }

    /// Whether more work could still find a win.
    pub fn is_open(&self) -> bool {
        self.win.is_none() && !self.attempts.is_empty()
    }

    /// Shares the coming work by a score for the side to move. The two attempts' own costs cannot be compared: one is
    /// the least of many numbers and the other their sum.
    pub fn expect(&mut self, score: i32) {
        let mover = self.game.position().side_to_move();
        let favourite = if score >= 0 { mover } else { !mover };
        self.attempts.sort_by_key(|attempt| attempt.goal.winner != favourite);
        self.favour = (score.abs() as f32 / FAVOUR.1).exp2().min(FAVOUR.0) as u64;
    }

    /// Works for one stretch, of about `most` expansions at most. The run must be open.
    pub fn advance(&mut self, most: u64, must_stop: &(dyn Fn() -> bool + Sync)) {
        let is_others_go =
            matches!(&self.attempts[..], [first, second] if self.favour * second.spent.max(STRETCHES.0) < first.spent);
        let nodes = if is_others_go { self.stretch / self.favour.min(8) } else { self.stretch };
        let (attempt, before) = (&mut self.attempts[usize::from(is_others_go)], self.prover.nodes);
        attempt.finding = self.prover.work(&self.game.position(), attempt.goal, nodes.min(most), must_stop);
        attempt.spent += self.prover.nodes - before;
        self.stretch = STRETCHES.1.min(2 * self.stretch);
        self.take_stock();
    }

    fn attempt(&mut self, goal: Goal) {
        let finding = self.prover.work(&self.game.position(), goal, 0, &|| true);
        self.attempts.push(Attempt { goal, finding, spent: 0 });
    }

    fn take_stock(&mut self) {
        self.attempts.retain(|attempt| !attempt.finding.standing.is_hopeless());
        let won = |attempt: &Attempt| Some((attempt.goal.winner, attempt.finding.standing.turns()?));
        let Some((winner, turns)) = self.attempts.iter().find_map(won) else { return };
        let best_move = self.prover.line(&self.game.position(), winner, turns).first().copied();
        let (win, allowed) = (Some(Win { winner, turns: turns.into(), best_move }), self.game.turns_until_draw());
        self.attempts.clear();
        if i32::from(turns) <= allowed {
            self.win = win;
        } else {
            self.late_win = win;
            self.attempt(Goal { winner, within: allowed as u8 });
            self.take_stock();
        }
    }

    pub fn progress(&mut self) -> Option<Progress> {
        let Attempt { goal, finding, .. } = self.attempts.first()?;
        let (goal, cost, root) = (*goal, finding.standing.cost(), self.game.position());
        let turn = finding.best_turn().filter(|_| root.side_to_move() == goal.winner);
        let defence = turn.map_or(root, |turn| root.play(turn));
        let branches = self.prover.work(&defence, goal, 0, &|| true).branches;
        let (all, open) =
            (defence.legal_moves().len(), branches.iter().filter(|branch| !branch.standing.is_proved()).count());
        Some(Progress { leader: goal.winner, cost, best_move: turn, replies: all, refuted: all - open })
    }
}
