//! Making a game's stock.

use std::cmp::Reverse;

use super::{Opening, Stock, StockPuzzle, name_of};
use crate::engine::Engine;
use crate::engine::jobs::JobError;
use crate::engine::lines::after;
use crate::engine::puzzles::{Finder, Puzzle};
use crate::error::EngineError;
use crate::rules::{Family, History, Move, Position, Symmetry, Variant};
use crate::search::{Control, Limits, Line, Score};

/// The turns from the start that get their values.
const TURNS: usize = 3;
/// The games without a table whose start is proved.
const PROVED: [Variant; 3] = [Variant::Neutron7, Variant::Neutron5x7, Variant::Neutron7x5];
/// The most puzzles that share a theme and a difficulty.
const PUZZLES_OF_A_KIND: usize = 12;
/// With a table a game costs little, so this many times as many are played.
const GAMES_WITH_TABLE: u32 = 50;
/// The same in Neutral King Chess, where few games have a puzzle.
const GAMES_OF_CHESS: u32 = 10;

/// How much work goes into the stock of a game that has no table.
#[derive(Clone, Copy, Debug)]
pub struct StockEffort {
    /// The prover's expansions for each first turn.
    pub expansions: u64,
    /// The games in which to look for puzzles.
    pub games: u32,
}

/// The stock file of a game. The engine must have the table of a 5×5 game. With one thread the result repeats.
pub fn make_stock(engine: &mut Engine, variant: Variant, effort: StockEffort) -> Result<Vec<u8>, JobError> {
    let start = History::new(variant.start());
    let (ruleset, has_table) = (start.position().ruleset(), engine.probe(&start.position())?.is_some());
    if (ruleset.files(), ruleset.ranks()) == (5, 5) && !has_table {
        return Err(JobError::Invalid(format!("the stock of {variant} needs its table")));
    }
    let mut stock = Stock { variant: variant.name().to_owned(), exact: has_table, ..Stock::default() };
    if PROVED.contains(&variant) {
        stock.add_proved_start(engine, &start, effort.expansions)?;
    } else if has_table && ruleset.family() != Family::Neutreeko {
        stock.add_exact(engine, &start)?;
    }
    // Every game clears the transposition table.
    engine.set_hash(Engine::DEFAULT_HASH)?;
    let factor = match ruleset.family() {
        _ if has_table => GAMES_WITH_TABLE,
        Family::NeutralKing => GAMES_OF_CHESS,
        _ => 1,
    };
    stock.add_puzzles(engine, &start, effort.games.saturating_mul(factor))?;
    Ok(stock.to_bytes())
}

impl Stock {
    fn has(&self, position: &Position) -> bool {
        [Some(*position), Symmetry::Mirror.position(position)]
            .iter()
            .flatten()
            .any(|at| self.openings.contains_key(&name_of(at)))
    }

    fn add_exact(&mut self, engine: &mut Engine, start: &History) -> Result<(), EngineError> {
        let mut games = vec![start.clone()];
        for turns in 1..=TURNS {
            for game in std::mem::take(&mut games) {
                let position = game.position();
                if position.outcome().is_some() || self.has(&position) {
                    continue;
                }
                let ranked = engine.probe_moves(&position)?.expect("the table has every position of its game");
                let known: Vec<(Move, Score)> = ranked.iter().map(|&(turn, value)| (turn, value.into())).collect();
                let line = engine.search(&game, &Limits::default()).lines.swap_remove(0);
                self.openings.insert(name_of(&position), Opening::new(&position, &known, line.moves));
                games.extend(known.iter().filter(|_| turns < TURNS).map(|&(turn, _)| after(&game, turn)));
            }
        }
        Ok(())
    }

    /// Tries to decide each first turn.
    fn add_proved_start(&mut self, engine: &mut Engine, start: &History, expansions: u64) -> Result<(), EngineError> {
        let (position, limits) = (start.position(), Limits { nodes: Some(expansions), ..Limits::default() });
        let mut lines: Vec<Line> = Vec::new();
        for turn in position.legal_moves() {
            let image = Symmetry::Mirror.turn(position.ruleset(), turn);
            if image.to_string() < turn.to_string() {
                continue;
            }
            engine.clear();
            let Some(reply) = self.add_proved(engine, &after(start, turn), &limits)? else { continue };
            let line = reply.preceded_by(turn);
            let mirrored = Line::new(line.score, vec![image]);
            lines.extend([line, mirrored]);
        }
        self.add(&position, lines);
        Ok(())
    }

    /// Adds a position if it can be proved, and after a lost one all that its turns lead to. Returns its best line.
    fn add_proved(
        &mut self,
        engine: &mut Engine,
        game: &History,
        limits: &Limits,
    ) -> Result<Option<Line>, EngineError> {
        let position = game.position();
        let Some(line) = solved_line(engine, game, limits)? else { return Ok(None) };
        let (Score::Loss(_), None) = (line.score, position.outcome()) else {
            return Ok(self.add(&position, vec![line]));
        };
        let mut defences = Vec::new();
        for turn in position.legal_moves() {
            let reply = self.add_proved(engine, &after(game, turn), limits)?;
            // No defence outlasts the position's own bound, though a second proof of it may be a longer one.
            let defence = reply.map(|reply| reply.preceded_by(turn)).filter(|defence| defence.score <= line.score);
            defences.push(defence.unwrap_or(Line::new(line.score, vec![turn])));
        }
        Ok(self.add(&position, defences))
    }

    /// Returns the best of the lines.
    fn add(&mut self, position: &Position, mut lines: Vec<Line>) -> Option<Line> {
        lines.sort_by_key(|line| Reverse(line.score));
        let best = lines.first()?.clone();
        if !best.moves.is_empty() {
            let known: Vec<(Move, Score)> = lines.iter().map(|line| (line.moves[0], line.score)).collect();
            self.openings.insert(name_of(position), Opening::new(position, &known, best.moves.clone()));
        }
        Some(best)
    }

    fn add_puzzles(&mut self, engine: &mut Engine, start: &History, games: u32) -> Result<(), EngineError> {
        let (control, mut found) = (Control::default(), Vec::<Puzzle>::new());
        let mut finder = Finder::new(engine, &control);
        for game in 1..=games {
            let wants = |puzzle: &Puzzle| {
                let alike =
                    found.iter().filter(|other| (other.theme, other.difficulty) == (puzzle.theme, puzzle.difficulty));
                let is_whole = puzzle.turns.is_none_or(|turns| turns >= 3 && turns as usize == puzzle.pv.len());
                puzzle.shortest && is_whole && alike.count() < PUZZLES_OF_A_KIND
            };
            // No request has the seed 0 by default, so the games that it plays afterwards are new ones.
            let Some(puzzle) = finder.in_casual_game(start, 0, game, &wants)? else { continue };
            let (fen, wins, pv) = (puzzle.fen.to_string(), puzzle.turns.is_some(), puzzle.pv.clone());
            self.puzzles.push(StockPuzzle { game, fen, wins, pv, depth: puzzle.depth });
            found.push(puzzle);
        }
        Ok(())
    }
}

/// The solver's turns for both sides, for as long as the win comes nearer.
fn solved_line(engine: &mut Engine, game: &History, limits: &Limits) -> Result<Option<Line>, EngineError> {
    let Some(first) = engine.solve(game, limits)?.win else { return Ok(None) };
    let (mut further, mut win) = (game.clone(), Some(first));
    while let Some((turn, turns)) = win.and_then(|win| Some((win.best_move?, win.turns))) {
        further.push(turn);
        win = engine.solve(&further, limits)?.win.filter(|next| next.turns < turns);
    }
    let score = if first.winner == game.position().side_to_move() { Score::Win } else { Score::Loss };
    Ok(Some(Line::new(score(first.turns), further.moves()[game.moves().len()..].to_vec())))
}
