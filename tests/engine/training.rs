//! `neutron train`. How much a run learns depends on the machine, so nothing here counts on a speed: a test that needs
//! a gain goes on with the run until it has one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::Duration;

use neutron::Variant;
use neutron::eval::{self, Network};
use serde_json::Value;
use tempfile::TempDir;

use crate::process::{Ended, Process, command};

const VARIANTS: &str = "[six]\nstart = 'pppppp/6/6/2*3/6/PPPPPP w p'\n\
                        [renamed]\nstart = 'pppppp/6/6/2*3/6/PPPPPP w p'\n\
                        [seven]\nstart = 'ppppppp/7/7/3*3/7/7/PPPPPPP w p'\n\
                        [quick]\nstart = 'ppppp/5/2*2/5/PP1PP w n'\n";
const BLANK_RUN: &str = "train --variant six --from blank.nnue --time 1 --threads 1 --json";
/// Only a hang waits so long.
const TRIES: u32 = 120;

/// A user's folder, which is also their home. It has a network for `six` that scores everything as 0.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("variants.toml"), VARIANTS).unwrap();
    let six = neutron::Catalog::read(&home.path().join("variants.toml")).unwrap().find("six").unwrap();
    let mut blank = eval::general_network(six).to_bytes();
    let weights = 12 * 72 * usize::from(u16::from_le_bytes([blank[14], blank[15]]));
    // The inputs' weights stay, so that the neurons have something to learn from.
    blank[24 + weights..].fill(0);
    fs::write(home.path().join("blank.nnue"), blank).unwrap();
    home
}

fn trained_folder(home: &TempDir) -> PathBuf {
    let data = home.path().join(if cfg!(target_os = "macos") { "Library/Application Support" } else { "" });
    data.join("neutron/networks")
}

fn command_in(home: &TempDir, line: &str) -> Command {
    let mut command = command(&Vec::from_iter(line.split(' ').chain(["--variant-path", "variants.toml"])));
    command.current_dir(home).envs(["HOME", "XDG_DATA_HOME"].map(|name| (name, home.path())));
    command
}

fn run(home: &TempDir, line: &str, input: &str) -> Ended {
    let mut process = Process::start(command_in(home, line));
    process.send(input);
    process.finish()
}

fn train(home: &TempDir, line: &str) -> Value {
    let ended = run(home, line, "");
    assert_eq!(ended.status, Some(0), "{ended:?}");
    ended.json().pop().unwrap()
}

/// Each try is twice as long, since a run that fits only a few steps leaves the rounded weights as they were.
fn train_until_stronger(home: &TempDir, line: &str) -> Value {
    let lines = (0..8).map(|doublings| line.replace("--time 1 ", &format!("--time {} ", 1 << doublings)));
    lines.map(|line| train(home, &line)).find(|result| result["elo"].as_f64() > Some(0.0)).expect("it learns")
}

/// Waits until the record in `work` shows so many generations.
fn saved_generations(home: &TempDir, least: u64) -> u64 {
    let read = |_| {
        thread::sleep(Duration::from_millis(100));
        serde_json::from_slice::<Value>(&fs::read(home.path().join("work/run.json")).ok()?).ok()?["generations"]
            .as_u64()
    };
    (0..10 * TRIES).filter_map(read).find(|&count| count >= least).expect("the run is saved")
}

#[test]
fn a_run_learns_and_replaces_only_a_network_of_its_own() {
    let home = home();
    let result = train_until_stronger(&home, &format!("{BLANK_RUN} --output six.nnue"));
    assert_eq!((&result["network"], &result["written"]), (&"six.nnue".into(), &true.into()));
    assert!(result["positions"].as_u64() > result["generations"].as_u64());
    let learned = fs::read(home.path().join("six.nnue")).unwrap();
    assert_ne!(learned, fs::read(home.path().join("blank.nnue")).unwrap());

    let short = |more: &str| format!("train --variant six --time 0.001 --json {more}");
    let refused = run(&home, &short("--from blank.nnue --work other --output six.nnue"), "");
    assert!(refused.status == Some(1) && refused.errors.contains("another run's network"), "{refused:?}");
    assert_eq!(train(&home, &short("--from six.nnue --output six.nnue"))["work"], result["work"]);
    assert_eq!(fs::read(home.path().join("six.nnue")).unwrap(), learned);
}

#[test]
fn the_engine_finds_a_trained_network_by_the_rules_and_says_so() {
    let home = home();
    let says = |variant: &str| run(&home, &format!("--variant {variant}"), "go depth 1\n").lines.remove(0);
    assert_eq!(says("six"), "info string playing six with the general evaluation");
    assert_eq!(says("seven"), "info string playing seven with the built-in network");

    let six = neutron::Catalog::read(&home.path().join("variants.toml")).unwrap().find("six").unwrap();
    let path = eval::trained_path(&trained_folder(&home), six);
    let result = train(&home, "train --variant six --time 0.001 --json");
    assert_eq!((&result["written"], &result["in_use"], path.exists()), (&false.into(), &false.into(), false));

    fs::copy(home.path().join("blank.nnue"), &path).unwrap();
    assert_eq!(says("renamed"), format!("info string playing renamed with the trained network {}", path.display()));
    fs::write(&path, "damaged").unwrap();
    assert!(says("six").starts_with("info string error: cannot use "));
}

#[test]
fn a_run_begins_with_the_network_that_it_is_given() {
    let home = home();
    let six = neutron::Catalog::read(&home.path().join("variants.toml")).unwrap().find("six").unwrap();
    let began_with = |more: &str| {
        let result = train(&home, &format!("train --variant six --time 0.001 --json{more}"));
        fs::read(home.path().join(result["work"].as_str().unwrap()).join("start.nnue")).unwrap()
    };
    let (general, blank) = (eval::general_network(six).to_bytes(), fs::read(home.path().join("blank.nnue")).unwrap());
    fs::write(home.path().join("general.nnue"), &general).unwrap();
    assert!(began_with(" --from general.nnue --output general.nnue") == general && began_with("") == general);

    fs::write(eval::trained_path(&trained_folder(&home), six), &blank).unwrap();
    assert!(began_with("") == blank && began_with(" --from blank.nnue --output blank.nnue") == blank);
    assert!(began_with(" --work named") == blank);
    let refused = run(&home, "train --variant six --time 600 --work named --from none", "");
    assert!(refused.status == Some(1) && refused.errors.contains("began with another network"), "{refused:?}");
}

#[test]
fn a_killed_run_goes_on_and_a_second_process_joins_it() {
    let home = home();
    let line = |seconds: &str| {
        format!("train --variant six --work work --output six.nnue --threads 1 --json --time {seconds}")
    };
    let leader = Process::start(command_in(&home, &line("600")));
    saved_generations(&home, 0);
    let ended = run(&home, &line("0.5"), "");
    assert!(ended.status == Some(0) && ended.errors.contains("playing for another process"), "{ended:?}");
    let saved = saved_generations(&home, 1);
    drop(leader);

    let goes_on = (0..TRIES).any(|_| match train(&home, &line("0.3"))["generations"].as_u64().unwrap() {
        generations if generations < saved => panic!("the run has begun again"),
        generations => generations > saved,
    });
    assert!(goes_on && fs::read_dir(home.path().join("work/incoming")).unwrap().count() == 0);

    let other = run(&home, "train --variant neutron7 --work work --time 1", "");
    assert!(other.status == Some(1) && other.errors.contains("holds a run of other rules"), "{other:?}");
}

#[test]
fn every_family_is_trained() {
    let home = home();
    for variant in [Variant::Neutron45, Variant::Neutreeko, Variant::NeutralKing] {
        let line = format!("train --variant {variant} --time 0.2 --threads 1 --no-tables --json");
        let has_played = |result: &Value| result["positions"].as_u64() > Some(0);
        let result = (0..TRIES).map(|_| train(&home, &line)).find(has_played).expect("it plays");
        Network::read_for(&Path::new(result["work"].as_str().unwrap()).join("latest.nnue"), variant.into()).unwrap();
    }
}

#[test]
fn what_cannot_be_trained_is_refused_at_once_and_nothing_is_destroyed() {
    let home = home();
    fs::write(home.path().join("notes.txt"), "mine").unwrap();
    for (arguments, cause) in [
        ("--variant quick", "decided at once"),
        ("--variant six --output notes.txt", "is not a network"),
        ("--variant seven --output blank.nnue", "is a network for the 6x6 game"),
        ("--variant seven --from blank.nnue", "and not for seven"),
        ("--variant six --output missing/six.nnue", "missing/six.nnue"),
        ("--variant six --work . --output best.nnue", "are the same file"),
    ] {
        let ended = run(&home, &format!("train --time 600 {arguments}"), "");
        assert!(ended.status == Some(1) && ended.errors.contains(cause), "{arguments}: {ended:?}");
    }
    assert_eq!(fs::read_to_string(home.path().join("notes.txt")).unwrap(), "mine");
}
