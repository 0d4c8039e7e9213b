//! What a director relies on: tables that are off, the move limit and the live file.

use super::*;

/// Neutreeko is solved in memory, so with tables on any two depths play alike.
#[test]
fn a_match_measures_the_search_unless_tables_are_asked_for() {
    let play = |options: &str| {
        let folder = Folder::new();
        let run =
            folder.run(&format!("{QUICK} --variant neutreeko --games 1 --max-moves 2 --pgn g.pgn --log log {options}"));
        let (pgn, log) = (folder.read("g.pgn"), folder.read("log"));
        let exact =
            |name: &str| log.lines().any(|line| line.contains(&format!(" {name}[")) && line.ends_with("string exact"));
        let recorded =
            ["WhiteSettings", "BlackSettings"].map(|tag| tags(&pgn, tag)[0].contains("option.Use Tables=true"));
        assert_eq!(recorded, [exact("neutron"), exact("neutron-2")], "{options}");
        (recorded, run.stderr)
    };
    assert_eq!(play(""), ([false; 2], NOTE.to_owned()));
    assert_eq!(play("--use-tables"), ([true; 2], String::new()));
    assert_eq!(play("--engine 'option.Use Tables=true'"), ([true, false], NOTE.replace("neutron, ", "")));
}

#[test]
fn a_match_from_an_earlier_release_goes_on_as_it_began() {
    let folder = Folder::new();
    let command = format!("{QUICK} --pgn g.pgn --resume --games");
    folder.json(&format!("{command} 2"));
    let old = folder.read("g.pgn").replace(" option.Use Tables=false", "").replace("[MoveLimit \"250\"]\n", "");
    folder.write("g.pgn", &old);
    for games in [3, 4] {
        assert!(folder.run(&format!("{command} {games}")).stderr.contains("so they stay on"));
        assert_eq!(tags(&folder.read("g.pgn"), "WhiteSettings"), vec!["depth=1 option.Hash=1"; games]);
    }
    assert_eq!(folder.run("results g.pgn").stderr, "");
}

#[test]
fn the_move_limit_is_told_applied_and_recorded() {
    let folder = Folder::new();
    let results = folder.json(&format!("{QUICK} --variant neutron45 --games 2 --move-limit 3 --pgn g.pgn --log log"));
    assert_eq!([&results["reasons"]["move limit"], &results["turn_count"]], [2, 4]);
    assert_eq!(tags(&folder.read("g.pgn"), "MoveLimit"), ["3"; 2]);
    assert!(folder.read("log").contains("< setoption name Move Limit value 3"));
    assert_eq!(folder.json("results g.pgn"), results);
    assert!(folder.run("review g.pgn --depth 1").stdout.contains("move limit"));
}

#[test]
fn the_live_file_ends_with_the_results_and_replaces_only_its_like() {
    let folder = Folder::new();
    for _ in 0..2 {
        let results = folder.json(&format!("{QUICK} --games 2 --live live.json"));
        let live: Value = serde_json::from_str(&folder.read("live.json")).unwrap();
        assert_eq!((&live["version"], &live["state"], &live["results"]), (&1.into(), &"finished".into(), &results));
        assert!(live["games"][0]["round"] == "1.2" && live["games"][0]["result"] != "*", "{live}");
    }
    folder.write("mine.json", "{}");
    folder.refuses("match --live mine.json", 1, "is not the live file of a match");
}

#[cfg(unix)]
#[test]
fn the_live_file_shows_a_game_in_progress() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("match --tc 600 --live live.json {}", misbehaviour::stub("silent")));
    let mut runner = command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let live = || serde_json::from_str::<Value>(&folder.read("live.json")).unwrap_or_default();
    eventually("a game was shown", || live()["games"][0].is_object());
    let running = live();
    signal(&runner, "INT");
    runner.wait().unwrap();

    let game = &running["games"][0];
    assert!(running["state"] == "running" && running["total_games"] == 20 && live()["state"] == "interrupted");
    assert!(game["white"] == "stub" && game["white_ms"] == 600_000 && game["comments"][3] == "book", "{game}");
    let moves: Vec<_> = game["moves"].as_array().unwrap().iter().map(|turn| turn.as_str().unwrap()).collect();
    let played = neutron::record::play_moves(neutron::Variant::Neutron.start(), &moves.join(" ")).unwrap();
    assert_eq!(game["position"], played.position().to_string());
}
