//! The ordinary search as the prover asks it: on one thread, so that it always answers alike.

use std::sync::Arc;

use crate::eval::Network;
use crate::rules::Position;
use crate::search::{Line, QuickSearcher};

const FEWEST_MEGABYTES: usize = 8;
/// The table grows with the questions, and has room for several of the largest.
const NODES_PER_MEGABYTE: u64 = 1 << 14;

pub struct Adviser {
    network: Option<Arc<Network>>,
    most_megabytes: usize,
    /// With the megabytes of its table. Most proofs are done before it is needed.
    searcher: Option<(QuickSearcher, usize)>,
}

impl Adviser {
    pub fn new(most_megabytes: usize) -> Self {
        Self { network: None, most_megabytes, searcher: None }
    }

    pub fn use_network(&mut self, network: &Arc<Network>) {
        if !self.network.as_ref().is_some_and(|own| Arc::ptr_eq(own, network)) {
            (self.network, self.searcher) = (Some(Arc::clone(network)), None);
        }
    }

    pub fn forget(&mut self) {
        self.searcher = None;
    }

    /// `None` if the game is over, or there is no memory for a search.
    pub fn best_line(
        &mut self,
        position: &Position,
        nodes: u64,
        must_stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Line> {
        let wanted = (nodes / NODES_PER_MEGABYTE).next_power_of_two() as usize;
        let megabytes = wanted.min(self.most_megabytes).max(FEWEST_MEGABYTES);
        self.searcher.take_if(|&mut (_, own)| own < megabytes);
        let (searcher, _) = match &mut self.searcher {
            Some(searcher) => searcher,
            none => none.insert((QuickSearcher::with_table(self.network.clone()?, megabytes).ok()?, megabytes)),
        };
        searcher.best_line(position, nodes, must_stop)
    }
}
