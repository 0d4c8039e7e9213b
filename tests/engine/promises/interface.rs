//! Flags, options, commands and JSON fields, a line for each.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::released;
use crate::process::{Ended, Process, command_for};

/// Those that a program answers without an error are part of its interface.
const COMMANDS: &str = "isready|uginewgame|ucinewgame|position startpos moves b1b4|position fen ppppp/5/2*2/5/PPPPP w n 1|\
    go depth 1 nodes 99 mate 1 movetime 99 searchmoves b1b4|go p1time 99 p2time 99 p1inc 1 p2inc 1 movestogo 2|\
    go wtime 99 btime 99 winc 1 binc 1|go infinite|go ponder|go perft 1|ponderhit|stop|wait|d|eval|help|\
    setoption name Clear Hash value 1|query p1turn|query gameover|query result|query reason|query check|query variant|\
    query fen|query moves|query title|query rules|query goal|query definition|query read-turns|\
    define small = { neutron = 'steps' }|review depth 1|solve nodes 9|text \"b1b4\"";

/// Runs whose output has every field. Words in capitals stand for files, and a plus for a space.
const JSON_RUNS: [&str; 15] = [
    "analyse --depth 2 --multipv 2 --variant bobail --no-tables",
    "analyse --depth 5 --moves b1b4+c3d2,b5a4",
    "review REVIEW --depth 5",
    "review GAMES --depth 3 --no-tables",
    "match --games 2 --depth 1 --variant bobail --openings BOOK --sprt elo0=0 elo1=5",
    "results GAMES --sprt elo0=0 elo1=5",
    "variants bobail",
    "solve --variant neutron45 --time 0 --hash 1",
    "solve --moves b1b4+c3d2,b5a4 --hash 1",
    "solve --moves b1b4+c3d2,b5a4 --hash 1 --move-limit 2",
    "solve --moves b1b4 --every-turn --hash 1",
    "assess --variant neutron7 --no-tables --time 0 --games 2 --nodes 10 --hash 1",
    "explore GAMES --variant bobail",
    "proof check PROOF",
    "puzzles --count 1 --variant neutreeko --max-turns 5",
];

fn run(program: &Path, args: &[impl AsRef<OsStr>], input: &str) -> Ended {
    let mut command = command_for(program);
    command.args(args);
    let mut process = Process::start(command);
    process.send(input);
    process.finish()
}

fn flags(program: &Path, path: &[&str], found: &mut BTreeSet<String>) {
    let help = run(program, &[path, &["--help"]].concat(), "").lines;
    let name = [&[program.file_stem().unwrap().to_str().unwrap()], path].concat().join(" ");
    for line in help.iter().filter(|line| line.starts_with("  -") || line.starts_with("      --")) {
        let spellings =
            line.trim().split([' ', ',']).filter(|word| !word.is_empty()).take_while(|word| word.starts_with('-'));
        found.extend(spellings.map(|flag| format!("flag {name} {}", flag.split('[').next().unwrap())));
    }
    let commands = help.iter().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in commands.filter_map(|line| line[2..].split(' ').next()).filter(|word| !["", "help"].contains(word)) {
        flags(program, &[path, &[command]].concat(), found);
    }
}

fn fields(path: String, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(object) => object.iter().for_each(|(key, value)| fields(format!("{path}.{key}"), value, found)),
        Value::Array(items) => items.iter().for_each(|item| fields(format!("{path}[]"), item, found)),
        Value::Null => {}
        Value::Bool(_) => _ = found.insert(format!("{path}: boolean")),
        Value::Number(_) => _ = found.insert(format!("{path}: number")),
        Value::String(_) => _ = found.insert(format!("{path}: string")),
    }
    found.insert(path);
}

fn interface(neutron: &Path) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    flags(neutron, &[], &mut found);
    flags(&neutron.with_file_name(format!("neutron-board{}", std::env::consts::EXE_SUFFIX)), &[], &mut found);
    for option in run(neutron, &[""; 0], "ugi\nuci\n").starting("option") {
        let mut parts = option.split(" var ");
        let head = parts.next().unwrap();
        found.extend(parts.map(|choice| format!("{head} var {choice}")).chain([head.to_owned()]));
    }
    let is_known = |line: &&str| {
        let ended = run(neutron, &["--hash", "1"], &format!("{line}\n"));
        ended.status == Some(0) && ended.starting("info string error").is_empty()
    };
    found.extend(COMMANDS.split('|').filter(is_known).map(|line| format!("command {line}")));

    for line in JSON_RUNS {
        let argument = |word: &str| match word {
            "BOOK" => released("first", "book.txt"),
            "GAMES" => released("first", "match.pgn"),
            "REVIEW" => released("first", "review.pgn"),
            "PROOF" => released("second", "neutron.proof"),
            word => word.replace('+', " ").into(),
        };
        let args: Vec<_> = line.split(' ').chain(["--json"]).map(argument).collect();
        let name = line.split(' ').next().unwrap();
        run(neutron, &args, "").json().iter().for_each(|value| fields(format!("json {name} "), value, &mut found));
    }
    found
}

#[test]
fn nothing_that_was_released_is_gone() {
    let now = interface(env!("CARGO_BIN_EXE_neutron").as_ref());
    for release in fs::read_dir(released("", "")).unwrap() {
        let promised = fs::read_to_string(release.unwrap().path().join("interface.txt")).unwrap();
        let gone: Vec<_> = promised.lines().filter(|&line| !now.contains(line)).collect();
        assert!(promised.lines().count() > 300 && gone.is_empty(), "{gone:#?}");
    }
}

/// For a new release: `NEUTRON=PROGRAM INTERFACE=FILE cargo test --test engine record_an_interface -- --ignored`.
#[test]
#[ignore = "it writes a file"]
fn record_an_interface() {
    let [neutron, file] = ["NEUTRON", "INTERFACE"].map(|name| PathBuf::from(std::env::var_os(name).expect(name)));
    fs::write(file, interface(&neutron).into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
}
