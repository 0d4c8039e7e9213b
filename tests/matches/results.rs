//! Ratings, and the results of other runners' files.

use neutron::engine::jobs::Request;
use neutron::{Control, Engine, History, Variant};
use serde_json::json;

use super::*;

fn report(name: &str) -> String {
    format!("{}/tests/data/reports/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Games without turns, from rows of White, Black, the result and how often.
fn pgn(rows: &[(&str, &str, &str, usize)]) -> String {
    let games = rows.iter().map(|(white, black, result, count)| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{result}\n\n").repeat(*count)
    });
    games.collect()
}

#[test]
fn ratings_are_finite_and_groups_are_shown_apart() {
    let folder = Folder::new();
    let rows = [
        ("c", "a", "0-1", 4),
        ("b", "c", "1-0", 2),
        ("c", "b", "1/2-1/2", 2),
        ("x", "y", "1-0", 3),
        ("x", "y", "0-1", 1),
    ];
    folder.write("g.pgn", &pgn(&rows));
    let results = folder.json("results g.pgn");
    let column =
        |field: &str| Vec::from_iter(results["engines"].as_array().unwrap().iter().map(|engine| &engine[field]));
    assert_eq!(
        (column("name"), column("group")),
        (
            ["c", "a", "b", "x", "y"].map(Value::from).iter().collect(),
            [1, 1, 1, 2, 2].map(Value::from).iter().collect()
        )
    );
    // a leads c by odds of 4.5 to 0.5, with the draw that keeps it finite; b leads c, and x leads y, by 3 to 1.
    let ratings = Vec::from_iter(column("rating").iter().map(|rating| rating.as_f64().unwrap().round()));
    assert_eq!(ratings, [-191.0, 191.0, 0.0, 95.0, -95.0]);
    assert!(column("rating_error").iter().all(|error| error.as_f64() > Some(50.0)));
    assert_eq!(results["cross_table"]["b"], json!({ "c": { "wins": 2, "draws": 2, "losses": 0 } }));

    let text = folder.run("results g.pgn").stdout;
    for part in ["these 2 groups", "Group 2\n", "100.0%  +190.8 +/- ", "  3 c       +0 =0 -4  +0 =2 -2         .\n"] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[test]
fn a_perfect_score_against_one_engine_has_a_finite_rating() {
    let folder = Folder::new();
    folder.write("g.pgn", &pgn(&[("a", "b", "1-0", 4)]));
    let text = folder.run("results g.pgn").stdout;
    assert!(text.contains("100.0%  +190.8 +/- "), "{text}");
}

#[test]
fn the_forfeits_of_cutegames_are_counted() {
    let results = Folder::new().json(&format!("results '{}'", report("harness-forfeit.pgn")));
    assert_eq!([&results["engines"][0]["forfeits"], &results["engines"][1]["forfeits"]], [0, 1]);
    assert_eq!([&results["terminations"]["time forfeit"], &results["terminations"]["normal"]], [1, 1]);

    let folder = Folder::new();
    let forfeits = |reason| {
        folder.write("g.pgn", &format!("[Adjudicated \"{reason}\"]\n{}", pgn(&[("a", "b", "1-0", 1)])));
        folder.json("results g.pgn")["engines"][1]["forfeits"].clone()
    };
    assert_eq!(["Crashed", "Illegal move", "Resigned", "Maximum game length"].map(forfeits), [1, 1, 0, 0]);
}

#[test]
fn a_result_that_the_turns_contradict_gives_way_to_them() {
    let run = Folder::new().run(&format!("results '{}' --json", report("result-contradicts.pgn")));
    assert!(run.stderr.contains("game 1: it is recorded as 1-0, but its turns lead to 0-1"), "{}", run.stderr);
    assert_eq!(run.json()["colors"]["black_wins"], 1);
}

#[test]
fn a_reviewed_game_is_still_the_same_game() {
    let folder = Folder::new();
    let played = folder.json(&format!("{QUICK} --games 12 --pgn played.pgn"));
    folder.run("review played.pgn --depth 2 --hash 1 --pgn reviewed.pgn");
    assert!(folder.read("reviewed.pgn").contains("Better: "));
    folder.write("reviewed.pgn", &folder.read("reviewed.pgn").replace("{book}", "{book and a remark}"));
    let both = folder.json("results reviewed.pgn played.pgn");
    assert_eq!((&both["games"], &both["turn_count"]), (&played["games"], &played["turn_count"]));
}

#[test]
fn every_game_of_another_runner_counts_in_the_elo() {
    let folder = Folder::new();
    folder.write("same-colours.pgn", &pgn(&[("a", "b", "1-0", 3), ("a", "b", "0-1", 1)]));
    folder.write("runs.pgn", &pgn(&[("a", "b", "1-0", 3), ("b", "a", "0-1", 3), ("b", "a", "1-0", 2)]));
    for (file, pairs) in [
        (report("round-per-game.pgn"), [0, 0, 1, 0, 1]),
        ("same-colours.pgn".into(), [0; 5]),
        ("runs.pgn".into(), [0, 0, 0, 0, 3]),
    ] {
        let first = &folder.json(&format!("results '{file}'"))["engines"][0];
        assert_eq!((first["elo"].as_f64().unwrap().round(), &first["pentanomial"]), (191.0, &json!(pairs)), "{file}");
        assert!(first["elo_low"].as_f64() < Some(0.0) && first["los"].as_f64().unwrap() < 0.95, "{first}");
    }
    assert!(folder.run("results runs.pgn --sprt").stderr.contains("leaves out 2 that have no partner"));
}

#[test]
fn the_job_gives_what_the_command_prints() {
    let file = report("round-per-game.pgn");
    let request =
        Request::new("results", json!({ "files": [file], "sprt": { "elo1": 9.0, "model": "logistic" } })).unwrap();
    let game = History::new(Variant::Neutron.start());
    let result = request.run(&mut Engine::new().unwrap(), &game, &Control::default(), &mut |_| {}).unwrap();
    assert_eq!(
        format!("{result}\n"),
        Folder::new().run(&format!("results '{file}' --json --sprt elo1=9 model=logistic")).stdout
    );
}

/// The games of a match, with only the tags that another runner would write.
fn as_from_another_runner(pgn: &str) -> String {
    let is_kept = |line: &&str| {
        !line.starts_with('[') || ["[White ", "[Black ", "[Result ", "[FEN "].iter().any(|tag| line.starts_with(tag))
    };
    pgn.lines().filter(is_kept).map(|line| line.replace("{book}", "") + "\n").collect()
}

#[test]
fn copies_of_another_runners_games_add_no_evidence() {
    let folder = Folder::new();
    folder.json(&format!("{QUICK} --engine name=a depth=2 --engine name=b --games 16 --pgn g.pgn"));
    let paired = as_from_another_runner(&folder.read("g.pgn"));
    let is_white = |game: &&str| game.starts_with("b\"");
    let unpaired = String::from_iter(paired.split("[White \"").filter(is_white).map(|game| format!("[White \"{game}")));
    for games in [paired, unpaired] {
        let [once, often] = [1, 50].map(|times| {
            folder.write("copies.pgn", &games.repeat(times));
            folder.run("results copies.pgn --sprt --json").json()
        });
        for figure in ["/engines/0/los", "/engines/0/nelo_error", "/sprt/llr"] {
            let [once, often] = [&once, &often].map(|results| results.pointer(figure).unwrap().as_f64().unwrap());
            assert!((once - often).abs() <= 0.01 * once.abs(), "{figure}: {once} and {often}");
        }
    }
}

#[test]
fn a_game_whose_result_fits_only_another_variant_is_not_counted_the_other_way_round() {
    let folder = Folder::new();
    let game = "[White \"a\"]\n[Black \"b\"]\n[FEN \"p4/5/2*2/5/P4 w n 1\"]\n\n1. c3c5 1-0\n";
    folder.write("g.pgn", game);
    folder.refuses("results g.pgn", 1, "give --variant coneutron");
    assert_eq!(folder.json("results g.pgn --variant coneutron")["colors"]["white_wins"], 1);
    folder.write("g.pgn", &format!("[Variant \"neutron\"]\n{game}"));
    assert_eq!(folder.json("results g.pgn")["colors"]["black_wins"], 1);
}
