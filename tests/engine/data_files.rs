//! `neutron data`, and networks from files.

use std::fs;
use std::path::Path;

use crate::process::{after, run, talk};

const NETWORK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/eval/networks/neutron.nnue");

fn generate(dir: &Path, more: &[&str]) -> String {
    let args = ["data", "generate", dir.to_str().unwrap(), "--files", "3", "--positions", "300", "--nodes", "100"];
    run(&[&args, more].concat(), "").lines.concat()
}

fn files(dir: &Path) -> Vec<Vec<u8>> {
    (0..3).map(|number| fs::read(dir.join(format!("neutron-1-{number:05}.data"))).unwrap()).collect()
}

#[test]
fn shards_and_a_resumed_run_make_the_same_files_as_one_run() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert!(generate(whole.path(), &[]).starts_with("Wrote 3 file"));
    assert!(generate(parts.path(), &["--shard", "1/2"]).starts_with("Wrote 2 file"));
    assert!(generate(parts.path(), &[]).starts_with("Wrote 1 file"));
    assert_eq!(files(whole.path()), files(parts.path()));
    assert_ne!(files(whole.path())[0], files(whole.path())[1]);

    let data = whole.path().join("neutron-1-00000.data");
    assert_eq!(run(&["data", "score", NETWORK, data.to_str().unwrap()], "").lines.len(), 300);
    assert!(run(&["data", "score", NETWORK, NETWORK], "").errors.contains("is not training data"));
}

#[test]
fn excluded_positions_are_left_out() {
    let [all, some] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let start = neutron::Variant::Neutron.start();
    let after_turn =
        |position: neutron::Position| position.legal_moves().into_iter().map(move |turn| position.play(turn));
    let third_turns = after_turn(start).flat_map(after_turn).flat_map(after_turn);
    let list = some.path().join("list.tsv");
    fs::write(&list, third_turns.map(|position| format!("neutron\t{position}\r\n")).collect::<String>()).unwrap();
    generate(all.path(), &[]);
    generate(some.path(), &["--exclude", list.to_str().unwrap()]);
    assert_ne!(files(all.path()), files(some.path()));
}

#[test]
fn a_network_from_a_file_replaces_the_built_in_one_until_it_is_unset() {
    let mut blank = fs::read(NETWORK).unwrap();
    blank[24..].fill(0);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, blank).unwrap();
    let values = [file.path().to_str().unwrap(), "no-such-file", "<empty>"];
    let input = values.map(|value| format!("setoption name Eval File value {value}\neval\n")).concat();
    let ended = talk(format!("position startpos moves b1b4\neval\n{input}"));
    let scores: Vec<&str> = ended.starting("Static score").iter().map(|line| after(line, "cp")[0]).collect();
    assert!(scores[0] != "0" && scores[1..] == ["0", "0", scores[0]], "{scores:?}");
    assert!(ended.starting("info string error: ")[0].contains("no-such-file"));
}

#[test]
fn files_made_with_other_settings_are_neither_kept_as_ones_own_nor_replaced() {
    let dir = tempfile::tempdir().unwrap();
    generate(dir.path(), &[]);
    let (before, folder) = (files(dir.path()), dir.path().to_str().unwrap());
    for other in [["--positions", "300", "--nodes", "50"], ["--positions", "200", "--nodes", "100"]] {
        let ended = run(&[&["data", "generate", folder, "--files", "4"], &other[..]].concat(), "");
        assert!(ended.status == Some(1) && ended.errors.contains("made with other settings"), "{ended:?}");
    }
    assert_eq!(files(dir.path()), before);
}

#[test]
fn a_file_that_was_cut_short_does_not_count_as_done() {
    let dir = tempfile::tempdir().unwrap();
    generate(dir.path(), &[]);
    let (whole, folder) = (files(dir.path()).remove(1), dir.path().to_str().unwrap());
    fs::write(dir.path().join("neutron-1-00001.data"), &whole[..whole.len() - 1]).unwrap();
    let ended = run(&["data", "generate", folder, "--files", "3", "--positions", "300", "--nodes", "100"], "");
    assert!(ended.status == Some(1) && ended.errors.contains("00001.data: it has 299 positions, not 300"), "{ended:?}");
}

#[test]
fn a_network_is_fitted_to_a_folder_and_the_same_seed_gives_the_same_one() {
    let dir = tempfile::tempdir().unwrap();
    generate(dir.path(), &[]);
    let fit = |name: &str| {
        let output = dir.path().join(name);
        let paths = [output.to_str().unwrap(), dir.path().to_str().unwrap()];
        let ended =
            run(&[&["data", "fit"], &paths[..], &["--threads", "1", "--epochs", "2", "--batch", "64"]].concat(), "");
        assert!(ended.status == Some(0) && ended.errors.contains("Epoch 2: held-out loss 0."), "{ended:?}");
        neutron::eval::Network::read_for(&output, neutron::Variant::Neutron.into()).unwrap()
    };
    let fitted = fit("first.nnue");
    assert!(
        fitted == fit("second.nnue") && fitted != *neutron::eval::general_network(neutron::Variant::Neutron.into())
    );

    let seven = neutron::eval::general_network(neutron::Variant::Neutron7.into()).to_bytes();
    let output = dir.path().join("seven.nnue");
    std::fs::write(&output, &seven).unwrap();
    for (more, cause) in [(&["--variant", "neutron7"][..], "and not for neutron7"), (&[], "is a network for")] {
        let ended = run(&[&["data", "fit", output.to_str().unwrap(), dir.path().to_str().unwrap()], more].concat(), "");
        assert!(ended.errors.contains(cause) && std::fs::read(&output).unwrap() == seven, "{ended:?}");
    }
}
