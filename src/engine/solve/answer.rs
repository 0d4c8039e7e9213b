//! What solving finds, and the same in words.

use std::time::Duration;

use serde::Serialize;

use crate::engine::wording::in_turns;
use crate::rules::{Color, Family, History, Move};
use crate::solve::prover::{Progress, Win};
use crate::solve::tables::Size;

/// What solving has found. With neither a win nor a draw, the position is undecided unless the answer is `exact`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    /// A win that no draw by count can cut short.
    pub win: Option<Win>,
    /// Without that: a win that the move limit or the fifty-move rule might.
    pub late_win: Option<Win>,
    /// Whether it is proved that neither side can force a win.
    pub drawn: bool,
    /// Whether this is the value of perfect play: a draw, or a `win` whose turns are the fewest there are. With neither,
    /// the one player whose win was looked for is proved to lose.
    pub exact: bool,
    /// How the attempt stands, while it is undecided.
    pub progress: Option<Progress>,
    /// While the whole game is being solved: its size, and the distance from the end that has been reached.
    pub pass: Option<(Size, usize)>,
    /// The value of each legal turn, the best first, if that was asked for.
    pub every_turn: Option<Vec<TurnValue>>,
    /// The positions that were expanded.
    pub nodes: u64,
    /// The time that it has taken.
    pub time: Duration,
}

/// What one turn leads to. With neither a winner nor a draw it is undecided.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TurnValue {
    /// The turn.
    #[serde(rename = "move")]
    pub turn: Move,
    /// Who wins after it.
    pub winner: Option<Color>,
    /// Whether neither side can then force a win.
    pub draw: bool,
    /// The win takes at most so many, this one counted.
    pub turns: Option<u32>,
    /// Whether this is the value of perfect play.
    pub exact: bool,
}

impl Answer {
    /// Whether there is nothing more to find out.
    pub(in crate::engine) fn is_decided(&self) -> bool {
        self.win.is_some() || self.exact
    }

    /// The value of a position, from the answers after each of its turns.
    pub(super) fn of_turns<'a>(mover: Color, answers: impl Iterator<Item = (Move, &'a Self)>) -> Self {
        let value = |(turn, after): (Move, &Self)| {
            let (winner, turns) = after.win.map(|win| (win.winner, win.turns + 1)).unzip();
            TurnValue { turn, winner, draw: after.drawn, turns, exact: after.exact }
        };
        let mut values: Vec<_> = answers.map(value).collect();
        values.sort_by_key(|value| match value.winner {
            Some(winner) if winner == mover => (0, value.turns.unwrap_or(0)),
            None => (1, u32::from(!value.draw)),
            Some(_) => (2, u32::MAX - value.turns.unwrap_or(0)),
        });
        let best = values.first();
        let win =
            best.and_then(|best| Some(Win { winner: best.winner?, turns: best.turns?, best_move: Some(best.turn) }));
        let drawn = best.is_some_and(|best| best.draw) && values.iter().all(TurnValue::is_decided);
        let exact = drawn || values.iter().all(|value| value.exact);
        Self { win, drawn, exact, every_turn: Some(values), ..Self::default() }
    }

    /// The answer in a sentence or two. `game` is the one that was solved.
    pub fn verdict(&self, game: &History) -> String {
        let is_chess = game.position().ruleset().family() == Family::NeutralKing;
        let (count, left) = (if is_chess { "fifty-move rule" } else { "move limit" }, game.turns_until_draw());
        let in_words = |Win { winner, turns, best_move }: Win, exact| {
            let how = if winner == game.position().side_to_move() { "with" } else { "even against" };
            wins(winner, turns, exact) + &best_move.map_or(String::new(), |turn| format!(", {how} {turn}"))
        };
        match (game.outcome(), self.win.map(|win| in_words(win, self.exact)), self.late_win) {
            (Some(outcome), ..) => format!("The game is over. {outcome}."),
            (_, Some(win), _) if left == i32::MAX => format!("{win}. There is no move limit."),
            (_, Some(win), _) => format!("{win}. The {count} cannot come first: it leaves {}.", in_turns(left)),
            (_, _, Some(late)) => {
                let (result, ends) = if self.drawn { ("Drawn", "ends") } else { ("Undecided", "may end") };
                let (left, late) = (in_turns(left), in_words(late, false));
                format!("{result}, since the {count} {ends} the game after {left}. Without it {late}.")
            }
            _ if self.drawn => "Drawn: neither side can force a win.".to_owned(),
            _ if self.exact => "That player cannot win: the other does.".to_owned(),
            _ => format!("Undecided. {}", self.progress_in_words()),
        }
    }

    fn progress_in_words(&self) -> String {
        if let Some((size, distance)) = self.pass {
            let (millions, megabytes) = (size.positions.div_ceil(1_000_000), size.memory.div_ceil(1 << 20));
            let reached = in_turns(distance as u32);
            return format!("Solving all {millions} million positions in {megabytes} MB: now {reached} from the end.");
        }
        match (&self.every_turn, &self.progress) {
            (Some(values), _) => {
                let decided = values.iter().filter(|value| value.is_decided()).count();
                format!("{decided} of {} turns are decided so far.", values.len())
            }
            (_, Some(Progress { leader, best_move, replies, refuted, .. })) => {
                let turn = best_move.map_or(String::new(), |turn| format!(" with {turn}"));
                format!("Trying for {leader}{turn}: {refuted} of {replies} replies refuted so far.")
            }
            _ => "Every attempt at a win has run into a draw or a loss, which does not prove either.".to_owned(),
        }
    }
}

impl TurnValue {
    fn is_decided(&self) -> bool {
        self.winner.is_some() || self.draw
    }

    /// Such as `White wins in 11 turns`, `Draw` or `Undecided`.
    pub fn in_words(&self) -> String {
        match self.winner.zip(self.turns) {
            Some((winner, turns)) => wins(winner, turns, self.exact),
            None => if self.draw { "Draw" } else { "Undecided" }.to_owned(),
        }
    }
}

fn wins(winner: Color, turns: u32, exact: bool) -> String {
    format!("{winner} wins {} {}", if exact { "in" } else { "within" }, in_turns(turns))
}
