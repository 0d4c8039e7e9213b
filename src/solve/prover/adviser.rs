//! The ordinary search as the prover asks it: on one thread, so that it always answers alike.

use std::sync::Arc;

use crate::eval::Network;
use crate::rules::{Move, Position};
use crate::search::{Line, MustStop, QuickSearcher};

/// Which of these turns is best, by a search of so many nodes?
pub struct Question {
    pub position: Position,
    pub turns: Vec<Move>,
    pub nodes: u64,
    /// How many of the best turns are searched as deeply as the favourite.
    pub multi_pv: usize,
}

impl Question {
    /// About all turns.
    pub fn new(position: Position, nodes: u64) -> Self {
        Self { position, turns: position.legal_moves(), nodes, multi_pv: 1 }
    }
}

pub struct Adviser {
    network: Option<Arc<Network>>,
    megabytes: usize,
    /// Most proofs are done before it is needed.
    searcher: Option<QuickSearcher>,
}

impl Adviser {
    pub fn new(megabytes: usize) -> Self {
        Self { network: None, megabytes, searcher: None }
    }

    pub fn use_network(&mut self, network: &Arc<Network>) {
        if !self.network.as_ref().is_some_and(|own| Arc::ptr_eq(own, network)) {
            (self.network, self.searcher) = (Some(Arc::clone(network)), None);
        }
    }

    pub fn forget(&mut self) {
        self.searcher = None;
    }

    /// `None` if it is stopped, has no turn to choose from, or has no memory for a search.
    pub fn answer(&mut self, question: &Question, must_stop: MustStop) -> Option<Line> {
        let searcher = match &mut self.searcher {
            _ if must_stop() => return None,
            Some(searcher) => searcher,
            none => none.insert(QuickSearcher::with_table(self.network.clone()?, self.megabytes).ok()?),
        };
        let Question { position, turns, nodes, multi_pv } = question;
        searcher.best_line(position, turns, *multi_pv, *nodes, must_stop).filter(|_| !must_stop())
    }
}
