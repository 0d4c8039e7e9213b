//! The engine's findings as JSON, which the command line and the protocol share.

use serde_json::{Value, json};

use crate::engine::solving::Answer;
use crate::engine::wording::{side_name, verdict};
use crate::rules::History;
use crate::solve::prover::{Progress, Win};

pub fn answer(answer: &Answer, game: &History) -> Value {
    let win_json = |win: Option<Win>| {
        let bestmove = win.and_then(|win| win.best_move).map(|turn| turn.to_string());
        json!({ "winner": win.map(|win| side_name(win.winner)), "turns": win.map(|win| win.turns), "bestmove": bestmove })
    };
    let progress = answer.progress.as_ref().map(|Progress { leader, cost, best_move, replies, refuted }| {
        let turn = best_move.map(|turn| turn.to_string());
        json!({ "leader": side_name(*leader), "move": turn, "refuted": refuted, "replies": replies, "cost": cost })
    });
    let mut object = json!({
        "variant": game.position().ruleset().name(),
        "fen": game.position().to_string(),
        "draw": answer.drawn,
        "exact": answer.exact,
        "turns_until_draw": Some(game.turns_until_draw()).filter(|&turns| turns < i32::MAX),
        "without_limits": answer.late_win.map(|win| win_json(Some(win))),
        "progress": progress,
        "verdict": verdict(answer, game),
        "nodes": answer.nodes,
        "seconds": answer.time.as_secs_f64(),
    });
    for field in ["winner", "turns", "bestmove"] {
        object[field] = win_json(answer.win)[field].take();
    }
    object
}
