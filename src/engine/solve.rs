//! The engine's calls that solve a position.

use super::solving::{Answer, Event, Orders, SolveError, Solving};
use super::{Engine, check_free, from_proofs, hash_error};
use crate::error::EngineError;
use crate::rules::{Color, History};
use crate::search::{Control, Limits};
use crate::solve::prover::Prover;
use crate::solve::tables::TableError;

impl Engine {
    /// Proves who wins the game's last position, without insisting on the shortest win. Of the limits, `move_time` and
    /// `nodes` count; without them a drawn position may never return. It takes as much memory again as the
    /// transposition table, and keeps what it has proved for the positions that follow.
    ///
    /// ```
    /// use neutron::{Color, Engine, History, Limits, Variant};
    ///
    /// let answer = Engine::new()?.solve(&History::new(Variant::Neutron.start()), &Limits::default())?;
    /// assert_eq!(answer.win.map(|win| win.winner), Some(Color::White));
    /// # Ok::<(), neutron::EngineError>(())
    /// ```
    pub fn solve(&mut self, game: &History, limits: &Limits) -> Result<Answer, EngineError> {
        self.solve_with(game, limits, &Control::default(), |_| {})
    }

    /// The same, steered by `control`. `observe` gets the progress about once a second.
    pub fn solve_with(
        &mut self,
        game: &History,
        limits: &Limits,
        control: &Control,
        mut observe: impl FnMut(&Answer),
    ) -> Result<Answer, EngineError> {
        let ruleset = game.position().ruleset();
        self.enter(ruleset);
        let recited = from_proofs::books(self.book.as_ref(), self.uses_built_in_proofs(), ruleset)
            .find_map(|book| from_proofs::recite(book, game));
        if recited.is_some() {
            return Ok(Answer { win: recited, ..Answer::default() });
        }
        let mut prover = self.solver.take().map_or_else(|| self.new_prover(game, self.hash, self.threads), Ok)?;
        prover.begin(game, self.searcher.network_for(ruleset));
        prover.nodes = 0;
        let orders = Orders {
            winners: &[Color::White, Color::Black],
            time: limits.move_time,
            nodes: limits.nodes,
            checkpoint: None,
            checkpoint_interval: None,
            must_stop: &|| control.is_stopped(),
        };
        let tell = |event: Event| {
            if let Event::Working(answer) = event {
                observe(answer);
            }
        };
        let answer = self.solving(game, &mut prover)?.solve(&orders, tell);
        self.solver = Some(prover);
        answer.map_err(|error| match error {
            SolveError::Table(error) => error.into(),
            other => unreachable!("without files, only a table can fail: {other}"),
        })
    }

    /// The built-in proof, if it is in use and has the game's last position.
    pub fn built_in_proof(&self, game: &History) -> Option<crate::solve::proof::Proof> {
        let ruleset = game.position().ruleset();
        from_proofs::books(None, self.uses_built_in_proofs(), ruleset)
            .find_map(|book| from_proofs::recite(book, game))?;
        crate::solve::proof::Proof::built_in(ruleset)
    }

    /// A prover with this engine's network for the game, and memory of its own.
    pub fn new_prover(&self, game: &History, megabytes: usize, threads: usize) -> Result<Prover, EngineError> {
        check_free(megabytes, megabytes)?;
        let mut prover = Prover::new(megabytes, threads).map_err(|error| hash_error(megabytes, error))?;
        prover.begin(game, self.searcher.network_for(game.position().ruleset()));
        Ok(prover)
    }

    pub fn solving<'a>(&'a mut self, game: &'a History, prover: &'a mut Prover) -> Result<Solving<'a>, TableError> {
        let position = game.position();
        self.enter(position.ruleset());
        Ok(Solving::new(game, self.tables.solution(&position)?, &mut self.searcher, prover))
    }
}
