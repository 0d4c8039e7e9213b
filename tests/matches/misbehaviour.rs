//! Engines that break the rules, played by `stub.sh`.

use std::process::Stdio;

use super::*;

const STUB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/matches/stub.sh");

pub fn stub(mode: &str) -> String {
    format!("--engine name=stub cmd=sh \"args='{STUB}' {mode} pids '{NEUTRON}'\"")
}

fn assert_no_survivors(folder: &Folder) {
    let pids = folder.read("pids").split_whitespace().collect::<Vec<_>>().join(",");
    assert!(!pids.is_empty());
    eventually("every stub and its child had ended", || {
        let states = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap().stdout;
        String::from_utf8_lossy(&states).split_whitespace().all(|state| state.starts_with('Z'))
    });
}

/// The stub loses with both colours, in a new process each time, and the file still reads.
fn assert_forfeits(mode: &str, limits: &str, termination: &str, reason: &str) {
    let folder = Folder::new();
    let run = folder.run(&format!("match --games 2 --pgn g.pgn --json {} {limits} --engine depth=1", stub(mode)));
    assert_eq!(run.code, Some(0), "{mode}: {}", run.stderr);
    let (summary, pgn) = (run.json(), folder.read("g.pgn"));
    assert_eq!(tags(&pgn, "Termination"), [termination; 2], "{mode}");
    assert_eq!(tags(&pgn, "Result"), ["0-1", "1-0"]);
    assert!(tags(&pgn, "Reason").iter().all(|found| found.contains(reason)), "{pgn}");
    assert_eq!(summary["terminations"][termination], 2);
    assert_eq!([&summary["engines"][0]["forfeits"], &summary["engines"][1]["forfeits"]], [2, 0]);
    assert!(run.stderr.contains(&format!("stub loses game 1.2 by {termination}: ")), "{}", run.stderr);
    assert_eq!(run.stderr.contains("must flush"), termination == "silence", "{}", run.stderr);
    assert_eq!(folder.read("pids").lines().count(), 3, "one inspection and two games");
    assert_eq!(folder.json("results g.pgn"), summary);
    assert_no_survivors(&folder);
}

#[test]
fn an_illegal_move_loses() {
    assert_forfeits("illegal", "depth=1", "illegal move", r#"bestmove a1a1}\""#);
    assert_forfeits("none", "depth=1", "illegal move", "'(none)' is not a move");
    assert_forfeits("binary", "depth=1", "illegal move", "bestmove ?");
}

#[test]
fn a_crash_loses() {
    assert_forfeits("crash", "depth=1", "crash", r#"exit status: 7; it last wrote \"out of cheese"#);
    assert_forfeits("signal", "depth=1", "crash", "SIGKILL");
    assert_forfeits("closed", "depth=1", "crash", "closed its output");
}

#[test]
fn silence_on_the_clock_loses() {
    assert_forfeits("silent", "tc=0.01", "silence", "out of time");
}

#[test]
fn silence_without_a_clock_loses() {
    assert_forfeits("silent", "depth=1 --timeout 3", "silence", "no answer to go within 3s");
}

#[test]
fn silence_before_the_game_loses() {
    assert_forfeits("deaf", "--timeout 3", "silence", "no answer to isready");
}

#[test]
fn a_flood_loses() {
    for mode in ["flood", "flood-errors", "endless-line"] {
        assert_forfeits(mode, "depth=1", "flood", "too much output");
    }
}

#[test]
fn a_fallen_flag_loses() {
    assert_forfeits("late", "tc=0.02+0.01", "time forfeit", "with 0.030 s left");
    assert_forfeits("late", "movetime=10 timemargin=0", "time forfeit", "with 0.010 s left");
}

#[test]
fn an_engine_that_ends_between_games_is_only_restarted() {
    let run = Folder::new().run(&format!("{QUICK} --games 3 --json {}", stub("one-game")));
    assert_eq!(run.json()["terminations"]["normal"], 3);
    assert_eq!(run.stderr.matches("stub is restarted between games after crash").count(), 2, "{}", run.stderr);
}

#[test]
fn an_engine_that_speaks_only_uci_is_recognised() {
    let folder = Folder::new();
    let summary = folder.json(&format!("{QUICK} --variant bobail --games 2 --tc 600+1 --log log {}", stub("uci-only")));
    assert_eq!(summary["terminations"]["normal"], 2);
    for sent in ["setoption name UCI_Variant value bobail", "ucinewgame", "go wtime 601000 btime 601000 winc 1000"] {
        assert!(folder.read("log").lines().any(|line| line.contains(" stub[") && line.contains(sent)), "{sent}");
    }
}

#[test]
fn an_engine_that_speaks_both_protocols_is_set_up_in_ugi_alone() {
    let folder = Folder::new();
    folder.json(&format!("{QUICK} --games 1 --log log {}", stub("slow-start")));
    let log = folder.read("log");
    let processes = |sent: fn(&str) -> bool| -> Vec<_> {
        log.lines().filter(|line| sent(line)).filter_map(|line| line.split(' ').nth(1)).collect()
    };
    let set_up = processes(|line| line.contains("< setoption name Hash"));
    assert_eq!(set_up.len(), 4, "two inspections and two players");
    assert!(processes(|line| line.ends_with("< uci")).iter().all(|process| !set_up.contains(process)), "{log}");
}

#[test]
fn an_unfit_engine_is_reported_before_the_first_game() {
    let folder = Folder::new();
    folder.refuses(&format!("match {} --timeout 0.2", stub("mute")), 1, "engine stub: no answer to ugi or uci");
    folder.refuses(&format!("match {} option.Style=x", stub("fussy")), 1, "no such style");
    folder.refuses(&format!("match {} ponder", stub("illegal")), 1, "lists no Ponder option");
    folder.refuses("match --engine cmd=false", 1, "ended before the first game: exit status: 1");
    folder.refuses("match --engine cmd=yes", 1, "floods");
    assert_no_survivors(&folder);
}

#[test]
fn a_first_bot_that_does_not_start_gets_a_hint() {
    let folder = Folder::new();
    let scripts = r"echo '#!/bin/sh' >plain; printf '#!/bin/sh\r\n' >dos; chmod +x dos";
    assert_eq!(folder.shell(scripts).code, Some(0));
    for (engine, hint) in [
        ("'cmd=python3 bot.py'", "write cmd=python3 args=\"bot.py\""),
        ("cmd=./plain", "chmod +x ./plain"),
        ("cmd=plain", "write cmd=./plain"),
        ("cmd=./dos", "check its #! line"),
        ("cmd=sh dir=nowhere", "dir= names no folder"),
        ("cmd=sleep args=600 --timeout 0.1", "must flush its output"),
    ] {
        folder.refuses(&format!("match --engine {engine}"), 1, hint);
    }
}

#[test]
fn no_child_outlives_the_runner() {
    for name in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("match --tc 600 --log log {}", stub("silent")));
        let mut runner = command.stdout(Stdio::null()).spawn().unwrap();
        eventually("the stub was thinking", || folder.read("log").contains("< go "));
        signal(&runner, name);
        assert!(!runner.wait().unwrap().success());
        assert_no_survivors(&folder);
    }
}

#[test]
fn a_sigterm_that_reaches_an_engine_before_the_runner_forfeits_nobody() {
    let run = Folder::new().run(&format!("match --depth 1 --json {}", stub("job-ends")));
    assert_eq!((run.code, run.json()["games"].as_u64()), (Some(130), Some(0)), "{}", run.stderr);
}

#[test]
fn pausing_the_runner_forfeits_nobody() {
    let matches = ["tc=3", "--timeout 3"].map(|limit| {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{QUICK} --games 1 --maxmoves 1 --json {} {limit}", stub("held")));
        let runner = command.stdout(Stdio::piped()).spawn().unwrap();
        eventually("the stub was thinking", || !folder.read("thinking").is_empty());
        signal(&runner, "STOP");
        (folder, runner)
    });
    std::thread::sleep(std::time::Duration::from_millis(3500));
    for (folder, runner) in matches {
        signal(&runner, "CONT");
        folder.write("released", "");
        let summary = Run::from(runner.wait_with_output().unwrap()).json();
        assert_eq!(summary["terminations"]["adjudication"], 1, "{summary}");
    }
}
