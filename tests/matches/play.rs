//! Matches between engines that behave.

use neutron::Variant;

use super::*;

#[test]
fn it_plays_itself_at_every_variant() {
    for &variant in Variant::ALL {
        let folder = Folder::new();
        let summary = folder.json(&format!("{QUICK} --variant {variant} --games 4 --concurrency 2 --pgn g.pgn"));
        assert_eq!(summary["terminations"]["normal"], 4, "{variant}");
        // Equal engines that repeat themselves split every pair.
        assert_eq!(summary["engines"][0]["pentanomial"], serde_json::json!([0, 0, 2, 0, 0]));
        let pgn = folder.read("g.pgn");
        assert_eq!(tags(&pgn, "Variant"), vec![variant.to_string(); 4]);
        assert_eq!(tags(&pgn, "FEN"), vec![variant.start().to_string(); 4]);
        assert_eq!(pgn.matches("{book}").count(), 16);
        assert_eq!(summary["turn_count"], pgn.matches("s}").count());
        assert_eq!(summary["mean_turn_count"], pgn.matches("s}").count() as f64 / 4.0);
        for (field, result) in [("white_wins", "1-0"), ("black_wins", "0-1"), ("draws", "1/2-1/2")] {
            assert_eq!(summary["colors"][field], pgn.matches(&format!("[Result \"{result}\"]")).count(), "{variant}");
        }
        assert!(pgn.contains("/1 0."), "score, depth and time: {pgn}");
        assert_eq!(folder.json("results g.pgn"), summary);
    }
}

#[test]
fn tournaments_pair_the_right_engines() {
    let engines = r#"--engine 'name=a "\x' --engine name=b --engine name=c"#;
    for (kind, games) in [("roundrobin", [6, 6, 6]), ("gauntlet", [6, 3, 3])] {
        let folder = Folder::new();
        let summary = folder.json(&format!("{QUICK} {engines} --games 3 --tournament {kind} --pgn g.pgn"));
        assert_eq!(
            [0, 1, 2].map(|engine| &summary["engines"][engine]["games"]),
            games.each_ref().map(|&n| Value::from(n)).each_ref()
        );
        assert_eq!(summary["engines"][0]["name"], r#"a "\x"#);
        assert_eq!(tags(&folder.read("g.pgn"), "White")[..2], [r#"a \"\\x"#, "b"]);
        assert_eq!(folder.json("results g.pgn"), summary);
    }
}

#[test]
fn rounds_and_an_infinite_clock_mean_what_they_do_in_fastchess() {
    let folder = Folder::new();
    folder.json(&format!("{QUICK} --rounds 1 --tc inf --pgn g.pgn"));
    folder.json(&format!("{QUICK} tc=inf --rounds 2 --games 2 --pgn g.pgn --resume"));
    let pgn = folder.read("g.pgn");
    assert_eq!(tags(&pgn, "Round"), ["1.1", "1.2", "2.1", "2.2"]);
    assert_eq!(tags(&pgn, "WhiteSettings"), ["depth=1 option.Hash=1 option.Use Tables=false"; 4]);
}

#[test]
fn each_engine_gets_its_own_limits_and_options() {
    let folder = Folder::new();
    let engines = "--engine name=a tc=40/600+2 'option.move overhead=7' --engine name=b tc=300 nodes=50 restart=on";
    folder.json(&format!("{QUICK} {engines} --games 2 --opening-turns 0 --log log"));
    let log = folder.read("log");
    let sent = |name: &str, line: &str| {
        log.lines().filter(|entry| entry.contains(&format!(" {name}[")) && entry.ends_with(line)).count()
    };
    assert_eq!(sent("a", "< go p1time 602000 p2time 300000 p1inc 2000 p2inc 0 movestogo 40 depth 1"), 1);
    assert_eq!(sent("b", "< go p1time 300000 p2time 602000 p1inc 0 p2inc 2000 nodes 50 depth 1"), 1);
    assert_eq!(["a", "b"].map(|name| sent(name, "< setoption name Move Overhead value 7")), [2, 0]);
    assert_eq!(["a", "b"].map(|name| sent(name, "< setoption name Hash value 1")), [2, 3]);
}

#[test]
fn a_ugi_engine_gets_one_whole_kind_of_go() {
    let folder = Folder::new();
    // The first move overdraws the clock of `a`, whose opponents have none.
    let engines = "--engine name=a tc=0.001 --engine name=b st=0.001 --engine name=c nodes=9 --tournament gauntlet";
    folder.json(&format!("match {engines} --time-margin 60000 --variant neutralking --games 1 --maxmoves 4 --log log"));
    let log = folder.read("log");
    let sent: std::collections::BTreeSet<_> =
        log.lines().filter_map(|line| Some(line.split_once("< go ")?.1)).collect();
    assert_eq!(Vec::from_iter(sent), ["movetime 1", "nodes 9", "p1time 1 p2time 1 p1inc 0 p2inc 0"]);
}

#[test]
fn pondering_is_hit_or_stopped() {
    let folder = Folder::new();
    let engines = "--engine ponder depth=3 --engine depth=2 --variant neutralking";
    let summary = folder.json(&format!("{QUICK} {engines} --tc 600 --games 4 --maxmoves 20 --log log"));
    assert_eq!([&summary["engines"][0]["forfeits"], &summary["engines"][1]["forfeits"]], [0, 0]);
    let log = folder.read("log");
    let [ponders, hits, stops] = ["< go ponder p1time", "< ponderhit", "< stop"].map(|line| log.matches(line).count());
    assert!(hits > 0 && stops > 0 && ponders == hits + stops, "{ponders} {hits} {stops}");
    assert_eq!(log.matches("< go ").count(), log.matches("> bestmove").count());
}

#[test]
fn games_are_adjudicated() {
    for (rule, reason, turns) in [
        ("--maxmoves 2", "drawn by length", Some(8)),
        ("--draw score=9999 movecount=3", "drawn by score", Some(12)),
        ("--resign score=1", "resigned by score", None),
    ] {
        let summary = Folder::new().json(&format!("{QUICK} --variant neutralking --opening-turns 2 --games 2 {rule}"));
        assert_eq!([&summary["terminations"]["adjudication"], &summary["reasons"][reason]], [2, 2], "{rule}");
        assert!(turns.is_none_or(|turns| summary["turn_count"] == turns));
    }
}

#[test]
fn a_sequential_test_stops_itself_and_sets_the_exit_status() {
    let test = "--sprt elo0=0 elo1=150 --json";
    for (depths, games, code, accepted) in
        [([4, 1], 999, 0, Some("H1")), ([1, 4], 999, 3, Some("H0")), ([1, 1], 2, 4, None)]
    {
        let folder = Folder::new();
        let engines = depths.map(|depth| format!("--engine depth={depth}")).join(" ");
        let arguments = format!(
            "{QUICK} {engines} --variant neutron45 --games {games} --concurrency 2 --pgn g.pgn --resume {test}"
        );
        let run = folder.run(&arguments);
        assert_eq!((run.code, run.json()["sprt"]["accepted"].as_str()), (Some(code), accepted), "{}", run.stdout);
        assert!(run.json()["games"].as_u64() < Some(999));
        for again in [folder.run(&arguments), folder.run(&format!("results g.pgn {test}"))] {
            assert_eq!((again.code, &again.stdout), (run.code, &run.stdout));
        }
    }
}

#[test]
fn the_summary_for_people_has_the_score_and_the_endings() {
    let run = Folder::new().run(&format!("{QUICK} --games 2 --maxmoves 1 --variant neutralking --rating-interval 2"));
    assert_eq!(run.stderr, format!("{NOTE}2 games  neutron: +0 =2 -0  Elo +0.0 (no interval)\n"));
    for line in [
        "neutron vs neutron-2: +0 =2 -0,",
        "pairs [0, 0, 1, 0, 0]",
        "White vs Black: +0 =2 -0, 50.0%\n",
        "Mean length: 2.0 turns",
        "Terminations: adjudication 2\n",
    ] {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
}

#[test]
fn mistakes_are_reported_before_the_first_game() {
    let folder = Folder::new();
    for (arguments, code, cause) in [
        ("--engine name=a --engine cmd=./missing", 1, "engine missing: cannot run ./missing"),
        ("--engine option.Hsah=1", 1, "unknown option \"Hsah\"; it lists"),
        ("--engine option.Threads=many", 1, "Threads takes a whole number"),
        ("--engine option.Variant=bobail", 1, "use --variant"),
        ("--openings missing.txt", 1, "missing.txt"),
        ("--pgn missing/g.pgn", 1, "g.pgn"),
        ("--engine ./neutron", 2, "KEY=VALUE"),
        ("--shard 0/2", 2, "from 1 to N"),
        ("--shard 1/2 --sprt", 2, "cannot be used with"),
        ("--engine name=a --engine name=b --engine name=c --sprt", 2, "two engines"),
        ("--resign movecount=3", 2, "needs score"),
        ("--rounds 3 --games 4", 2, "a round has two games"),
        ("--tc inf", 2, "needs nodes, depth or movetime"),
        ("--tc fast", 2, "not a number of seconds"),
        ("--resume", 2, "--pgn"),
        ("--move-limit 9 --variant neutralking", 2, "--max-moves ends long games"),
        ("--move-limit 2", 2, "leaves no turn to play"),
    ] {
        folder.refuses(&format!("match {arguments}"), code, cause);
    }
    let networks = concat!(env!("CARGO_MANIFEST_DIR"), "/src/eval/networks");
    let foreign = format!("{QUICK} --games 2 --engine 'dir={networks}' 'option.Eval File=neutron7.nnue'");
    folder.refuses(&foreign, 1, "its Eval File is for");
    assert_eq!(folder.json(&format!("{foreign} --variant neutron7"))["games"], 2);
}
