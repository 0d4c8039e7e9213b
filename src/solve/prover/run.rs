//! A whole attempt to prove a win in one position: whose win to work on, and under which limit.

use serde::Serialize;

use super::adviser::Question;
use super::attempt::Attempt;
use super::status::UNLIMITED;
use super::stretch::{Goal, Prover};
use crate::rules::{Color, History, Move, Position};
use crate::search::{MustStop, Score};

/// In expansions. Each further one is twice as long, up to the longest.
pub const FIRST_STRETCH: u64 = 1 << 12;
/// The fewest nodes and the most in a search for the likelier winner, which is repeated as the work grows.
const OPINION_NODES: (u64, u64) = (4000, 2_000_000);
/// The most work on the likelier winner for each unit on the other player, and the score that doubles it.
const FAVOUR: (f32, f32) = (32.0, 40.0);

/// A win that is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Win {
    /// Whose it is.
    pub winner: Color,
    /// It takes at most so many.
    pub turns: u32,
    /// The winning turn, or the loser's longest defence that is known. `None` if the game is over.
    #[serde(rename = "bestmove")]
    pub best_move: Option<Move>,
}

/// How the attempt on the likelier winner's behalf stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The likelier winner.
    pub leader: Color,
    /// The work that is thought to remain. It is only a rough guide, and rises as deeper lines come to light.
    pub cost: f32,
    /// The turn that is being tried, if the leader is to move.
    #[serde(rename = "move")]
    pub best_move: Option<Move>,
    /// How many replies the opponent has.
    pub replies: usize,
    /// How many of those are refuted.
    pub refuted: usize,
}

/// Every call takes the same prover, which must have begun this game or one that leads to it.
pub struct Run {
    position: Position,
    /// The turns that no draw by count can cut short.
    allowed: i32,
    /// For each player who may yet win, the likelier first.
    attempts: Vec<Attempt>,
    favour: u64,
    stretch: u64,
    /// The expansions after which to ask again who is the likelier winner.
    next_opinion: u64,
    /// A win within the turns that are allowed.
    pub win: Option<Win>,
    /// A win that takes more.
    pub late_win: Option<Win>,
}

impl Run {
    pub fn new(prover: &mut Prover, game: &History, winners: &[Color]) -> Self {
        let (position, allowed, attempts) = (game.position(), game.turns_until_draw(), Vec::new());
        let (favour, stretch) = (1, FIRST_STRETCH);
        let mut run = Self { position, allowed, attempts, favour, stretch, next_opinion: 0, win: None, late_win: None };
        winners.iter().for_each(|&winner| run.attempt(prover, Goal { winner, within: UNLIMITED }));
        run.take_stock(prover);
        run
    }

    /// Whether more work could still find a win.
    pub fn is_open(&self) -> bool {
        self.win.is_none() && !self.attempts.is_empty()
    }

    /// Shares the coming work by the ordinary search's score. The two attempts' own costs cannot be compared: one is
    /// the least of many numbers and the other their sum.
    fn ask_opinion(&mut self, prover: &mut Prover, must_stop: MustStop) {
        let spent: u64 = self.attempts.iter().map(|attempt| attempt.spent).sum();
        if spent < self.next_opinion || self.attempts.len() < 2 {
            return;
        }
        self.next_opinion = 8 * spent.max(OPINION_NODES.0);
        let nodes = (spent / 2).clamp(OPINION_NODES.0, OPINION_NODES.1);
        let score =
            match prover.team.adviser.answer(&Question::new(self.position, nodes), must_stop).map(|line| line.score) {
                Some(Score::Centipawns(score)) => score,
                Some(Score::Win(_)) => i16::MAX.into(),
                Some(Score::Loss(_)) => i16::MIN.into(),
                None => 0,
            };
        let mover = self.position.side_to_move();
        let favourite = if score >= 0 { mover } else { !mover };
        self.attempts.sort_by_key(|attempt| attempt.goal.winner != favourite);
        self.favour = (score.abs() as f32 / FAVOUR.1).exp2().min(FAVOUR.0) as u64;
    }

    /// From now on, looks only for a win that comes in time.
    pub fn keep_to_limit(&mut self) {
        let within = self.allowed.clamp(0, UNLIMITED.into()) as u8;
        self.attempts.iter_mut().for_each(|attempt| attempt.keep_within(within));
    }

    /// Works for one stretch, of about `most` expansions at most. The run must be open.
    pub fn advance(&mut self, prover: &mut Prover, most: u64, must_stop: MustStop) {
        self.ask_opinion(prover, must_stop);
        let is_others_go = matches!(&self.attempts[..], [first, second] if self.favour * second.spent.max(FIRST_STRETCH) < first.spent);
        let nodes = if is_others_go { self.stretch / self.favour.min(8) } else { self.stretch };
        self.attempts[usize::from(is_others_go)].advance(prover, nodes.min(most), must_stop);
        self.stretch = prover.longest_stretch().min(2 * self.stretch);
        self.take_stock(prover);
    }

    /// Takes in what other work has added to the prover's table.
    pub fn refresh(&mut self, prover: &mut Prover) {
        self.attempts.iter_mut().for_each(|attempt| attempt.refresh(prover));
        self.take_stock(prover);
    }

    fn attempt(&mut self, prover: &mut Prover, goal: Goal) {
        self.attempts.push(Attempt::new(prover, &self.position, goal));
    }

    fn take_stock(&mut self, prover: &mut Prover) {
        self.attempts.retain(|attempt| !attempt.finding.status.is_hopeless());
        let won = |attempt: &Attempt| Some((attempt.goal.winner, attempt.finding.status.turns()?));
        let Some((winner, turns)) = self.attempts.iter().find_map(won) else { return };
        let best_move = prover.line(&self.position, winner, turns).first().copied();
        let win = Some(Win { winner, turns: turns.into(), best_move });
        self.attempts.clear();
        if i32::from(turns) <= self.allowed {
            (self.win, self.late_win) = (win, None);
        } else {
            self.late_win = win;
            self.attempt(prover, Goal { winner, within: self.allowed as u8 });
            self.take_stock(prover);
        }
    }

    pub fn progress(&self, prover: &mut Prover) -> Option<Progress> {
        let attempt = self.attempts.first()?;
        let (goal, turn) = (attempt.goal, attempt.turn());
        let defence = turn.map_or(self.position, |turn| self.position.play(turn));
        let open = prover.look(&defence, goal).branches.iter().filter(|branch| !branch.status.is_proved()).count();
        let (replies, cost) = (defence.legal_moves().len(), attempt.cost());
        Some(Progress { leader: goal.winner, cost, best_move: turn, replies, refuted: replies - open })
    }
}
