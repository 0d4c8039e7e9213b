//! The solver's main loop, and what can be made of its work: a proof, or parts for other machines.

use std::time::Duration;

use web_time::Instant;

use super::question::{Question, Tools};
use super::{Answer, Checkpoints};
use crate::engine::jobs::JobError;
use crate::engine::lines::after;
use crate::error::EngineError;
use crate::rules::{Color, History, Move, Position};
use crate::search::MustStop;
use crate::solve::proof::{Loaded, Proof};
use crate::solve::prover::{self, Guide, ProofIndex, UNLIMITED, Win};
use crate::solve::tables::{Solution, TableError, Value};

/// What a run is to find out, and with how many expansions at most.
pub struct Task {
    /// The players whose win is looked for.
    pub winners: Vec<Color>,
    pub every_turn: bool,
    pub nodes: Option<u64>,
    /// When the run began.
    pub start: Instant,
}

/// Solves a game's last position.
pub struct Solver<'a> {
    game: &'a History,
    task: Task,
    pub tools: Tools<'a>,
    root: Question,
    /// For the value of every turn: the position after each.
    turns: Vec<(Move, Question)>,
    /// The checked proofs that it builds on.
    lemmas: ProofIndex,
    guides: Vec<Guide>,
    /// The time of earlier runs.
    before: Duration,
}

impl<'a> Solver<'a> {
    pub fn new(game: &'a History, task: Task, tools: Tools<'a>) -> Result<Self, EngineError> {
        let ask = |turn| Ok((turn, Question::new(after(game, turn), &task.winners, &tools)?));
        let has_turns = task.every_turn && game.outcome().is_none();
        let turns = if has_turns { game.position().legal_moves() } else { Vec::new() };
        let turns = turns.into_iter().map(ask).collect::<Result<_, TableError>>()?;
        // Just past the stock, a win is known but not its turn, and that must be searched for.
        let stock = tools.stock.filter(|stock| stock.lines(&game.position()).is_some());
        let tools = Tools { stock, ..tools };
        let root = Question::new(game.clone(), &task.winners, &tools)?;
        let lemmas = ProofIndex::new(game.position().ruleset());
        Ok(Self { game, task, tools, root, turns, lemmas, guides: Vec::new(), before: Duration::ZERO })
    }

    /// Whether there is anything to search for.
    pub fn is_open(&self) -> bool {
        if self.turns.is_empty() { self.root.is_open() } else { self.turns.iter().any(|(_, next)| next.is_open()) }
    }

    pub fn resume(&mut self, checkpoints: &mut Checkpoints) -> Result<(), JobError> {
        let own = self.tools.prover.nodes;
        self.before = checkpoints.resume(self.tools.prover).map_err(JobError::failed)?;
        // The limit is for this run, but the count goes on from the earlier ones.
        self.task.nodes = self.task.nodes.map(|most| most.saturating_sub(own).saturating_add(self.tools.prover.nodes));
        Ok(())
    }

    /// Builds on a proof of a position of the same game. The error says why that cannot be done.
    pub fn build_on(&mut self, loaded: &Loaded) -> Result<(), String> {
        let (own, other) = (self.lemmas.ruleset, loaded.proof().game.start().ruleset());
        if !own.has_rules_of(other) {
            return Err(format!("the proof is of {}", other.unlike(own)));
        }
        if !self.game.seen_twice().is_empty() {
            return Err("a position of this game has stood twice, so no other proof need hold".to_owned());
        }
        let used = match loaded {
            Loaded::Checked(proof) => self.lemmas.add(proof).and_then(|()| self.tools.prover.study(proof)),
            Loaded::Abridged(proof) => Guide::new(proof, self.tools.prover).map(|guide| self.guides.push(guide)),
        };
        used.map_err(|flaw| flaw.to_string())
    }

    /// Works until all is answered or a limit is reached. `tell` gets the progress, and any notes for the user.
    pub fn search(
        &mut self,
        checkpoints: &mut Checkpoints,
        tell: &mut dyn FnMut(&Answer, Vec<String>),
    ) -> Result<(), EngineError> {
        self.refresh();
        loop {
            let nodes_left = self.task.nodes.map_or(u64::MAX, |most| most.saturating_sub(self.tools.prover.nodes));
            if !self.is_open() || nodes_left == 0 || (self.tools.must_stop)() {
                return Ok(());
            }
            let answer = self.answer();
            checkpoints.save_if_due(self.tools.prover, answer.time);
            tell(&answer, std::mem::take(&mut checkpoints.notes));
            // A guide that gets nowhere may be wrong, and then has only half of the time.
            if !self.follow_guide(nodes_left) {
                self.advance(nodes_left)?;
            }
        }
    }

    /// Says whether it has proved anything.
    fn follow_guide(&mut self, most: u64) -> bool {
        let Some(mut guide) = self.guides.pop() else { return false };
        let nodes = most.min(self.tools.prover.longest_stretch());
        let has_proved = guide.advance(self.tools.prover, nodes, self.tools.must_stop);
        if !guide.is_done() {
            self.guides.insert(0, guide);
        }
        self.refresh();
        has_proved
    }

    /// Gives a stretch to the open question that has had the least work.
    fn advance(&mut self, most: u64) -> Result<(), TableError> {
        let open = questions(&mut self.root, &mut self.turns).filter(|question| question.is_open());
        open.min_by_key(|question| question.spent).map_or(Ok(()), |question| question.advance(&mut self.tools, most))
    }

    fn refresh(&mut self) {
        for question in questions(&mut self.root, &mut self.turns) {
            question.refresh(&self.task.winners, self.tools.prover);
        }
    }

    /// What is known so far.
    pub fn answer(&self) -> Answer {
        let mut answer = self.root.answer.clone();
        if self.task.every_turn {
            let turns = self.turns.iter().map(|(turn, next)| (*turn, &next.answer));
            let derived = Answer::of_turns(self.game.position().side_to_move(), turns);
            let is_better = !answer.exact && (derived.is_decided() || !answer.is_decided());
            answer = if is_better { derived } else { Answer { every_turn: derived.every_turn, ..answer } };
        }
        Answer { nodes: self.tools.prover.nodes, time: self.before + self.task.start.elapsed(), ..answer }
    }

    /// Writes a win out in full, and has the checker replay it.
    pub fn proof(&mut self, win: Win, must_stop: MustStop) -> Result<Proof, JobError> {
        let Tools { table, proofs, prover, .. } = &mut self.tools;
        // A table knows nothing of the game's repetitions, and neither does a proof.
        let is_fresh = self.game.seen_twice().is_empty();
        let indexes: Vec<_> = proofs.iter().copied().chain([&self.lemmas]).filter(|_| is_fresh).collect();
        let mut failure = None;
        let oracle = &mut |position: &Position, within: u8| match table {
            _ if must_stop() => None,
            Some(table) => exact_win(*table, position).map_err(|error| failure = Some(error)).ok()?,
            None => (indexes.iter().find_map(|index| index.win(position).filter(|&(_, turns)| turns <= within)))
                .or_else(|| prover.winning_turn(position, within, must_stop)),
        };
        let proof = prover::extract(self.game, win.winner, win.turns.min(UNLIMITED.into()) as u8, oracle);
        let proof = proof.ok_or_else(|| match failure {
            Some(error) => EngineError::from(error).into(),
            None if must_stop() => JobError::Stopped,
            None => JobError::failed(format!("a proof cannot hold a win of {} turns", win.turns)),
        })?;
        proof.check().map_err(|flaw| JobError::failed(format!("the checker does not accept the proof: {flaw}")))?;
        Ok(proof)
    }

    /// The turns from the game's start to positions that can be solved apart.
    pub fn split(&mut self, winner: Color, count: usize, must_stop: MustStop) -> Vec<Vec<Move>> {
        let lines = prover::split(self.tools.prover, self.game, winner, count, must_stop);
        self.refresh();
        lines.iter().map(|line| [self.game.moves(), line].concat()).collect()
    }
}

/// Those that are searched: the position after each turn if there are any, and else the position itself.
fn questions<'a>(root: &'a mut Question, turns: &'a mut [(Move, Question)]) -> impl Iterator<Item = &'a mut Question> {
    turns.is_empty().then_some(root).into_iter().chain(turns.iter_mut().map(|(_, next)| next))
}

fn exact_win(table: &dyn Solution, position: &Position) -> Result<Option<(Move, u8)>, TableError> {
    let Some(Value::Win(turns)) = table.probe(position)? else { return Ok(None) };
    Ok(table.best_turn(position)?.zip(u8::try_from(turns).ok().filter(|&turns| turns < UNLIMITED)))
}
