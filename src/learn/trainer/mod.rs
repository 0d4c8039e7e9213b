//! `neutron train`: what a run is given, and how it begins and ends. `leader` has the loop.

mod leader;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rayon::prelude::*;
use serde::Serialize;

use super::gate::Gate;
use super::plan::Plan;
use super::self_play::{Known, Labelling, Lesson, PATIENCE, SelfPlayer};
use super::work_folder::{Role, RunRecord, RunSubject, WorkFolder};
use super::{Rng, Sample, TrainError};
use crate::eval::{Layout, Network};
use crate::rules::{History, Position};
use crate::search::{Control, QuickSearcher, Score};
use crate::system::output::{OutputError, OutputFile, OutputProblem, Replace};
use leader::Leader;

/// A game that one side wins within so many turns has nothing to teach.
const DECIDED_TURNS: u32 = 5;
/// The most samples in a file, and in one generation of a process.
const MAX_SAMPLES: usize = 1_000_000;

/// The network that a new run begins with.
pub struct Start {
    /// The network.
    pub network: Arc<Network>,
    /// Whether the user has asked for it, so that a run which has never had it will not do.
    pub is_chosen: bool,
    /// Whether it has been trained on this game, and so is to be changed gently.
    pub is_trained: bool,
}

/// Where the best network is to go.
pub struct Destination {
    /// The file. A network that is there already is replaced only by a stronger one. Without a stand-in the file may be
    /// any game's, so it must then be one of the run's own.
    pub path: PathBuf,
    /// The network that the engine uses while the file is missing, if the engine will use this file by itself.
    pub stand_in: Option<Arc<Network>>,
}

/// One stretch of training.
pub struct Training<'a> {
    /// The games of self-play begin here.
    pub position: Position,
    /// How long it takes.
    pub time: Duration,
    /// How many threads work.
    pub threads: usize,
    /// Ignored if the work folder has a run to go on with.
    pub start: Start,
    /// The work folder.
    pub work: PathBuf,
    /// Where the result goes.
    pub destination: Destination,
    /// Labels that need no search.
    pub known: &'a Known<'a>,
    /// Stopping it keeps the work.
    pub control: &'a Control,
}

/// How far a run has come, over all its stretches and machines.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainProgress {
    /// Rounds of self-play and fitting.
    pub generations: u64,
    /// Positions that have been labelled.
    pub positions: u64,
    /// The best network's lead over the one that the run began with, in quick games.
    pub elo: f64,
    /// Seconds until this stretch ends.
    pub seconds_left: f64,
    /// Whether another process does the fitting, and this one plays for it.
    pub joined: bool,
}

/// What a stretch has left behind.
#[non_exhaustive]
pub struct TrainOutcome {
    /// The run so far.
    pub progress: TrainProgress,
    /// The file of its best network.
    pub network: PathBuf,
    /// Whether that is the destination. If not, it stays in the work folder, since it is no better than what is in use.
    pub delivered: bool,
}

/// A stretch under way.
struct Stretch<'a> {
    training: &'a Training<'a>,
    folder: WorkFolder,
    began: Instant,
    players: Vec<SelfPlayer>,
    observe: &'a (dyn Fn(TrainProgress) + Sync),
}

impl Start {
    /// The work folder in `parent` for the games that follow `position`. A run that has had this network is gone on with.
    pub fn work_folder(&self, parent: &Path, position: &Position) -> PathBuf {
        WorkFolder::find(parent, &RunSubject::of(position), &self.network)
    }
}

impl Training<'_> {
    /// Trains until the time is up or it is stopped. `observe` is told after each generation.
    pub fn run(&self, observe: &(dyn Fn(TrainProgress) + Sync)) -> Result<TrainOutcome, TrainError> {
        let (began, layout) = (Instant::now(), Layout::of(self.position.ruleset()));
        self.refuse_decided_game()?;
        self.destination.claim(layout)?;
        let folder = WorkFolder::open(&self.work, RunSubject::of(&self.position), layout)?;
        folder.keep_out(&self.destination.path)?;
        self.refuse_other_networks(&folder)?;
        let player = |_| SelfPlayer::new(&self.start.network, Rng::from_rng(&mut rand::rng()));
        let players = (0..self.threads).map(player).collect::<Result<_, _>>()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?;
        pool.install(|| Stretch { training: self, folder, began, players, observe }.run())
    }

    fn refuse_other_networks(&self, folder: &WorkFolder) -> Result<(), TrainError> {
        // Before the record, to which a leader adds a network before it delivers it.
        let named_output = self.destination.incumbent().filter(|_| self.destination.stand_in.is_none());
        let record = self.record(folder)?;
        if self.start.is_chosen && !record.has_had(&self.start.network) {
            let problem = "it holds a run that began with another network; name another work folder";
            return Err(TrainError::file(&self.work, problem));
        }
        if named_output.is_some_and(|network| !record.has_had(&network)) {
            let problem = "it is another run's network, and would be overwritten; begin from it, or name another file";
            return Err(TrainError::file(&self.destination.path, problem));
        }
        Ok(())
    }

    /// That of the run in the folder, or else of a new run.
    fn record(&self, folder: &WorkFolder) -> Result<RunRecord, TrainError> {
        let spent = if self.start.is_trained { Plan::TRAINED } else { 0.0 };
        Ok(folder.record()?.unwrap_or_else(|| folder.new_record(&self.start.network, spent)))
    }

    fn refuse_decided_game(&self) -> Result<(), TrainError> {
        if let Some(outcome) = self.position.outcome() {
            return Err(TrainError::Decided(outcome.to_string()));
        }
        let mover = self.position.side_to_move();
        let mut searcher = QuickSearcher::new(Arc::clone(&self.start.network))?;
        let (winner, turns) = match searcher.search(&History::new(self.position), 20_000).score {
            Score::Win(turns @ ..=DECIDED_TURNS) => (mover, turns),
            Score::Loss(turns @ ..=DECIDED_TURNS) => (!mover, turns),
            _ => return Ok(()),
        };
        Err(TrainError::Decided(format!("{winner} wins by turn {turns}")))
    }
}

/// Claims the file for a network. It may replace only one for the same game.
pub fn claim_network(path: &Path, layout: Layout) -> Result<OutputFile, OutputError> {
    let objection = |path: &Path| match Network::read(path) {
        Ok(network) => (network.layout != layout).then(|| format!("is a network for {}", network.layout)),
        Err(_) => Some("is not a network".to_owned()),
    };
    OutputFile::claim(path, Replace::Unless(&objection))
}

impl Destination {
    /// `None` while another process is writing the file.
    fn claim(&self, layout: Layout) -> Result<Option<OutputFile>, TrainError> {
        match claim_network(&self.path, layout) {
            Err(OutputError { problem: OutputProblem::Busy, .. }) => Ok(None),
            claimed => Ok(Some(claimed?)),
        }
    }

    /// The network that a new one would take the place of.
    fn incumbent(&self) -> Option<Arc<Network>> {
        let written = self.path.is_file().then(|| Network::read(&self.path).ok()).flatten();
        written.map(Arc::new).or_else(|| self.stand_in.clone())
    }
}

impl Stretch<'_> {
    fn run(mut self) -> Result<TrainOutcome, TrainError> {
        let mut joined = true;
        loop {
            if let Some(record_file) = self.folder.try_to_lead()? {
                Leader::new(&self, record_file)?.lead(&mut self)?;
                joined = false;
                break;
            }
            if self.is_past(0.98) {
                break;
            }
            self.play_for_the_leader()?;
        }
        let start = self.network(Role::Start)?;
        let delivered = self.deliver(&self.network(Role::Best)?, &start, 1.0)?;
        let network =
            if delivered { self.training.destination.path.clone() } else { self.folder.network_path(Role::Best) };
        Ok(TrainOutcome { progress: self.progress(&self.record()?, joined), network, delivered })
    }

    fn play_for_the_leader(&mut self) -> Result<(), TrainError> {
        let (record, network) = (self.record()?, self.network(Role::Latest)?);
        let plan = self.plan(record.core_seconds);
        // Each round reads a network and writes a file, so it is longer than the leader's.
        let samples = self.play(&network, plan.labelling(0.0), 4 * plan.generation_time())?;
        samples.chunks(MAX_SAMPLES).try_for_each(|part| self.folder.hand_in(part.to_vec()))?;
        (self.observe)(self.progress(&record, true));
        Ok(())
    }

    /// Plays on every thread for so long.
    fn play(
        &mut self,
        network: &Arc<Network>,
        labelling: Labelling,
        time: Duration,
    ) -> Result<Vec<Sample>, TrainError> {
        let Training { position, known, control, threads, .. } = *self.training;
        let (lesson, end) = (Lesson { start: position, labelling, known }, Instant::now() + time);
        let play = |player: &mut SelfPlayer| {
            player.searcher.set_network(network);
            let (mut samples, mut games) = (Vec::new(), 0);
            while (samples.is_empty() || Instant::now() < end && !control.is_stopped())
                && samples.len() < MAX_SAMPLES / threads
            {
                player.play(&lesson, &mut samples);
                games += 1;
                if samples.is_empty() && games == PATIENCE {
                    return Err(TrainError::barren());
                }
            }
            Ok(samples)
        };
        Ok(self.players.par_iter_mut().map(play).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Writes a network to the destination, unless a network that is at least as strong is in use there. It is known
    /// to be no weaker than `beaten`. Any match that this takes ends at the share `until` of the time.
    fn deliver(&self, network: &Arc<Network>, beaten: &Arc<Network>, until: f64) -> Result<bool, TrainError> {
        let destination = &self.training.destination;
        // What the engine will use by itself must be better in the whole game, and not only after one position.
        let start = self.training.position;
        let gate =
            Gate { start: if destination.stand_in.is_some() { start.ruleset().start() } else { start }, ..self.gate() };
        let is_better = match destination.incumbent() {
            Some(incumbent) if incumbent == *network => return Ok(destination.path.exists()),
            Some(rival) if rival != *beaten || gate.start != start => {
                gate.play([network, &rival], &|| self.is_past(until))?.is_sure()
            }
            _ => true,
        };
        let file = if is_better { destination.claim(network.layout)? } else { None };
        Ok(file.map(|file| file.write(&network.to_bytes())).transpose()?.is_some())
    }

    fn gate(&self) -> Gate {
        Gate { start: self.training.position, nodes: self.plan(0.0).gate_nodes() }
    }

    fn plan(&self, spent: f64) -> Plan {
        Plan::new(self.training.start.network.layout, self.training.time, self.training.threads, spent)
    }

    fn record(&self) -> Result<RunRecord, TrainError> {
        self.training.record(&self.folder)
    }

    fn network(&self, role: Role) -> Result<Arc<Network>, TrainError> {
        Ok(self.folder.network(role)?.unwrap_or_else(|| Arc::clone(&self.training.start.network)))
    }

    /// The share of the time that has gone.
    fn elapsed(&self) -> f64 {
        self.began.elapsed().div_duration_f64(self.training.time)
    }

    fn is_past(&self, share: f64) -> bool {
        self.elapsed() >= share || self.training.control.is_stopped()
    }

    fn progress(&self, &RunRecord { generations, positions, elo, .. }: &RunRecord, joined: bool) -> TrainProgress {
        let seconds_left = self.training.time.saturating_sub(self.began.elapsed()).as_secs_f64();
        TrainProgress { generations, positions, elo, seconds_left, joined }
    }
}
