//! `neutron tables` as a user runs it, on games with fewer pawns.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::tempdir;

const NEUTRON: &str = env!("CARGO_BIN_EXE_neutron");

fn tables(dir: &Path, args: &str) -> Output {
    Command::new(NEUTRON).arg("tables").args(args.split(' ')).arg("--path").arg(dir).output().unwrap()
}

/// What a command prints that succeeds, with nothing on standard error.
#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_fails(output: &Output, cause: &str) {
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
}

#[test]
fn a_table_is_built_described_and_verified() {
    let dir = tempdir().unwrap();
    let dir = &dir.path().join("new folder");
    assert_fails(&tables(dir, "info"), "`neutron tables build --variant neutron` makes it");
    let built = printed(tables(dir, "build --pawns 2 --variant CoNeutron --threads 3"));
    assert!(built.contains("of memory") && built.contains("neutron.table"), "{built}");

    let info = printed(tables(dir, "info")).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(info.contains("Positions 956,340 Won 889,648 Lost 65,707 Drawn 985 Longest win 15 turns"), "{info}");
    assert!(printed(tables(dir, "verify --samples 1000")).contains("1,000 sampled values are right"));
    assert_fails(&tables(dir, "verify --variant bobail"), "no bobail table");
    assert_fails(&tables(dir, "build --variant neutron7"), "far too many positions");
    assert_fails(&tables(dir, "build --variant neutron5x7"), "MB of memory, but only");
    assert_fails(&tables(dir, "build --variant neutralking"), "only games of the Neutron and Neutreeko families");
    assert_eq!(tables(dir, "build --pawns 6").status.code(), Some(2));
}

#[test]
fn the_file_does_not_depend_on_the_threads_or_the_processor() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("neutron.table");
    printed(tables(dir.path(), "build --pawns 2 --threads 4"));
    let first = fs::read(&path).unwrap();
    let mut again = Command::new(NEUTRON);
    again.args(["tables", "build", "--pawns", "2", "--threads", "1", "--force", "--path"]).arg(dir.path());
    assert!(printed(again.env("NEUTRON_PORTABLE", "1").output().unwrap()).contains("Wrote"));
    assert!(fs::read(&path).unwrap() == first);
}

#[test]
fn a_damaged_table_is_reported_beside_a_sound_one_and_built_again() {
    let dir = tempdir().unwrap();
    let (dir, path) = (dir.path(), dir.path().join("neutron.table"));
    printed(tables(dir, "build --pawns 1"));
    printed(tables(dir, "build --pawns 1 --variant bobail"));
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();

    let verified = tables(dir, "verify --all");
    assert_fails(&verified, "neutron.table: the table is damaged");
    assert!(String::from_utf8_lossy(&verified.stdout).contains("bobail.table: the checksums and all values are right"));
    assert!(printed(tables(dir, "build --pawns 1")).contains("Replacing"));
    assert_eq!(printed(tables(dir, "verify --all")).matches("all values are right").count(), 2);
}

#[test]
fn only_force_replaces_a_file_that_may_be_worth_keeping() {
    let dir = tempdir().unwrap();
    let (dir, path) = (dir.path(), dir.path().join("neutron.table"));
    fs::write(&path, "my notes").unwrap();
    assert_fails(&tables(dir, "build --pawns 2"), "not a table file; --force replaces it");
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
    assert!(printed(tables(dir, "build --pawns 2 --force")).contains("Wrote"));
    assert!(printed(tables(dir, "build --pawns 2")).contains("already built"));
    assert_fails(&tables(dir, "build --pawns 1"), "is for 2 pawns a side");
}

/// A limit on the size of files stops a build at a known point, in the middle of writing a checkpoint:
/// by a signal that kills it, or by a failed write when the signal is ignored.
#[cfg(unix)]
#[test]
fn a_build_that_is_killed_or_runs_out_of_disk_harms_nothing_and_resumes() {
    let dir = tempdir().unwrap();
    let [table, checkpoint, partial] =
        ["table", "checkpoint", "checkpoint.neutron-partial"].map(|x| dir.path().join(format!("neutron.{x}")));
    printed(tables(dir.path(), "build --pawns 2"));
    let whole = fs::read(&table).unwrap();

    for (trap, killed) in [(":", true), ("trap '' XFSZ", false)] {
        printed(tables(dir.path(), "build --pawns 1 --force"));
        let existing = fs::read(&table).unwrap();
        let script = format!("{trap}; ulimit -c 0; ulimit -f {}; exec \"$@\"", whole.len() * 9 / 10 / 512);
        let build = [NEUTRON, "tables", "build", "--pawns", "2", "--checkpoint-interval", "0", "--path"];
        let output = Command::new("sh").args(["-c", &script, "sh"]).args(build).arg(dir.path()).output().unwrap();
        if killed {
            assert_eq!(output.status.code(), None);
            assert!(fs::read(&partial).unwrap().starts_with(&[0; 8]), "the header is written last");
        } else {
            assert_fails(&output, "File too large");
            assert!(!partial.exists());
        }
        assert!(fs::read(&table).unwrap() == existing);

        assert_fails(&tables(dir.path(), "build --pawns 1"), "is for 2 pawns a side");
        assert!(printed(tables(dir.path(), "build --pawns 2")).contains("Resuming from the checkpoint"));
        assert!(fs::read(&table).unwrap() == whole && !checkpoint.exists() && !partial.exists());
    }
}

#[test]
fn a_variants_table_in_a_named_folder_is_used_without_a_warning() {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/released/third");
    let args = "analyse --variant-path variants.toml --variant tiny --table-path . --exact --depth 1".split(' ');
    assert!(printed(Command::new(NEUTRON).args(args).current_dir(released).output().unwrap()).contains("White"));
}
