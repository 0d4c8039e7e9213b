//! Promises of the protocol that no single dialogue shows.

use neutron::{History, Variant};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::process::{Ended, Process, after, command, talk};

/// The output without the figures that depend on time.
fn timeless(ended: &Ended) -> Vec<String> {
    let strip = |line: &String| {
        let words: Vec<&str> = line.split(' ').collect();
        let kept = (0..words.len()).filter(|&at| at == 0 || !["nps", "time"].contains(&words[at - 1]));
        kept.map(|at| words[at]).collect::<Vec<_>>().join(" ")
    };
    ended.lines.iter().map(strip).collect()
}

#[test]
fn a_search_repeats_after_a_new_game_or_a_change_of_variant() {
    for (variant, go) in [("neutron", "go depth 6"), ("neutralking", "go nodes 20000"), ("neutron45", "go mate 5")] {
        let search = format!("setoption name Variant value {variant}\n{go}\n");
        let once = timeless(&talk(&search));
        for between in ["uginewgame\n", "setoption name Clear Hash value true\n"] {
            assert_eq!(timeless(&talk(format!("{search}{between}{go}\n"))), [once.clone(), once.clone()].concat());
        }
        let after_another = timeless(&talk(format!("setoption name Variant value bobail\ngo depth 5\n{search}")));
        assert!(after_another.ends_with(&once));
    }
}

#[test]
fn the_bench_searches_every_game() {
    let mut lines = Process::start(command(&["bench", "--depth", "4"])).finish().lines;
    let total = lines.pop().unwrap();
    assert!(matches!(total.split(' ').collect::<Vec<_>>()[..], [_, "nodes", _, "nps"]));
    assert!(Variant::ALL.iter().all(|variant| lines.iter().any(|line| line.starts_with(&format!("{variant} ")))));
}

#[test]
fn whole_games_have_legal_lines_and_honest_draw_scores() {
    for &variant in Variant::ALL {
        let (mut engine, mut game) = (Process::engine(), History::new(variant.start()));
        engine.send(format!("uci\nsetoption name UCI_Variant value {variant}\nsetoption name Threads value 2\n"));
        engine.send("setoption name Move Limit value 30\n");
        game.set_move_limit(30);
        while game.outcome().is_none() && game.moves().len() < 80 {
            let moves: Vec<String> = game.moves().iter().map(ToString::to_string).collect();
            engine.send(format!("position startpos moves {}\ngo nodes 1500\n", moves.join(" ")));
            let lines = engine.until("bestmove");
            for info in lines.iter().filter(|line| line.starts_with("info depth")) {
                let mut line = game.clone();
                for text in after(info, "pv") {
                    assert_eq!(line.outcome(), None, "{info}");
                    line.push(line.position().parse_move(text).unwrap());
                }
                if after(info, "score")[..2] == ["cp", "0"] && after(info, "pv").len() == 1 {
                    assert_eq!(line.outcome().map(|outcome| outcome.winner), Some(None), "{info}");
                }
            }
            let best = after(lines.last().unwrap(), "bestmove");
            assert_eq!(best, after(&lines[lines.len() - 2], "pv")[..1]);
            game.push(game.position().parse_move(best[0]).unwrap());
        }
    }
}

#[test]
fn random_commands_get_exactly_one_move_for_each_go() {
    let commands = [
        "go infinite",
        "go depth 3",
        "go ponder movetime 5",
        "go mate 30",
        "go nodes 500",
        "go movetime 2",
        "go depth x",
        "stop",
        "stop",
        "ponderhit",
        "isready",
        "uginewgame",
        "position startpos",
        "position fen bad",
        "query moves",
        "setoption name Threads value 3",
        "setoption name Threads value 1",
        "setoption name MultiPV value 4",
        "setoption name Variant value neutralking",
        "setoption name Variant value neutron45",
        "setoption name Hash value 2",
        "setoption name Skill Level value 3",
        "setoption name Skill Level value 20",
        "uci",
        "d",
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut engine, mut sent) = (Process::engine(), Vec::new());
    for _ in 0..600 {
        sent.push(*commands.choose(&mut rng).unwrap());
        engine.send(format!("{}\n", sent.last().unwrap()));
        std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..2000)));
    }
    engine.send("quit\n");
    let ended = engine.finish();
    let count = |word: &str| sent.iter().filter(|command| command.starts_with(word)).count();
    assert_eq!((ended.starting("bestmove").len(), ended.starting("readyok").len()), (count("go"), count("isready")));
    assert_eq!((ended.status, ended.errors.as_str()), (Some(0), ""));
}

#[test]
fn quit_lets_a_perft_finish_and_stop_does_not() {
    assert_eq!(talk("go perft 5\nquit\n").lines.last().unwrap(), "Nodes searched: 116980284");
    assert!(talk("go perft 30\nstop\n").lines[0].starts_with("info string error: perft was stopped"));
}

#[test]
fn wait_lets_a_finite_search_end_before_quit() {
    assert!(talk("go depth 7\nwait\nquit\ngo depth 1\n").last_info().starts_with("info depth 7 "));
}

#[test]
fn the_traffic_is_logged_to_standard_error_on_request() {
    let mut logged = command(&["--variant", "bobail", "--threads", "2", "--hash", "8"]);
    logged.env("RUST_LOG", "debug");
    let mut engine = Process::start(logged);
    engine.send("ugi\n");
    let ended = engine.finish();
    assert!(ended.errors.contains("< ugi") && ended.errors.contains("> ugiok"));
    for default in ["Variant type combo default bobail", "Threads type spin default 2", "Hash type spin default 8"] {
        assert_eq!(ended.starting(&format!("option name {default}")).len(), 1);
    }
}

#[test]
fn unknown_words_are_reported_and_skipped() {
    for go in ["go depth 2 frobnicate", "go x y depth 2", "go searchmoves b1b4 oops depth 2 x", "joho go depth 2"] {
        let ended = talk(format!("{go}\n"));
        assert_eq!(ended.starting("info string error: ").len(), 1, "{ended:?}");
        assert!(ended.last_info().starts_with("info depth 2 ") && ended.starting("bestmove (").is_empty());
    }
    assert_eq!(talk("joho setoption name Variant value bobail\nquery variant\n").lines[1], "response bobail");
}

#[test]
fn a_long_iteration_reports_its_counters() {
    let mut engine = Process::engine();
    engine.send("setoption name Variant value neutron45\ngo mate 99\n");
    let pulse = engine.until("info nodes ").pop().unwrap();
    assert!(after(&pulse, "time")[0].parse::<u32>().unwrap() >= 1000 && pulse.contains(" nps "), "{pulse}");
}

#[test]
fn a_button_is_pressed_by_any_value_but_false() {
    let nodes = |value: &str| {
        let ended = talk(format!("go depth 6\nsetoption name Clear Hash{value}\ngo depth 6\n"));
        let [first, second] = ended.starting("info depth 6 ")[..] else { panic!("{ended:?}") };
        after(first, "nodes")[0] == after(second, "nodes")[0]
    };
    assert_eq!(["", " value true", " value false", " value 7"].map(nodes), [true, true, false, true]);
}

#[test]
fn a_seed_repeats_timed_choices_and_varies_the_others() {
    let moves = |seed: u32, go: &str| {
        let positions = ["a1a4", "b1b4", "c1c2", "d1d4"].map(|turn| format!("position startpos moves {turn}\n{go}\n"));
        let options = format!("setoption name Skill Level value 0\nsetoption name Seed value {seed}\n");
        talk(options + &positions.concat()).starting("bestmove").join(" ")
    };
    assert_eq!(moves(7, "go movetime 9000"), moves(7, "go movetime 9000"));
    assert_eq!(moves(0, "go depth 1"), moves(0, "go depth 1"));
    assert_ne!(moves(1, "go depth 1"), moves(2, "go depth 1"));
}

#[test]
fn a_job_keeps_off_the_protocols_input() {
    for job in ["results", "explore"] {
        let ended = talk(format!("job {job} {{\"files\":[\"-\"]}}\n"));
        assert!(
            ended.lines[0].contains("cannot read standard input") && ended.lines[1] == "response none",
            "{ended:?}"
        );
    }
}

#[test]
fn a_job_on_a_clock_keeps_back_the_move_overhead() {
    let setup = "setoption name Variant value neutron45\nsetoption name Move Overhead value 10000";
    let ended = talk(format!("{setup}\njob search {{\"clock\":10000}}\n"));
    assert!(ended.starting("response")[0].contains("\"depth\":1,"), "{ended:?}");
}

#[test]
fn the_listed_defaults_keep_the_game_of_the_command_line() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/variants.toml");
    let greeting = crate::process::run(&["--variant-path", file], "ugi\n");
    assert_eq!(
        greeting.starting("option name Variant Path"),
        [format!("option name Variant Path type string default {file}")]
    );
}
