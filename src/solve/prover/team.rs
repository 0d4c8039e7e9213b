//! The workers and the adviser, and the threads that they run on.

use std::sync::Arc;

use rayon::prelude::*;

use super::advice::{Advice, Adviser};
use super::pace::Pace;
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
const NODES_PER_EXPANSION: u64 = 8;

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
    spent: u64,
    most: u64,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let pool = Pool::of_workers("prover", threads);
        let memories = (0..threads.max(FEWEST_WORKERS)).map(|_| Memory::default()).collect();
        Self { workers: Workers { memories, advice: Advice::default() }, adviser: Adviser::default(), pool }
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

    /// Works until the problem is settled or stopped, or about `most` expansions are spent. Returns how many were.
    pub fn work(&mut self, table: &mut ProofTable, problem: Problem, most: u64) -> (Finding, u64) {
        let Self { workers, adviser, pool } = self;
        let mut teamwork = Teamwork { problem, table, workers, pool, spent: 0, most };
        let mut finding = teamwork.play_round();
        if !teamwork.is_over(&finding) {
            finding = match pool.threads() {
                Some(threads) => threads.install(|| teamwork.finish(adviser)),
                None => teamwork.finish(adviser),
            };
        }
        (finding, teamwork.spent)
    }
}

impl Teamwork<'_> {
    fn is_over(&self, finding: &Finding) -> bool {
        finding.status.is_settled() || self.spent >= self.most || (self.problem.must_stop)()
    }

    /// The workers go on for about as long as the adviser takes, and only then get its answers.
    fn finish(&mut self, adviser: &mut Adviser) -> Finding {
        loop {
            let most_nodes = self.most.saturating_mul(NODES_PER_EXPANSION);
            let (questions, must_stop) = (self.workers.advice.take_questions(most_nodes), self.problem.must_stop);
            let nodes: u64 = questions.iter().map(|question| question.nodes).sum();
            let until = self.spent + nodes / NODES_PER_EXPANSION * (self.workers.memories.len() as u64 - 1);
            let is_parallel = self.pool.threads().is_some() && nodes > 0;
            let mut ask = || questions.iter().map(|question| adviser.answer(question, must_stop)).collect::<Vec<_>>();
            let mut play = || self.play_until(until);
            let (answers, finding) = if is_parallel { rayon::join(ask, play) } else { (ask(), play()) };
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
            if self.spent >= spent || self.is_over(&finding) {
                return finding;
            }
        }
    }

    fn play_round(&mut self) -> Finding {
        let (problem, Workers { memories, advice }) = (self.problem, &mut *self.workers);
        let pace = Pace::after(self.spent, self.most, memories.len() as u64);
        let (count, nodes) = (pace.workers, pace.expansions.min((self.most - self.spent).div_ceil(pace.workers)));
        let memories = &mut memories[..count as usize];
        let taken = Taken::of(memories.iter().map(|memory| &memory.trail));
        let round = Round { problem, table: self.table, advice, nodes, taken };
        let work = |(rank, memory): (usize, &mut Memory)| {
            let (finding, nodes) = with_cpu!(cpu => with_board!(&problem.root.board, root => {
                Worker::new(cpu, &round, rank, memory).run(root)
            }));
            (finding, nodes, memory.notes.take())
        };
        let results: Vec<_> = match self.pool.threads().is_some() && count > 1 {
            true => memories.par_iter_mut().enumerate().with_max_len(1).map(work).collect(),
            false => memories.iter_mut().enumerate().map(work).collect(),
        };

        // Where two have a cost for one position, that of the earlier worker stands.
        let mover = problem.root.side_to_move();
        for (memory, (finding, nodes, entries)) in memories.iter().zip(&results).rev() {
            self.table.take_in(entries);
            self.spent += nodes;
            // Under a limit the quickest turn is wanted, which the search does not know.
            if problem.aim.within == UNLIMITED && !finding.status.is_settled() && *nodes >= pace.fewest {
                advice.account(problem.root, if problem.aim.attacking { mover } else { !mover }, &memory.trail, *nodes);
            }
        }
        let findings = results.into_iter().map(|(finding, ..)| finding);
        findings.min_by_key(|finding| !finding.status.is_proved()).expect("there is always one worker")
    }
}
