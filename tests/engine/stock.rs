//! The values of first turns and the puzzles that are built in.

use neutron::engine::jobs::{Job, PuzzlesRequest, SearchRequest, SearchResult};
use neutron::rules::variants::parse_definition;
use neutron::{Control, Engine, History, Ruleset, Score, Variant};

use crate::process::{own_engine, run, talk};

fn engine() -> Engine {
    let mut engine = own_engine();
    engine.set_hash(1).unwrap();
    engine
}

fn lines(engine: &mut Engine, game: &History, count: usize) -> SearchResult {
    let request = SearchRequest { depth: Some(1), multipv: Some(count), ..SearchRequest::default() };
    request.run(engine, game, &Control::default(), &mut |_| {}).unwrap()
}

#[test]
fn the_starts_have_their_known_values() {
    for (variant, value, best) in [
        (Variant::Neutron, Score::Win(11), "b1b4 d1d4"),
        (Variant::NeutronFull, Score::Win(11), "c3b2,e1b4 c3b4,d1d4 c3d2,a1d4 c3d4,b1b4"),
        (Variant::CoNeutron, Score::Centipawns(0), "c3b4,c1c4 c3c4,c1c3 c3d4,c1c4"),
        (Variant::Bobail, Score::Win(31), "b1e4 d1a4"),
        (Variant::NeutronRestricted, Score::Win(9), "a1a4 e1e4"),
        (Variant::NeutronDoubleRestricted, Score::Win(9), "a1a4 e1e4"),
    ] {
        let result = lines(&mut engine(), &History::new(variant.start()), 999);
        let found = result.lines.iter().filter(|line| line.score == value).map(|line| line.pv[0].to_string());
        let mut found: Vec<String> = found.collect();
        found.sort();
        assert_eq!((result.exact, result.best.score, found.join(" ").as_str()), (true, value, best), "{variant}");
    }
}

/// Each value follows from the next position's, and each best line ends when and as its score says.
#[test]
fn the_values_of_three_turns_agree_with_each_other_and_with_their_lines() {
    let mut engine = engine();
    for ruleset in Ruleset::built_in().filter(|ruleset| (ruleset.files(), ruleset.ranks()) == (5, 5)) {
        let mut games = vec![(History::new(ruleset.start()), None)];
        while let Some((game, expected)) = games.pop() {
            let (position, result) = (game.position(), lines(&mut engine, &game, 999));
            assert!(result.exact && expected.is_none_or(|score| score == result.best.score), "{position:?}");
            if let Some(turns) = result.best.score.turns() {
                let end = result.best.pv.iter().fold(position, |position, &turn| position.play(turn));
                let mover_wins = end.outcome().unwrap().winner == Some(position.side_to_move());
                assert_eq!((result.best.pv.len() as u32, mover_wins), (turns, result.best.score == Score::Win(turns)));
            }
            for line in result.lines.iter().step_by(6).filter(|line| game.moves().len() < 2 && !line.pv.is_empty()) {
                let mut next = game.clone();
                next.push(line.pv[0]);
                let value = match line.score {
                    Score::Win(turns) => Score::Loss(turns - 1),
                    Score::Loss(turns) => Score::Win(turns - 1),
                    draw @ Score::Centipawns(_) => draw,
                };
                games.push((next, Some(value)));
            }
        }
    }
}

#[test]
fn a_proved_first_turn_is_a_bound_and_an_open_one_an_estimate() {
    let result = lines(&mut engine(), &History::new(Variant::Neutron7.start()), 999);
    let words = |turn: &str| &result.lines.iter().find(|line| line.pv[0].to_string() == turn).unwrap().words;
    assert!(!result.exact && result.lines.is_sorted_by(|a, b| a.score >= b.score) && result.lines.len() == 19);
    assert!(["b1g6", "f1a6", "a1a6"].iter().all(|turn| words(turn).starts_with("White wins in at most")));
    assert!(words("b1a2").starts_with("Black wins in at most") && !words("b1b6").contains("wins"));
}

#[test]
fn the_stock_is_for_these_rules_alone_and_gives_way_to_the_move_limit() {
    let is_exact = |game: &History| lines(&mut engine(), game, 1).exact;
    let defined = |text| History::new(parse_definition("own", text).unwrap().start());
    assert!(is_exact(&defined("{ goal = 'home' }")) && !is_exact(&defined("{ goal = 'far' }")));
    let mut short = History::new(Variant::Neutron.start());
    short.set_move_limit(3);
    assert_eq!(lines(&mut engine(), &short, 1).best.score.turns(), None);
    assert!(talk("setoption name Use Tables value false\ngo depth 1\n").starting("info string exact").is_empty());
}

#[test]
fn it_takes_under_a_megabyte() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/stock/files")).unwrap();
    let sizes: Vec<u64> = files.map(|file| file.unwrap().metadata().unwrap().len()).collect();
    assert!(sizes.iter().sum::<u64>() < 1_000_000 && !sizes.contains(&0), "{sizes:?}");
}

#[test]
fn a_short_puzzle_has_one_solution_and_no_shorter_one() {
    let mut engine = engine();
    for ruleset in Ruleset::built_in() {
        let request = PuzzlesRequest { count: 3, games: 0, maxturns: Some(5), ..PuzzlesRequest::default() };
        let found = request.run(&mut engine, &History::new(ruleset.start()), &Control::default(), &mut |_| {});
        for puzzle in found.unwrap().puzzles {
            let mut shortest = |searchmoves| {
                let request = SearchRequest { mate: puzzle.turns, searchmoves, ..SearchRequest::default() };
                request
                    .run(&mut engine, &History::new(puzzle.fen), &Control::default(), &mut |_| {})
                    .unwrap()
                    .best
                    .score
            };
            let others = puzzle.fen.legal_moves().into_iter().filter(|&turn| turn != puzzle.bestmove);
            assert_eq!(Some(shortest(Vec::new())), puzzle.turns.map(Score::Win), "{puzzle:?}");
            assert!(!matches!(shortest(others.map(|turn| turn.to_string()).collect()), Score::Win(_)), "{puzzle:?}");
        }
    }
}

#[test]
fn puzzles_are_chosen_by_theme_and_difficulty_without_a_game_being_played() {
    let args =
        ["puzzles", "--json", "--games", "0", "--count", "2", "--theme", "forced-home", "--difficulty", "Medium"];
    let puzzles = run(&args, "").json();
    assert!(puzzles.len() == 2 && puzzles.iter().all(|p| p["theme"] == "forced_home" && p["difficulty"] == "medium"));
    assert_ne!(run(&[&args[..], &["--seed", "2"]].concat(), "").json(), puzzles);
    assert_eq!(run(&["puzzles", "--theme", "pin"], "").status, Some(2));
}

#[test]
fn the_command_makes_a_stock_and_needs_a_table_where_one_can_be_built() {
    let dir = tempfile::tempdir().unwrap();
    let make = |variant| run(&["stock", dir.path().to_str().unwrap(), "--variant", variant, "--games", "0"], "");
    assert!(make("bobail").errors.contains("needs its table"));
    assert_eq!(make("neutreeko").status, Some(0));
    neutron::engine::stock::provide_stock(&std::fs::read(dir.path().join("neutreeko.stock")).unwrap()).unwrap();
    assert!(neutron::engine::stock::provide_stock(b"NTRNSTCK\x01junk").is_err());
}
