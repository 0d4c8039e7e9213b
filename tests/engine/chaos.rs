//! Random commands at random moments.

use std::thread;
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::fuzz;
use crate::process::{Process, command};

/// Sent as they are, since a mutant could claim the whole machine or hold back the input.
const DELICATE: [&str; 6] = [
    "setoption name Threads value 1",
    "setoption name Threads value 2",
    "setoption name Threads value 5",
    "setoption name Hash value 1",
    "setoption name Hash value 3",
    "stop\nwait",
];

const COMMANDS: &str = "go|go infinite|go depth 3|go depth 40|go nodes 3000|go movetime 5|go mate 5|go mate 99|\
    go ponder p1time 90 p2time 90|go wtime 50 btime 50 winc 1 binc 1 movestogo 1|go searchmoves b1b4 depth 9|go perft 2|\
    stop|stop|stop|ponderhit|isready|uginewgame|ugi|uci|d|eval|query moves|query result|position startpos|\
    position startpos moves b1b4 c3d4,d5a2|position startpos moves d3d4|position fen p4/5/5/5/P1*2 b n 7|\
    position fen pp3/1pPp1/3*p/3P1/1P1PP b n 250|position fen k6r/8/8/8/8/8/8/8 w - - 99 1|\
    setoption name MultiPV value 3|setoption name Skill Level value 5|setoption name Skill Level value 20|\
    setoption name Move Limit value 2|setoption name Ponder value true|setoption name Clear Hash";

#[test]
fn fuzz_sessions_get_one_answer_for_each_question() {
    let variants = neutron::Variant::ALL.iter().map(|variant| format!("setoption name Variant value {variant}"));
    let commands: Vec<String> = COMMANDS.split('|').map(String::from).chain(variants).collect();
    fuzz::repeat(20, |rng| {
        let mut engine = Process::start(command(&["--threads", "3", "--hash", "2"]));
        let mut sent = Vec::new();
        for _ in 0..rng.random_range(1..80) {
            let mut line = match rng.random_range(0..10) {
                0 => DELICATE.choose(rng).unwrap().as_bytes().to_vec(),
                1 | 2 => fuzz::mutant(rng, &commands),
                _ => commands.choose(rng).unwrap().as_bytes().to_vec(),
            };
            line.push(b'\n');
            engine.send(&line);
            sent.append(&mut line);
            thread::sleep(Duration::from_micros(*[0, 0, 100, 1000, 10_000].choose(rng).unwrap()));
        }
        engine.send(["stop\n", "stop\nquit\n"].choose(rng).unwrap());

        let (ended, sent) = (engine.finish(), String::from_utf8_lossy(&sent).to_lowercase());
        let asked = |words: &[&str]| {
            let lines = sent.lines().map(|line| line.trim_start_matches('\u{feff}').split_whitespace());
            lines.filter(|line| line.clone().take(words.len()).eq(words.iter().copied())).count()
        };
        let expected = [asked(&["go"]) - asked(&["go", "perft"]), asked(&["isready"]), asked(&["query"])];
        let answers = ["bestmove", "readyok", "response"].map(|word| ended.starting(word).len());
        assert_eq!((answers, ended.status, ended.errors.as_str()), (expected, Some(0), ""), "after\n{sent}");
    });
}
