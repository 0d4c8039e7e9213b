//! The engine with a table, that of the game with two pawns a side.

use neutron::{History, Position, Variant};
use serde_json::json;
use tempfile::TempDir;

use crate::process::{Ended, after, run, talk};

const WIN_IN_15: &str = "5/2p2/2*2/5/P1P1p w n 1";

fn tables() -> TempDir {
    let dir = tempfile::Builder::new().prefix("two  spaces").tempdir().unwrap();
    assert_eq!(run(&["tables", "build", "--pawns", "2", "--path", dir.path().to_str().unwrap()], "").status, Some(0));
    dir
}

fn talk_with(dir: &TempDir, input: &str) -> Ended {
    talk(format!("setoption name Table Path value {}\nposition fen {WIN_IN_15}\n{input}\n", dir.path().display()))
}

#[test]
fn a_table_ranks_every_turn_and_follows_the_best_to_the_end() {
    let dir = tables();
    let ended = talk_with(&dir, "setoption name MultiPV value 999\ngo depth 1");
    assert!(ended.lines[0].starts_with("info string using the table ") && ended.lines[1] == "info string exact");
    let start = Position::from_fen(Variant::Neutron, WIN_IN_15).unwrap();
    let infos = ended.starting("info depth");
    assert_eq!((infos.len(), &after(infos[0], "score")[..2]), (start.legal_moves().len(), &["mate", "15"][..]));
    let few = talk_with(&dir, "setoption name MultiPV value 8\ngo depth 1");
    for info in few.starting("info depth").into_iter().chain([infos[0]]) {
        let mut game = History::new(start);
        after(info, "pv").iter().for_each(|text| game.push(game.position().parse_move(text).unwrap()));
        match after(info, "score")[..2] {
            ["mate", turns] => {
                let turns: i32 = turns.parse().unwrap();
                assert_eq!(game.moves().len(), turns.unsigned_abs() as usize, "{info}");
                assert_eq!(game.outcome().unwrap().winner == Some(start.side_to_move()), turns > 0, "{info}");
            }
            _ => assert_eq!((after(info, "cp")[0], game.moves().len()), ("0", 2), "{info}"),
        }
    }
}

#[test]
fn the_table_and_the_exhaustive_search_agree() {
    let dir = tables();
    for (go, answer) in [("go mate 14", "no win within 14 turns"), ("go mate 15", "score mate 15 ")] {
        for (on, exact) in [(true, 1), (false, 0)] {
            let ended = talk_with(&dir, &format!("setoption name Use Tables value {on}\n{go}"));
            assert!(
                ended.lines.concat().contains(answer) && ended.starting("info string exact").len() == exact,
                "{ended:?}"
            );
        }
    }
}

#[test]
fn other_positions_are_searched_and_half_way_ones_are_not() {
    let dir = tables();
    for (fen, exact) in [("5/2p2/2*2/5/P3p w n 1", 0), ("5/2p2/2*2/5/P1P1p w p 1", 1)] {
        assert_eq!(
            talk_with(&dir, &format!("position fen {fen}\ngo depth 2")).starting("info string exact").len(),
            exact
        );
    }
}

#[test]
fn a_win_that_the_move_limit_cuts_short_is_a_draw() {
    let dir = tables();
    let score = |limit| {
        after(talk_with(&dir, &format!("setoption name Move Limit value {limit}\ngo depth 1")).last_info(), "score")
            [..2]
            .join(" ")
    };
    assert_eq!([score(8), score(7)], ["mate 15", "cp 0"]);
}

#[test]
fn a_damaged_table_is_reported_once_and_the_engine_searches() {
    let dir = tables();
    let path = dir.path().join("neutron.table");
    let sound = std::fs::read(&path).unwrap();
    let body_altered = sound.iter().enumerate().map(|(at, byte)| if at > sound.len() / 2 { !byte } else { *byte });
    for bytes in [sound[..sound.len() / 2].to_vec(), b"something else".repeat(999), body_altered.collect()] {
        std::fs::write(&path, bytes).unwrap();
        let ended = talk_with(&dir, "go depth 3\ngo depth 3");
        assert_eq!(
            (ended.starting("info string error: ").len(), ended.starting("info string exact").len()),
            (1, 0),
            "{ended:?}"
        );
        assert!(ended.last_info().starts_with("info depth 3 "));
    }
}

#[test]
fn analyse_and_review_say_when_a_value_is_exact_and_how_to_get_one() {
    let dir = tables();
    let options = ["--depth", "2", "--json", "--table-path", dir.path().to_str().unwrap()];
    let analysis =
        run(&[&["analyse", "--multipv", "999", "--fen", WIN_IN_15], &options[..]].concat(), "").json().remove(0);
    assert_eq!((&analysis["exact"], &analysis["score"]), (&json!(true), &json!({ "mate": 15 })));

    let worst = analysis["lines"].as_array().unwrap().last().unwrap()["pv"][0].as_str().unwrap();
    let review =
        run(&[&["review", "-"], &options[..]].concat(), format!("[FEN \"{WIN_IN_15}\"]\n\n1. {worst} *")).json();
    assert_eq!(
        (&review[0]["turns"][0]["mistake"], &review[0]["turns"][0]["exact"]),
        (&json!("threw_win"), &json!(true))
    );
    assert!(run(&["analyse", "--depth", "2"], "").errors.contains("neutron tables build"));
}
