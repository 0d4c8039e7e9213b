//! Random commands at random moments.

use std::thread;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::process::{Process, command};

/// Sent as they are, since a spoilt one could claim the whole machine or hold back the input.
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

/// A command, which is sometimes spoilt.
fn line() -> impl Strategy<Value = Vec<u8>> {
    let variants = neutron::Variant::ALL.iter().map(|variant| format!("setoption name Variant value {variant}"));
    let command =
        select(COMMANDS.split('|').map(String::from).chain(variants).collect::<Vec<_>>()).prop_map(String::into_bytes);
    let spoilt = (command.clone(), any::<Index>(), vec(any::<u8>(), 0..3)).prop_map(|(mut line, at, part)| {
        let at = at.index(line.len());
        line.splice(at..=at, part);
        line
    });
    prop_oneof![1 => select(&DELICATE[..]).prop_map(Vec::from), 2 => spoilt, 7 => command]
}

proptest! {
    #![proptest_config(Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_question_gets_one_answer(
        lines in vec((line(), select(&[0_u64, 0, 100, 1000, 10_000][..])), 1..80),
        farewell in select(&["stop\n", "stop\nquit\n"][..]),
    ) {
        let mut engine = Process::start(command(&["--threads", "3", "--hash", "2"]));
        let mut sent = Vec::new();
        for (mut line, pause) in lines {
            line.push(b'\n');
            engine.send(&line);
            sent.append(&mut line);
            thread::sleep(Duration::from_micros(pause));
        }
        engine.send(farewell);

        let (ended, sent) = (engine.finish(), String::from_utf8_lossy(&sent).to_lowercase());
        let asked = |words: &[&str]| {
            let lines = sent.lines().map(|line| line.trim_start_matches('\u{feff}').split_whitespace());
            lines.filter(|line| line.clone().take(words.len()).eq(words.iter().copied())).count()
        };
        let expected = [asked(&["go"]) - asked(&["go", "perft"]), asked(&["isready"]), asked(&["query"])];
        let answers = ["bestmove", "readyok", "response"].map(|word| ended.starting(word).len());
        assert_eq!((answers, ended.status, ended.errors.as_str()), (expected, Some(0), ""), "after\n{sent}");
    }
}
