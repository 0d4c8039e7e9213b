//! Finding puzzles, and proving that each has one solution.

use std::collections::HashSet;

use super::{Puzzle, SHORTEST_NODES};
use crate::engine::Engine;
use crate::engine::lines::after;
use crate::error::EngineError;
use crate::eval;
use crate::rules::{History, Move, Position, Symmetry};
use crate::search::{Control, Limits, Line, Report, Score, SearchTask};
use crate::solve::tables::Value;

/// The turns that do not lose at a glance, below which there is too little to choose from.
const FEWEST_CHOICES: usize = 3;
/// The depths of the searches that pass over most positions before the prover is asked, and their most nodes.
const SCREENS: [u32; 2] = [2, 5];
const SCREEN_NODES: u64 = 20_000;
/// The prover's expansions for the win, and for refuting each other turn.
const WIN_EXPANSIONS: u64 = 10_000;
const REFUTATION_EXPANSIONS: u64 = 3000;
/// The nodes of the search that grades a puzzle.
const GRADING_NODES: u64 = 300_000;
/// The skill of both players in the games that puzzles are drawn from: they err as people do.
const SKILL: u8 = 10;
const MAX_TURNS: usize = 120;
/// From how many of a game's last positions the other turns are tried.
const MAX_BRANCHINGS: usize = 12;

/// Which puzzles the caller has a use for.
type Wants<'a> = &'a dyn Fn(&Puzzle) -> bool;

/// Finds each puzzle once. A position and its mirror image are one puzzle.
pub struct Finder<'a> {
    engine: &'a mut Engine,
    control: &'a Control,
    seen: HashSet<u64>,
}

impl<'a> Finder<'a> {
    pub fn new(engine: &'a mut Engine, control: &'a Control) -> Self {
        Self { engine, control, seen: HashSet::new() }
    }

    /// Notes a position, and says whether it is new.
    pub fn meet(&mut self, position: &Position) -> bool {
        let image = Symmetry::Mirror.position(position).unwrap_or(*position);
        self.seen.insert(position.key().min(image.key()))
    }

    /// The position as a puzzle, if it is one under this move limit. `number` is that of its game.
    pub fn at(
        &mut self,
        position: Position,
        move_limit: u32,
        number: u32,
        wants: Wants,
    ) -> Result<Option<Puzzle>, EngineError> {
        let mut game = History::new(position);
        game.set_move_limit(move_limit);
        let turns = position.legal_moves();
        let choices = turns.iter().filter(|&&turn| eval::view(&position.play(turn)).is_some()).count();
        if game.outcome().is_some() || choices < FEWEST_CHOICES || !self.meet(&position) {
            return Ok(None);
        }
        self.engine.enter(position.ruleset());
        let solution = match self.engine.probe_moves(&position)? {
            Some(ranked) => self.by_table(&game, &ranked).map(|line| (line, true)),
            None => self.by_proofs(&game, &turns),
        };
        let puzzle = solution.map(|(line, shortest)| Puzzle::new(position, number, line, shortest)).filter(wants);
        let graded = puzzle.map(|puzzle| Puzzle { depth: self.depth_that_sees(&game, &turns, &puzzle), ..puzzle });
        Ok(graded.filter(|_| !self.control.is_stopped()))
    }

    /// A puzzle from a game that the engine plays under the rules of `like`, which the seed and the number fix. Without
    /// a table they are rare, so the positions to which other turns would have led are tried as well.
    pub fn in_casual_game(
        &mut self,
        like: &History,
        seed: u32,
        number: u32,
        wants: Wants,
    ) -> Result<Option<Puzzle>, EngineError> {
        let start = like.start().ruleset().start();
        // The later positions differ more from game to game.
        let mut positions = self.casual_game(start, u64::from(seed) << 32 | u64::from(number));
        positions.reverse();
        let beside = |at: &Position| at.legal_moves().into_iter().map(|turn| at.play(turn)).collect::<Vec<_>>();
        let has_table = self.engine.probe(&start)?.is_some();
        let others = positions.iter().filter(|_| !has_table).take(MAX_BRANCHINGS).flat_map(beside);
        let control = self.control;
        let mut tried = positions.iter().copied().chain(others).take_while(|_| !control.is_stopped());
        tried.find_map(|position| self.at(position, like.move_limit(), number, wants).transpose()).transpose()
    }

    /// The only solution's line, if the move limit leaves room for what makes it the only one.
    fn by_table(&mut self, game: &History, ranked: &[(Move, Value)]) -> Option<Line> {
        let ([(solution, Value::Win(turns)), (_, Value::Draw | Value::Loss(_)), ..]
        | [(solution, Value::Draw), (_, Value::Loss(turns)), ..]) = *ranked
        else {
            return None;
        };
        if i32::from(turns) > game.turns_until_draw() {
            return None;
        }
        let limits = Limits { search_moves: vec![solution], ..Limits::default() };
        let task = SearchTask::plain(game, &limits.search_moves, &limits, self.control);
        let report = self.engine.tables.consult(&mut self.engine.searcher, &task, &mut |_| {});
        Some(report.ok()??.lines.swap_remove(0))
    }

    /// The same, and whether the line is the shortest. A turn is known not to win only once it is proved to lose.
    fn by_proofs(&mut self, game: &History, turns: &[Move]) -> Option<(Line, bool)> {
        let (control, mover) = (self.control, game.position().side_to_move());
        let must_stop = &|| control.is_stopped();
        if !SCREENS.iter().all(|&depth| self.seems_forced(game, turns, depth)) {
            return None;
        }
        let win = self.engine.proved_line(game, mover, WIN_EXPANSIONS, must_stop)?;
        let (solution, Score::Win(most)) = (win.moves[0], win.score) else { return None };
        let mut fails = |turn: Move| {
            let next = after(game, turn);
            match next.outcome() {
                Some(outcome) => outcome.winner != Some(mover),
                None => self.engine.proved_line(&next, !mover, REFUTATION_EXPANSIONS, must_stop).is_some(),
            }
        };
        if !turns.iter().all(|&turn| turn == solution || fails(turn)) {
            return None;
        }
        let limits = Limits { mate: Some(most), nodes: Some(SHORTEST_NODES), ..Limits::default() };
        let mut report = self.engine.searcher.run(&SearchTask::plain(game, &[solution], &limits, control), &mut |_| {});
        Some(match (report.lines[0].score, report.no_win_within) {
            (Score::Win(_), None) => (report.lines.swap_remove(0), true),
            _ => (win, false),
        })
    }

    /// Whether just one turn looks good.
    fn seems_forced(&mut self, game: &History, turns: &[Move], depth: u32) -> bool {
        let limits = Limits { depth: Some(depth), nodes: Some(SCREEN_NODES), ..Limits::default() };
        let task = SearchTask { multi_pv: 2, ..SearchTask::plain(game, turns, &limits, self.control) };
        let report = self.engine.searcher.run(&task, &mut |_| {});
        let [best, second] = &report.lines[..] else { return false };
        best.score > Score::Centipawns(0) && second.score < Score::Centipawns(0)
    }

    fn depth_that_sees(&mut self, game: &History, turns: &[Move], puzzle: &Puzzle) -> Option<u32> {
        let (limits, mut since) = (Limits { nodes: Some(GRADING_NODES), ..Limits::default() }, None);
        let sees = |line: &Line| {
            line.moves[0] == puzzle.bestmove && (puzzle.turns.is_none() || matches!(line.score, Score::Win(_)))
        };
        let mut note = |report: &Report| since = since.or(Some(report.depth)).filter(|_| sees(&report.lines[0]));
        self.engine.searcher.clear();
        let last = self.engine.searcher.run(&SearchTask::plain(game, turns, &limits, self.control), &mut note);
        note(&last);
        since
    }

    /// The positions of one game between two fallible players.
    fn casual_game(&mut self, start: Position, seed: u64) -> Vec<Position> {
        let (engine, control) = (&mut *self.engine, self.control);
        let before = (engine.skill_level, engine.seed);
        engine.seed = seed;
        engine.clear();
        let (mut game, mut positions) = (History::new(start), Vec::new());
        while game.outcome().is_none() && positions.len() < MAX_TURNS && !control.is_stopped() {
            positions.push(game.position());
            // The first turns are freer, so that the games differ.
            engine.skill_level = if positions.len() <= 2 { 0 } else { SKILL };
            let Some(turn) = engine.search_with(&game, &Limits::default(), control, |_| {}).best_move else { break };
            game.push(turn);
        }
        (engine.skill_level, engine.seed) = before;
        positions
    }
}
