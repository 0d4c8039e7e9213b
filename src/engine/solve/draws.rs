//! Proving a draw where the move limit is near, or where the game's turns have set up a repetition.
//!
//! A player *holds* a position if the other cannot force a win from it, and it is drawn if both hold it. The search
//! plays on the game itself, so the rules count the repetitions and the moves.

use super::question::Tools;
use crate::engine::ranking::Ranking;
use crate::rules::{Color, History, Move};
use crate::search::Limits;
use crate::solve::prover::{Goal, UNLIMITED};
use crate::solve::tables::{TableError, Value};

/// A move limit within so many turns is likely to be reached by an exhaustive search.
pub const NEAR_LIMIT: i32 = 24;
/// One beyond so many is not tried.
const FAR_LIMIT: i32 = 100;
/// About how many nodes of the exhaustive search take as long as one of the prover's expansions.
const NODES_PER_EXPANSION: u64 = 32;
const FIRST_BUDGET: u64 = 1 << 12;
/// The most turns that are played from the position.
const MAX_LINE: usize = 64;

/// Tries with twice the budget each time.
pub struct DrawAttempt {
    /// The players who are not yet shown to hold.
    unproved: Vec<Color>,
    /// For the next try, in expansions. `None` once more would not help.
    budget: Option<u64>,
}

impl DrawAttempt {
    pub fn new(game: &History) -> Self {
        let may_succeed = game.turns_until_limit() <= FAR_LIMIT || is_count_imminent(game) || has_repeated(game);
        let mover = game.position().side_to_move();
        Self { unproved: vec![!mover, mover], budget: may_succeed.then_some(FIRST_BUDGET) }
    }

    pub fn is_open(&self) -> bool {
        self.budget.is_some()
    }

    /// Whether it is time for a try, when the search for a win has had so many expansions.
    pub fn is_due(&self, game: &History, expansions: u64) -> bool {
        let is_likely = game.turns_until_limit() <= NEAR_LIMIT;
        self.budget
            .is_some_and(|budget| expansions >= budget * if is_likely || budget == FIRST_BUDGET { 1 } else { 16 })
    }

    /// Makes one try of at most `most` expansions, and says whether the draw is proved.
    pub fn advance(&mut self, game: &History, tools: &mut Tools, most: u64) -> Result<bool, TableError> {
        let Some(budget) = self.budget else { return Ok(false) };
        let end = tools.prover.nodes + budget.min(most);
        let mut search = Search { game: game.clone(), root: game.moves().len(), tools, end };
        while let Some(&side) = self.unproved.last()
            && search.holds(side)?
        {
            self.unproved.pop();
        }
        self.budget = search.is_spent().then_some(2 * budget);
        Ok(self.unproved.is_empty())
    }
}

struct Search<'a, 'b> {
    game: History,
    /// The turns that the game had at first.
    root: usize,
    tools: &'a mut Tools<'b>,
    /// The prover's count of expansions at which to give up. The other work is added to that count.
    end: u64,
}

impl Search<'_, '_> {
    /// True only if it is proved.
    fn holds(&mut self, side: Color) -> Result<bool, TableError> {
        if let Some(known) = self.without_playing(side)? {
            return Ok(known);
        }
        self.tools.prover.nodes += 1;
        let position = self.game.position();
        let turns = position.legal_moves();
        if position.side_to_move() != side {
            return Ok(!self.any_turn(&turns, |search| Ok(!search.holds(side)?))?);
        }
        let ends_well = |search: &mut Self| Ok(search.game.outcome().is_some_and(|end| end.winner != Some(!side)));
        let leads_to_draw = |search: &mut Self| Ok(search.is_near_a_draw() && search.holds(side)?);
        Ok(self.any_turn(&turns, ends_well)? || self.any_turn(&turns, leads_to_draw)? || self.wins(side))
    }

    fn without_playing(&mut self, side: Color) -> Result<Option<bool>, TableError> {
        if let Some(outcome) = self.game.outcome() {
            return Ok(Some(outcome.winner != Some(!side)));
        }
        if self.is_spent() || self.game.moves().len() > self.root + MAX_LINE {
            return Ok(Some(false));
        }
        let (position, left) = (self.game.position(), self.game.turns_until_limit());
        let is_to_move = position.side_to_move() == side;
        if let Some(table) = self.tools.table {
            // A repetition or a limit can only turn a win into a draw.
            let loses = |value| matches!((value, is_to_move), (Value::Loss(_), true) | (Value::Win(_), false));
            let certain = Ranking::new(table, &self.game, &position.legal_moves())?.and_then(|it| it.certain_best());
            let safe = table.probe(&position)?.filter(|&value| !loses(value));
            return Ok(certain.or(safe).map(|value| !loses(value)));
        }
        Ok((!is_to_move && left <= FAR_LIMIT).then(|| self.has_no_win_within(left as u32)))
    }

    fn any_turn(
        &mut self,
        turns: &[Move],
        test: impl Fn(&mut Self) -> Result<bool, TableError>,
    ) -> Result<bool, TableError> {
        for &turn in turns {
            self.game.push(turn);
            let passes = test(self)?;
            self.game.pop();
            if passes {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it is worth playing on: something can judge the line, or it has come back to an earlier position.
    fn is_near_a_draw(&self) -> bool {
        let game = &self.game;
        let is_judged = self.tools.table.is_some() || game.turns_until_limit() <= FAR_LIMIT || is_count_imminent(game);
        is_judged || game.would_repeat(&game.position())
    }

    /// Whether an exhaustive search shows that the side to move cannot win in so many turns.
    fn has_no_win_within(&mut self, turns: u32) -> bool {
        let nodes = (self.end - self.tools.prover.nodes).saturating_mul(NODES_PER_EXPANSION);
        let limits = Limits { mate: Some(turns), nodes: Some(nodes), ..Limits::default() };
        let report = self.tools.search(&self.game, &limits);
        self.tools.prover.nodes += report.nodes.div_ceil(NODES_PER_EXPANSION);
        report.no_win_within.is_some_and(|proved| proved >= turns)
    }

    /// A win holds the position even if it comes too late. The first position's own is looked for elsewhere.
    fn wins(&mut self, side: Color) -> bool {
        let Tools { prover, must_stop, table, .. } = self.tools;
        let (goal, nodes) = (Goal { winner: side, within: UNLIMITED }, self.end.saturating_sub(prover.nodes));
        let is_worth_trying = table.is_none() && self.game.moves().len() > self.root;
        is_worth_trying && prover.work(&self.game.position(), goal, nodes, *must_stop).status.is_proved()
    }

    fn is_spent(&self) -> bool {
        self.tools.prover.nodes >= self.end || (self.tools.must_stop)()
    }
}

/// The fifty-move count can begin again, so only its last turns can be searched to the end.
fn is_count_imminent(game: &History) -> bool {
    game.turns_until_draw() <= 3
}

fn has_repeated(game: &History) -> bool {
    !game.seen_twice().is_empty()
}
