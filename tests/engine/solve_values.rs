//! The draws that `solve` proves, and the value of every turn.

use neutron::engine::jobs::{Job, SolveRequest, SolveResult};
use neutron::{Catalog, Control, Engine, History, Limits, Position, Variant};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::process::own_engine;
use crate::solving::solve;

fn solved(engine: &mut Engine, game: &History, every_turn: bool) -> SolveResult {
    let request = SolveRequest { every_turn, nodes: Some(300_000), ..SolveRequest::default() };
    request.run(engine, game, &Control::default(), &mut |_| {}).unwrap()
}

fn without_tables() -> Engine {
    let mut engine = own_engine();
    engine.set_use_tables(false);
    engine
}

fn played(start: Position, turns: &str) -> History {
    let mut game = History::new(start);
    turns.split(' ').for_each(|turn| game.push(game.position().parse_move(turn).unwrap()));
    game
}

#[test]
fn near_the_move_limit_the_search_agrees_with_the_table() {
    let (mut knowing, mut searching) = (own_engine(), without_tables());
    let (mut rng, mut results) = (Xoshiro256PlusPlus::seed_from_u64(3), [0; 2]);
    for round in 0..24 {
        let mut position = Variant::Neutreeko.start();
        for _ in 0..5 + round % 4 {
            position = position.legal_moves().choose(&mut rng).map_or(position, |&turn| position.play(turn));
        }
        let mut game = History::new(position);
        game.set_move_limit(position.move_number() + round % 3);
        let [truth, found] = [&mut knowing, &mut searching].map(|engine| solved(engine, &game, round < 4));
        assert!(truth.exact && (truth.winner, truth.draw) == (found.winner, found.draw), "{truth:?} {found:?}");
        let draws = |result: &SolveResult| result.every_turn.iter().flatten().filter(|value| value.draw).count();
        assert_eq!(draws(&truth), draws(&found));
        results[usize::from(truth.draw)] += 1;
    }
    assert!(results.iter().all(|&count| count >= 3), "{results:?}");
}

#[test]
fn a_tiny_move_limit_draws_on_the_largest_boards() {
    for variant in ["neutron45", "neutron7"] {
        let answer = solve(&["--variant", variant, "--move-limit", "3"]);
        assert!(answer["draw"] == true && answer["exact"] == true && answer["winner"].is_null(), "{answer}");
    }
}

#[test]
fn a_repetition_that_the_turns_have_set_up_is_a_draw() {
    // Black is lost here, but for the turn that repeats for the third time.
    let start = Position::from_fen(Variant::Neutron, "5/5/3PP/*3p/2P2 w n 1").unwrap();
    let game = played(start, "a2d2,e3e5 d2e3,e2e1 e3e2,e5e3 e2a2,e1e2 a2d2,e3e5 d2e3,e2e1 e3e2,e5e3");
    let mut engine = without_tables();
    assert!(solved(&mut engine, &History::new(game.position()), false).winner.is_some());
    let result = solved(&mut engine, &game, true);
    assert!(solved(&mut engine, &game, false).draw && result.draw, "{result:?}");
    assert_eq!(result.every_turn.unwrap()[0].turn.to_string(), "e2a2,e1e2");

    // A table's draw stays one.
    let game =
        played(Variant::Neutreeko.start(), "d5e5 c4d5 c2c1 d1e1 e5e2 b1b4 b5d3 e1c3 c1c2 c3e1 c2c1 e1c3 c1c2 c3e1");
    assert!(solved(&mut own_engine(), &game, false).exact);
}

fn small(name: &str) -> [&str; 4] {
    ["--variant-path", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/small.toml"), "--variant", name]
}

#[test]
fn a_small_game_is_solved_whole_without_being_asked() {
    let answer = solve(&small("slim-far"));
    assert!(answer["draw"] == true && answer["exact"] == true && answer["winner"].is_null(), "{answer}");
    let answer = solve(&[&small("slim-steps")[..], &["--every-turn"]].concat());
    assert!(answer["winner"] == "black" && answer["exact"] == true, "{answer}");
    assert!(answer["every_turn"].as_array().unwrap().iter().all(|value| value["exact"] == true), "{answer}");
    for limit in [["--hash", "1", "--time", "0.2"], ["--hash", "64", "--time", "0"]] {
        assert_eq!(solve(&[&small("three-pawn-bobail")[..], &limit].concat())["exact"], false);
    }
}

#[test]
fn the_library_proves_a_small_games_draw_and_then_plays_from_the_solution() {
    let start = Catalog::parse("[slim]\nstart = 'ppp/3/1*1/3/PPP w n'\ngoal = 'far'").unwrap().find("slim").unwrap();
    let (game, mut engine) = (History::new(start.start()), own_engine());
    let stopped = Control::default();
    stopped.stop();
    assert!(!engine.solve_with(&game, &Limits::default(), &stopped, |_| {}).unwrap().exact);
    assert!(engine.solve(&game, &Limits::default()).unwrap().drawn);
    assert!(engine.search(&game, &Limits::default()).exact);
}

#[test]
fn the_first_turns_of_the_solved_games_are_exact_without_a_table() {
    let answer = solve(&["--every-turn"]);
    let turns: Vec<_> = answer["every_turn"].as_array().unwrap().iter().map(|value| value["turns"].clone()).collect();
    assert!(answer["exact"] == true && turns == [11, 11, 15, 15, 16, 16, 12, 12, 12, 10, 10, 8, 8], "{answer}");
    // The positions after these turns are not in stock themselves.
    let answer = solve(&["--every-turn", "--moves", "b1b4 c3d2,c5c2"]);
    assert!(answer["exact"] == true && answer["turns"] == 9 && answer["every_turn"][0]["turns"] == 9, "{answer}");
}

#[test]
fn a_game_that_the_move_limit_has_ended_is_drawn() {
    let answer = solve(&["--fen", "ppppp/5/P1*2/5/PP1PP b n 251"]);
    assert!(answer["draw"] == true && answer["winner"].is_null(), "{answer}");
}

#[test]
fn every_turn_is_valued_and_the_best_comes_first() {
    let answer = solve(&["--every-turn", "--no-tables"]);
    let values = answer["every_turn"].as_array().unwrap();
    let winners: Vec<_> = values.iter().map(|value| value["winner"].as_str().unwrap()).collect();
    assert_eq!(winners, [["white"; 6].as_slice(), &["black"; 7]].concat());
    assert!(answer["bestmove"] == values[0]["move"] && answer["turns"] == values[0]["turns"], "{answer}");

    let answer = solve(&["--every-turn", "--variant", "neutreeko", "--fen", "p4/5/1P3/2p2/Pp1P1 w p 1"]);
    let best = serde_json::json!({ "move": "a1a4", "winner": "white", "draw": false, "turns": 51, "exact": true });
    assert_eq!(answer["every_turn"][0], best);
}
