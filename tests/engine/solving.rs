//! `neutron solve`, its proofs, and the engine's use of them.

use std::collections::HashMap;
use std::path::Path;

use neutron::{History, Limits, Position, Score, Variant};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::process::{Process, after, command_for, own_engine, run, talk};

/// Black wins this on 7×7, too deeply for `go mate`.
pub const DEEP_WIN: &str = "p1ppppp/7/7/P6/7/1p*3P/PPP1P1P b n 2";

pub fn solve(args: &[&str]) -> Value {
    let ended = run(&[&["solve", "--json", "--threads", "1"], args].concat(), "");
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.json().remove(0)
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
fn an_exported_proof_holds_by_the_librarys_rules() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("start.proof");
    let answer = solve(&["--proof", text(&file)]);
    assert!(answer["winner"] == "white" && answer["turns"].as_u64() >= Some(11), "{answer}");
    assert_eq!(run(&["proof", "check", text(&file), "--json"], "").json()[0]["turns"], answer["turns"]);

    let exported = run(&["proof", "export", text(&file)], "").lines;
    let name = |fen: &str| fen.rsplit_once(' ').unwrap().0.to_owned();
    let image = |fen: &str| {
        let (board, rest) = fen.split_once(' ').unwrap();
        format!(
            "{} {rest}",
            board.split('/').map(|rank| rank.chars().rev().collect::<String>()).collect::<Vec<_>>().join("/")
        )
    };
    let rows: Vec<Vec<&str>> = exported.iter().map(|line| line.split('\t').collect()).collect();
    let turns: HashMap<String, u32> = rows.iter().map(|row| (name(row[0]), row[2].parse().unwrap())).collect();
    let is_won = |position: Position| position.outcome().is_some_and(|end| end.winner == Some(neutron::Color::White));
    let wins_in_one = |position: Position| position.legal_moves().into_iter().any(|turn| is_won(position.play(turn)));
    assert_eq!(
        (name(rows[0][0]), rows[0][1]),
        (name(&Variant::Neutron.start().to_string()), answer["bestmove"].as_str().unwrap())
    );
    for row in &rows {
        let position = Position::from_fen(Variant::Neutron, row[0]).unwrap();
        let defence = position.play(position.parse_move(row[1]).unwrap());
        assert!(!wins_in_one(position), "{row:?}");
        for next in defence.legal_moves().into_iter().map(|reply| defence.play(reply)) {
            let fen = name(&next.to_string());
            let is_listed =
                [image(&fen), fen].iter().any(|fen| turns.get(fen).is_some_and(|&left| left < turns[&name(row[0])]));
            assert!(is_listed || is_won(next) || wins_in_one(next), "{row:?} to {next}");
        }
    }
}

#[test]
fn undecided_drawn_finished_and_late_are_all_honest_answers() {
    let open = solve(&["--variant", "neutron45", "--time", "0"]);
    assert_eq!((&open["winner"], &open["draw"], &open["turns"]), (&Value::Null, &json!(false), &Value::Null));
    let drawn = solve(&["--variant", "neutreeko"]);
    assert_eq!((&drawn["winner"], &drawn["draw"]), (&Value::Null, &json!(true)));
    let over = solve(&["--fen", "p4/5/5/5/P1*2 b n"]);
    assert_eq!((&over["winner"], &over["turns"], &over["bestmove"]), (&json!("white"), &json!(0), &Value::Null));
    let late = solve(&["--move-limit", "2"]);
    assert_eq!((&late["winner"], &late["without_limits"]["winner"]), (&Value::Null, &json!("white")));
    let slow_mate =
        |clock| solve(&["--variant", "neutralking", "--fen", &format!("8/6k1/8/8/8/8/1R6/R7 w - - {clock} 90")]);
    assert_eq!([&slow_mate(0)["winner"], &slow_mate(99)["winner"]], [&json!("white"), &Value::Null]);
}

#[test]
fn a_table_gives_the_answer_and_its_proof() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("short.proof");
    let answer = solve(&[
        "--variant",
        "neutreeko",
        "--fen",
        "p4/5/1P3/2p2/Pp1P1 w p 1",
        "--moves",
        "d1d5",
        "--proof",
        text(&file),
    ]);
    assert_eq!((&answer["winner"], &answer["turns"], &answer["exact"]), (&json!("black"), &json!(27), &json!(true)));
    assert_eq!(run(&["proof", "check", text(&file)], "").status, Some(0));
}

#[test]
fn a_run_resumes_and_overwrites_nothing_else() {
    let dir = tempfile::tempdir().unwrap();
    let (work, notes) = (dir.path().join("work"), dir.path().join("notes.txt"));
    let deep = ["--variant", "neutron7", "--fen", DEEP_WIN, "--checkpoint", text(&work)];
    let whole = solve(&deep);
    let resumed = solve(&[&deep[..], &["--time", "0"]].concat());
    assert!(
        whole["winner"] == "black"
            && resumed["winner"] == "black"
            && resumed["nodes"].as_u64() > whole["nodes"].as_u64()
    );

    std::fs::write(&notes, "my notes").unwrap();
    for (args, cause) in [
        (["solve", "--checkpoint", text(&work)], "another position"),
        (["solve", "--checkpoint", text(&notes)], "not a checkpoint"),
        (["solve", "--proof", text(&notes)], "would be overwritten"),
        (["solve", "--using", text(&notes)], "not a proof file"),
        (["proof", "check", text(&work)], "not a proof file"),
    ] {
        let ended = run(&args, "");
        assert!(ended.status == Some(1) && ended.errors.contains(cause), "{ended:?}");
    }
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "my notes");
}

#[test]
fn the_engine_plays_both_sides_from_a_proof_file() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("deep.proof");
    let answer = solve(&["--variant", "neutron7", "--fen", DEEP_WIN, "--proof", text(&file)]);
    let (turns, best) = (answer["turns"].as_u64().unwrap(), answer["bestmove"].as_str().unwrap());
    let ask = |more: &str| {
        let setup =
            format!("setoption name Variant value neutron7\nsetoption name Proof File value {}", file.display());
        talk(format!("{setup}\nsetoption name MultiPV value 2\nposition fen {DEEP_WIN}{more}\ngo depth 1\n"))
    };
    let (winning, losing) = (ask(""), ask(&format!(" moves {best}")));
    let lines = winning.starting("info depth");
    assert_eq!(
        (lines.len(), after(lines[0], "mate")[0], after(lines[0], "pv")[0]),
        (2, turns.to_string().as_str(), best)
    );
    assert_eq!(after(losing.starting("info depth")[0], "mate")[0], format!("-{}", turns - 1));
    assert!(!ask("\nsetoption name Move Limit value 4").starting("info depth")[0].contains("mate"));
}

#[test]
fn a_proofs_turn_is_not_played_if_its_win_would_come_too_late() {
    let (dir, moves) = (tempfile::tempdir().unwrap(), "c1a3 c3b3,a5d2");
    let file = dir.path().join("late.proof");
    assert!(solve(&["--moves", moves, "--no-tables", "--proof", text(&file)])["turns"].as_u64() > Some(6));
    let setup = format!("setoption name Move Limit value 4\nsetoption name Proof File value {}", file.display());
    let ended = talk(format!("{setup}\nposition startpos moves {moves}\ngo depth 9\n"));
    assert_eq!(after(ended.last_info(), "mate")[0], "6");
}

#[test]
fn a_timed_search_ends_on_the_provers_win() {
    // The prover is done here long before the search can see the win.
    let fen = "1pppppp/1P5/p6/*6/7/7/P1PPPPP w n 2";
    let ended = talk(format!("setoption name Variant value neutron7\nposition fen {fen}\ngo movetime 50000\n"));
    let turns: u32 = after(ended.last_info(), "mate")[0].parse().unwrap();
    assert!(turns > after(ended.last_info(), "depth")[0].parse().unwrap(), "{ended:?}");
}

#[test]
fn white_keeps_a_proved_win_on_seven_by_seven_to_the_end() {
    let (mut white, mut black) = (own_engine(), own_engine());
    let (mut rng, mut glance) = (Xoshiro256PlusPlus::seed_from_u64(7), Limits::default());
    glance.nodes = Some(500);
    black.set_use_tables(false);
    black.set_multi_pv(3);
    for _ in 0..4 {
        let mut game = History::new(Variant::Neutron7.start());
        while game.outcome().is_none() {
            let report = white.search(&game, &Limits::default());
            assert!(matches!(report.lines[0].score, Score::Win(_)), "{game:?}");
            game.push(report.best_move.unwrap());
            let replies = black.search(&game, &glance).lines;
            replies.choose(&mut rng).and_then(|line| line.moves.first()).inspect(|&&reply| game.push(reply));
        }
        assert_eq!(game.outcome().unwrap().winner, Some(neutron::Color::White));
    }
}

#[test]
fn solve_answers_from_the_built_in_proof_unless_told_not_to() {
    let start = ["--variant", "neutron7", "--time", "0"];
    assert_eq!(solve(&start)["turns"], 37);
    assert_eq!(solve(&[&start[..], &["--no-tables"]].concat())["turns"], Value::Null);
}

#[cfg(target_os = "linux")]
#[test]
fn a_proof_that_is_too_large_is_refused_before_it_is_unpacked() {
    let dir = tempfile::tempdir().unwrap();
    let (long, dense) = (dir.path().join("long"), dir.path().join("dense"));
    let mut bytes = include_bytes!("../data/released/second/neutron.proof").to_vec();
    std::fs::write(&long, &bytes).unwrap();
    std::fs::File::options().write(true).open(&long).unwrap().set_len(2 << 30).unwrap();
    bytes[16..20].copy_from_slice(&100_000_000_u32.to_le_bytes());
    let (body, sum) = bytes.split_last_chunk_mut().unwrap();
    *sum = crc32fast::hash(body).to_le_bytes();
    std::fs::write(&dense, &bytes).unwrap();

    let repetitive = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/repetitive.proof");
    for (file, cause) in [(long, "1024 MiB"), (dense, "MiB of memory"), (repetitive, "MiB of memory")] {
        let mut shell = command_for(Path::new("sh"));
        shell.args([
            "-c",
            r#"ulimit -v 400000; exec "$0" proof check "$1""#,
            env!("CARGO_BIN_EXE_neutron"),
            text(&file),
        ]);
        let ended = Process::start(shell).finish();
        assert!(ended.status == Some(1) && ended.errors.contains(cause), "{ended:?}");
    }
}
