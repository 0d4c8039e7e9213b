//! Faults that users of other engines have reported. Searches that would run for hours stand in for timings.

use std::io::{BufRead, BufReader, Write};

use neutron::Variant;

use crate::process::{Process, after, command, own_engine, talk};

const OPEN_GAME: &str = "setoption name Variant value neutron45\n";
const WON: &str = "position fen pp3/1pPp1/3*p/3P1/1P1PP b n 8\n";

#[test]
fn a_piped_search_runs_to_its_depth() {
    let ended = talk("go depth 8\n");
    assert!(ended.last_info().starts_with("info depth 8 "));
    assert!(ended.lines.last().unwrap().starts_with("bestmove "));
}

#[test]
fn searches_in_one_write_are_answered_in_order_and_in_full() {
    let ended = talk("position startpos\ngo depth 5\nposition startpos moves a1a4\ngo depth 4\n".repeat(3));
    let finals = ended.lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
    let seen: Vec<_> = finals.map(|pair| (after(&pair[0], "depth")[0], pair[1].contains(','))).collect();
    assert_eq!(seen, [("5", false), ("4", true)].repeat(3));
}

#[test]
fn the_end_of_input_ends_endless_searches_only() {
    for go in ["go infinite", "go", "go ponder movetime 10", "go infinite\nwait"] {
        let ended = talk(format!("{OPEN_GAME}{go}\ngo depth 3\n"));
        assert_eq!(ended.starting("bestmove").len(), 2, "{go}");
        assert!(ended.last_info().starts_with("info depth 3 "), "{go}");
    }
}

#[test]
fn an_infinite_search_holds_its_move_until_stop() {
    for before in [WON, "stop\n", "position fen p4/5/5/5/P1*2 b n\n"] {
        let mut engine = Process::engine();
        engine.send(format!("{before}go infinite\n"));
        engine.assert_still_searching();
        engine.send("stop\nstop\n");
        assert_eq!(engine.finish().starting("bestmove").len(), 1);
    }
}

#[test]
fn commands_during_a_search_take_effect_after_it_and_do_not_hold_up_stop() {
    for end in ["stop", "quit"] {
        let mut engine = Process::engine();
        engine.send(format!(
            "{OPEN_GAME}go depth 99\nsetoption name Variant value bobail\nposition startpos moves a1a4\n"
        ));
        engine.assert_still_searching();
        engine.send(format!("query fen\n{end}\n"));
        assert!(
            Variant::Neutron45
                .start()
                .parse_move(after(engine.until("bestmove").last().unwrap(), "bestmove")[0])
                .is_ok()
        );
        assert_eq!(engine.line().unwrap(), "response ppppp/P4/2*2/5/1PPPP b n 1");
    }
}

#[test]
fn the_smallest_limits_still_give_a_legal_move_and_a_score() {
    let limits = ["p1time -50 p2time -50", "movetime 0", "depth 0", "nodes 1", "nodes 0", "wtime 1 btime 1", "mate 0"];
    for (variant, limit) in Variant::ALL.iter().flat_map(|variant| limits.map(|limit| (variant, limit))) {
        let ended = talk(format!(
            "setoption name Use Tables value false\nsetoption name Variant value {variant}\ngo {limit}\n"
        ));
        assert!(ended.last_info().starts_with("info depth 1 ") && ended.last_info().contains(" score "), "{ended:?}");
        assert!(variant.start().parse_move(after(ended.starting("bestmove")[0], "bestmove")[0]).is_ok());
    }
}

#[test]
fn ponderhit_in_the_same_write_puts_the_search_on_the_clock() {
    let mut engine = Process::engine();
    engine.send(format!("{OPEN_GAME}go ponder p1time 200 p2time 200\nponderhit\n"));
    engine.until("bestmove");
    assert_eq!(engine.finish().lines, [""; 0]);
}

#[test]
fn a_pondering_search_outlasts_its_clock() {
    let mut engine = Process::engine();
    engine.send(format!("{OPEN_GAME}go ponder movetime 1\n"));
    engine.assert_still_searching();
    engine.send("ponderhit\n");
    engine.until("bestmove");
}

#[test]
fn one_search_move_is_played_when_the_move_time_is_up() {
    let ended = talk(format!("{OPEN_GAME}go searchmoves A2-A5 movetime 100\n"));
    assert_eq!(ended.starting("bestmove"), ["bestmove a2a5"]);
    assert!(after(ended.last_info(), "time")[0].parse::<u32>().unwrap() >= 90);
}

#[test]
fn multi_pv_above_the_number_of_moves_gives_each_once() {
    let ended = talk("setoption name MultiPV value 500\ngo depth 4\n");
    let mut firsts: Vec<&str> = ended.starting("info depth 4 ").iter().map(|line| after(line, "pv")[0]).collect();
    assert_eq!(firsts.len(), 13);
    firsts.sort_unstable();
    firsts.dedup();
    assert_eq!(firsts.len(), 13);
}

#[test]
fn a_hash_too_large_leaves_the_old_table_with_what_it_holds() {
    let ended = talk("go depth 6\nsetoption name Hash value 33000000\ngo depth 6\n");
    assert!(ended.starting("info string error: ")[0].contains("cannot allocate"));
    let nodes: Vec<u64> =
        ended.starting("info depth 6 ").iter().map(|line| after(line, "nodes")[0].parse().unwrap()).collect();
    assert!(nodes[1] < nodes[0], "from an empty table the count would be the same: {nodes:?}");
}

#[test]
fn untidy_input_is_read_as_meant_or_gets_one_error() {
    let ended =
        talk(b"\xef\xbb\xbfisready\r\n\r\n \t\nposition\tstartpos  moves\tB1-B4 \r\n\xff\xfe\x00\x1b\nquery p1turn");
    assert_eq!(ended.lines.len(), 3);
    assert_eq!([&ended.lines[0], &ended.lines[2]], ["readyok", "response false"]);
    assert!(ended.lines[1].starts_with("info string error: unknown command") && !ended.lines[1].contains('\x1b'));
}

#[test]
fn ten_thousand_moves_work_and_an_overlong_line_is_refused() {
    let shuffle = |count: usize| format!("position startpos moves{}\n", " h5g5 g5h5".repeat(count / 2));
    let queries = "query fen\ngo depth 2\n";
    let ended = talk(format!(
        "setoption name Variant value neutralking\n{}{queries}{}{queries}",
        shuffle(10_000),
        shuffle(900_000)
    ));
    assert!(ended.starting("response")[0].ends_with(" 10000 5001"));
    assert_ne!(ended.starting("bestmove")[0], "bestmove (none)");
    assert_eq!(ended.starting("info string error: ")[0], "info string error: the line is longer than 1 MiB");
    assert_eq!((ended.starting("response")[1], ended.starting("bestmove")[1]), ("response none", "bestmove (none)"));
}

#[test]
fn a_flood_behind_an_endless_search_is_refused_and_stop_still_works() {
    let ended = talk(format!("go infinite\n{}stop\n", format!("nonsense {}\n", "x".repeat(500_000)).repeat(20)));
    assert!(!ended.starting("info string error: line dropped").is_empty());
    assert_eq!(ended.starting("bestmove").len(), 1);
}

#[test]
fn a_closed_output_is_a_quiet_exit() {
    for (args, input) in [(&[][..], "setoption name Variant value neutron45\ngo infinite\n"), (&["bench"], "")] {
        let mut child = command(args).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn a_panic_in_the_observer_calls_off_the_other_threads() {
    use neutron::{Control, History, Limits, Variant};

    let search = std::thread::spawn(|| {
        let mut engine = own_engine();
        engine.set_threads(2).unwrap();
        engine.search_with(
            &History::new(Variant::NeutralKing.start()),
            &Limits::default(),
            &Control::default(),
            |_| panic!(),
        );
    });
    assert!(search.join().is_err());
}

#[test]
fn a_bad_query_is_answered_too() {
    let ended = talk("setoption name MoveOverhead value 5\nquery\nquery variant\n");
    assert_eq!(ended.lines[1..], ["response none", "response neutron"]);
}
