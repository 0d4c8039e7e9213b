//! The workers and the adviser, and the threads that they run on.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::advice::{Advice, Question};
use super::adviser::Adviser;
use super::pace::{Effort, Pace};
use super::round::{Problem, Round, Taken};
use super::search::{Memory, Worker};
use super::status::UNLIMITED;
use super::stretch::Finding;
use super::table::ProofTable;
use crate::eval::{Evaluator, Network};
use crate::rules::with_board;
use crate::system::cpu::with_cpu;
use crate::system::pool::Pool;

/// One thread takes two workers' turns. That costs it little, and it then finds the very proof that two threads do.
const FEWEST_WORKERS: usize = 2;
/// About how many nodes of the ordinary search take as long as an expansion.
const NODES_PER_EXPANSION: u64 = 7;

pub struct Team {
    workers: Workers,
    pub adviser: Adviser,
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
    /// The expansions after which it ends, and the most that those may be raised to.
    end: u64,
    most: u64,
}

impl Team {
    pub fn new(threads: usize, adviser: Adviser) -> Self {
        let pool = Pool::of_workers("prover", threads);
        let memories = (0..threads.max(FEWEST_WORKERS)).map(|_| Memory::default()).collect();
        Self { workers: Workers { memories, advice: Advice::default() }, adviser, pool }
    }

    pub fn size(&self) -> usize {
        self.workers.memories.len()
    }

    pub fn use_network(&mut self, network: &Arc<Network>) {
        self.workers.memories.iter_mut().for_each(|memory| _ = Evaluator::renew(&mut memory.evaluator, network));
        self.adviser.use_network(network);
    }

    pub fn forget(&mut self) {
        self.workers.memories.iter_mut().for_each(|memory| memory.trail = Default::default());
        self.workers.advice = Advice::default();
        self.adviser.forget();
    }

    /// Works until the problem is settled or stopped, or about the least of these `expansions` are spent. It spends more
    /// only while the adviser is busy. Returns how many it did.
    pub fn work(
        &mut self,
        table: &mut ProofTable,
        problem: Problem,
        expansions: RangeInclusive<u64>,
    ) -> (Finding, u64) {
        let (end, most) = expansions.into_inner();
        let Self { workers, adviser, pool } = self;
        let mut teamwork = Teamwork { problem, table, workers, pool, spent: Effort::default(), end, most };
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
            let [enough, most] = [self.end, self.most].map(|expansions| expansions.saturating_mul(NODES_PER_EXPANSION));
            let (questions, must_stop) = (self.workers.advice.take_questions(enough, most), self.problem.must_stop);
            let nodes: u64 = questions.iter().map(|question| question.nodes).sum();
            let until = self.spent.expansions + nodes / NODES_PER_EXPANSION * (self.workers.memories.len() as u64 - 1);
            self.end = until.clamp(self.end, self.most);
            let (is_parallel, is_settled) = (self.pool.threads().is_some() && nodes > 0, AtomicBool::new(false));
            let is_needless = &|| is_settled.load(Relaxed) || must_stop();
            let mut answer = |question: &Question| adviser.best_line(&question.position, question.nodes, is_needless);
            let mut ask = || questions.iter().take_while(|_| !is_needless()).map(&mut answer).collect::<Vec<_>>();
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
