//! Matches played in parts: interrupted, or in shards.

use super::*;

const ODDS: &str = "match --each option.Hash=1 --engine name=new depth=2 --engine name=old depth=1";

#[test]
fn shards_add_up_to_the_whole_match() {
    let folder = Folder::new();
    let whole = folder.json(&format!("{ODDS} --games 15"));
    for shard in 1..=3 {
        folder.json(&format!("{ODDS} --games 15 --shard {shard}/3 --concurrency 2 --pgn {shard}.pgn"));
    }
    assert_eq!(folder.json("results 3.pgn 1.pgn 2.pgn"), whole);

    let twice = folder.run("results 1.pgn 2.pgn 3.pgn 1.pgn --json");
    assert_eq!(twice.json()["engines"], whole["engines"]);
    assert_eq!(twice.json()["warnings"].as_array().unwrap().len(), 1);
    assert!(twice.stderr.contains("1.pgn: games left out as already counted"), "{}", twice.stderr);

    folder.json(&format!("{ODDS} --games 2 --seed 2 --pgn more.pgn"));
    assert_eq!(folder.json("results 1.pgn 2.pgn 3.pgn more.pgn")["games"], 17);

    // Two runs on the clock with one seed play other games in the same rounds.
    let tags = "[White \"a\"]\n[Black \"b\"]\n[Round \"1.1\"]\n[Seed \"1\"]\n[Result \"1-0\"]";
    folder.write("runs.pgn", &["b1b4", "a1a4", "b1b4"].map(|turn| format!("{tags}\n\n{turn} 1-0\n\n")).concat());
    assert_eq!(folder.json("results runs.pgn")["games"], 2);
}

#[test]
fn results_reports_a_bad_game_and_counts_the_rest() {
    let folder = Folder::new();
    folder.json(&format!("{ODDS} --games 4 --pgn g.pgn"));
    folder.write("bad.pgn", &folder.read("g.pgn").replacen("\n1. ", "\n1. a1a1 ", 1));
    let run = folder.run("results bad.pgn --json");
    assert_eq!((run.code, run.json()["games"].as_u64()), (Some(1), Some(3)));
    assert!(run.stderr.contains("move 1 for White, \"a1a1\", is illegal"), "{}", run.stderr);
    folder.write("empty.pgn", "");
    folder.refuses("results empty.pgn", 1, "no finished games");
}

#[test]
fn results_counts_the_forfeits_in_other_programs_files() {
    let folder = Folder::new();
    let forfeits = |termination| {
        folder
            .write("g.pgn", &format!("[White \"a\"]\n[Black \"b\"]\n[Termination \"{termination}\"]\n\n1. b1b4 1-0\n"));
        folder.json("results g.pgn")["engines"][1]["forfeits"].clone()
    };
    assert_eq!(["abandoned", "stalled connection", "Rules infraction", "Time forfeit"].map(forfeits), [1; 4]);
    assert_eq!(["normal", "adjudication", "emergency"].map(forfeits), [0; 3]);
}

#[test]
fn a_file_cut_anywhere_is_completed() {
    let folder = Folder::new();
    let whole = folder.json(&format!("{ODDS} --games 3 --pgn whole.pgn"));
    let pgn = folder.read("whole.pgn");
    let second = pgn[1..].find("[Event").unwrap() + 1;
    let moves = second + pgn[second..].find("\n1. ").unwrap();
    for cut in [0, 3, second - 3, second - 2, second - 1, second + 4, moves, moves + 6, moves + 12, pgn.len()] {
        folder.write("g.pgn", &pgn[..cut]);
        assert_eq!(folder.json(&format!("{ODDS} --games 3 --pgn g.pgn --resume")), whole, "{cut}");
        assert_eq!(tags(&folder.read("g.pgn"), "Round"), ["1.1", "1.2", "2.1"]);
        assert_eq!(folder.json("results g.pgn"), whole);
    }
}

#[test]
fn another_file_is_left_alone() {
    let folder = Folder::new();
    folder.json(&format!("{ODDS} --games 4 --pgn g.pgn"));
    let pgn = folder.read("g.pgn");
    for (arguments, cause) in [
        ("", "add --resume"),
        ("--resume --seed 2", "has Seed \"1\" where this match has \"2\""),
        ("--resume --nodes 99", "has WhiteSettings"),
        ("--resume --max-moves 9", "has Adjudication \"none\""),
        ("--resume --move-limit 9", "has MoveLimit \"250\""),
        ("--resume --use-tables", "Use Tables=true"),
        ("--resume --opening-turns 2", "another opening"),
        ("--resume --variant bobail", "is of neutron, not bobail"),
        ("--resume --shard 1/2", "round 2.1"),
    ] {
        folder.refuses(&format!("{ODDS} --pgn g.pgn {arguments}"), 1, cause);
        assert_eq!(folder.read("g.pgn"), pgn);
    }
    for text in [
        "My notes\n",
        "1. b1b4\n",
        &format!("{pgn}[Event \"mine\"]\n1. b1b4"),
        &pgn.repeat(2),
        &pgn.replace('\n', "\r"),
    ] {
        folder.write("other", text);
        folder.refuses(&format!("{ODDS} --pgn other --resume"), 1, "cannot resume");
        assert_eq!(folder.read("other"), text);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_or_killed_match_keeps_its_games() {
    use std::process::Stdio;

    for name in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{ODDS} --games 9999999 --concurrency 2 --pgn g.pgn --json"));
        let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("some games were written", || tags(&folder.read("g.pgn"), "Round").len() > 4);
        let rival = folder.run(&format!("{ODDS} --pgn g.pgn --resume"));
        signal(&runner, name);
        let run = Run::from(runner.wait_with_output().unwrap());
        assert!(rival.stderr.contains("another run is writing"), "{}", rival.stderr);
        let before = folder.read("g.pgn");
        let played = tags(&before, "Round");
        if name != "KILL" {
            assert_eq!(run.code, Some(130));
            assert!(run.json()["interrupted"] == true && run.json()["games"] == played.len());
        }

        let rounds = played.iter().filter_map(|round| round.split('.').next()?.parse::<usize>().ok()).max().unwrap();
        let games = format!("{ODDS} --games {}", 2 * rounds + 4);
        assert_eq!(folder.json(&format!("{games} --pgn g.pgn --resume")), folder.json(&games));
        assert!(folder.read("g.pgn").starts_with(&before[..before.rfind("[Event").unwrap()]));
    }
}

#[test]
fn copies_of_games_make_no_figure_surer() {
    let folder = Folder::new();
    folder.write("book.txt", "b1b6\na1a6\nc1c6\nd1a4\n");
    let play = |games| {
        let options = format!("--variant neutron7 --openings book.txt --sprt --json --games {games}");
        folder.run(&format!("{ODDS} {options} --pgn {games}.pgn")).json()
    };
    let (once, often) = (play(8), play(800));
    assert_eq!([&once, &often].map(|results| results["pairings"][0]["repeated_pairs"].clone()), [0, 50]);
    for figure in ["/engines/0/elo", "/engines/0/los", "/engines/0/nelo_error", "/sprt/llr"] {
        let [once, often] = [&once, &often].map(|results| results.pointer(figure).unwrap().as_f64().unwrap());
        assert!((once / often - 1.0).abs() < 0.1, "{figure}: {once} and {often}");
    }
    assert_eq!(folder.run("results 800.pgn --sprt --json").json(), often);
}

#[test]
fn games_that_make_doubtful_statistics_get_a_warning() {
    let folder = Folder::new();
    let warnings = |arguments: &str| -> String {
        folder.run(arguments).stderr.split_inclusive('\n').filter(|line| !line.starts_with("note: ")).collect()
    };
    assert_eq!(warnings(&format!("{ODDS} --games 2 --opening-turns 0 --pgn a.pgn")), "");
    let copies = warnings(&format!("{ODDS} --games 6 --opening-turns 0 --variant bobail --pgn b.pgn"));
    assert_eq!(copies.matches("repeat earlier ones").count(), 1);
    folder.write("tiny.toml", "[tiny]\nstart = 'ppp/3/1*1/3/PPP w p 1'");
    let tiny = format!("{ODDS} --games 40 --opening-turns 2 --variant-path tiny.toml");
    assert!(warnings(&format!("{tiny} --variant tiny")).contains("repeat earlier ones"));
    assert_eq!(warnings(&tiny), "warning: the game is neutron; --variant chooses one of the file's\n");
    assert!(warnings("results a.pgn b.pgn").contains("unlike games of new are added up"));
}

#[test]
fn the_verdict_survives_a_closed_pipe() {
    let folder = Folder::new();
    folder.json(&format!("{ODDS} --games 2 --pgn g.pgn"));
    let closed = std::io::pipe().unwrap().1;
    assert_eq!(folder.command("results g.pgn --sprt").stdout(closed).status().unwrap().code(), Some(4));
}

#[test]
fn warnings_that_cannot_be_written_cost_no_result() {
    let folder = Folder::new();
    let unheard = |arguments: &str| {
        let run = Run::from(folder.command(arguments).stderr(std::io::pipe().unwrap().1).output().unwrap());
        (run.code, run.json()["games"].as_u64())
    };
    assert_eq!(unheard(&format!("{ODDS} --games 4 --opening-turns 0 --pgn g.pgn --json")), (Some(0), Some(4)));
    assert_eq!(unheard("results g.pgn g.pgn --json"), (Some(0), Some(4)));
    folder.write("bad.pgn", "1. a1a1 1-0\n");
    assert_eq!(unheard("results bad.pgn g.pgn --json"), (Some(1), Some(4)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_match_without_a_file_has_one_while_it_runs() {
    let folder = Folder::new();
    let files =
        || Vec::from_iter(fs::read_dir(folder.0.path().join("neutron/matches")).into_iter().flatten().flatten());
    folder.json(&format!("{QUICK} --games 2"));
    assert!(files().is_empty());

    let mut command = folder.command(&format!("{QUICK} --games 1000000"));
    let mut runner = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    let with_games = || files().into_iter().find(|file| file.metadata().is_ok_and(|file| file.len() > 0));
    eventually("a game was kept", || with_games().is_some());
    runner.kill().unwrap();
    runner.wait().unwrap();
    let path = with_games().unwrap().path();
    let before = fs::read_to_string(&path).unwrap();
    let games = tags(&before, "Round").len() + 2;
    assert_eq!(folder.json(&format!("{QUICK} --games {games} --resume --pgn {path:?}"))["games"], games);
}
