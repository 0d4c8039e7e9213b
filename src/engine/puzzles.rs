//! Positions in which exactly one turn wins, or exactly one saves the game.

use std::collections::HashSet;

use serde::Serialize;

use super::Engine;
use super::jobs::PuzzlesRequest;
use super::wording::in_turns;
use crate::error::EngineError;
use crate::eval;
use crate::record::to_epd;
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Control, Job, Limits, Line, Report, Score};
use crate::solve::tables::{TableError, Value};

/// The turns that do not lose at a glance, below which there is too little to choose from.
const FEWEST_CHOICES: usize = 3;
/// The depths of the searches that pass over most positions before the prover is asked, and their most nodes.
const SCREENS: [u32; 2] = [2, 5];
const SCREEN_NODES: u64 = 20_000;
/// The prover's expansions for the win, and for refuting each other turn.
const EXPANSIONS: (u64, u64) = (10_000, 3000);
/// The nodes of the searches that grade a puzzle.
const GRADING_NODES: u64 = 300_000;
/// The skill of both players in the games that puzzles are drawn from: they err as people do.
const SKILL: u8 = 10;
const MAX_TURNS: usize = 120;
/// From how many of a game's last positions the other turns are tried.
const MAX_BRANCHINGS: usize = 12;

/// A position with one solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its variant, game and move number.
    pub id: String,
    /// The game.
    pub variant: Ruleset,
    /// The position.
    pub fen: Position,
    /// The solution.
    pub bestmove: Move,
    /// The turns that the win takes. `None` if the solution saves a draw.
    pub turns: Option<u32>,
    /// Whether those are the fewest there are.
    pub shortest: bool,
    /// The depth from which the search keeps to the solution, and sees the win if there is one. `None` if it does
    /// not get that far.
    pub depth: Option<u32>,
}

impl Puzzle {
    /// The puzzle as a line of a test suite.
    pub fn to_epd(&self) -> String {
        let mover = self.fen.side_to_move();
        let task = self.turns.map_or(format!("{mover} saves the draw"), |turns| {
            format!("{mover} wins {} {}", if self.shortest { "in" } else { "within" }, in_turns(turns))
        });
        let mut operations =
            vec![("bm", self.bestmove.to_string()), ("c0", format!("\"{task}\"")), ("id", format!("\"{}\"", self.id))];
        operations.extend(self.depth.map(|depth| ("acd", depth.to_string())));
        to_epd(&self.fen, &operations)
    }
}

/// The variant's name in a [`Puzzle::id`].
pub fn variant_in(id: &str) -> Option<&str> {
    let [variant, "game", game, "move", _] = id.split(' ').collect::<Vec<_>>()[..] else { return None };
    game.parse::<u32>().is_ok().then_some(variant)
}

/// Finds puzzles of the wanted length, and each of them once.
pub(super) struct Finder<'a> {
    engine: &'a mut Engine,
    control: &'a Control,
    request: &'a PuzzlesRequest,
    seen: HashSet<u64>,
}

impl<'a> Finder<'a> {
    pub fn new(engine: &'a mut Engine, control: &'a Control, request: &'a PuzzlesRequest) -> Self {
        Self { engine, control, request, seen: HashSet::new() }
    }

    /// The position as a puzzle, if it is one.
    pub fn at(&mut self, position: Position, move_limit: u32, number: u32) -> Result<Option<Puzzle>, EngineError> {
        let mut game = History::new(position);
        game.set_move_limit(move_limit);
        if !self.seen.insert(position.key()) {
            return Ok(None);
        }
        let puzzle = self.engine.puzzle(game, number, self.control)?;
        let wanted = self.request.minturns..=self.request.maxturns.unwrap_or(u32::MAX);
        Ok(puzzle.filter(|puzzle| wanted.contains(&puzzle.turns.unwrap_or(u32::MAX)) && !self.control.is_stopped()))
    }

    /// A puzzle from the game with this seed and number. Without a table they are rare, so the positions to which other
    /// turns would have led are tried as well.
    pub fn in_casual_game(&mut self, like: &History, number: u32) -> Result<Option<Puzzle>, EngineError> {
        // The later positions differ more from game to game.
        let ruleset = like.start().ruleset();
        let mut positions = self.engine.casual_game(ruleset, self.request.seed, number, self.control);
        positions.reverse();
        let beside = |at: &Position| at.legal_moves().into_iter().map(|turn| at.play(turn)).collect::<Vec<_>>();
        let has_table = self.engine.tables.solution(&ruleset.start())?.is_some();
        let others = positions.iter().filter(|_| !has_table).take(MAX_BRANCHINGS).flat_map(beside);
        let control = self.control;
        let mut tried = positions.iter().copied().chain(others).take_while(|_| !control.is_stopped());
        tried.find_map(|position| self.at(position, like.move_limit(), number).transpose()).transpose()
    }
}

impl Engine {
    /// The position as a puzzle, if its only solution can be proved.
    fn puzzle(&mut self, game: History, number: u32, control: &Control) -> Result<Option<Puzzle>, TableError> {
        let position = &game.position();
        let turns = position.legal_moves();
        let choices = turns.iter().filter(|&&turn| eval::view(&position.play(turn)).is_some()).count();
        if choices < FEWEST_CHOICES || game.outcome().is_some() {
            return Ok(None);
        }
        self.enter(position.ruleset());
        let in_time = |turns: u32| turns as i32 <= game.turns_until_draw();
        let ranked = self.tables.rank(position)?;
        let found = match ranked.as_deref() {
            Some(&[(turn, Value::Win(turns)), (_, Value::Draw | Value::Loss(_)), ..]) => {
                Some((turn, Some(turns.into()), true))
            }
            Some(&[(turn, Value::Draw), (_, Value::Loss(turns)), ..]) if in_time(turns.into()) => {
                Some((turn, None, true))
            }
            Some(_) => None,
            None => {
                self.only_win(&game, &turns, control).map(|(turn, turns, is_shortest)| (turn, Some(turns), is_shortest))
            }
        };
        Ok(found.filter(|found| found.1.is_none_or(in_time)).map(|(solution, length, is_shortest)| Puzzle {
            id: format!("{} game {number} move {}", position.ruleset(), position.move_number()),
            variant: position.ruleset(),
            fen: *position,
            bestmove: solution,
            turns: length,
            shortest: is_shortest,
            depth: self.depth_that_sees(&game, &turns, (solution, length.is_some()), control),
        }))
    }

    /// Without a table a turn is known not to win only once it is proved to lose.
    fn only_win(&mut self, game: &History, turns: &[Move], control: &Control) -> Option<(Move, u32, bool)> {
        let must_stop = &|| control.is_stopped();
        let mover = game.position().side_to_move();
        SCREENS.iter().all(|&depth| self.seems_forced(game, turns, depth, control)).then_some(())?;
        let win = self.proved_line(game, mover, EXPANSIONS.0, must_stop)?;
        let (solution, Score::Win(most)) = (win.moves[0], win.score) else { return None };
        let mut loses = |turn: Move| {
            let next = History::new(game.position().play(turn));
            let is_over = next.outcome().map(|outcome| outcome.winner != Some(mover));
            is_over.unwrap_or_else(|| self.proved_line(&next, !mover, EXPANSIONS.1, must_stop).is_some())
        };
        turns.iter().all(|&turn| turn == solution || loses(turn)).then_some(())?;
        let limits = Limits { mate: Some(most), nodes: Some(GRADING_NODES), ..Limits::default() };
        let report = self.searcher.run(&Job::plain(game, &[solution], &limits, control), &mut |_| {});
        Some(match (report.lines[0].score, report.no_win_within) {
            (Score::Win(turns), None) => (solution, turns, true),
            _ => (solution, most, false),
        })
    }

    /// Whether just one turn looks good.
    fn seems_forced(&mut self, game: &History, turns: &[Move], depth: u32, control: &Control) -> bool {
        let limits = Limits { depth: Some(depth), nodes: Some(SCREEN_NODES), ..Limits::default() };
        let report = self.searcher.run(&Job { multi_pv: 2, ..Job::plain(game, turns, &limits, control) }, &mut |_| {});
        let [best, second] = &report.lines[..] else { return false };
        best.score > Score::Centipawns(0) && second.score < Score::Centipawns(0)
    }

    fn depth_that_sees(
        &mut self,
        game: &History,
        turns: &[Move],
        (solution, wins): (Move, bool),
        control: &Control,
    ) -> Option<u32> {
        let (limits, mut since) = (Limits { nodes: Some(GRADING_NODES), ..Limits::default() }, None);
        let sees = |line: &Line| line.moves[0] == solution && (!wins || matches!(line.score, Score::Win(_)));
        let mut note = |report: &Report| since = since.or(Some(report.depth)).filter(|_| sees(&report.lines[0]));
        self.searcher.clear();
        let last = self.searcher.run(&Job::plain(game, turns, &limits, control), &mut note);
        note(&last);
        since
    }

    /// The positions of one game between two fallible players.
    fn casual_game(&mut self, ruleset: Ruleset, seed: u32, number: u32, control: &Control) -> Vec<Position> {
        let before = (self.skill_level, self.seed);
        (self.skill_level, self.seed) = (SKILL, u64::from(seed) << 32 | u64::from(number));
        self.clear();
        let (mut game, mut positions) = (History::new(ruleset.start()), Vec::new());
        while game.outcome().is_none() && positions.len() < MAX_TURNS && !control.is_stopped() {
            positions.push(game.position());
            // The first turns are freer, so that the games differ.
            self.skill_level = if positions.len() <= 2 { 0 } else { SKILL };
            let Some(turn) = self.search_with(&game, &Limits::default(), control, |_| {}).best_move else { break };
            game.push(turn);
        }
        (self.skill_level, self.seed) = before;
        positions
    }
}
