//! One position in the solver's hands: what is known of it already, and whether to look for a win or a draw next.

use super::Answer;
use super::draws::{DrawAttempt, NEAR_LIMIT};
use crate::engine::from_proofs::known_win;
use crate::engine::ranking::Ranking;
use crate::engine::stock::Stock;
use crate::rules::{Color, History};
use crate::search::{Control, Limits, MustStop, Report, Score, SearchTask, Searcher};
use crate::solve::prover::{FIRST_STRETCH, ProofIndex, Prover, Run, Win};
use crate::solve::tables::{Solution, TableError, Value};

/// What the solver works with.
pub struct Tools<'a> {
    pub table: Option<&'a dyn Solution>,
    /// The built-in values of a solved game's first turns.
    pub stock: Option<&'static Stock>,
    /// Only proofs that are known to hold.
    pub proofs: Vec<&'a ProofIndex>,
    pub searcher: &'a mut Searcher,
    /// It must have begun the game.
    pub prover: &'a mut Prover,
    pub must_stop: MustStop<'a>,
}

impl Tools<'_> {
    /// The ordinary search of a game that is not over.
    pub(super) fn search(&mut self, game: &History, limits: &Limits) -> Report {
        let (turns, control) = (&game.position().legal_moves(), &Control::default());
        self.searcher.run(
            &SearchTask { is_settled: self.must_stop, ..SearchTask::plain(game, turns, limits, control) },
            &mut |_| {},
        )
    }
}

pub struct Question {
    pub game: History,
    pub answer: Answer,
    /// `None` if there was no need to search.
    search: Option<Search>,
    /// The expansions that it has had.
    pub spent: u64,
}

struct Search {
    wins: Run,
    draw: DrawAttempt,
    /// The expansions that have gone into the wins.
    spent: u64,
}

impl Question {
    /// Answers it if the game is over, or a table, the stock or a proof has the position.
    pub fn new(game: History, winners: &[Color], tools: &Tools) -> Result<Self, TableError> {
        let is_wanted = |win: &Win| winners.contains(&win.winner);
        let answer = match exact_answer(&game, tools.table)?.or_else(|| stock_answer(&game, tools.stock?)) {
            Some(exact) => {
                Answer { win: exact.win.filter(is_wanted), late_win: exact.late_win.filter(is_wanted), ..exact }
            }
            None => {
                let win = tools.proofs.iter().find_map(|index| known_win(index, &game));
                Answer {
                    win: win.filter(is_wanted),
                    exact: win.is_some_and(|win| !is_wanted(&win)),
                    ..Answer::default()
                }
            }
        };
        Ok(Self { game, answer, search: None, spent: 0 })
    }

    /// Begins the search, or takes in what other work has added to the prover's table.
    pub fn refresh(&mut self, winners: &[Color], prover: &mut Prover) {
        let is_lost = |prover| matches!(winners, &[only] if Run::new(prover, &self.game, &[!only]).win.is_some());
        match &mut self.search {
            _ if self.answer.is_decided() => return,
            _ if is_lost(&mut *prover) => return self.answer = Answer { exact: true, ..Answer::default() },
            Some(search) => search.wins.refresh(prover),
            None => {
                let (wins, draw) = (Run::new(prover, &self.game, winners), DrawAttempt::new(&self.game));
                self.search = Some(Search { wins, draw, spent: 0 });
            }
        }
        self.take_stock(prover);
    }

    /// Whether more work could answer it.
    pub fn is_open(&self) -> bool {
        !self.answer.is_decided() && self.search.as_ref().is_none_or(|it| it.wins.is_open() || it.draw.is_open())
    }

    /// Works for one stretch, of about `most` expansions at most. The search must have begun.
    pub fn advance(&mut self, tools: &mut Tools, most: u64) -> Result<(), TableError> {
        let (game, before) = (&self.game, tools.prover.nodes);
        let search = self.search.as_mut().expect("the search has begun");
        if search.draw.is_due(game, search.spent) || !search.wins.is_open() {
            let drawn = search.draw.advance(game, tools, most)?;
            (self.answer.drawn, self.answer.exact) = (drawn, drawn);
        } else {
            search.wins.advance(tools.prover, most, tools.must_stop);
            search.spent += tools.prover.nodes - before;
            // A win that is easy is worth telling even if it comes too late.
            if game.turns_until_limit() <= NEAR_LIMIT && search.spent >= FIRST_STRETCH {
                search.wins.keep_to_limit();
            }
        }
        self.spent += tools.prover.nodes - before;
        self.take_stock(tools.prover);
        Ok(())
    }

    fn take_stock(&mut self, prover: &mut Prover) {
        if let Some(Search { wins, .. }) = &self.search {
            (self.answer.win, self.answer.late_win) = (wins.win, wins.late_win);
            self.answer.progress = if self.answer.is_decided() { None } else { wins.progress(prover) };
        }
    }
}

/// The answer, if the stock has the position or the one before, and no draw by repetition or count can get in the way.
fn stock_answer(game: &History, stock: &Stock) -> Option<Answer> {
    let (mover, score, turns_played, best_move) = match stock.lines(&game.position()) {
        Some(lines) => (game.position().side_to_move(), lines.first()?.score, 0, lines[0].moves.first().copied()),
        None => {
            let (before, turn) = (game.previous()?, game.moves().last());
            let line = stock.lines(&before)?.into_iter().find(|line| line.moves.first() == turn)?;
            (before.side_to_move(), line.score, 1, line.moves.get(1).copied())
        }
    };
    let win = match score {
        Score::Win(turns) => Some(Win { winner: mover, turns: turns - turns_played, best_move }),
        Score::Loss(turns) => Some(Win { winner: !mover, turns: turns - turns_played, best_move }),
        Score::Centipawns(_) => None,
    };
    let holds = win.is_none_or(|win| win.turns as i32 <= game.turns_until_draw() && game.seen_twice().is_empty());
    holds.then(|| Answer { win, drawn: win.is_none(), exact: true, ..Answer::default() })
}

/// The answer, if the game is over, or a table has it and no repetition can get in the way.
fn exact_answer(game: &History, table: Option<&dyn Solution>) -> Result<Option<Answer>, TableError> {
    let answer =
        |win: Option<Win>, late_win| Answer { win, late_win, drawn: win.is_none(), exact: true, ..Answer::default() };
    if let Some(outcome) = game.outcome() {
        return Ok(Some(answer(outcome.winner.map(|winner| Win { winner, turns: 0, best_move: None }), None)));
    }
    let (position, Some(table)) = (game.position(), table) else { return Ok(None) };
    let Some(ranking) = Ranking::new(table, game, &position.legal_moves())? else { return Ok(None) };
    let Some((_, turn, value)) = ranking.certain(1).next() else { return Ok(None) };
    let win = |value, best_move| match value {
        Value::Win(turns) => Some(Win { winner: position.side_to_move(), turns: turns.into(), best_move }),
        Value::Loss(turns) => Some(Win { winner: !position.side_to_move(), turns: turns.into(), best_move }),
        Value::Draw => None,
    };
    let unlimited = win(table.probe(&position)?.unwrap_or(Value::Draw), table.best_turn(&position)?);
    let is_late = |win: &Win| win.turns as i32 > game.turns_until_limit() && game.seen_twice().is_empty();
    Ok(Some(answer(win(value, Some(turn)), unlimited.filter(is_late))))
}
