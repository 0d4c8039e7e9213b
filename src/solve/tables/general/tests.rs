//! The general solver against the bare rules and the exact vectors, and its files.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use super::codes::Codes;
use super::index::Index;
use super::table::Totals;
use super::*;
use crate::rules::keys::KEYS;
use crate::rules::testing::rows;
use crate::rules::variants::{Catalog, parse_definition};
use crate::rules::{Family, Ruleset, board_field};
use crate::solve::tables::table::Whole;
use crate::solve::tables::{self, Build, Count, Event, Problem, Solution, Value};

fn variant(keys: &str) -> Ruleset {
    parse_definition("small", &format!("{{ {keys} }}")).unwrap()
}

fn scope(ruleset: Ruleset) -> Scope {
    Scope::of(&ruleset.start()).unwrap()
}

fn solve(ruleset: Ruleset, threads: usize) -> Table {
    Table::solve(scope(ruleset), threads, &mut |_| true).unwrap()
}

/// Unequal sides with a Castle, and more than one group of armies.
fn lopsided() -> Ruleset {
    variant("start = '1p1p/4/1*x1/PC1P w p', neutron = 'steps'")
}

fn check_exact_vectors(name: &str) {
    let ruleset = Catalog::parse(include_str!("../../../../tests/data/small.toml")).unwrap().find(name).unwrap();
    let (table, mut checked) = (solve(ruleset, 2), 0);
    for row in rows(include_str!("../../../../tests/data/exact-small.tsv")).filter(|row| row[0] == name) {
        let (position, turns) = (ruleset.position(row[1]).unwrap(), row[3].parse().unwrap());
        let value = match row[2] {
            "win" => Value::Win(turns),
            "loss" => Value::Loss(turns),
            _ => Value::Draw,
        };
        assert_eq!(table.probe(&position).unwrap(), Some(value), "{row:?}");
        let ranked = table.rank(&position).unwrap().unwrap();
        let best: BTreeSet<_> = ranked.iter().filter(|turn| turn.1 == value).map(|turn| turn.0.to_string()).collect();
        assert_eq!(best, row[4].split_whitespace().filter(|&turn| turn != "-").map(str::to_owned).collect(), "{row:?}");
        checked += 1;
    }
    assert!(checked >= 30);
}

#[test]
fn the_small_variants_have_the_exact_vectors_values() {
    ["slim-far", "slim-steps", "notched"].into_iter().for_each(check_exact_vectors);
}

#[test]
#[ignore = "takes 20 seconds in a debug build"]
fn three_pawn_bobail_has_the_exact_vectors_values() {
    check_exact_vectors("three-pawn-bobail");
}

/// Any board, holes, pieces and keys, with two to five pieces.
fn random_variant(rng: &mut SmallRng) -> Option<Ruleset> {
    let (family, base) =
        if rng.random_bool(0.2) { (Family::Neutreeko, "neutreeko") } else { (Family::Neutron, "neutron") };
    let (files, ranks) = *[(3, 3), (3, 4), (4, 3), (3, 5), (4, 4), (3, 8), (8, 3)].choose(rng)?;
    let (kinds, most) = if family == Family::Neutron { (&b"ppphcn"[..], 2) } else { (&b"p"[..], 4) };
    let mut army =
        || Vec::from_iter((0..rng.random_range(most / 2..=most + 1)).map(|_| kinds[rng.random_range(..kinds.len())]));
    let (white, other) = (army(), army());
    let black = if rng.random_bool(0.4) { white.clone() } else { other };
    let mut cells = [white.to_ascii_uppercase(), black, vec![b'x'; rng.random_range(0..5) / 2]].concat();
    cells.extend((family == Family::Neutron).then_some(b'*'));
    cells.resize(usize::from(files * ranks), b'.');
    cells.shuffle(rng);
    let board = board_field(files, ranks, |square| cells[usize::from(square.rank() * files + square.file())].into());
    let keys = KEYS.iter().filter(|key| key.families.contains(&family));
    let keys: String =
        keys.map(|key| format!(", {} = '{}'", key.name, key.words[rng.random_range(..key.words.len())])).collect();
    let ruleset = parse_definition("random", &format!("{{ base = '{base}', start = '{board} w p'{keys} }}")).ok()?;
    (scope(ruleset).size()?.positions < 120_000).then_some(ruleset)
}

#[test]
fn every_value_of_random_variants_follows_from_the_bare_rules() {
    let rng = &mut SmallRng::seed_from_u64(27);
    // A board that is its own image after half a turn only, with Castles that shove across groups.
    let turned = variant("start = 'xcp1/2*1/1PCx w p'");
    let chosen = [
        lopsided(),
        turned,
        variant("start = 'c2/h2/1*1/P1C w p', goal = 'far'"),
        variant("start = '3/1*1/3/PPC w n'"),
    ];
    assert_eq!(scope(turned).movers().len(), 1);
    for ruleset in std::iter::repeat_with(|| random_variant(rng)).flatten().take(80).chain(chosen) {
        let table = solve(ruleset, 1);
        table.verify_all(&|_| {}).unwrap_or_else(|problem| panic!("{}: {problem}", ruleset.identity()));
        // This goes through positions of either side, where the full check takes one if they are alike.
        table.verify_sample(10, &|_| {}).unwrap_or_else(|problem| panic!("{}: {problem}", ruleset.identity()));
    }
}

#[test]
fn a_position_with_fewer_pieces_has_a_scope_of_its_own_and_a_solver_stops_when_told() {
    let neutron7 = Ruleset::from(crate::rules::Variant::Neutron7);
    let position = neutron7.position("p6/7/7/3*3/7/7/6P b p").unwrap();
    assert!(Size::of(&neutron7.start()).is_none() && Size::of(&position).unwrap().is_small());
    let table = tables::Table::solve(&position, 1, &mut |_| true).unwrap().unwrap();
    assert!(table.probe(&position).unwrap().is_some() && !table.covers(&neutron7.start()));
    assert!(tables::Table::solve(&position, 2, &mut |turns| turns < 2).unwrap().is_none());
}

#[test]
fn variants_that_differ_only_in_name_and_start_share_a_file() {
    let stem = |keys| scope(variant(keys)).file_stem();
    let first = stem("start = 'ppp/3/1*1/3/PPP w p'");
    assert_eq!(first, stem("base = 'bobail', neutron = 'slides', start = 'p1p/1p1/*2/PPP/3 b n'"));
    for other in [
        "start = 'ppp/3/1*1/3/PPP w p', goal = 'far'",
        "start = 'ppp/3/1*1/3/PP1 w p'",
        "start = 'ppp/3/x*1/3/PPP w p'",
    ] {
        assert_ne!(first, stem(other));
    }
}

/// Saves a game as it stands after `passes` passes.
fn save_early(ruleset: Ruleset, path: &std::path::Path, passes: usize, finished: bool) {
    let mut solver = Solver::new(scope(ruleset), None, 1, &mut || true).unwrap();
    (0..passes).for_each(|_| assert_eq!(solver.pass(&mut || true), Some(true)));
    solver.save(finished, &mut fs::File::create(path).unwrap(), &|_| {}).unwrap();
}

#[test]
fn a_build_resumes_from_any_pass_to_the_same_file() {
    for ruleset in [lopsided(), variant("base = 'neutreeko', start = 'p1P1/P3/3p/1p1P w p'")] {
        let dir = tempdir().unwrap();
        let build = Build::new(dir.path(), ruleset, None).unwrap();
        build.run(Some(Duration::MAX), |_| {}).unwrap();
        let (whole, checkpoint) = (fs::read(build.path()).unwrap(), build.path().with_extension("checkpoint"));
        assert!(whole.len() as u64 <= build.needs().unwrap().disk);
        for passes in 1..=5 {
            save_early(ruleset, &checkpoint, passes, false);
            let events = RefCell::new(Vec::new());
            build.run(Some(Duration::MAX), |event| events.borrow_mut().push(event)).unwrap();
            assert!(matches!(events.borrow()[0], Event::Resumed { turns, .. } if turns == passes - 1));
            assert!(fs::read(build.path()).unwrap() == whole && !checkpoint.exists());
        }
        tables::Table::open(dir.path(), ruleset).unwrap().unwrap().verify_all(&|_| {}).unwrap();
    }
}

#[test]
fn a_changed_bit_is_damage_and_wrong_values_behind_right_checksums_are_found() {
    let (dir, ruleset) = (tempdir().unwrap(), variant("start = '1p1/3/1*1/P1P w n', neutron = 'steps'"));
    let path = tables::Table::path_in(dir.path(), ruleset).unwrap();
    let open = || tables::Table::open(dir.path(), ruleset).map(Option::unwrap);
    save_early(ruleset, &path, 2, false);
    assert!(matches!(open().err().unwrap().problem, Problem::Unfinished));
    save_early(ruleset, &path, 2, true);
    open().unwrap().verify_checksums(&|_| {}).unwrap();
    for result in [open().unwrap().verify_sample(5000, &|_| {}), open().unwrap().verify_all(&|_| {})] {
        assert!(matches!(result.unwrap_err().problem, Problem::Inconsistent { stored: Value::Draw, .. }));
    }
    let sound = fs::read(&path).unwrap();
    for at in (0..200).chain((200..sound.len()).step_by(11)) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        fs::write(&path, bytes).unwrap();
        assert!(open().and_then(|table| table.verify_checksums(&|_| {})).is_err(), "byte {at}");
    }
    save_early(lopsided(), &path, 2, true);
    assert!(matches!(open().err().unwrap().problem, Problem::OtherGame { .. }));
}

#[test]
fn distances_beyond_a_byte_come_back_from_a_file() {
    let (dir, scope) = (tempdir().unwrap(), scope(lopsided()));
    let (index, path, code_at) = (Index::new(scope), dir.path().join("long"), |at: usize| (at % 601) as u16);
    let mut tiles: Vec<Codes> = index.tiles().iter().map(|tile| Codes::new(&index, tile)).collect();
    tiles.iter_mut().for_each(|codes| (0..codes.len()).for_each(|at| codes.set(at, code_at(at))));
    let totals = Totals { positions: 0, counts: vec![Count { won: 1, lost: 1 }; 300] };
    let solver = Solver::new(scope, Some((totals, tiles)), 1, &mut || true).unwrap();
    solver.save(true, &mut fs::File::create(&path).unwrap(), &|_| {}).unwrap();

    let read = Solver::resume(&path, scope, 1).unwrap().unwrap();
    assert!(read.codes().all(|codes| (0..codes.len()).all(|at| codes.get(at) == code_at(at))));
    let table = Table::open(&path, None).unwrap().unwrap();
    assert_eq!(table.probe(&table.summary().longest.unwrap()).unwrap(), Some(Value::Win(299)));
}

#[test]
fn a_solution_in_memory_goes_on_from_its_checkpoint_whatever_the_pieces() {
    let position = Ruleset::from(crate::rules::Variant::Bobail).position("pp3/5/2*2/5/4P b n").unwrap();
    let (scope, dir) = (Scope::of(&position).unwrap(), tempdir().unwrap());
    let path = dir.path().join("solving/whole.checkpoint");
    let run = |last: usize| {
        let (mut distances, mut notes) = (Vec::new(), String::new());
        let table = PassCheckpoint::new(path.clone(), Some(Duration::ZERO)).solve(scope, 1, &mut |turns, note| {
            distances.push(turns);
            notes.extend(note);
            turns < last
        });
        (table, distances[0], notes)
    };
    assert!(matches!(run(5), (None, 0, notes) if notes.starts_with("Keeping")));
    let (resumed, first, notes) = run(usize::MAX);
    assert!(first == 5 && notes.starts_with("Resuming") && !path.exists(), "{first} {notes}");
    let resumed = resumed.unwrap();
    resumed.verify_all(&|_| {}).unwrap();
    assert!(resumed.totals == Table::solve(scope, 1, &mut |_| true).unwrap().totals);

    fs::write(&path, "something else").unwrap();
    assert!(matches!(run(usize::MAX), (Some(_), 0, notes) if notes.starts_with("warning: starting afresh")));
}
