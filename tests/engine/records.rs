//! Other programs' records, ranks from the other end, test suites, and what is said of an illegal turn.

use neutron::record::{Listed, PositionList, play_moves, quoted};
use neutron::{Catalog, GameResult, Move, Record, Ruleset, Variant};
use serde_json::{Value, json};

use crate::process::run;

fn report(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/reports/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(text: &str) -> Vec<Result<Record, String>> {
    Record::read(text.as_bytes(), Variant::Neutron).map(|game| game.map_err(|error| error.to_string())).collect()
}

fn only(text: &str) -> Result<Record, String> {
    let mut games = read(text);
    assert_eq!(games.len(), 1, "{text} gave {games:?}");
    games.remove(0)
}

fn listed(variant: Variant, line: &str) -> Result<Listed, String> {
    PositionList::new(line.as_bytes(), variant.into()).next().unwrap().map_err(|error| error.to_string())
}

fn abstract_play(variants: &[&str], moves: Value) -> String {
    let players = json!([{ "name": "alpha", "result": 1 }, { "name": "beta", "result": 0 }]);
    json!({ "header": { "game": { "name": "Neutron", "variants": variants }, "players": players }, "moves": moves })
        .to_string()
}

#[test]
fn json_reads_alike_however_it_is_laid_out() {
    assert_eq!(only(&report("json-variant.json")).unwrap().start, Variant::NeutronRestricted.start());
    let text = report("json-move-object.json");
    let game = only(&text).unwrap();
    assert_eq!((game.turns.len(), game.result.to_string().as_str(), game.tag("Black")), (5, "0-1", Some("beta")));

    let value: Value = serde_json::from_str(&text).unwrap();
    let (pretty, line) = (format!("{value:#}"), value.to_string());
    for (text, games) in [
        (format!("\u{feff}{}", pretty.replace('\n', "\r\n")), 1),
        (format!("My game:\n\n```json\n{pretty}\n```\n"), 1),
        (format!("{line}\n\n{line}{line}"), 3),
        (format!("{:#}", json!([value, value])), 2),
        (format!("[{}]", vec![line.as_str(); 5000].join(",")), 5000),
    ] {
        assert_eq!(read(&text), vec![Ok(game.clone()); games]);
    }
}

#[test]
fn json_names_every_board_goal_and_mobility() {
    let boards = [
        ("5×5 board", "#board", 5, 5),
        ("5×7 board", "5x7", 5, 7),
        ("7×5 board", "7x5", 7, 5),
        ("7×7 board", "7x7", 7, 7),
    ];
    let landings = [
        ("No restrictions", "#mobility", "anywhere"),
        ("Restricted mobility", "restricted", "restricted"),
        ("Double restricted mobility", "doubleRestricted", "double-restricted"),
    ];
    let mut built_in = 0;
    for (board, board_id, files, ranks) in boards {
        for (mobility, mobility_id, landing) in landings {
            for (extra, phase, goal) in [(None, 'p', "home"), (Some("CoNeutron"), 'n', "far")] {
                let empty = format!("{files}/").repeat(ranks / 2 - 1);
                let start = format!("{}/{empty}{1}*{1}/{empty}{2}", "p".repeat(files), files / 2, "P".repeat(files));
                let table = format!("[x]\nstart = '{start} w {phase} 1'\ngoal = '{goal}'\nlanding = '{landing}'");
                let expected = Catalog::parse(&table).unwrap().find("x").unwrap();
                let [names, ids] = [[board, mobility], [mobility_id, board_id]]
                    .map(|labels| Vec::from_iter(labels.into_iter().chain(extra)));
                let tagged = format!("[Game \"Neutron\"]\n[Variants \"{}\"]\n*", names.join(", "));
                let game = only(&abstract_play(&names, json!([]))).unwrap();
                for text in [abstract_play(&ids, json!([])), tagged, game.to_string()] {
                    assert_eq!(only(&text).unwrap().start, game.start, "{text}");
                }
                assert!(game.start.ruleset().has_rules_of(expected), "{names:?}");
                built_in += usize::from(game.start.ruleset().is_built_in());
            }
        }
    }
    assert_eq!(built_in, 7);
}

#[test]
fn a_game_tag_names_the_variant() {
    let variant = |tags: &str, default: Variant| {
        Record::read(format!("{tags}\n*").as_bytes(), default).next().unwrap().unwrap().start.ruleset().name()
    };
    assert_eq!(variant("[Game \"Bobail\"]", Variant::Neutron), "bobail");
    assert_eq!(variant("[Game Bobail]", Variant::Neutron), "bobail");
    assert_eq!(variant("[Game \"Neutron\"]", Variant::Bobail), "neutron");
    assert_eq!(variant("[Game \"Neutron\"]", Variant::Neutron7), "neutron7");
    assert_eq!(variant("[Game \"Neutron\"]\n[Variant \"7x5\"]", Variant::Neutron), "neutron7x5");
    assert_eq!(variant("[Game \"17\"]", Variant::Bobail), "bobail");
}

#[test]
fn json_ends_games_and_orders_moves_as_its_schema_says() {
    let ended = |word: &str| only(&abstract_play(&[], json!([["b1-b4", word]]))).unwrap();
    assert_eq!((ended("resign").turns.len(), ended("resign").result.to_string()), (1, "1-0".into()));
    assert_eq!(ended("timeout").tag("Termination"), Some("time forfeit"));
    assert_eq!(ended("abandoned").result, GameResult::Unfinished);
    let swapped =
        json!([[{ "move": "d2,b5-a4", "sequence": 2, "result": "check" }, null, { "move": "b1-b4", "sequence": 1 }]]);
    assert_eq!(only(&abstract_play(&[], swapped)).unwrap().turns[1].comment, "check");
}

#[test]
fn bad_json_is_refused_with_its_cause() {
    let good = abstract_play(&[], json!([["b1-b4"]]));
    for (text, cause) in [
        (abstract_play(&["Hexagonal"], json!([])), "no variant 'Hexagonal'"),
        (abstract_play(&["7x7", "5x7"], json!([])), "'5x7' contradicts"),
        (abstract_play(&[], json!([["b1-b3"]])), "must slide to the end"),
        (abstract_play(&[], json!([["b1-b4 d2,b5-a4"]])), "is not one turn"),
        (abstract_play(&[], json!([[{ "turn": "b1-b4" }]])), "a move must be"),
        (good.replace("Neutron", "Amazons"), "unknown variant 'Amazons'"),
        (r#"{"game": "neutron", "stack": ["b1b4"]}"#.into(), "missing field `header`"),
        ("\n{\n\"header\": {\n]".into(), "line 4: bad JSON"),
        (format!("{{\"header\": \"{}\"}}", "x".repeat(9 << 20)), "longer than 8 MiB"),
    ] {
        let error = only(&text).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let games = read(&format!("[{good},\n{{}},\n{good}"));
    assert!(matches!(&games[..], [Ok(_), Err(bad), Ok(_), Err(_)] if bad.starts_with("line 2:")), "{games:?}");
    assert_eq!(only("{\"Well\" he said} b1b4").unwrap().turns.len(), 1);
}

#[test]
fn lists_suites_and_moves_may_number_the_ranks_from_the_other_end() {
    let ended = run(&["analyse", "--variant", "neutreeko", "--json", "-"], report("neutreeko-list.txt"));
    let scores: Vec<_> = ended.json().iter().map(|line| line["score"].clone()).collect();
    assert_eq!(scores, [json!({ "mate": 5 }), json!({ "cp": 0 })]);
    assert!(ended.errors.contains("line 2: the ranks are read as numbered from the other end"), "{}", ended.errors);

    let suite = listed(Variant::Neutron, "startpos b5b2; bm c3d4,b1a2;").unwrap();
    assert_eq!((suite.best[0].to_string().as_str(), suite.warnings.len()), ("c3d2,b5a4", 1));
    assert_eq!(Listed::from_moves(Variant::Neutron.start(), "b5b2").unwrap().game.moves()[0].to_string(), "b1b4");
    assert!(listed(Variant::Neutron, "b1b4").unwrap().warnings.is_empty());
    assert_eq!(run(&["analyse", "--white-rank", "bottom", "-"], "b5b2").status, Some(1));
}

#[test]
fn an_error_speaks_in_the_texts_own_numbering() {
    let error = only(&report("flipped-advice.txt")).unwrap_err();
    assert!(error.contains("the piece on d5 is White's") && !error.contains("d5d2"), "{error}");
    for (moves, advice) in [
        ("c3d4,b1b2", "b2 is occupied"),
        ("c3d4", "write a whole turn, like c3d4,"),
        ("c3d4,a1a3", "as far as a4; the nearest legal turns are c3d4,a1a4, "),
        ("c3d4,a4", "ambiguous; write c3d4,"),
    ] {
        let text = format!("b5b2 {moves}");
        let errors = [only(&text).map(drop), listed(Variant::Neutron, &text).map(drop)];
        assert!(errors.iter().all(|error| error.as_ref().is_err_and(|error| error.contains(advice))), "{errors:?}");
    }
}

#[test]
fn a_suite_may_ask_for_a_win_in_so_many_turns() {
    let fen = "p4/5/1P3/2p2/Pp1P1 w p";
    let suite = format!("{}{fen} dm 51;\n{fen} dm 49\n{fen} bm #-51; # a remark", report("mate-suite.epd"));
    let answers = run(&["analyse", "--variant", "neutreeko", "--json", "-"], suite).json();
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| &answer["solved"])), [true, true, false, false]);
    let both = listed(Variant::Neutron, "startpos bm b1b4 d1d4 #11;").unwrap();
    assert_eq!(both.task(), "play b1b4 or d1d4, and find a win within 11 turns");
    assert_eq!(listed(Variant::Neutron, "startpos bm b1b4; #11").unwrap().mate, None);
    assert!(listed(Variant::Neutron, "startpos dm soon;").is_err_and(|error| error.contains("not 'soon'")));
}

#[test]
fn any_text_survives_as_a_string_of_epd() {
    for text in [r"C:\", r#"a\"; bm a1a2; "#, r"\\host\new", "\"", " #3"] {
        let line = listed(Variant::Neutron, &format!("startpos id {}; bm b1b4;", quoted(text))).unwrap();
        assert_eq!((line.id.as_deref(), line.best.len()), (Some(text), 1));
    }
    assert!(
        listed(Variant::Neutron, r#"startpos id "a\"; bm b1b4;"#).is_err_and(|error| error.contains("never closed"))
    );
}

#[test]
fn a_record_that_goes_past_a_repetition_says_where() {
    let text = report("past-threefold.txt");
    let warning = "after move 8 for Black, turn 15 of 20, the position stands for the third time";
    let line = listed(Variant::Neutreeko, text.lines().nth(1).unwrap()).unwrap();
    for warnings in [only(&text).unwrap().warnings, line.warnings] {
        assert!(warnings.len() == 1 && warnings[0].starts_with(warning), "{warnings:?}");
    }
    assert!(only(text.trim_end().rsplitn(6, ' ').last().unwrap()).unwrap().warnings.is_empty());
}

fn catalog() -> Catalog {
    let more = "[holed]\nstart = 'ppppp/5/x1*2/5/PPPPP w n 1'";
    Catalog::parse(&format!("{}\n{more}", include_str!("../data/keys.toml"))).unwrap()
}

#[test]
fn an_illegal_turn_is_told_the_rule_that_it_breaks() {
    for (variant, moves, cause) in [
        ("neutron", "b2b4", "there is no piece on b2"),
        ("neutron", "b1b3", "a pawn must slide to the end, as far as b4; the nearest legal turns are b1b4, "),
        ("neutron", "b1b6", "the board has no square b6"),
        ("neutron", "b1b5", "b5 is occupied"),
        ("neutron", "c1c4", "the piece on c3 is in the way"),
        ("neutron", "a1b3", "a1 and b3 are not on one line"),
        ("neutron", "c3a3", "the neutron does not move in this turn"),
        ("neutron", "b1b4 a5a2", "the neutron moves first, from c3"),
        (
            "neutron",
            "b1b4 c3b3,a5a4",
            "the neutron must slide to the end, as far as a3; the nearest legal turns are c3a3,a5a4",
        ),
        ("neutron", "b1b4 c3a3,a1a2", "the piece on a1 is White's, and Black is to move"),
        ("neutron", "b1b4 c3a3,a5a2", "the piece on a3 is in the way"),
        ("neutron", "b1b4 c3a3,a3e3", "a piece move must follow the neutron's"),
        ("bobail", "b1b4 c3a3,a5a4", "the neutron moves one square"),
        ("neutron-restricted", "b1b4 c3e3,b5a4 e3a3,b4b5", "no piece may land on the opponent's home rank"),
        ("neutron-double-restricted", "b1b4 c3e3,b5a4 e3a3,b4b1", "no piece may return to its own home rank"),
        ("neutron45", "d1d3", "a Knight jumps as in chess"),
        ("neutron45", "c2c3", "a Hopper lands directly beyond the first piece on its line"),
        ("neutron45", "a2a4", "a Castle must slide to the end, as far as a5"),
        ("neutron45", "a2f7", "f7 is occupied"),
        ("neutralking", "a1a5", "the rook on a1 cannot go to a5"),
        ("walkers", "b1b4", "a pawn moves one square"),
        ("flexible-bobail", "b1b2 c3d4,a5a4", "the neutron moves only along ranks and files"),
        ("bishop-neutron45", "a2a5 d4d5,g6g3", "the neutron moves only along diagonals"),
        ("holed", "c3e3,a1a4", "a missing square is in the way"),
    ] {
        let start = catalog().find(variant).unwrap().start();
        let (before, turn) = moves.rsplit_once(' ').unwrap_or(("", moves));
        let typed = play_moves(start, moves).unwrap_err().to_string();
        let plain = play_moves(start, before).unwrap().position().parse_move(turn).unwrap_err().to_string();
        assert!(typed.contains(cause) && plain.contains(cause), "{moves}: {typed}\n{plain}");
    }
}

/// The last resort, "cannot go to", would mean that the rules have gained a case that the explanation lacks.
#[test]
fn every_wrong_step_has_a_reason_and_only_legal_turns_are_offered() {
    let has_pawns = |variant: &Ruleset| !variant.name().starts_with("neutralking");
    for variant in catalog().all().filter(has_pawns) {
        let mut position = variant.start();
        for choice in [7, 3] {
            let open = position.legal_moves().into_iter().filter(|&turn| position.play(turn).outcome().is_none());
            position = position.play(open.cycle().nth(choice).unwrap());
        }
        let legal = position.legal_moves();
        let paths: Vec<_> = legal[0].paths().collect();
        for (index, (from, _)) in paths.iter().enumerate() {
            let before = if index == 1 { format!("{}{},", paths[0].0, paths[0].1) } else { String::new() };
            for to in ('a'..='g').flat_map(|file| (1..=7).map(move |rank| format!("{file}{rank}"))) {
                let Err(neutron::MoveError::Illegal(turn)) = position.parse_move(&format!("{before}{from}{to}")) else {
                    continue;
                };
                let (why, offer) = turn.advice.split_once("; ").unwrap();
                assert!(
                    !why.is_empty() && !why.contains("cannot go") && turn.advice.len() < 160,
                    "{turn:?} in {position:?}"
                );
                let offered: Vec<Move> =
                    offer.split(' ').filter_map(|word| word.trim_end_matches(',').parse().ok()).collect();
                assert!(!offered.is_empty() && offered.iter().all(|turn| legal.contains(turn)), "{turn:?}");
            }
        }
    }
}
