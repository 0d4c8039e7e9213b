//! The engine with a table, that of the game with two pawns a side.

use neutron::{History, Limits, Move, Position, Score, Variant};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::json;
use tempfile::TempDir;

use crate::process::{Ended, after, own_engine, run, talk};

/// Neither the built-in values nor the tests' small table have it.
const PAST_THE_OPENING: &str = "pPPpP/1P2P/5/4*/1pp1p b n 12";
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
    assert!(run(&["analyse", "--depth", "2", "--fen", PAST_THE_OPENING], "").errors.contains("neutron tables build"));
}

/// Four turns that lead back to the position.
fn round_trip(start: Position) -> Option<[Move; 4]> {
    let undoing = |position: Position, turn: Move| {
        let back = turn.paths().last().map(|(from, to)| (to, from));
        position.legal_moves().into_iter().filter(move |other| other.paths().last() == back)
    };
    let board = |position: Position| position.to_string().split(' ').next().map(str::to_owned);
    start.legal_moves().into_iter().find_map(|a| {
        start.play(a).legal_moves().into_iter().find_map(|b| {
            let away = start.play(a).play(b);
            undoing(away, a).find_map(|c| {
                undoing(away.play(c), b).find(|&d| board(away.play(c).play(d)) == board(start)).map(|d| [a, b, c, d])
            })
        })
    })
}

/// A game from a random set-up, if it can come back to that.
fn twice_seen(rng: &mut Xoshiro256PlusPlus) -> Option<History> {
    let mut letters = *b"PPpp*11111111111111111111";
    letters.shuffle(rng);
    let ranks: Vec<_> = letters.chunks(5).map(String::from_utf8_lossy).collect();
    let mut game = History::new(Position::from_fen(Variant::Neutron, &format!("{} w n", ranks.join("/"))).unwrap());
    round_trip(game.start())?.into_iter().for_each(|turn| game.push(turn));
    Some(game)
}

#[test]
fn repetitions_never_put_a_worse_outcome_first_or_make_an_exact_value_false() {
    let (dir, mut rng) = (tables(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut engine, mut prover) = (own_engine(), own_engine());
    engine.set_table_path(Some(dir.path().to_owned()));
    prover.set_use_tables(false);
    let mut limits = Limits::default();
    limits.nodes = Some(300);
    let mut lines = |game: &History, count| {
        engine.set_multi_pv(count);
        engine.search(game, &limits)
    };
    let sign = |score: Score| i32::from(matches!(score, Score::Win(_))) - i32::from(matches!(score, Score::Loss(_)));
    let mut searched = 0;
    for _ in 0..60 {
        let mut game = std::iter::repeat_with(|| twice_seen(&mut rng)).flatten().next().unwrap();
        for _ in 0..3 {
            let mut quiet = lines(&History::new(game.position()), 999).lines;
            quiet.retain(|line| !matches!(line.score, Score::Win(..3) | Score::Loss(..4)));
            quiet.choose(&mut rng).iter().for_each(|line| game.push(line.moves[0]));
            let plain = lines(&History::new(game.position()), 999).lines;
            for count in [1, 2, 999] {
                let report = lines(&game, count);
                let outcomes = report.lines.iter().map(|line| {
                    let mut next = game.clone();
                    next.push(line.moves[0]);
                    let repeats = next.outcome().is_some_and(|outcome| outcome.winner.is_none());
                    let in_table = plain.iter().find(|other| other.moves[0] == line.moves[0]).unwrap();
                    if repeats { 0 } else { sign(in_table.score) }
                });
                let outcomes: Vec<i32> = outcomes.collect();
                assert!(outcomes.len() == count.min(plain.len()) && outcomes.is_sorted_by(|a, b| a >= b), "{game:?}");
                assert_eq!(report.best_move, Some(report.lines[0].moves[0]));
                searched += usize::from(!report.exact);
                if let (true, Score::Win(turns @ ..8)) = (report.exact, report.lines[0].score) {
                    let mut exhaustive = Limits::default();
                    exhaustive.mate = Some(turns);
                    assert_eq!(prover.search(&game, &exhaustive).lines[0].score, Score::Win(turns), "{game:?}");
                }
            }
        }
    }
    assert!(searched > 20, "only {searched} values were in doubt");
}

#[test]
fn exact_values_can_be_required_and_a_folder_without_the_table_is_reported() {
    let dir = tables();
    let path = dir.path().to_str().unwrap();
    let analyse =
        |more: &[&str]| run(&[&["analyse", "--depth", "2", "--json", "--table-path", path], more].concat(), "");
    assert_eq!(analyse(&["--exact", "--fen", WIN_IN_15]).status, Some(0));
    assert_eq!(analyse(&["--exact", "--fen", WIN_IN_15, "--move-limit", "7"]).json()[0]["score"], json!({ "cp": 0 }));
    assert_eq!(analyse(&["--exact", "--fen", "p4/5/5/5/P1*2 b n"]).json()[0]["exact"], json!(true));
    let review =
        run(&["review", "-", "--depth", "2", "--exact", "--table-path", path], "b1b4 c3d2,b5a4 d2a2,d1d4 a2a3,e5e2");
    for refused in [analyse(&["--exact", "--fen", PAST_THE_OPENING]), review] {
        assert!(refused.status == Some(1) && refused.lines.is_empty() && refused.errors.contains("no exact value"));
    }

    assert!(analyse(&["--variant", "bobail"]).errors.contains("no table for bobail"));
    let ended = talk_with(&dir, "setoption name Variant value bobail\ngo depth 1\ngo depth 1");
    assert_eq!(ended.starting("info string no table for bobail in ").len(), 1);
}
