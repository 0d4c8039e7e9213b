//! The loop of the process that leads a run: play, fit, and from time to time test and save.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{MAX_SAMPLES, Stretch};
use crate::eval::Network;
use crate::learn::fit::Model;
use crate::learn::plan::Plan;
use crate::learn::work_folder::{Role, RunRecord};
use crate::learn::{Sample, TrainError};
use crate::system::output::OutputFile;

/// The share of the time at which the last test ends.
const LAST_TEST_ENDS: f64 = 0.99;
/// The share between two earlier tests. They show progress, and leave something to use after a kill.
const TEST_INTERVAL: f64 = 0.2;
/// What a kill may lose of the network's learning, and of the samples.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const SAMPLES_INTERVAL: Duration = Duration::from_secs(60);

pub struct Leader {
    record: RunRecord,
    record_file: OutputFile,
    plan: Plan,
    model: Model,
    /// The best network when this process took the lead, and its lead over the run's first.
    inherited: Arc<Network>,
    inherited_elo: f64,
    latest: Arc<Network>,
    best: Arc<Network>,
    /// The samples to save, and how many this process has had in all.
    recent: VecDeque<Sample>,
    sample_count: u64,
    /// Samples that are yet to be learned from, each as often as it will be.
    backlog: f64,
}

impl Leader {
    pub fn new(stretch: &Stretch, record_file: OutputFile) -> Result<Self, TrainError> {
        let record = stretch.record()?;
        record.save(&record_file)?;
        let [start, latest, best] = [Role::Start, Role::Latest, Role::Best].map(|role| {
            let network = stretch.network(role)?;
            if !stretch.folder.network_path(role).exists() {
                stretch.folder.save_network(role, &network)?;
            }
            Ok::<_, TrainError>(network)
        });
        let (_, latest, best, plan) = (start?, latest?, best?, stretch.plan(record.core_seconds));
        let ruleset = stretch.training.position.ruleset();
        let model = Model::from_network(ruleset, &latest, plan.neurons(&latest), rand::random());
        let mut leader = Self {
            inherited: Arc::clone(&best),
            inherited_elo: record.elo,
            record,
            record_file,
            plan,
            model,
            latest,
            best,
            recent: VecDeque::new(),
            sample_count: 0,
            backlog: 0.0,
        };
        leader.remember(&stretch.folder.recent());
        Ok(leader)
    }

    pub fn lead(mut self, stretch: &mut Stretch) -> Result<(), TrainError> {
        let (mut saved, mut samples_saved) = (Instant::now(), Instant::now());
        let (mut next_test, generations) = (stretch.elapsed() + TEST_INTERVAL, self.record.generations);
        while !stretch.is_past(self.learning_ends()) {
            self.generation(stretch)?;
            if stretch.elapsed() >= next_test && next_test < self.learning_ends() - TEST_INTERVAL / 2.0 {
                self.test(stretch, stretch.elapsed() + self.plan.test_share() / 8.0)?;
                next_test += TEST_INTERVAL;
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                self.save(stretch)?;
                saved = Instant::now();
            }
            if samples_saved.elapsed() >= SAMPLES_INTERVAL {
                stretch.folder.save_recent(self.recent.iter().copied().collect())?;
                samples_saved = Instant::now();
            }
            (stretch.observe)(stretch.progress(&self.record, false));
        }
        if self.record.generations > generations {
            self.save(stretch)?;
            stretch.folder.save_recent(std::mem::take(&mut self.recent).into())?;
            self.test(stretch, LAST_TEST_ENDS.max(stretch.elapsed() + 0.03))?;
        }
        Ok(())
    }

    /// The share of the time at which the last test begins.
    fn learning_ends(&self) -> f64 {
        LAST_TEST_ENDS - self.plan.test_share()
    }

    /// Plays with the latest network, and fits the next one.
    fn generation(&mut self, stretch: &mut Stretch) -> Result<(), TrainError> {
        let (began, time) = (Instant::now(), self.plan.generation_time());
        let progress = (stretch.elapsed() / self.learning_ends()).min(1.0);
        let own = stretch.play(&self.latest, self.plan.labelling(progress), time)?;
        for samples in std::iter::once(own).chain(stretch.folder.collect()) {
            self.remember(&samples);
            self.record.positions += samples.len() as u64;
            self.backlog += Plan::REUSE * samples.len() as f64;
        }

        let stride = self.plan.stride(progress);
        while self.backlog >= stride.batch as f64 {
            self.model.step(stride);
            self.backlog -= stride.batch as f64;
            // Many machines can play more than one can learn from.
            if began.elapsed() > 8 * time || stretch.is_past(self.learning_ends()) {
                self.backlog = 0.0;
            }
        }
        self.latest = Arc::new(self.model.network(0));
        self.record.generations += 1;
        self.record.core_seconds += began.elapsed().as_secs_f64() * stretch.training.threads as f64;
        Ok(())
    }

    fn remember(&mut self, samples: &[Sample]) {
        self.sample_count += samples.len() as u64;
        self.model.add_samples(0, samples);
        self.model.keep_samples(self.plan.window(self.sample_count));
        self.recent.extend(samples);
        self.recent.drain(..self.recent.len().saturating_sub(self.model.sample_count().min(MAX_SAMPLES / 4)));
    }

    /// Makes the latest network the best if it is surely stronger than the inherited one, and leads the best so far.
    fn test(&mut self, stretch: &Stretch, until: f64) -> Result<(), TrainError> {
        // Even against itself, a network wins a match now and then.
        if self.latest == self.best {
            return Ok(());
        }
        let has_rival = self.best != self.inherited;
        let halfway = if has_rival { stretch.elapsed().midpoint(until) } else { until };
        let margin = stretch.gate().play([&self.latest, &self.inherited], &|| stretch.is_past(halfway))?;
        let leads = || stretch.gate().play([&self.latest, &self.best], &|| stretch.is_past(until));
        if margin.is_sure() && (!has_rival || leads()?.elo() > 0.0) {
            let beaten = std::mem::replace(&mut self.best, Arc::clone(&self.latest));
            self.record.elo = self.inherited_elo + margin.elo().round();
            // The record comes first, so that a kill leaves no network that the run would take for another's.
            self.record.add_best(&self.best);
            self.record.save(&self.record_file)?;
            stretch.folder.save_network(Role::Best, &self.best)?;
            stretch.deliver(&self.best, &beaten, until + self.plan.test_share() / 8.0)?;
        }
        Ok(())
    }

    fn save(&self, stretch: &Stretch) -> Result<(), TrainError> {
        stretch.folder.save_network(Role::Latest, &self.latest)?;
        Ok(self.record.save(&self.record_file)?)
    }
}
