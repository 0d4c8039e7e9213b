//! Opening books, read and generated.

use std::collections::HashSet;

use neutron::record::play_moves;
use neutron::{Engine, History, Limits, Score, Variant};

use super::*;

#[test]
fn each_opening_is_played_with_both_colours_in_seeded_order() {
    let folder = Folder::new();
    let book = include_str!("../data/openings-neutron7.txt");
    folder.write("book.txt", book);
    let starts = |name: &str, order: &str| {
        folder.json(&format!(
            "{QUICK} --variant neutron7 --games 6 --maxmoves 1 --openings book.txt --pgn {name} {order}"
        ));
        let pgn = folder.read(name);
        assert_eq!(tags(&pgn, "White"), ["neutron", "neutron-2"].repeat(3));
        let fens = tags(&pgn, "FEN");
        assert!(fens.chunks(2).all(|pair| pair[0] == pair[1] && book.contains(pair[0])));
        fens.iter().step_by(2).map(|&fen| fen.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(starts("a", "--sequential"), book.lines().skip(1).take(3).collect::<Vec<_>>());
    assert_eq!(starts("b", "--seed 5"), starts("c", "--seed 5"));
    assert_ne!(starts("d", "--seed 5"), starts("e", "--seed 6"));
}

#[test]
fn a_book_may_hold_typed_moves_or_games() {
    for (name, text) in [
        ("book.txt", "\u{feff}# mine\r\n\r\n1. B1-B4 C3-D2, B5-A4\r\n"),
        ("top.txt", "b5b2 c3d4,b1a2"),
        ("top.pgn", "1. b5b2 c3d4,b1a2 *"),
        ("book.pgn", "[Event \"mine\"]\n\n1. b1b4 {best} c3d2,b5a4 *\n"),
    ] {
        let folder = Folder::new();
        folder.write(name, text);
        let run = folder.run(&format!("{QUICK} --games 4 --openings {name} --pgn g.pgn"));
        assert_eq!(run.stderr.contains("numbered from the other end"), name.starts_with("top"), "{}", run.stderr);
        assert_eq!(folder.read("g.pgn").matches("1. b1b4 {book} 1... c3d2,b5a4 {book} 2. ").count(), 4);
    }
}

#[test]
fn a_bad_book_is_reported_with_its_line() {
    let folder = Folder::new();
    for (text, cause) in [
        ("b1b4\nb1b3\n", "book.txt: line 2: move 1 for White, \"b1b3\", is illegal"),
        ("b1b4\n\n*2pp/3Pp/5/1P2p/P1PpP w n 11", "line 3: the game is already over"),
        ("ppppppp/7/7/3*3/7/7/PPPPPPP w p 1", "line 1: bad FEN for neutron"),
        ("# nothing\n", "no openings"),
    ] {
        folder.write("book.txt", text);
        folder.refuses("match --openings book.txt", 1, cause);
    }
}

#[test]
fn a_generated_book_is_balanced_repeatable_and_playable() {
    let (mut engine, mut limits) = (Engine::new().unwrap(), Limits::default());
    engine.set_table_path(None);
    engine.set_hash(2).unwrap();
    limits.nodes = Some(500);
    for &variant in Variant::ALL {
        let folder = Folder::new();
        let arguments = format!("book --variant {variant} --count 3 --turns 3 --nodes 500 --max-score 200");
        let book = folder.run(&format!("{arguments} --threads 3")).stdout;
        let ends =
            Vec::from_iter(book.lines().skip(1).map(|line| play_moves(variant.start(), line).unwrap().position()));
        assert_eq!(HashSet::<_>::from_iter(&ends).len(), 3, "{book}");
        // What the threads do is the same in every variant.
        if variant == Variant::Neutron45 {
            let alone = folder.run(&format!("{arguments} --positions")).stdout;
            assert!(alone.lines().skip(1).eq(ends.iter().map(ToString::to_string)), "{alone}");
        }
        engine.set_use_tables(variant == Variant::Neutreeko);
        for end in ends {
            engine.clear();
            let report = engine.search(&History::new(end), &limits);
            assert!(matches!(report.lines[0].score, Score::Centipawns(-200..=200)), "{end}: {report:?}");
        }
        folder.write("book.txt", &book);
        folder.json(&format!("{QUICK} --variant {variant} --games 1 --openings book.txt --pgn g.pgn"));
        let pgn = folder.read("g.pgn");
        assert_eq!((tags(&pgn, "FEN")[0], pgn.matches("{book}").count()), (variant.start().to_string().as_str(), 3));
    }
}

const GAMES: &str = "\
1. d1d4 c3a3,a5a4 1-0
1. b1b4 c3d2,b5a4 0-1
1. b1b4 c3d2,b5a4 1/2-1/2
1. b1b4 c3a3,a5a4 *
1. b1b4 1-0
[Variant \"bobail\"]
1. b1b4 c3d3,a5a2 1-0
";

#[test]
fn a_book_is_made_from_games_the_most_played_first() {
    let folder = Folder::new();
    folder.write("g.pgn", GAMES);
    let lines = |options: &str| -> Vec<String> {
        folder.run(&format!("book g.pgn {options}")).stdout.lines().skip(1).map(String::from).collect()
    };
    assert_eq!(lines("--turns 2"), ["b1b4 c3d2,b5a4", "d1d4 c3a3,a5a4", "b1b4 c3a3,a5a4"]);
    assert_eq!(lines("--turns 2 --min-games 2"), ["b1b4 c3d2,b5a4"]);
    assert_eq!(lines("--turns 1 --moves d1d4"), ["d1d4 c3a3,a5a4"]);
    assert_eq!(lines("--turns 1 --count 1 --nodes 1 --max-score 9999"), ["b1b4"]);
    assert_eq!(lines("--turns 2 --variant bobail"), ["b1b4 c3d2,b5a4", "b1b4 c3d3,a5a2"]);
    folder.refuses("book g.pgn --turns 9", 1, "no opening of 9 turns");
    folder.refuses("book g.pgn --variant neutreeko --white-rank bottom", 1, "add --variant bobail");
}

#[test]
fn a_file_of_games_brings_its_own_variant() {
    let folder = Folder::new();
    folder.write("slim.toml", "[slim]\nstart = 'pppp/4/1*2/4/PPPP w p'");
    folder.run(&format!("{QUICK} --variant-path slim.toml --variant slim --opening-turns 0 --games 2 --pgn g.pgn"));
    assert_eq!(folder.json("explore g.pgn")["games"], 2);
    assert!(folder.run("book g.pgn --turns 1").stdout.contains("--variant slim"));
    assert!(!folder.run("puzzles g.pgn").stderr.contains("it is of"));
}

#[test]
fn explore_scores_each_turn_for_the_side_to_move() {
    let folder = Folder::new();
    folder.write("g.pgn", GAMES);
    let found = folder.json("explore g.pgn --moves b1b4");
    assert_eq!([&found["games"], &found["losses"]], [4, 1]);
    let expected = serde_json::json!([
        { "move": "c3d2,b5a4", "games": 2, "wins": 1, "draws": 1, "losses": 0, "score": 0.75 },
        { "move": "c3a3,a5a4", "games": 1, "wins": 0, "draws": 0, "losses": 0, "score": null },
    ]);
    assert_eq!(found["turns"], expected);
    assert!(found["warnings"][0].as_str().unwrap().ends_with("of another variant: 1"));
    // The move number does not matter.
    assert_eq!(folder.json("explore g.pgn --fen 'ppppp/1P3/2*2/5/P1PPP b n 9'")["turns"], expected);
    let text = folder.run("explore g.pgn").stdout;
    assert!(text.contains("b1b4             4       1       1       1   50.0%"), "{text}");
    assert!(folder.run("explore g.pgn --moves a1a4").stdout.contains("No game has this position"));
}

#[test]
fn a_book_that_cannot_be_filled_says_so() {
    let run = Folder::new().run("book --turns 1 --count 14 --nodes 1 --max-score 9999");
    assert!(run.code == Some(1) && run.stderr.contains("of 14 openings; raise --turns"), "{}", run.stderr);
}

#[test]
fn a_book_starts_from_any_undecided_position() {
    let folder = Folder::new();
    let book = "book --variant neutron7 --count 3 --turns 1 --nodes 1 --max-score 9999";
    let start = Variant::Neutron7.start();
    let first = start.legal_moves()[0];
    let text = folder.run(&format!("{book} --moves {first}")).stdout;
    assert_eq!(text.lines().filter(|line| line.starts_with(&format!("{first} "))).count(), 3, "{text}");
    let from = start.play(first);
    let set_up = folder.run(&format!("{book} --fen '{from}'")).stdout;
    assert!(set_up.lines().skip(1).eq(text.lines().skip(1).map(|line| line.replacen(
        &first.to_string(),
        &format!("{from} moves"),
        1
    ))));
    let header = text.lines().next().unwrap().strip_prefix("# neutron ").unwrap();
    assert_eq!(folder.run(&format!("{header} --count 3")).stdout, text);

    folder.refuses("book --fen '*2pp/3Pp/5/1P2p/P1PpP w n 11'", 1, "already over");
    folder.refuses("book --fen 'ppppp/5/2*2/5/PPPPP w n 249'", 1, "leave the game undecided");
}
