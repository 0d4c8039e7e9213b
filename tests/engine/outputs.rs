//! The code that writes every file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use neutron::system::output::{Journal, OutputError, OutputFile, OutputProblem, Replace, keep_apart};

fn names(dir: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(dir).unwrap().map(|file| file.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

fn problem<T>(result: Result<T, OutputError>) -> OutputProblem {
    result.err().expect("it is refused").problem
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all_and_its_neighbours_stay() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("out");
    for neighbour in ["out.lock", "out.partial"] {
        fs::write(dir.path().join(neighbour), "mine").unwrap();
    }
    fs::write(dir.path().join("out.neutron-partial"), "left by a kill").unwrap();
    let output = OutputFile::claim(&path, Replace::Nothing).unwrap();
    assert!(!path.exists());
    output.write(b"first").unwrap();
    let failed = output.write_with(|file| file.write_all(b"sec").and(Err::<(), _>(io::ErrorKind::StorageFull.into())));
    assert!(matches!(problem(failed), OutputProblem::Io(_)));
    drop(output);
    assert_eq!(names(dir.path()), ["out", "out.lock", "out.partial"]);
    let texts = names(dir.path()).into_iter().map(|name| fs::read_to_string(dir.path().join(name)).unwrap());
    assert!(texts.eq(["first", "mine", "mine"]));
}

#[test]
fn other_work_and_a_place_that_cannot_be_written_are_refused_at_once() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("out");
    fs::write(&path, "NOTES").unwrap();
    let format = |magic| Replace::Format { magic, name: "a proof" };
    for replace in [Replace::Nothing, format(b"PROOF"), Replace::Unless(&|_| Some("is old".into()))] {
        assert!(matches!(problem(OutputFile::claim(&path, replace)), OutputProblem::Occupied(_)));
    }
    assert!(matches!(problem(Journal::create(&path)), OutputProblem::Occupied(_)));
    OutputFile::claim(&path, format(b"NOTE")).unwrap();
    for place in ["", "no/folder", "new/", &"long".repeat(100)] {
        let claimed = OutputFile::claim(&dir.path().join(place), Replace::Anything);
        assert!(matches!(problem(claimed), OutputProblem::Io(_)), "{place}");
    }
    assert_eq!((names(dir.path()), fs::read(&path).unwrap()), (vec!["out".to_owned()], b"NOTES".to_vec()));
}

#[test]
fn one_run_at_a_time_has_an_output_and_the_next_goes_on_from_it() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("games");
    let journal = Journal::create(&path).unwrap();
    assert!(matches!(problem(Journal::resume(&path)), OutputProblem::Busy));
    assert!(matches!(problem(OutputFile::claim(&path, Replace::Anything)), OutputProblem::Busy));
    journal.append(b"one\ntw").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"one\ntw");
    drop(journal);

    let journal = Journal::resume(&path).unwrap();
    assert_eq!(io::read_to_string(journal.file()).unwrap(), "one\ntw");
    journal.truncate(4).unwrap();
    journal.append(b"two\n").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"one\ntwo\n");
}

#[test]
fn a_helper_file_is_no_input_or_output() {
    let output = Path::new("no-such-output");
    for helper in ["no-such-output.neutron-lock", "./no-such-output.neutron-partial"].map(Path::new) {
        assert!(keep_apart(&[("in", Some(helper))], &[("out", Some(output))]).is_err());
        assert!(keep_apart(&[], &[("log", Some(helper)), ("out", Some(output))]).is_err());
    }
    keep_apart(&[("in", Some(Path::new("no-such-output.lock")))], &[("out", Some(output))]).unwrap();
}
