//! The workers and the advisers, and the threads that they run on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::advice::Advice;
use super::adviser::{Adviser, Question};
use super::pace::{Effort, Pace};
use super::round::{Problem, Round, Taken};
use super::search::{Memory, Worker};
use super::status::UNLIMITED;
use super::stretch::Finding;
use super::table::ProofTable;
use crate::eval::{Evaluator, Network};
use crate::rules::with_board;
use crate::search::{Line, MustStop};
use crate::system::cpu::with_cpu;
use crate::system::pool::Pool;

/// One thread takes two workers' turns. That costs it little, and it then finds the very proof that two threads do.
const FEWEST_WORKERS: usize = 2;
/// About how many nodes of the ordinary search take as long as an expansion.
pub const NODES_PER_EXPANSION: u64 = 7;
const ADVISER_MEGABYTES: usize = 8;

pub struct Team {
    workers: Workers,
    /// It advises the workers while they work.
    pub adviser: Adviser,
    /// One for each worker, to answer many questions side by side.
    panel: Vec<Adviser>,
    pool: Pool,
}

struct Workers {
    memories: Vec<Memory>,
    advice: Advice,
}

/// One call of [`Team::work`].
struct Teamwork<'a> {
    problem: Problem<'a>,
    table: &'a mut ProofTable,
    workers: &'a mut Workers,
    pool: &'a Pool,
    spent: Effort,
    /// The expansions after which it ends.
    end: u64,
}

impl Team {
    pub fn new(threads: usize, panel_megabytes: usize) -> Self {
        let size = threads.max(FEWEST_WORKERS);
        Self {
            workers: Workers { memories: (0..size).map(|_| Memory::default()).collect(), advice: Advice::default() },
            adviser: Adviser::new(ADVISER_MEGABYTES),
            panel: (0..size).map(|_| Adviser::new((panel_megabytes / size).max(1))).collect(),
            pool: Pool::of_workers("prover", threads),
        }
    }

    pub fn size(&self) -> usize {
        self.workers.memories.len()
    }

    pub fn use_network(&mut self, network: &Arc<Network>) {
        self.workers.memories.iter_mut().for_each(|memory| _ = Evaluator::renew(&mut memory.evaluator, network));
        self.advisers().for_each(|adviser| adviser.use_network(network));
    }

    pub fn forget(&mut self) {
        self.workers.memories.iter_mut().for_each(|memory| memory.trail = Default::default());
        self.workers.advice = Advice::default();
        self.advisers().for_each(Adviser::forget);
    }

    fn advisers(&mut self) -> impl Iterator<Item = &mut Adviser> {
        self.panel.iter_mut().chain([&mut self.adviser])
    }

    /// Has the panel answer. Who gets which question is settled first, since an answer depends on the ones before it.
    pub fn ask(&mut self, questions: &[Question], must_stop: MustStop) -> Vec<Option<Line>> {
        let mut answers = vec![None; questions.len()];
        let mut shares: Vec<_> = self.panel.iter_mut().map(|adviser| (adviser, 0, Vec::new())).collect();
        for (question, answer) in questions.iter().zip(&mut answers) {
            let (_, nodes, share) = shares.iter_mut().min_by_key(|(_, nodes, _)| *nodes).expect("there is a panel");
            *nodes += question.nodes;
            share.push((question, answer));
        }
        let work = |(adviser, _, share): (&mut Adviser, u64, Vec<(&Question, &mut Option<Line>)>)| {
            share.into_iter().for_each(|(question, answer)| *answer = adviser.answer(question, must_stop));
        };
        match self.pool.threads() {
            Some(threads) => threads.install(|| shares.into_par_iter().with_max_len(1).for_each(work)),
            None => shares.into_iter().for_each(work),
        }
        answers
    }

    /// Works until the problem is settled or stopped, or about `end` expansions are spent. Returns how many were.
    pub fn work(&mut self, table: &mut ProofTable, problem: Problem, end: u64) -> (Finding, u64) {
        let Self { workers, adviser, pool, .. } = self;
        let mut teamwork = Teamwork { problem, table, workers, pool, spent: Effort::default(), end };
        let mut finding = teamwork.play_round();
        if !teamwork.is_over(&finding) {
            finding = match pool.threads() {
                Some(threads) => threads.install(|| teamwork.finish(adviser)),
                None => teamwork.finish(adviser),
            };
        }
        (finding, teamwork.spent.expansions)
    }
}

impl Teamwork<'_> {
    fn is_over(&self, finding: &Finding) -> bool {
        finding.status.is_settled() || self.spent.expansions >= self.end || (self.problem.must_stop)()
    }

    /// The workers go on for about as long as the adviser takes, and only then get its answers.
    fn finish(&mut self, adviser: &mut Adviser) -> Finding {
        loop {
            let most_nodes = self.end.saturating_mul(NODES_PER_EXPANSION);
            let (questions, must_stop) = (self.workers.advice.take_questions(most_nodes), self.problem.must_stop);
            let nodes: u64 = questions.iter().map(|question| question.nodes).sum();
            let until = self.spent.expansions + nodes / NODES_PER_EXPANSION * (self.workers.memories.len() as u64 - 1);
            let (is_parallel, is_settled) = (self.pool.threads().is_some() && nodes > 0, AtomicBool::new(false));
            let is_needless = &|| is_settled.load(Relaxed) || must_stop();
            let mut ask = || questions.iter().map(|question| adviser.answer(question, is_needless)).collect::<Vec<_>>();
            let mut play = || {
                let finding = self.play_until(until);
                is_settled.store(finding.status.is_settled(), Relaxed);
                finding
            };
            let (answers, finding) = if is_parallel {
                rayon::join(ask, play)
            } else {
                let finding = play();
                (ask(), finding)
            };
            if finding.status.is_settled() && nodes > 0 {
                // How far the adviser got depends on timing, and nothing else may.
                adviser.forget();
                return finding;
            }
            for (question, answer) in questions.iter().zip(answers) {
                answer.inspect(|answer| self.workers.advice.note(question, answer));
            }
            if self.is_over(&finding) {
                return finding;
            }
        }
    }

    fn play_until(&mut self, spent: u64) -> Finding {
        loop {
            let finding = self.play_round();
            if self.spent.expansions >= spent || self.is_over(&finding) {
                return finding;
            }
        }
    }

    fn play_round(&mut self) -> Finding {
        let (problem, Workers { memories, advice }) = (self.problem, &mut *self.workers);
        let pace = Pace::after(self.spent.expansions, self.end, memories.len() as u64);
        let limit = pace.limit(self.spent, self.end);
        let memories = &mut memories[..pace.workers as usize];
        let taken = Taken::of(memories.iter().map(|memory| &memory.trail));
        let round = Round { problem, table: self.table, advice, limit, taken };
        let work = |(rank, memory): (usize, &mut Memory)| {
            let (finding, spent) = with_cpu!(cpu => with_board!(&problem.root.board, root => {
                Worker::new(cpu, &round, rank, memory).run(root)
            }));
            ((finding, spent), memory.notes.take())
        };
        let threads = self.pool.threads().filter(|_| pace.workers > 1);
        let (results, mut notes): (Vec<_>, Vec<_>) = match threads {
            Some(_) => memories.par_iter_mut().enumerate().with_max_len(1).map(work).unzip(),
            None => memories.iter_mut().enumerate().map(work).unzip(),
        };

        // Where two have a cost for one position, that of the earlier worker stands.
        notes.reverse();
        self.table.take_in(&notes, threads);
        let mover = problem.root.side_to_move();
        let attacker = if problem.aim.attacking { mover } else { !mover };
        for (memory, (finding, spent)) in memories.iter().zip(&results).rev() {
            self.spent.expansions += spent.expansions;
            self.spent.turns += spent.turns;
            // Under a limit the quickest turn is wanted, which the search does not know.
            if problem.aim.within == UNLIMITED && !finding.status.is_settled() && limit.expansions >= pace.fewest {
                advice.account(problem.root, attacker, &memory.trail, spent.expansions);
            }
        }
        let findings = results.into_iter().map(|(finding, _)| finding);
        findings.min_by_key(|finding| !finding.status.is_proved()).expect("there is always one worker")
    }
}
