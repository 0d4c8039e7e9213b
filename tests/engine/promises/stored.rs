//! Each stored format opens whole.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::released;
use crate::process::{Ended, Process, command};

/// A new folder with a copy of these files.
fn folder(release: &str, files: &[&str]) -> TempDir {
    let dir = tempdir().unwrap();
    files.iter().for_each(|file| _ = fs::copy(released(release, file), dir.path().join(file)).unwrap());
    dir
}

/// Runs a command line, which must succeed, in a folder. A plus stands for a space within a word.
fn run(dir: &TempDir, line: &str) -> Ended {
    let mut command = command(&[]);
    command.args(line.split(' ').map(|word| word.replace('+', " "))).current_dir(dir);
    let ended = Process::start(command).finish();
    assert_eq!(ended.status, Some(0), "{line}: {ended:?}");
    ended
}

fn text(dir: &TempDir, file: &str) -> String {
    fs::read_to_string(dir.path().join(file)).unwrap()
}

const TABLES: [(&str, &str); 4] = [
    ("first", "bobail"),
    ("second", "neutron-restricted"),
    ("second", "neutron-double-restricted"),
    ("third", "3x5-a6017fb7d371caaa"),
];

#[test]
fn tables_hold_the_right_values() {
    for (release, game) in TABLES {
        let dir = folder(release, &[&format!("{game}.table")]);
        assert!(run(&dir, "tables verify --all --path .").lines[0].ends_with("all values are right"), "{game}");
    }
}

#[test]
fn a_variants_table_is_found_by_its_rules() {
    let dir = folder("third", &["variants.toml", &format!("{}.table", TABLES[3].1)]);
    let verified = run(&dir, "tables verify --path . --variant-path variants.toml --variant tiny");
    assert!(verified.lines[0].contains(TABLES[3].1), "{verified:?}");
}

#[test]
fn a_tables_checkpoint_is_resumed() {
    let dir = folder("first", &["bobail.checkpoint"]);
    let built = run(&dir, "tables build --variant bobail --pawns 1 --path .");
    assert_eq!(built.starting("Resuming from the checkpoint").len(), 1, "{built:?}");
    let counts = |dir| {
        run(dir, "tables info --path .")
            .lines
            .into_iter()
            .skip_while(|line| !line.starts_with("Turns"))
            .collect::<Vec<_>>()
    };
    let whole = folder("first", &["bobail.table"]);
    assert!(counts(&dir).len() > 4 && counts(&dir) == counts(&whole));
}

#[test]
fn networks_score_their_training_data_as_they_did() {
    for (release, game) in [("first", "bobail"), ("second", "neutreeko"), ("third", "neutreeko")] {
        let [network, data, scores] = ["nnue", "data", "scores"].map(|extension| format!("{game}.{extension}"));
        let dir = folder(release, &[&network, &data, &scores]);
        assert_eq!(
            run(&dir, &format!("data score {network} {data}")).lines,
            Vec::from_iter(text(&dir, &scores).lines())
        );
        assert_eq!(
            run(&dir, &format!("analyse --variant {game} --depth 2 --no-tables --eval-file {network}")).errors,
            ""
        );
    }
}

#[test]
fn a_training_run_goes_on() {
    let dir = folder("third", &["run.json"]);
    for file in ["start.nnue", "best.nnue", "latest.nnue", "recent.data"] {
        let copy = dir.path().join(file);
        fs::copy(released("third", "neutreeko").with_extension(copy.extension().unwrap()), copy).unwrap();
    }
    let line = "train --variant neutreeko --from start.nnue --time 0.1 --threads 1 --work . --output new.nnue --json";
    assert!(run(&dir, line).json()[0]["positions"].as_u64() >= Some(129_458));
}

#[test]
fn a_match_is_resumed_from_its_book() {
    let dir = folder("first", &["match.pgn", "book.txt"]);
    let before = text(&dir, "match.pgn");
    let line = "match --variant bobail --games 8 --openings book.txt --engine name=deep depth=3 --engine name=shallow depth=1 \
                --each option.Use+Tables=false --pgn match.pgn --resume --json";
    assert_eq!(run(&dir, line).json()[0]["games"], 8);
    let added = text(&dir, "match.pgn").strip_prefix(&before).expect("the four games are kept").to_owned();
    assert_eq!(
        (added.matches("[Round \"3.").count(), added.matches("[Round \"4.").count(), added.matches("[Round ").count()),
        (2, 2, 4)
    );
    assert_eq!(run(&dir, "analyse book.txt --variant bobail --depth 1 --json").lines.len(), 4);
}

#[test]
fn an_annotated_game_keeps_its_turns_and_remarks() {
    let dir = folder("first", &["review.pgn"]);
    let review = run(&dir, "review review.pgn --depth 6 --json --pgn again.pgn");
    assert_eq!((review.json()[0]["turns"].as_array().unwrap().len(), review.errors.contains("warning")), (4, false));
    assert!(text(&dir, "again.pgn").contains("my idea"));
}

#[test]
fn a_proof_holds() {
    for release in ["second", "third"] {
        let proof = run(&folder(release, &["neutron.proof"]), "proof check neutron.proof --json").json().remove(0);
        assert_eq!(proof["winner"], "white");
    }
}

#[test]
fn the_solver_goes_on_from_its_checkpoint() {
    let dir = folder("second", &["neutron.checkpoint"]);
    let solved = run(&dir, "solve --threads 1 --hash 4 --checkpoint neutron.checkpoint --proof whole.proof --json");
    assert!(solved.errors.starts_with("Resuming") && solved.json()[0]["winner"] == "white", "{solved:?}");
}

#[test]
fn a_checkpoint_keeps_its_count_of_work() {
    let dir = folder("third", &["bobail.checkpoint"]);
    let line = "solve --variant bobail --no-tables --time 0 --threads 1 --hash 4 --checkpoint bobail.checkpoint --json";
    let solved = run(&dir, line);
    assert!(solved.errors.starts_with("Resuming") && solved.json()[0]["nodes"].as_u64() > Some(100), "{solved:?}");
}

#[test]
fn a_variants_file_and_its_games_and_puzzles_are_read() {
    let dir = folder("second", &["variants.toml", "defined.pgn", "puzzles.epd"]);
    assert_eq!(
        run(&dir, "perft 1 --variant-path variants.toml --variant small").lines.last().unwrap(),
        "Nodes searched: 7"
    );
    assert_eq!(run(&dir, "results defined.pgn --json").json()[0]["games"], 2);
    let answers = run(&dir, "analyse puzzles.epd --variant neutreeko --json").json();
    assert!(answers.len() == 2 && answers.iter().all(|answer| answer["solved"] == true), "{answers:?}");
}
