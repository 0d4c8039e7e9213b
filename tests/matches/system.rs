//! Files, streams and limits that the system hands the program.

use super::*;

#[test]
fn one_file_cannot_have_two_uses() {
    let folder = Folder::new();
    folder.write("old", "b1b4\n");
    let links = folder.shell("mkdir sub && ln old hard && ln -s old soft && ln -s ../new sub/dangling && ln -s . here");
    assert_eq!(links.code, Some(0));
    for (arguments, cause) in [
        ("match --pgn new --log new", "--log new and --pgn new"),
        ("match --pgn new --log sub/../new", "--log sub/../new and --pgn new"),
        ("match --pgn here/new --log sub/dangling", "--log sub/dangling and --pgn here/new"),
        ("match --openings old --log hard", "--openings old and --log hard"),
        ("match --openings soft --pgn old --resume", "--openings soft and --pgn old"),
        ("match --openings - --log old <old", "standard input and --log old"),
        ("match --engine cmd=./old --log old", "the engine ./old and --log old"),
        ("match --pgn new --live new", "--live new and --pgn new"),
        ("match --log old >>old", "--log old and standard output"),
        ("results soft >>old", "the input soft and standard output"),
        ("results - <old >>old", "standard input and standard output"),
        ("match --pgn errors 2>errors; status=$?; cat errors >&2; exit $status", "--pgn errors and standard error"),
    ] {
        let run = folder.shell(&format!("neutron {arguments}"));
        assert!(run.stderr.contains(&format!("{cause} are the same file")), "{arguments}: {}", run.stderr);
        assert_eq!((run.code, folder.read("old").as_str()), (Some(2), "b1b4\n"), "{arguments}");
        assert!(!folder.0.path().join("new").exists(), "{arguments}");
    }
}

#[test]
fn devices_and_the_standard_streams_may_be_shared() {
    for outputs in ["--pgn /dev/null --log /dev/null >/dev/null", "--pgn /dev/stdout", "--pgn a --log b >c 2>&1"] {
        let run = Folder::new().shell(&format!("neutron {QUICK} --games 1 {outputs}"));
        assert_eq!(run.code, Some(0), "{outputs}: {}", run.stderr);
    }
}

#[test]
fn the_limit_on_open_files_is_raised_or_named() {
    let crowd = format!("neutron {QUICK} --games 8 --concurrency 8 --maxmoves 1 --json");
    let raised = Folder::new().shell(&format!("ulimit -S -n 20; {crowd}"));
    assert_eq!((raised.code, raised.stderr.as_str()), (Some(0), NOTE));
    let refused = Folder::new().shell(&format!("ulimit -n 40; {crowd}"));
    assert!(refused.stderr.contains("needs 80 open files and may have 40"), "{}", refused.stderr);
    let enough = Folder::new().shell(&format!("ulimit -n 80; {crowd}"));
    assert_eq!((enough.code, enough.stderr.as_str()), (Some(0), NOTE));
}

#[test]
fn more_threads_than_cores_get_a_warning_on_the_clock() {
    let threads = std::thread::available_parallelism().unwrap().get() + 1;
    for (limit, warned) in [("--tc 600", true), ("", false)] {
        let run = Folder::new().run(&format!("{QUICK} option.Threads={threads} --games 1 --maxmoves 1 {limit}"));
        assert_eq!(run.stderr.contains(&format!("will run {threads} threads")), warned, "{}", run.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn free_memory_is_held_to_the_limits_of_the_process() {
    for flag in ["-v", "-d"] {
        let run = Folder::new().shell(&format!("ulimit {flag} 1024000; neutron analyse --depth 1 --hash 2000"));
        let free = run.stderr.split_once("only ").and_then(|(_, rest)| rest.split_once(" MB")?.0.parse().ok());
        assert!(matches!(free, Some(1..1000_u32)), "{flag}: {}", run.stderr);
    }
}

#[test]
fn a_full_data_folder_does_not_end_a_match_that_names_no_file() {
    let run = Folder::new().shell(&format!("trap '' XFSZ; ulimit -f 1; neutron {QUICK} --games 6 --json"));
    assert_eq!(
        (run.json()["games"].as_u64(), run.stderr.matches("are not kept").count()),
        (Some(6), 1),
        "{}",
        run.stderr
    );
}
