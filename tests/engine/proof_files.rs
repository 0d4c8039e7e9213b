//! Proofs and checkpoints from outside are not believed, and the solver's work is not lost.

use std::fs;
use std::path::Path;

use neutron::solve::proof::{Loaded, Proof};
use neutron::solve::trusted::TrustedFiles;

use crate::process::{Ended, Process, command, run, talk};
use crate::solving::{DEEP_WIN, solve, text};

/// It says that White wins within two turns after `b1b6` in Neutron 45, and gives no reason.
const FORGED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/forged.proof");

fn assert_refused(args: &[&str], cause: &str) {
    let ended = run(args, "");
    assert!(ended.status == Some(1) && ended.errors.contains(cause) && ended.lines.is_empty(), "{ended:?}");
}

#[test]
fn a_forged_proof_is_refused_and_an_abridged_one_only_guides() {
    let solving = ["solve", "--variant", "neutron45", "--time", "0.05"];
    for flag in ["--using", "--proof-file"] {
        assert_refused(&[&solving[..], &[flag, FORGED]].concat(), "does not hold");
    }

    let dir = tempfile::tempdir().unwrap();
    let abridged = dir.path().join("abridged.proof");
    fs::write(&abridged, Proof { abridged: true, ..Proof::read(FORGED.as_ref()).unwrap() }.to_bytes()).unwrap();
    for flag in ["--using", "--proof-file"] {
        assert!(solve(&[&solving[1..], &[flag, text(&abridged)]].concat())["winner"].is_null());
    }
    for file in [FORGED, text(&abridged)] {
        let setup = format!("setoption name Variant value neutron45\nsetoption name Proof File value {file}\n");
        let ended = talk(setup + "go depth 2\nposition startpos moves b1b6\ngo depth 2\n");
        assert!(ended.starting("info depth").iter().all(|line| line.contains("score cp")), "{ended:?}");
        assert_eq!(ended.starting("bestmove").len(), 2);
    }
}

#[test]
fn a_proof_is_checked_once_for_its_content_and_its_abridgement_expands_again() {
    let dir = tempfile::tempdir().unwrap();
    let [whole, abridged, again, folder] = ["whole", "abridged", "again", "trusted"].map(|name| dir.path().join(name));
    let deep = ["--variant", "neutron7", "--fen", DEEP_WIN];
    let answer = solve(&[&deep[..], &["--proof", text(&whole)]].concat());
    assert_eq!(run(&["proof", "abridge", text(&whole), text(&abridged), "--expansions", "20"], "").status, Some(0));
    let expanded = solve(&[&deep[..], &["--using", text(&abridged), "--proof", text(&again)]].concat());
    assert!(expanded["winner"] == "black" && expanded["turns"].as_u64() <= answer["turns"].as_u64(), "{expanded}");
    assert_refused(&["proof", "abridge", text(&whole), text(&again)], "is a whole proof");

    let setup =
        format!("setoption name Variant value neutron7\nsetoption name Proof File value {}", abridged.display());
    let played = talk(format!("{setup}\nposition fen {DEEP_WIN}\ngo depth 1\n"));
    assert!(played.starting("bestmove")[0].contains(answer["bestmove"].as_str().unwrap()), "{played:?}");
    assert!(played.last_info().contains("score cp"), "{played:?}");

    let trusted = TrustedFiles::in_folder(Some(folder.clone()));
    let Ok(Loaded::Checked(mut proof)) = Proof::load(&whole, &trusted) else { panic!("the proof holds") };
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    proof.claims.truncate(proof.claims.len() * 9 / 10);
    fs::write(&whole, proof.to_bytes()).unwrap();
    assert!(Proof::load(&whole, &trusted).unwrap_err().to_string().contains("does not hold"));
}

#[test]
fn the_wins_in_a_checkpoint_from_outside_are_proved_again() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("work");
    let solving = ["--variant", "neutron45", "--time", "0.05", "--checkpoint", text(&path)];
    solve(&solving);
    // Every entry is made to say that its position is won within three turns.
    let mut bytes = fs::read(&path).unwrap();
    let header: usize = bytes.split_inclusive(|&byte| byte == b'\n').take(3).map(<[u8]>::len).sum();
    let (body, sum) = bytes.split_last_chunk_mut().unwrap();
    body[header + 24..].chunks_mut(16).for_each(|entry| entry[14] = 4);
    *sum = crc32fast::hash(body).to_le_bytes();
    fs::write(&path, bytes).unwrap();
    for _ in 0..2 {
        assert!(solve(&solving)["winner"].is_null());
    }
}

#[test]
fn a_proof_replaces_only_one_of_the_same_position_and_a_bad_path_is_found_first() {
    let dir = tempfile::tempdir().unwrap();
    let [start, other] = ["start", "other"].map(|name| dir.path().join(name));
    (0..2).for_each(|_| _ = solve(&["--proof", text(&start)]));
    solve(&["--moves", "a1b2", "--proof", text(&other)]);
    let before = fs::read(&start).unwrap();
    assert_refused(&["solve", "--moves", "a1b2", "--proof", text(&start)], "another position");
    assert_refused(&["proof", "abridge", text(&other), text(&start)], "another position");
    assert_eq!(fs::read(&start).unwrap(), before);
    assert_refused(&["solve", "--variant", "neutron45", "--proof", text(&start.join("below"))], "cannot write");
}

#[cfg(target_os = "linux")]
#[test]
fn the_proof_is_written_even_if_the_answer_cannot_be() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("start.proof");
    let mut solving = command(&["solve", "--proof", text(&path)]);
    assert_eq!(solving.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap().status.code(), Some(1));
    Proof::read(&path).unwrap().check().unwrap();
}

fn solve_with_data_in(dir: &Path, args: &[&str]) -> Ended {
    let mut solving = command(&[&["solve", "--variant", "neutron45", "--threads", "1", "--json"], args].concat());
    solving.env("XDG_DATA_HOME", dir).env("HOME", dir);
    Process::start(solving).finish()
}

#[cfg(unix)]
#[test]
fn work_is_kept_by_default_once_a_checkpoint_is_due_and_a_closed_terminal_writes_one() {
    use std::io::{BufRead, BufReader};

    let dir = tempfile::tempdir().unwrap();
    assert_eq!(solve_with_data_in(dir.path(), &["--time", "0.01"]).errors, "");
    let first = solve_with_data_in(dir.path(), &["--time", "0.01", "--checkpoint-interval", "0"]);
    assert!(first.errors.starts_with("Keeping the work in"), "{first:?}");
    assert_eq!(solve_with_data_in(dir.path(), &["--time", "0", "--no-checkpoint"]).errors, "");

    let nodes = || solve_with_data_in(dir.path(), &["--time", "0"]).json()[0]["nodes"].as_u64().unwrap();
    let before = nodes();
    assert!(Some(before) > first.json()[0]["nodes"].as_u64());
    let mut solving = command(&["solve", "--variant", "neutron45", "--threads", "1", "--json"]);
    let mut child = solving.env("XDG_DATA_HOME", dir.path()).env("HOME", dir.path()).spawn().unwrap();
    let mut errors = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(errors.next().unwrap().unwrap().starts_with("Resuming after"));
    // SIGTERM is for a test that itself runs under nohup.
    let kill = format!("kill -HUP {0}; kill -TERM {0}", child.id());
    std::process::Command::new("sh").args(["-c", &kill]).output().unwrap();
    let ended = child.wait_with_output().unwrap();
    let last: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert!(ended.status.code() == Some(130) && Some(nodes()) > last["nodes"].as_u64(), "{ended:?}");
}

#[cfg(unix)]
#[test]
fn a_proof_does_not_cost_the_checkpoint_of_another_question() {
    for other in [&["--every-turn"][..], &["--move-limit", "30"]] {
        let dir = tempfile::tempdir().unwrap();
        let solve = |args: &[&str]| solve_with_data_in(dir.path(), &[&["--moves", "b1b6 d4b2,a6a3"], args].concat());
        solve(&[other, &["--time", "0", "--checkpoint-interval", "0"]].concat());
        assert_eq!(solve(&["--proof", text(&dir.path().join("won.proof"))]).json()[0]["winner"], "white");
        let resumed = solve(&[other, &["--time", "0"]].concat());
        assert!(resumed.errors.starts_with("Resuming after"), "{resumed:?}");
    }
}

#[test]
fn a_limit_on_expansions_is_for_each_run() {
    let dir = tempfile::tempdir().unwrap();
    let request = serde_json::json!({"nodes": 3000, "checkpoint": dir.path().join("work")});
    let nodes = || {
        let ended = talk(format!("setoption name UCI_Variant value neutron45\njob solve {request}\n"));
        let result = ended.starting("response ")[0].strip_prefix("response ").unwrap();
        serde_json::from_str::<serde_json::Value>(result).unwrap()["nodes"].as_u64().unwrap()
    };
    let first = nodes();
    assert!(nodes() >= first + 3000);
}

#[cfg(unix)]
#[test]
fn a_game_with_a_repetition_is_not_split() {
    let moves = "a1a6 d4f2,b7b2 f2f6,g1g6 f6f2,b2a2 f2f6,g6c2 f6f2,a2b2 f2f6,c2g6";
    let ended = run(&["solve", "--variant", "neutron7", "--moves", moves, "--time", "0", "--split", "4"], "");
    assert!(ended.status == Some(1) && ended.errors.contains("could not be merged"), "{ended:?}");
}

#[test]
fn an_interrupted_split_keeps_its_work_and_prints_no_parts() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("work");
    let solving = ["solve", "--variant", "neutron45", "--threads", "1", "--time", "0", "--checkpoint", text(&path)];
    let mut child = command(&[&solving[..], &["--split", "100000"]].concat()).spawn().unwrap();
    // The first checkpoint is written just before the split begins.
    while !path.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).output().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.code() == Some(130) && ended.stdout.is_empty(), "{ended:?}");
    assert!(run(&solving, "").errors.starts_with("Resuming after"));
}

#[test]
fn an_input_that_is_named_like_a_helper_file_is_not_destroyed() {
    let dir = tempfile::tempdir().unwrap();
    let checkpoint = dir.path().join("q");
    for (name, status) in [("q.lock", 0), ("q.partial", 0), ("q.neutron-lock", 2), ("q.neutron-partial", 2)] {
        let input = dir.path().join(name);
        fs::write(&input, "[mine]").unwrap();
        let files = ["--variant-path", text(&input), "--checkpoint", text(&checkpoint)];
        let ended = run(&[&["solve", "--variant", "mine", "--time", "0"], &files[..]].concat(), "");
        assert!(ended.status == Some(status) && fs::read(&input).unwrap() == b"[mine]", "{ended:?}");
    }
}

#[test]
fn each_kept_proof_claims_a_win_for_white_after_the_turns_that_the_manual_gives() {
    for (folder, variant, before) in [
        ("neutron7", neutron::Variant::Neutron7, ""),
        ("neutron45", neutron::Variant::Neutron45, "b1b6"),
        ("neutron45-parts", neutron::Variant::Neutron45, "b1b6 d4d5,f7f2 d5d3,d1e3"),
    ] {
        let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("solutions").join(folder)).unwrap();
        for path in files.map(|entry| entry.unwrap().path()) {
            let turns = before.split_whitespace().chain(path.file_stem().unwrap().to_str());
            let position =
                turns.fold(variant.start(), |position, turn| position.play(position.parse_move(turn).unwrap()));
            let proof = Proof::read(&path).unwrap();
            assert_eq!((proof.game.position(), proof.winner), (position, neutron::Color::White));
            assert!(proof.walk().all(|claim| claim.is_ok()), "{path:?}");
        }
    }
}

#[test]
fn each_reply_in_neutron_45_has_a_proof_or_is_listed_as_open() {
    let (root, start) = (Path::new(env!("CARGO_MANIFEST_DIR")), neutron::Variant::Neutron45.start());
    let page = fs::read_to_string(root.join("docs/solutions.md")).unwrap();
    let position = start.play(start.parse_move("b1b6").unwrap());
    let (mut won, mut unfiled) = (Vec::new(), position.legal_moves());
    for path in fs::read_dir(root.join("solutions/neutron45")).unwrap().map(|entry| entry.unwrap().path()) {
        let reply = position.parse_move(path.file_stem().unwrap().to_str().unwrap()).unwrap();
        let proof = Proof::read(&path).unwrap();
        won.extend(proof.walk().flatten().take(1).map(|(before, claim)| before.play(claim.turn)));
        unfiled.retain(|&other| other != reply);
    }
    let transposes =
        |next: neutron::Position| next.legal_moves().into_iter().any(|turn| won.contains(&next.play(turn)));
    let open: Vec<_> = unfiled.into_iter().filter(|&reply| !transposes(position.play(reply))).collect();
    let replies = position.legal_moves().len();
    assert!(page.contains(&format!("{} of Black's {replies} replies", replies - open.len())), "{open:?}");
    assert!(open.iter().all(|reply| page.contains(&format!("The open reply is `{reply}`"))), "{open:?}");
}

#[cfg(unix)]
#[test]
fn a_job_keeps_its_work_unless_it_is_short() {
    let dir = tempfile::tempdir().unwrap();
    let notes = |limit: &str| {
        let mut engine = command(&[]);
        engine.env("XDG_DATA_HOME", dir.path()).env("HOME", dir.path());
        let mut engine = Process::start(engine);
        engine.send("setoption name Variant value neutron45\nposition startpos moves b1b6 d4b2,a6a3\n");
        engine.send(format!("job solve {{{limit}\"checkpoint_interval\":0}}\n"));
        engine.until("response").concat()
    };
    assert!(!notes("\"movetime\":60000,").contains("Keeping the work"));
    assert!(notes("").contains("Keeping the work"));
}

#[test]
fn nothing_is_searched_for_a_player_whose_opponent_is_proved_to_win() {
    let dir = tempfile::tempdir().unwrap();
    let (file, deep) = (dir.path().join("black.proof"), ["--variant", "neutron7", "--fen", DEEP_WIN]);
    solve(&[&deep[..], &["--proof", text(&file)]].concat());
    let from_file = [&deep[..], &["--winner", "white", "--using", text(&file)]].concat();
    for args in [&from_file[..], &["--variant", "neutron7", "--winner", "black"]] {
        assert_eq!(solve(&[args, &["--time", "0"]].concat())["verdict"], "That player cannot win: the other does.");
    }
}
