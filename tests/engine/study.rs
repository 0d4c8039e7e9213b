//! The protocol's jobs and records, as a front end uses them.

use neutron::{Color, Engine, History, Limits, Position, Record, Variant};
use serde_json::{Value, json};

use crate::process::{after, own_engine, talk};

fn responses(input: impl AsRef<[u8]>) -> Vec<Value> {
    let ended = talk(input);
    ended.starting("response").iter().map(|line| serde_json::from_str(&line[9..]).unwrap_or(Value::Null)).collect()
}

fn text(content: impl ToString) -> String {
    format!("text {}\n", Value::from(content.to_string()))
}

#[test]
fn a_tree_survives_the_trip_through_json_at_the_deepest_nesting() {
    let nested =
        format!("[White \"Ren\u{e9}\"]\n{{first}} b1b4 $1 {{good}} {}{} 1-0", "({or} a1a4 ".repeat(64), ")".repeat(64));
    // The answer is too deep for serde_json's own reader, so it is cut out as text.
    let ended = talk(format!("{}query read-games\n", text(&nested)));
    let game = ended.starting("response")[0].strip_prefix("response {\"games\":[").unwrap();
    let game = game.strip_suffix("],\"more\":false}").unwrap();
    let read = |pgn: &str| Record::read(pgn.as_bytes(), Variant::Neutron).next().unwrap().unwrap().to_string();
    assert_eq!(responses(format!("{}query write-pgn\n", text(game))), [read(&nested)]);
}

#[test]
fn a_game_that_cannot_be_written_is_refused_with_the_cause() {
    for (game, cause) in [
        (json!([]), "not a JSON object"),
        (json!({ "variant": "chess" }), "unknown variant"),
        (json!({ "variant": "neutron", "turns": [{ "move": "a1a2" }] }), "not a legal move"),
        (json!({ "variant": "neutron", "turns": [{ "move": "a1a4", "glyphs": [256] }] }), "bad 'glyphs'"),
        (json!({ "variant": "neutron", "tags": [["A] [B", ""]] }), "cannot be among the tags"),
        (json!({ "variant": "neutron", "tags": [["fen", ""]] }), "cannot be among the tags"),
    ] {
        let ended = talk(format!("{}query write-pgn\n", text(game)));
        assert!(ended.lines[0].contains(cause) && ended.lines[1] == "response none", "{ended:?}");
    }
}

#[test]
fn a_proof_is_walked_to_its_end_against_the_longest_defence() {
    let mut turns: Vec<String> = Vec::new();
    let mut position = Variant::Neutron7.start();
    let mut engine = own_engine();
    while position.outcome().is_none() {
        let answer = engine.solve(&History::new(position), &Limits::default()).unwrap();
        let win = answer.win.unwrap();
        assert!(win.winner == Color::White && turns.len() < 100, "{turns:?}");
        position = position.play(win.best_move.unwrap());
        turns.push(win.best_move.unwrap().to_string());
    }
    assert_eq!((position.outcome().unwrap().winner, turns[0].as_str()), (Some(Color::White), "a1a6"));
}

#[test]
fn every_job_ends_in_one_response_even_if_it_is_stopped() {
    let game = "setoption name Variant value neutron45\nposition startpos moves b1b6\n";
    let [review, solve, puzzle] =
        &responses(format!("{game}review movetime 99999\nsolve\npuzzle minturns 99\nstop\n"))[..]
    else {
        panic!("three jobs have three answers");
    };
    assert!(review.is_null() && puzzle.is_null() && solve["winner"].is_null() && solve["draw"] == false);
    assert_eq!(responses("solve depth 3\nposition fen x\nreview\n"), [Value::Null, Value::Null]);
    assert!(responses(format!("{game}solve\n"))[0]["verdict"].as_str().unwrap().starts_with("Undecided"));
}

#[test]
fn a_puzzle_is_of_the_grade_asked_for() {
    let puzzle = &responses("setoption name Variant value neutreeko\npuzzle seed 5 minturns 5 maxturns 7\n")[0];
    let position = Position::from_fen(Variant::Neutreeko, puzzle["fen"].as_str().unwrap()).unwrap();
    let (turn, value) = own_engine().probe_moves(&position).unwrap().unwrap()[0];
    assert!(puzzle["bestmove"] == turn.to_string() && matches!(value, neutron::Value::Win(5..=7)), "{puzzle}");
}

#[test]
fn a_loss_from_the_abridged_proof_is_no_shorter_than_the_best_defence() {
    let game = "setoption name Variant value neutron7\nposition startpos moves a1a6 d4d2,b7b2 d2a5,g1g6 a5g5,d7g4";
    let ended = talk(format!("{game}\ngo mate 9 searchmoves g5a5,f1b5\n{game} g5a5,f1b5\ngo depth 1\n"));
    assert_eq!(ended.starting("info string no win within 9").len(), 1);
    assert!(after(ended.last_info(), "mate")[0].parse::<i32>().unwrap() < -8, "{ended:?}");
}

#[test]
fn solving_leaves_nothing_for_another_variant_and_keeps_to_its_limits() {
    let game = |variant| History::new(Position::from_fen(variant, "ppppp/1P3/2*2/5/P1PPP b n 1").unwrap());
    let (mut used, mut limits) = (own_engine(), Limits::default());
    used.set_use_tables(false);
    limits.nodes = Some(100);
    assert!(used.solve(&game(Variant::Neutron), &limits).unwrap().nodes < 300);
    limits.nodes = Some(5000);
    let lines = |engine: &mut Engine| engine.search(&game(Variant::Bobail), &limits).lines;
    let mut fresh = own_engine();
    fresh.set_use_tables(false);
    assert_eq!(lines(&mut used), lines(&mut fresh));

    let drawn = History::new(Position::from_fen(Variant::Neutron7, "ppppppp/7/7/3*3/7/7/PPPPPPP w p 251").unwrap());
    let answer = used.solve(&drawn, &limits).unwrap();
    assert!(answer.drawn && answer.win.is_none());
}
