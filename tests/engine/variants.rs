//! Variants from a file, wherever a built-in one works; and Neutreeko, which is solved in memory.

use std::fs;

use neutron::Variant;
use serde_json::json;

use crate::process::{Ended, run, talk};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/variants.toml");

fn with_file(args: &[&str], input: &str) -> Ended {
    let ended = run(&[args, &["--variant-path", FILE]].concat(), input);
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended
}

#[test]
fn the_variants_are_listed_and_shown() {
    let listed = with_file(&["variants", "--json"], "").json();
    assert_eq!(listed.len(), Variant::ALL.len() + 8);
    assert!(listed[..Variant::ALL.len()].iter().all(|variant| variant["network"] == true));
    let lopsided = listed.iter().find(|variant| variant["name"] == "lopsided").unwrap();
    assert_eq!((&lopsided["built_in"], &lopsided["network"]), (&json!(false), &json!(false)));
    let shown = with_file(&["variants", "Lopsided"], "").lines.join("\n");
    assert!(["5  . . . .   . .", "A Hopper (H)", "Black begins"].iter().all(|part| shown.contains(part)), "{shown}");
    assert_eq!(run(&["variants", "lopsided"], "").status, Some(2));
}

#[test]
fn both_dialects_list_and_play_the_files_variants() {
    for (greeting, option) in [("ugi", "Variant"), ("uci", "UCI_Variant")] {
        let ended = talk(format!(
            "setoption name Variant Path value {FILE}\n{greeting}\nsetoption name {option} value eight\ngo depth 3\nquery goal\n"
        ));
        assert!(ended.starting(&format!("option name {option} "))[0].contains(" var eight var "));
        assert!(ended.last_info().contains("depth 3") && ended.lines.last().unwrap() == "response home");
    }
    assert_eq!(with_file(&["--variant", "small"], "query fen").lines, ["response pppp/4/1*2/4/PPPP w p 1"]);
}

#[test]
fn a_wrong_file_changes_nothing_and_a_new_one_replaces_the_old() {
    let dir = tempfile::tempdir().unwrap();
    let (wrong, other) = (dir.path().join("wrong.toml"), dir.path().join("other.toml"));
    fs::write(&wrong, "[fine]\n[small]\ngaol = 'far'\n").unwrap();
    fs::write(&other, "\u{feff}[other]\r\n").unwrap();
    let load =
        |file: &std::path::Path| format!("setoption name Variant Path value {}\nquery variant\n", file.display());
    let input = format!("{}setoption name Variant value fine\n{}", load(&wrong), load(&other));
    let lines = with_file(&["--variant", "small"], &input).lines;
    assert!(lines[0].contains("wrong.toml: line 3: unknown key 'gaol'; the nearest is 'goal'"), "{lines:?}");
    assert!(lines[1] == "response small" && lines[2].contains("unknown variant 'fine'"), "{lines:?}");
    assert_eq!(lines[4], "response neutron");
    assert_eq!(run(&["perft", "1", "--variant-path", wrong.to_str().unwrap()], "").status, Some(1));
}

#[test]
fn a_match_hands_the_file_on_and_its_games_open_without_it() {
    let dir = tempfile::tempdir().unwrap();
    let (games, book) = (dir.path().join("games.pgn"), dir.path().join("book.txt"));
    let (games, book) = (games.to_str().unwrap(), book.to_str().unwrap());
    let openings =
        with_file(&["book", "--variant", "lopsided", "--count", "2", "--nodes", "500", "--max-score", "900"], "");
    fs::write(book, openings.lines.join("\n")).unwrap();
    let play = ["match", "--variant", "lopsided", "--nodes", "300", "--openings", book, "--pgn", games, "--json"];
    with_file(&[&play[..], &["--games", "2"]].concat(), "");
    let summary = with_file(&[&play[..], &["--games", "4", "--resume"]].concat(), "").json();
    assert_eq!(summary[0]["terminations"]["normal"], 4);

    assert_eq!(run(&["results", games, "--json"], "").json()[0]["games"], 4);
    let reviewed = run(&["review", games, "--depth", "1", "--json"], "").json();
    assert!(reviewed.len() == 4 && reviewed[0]["variant"] == "lopsided");
}

#[test]
fn a_three_rank_board_is_analysed_from_a_list_and_played() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("flat.toml");
    fs::write(&file, "[flat]\nstart = 'ppppp/2*2/PPPPP w p'").unwrap();
    let flat = ["--variant", "flat", "--variant-path", file.to_str().unwrap(), "--depth", "3"];
    let analysed = run(&[&["analyse", "-", "--json"], &flat[..]].concat(), "pp1pp/2*2/PPPPP b n 4").json();
    assert_eq!((&analysed[0]["bestmove"], &analysed[0]["score"]), (&json!("c2c3"), &json!({ "mate": 1 })));
    assert!(run(&[&["play"], &flat[..]].concat(), "a1a2\n").lines.iter().any(|line| line.contains("The engine plays")));
}

#[test]
fn a_network_made_for_a_files_variant_is_used_there_alone() {
    let dir = tempfile::tempdir().unwrap();
    let folder = dir.path().to_str().unwrap();
    with_file(
        &["data", "generate", folder, "--variant", "six", "--files", "1", "--positions", "20", "--nodes", "50"],
        "",
    );
    let mut header = fs::read(dir.path().join("six-1-00000.data")).unwrap()[8..24].to_vec();
    header[6] = 128;
    // Twelve anchors of 128 neurons, with no weights and an output bias of one unit.
    let head = [vec![0; 2 * 256], 64_i16.to_le_bytes().to_vec()].concat();
    let network = dir.path().join("six.nnue");
    fs::write(&network, [b"NEUTNNUE", &header[..], &vec![0; 12 * 72 * 128], &head.repeat(12)].concat()).unwrap();
    let input = format!(
        "setoption name Eval File value {}\nposition fen pppppp/6/6/2*3/6/PPPPPP w n\neval\n",
        network.display()
    );
    let ended = with_file(&["--variant", "six"], &(input + "setoption name Variant value small\ngo depth 1"));
    assert_eq!(ended.lines[0], "Static score: cp 200 for White");
    assert!(ended.lines[1].contains("Eval File is for the 6x6 game") && ended.lines[1].ends_with("not used in small"));
    assert_eq!(ended.lines[2], "info string playing small with the general evaluation");
}

#[test]
fn neutreeko_is_exact_out_of_the_box_and_never_waited_for_on_a_clock() {
    let longest = "setoption name Variant value neutreeko\nposition fen p4/5/1P3/2p2/Pp1P1 w p 1\n";
    for go in ["go depth 1", "isready\ngo p1time 60000 p2time 60000"] {
        let ended = talk(format!("{longest}{go}"));
        assert!(ended.starting("info string exact").len() == 1 && ended.last_info().contains("score mate 51 "));
    }
    for go in ["go p1time 60000 p2time 60000 depth 1", "setoption name Use Tables value false\ngo depth 1"] {
        assert!(talk(format!("{longest}{go}")).last_info().contains("score cp "));
    }
    let analysed = run(&["analyse", "--variant", "neutreeko", "--exact", "--json", "--movetime", "1"], "").json();
    assert_eq!(analysed[0]["score"], json!({ "cp": 0 }));
}

#[test]
fn a_process_can_define_ten_thousand_variants() {
    let define = |number| format!("define mine = {{ start = 'ppp/1*1/3/PPP w p {number}' }}\n");
    let ended = talk(String::from_iter((1..=10_001).map(define)));
    let errors = ended.starting("info string error");
    assert!(errors.len() == 1 && errors[0].contains("more than 10000"), "{:?}", errors.first());
}
