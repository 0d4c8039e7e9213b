//! `analyse`, `review`, `play` and `perft`.

use serde_json::json;

use crate::process::{Process, command, run};

const MIDDLE_GAME: &str = "p2Pp/p4/3*1/1PP2/1ppPP w n 10";

const TYPED: &str = "My game\r\n\r\n1. B1-B4 C3-D2, B5-A4\r\n2. D2-A2, D1-D4\r\n";

#[test]
fn perft_counts_below_each_turn() {
    let ended = run(&["perft", "2", "--moves", "b1b4"], "");
    assert_eq!(ended.lines.last().unwrap(), &format!("Nodes searched: {}", total_of(&ended.lines)));
    assert_eq!(run(&["perft", "3", "--variant", "bobail"], "").lines.last().unwrap(), "Nodes searched: 76912");
}

fn total_of(lines: &[String]) -> u64 {
    lines[..lines.len() - 1].iter().map(|line| line.split_once(": ").unwrap().1.parse::<u64>().unwrap()).sum()
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    for (args, status, cause) in [
        (&["perft", "1", "--fen", "5/5"][..], 1, "2 ranks"),
        (&["analyse", "--moves", "b1b4 b1b4"], 1, "--moves: move 1 for Black"),
        (&["analyse", "no-such-file"], 1, "cannot read no-such-file"),
        (&["analyse", "-"], 1, "no position"),
        (&["review", "-"], 1, "no game"),
        (&["analyse", "--variant", "chess"], 2, "neutralking-ko"),
        (&["--variant", "bobail", "analyse"], 2, "neutron analyse --variant"),
        (&["play", "--skill", "21"], 2, "--skill"),
    ] {
        let ended = run(args, "");
        assert!(ended.status == Some(status) && ended.errors.contains(cause) && ended.lines.is_empty(), "{ended:?}");
    }
}

#[test]
fn analyse_says_who_wins_in_words() {
    let ended = run(&["analyse", "--fen", "pp3/1pPp1/3*p/3P1/1P1PP b n 8", "--depth", "3"], "");
    assert!(ended.starting("  1. ")[0].contains("Black wins in 1 turn"), "{ended:?}");
    assert_eq!(ended.starting("3  . . . * p").len(), 1);
}

#[test]
fn analyse_keeps_the_order_of_a_file_and_goes_on_after_a_bad_line() {
    let input = format!("b1b4\n\nppppp/5/5/5/PPPPP w p 1\n{MIDDLE_GAME}\np4/5/5/5/P1*2 b n 3\n").repeat(10);
    let analyse = |threads| run(&["analyse", "-", "--json", "--depth", "4", "--threads", threads], &input);
    let ended = analyse("3");
    assert_eq!(ended.status, Some(1));
    assert!(ended.errors.starts_with("error: line 3: ") && ended.errors.lines().count() == 10, "{}", ended.errors);
    let objects = ended.json();
    assert_eq!(objects.iter().take(4).map(|object| object["input_line"].clone()).collect::<Vec<_>>(), [1, 4, 5, 6]);
    assert_eq!((&objects[1]["fen"], &objects[1]["bestmove"]), (&json!(MIDDLE_GAME), &objects[1]["pv"][0]));
    assert_eq!((&objects[2]["bestmove"], &objects[2]["score"]), (&json!(null), &json!({ "mate": 0 })));
    assert_eq!(ended.lines, analyse("1").lines);
}

#[test]
fn analyse_answers_a_pipe_line_by_line() {
    let mut analyse = Process::start(command(&["analyse", "-", "--json", "--depth", "2"]));
    analyse.send("b1b4\n");
    assert!(analyse.line().unwrap().contains("ppppp/1P3/2*2/5/P1PPP b n 1"));
}

#[test]
fn review_marks_the_turns_that_change_the_result_and_writes_them_to_pgn() {
    let row = include_str!("../data/games.tsv").lines().nth(1).unwrap();
    let pgn = tempfile::NamedTempFile::new().unwrap();
    let path = pgn.path().to_str().unwrap();
    let args = ["review", "-", "--variant", "neutron-full", "--depth", "5", "--json", "--pgn", path];
    let reviewed = run(&args, row.split('\t').nth(3).unwrap()).json();
    let turns = reviewed[0]["turns"].as_array().unwrap();
    assert_eq!((turns.len(), &turns[13]["score"]), (14, &json!({ "mate": 3 })));

    let marked: Vec<_> = turns.iter().filter(|turn| !turn["mistake"].is_null()).collect();
    assert!(marked.iter().all(|turn| turn["bestmove"] != turn["move"]));
    assert!(marked.iter().any(|turn| turn["side"] == "white" && turn["score"]["mate"].as_i64() < Some(0)));
    let annotated = std::fs::read_to_string(path).unwrap();
    assert_eq!(annotated.matches("Better:").count(), marked.len());
    assert_eq!(run(&["review", path, "--depth", "5", "--json"], "").json(), reviewed);
    assert!(run(&["review", path, "--pgn", path], "").errors.contains("are the same file"));
    assert!(run(&["review", "-", "--pgn", path], "").errors.contains("would be overwritten"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), annotated);

    // A second review replaces the remarks of the first.
    let second = tempfile::NamedTempFile::new().unwrap();
    run(&["review", path, "--depth", "5", "--pgn", second.path().to_str().unwrap()], "");
    assert_eq!(std::fs::read_to_string(second).unwrap(), annotated);
}

#[test]
fn review_reads_a_typed_game_and_names_an_illegal_move() {
    let ended = run(&["review", "-", "--depth", "2"], TYPED);
    assert_eq!((ended.status, ended.lines[0].as_str()), (Some(0), "Game 1: My game, neutron"));
    assert!(ended.starting("1...")[0].contains("c3d2,b5a4"));
    let ended = run(&["review", "-", "--depth", "2"], TYPED.replace("D1-D4", "D1-D3"));
    assert!(ended.status == Some(1) && ended.errors.contains("move 2 for White") && ended.errors.contains("d2a2,d1d4"));
}

#[test]
fn play_takes_half_turns_hints_and_undo_to_the_end_of_a_game() {
    let args = ["play", "--color", "black", "--depth", "2", "--fen", "p4/5/2*2/5/P4 b n 1"];
    let text = run(&args, "undo\nc3d3\nC3-E3\nmoves\na5a2\nundo\nhint\nC3-C5\na1a2\npgn\n").lines.join("\n");
    let expected = [
        "no turn of yours",
        "not a legal move",
        "and now a piece",
        "> c3e3,a5a2 c3e3,a5e1 c3e3,a5e5\n",
        "The engine plays 2.",
        "Black wins in 1 turn",
        "Black wins: neutron on a home rank",
        "The game is over",
        "c3c5 0-1",
    ];
    assert!(
        expected.iter().try_fold(&text[..], |rest, part| rest.split_once(part).map(|split| split.1)).is_some(),
        "{text}"
    );
    assert!(text.contains("3   .  .  *  .  .\n2   .  .  .  .  .\n1   P  .  .  .  .\n    a  b  c  d  e\n"), "{text}");
}

#[test]
fn play_tells_a_bishop_from_the_pawn_on_file_b() {
    let args = ["play", "--variant", "neutralking", "--depth", "1", "--fen", "7r/8/8/8/2p1K3/1P6/8/5B2 w - - 0 1"];
    for (typed, played) in [("Bxc4", "1. f1c4"), ("bxc4", "1. b3c4")] {
        let text = run(&args, format!("{typed}\npgn\n")).lines.join("\n");
        assert!(text.contains(played), "{text}");
    }
}

#[test]
fn play_uses_colour_unless_told_not_to() {
    let coloured = |variables: &[&str]| {
        let mut play = command(&["play"]);
        play.envs(variables.iter().map(|name| (name, "1")));
        Process::start(play).finish().lines.concat().contains('\x1b')
    };
    assert!(coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn review_takes_the_result_from_the_rules() {
    let ended = run(&["review", "-", "--depth", "1", "--json"], "p4/5/2*2/5/P4 w n 1\nc3c1 0-1");
    assert_eq!(ended.json()[0]["result"], "1-0");
    assert!(ended.errors.contains("recorded as 0-1"), "{}", ended.errors);
}

#[test]
fn a_file_in_utf_16_reads_like_any_other() {
    let wide: Vec<u8> = format!("\u{feff}{TYPED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let args = ["review", "-", "--depth", "1"];
    assert_eq!(run(&args, wide).lines, run(&args, TYPED).lines);
}

#[test]
fn completions_know_the_commands_and_the_variants() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell], "").lines.concat();
        assert!(script.contains("analyse") && script.contains("neutralking-ko"), "{shell}");
    }
}

#[test]
fn a_closed_output_does_not_cut_a_file_short() {
    let dir = tempfile::tempdir().unwrap();
    let [games, pgn, table] = ["games.txt", "out.pgn", "neutron.table"].map(|name| dir.path().join(name));
    std::fs::write(&games, TYPED.repeat(5)).unwrap();
    let [games, out, folder] = [&games, &pgn, dir.path()].map(|path| path.to_str().unwrap());
    for args in [["review", games, "--depth", "1", "--pgn", out], ["tables", "build", "--pawns", "1", "--path", folder]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(command(&args).stdout(writer).status().unwrap().code(), Some(0));
    }
    assert!(std::fs::read_to_string(&pgn).unwrap().matches("[Event ").count() == 5 && table.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_without_an_abort_and_keeps_what_was_finished() {
    let full = || std::fs::File::create("/dev/full").unwrap();
    for args in [&["results", "missing.pgn"][..], &["review", "Cargo.toml"], &["analyse", "Cargo.toml"]] {
        assert_eq!(command(args).stderr(full()).status().unwrap().code(), Some(1), "{args:?}");
    }
    let dir = tempfile::tempdir().unwrap();
    let [games, pgn] = ["games.txt", "out.pgn"].map(|name| dir.path().join(name));
    std::fs::write(&games, TYPED).unwrap();
    let mut review = command(&["review", "--depth", "1", games.to_str().unwrap(), "--pgn", pgn.to_str().unwrap()]);
    assert_eq!(review.stdout(full()).status().unwrap().code(), Some(1));
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 2);
    assert!(std::fs::read_to_string(pgn).unwrap().ends_with("*\n\n"), "the finished game is kept");
}

#[cfg(unix)]
#[test]
fn the_examples_of_the_manual_run() {
    let (dir, program) = (tempfile::tempdir().unwrap(), std::path::Path::new(env!("CARGO_BIN_EXE_neutron")));
    let path = format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let pages = [include_str!("../../docs/shell.md"), include_str!("../../protocol.md")];
    let blocks: Vec<&str> = pages.iter().flat_map(|page| page.split("```sh\n").skip(1)).collect();
    assert!(blocks.len() >= 5);
    for script in blocks.iter().map(|block| block.split("```").next().unwrap()) {
        let mut bash = crate::process::command_for("bash".as_ref());
        bash.args(["-e", "-o", "pipefail", "-c", script]).env("PATH", &path).current_dir(dir.path());
        let ended = bash.output().unwrap();
        assert!(ended.status.success(), "{script}{}", String::from_utf8_lossy(&ended.stderr));
    }
}

#[test]
fn play_keeps_each_game_as_it_goes() {
    let args = ["play", "--skill", "0", "--seed", "1", "--variant", "neutron7"];
    let ended = run(&args, "a1a6\nnew\nb1b6\nundo\nc1c6\n");
    let paths = ended.lines.iter().filter_map(|line| line.split_once("This game is kept in ")?.1.strip_suffix('.'));
    let turns = |path| {
        let text = std::fs::read(path).unwrap();
        let game = neutron::Record::read(&text[..], neutron::Variant::Neutron).next().unwrap().unwrap();
        format!("{} of {}", game.turns[0].mv, game.turns.len())
    };
    assert_eq!(Vec::from_iter(paths.map(turns)), ["a1a6 of 2", "c1c6 of 2"]);
}

#[test]
fn a_review_blames_nobody_for_an_opening_that_was_given() {
    let review = |game| run(&["review", "-", "--depth", "3", "--json"], game).json().remove(0);
    let [chosen, given] = ["1. c1c2 c3a3,c5c3 0-1", "1. c1c2 {book} c3a3,c5c3 0-1"].map(review);
    let blame = |review: &serde_json::Value| {
        serde_json::json!([
            review["turns"][0]["mark"],
            review["turning_point"],
            review["players"]["white"]["turn_count"]
        ])
    };
    assert_eq!([blame(&chosen), blame(&given)], [serde_json::json!(["??", 0, 1]), serde_json::json!([null, null, 0])]);
    assert_eq!(chosen["turns"][0]["score"], given["turns"][0]["score"]);
}
