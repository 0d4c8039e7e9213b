//! Scores, move numbers and proofs as people read them.

use crate::engine::solving::Answer;
use crate::rules::{Color, Family, History, Move, Position};
use crate::search::{Line, Score};
use crate::solve::prover::{Progress, Win};

/// A score for `mover` in words. Estimates are shown from White's side, as chess players expect.
pub fn in_words(score: Score, mover: Color, exact: bool) -> String {
    match if mover == Color::White { score } else { -score } {
        Score::Centipawns(_) if exact => "Draw".to_owned(),
        Score::Centipawns(value) => format!("{:+.2}", f64::from(value) / 100.0),
        Score::Win(turns) => wins(Color::White, turns),
        Score::Loss(turns) => wins(Color::Black, turns),
    }
}

/// The same for a line, whose score may be a lower bound.
pub(crate) fn line_in_words(line: &Line, mover: Color, exact: bool) -> String {
    let words = in_words(line.score, mover, exact);
    match mover {
        _ if !line.lower_bound => words,
        Color::White => format!("{words} or more"),
        Color::Black => format!("{words} or less"),
    }
}

fn wins(winner: Color, turns: u32) -> String {
    match turns {
        0 => format!("{winner} has won"),
        _ => format!("{winner} wins in {}", in_turns(turns)),
    }
}

/// `1 turn` or `7 turns`.
pub fn in_turns(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 turn".to_owned(),
        count => format!("{count} turns"),
    }
}

/// `white` or `black`.
pub fn side_name(side: Color) -> String {
    side.to_string().to_lowercase()
}

/// `7.` before White's turn and `7...` before Black's.
pub fn numbering(position: &Position) -> String {
    format!("{}{}", position.move_number(), if position.side_to_move() == Color::White { "." } else { "..." })
}

pub fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// What solving has found, in a sentence or two.
pub fn verdict(answer: &Answer, game: &History) -> String {
    let is_chess = game.position().ruleset().family() == Family::NeutralKing;
    let (count, left) = (if is_chess { "fifty-move rule" } else { "move limit" }, game.turns_until_draw());
    let in_words = |Win { winner, turns, best_move }: Win| {
        let how = if winner == game.position().side_to_move() { "with" } else { "even against" };
        let turn = best_move.map_or(String::new(), |turn| format!(", {how} {turn}"));
        format!("{winner} wins {} {}{turn}", if answer.exact { "in" } else { "within" }, in_turns(turns))
    };
    match (game.outcome(), answer.win, answer.late_win) {
        (Some(outcome), ..) => format!("The game is over. {outcome}."),
        (_, Some(win), _) if left == i32::MAX => format!("{}. There is no move limit.", in_words(win)),
        (_, Some(win), _) => format!("{}. The {count} cannot come first: it leaves {}.", in_words(win), in_turns(left)),
        (_, _, Some(win)) => {
            let result = if answer.drawn { "Drawn" } else { "Undecided" };
            format!(
                "{result}, since the {count} may end the game after {}. Without it {}.",
                in_turns(left),
                in_words(win)
            )
        }
        _ if answer.drawn => "Drawn: neither side can force a win.".to_owned(),
        _ if answer.exact => "That player cannot win: the other does.".to_owned(),
        _ => format!("Undecided. {}", progress_in_words(answer.progress.as_ref())),
    }
}

pub fn progress_in_words(progress: Option<&Progress>) -> String {
    let Some(Progress { leader, cost, best_move, replies, refuted }) = progress else {
        return "Every attempt at a win has run into a draw or a loss, which does not prove either.".to_owned();
    };
    let turn = best_move.map_or(String::new(), |turn| format!(" with {turn}"));
    format!("Trying for {leader}{turn}: {refuted} of {replies} replies refuted, cost {cost:.1e} to go.")
}
