//! What `review` teaches, and the puzzles.

use neutron::{History, Limits, Move, Position, Record, Score, Variant};
use serde_json::{Value, json};

use crate::process::{own_engine, run};

const ANNOTATED: &str = include_str!("../data/records/annotated.pgn");

fn exact_values(position: Position) -> Vec<Score> {
    let mut engine = own_engine();
    engine.set_multi_pv(999);
    engine.search(&History::new(position), &Limits::default()).lines.iter().map(|line| line.score).collect()
}

#[test]
fn a_review_keeps_the_users_tree_and_adds_its_own_lines() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("out.pgn");
    let text = [b"[White \"Ren\xe9\"]\n", ANNOTATED.as_bytes()].concat();
    let ended = run(&["review", "-", "--depth", "7", "--encoding", "latin1", "--pgn", file.to_str().unwrap()], text);
    assert_eq!((ended.status, ended.errors.contains("warning")), (Some(0), false), "{ended:?}");
    let game = Record::read(&std::fs::read(file).unwrap()[..], Variant::Neutron).next().unwrap().unwrap();
    let [first, second] = &game.turns[..] else { panic!("{game}") };
    assert_eq!((game.tag("White"), &first.glyphs[..], first.comment.as_str()), (Some("René"), &[1, 14][..], "mine"));
    assert_eq!(first.variations[0].turns[0].comment, "another idea");
    let [better, refutation] = &second.variations[..] else { panic!("{game}") };
    assert!(
        second.glyphs == [5, 6] && better.turns[0].mv != second.mv && refutation.turns[0].mv == second.mv,
        "{game}"
    );
    assert!(ended.starting("The turning point: 1... c3d2,b5a4?! Hastens the loss").len() == 1, "{ended:?}");
}

#[test]
fn lesser_marks_are_those_of_the_exact_distances_and_need_no_table() {
    // Each player makes the worst turn that keeps the result.
    let mut game = History::new(Position::from_fen(Variant::Neutreeko, "p4/5/1P3/2p2/Pp1P1 w p 1").unwrap());
    let mut table = own_engine();
    while game.outcome().is_none() && game.moves().len() < 12 {
        let turns = table.probe_moves(&game.position()).unwrap().unwrap();
        let result = |turn: &(Move, neutron::Value)| turn.1.cmp(&neutron::Value::Draw);
        game.push(turns.iter().rfind(|turn| result(turn) == result(&turns[0])).unwrap().0);
    }
    let turns: Vec<String> = game.moves().iter().map(ToString::to_string).collect();
    let review = |more: &[&str]| {
        let text = format!("{}\n{}", game.start(), turns.join(" "));
        let reviewed =
            run(&[&["review", "-", "--variant", "neutreeko", "--json", "--nodes", "30000"], more].concat(), text);
        reviewed.json()[0]["turns"].as_array().unwrap().clone()
    };
    let (exact, searched) = (review(&[]), review(&["--no-tables"]));
    for (exact, searched) in exact.iter().zip(&searched) {
        let expected = match [&exact["bestscore"], &exact["score"]].map(|score| score["mate"].as_i64().unwrap_or(0)) {
            [best, own] if best > 0 && own >= best + 4 => json!("slowed_win"),
            [best, own] if best < 0 && own >= best + 4 => json!("hastened_loss"),
            _ => Value::Null,
        };
        assert!(
            exact["inaccuracy"] == expected && [&Value::Null, &expected].contains(&&searched["inaccuracy"]),
            "{searched}"
        );
    }
    assert!(exact.iter().any(|turn| !turn["inaccuracy"].is_null()));
}

#[test]
fn a_puzzle_has_exactly_one_solution_with_a_table_or_without() {
    for more in [&["--count", "6"][..], &["--count", "2", "--no-tables"]] {
        let puzzles = run(&[&["puzzles", "--variant", "neutreeko", "--json"], more].concat(), "").json();
        assert_eq!(puzzles.len().to_string(), more[1]);
        for puzzle in puzzles {
            let values = exact_values(Position::from_fen(Variant::Neutreeko, puzzle["fen"].as_str().unwrap()).unwrap());
            match (puzzle["turns"].as_u64(), values[0], values[1]) {
                (Some(turns), Score::Win(fewest), Score::Centipawns(_) | Score::Loss(_)) => {
                    assert!(
                        turns == u64::from(fewest) || turns > fewest.into() && puzzle["shortest"] == false,
                        "{puzzle}"
                    );
                }
                (None, Score::Centipawns(0), Score::Loss(_)) => {}
                _ => panic!("{puzzle}: {values:?}"),
            }
        }
    }
}

#[test]
fn puzzles_are_a_test_suite_and_a_quiz() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("three.epd");
    let (file, find) =
        (file.to_str().unwrap(), ["puzzles", "--variant", "coneutron", "--count", "3", "--max-turns", "7"]);
    let lines = run(&find, "").lines;
    assert_eq!(run(&find, "").lines, lines);
    std::fs::write(file, format!("{}\n{}", lines.join("\n"), lines[0].replace(" bm ", " am "))).unwrap();

    let suite = ["analyse", file, "--variant", "coneutron", "--depth", "9"];
    assert_eq!(run(&suite, "").lines.last().unwrap(), "Solved 3 of 4.");
    let analysed = run(&[&suite[..], &["--json"]].concat(), "").json();
    assert!(analysed[0]["id"].as_str().unwrap().starts_with("coneutron game ") && analysed[3]["solved"] == false);
    let elsewhere = run(&["analyse", file, "--variant", "neutron", "--depth", "1", "--json"], "");
    assert!(elsewhere.lines.is_empty() && elsewhere.errors.contains("add --variant coneutron"), "{}", elsewhere.errors);

    let answer = analysed[0]["bestmove"].as_str().unwrap().replace(',', "\n");
    let quiz = run(
        &["play", "--variant", "coneutron", "--puzzles", file, "--depth", "3"],
        format!("a1a1\n{answer}\nskip\nquit\n"),
    );
    let text = quiz.lines.join("\n");
    assert!(
        ["not a legal move", "Right: ", "The solution: ", "You solved 1 of 2."].iter().all(|part| text.contains(part)),
        "{text}"
    );
    // A whole turn replaces a half that was typed before it.
    let (half, _) = answer.split_once('\n').unwrap();
    let typed = format!("{half}\n{}\nquit\n", answer.replace('\n', ","));
    let quiz = run(&["play", "--variant", "coneutron", "--puzzles", file, "--depth", "3"], typed);
    assert!(quiz.lines.join("\n").contains("You solved 1 of 1."), "{quiz:?}");
    assert_eq!(run(&["play", "--variant", "neutron7", "--puzzles", file], "").status, Some(1));
}
