//! The solver's memory and threads, and one stretch of work on a position.

use std::io;
use std::sync::Arc;

use super::aim::Aim;
use super::branch::{Branch, favourites, quickest_win};
use super::round::Problem;
use super::status::{HOPELESS, Status, UNLIMITED};
use super::table::{Key, ProofTable};
use super::team::Team;
use super::turns::Repetitions;
use crate::eval::Network;
use crate::rules::{Color, History, Move, Position, Ruleset, Tactics, with_board};
use crate::search::MustStop;
use crate::solve::proof::{Flaw, Proof};

/// For each worker. It takes under a second.
const LONGEST_STRETCH: u64 = 1 << 17;
/// The searches of a plan may take one part in so many of the memory.
const PANEL_SHARE: usize = 16;

/// Who is to win, and within how many turns.
#[derive(Clone, Copy)]
pub struct Goal {
    pub winner: Color,
    pub within: u8,
}

/// What a stretch of work leaves a position at.
pub struct Finding {
    pub status: Status,
    /// The turns that do not lose at a glance; or just one, if that settles the matter.
    pub branches: Vec<Branch>,
}

impl Finding {
    /// Where the winner is to move: the quickest turn that is proved, or else the one that is next to be worked on.
    pub fn best_turn(&self) -> Option<Move> {
        let favourite = || self.branches.get(favourites(&self.branches)[0]);
        quickest_win(&self.branches).or_else(favourite).map(|branch| branch.turn)
    }
}

pub struct Prover {
    pub(super) table: ProofTable,
    /// What the table's entries hold for.
    pub(super) subject: Option<(Ruleset, Repetitions)>,
    pub(super) team: Team,
    /// All expansions so far.
    pub nodes: u64,
}

impl Prover {
    pub fn new(megabytes: usize, threads: usize) -> io::Result<Self> {
        let for_panel = megabytes / PANEL_SHARE;
        let (table, team) = (ProofTable::new(megabytes - for_panel)?, Team::new(threads, for_panel));
        Ok(Self { table, subject: None, team, nodes: 0 })
    }

    /// Gets ready for positions that follow from this game, and forgets what does not hold there.
    pub fn begin(&mut self, game: &History, network: Arc<Network>) {
        let subject = Some((game.position().ruleset(), Repetitions::of(game)));
        if self.subject != subject {
            self.forget();
            self.subject = subject;
        }
        self.team.use_network(&network);
    }

    pub fn forget(&mut self) {
        self.table.clear();
        self.team.forget();
    }

    /// The most expansions that a caller should ask for at once.
    pub fn longest_stretch(&self) -> u64 {
        LONGEST_STRETCH * self.team.size() as u64
    }

    /// What is known without any search.
    pub fn recall(&self, position: &Position, winner: Color) -> Option<Status> {
        self.table.get(key(position, winner))
    }

    /// Believes a checked proof of this game, and draws the conclusions for the turns that lead to it.
    pub fn study(&mut self, proof: &Proof) -> Result<(), Flaw> {
        let mut learn = |position: &Position, turns| {
            if turns < UNLIMITED {
                self.learn(position, proof.winner, Status::proved(turns, 1.0));
            }
        };
        learn(&proof.game.position(), proof.turns);
        for walked in proof.walk() {
            let (position, claim) = walked?;
            learn(&position, claim.turns);
            learn(&position.play(claim.turn), claim.turns.saturating_sub(1));
        }
        self.learn(&proof.game.position(), !proof.winner, Status::HOPELESS);
        let mut game = proof.game.clone();
        while game.pop().is_some() {
            let position = game.position();
            for winner in [proof.winner, !proof.winner] {
                let status = self.look(&position, Goal { winner, within: UNLIMITED }).status;
                if status.is_settled() {
                    self.learn(&position, winner, status);
                } else if winner == proof.winner {
                    self.learn(&position, winner, Status::open(1.0));
                }
            }
        }
        Ok(())
    }

    /// Makes the positions that a game has passed through look cheap.
    pub(super) fn favour_line(&mut self, game: &History, winner: Color) {
        let mut game = game.clone();
        while game.pop().is_some() {
            self.learn(&game.position(), winner, Status::open(1.0));
        }
    }

    /// For a position in which the side to move is known to win within so many turns: such a turn, and within how many
    /// it wins. What has been discarded is proved again.
    pub fn winning_turn(&mut self, position: &Position, within: u8, must_stop: MustStop) -> Option<(Move, u8)> {
        let goal = Goal { winner: position.side_to_move(), within };
        let finding = self.work(position, goal, u64::MAX, must_stop);
        let turns = finding.status.turns()?;
        Some((finding.best_turn().or_else(|| immediate_win(position))?, turns))
    }

    /// The quickest known win against the longest known defence, as far as the table has them.
    pub fn line(&mut self, start: &Position, winner: Color, mut within: u8) -> Vec<Move> {
        let (mut position, mut line) = (*start, Vec::new());
        while within > 0 {
            let finding = self.look(&position, Goal { winner, within });
            let Some(turns) = finding.status.turns() else { break };
            let turn = match position.side_to_move() == winner {
                true => finding.best_turn().or_else(|| immediate_win(&position)),
                false => (finding.branches.iter().max_by_key(|branch| branch.status.turns()))
                    .map(|branch| branch.turn)
                    .or_else(|| position.legal_moves().pop()),
            };
            let Some(turn) = turn else { break };
            line.push(turn);
            (position, within) = (position.play(turn), turns.saturating_sub(1));
        }
        line
    }

    pub(super) fn learn(&mut self, position: &Position, winner: Color, status: Status) {
        // Longer wins are likely to have the larger proofs.
        let work = status.turns().map_or(HOPELESS, |turns| f32::from(turns).powi(4));
        self.table.put(key(position, winner), status, work);
    }

    /// What one expansion of a position shows.
    pub fn look(&mut self, position: &Position, goal: Goal) -> Finding {
        self.work(position, goal, 0, &|| true)
    }

    /// Works on a position until it is proved or hopeless, until about `nodes` expansions are spent, or until
    /// `must_stop`. The move limit and the fifty-move rule count only as far as the goal's limit stands for them.
    pub fn work(&mut self, position: &Position, goal: Goal, nodes: u64, must_stop: MustStop) -> Finding {
        let aim = Aim { attacking: position.side_to_move() == goal.winner, within: goal.within };
        if let Some(verdict) = with_board!(&position.board, board => board.verdict()) {
            return Finding { status: aim.judge(verdict), branches: Vec::new() };
        }
        let (_, repetitions) = self.subject.as_ref().expect("a game has been begun");
        let (finding, spent) =
            self.team.work(&mut self.table, Problem { root: position, aim, repetitions, must_stop }, nodes);
        self.nodes += spent;
        finding
    }
}

fn immediate_win(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().find(|&turn| position.play(turn).winner() == Some(position.side_to_move()))
}

pub(super) fn key(position: &Position, winner: Color) -> Key {
    with_board!(&position.board, board => Key::of(board, position.side_to_move() == winner))
}
