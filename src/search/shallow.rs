//! The very short searches of self-play. The root is searched like any other node, since listing and sorting its whole
//! turns would take longer than the search.

use std::io;
use std::sync::Arc;

use super::limits::{Control, Limits};
use super::line::next_turn;
use super::node::Window;
use super::quick::QuickSearcher;
use super::score::{self, Score};
use super::task::SearchTask;
use super::tuning::Searchable;
use super::variation::height;
use super::worker::{Shared, Worker};
use crate::eval::Network;
use crate::rules::{History, Move, with_board};
use crate::system::cpu::{Cpu, with_cpu};

/// A position with so few turns that no depth uses up the nodes is searched this deep.
const DEEPEST: i32 = 24;

#[derive(Clone, Copy)]
pub struct QuickResult {
    pub score: Score,
    /// `None` where the rules decide at a glance.
    pub turn: Option<Move>,
}

impl QuickSearcher {
    pub fn new(network: Arc<Network>) -> io::Result<Self> {
        Self::with_table(network, 1)
    }

    pub fn set_network(&mut self, network: &Arc<Network>) {
        self.network = Arc::clone(network);
        self.forget();
    }

    /// Empties the table, which must be done between games of different variants.
    pub fn forget(&mut self) {
        self.table.clear();
    }

    /// Searches ever deeper, and stops after the first depth that brings it to so many nodes.
    pub fn search(&mut self, game: &History, nodes: u64) -> QuickResult {
        self.table.begin_search();
        let (limits, control) = (Limits::default(), Control::default());
        let task = SearchTask { rough: true, ..SearchTask::plain(game, &[], &limits, &control) };
        let shared = Shared::new(&task, &self.table, &self.network, 1);
        with_cpu!(cpu => with_board!(&game.position().board, root => {
            Worker::new(cpu, &shared, &mut self.memory, false).deepen_until(root, nodes)
        }))
    }
}

impl<C: Cpu> Worker<'_, C> {
    fn deepen_until<G: Searchable>(&mut self, root: &G, nodes: u64) -> QuickResult {
        let mut value = 0;
        for depth in 1..=DEEPEST {
            value = self.search::<G, true>(root, depth, 0, Window::FULL);
            if self.nodes() >= nodes || score::length(value).is_some() {
                break;
            }
        }
        QuickResult {
            score: Score::from_value(value),
            turn: next_turn(root, &mut self.variations.steps(height(root, 0))),
        }
    }
}
