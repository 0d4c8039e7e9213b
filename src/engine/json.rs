//! The engine's findings as JSON, which the command line and the protocol share.

use serde_json::{Value, json};

use crate::engine::annotation::{advice, label};
use crate::engine::puzzles::Puzzle;
use crate::engine::solving::Answer;
use crate::engine::wording::{side_name, texts, verdict};
use crate::engine::{Judgement, Review, Summary};
use crate::record::Record;
use crate::rules::{Color, History};
use crate::search::Score;
use crate::solve::prover::{Progress, Win};

/// A score as UGI would give it: for the side to move, with mates in turns.
pub fn score(score: Score) -> Value {
    match score {
        Score::Centipawns(value) => json!({ "cp": value }),
        Score::Win(turns) => json!({ "mate": turns.max(1) }),
        Score::Loss(turns) => json!({ "mate": -i64::from(turns) }),
    }
}

/// `number` is the game's place in its file.
pub fn review(review: &Review, record: &Record, number: usize) -> Value {
    let summary = |side| {
        let Summary { turns, best, blunders, poor, dubious } = review.summary(side);
        json!({ "turn_count": turns, "best_count": best, "marks": { "??": blunders, "?": poor, "?!": dubious } })
    };
    json!({
        "game": number,
        "variant": record.start.ruleset().name(),
        "result": record.result.to_string(),
        "turns": review.turns.iter().map(judgement).collect::<Vec<_>>(),
        "turning_point": review.turning_point(record.result.winner()),
        "players": { "white": summary(Color::White), "black": summary(Color::Black) },
        "warnings": record.warnings,
    })
}

fn judgement(turn: &Judgement) -> Value {
    let fault = label(turn).map(|label| label.name);
    json!({
        "move_number": turn.position.move_number(),
        "side": side_name(turn.position.side_to_move()),
        "fen": turn.position.to_string(),
        "move": turn.played().to_string(),
        "score": score(turn.played_line.score),
        "pv": texts(&turn.played_line.moves),
        "bestmove": turn.best().moves[0].to_string(),
        "bestscore": score(turn.best().score),
        "bestpv": texts(&turn.best().moves),
        "exact": turn.report.exact,
        "mistake": turn.mistake.and(fault),
        "inaccuracy": turn.inaccuracy.and(fault),
        "mark": turn.mark().map(|mark| mark.to_string()),
        "fault": label(turn).map(|label| label.words),
        "advice": label(turn).map(|label| advice(turn, &label)),
    })
}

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

pub fn puzzle(puzzle: &Puzzle, id: &str) -> Value {
    json!({
        "id": id,
        "variant": puzzle.position.ruleset().name(),
        "fen": puzzle.position.to_string(),
        "bestmove": puzzle.solution.to_string(),
        "turns": puzzle.turns,
        "shortest": puzzle.is_shortest,
        "depth": puzzle.depth,
    })
}
