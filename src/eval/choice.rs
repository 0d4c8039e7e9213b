//! Which network a game is played with. It is found from the game's rules, whatever its name.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::{Layout, Network, built_in};
use crate::rules::Ruleset;
use crate::system::cpu::BLOCK;
use crate::system::data_folder;
use crate::system::digest::short_digest;

/// Where a game's network comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetworkSource {
    /// The file that the user has named.
    File(PathBuf),
    /// What training has left in the user's data folder.
    Trained(PathBuf),
    /// The program's own network for this board and these moves.
    BuiltIn,
    /// The general evaluation, for a game that nobody has trained.
    General,
}

/// The network for one game.
#[derive(Clone)]
pub(crate) struct Choice {
    pub network: Arc<Network>,
    pub source: NetworkSource,
    /// Why the trained network's file was passed over.
    pub complaint: Option<String>,
    ruleset: Ruleset,
    /// When that file was written, if there was one.
    trained_at: Option<SystemTime>,
}

/// The networks that one engine can choose from.
pub(crate) struct Networks {
    file: Option<(PathBuf, Arc<Network>)>,
    /// Where trained networks are looked for.
    folder: Option<PathBuf>,
    last: Mutex<Option<Choice>>,
}

/// The folder among the user's data in which `neutron train` leaves its networks.
pub(crate) const TRAINED_FOLDER: &str = "networks";

/// Where a folder has the trained network for these rules.
pub fn trained_path(folder: &Path, ruleset: Ruleset) -> PathBuf {
    folder.join(format!("{:016x}.nnue", short_digest(ruleset.identity().as_bytes())))
}

/// The network of a game that has no file and has not been trained.
pub fn default_network(ruleset: Ruleset) -> Arc<Network> {
    static UNTRAINED: Networks = Networks { file: None, folder: None, last: Mutex::new(None) };
    UNTRAINED.choose(ruleset).network
}

/// The network that the general evaluation makes for a game. Every chess variant begins with the built-in one.
pub fn general_network(ruleset: Ruleset) -> Arc<Network> {
    let layout = Layout::of(ruleset);
    (built_in::general().and_then(|general| general.network_for(ruleset)).map(Arc::new))
        .or_else(|| built_in::network(&layout))
        .unwrap_or_else(|| Arc::new(Network::from_rows(layout, BLOCK, |_, _, _| {})))
}

impl Networks {
    /// With the trained networks of the user's data folder.
    pub fn new() -> Self {
        Self { file: None, folder: data_folder(TRAINED_FOLDER), last: Mutex::default() }
    }

    pub fn set_file(&mut self, file: Option<(PathBuf, Network)>) {
        (self.file, self.last) = (file.map(|(path, network)| (path, Arc::new(network))), Mutex::default());
    }

    /// Which games the file's network is for.
    pub fn file_layout(&self) -> Option<Layout> {
        self.file.as_ref().map(|(_, network)| network.layout)
    }

    /// Notices a network that has been trained since the last choice.
    pub fn refresh(&mut self) {
        let mut last = self.last.lock().expect("no holder of the lock can panic");
        last.take_if(|last| self.trained(last.ruleset).map(|(_, written)| written) != last.trained_at);
    }

    pub fn choose(&self, ruleset: Ruleset) -> Choice {
        let mut last = self.last.lock().expect("no holder of the lock can panic");
        if let Some(choice) = last.as_ref().filter(|last| last.ruleset == ruleset) {
            return choice.clone();
        }
        let choice = self.look_for(ruleset);
        *last = Some(choice.clone()).filter(|_| built_in::missing_network(ruleset).is_none());
        choice
    }

    fn look_for(&self, ruleset: Ruleset) -> Choice {
        let (layout, (trained, trained_at)) = (Layout::of(ruleset), self.trained(ruleset).unzip());
        let chosen = |network, source, complaint| Choice { network, source, complaint, ruleset, trained_at };
        if let Some((path, network)) = self.file.clone().filter(|(_, network)| network.layout == layout) {
            return chosen(network, NetworkSource::File(path), None);
        }
        let complaint = match trained.map(|path| (Network::read_for(&path, ruleset), path)) {
            Some((Ok(network), path)) => return chosen(Arc::new(network), NetworkSource::Trained(path), None),
            Some((Err(error), path)) => Some(format!("cannot use {}: {error}", path.display())),
            None => None,
        };
        match built_in::network(&layout) {
            Some(network) => chosen(network, NetworkSource::BuiltIn, complaint),
            None => chosen(general_network(ruleset), NetworkSource::General, complaint),
        }
    }

    /// The trained network's file and when it was written. A built-in game keeps its own network, on which its
    /// built-in proof depends.
    fn trained(&self, ruleset: Ruleset) -> Option<(PathBuf, SystemTime)> {
        let path = trained_path(self.folder.as_deref().filter(|_| ruleset.restates().is_none())?, ruleset);
        let written = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
        Some((path, written))
    }
}

impl fmt::Display for NetworkSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "the network {}", path.display()),
            Self::Trained(path) => write!(f, "the trained network {}", path.display()),
            Self::BuiltIn => f.write_str("the built-in network"),
            Self::General => f.write_str("the general evaluation"),
        }
    }
}
