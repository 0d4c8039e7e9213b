//! The folder in which a run keeps its state, and through which machines share it.
//!
//! Whoever has claimed `run.json` leads: it fits, tests and writes the networks. The others play with `latest.nnue` and
//! leave their samples in `incoming`. When the leader ends or is killed, one of them takes its place.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{DataFile, Sample, TrainError};
use crate::eval::{Layout, Network};
use crate::rules::Position;
use crate::system::digest::short_digest;
use crate::system::output::{OutputError, OutputFile, OutputProblem, Replace, keep_apart};

const VERSION: u32 = 1;
const RECORD: &str = "run.json";
const INCOMING: &str = "incoming";
/// The latest samples, with which a run goes on.
const RECENT: &str = "recent.data";

/// What a run learns.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RunSubject {
    pub rules: String,
    pub position: String,
}

/// How far a run has come.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunRecord {
    version: u32,
    #[serde(flatten)]
    subject: RunSubject,
    /// The digests of the network that it began with, and of each that has been its best.
    lineage: Vec<u64>,
    pub generations: u64,
    pub positions: u64,
    /// Those of the network that it began with are included.
    pub core_seconds: f64,
    /// Of the best network over the first.
    pub elo: f64,
}

/// A run's networks.
#[derive(Clone, Copy)]
pub enum Role {
    Start,
    /// The one that is being fitted.
    Latest,
    /// The last to pass its test.
    Best,
}

pub struct WorkFolder {
    path: PathBuf,
    subject: RunSubject,
    layout: Layout,
}

impl RunSubject {
    pub fn of(position: &Position) -> Self {
        Self { rules: position.ruleset().identity(), position: position.to_string() }
    }
}

impl WorkFolder {
    /// The folder in `parent` of the run that has had this network, or else a new one.
    pub fn find(parent: &Path, subject: &RunSubject, network: &Network) -> PathBuf {
        let has_had_it = |path: &PathBuf| {
            let folder = Self { path: path.clone(), subject: subject.clone(), layout: network.layout };
            folder.record().ok().flatten().is_some_and(|record| record.has_had(network))
        };
        let name = short_digest(format!("{}\n{}\n{}", subject.rules, subject.position, digest(network)).as_bytes());
        let mut folders = fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path());
        folders.find(has_had_it).unwrap_or_else(|| parent.join(format!("{name:016x}")))
    }

    /// Makes the folder if need be, and refuses one that holds anything else than this run.
    pub fn open(path: &Path, subject: RunSubject, layout: Layout) -> Result<Self, TrainError> {
        let folder = Self { path: path.to_owned(), subject, layout };
        // The order matters: a leader that is just beginning writes the record before these.
        let taken = folder.state_files().into_iter().find(|path| path.exists());
        if let (None, Some(taken)) = (folder.record()?, taken) {
            return Err(TrainError::file(
                taken,
                "it is from no training run, and would be overwritten; name another folder",
            ));
        }
        fs::create_dir_all(path.join(INCOMING)).map_err(|error| TrainError::file(path, error))?;
        Ok(folder)
    }

    /// Fails if `output` is one of the run's own files, which every generation rewrites.
    pub fn keep_out(&self, output: &Path) -> Result<(), TrainError> {
        let own = self.state_files().into_iter().chain([self.path.join(RECORD)]).collect::<Vec<_>>();
        let own = Vec::from_iter(own.iter().map(|path| ("the run's", Some(path.as_path()))));
        keep_apart(&own, &[("the output", Some(output))]).map_err(|error| TrainError::file(&self.path, error))
    }

    /// All that a run keeps, apart from its record.
    fn state_files(&self) -> [PathBuf; 4] {
        let [start, latest, best] = [Role::Start, Role::Latest, Role::Best].map(|role| self.network_path(role));
        [start, latest, best, self.path.join(RECENT)]
    }

    /// The right to write the record, which makes this process the leader. `None` while another has it.
    pub fn try_to_lead(&self) -> Result<Option<OutputFile>, TrainError> {
        match OutputFile::claim(&self.path.join(RECORD), Replace::Anything) {
            Err(OutputError { problem: OutputProblem::Busy, .. }) => Ok(None),
            claimed => Ok(Some(claimed?)),
        }
    }

    /// `None` before the run has begun.
    pub fn record(&self) -> Result<Option<RunRecord>, TrainError> {
        let path = self.path.join(RECORD);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file.map_err(|error| TrainError::file(&path, error))?,
        };
        let record: RunRecord = serde_json::from_reader(BufReader::new(file))
            .map_err(|error| TrainError::file(&path, format!("it is not the record of a training run: {error}")))?;
        let (theirs, ours) = (&record.subject, &self.subject);
        let problem = match record.version {
            VERSION if record.core_seconds < 0.0 => format!("that has lasted {} seconds", record.core_seconds),
            VERSION if theirs == ours => return Ok(Some(record)),
            VERSION if theirs.rules != ours.rules => format!("of other rules, {}", theirs.rules),
            VERSION => format!("from another position, {}", theirs.position),
            version => format!("in format version {version}, and this program reads version {VERSION}"),
        };
        Err(TrainError::file(&self.path, format!("it holds a run {problem}; name another work folder")))
    }

    pub fn new_record(&self, start: &Network, core_seconds: f64) -> RunRecord {
        RunRecord {
            version: VERSION,
            subject: self.subject.clone(),
            lineage: vec![digest(start)],
            generations: 0,
            positions: 0,
            core_seconds,
            elo: 0.0,
        }
    }

    pub fn network_path(&self, role: Role) -> PathBuf {
        self.path.join(["start.nnue", "latest.nnue", "best.nnue"][role as usize])
    }

    /// `None` until it has been written.
    pub fn network(&self, role: Role) -> Result<Option<Arc<Network>>, TrainError> {
        let path = self.network_path(role);
        match path.exists().then(|| Network::read(&path)).transpose().map_err(|error| TrainError::file(&path, error))? {
            Some(network) if network.layout != self.layout => Err(TrainError::file(path, "it is for another game")),
            network => Ok(network.map(Arc::new)),
        }
    }

    pub fn save_network(&self, role: Role, network: &Network) -> Result<(), TrainError> {
        save(&self.network_path(role), &network.to_bytes())
    }

    pub fn save_recent(&self, samples: Vec<Sample>) -> Result<(), TrainError> {
        self.save_samples(&self.path.join(RECENT), samples)
    }

    /// Samples can be played again, so a file that cannot be read is done without.
    pub fn recent(&self) -> Vec<Sample> {
        self.samples(&self.path.join(RECENT)).unwrap_or_default()
    }

    /// Leaves samples for the leader.
    pub fn hand_in(&self, samples: Vec<Sample>) -> Result<(), TrainError> {
        self.save_samples(&self.path.join(INCOMING).join(format!("{:016x}.samples", rand::random::<u64>())), samples)
    }

    /// Takes what has been handed in, a file at a time.
    pub fn collect(&self) -> impl Iterator<Item = Vec<Sample>> {
        let files = fs::read_dir(self.path.join(INCOMING)).into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter(|path| path.extension().is_some_and(|extension| extension == "samples")).filter_map(|path| {
            let samples = self.samples(&path)?;
            fs::remove_file(path).ok().map(|()| samples)
        })
    }

    fn samples(&self, path: &Path) -> Option<Vec<Sample>> {
        DataFile::read(path).ok().filter(|data| data.layout == self.layout).map(|data| data.samples)
    }

    fn save_samples(&self, path: &Path, samples: Vec<Sample>) -> Result<(), TrainError> {
        save(path, &DataFile { layout: self.layout, settings: 0, samples }.to_bytes())
    }
}

impl RunRecord {
    pub fn has_had(&self, network: &Network) -> bool {
        self.lineage.contains(&digest(network))
    }

    pub fn add_best(&mut self, network: &Network) {
        self.lineage.push(digest(network));
    }

    pub fn save(&self, file: &OutputFile) -> Result<(), OutputError> {
        file.write_with(|file| Ok(serde_json::to_writer_pretty(file, self)?))
    }
}

fn digest(network: &Network) -> u64 {
    short_digest(&network.to_bytes())
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    Ok(OutputFile::claim(path, Replace::Anything)?.write(bytes)?)
}
