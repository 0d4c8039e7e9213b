//! A best-first tree above the prover, for a proof that takes long.
//!
//! By itself the prover tries turn after turn for the attacker, and each must grow as dear as the right one before it is
//! dropped. In the plan the ordinary search picks those turns, and its scores foretell the work. The prover gets only the
//! leaves, each for a short job. A leaf that it cannot prove is opened. The plan proves nothing itself.

mod forecast;
mod review;
mod survey;
#[cfg(test)]
mod tests;

use super::adviser::Question;
use super::status::UNLIMITED;
use super::stretch::{Goal, Prover, key};
use super::team::NODES_PER_EXPANSION;
use crate::rules::{Move, Position};
use crate::search::{Line, MustStop};
use forecast::{Forecast, LONGEST_JOB, Need};
use survey::{Survey, Task};

/// The expansions between two surveys: at least so many for each worker, and so many for each position of a survey.
const BATCH_PER_WORKER: u64 = 1 << 15;
const BATCH_PER_POSITION: u64 = 4;
/// Before a search, the prover gets one part in so many of its time.
const GLANCE: u64 = 16;
/// A web page has too little memory for a long proof, so its download does without the code.
const IS_BUILT: bool = !cfg!(target_family = "wasm");

pub struct Plan {
    root: Position,
    goal: Goal,
    survey: Survey,
    /// The prover's laps when the last one was counted.
    laps: u64,
}

impl Plan {
    /// Takes over a position that is too hard for a job, if a plan can serve the goal.
    pub fn begin(prover: &mut Prover, root: &Position, goal: Goal) -> Option<Self> {
        if Self::can_serve(goal) {
            revise(prover, root, goal, |old| Forecast { tried: old.tried.max(LONGEST_JOB), ..old });
        }
        Self::recall(prover, root, goal)
    }

    /// The plan that the prover's table has for a position, if any.
    pub fn recall(prover: &mut Prover, root: &Position, goal: Goal) -> Option<Self> {
        let is_there = Self::can_serve(goal) && Forecast::read(&prover.table, key(root, goal.winner)).is_some();
        is_there.then(|| Self { root: *root, goal, survey: Survey::of(prover, root, goal), laps: review::laps(prover) })
    }

    /// Under a limit the quickest turn is wanted, which the ordinary search does not know.
    pub fn can_serve(goal: Goal) -> bool {
        IS_BUILT && goal.within == UNLIMITED
    }

    /// The expansions that the proof is thought still to take.
    pub fn cost(&self) -> f32 {
        self.survey.cost
    }

    /// The attacker's turn, if one has been chosen.
    pub fn turn(&self) -> Option<Move> {
        self.survey.turn
    }

    /// Does the most pressing tasks, and says whether that has got anywhere. Searches count as expansions too. It keeps
    /// to about `most` of those, but does not cut a search short.
    pub fn advance(&mut self, prover: &mut Prover, most: u64, must_stop: MustStop) -> bool {
        if !IS_BUILT {
            return false;
        }
        let (workers, positions) = (prover.team.size() as u64, self.survey.positions as u64);
        let batch = (BATCH_PER_WORKER * workers).max(BATCH_PER_POSITION * positions).min(most);
        let has_got_on = self.survey.tasks.first().is_some_and(|task| match task.need {
            Need::Job(_) => self.do_jobs(prover, batch, most, must_stop),
            _ => self.do_searches(prover, batch, must_stop),
        });
        if review::laps(prover) > self.laps {
            self.laps += 1;
            let questions = review::count_lap(&mut prover.table, &self.survey.line, self.goal.winner);
            review::hold(prover, self.goal, &self.survey.line, &questions, must_stop);
        }
        if !must_stop() {
            self.survey = Survey::of(prover, &self.root, self.goal);
        }
        has_got_on
    }

    /// One after the other, each on all threads, until `enough` expansions are spent.
    fn do_jobs(&self, prover: &mut Prover, enough: u64, most: u64, must_stop: MustStop) -> bool {
        let mut work = 0;
        for Task { position, need, .. } in &self.survey.tasks {
            let &Need::Job(expansions) = need else { continue };
            if work >= enough || must_stop() {
                break;
            }
            let before = prover.nodes;
            let status = prover.work(position, self.goal, expansions.min(most - work), must_stop).status;
            let spent = prover.nodes - before;
            if !status.is_settled() {
                revise(prover, position, self.goal, |old| Forecast { tried: old.tried + spent as f32, ..old });
            }
            work += spent;
        }
        work > 0
    }

    /// Side by side: as much as `enough` expansions, and so many that no thread need wait for the longest.
    fn do_searches(&self, prover: &mut Prover, mut enough: u64, must_stop: MustStop) -> bool {
        let (mut needs, mut questions, mut has_got_on, before) = (Vec::new(), Vec::new(), false, prover.nodes);
        for Task { position, need, .. } in &self.survey.tasks {
            let question = match need {
                _ if prover.nodes - before >= enough || must_stop() => break,
                Need::Search(nodes) => Question::new(*position, *nodes),
                Need::Rival(nodes, turns) => Question { turns: turns.clone(), ..Question::new(*position, *nodes) },
                Need::Job(_) => continue,
            };
            // What has been proved meanwhile often makes the search needless.
            let work = question.nodes / NODES_PER_EXPANSION;
            if matches!(need, Need::Search(_))
                && prover.work(position, self.goal, work / GLANCE, must_stop).status.is_settled()
            {
                has_got_on = true;
                continue;
            }
            prover.nodes += work;
            enough = enough.max(work * prover.team.size() as u64);
            needs.push(need);
            questions.push(question);
        }
        let answers = prover.team.ask(&questions, must_stop);
        for ((need, question), answer) in needs.into_iter().zip(&questions).zip(&answers) {
            answer.as_ref().inspect(|answer| self.note(prover, need, question, answer));
        }
        has_got_on || answers.iter().any(Option::is_some)
    }

    fn note(&self, prover: &mut Prover, need: &Need, Question { position, nodes, .. }: &Question, answer: &Line) {
        let found = Forecast::by_search(answer.score, *nodes);
        if let Need::Search(_) = need {
            let own = revise(prover, position, self.goal, |old| Forecast { tried: old.tried, ..found });
            if let Some(Need::Search(_)) = own.need() {
                return;
            }
        }
        // A forecast is what makes a turn one to choose from.
        revise(prover, &position.play(answer.moves[0]), self.goal, |_| found);
    }
}

fn revise(prover: &mut Prover, position: &Position, goal: Goal, change: impl FnOnce(Forecast) -> Forecast) -> Forecast {
    let key = key(position, goal.winner);
    let forecast = change(Forecast::read(&prover.table, key).unwrap_or_default());
    forecast.write(&mut prover.table, key);
    forecast
}
