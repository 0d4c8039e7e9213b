//! The job `train`: learning to play a game, by self-play.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Job, JobError};
use crate::engine::Engine;
use crate::eval::{self, Layout, Network, NetworkSource};
use crate::learn::{Destination, Start, TrainProgress, Training};
use crate::rules::{History, Position, Ruleset};
use crate::search::{Control, Score};
use crate::solve::prover::ProofIndex;
use crate::system;

/// Trains a network for the games that follow the game's last position. A request that is stopped keeps its work, and
/// the same request goes on from there.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainRequest {
    /// How long to train, in milliseconds.
    pub time: u64,
    /// Where the network goes. By default it goes to the user's data folder, where the engine finds it.
    pub output: Option<PathBuf>,
    /// Where the run keeps its state. The default is in the user's data folder.
    pub work: Option<PathBuf>,
    /// The network to begin with: a file, or `none` for that of a new variant. The default is the engine's.
    pub from: Option<PathBuf>,
    /// The default is one for each core.
    pub threads: Option<usize>,
}

/// What a run has made so far.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainResult {
    /// The file of its best network.
    pub network: PathBuf,
    /// Rounds of self-play and fitting.
    pub generations: u64,
    /// Positions that have been labelled.
    pub positions: u64,
    /// The network's lead over the one that the run began with, in quick games. It is 0 until one has passed its test.
    pub elo: f64,
    /// Whether the network is where it was asked for. If not, it is no stronger than what is in use there.
    pub written: bool,
    /// Whether the engine now plays this game with it, with no option set.
    pub in_use: bool,
    /// The work folder.
    pub work: PathBuf,
}

impl Job for TrainRequest {
    const NAME: &str = "train";
    type Progress = TrainProgress;
    type Output = TrainResult;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&TrainProgress),
    ) -> Result<TrainResult, JobError> {
        let (position, ruleset) = (game.position(), game.position().ruleset());
        let threads = self.threads.unwrap_or_else(Engine::one_thread_per_core);
        if self.time == 0 || !(1..=Engine::MAX_THREADS).contains(&threads) {
            return Err(JobError::Invalid(format!("time must be above 0, and threads 1 to {}", Engine::MAX_THREADS)));
        }
        let start = self.start(engine, ruleset)?;
        let work = match &self.work {
            Some(work) => work.clone(),
            None => start.work_folder(&data_folder("training")?, &position),
        };
        let destination = self.destination(ruleset)?;

        let proofs: Vec<_> = engine.proofs.believed(ruleset, engine.uses_built_in_proofs()).collect();
        let solution = engine.tables.solution(&position).map_err(JobError::failed)?;
        let known = &|position: &Position| {
            let from_table = solution.and_then(|table| table.probe(position).ok()?).map(Score::from);
            let from_proof = |proof: &&ProofIndex| {
                let won = proof.win(position).map(|(_, turns)| Score::Win(turns.into()));
                won.or_else(|| proof.loss(position).map(|turns| Score::Loss(turns.into())))
            };
            from_table.or_else(|| proofs.iter().find_map(from_proof))
        };

        let time = Duration::from_millis(self.time);
        let training = Training { position, time, threads, start, work: work.clone(), destination, known, control };
        // The trainer runs on its own threads, and `progress` must be called on this one.
        let (news, inbox) = mpsc::channel();
        let outcome = thread::scope(|scope| {
            let trainer = scope.spawn(move || training.run(&move |latest| _ = news.send(latest)));
            inbox.iter().for_each(|latest| progress(&latest));
            trainer.join().expect("the trainer does not panic")
        });
        let outcome = outcome.map_err(JobError::failed)?;

        engine.clear();
        let TrainProgress { generations, positions, elo, .. } = outcome.progress;
        let in_use = engine.network_source(ruleset) == NetworkSource::Trained(outcome.network.clone());
        Ok(TrainResult {
            network: outcome.network,
            generations,
            positions,
            elo,
            written: outcome.delivered,
            in_use,
            work,
        })
    }
}

impl TrainRequest {
    fn start(&self, engine: &Engine, ruleset: Ruleset) -> Result<Start, JobError> {
        match self.from.as_deref() {
            None => {
                let choice = engine.searcher.networks.choose(ruleset);
                let is_trained = choice.source != NetworkSource::General;
                Ok(Start { network: choice.network, is_chosen: false, is_trained })
            }
            Some(word) if word.as_os_str().eq_ignore_ascii_case("none") => {
                let network = eval::general_network(ruleset);
                let is_trained = network.layout() == Layout::CHESS;
                Ok(Start { network, is_chosen: true, is_trained })
            }
            Some(path) => {
                let network = Network::read_for(path, ruleset).map_err(|error| unusable(path, error))?;
                Ok(Start { network: Arc::new(network), is_chosen: true, is_trained: true })
            }
        }
    }

    fn destination(&self, ruleset: Ruleset) -> Result<Destination, JobError> {
        if let Some(path) = self.output.clone() {
            return Ok(Destination { path, stand_in: None });
        }
        let folder = data_folder(eval::TRAINED_FOLDER)?;
        fs::create_dir_all(&folder).map_err(|error| unusable(&folder, error))?;
        Ok(Destination { path: eval::trained_path(&folder, ruleset), stand_in: Some(eval::default_network(ruleset)) })
    }
}

fn data_folder(name: &str) -> Result<PathBuf, JobError> {
    let missing = "the system has no data folder for this user; name the output and the work folder";
    system::data_folder(name).ok_or_else(|| JobError::Invalid(missing.to_owned()))
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> JobError {
    JobError::failed(format!("cannot use {}: {cause}", path.display()))
}
