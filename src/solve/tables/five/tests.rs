//! The whole path from solver to probe, on games with fewer pawns.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};

use super::board::{Each, MIDDLE, to_grid};
use super::index::{Index, Placement};
use super::probe::Stored;
use super::unpacked::Unpacked;
use super::*;
use crate::rules::{Color, Position, RawPosition, Ruleset, Variant};
use crate::solve::tables::bytes::seal;
use crate::solve::tables::general::{self, Scope};
use crate::solve::tables::table::Whole;
use crate::solve::tables::{self, Build, Count, Event, Problem, Solution, Value, path_in, resources};
use crate::system::output::{OutputFile, OutputProblem, Replace};

fn build(dir: &Path, kind: TableKind, pawns: u8) -> Vec<Event> {
    let events = RefCell::new(Vec::new());
    Build::new(dir, kind.ruleset(), Some(pawns))
        .unwrap()
        .run(Some(Duration::MAX), |event| events.borrow_mut().push(event))
        .unwrap();
    events.into_inner()
}

/// A new folder with every game's table for two pawns a side.
fn folder() -> TempDir {
    static FILES: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
        let dir = tempdir().unwrap();
        TableKind::ALL.map(|kind| {
            build(dir.path(), kind, 2);
            fs::read(path_in(dir.path(), kind)).unwrap()
        })
    });
    let dir = tempdir().unwrap();
    TableKind::ALL.iter().zip(&*FILES).for_each(|(&kind, bytes)| fs::write(path_in(dir.path(), kind), bytes).unwrap());
    dir
}

fn open(dir: &TempDir, variant: impl Into<Ruleset>) -> Table {
    let kind = TableKind::of(variant.into()).unwrap();
    Table::open(&path_in(dir.path(), kind), kind).unwrap().unwrap()
}

fn position(variant: impl Into<Ruleset>, fen: &str) -> Position {
    variant.into().position(fen).unwrap()
}

/// Every board with the neutron off the home ranks.
fn setups(pawns: u8) -> Vec<Placement> {
    let index = Index::new(pawns);
    let rows = index.sets().flat_map(|set| Each(MIDDLE & !set).map(move |neutron| (set, neutron)));
    rows.flat_map(|(set, neutron)| index.colourings.iter().map(move |&c| Placement::new(set, neutron, c))).collect()
}

#[test]
fn every_value_is_the_general_solvers() {
    let (dir, setups) = (folder(), setups(2));
    for kind in TableKind::ALL {
        let (table, scope) = (open(&dir, kind.ruleset()), Scope::of(&position(kind.ruleset(), &setups[0].fen())));
        let general = general::Table::solve(scope.unwrap(), 1, &mut |_| true).unwrap();
        let (own, other) = (table.summary(), general.summary());
        assert_eq!((own.positions, other.positions), (setups.len() as u64, setups.len() as u64));
        assert_eq!(own.counts, other.counts);
        let unpacked = Unpacked::new(&table.reader, &table.reader.index.sets().collect::<Vec<_>>()).unwrap();
        for &setup in &setups {
            let armies = [setup.mover, setup.waiter].map(|pawns| [0, 0, 0, to_grid(pawns)]);
            let raw = RawPosition { armies, neutron: to_grid(setup.neutron), side: Color::White };
            assert_eq!(
                Some(unpacked.with_neutron_due(setup).unwrap()),
                general.value_of(&raw).unwrap(),
                "{}",
                setup.fen()
            );
        }
        let longest = tables::longest_win(&own.counts).map(Value::Win);
        assert_eq!(
            (table.probe(&own.longest.unwrap()).unwrap(), table.probe(&other.longest.unwrap()).unwrap()),
            (longest, longest)
        );
    }
}

#[test]
fn rankings_and_lines_agree_with_values_in_every_variant_side_and_phase() {
    let (dir, setups) = (folder(), setups(2));
    let mut rng = SmallRng::seed_from_u64(5);
    for variant in [
        Variant::Neutron,
        Variant::NeutronFull,
        Variant::CoNeutron,
        Variant::Bobail,
        Variant::NeutronRestricted,
        Variant::NeutronDoubleRestricted,
    ] {
        let table = open(&dir, variant);
        for state in ["w n", "b n", "w p", "b p"].repeat(150) {
            let start = position(variant, &setups.choose(&mut rng).unwrap().fen().replace("w n", state));
            let (value, ranked) = (table.probe(&start).unwrap().unwrap(), table.rank(&start).unwrap().unwrap());
            assert_eq!(ranked.len(), start.legal_moves().len());
            assert!(ranked.is_sorted_by(|a, b| a.1 >= b.1));
            assert_eq!(ranked.first().map_or(Value::Loss(0), |best| best.1), value, "{start}");

            let line = table.line(&start, &mut |_| 0, &|| true).unwrap().unwrap();
            let end = line.iter().fold(start, |position, &turn| position.play(turn));
            let played = match end.outcome() {
                Some(outcome) if outcome.winner == Some(start.side_to_move()) => Value::Win(line.len() as u16),
                Some(_) => Value::Loss(line.len() as u16),
                None => Value::Draw,
            };
            assert_eq!(played, value, "{start}");
        }
    }
}

#[test]
fn finished_games_have_values_and_other_material_has_none() {
    let dir = folder();
    let probe = |variant, fen| open(&dir, Variant::Neutron).probe(&position(variant, fen)).unwrap();
    assert_eq!(probe(Variant::Neutron, "pp3/5/5/5/PP2* w n 9"), Some(Value::Win(0)));
    assert_eq!(probe(Variant::Neutron, "pp3/5/5/5/PP2* b n 9"), Some(Value::Loss(0)));
    assert_eq!(probe(Variant::CoNeutron, "pp3/5/5/5/PP2* w n 9"), Some(Value::Loss(0)));
    assert_eq!(probe(Variant::Neutron, "p4/5/2*2/5/PPP2 w n 9"), None);
    assert_eq!(probe(Variant::Bobail, "pp3/5/2*2/5/PP3 w n 9"), None);
    for variant in Variant::ALL {
        assert_eq!(open(&dir, Variant::Neutron).rank(&variant.start()).unwrap(), None);
    }
    assert!(tables::Table::open(dir.path(), Variant::Neutron7.into()).unwrap().is_none());
    assert!(tables::Table::open(&dir.path().join("missing"), Variant::Neutron.into()).unwrap().is_none());
}

#[test]
fn a_changed_bit_anywhere_is_an_error_and_never_another_value() {
    let dir = tempdir().unwrap();
    build(dir.path(), TableKind::Bobail, 1);
    let path = path_in(dir.path(), TableKind::Bobail);
    let sound = fs::read(&path).unwrap();
    let positions: Vec<_> = setups(1).iter().step_by(23).map(|setup| position(Variant::Bobail, &setup.fen())).collect();
    let table = open(&dir, Variant::Bobail);
    let values: Vec<_> = positions.iter().map(|position| table.probe(position).unwrap()).collect();
    drop(table);

    // The model takes up most of so small a file; the header, the directory and the blocks get their share.
    let mut rng = SmallRng::seed_from_u64(7);
    let mut places: Vec<_> = (0..60).collect();
    places.extend((0..20).map(|_| rng.random_range(0..sound.len())));
    places.extend((0..400).map(|_| rng.random_range(sound.len() - 12_000..sound.len())));
    for at in places {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << rng.random_range(0..8);
        fs::write(&path, bytes).unwrap();
        let Ok(table) = tables::Table::open(dir.path(), Variant::Bobail.into()).map(Option::unwrap) else { continue };
        assert!(table.verify_checksums(&|_| {}).unwrap_err().is_damage(), "byte {at}");
        for (position, value) in positions.iter().zip(&values) {
            assert!(table.probe(position).ok().is_none_or(|probed| probed == *value), "byte {at}");
        }
    }
}

#[test]
fn a_file_that_is_not_this_table_says_what_it_is() {
    let dir = folder();
    let path = path_in(dir.path(), TableKind::Neutron);
    let sound = fs::read(&path).unwrap();
    let with = |at: usize, byte: u8| {
        let mut header = sound[..40].to_vec();
        header[at] = byte;
        seal(&mut header, 0, 0);
        [&header, &sound[44..]].concat()
    };
    let cases = [
        (Vec::new(), "truncated"),
        (sound[..30].to_vec(), "truncated"),
        (sound[..sound.len() - 1].to_vec(), "truncated"),
        ([&sound, &b"\n"[..]].concat(), "too long"),
        (b"hello".to_vec(), "not a table file"),
        (vec![0; 5000], "not a table file"),
        (fs::read(path_in(dir.path(), TableKind::Bobail)).unwrap(), "is for bobail, not neutron"),
        (with(8, 2), "format version 2"),
        (with(13, 9), "header is unsound"),
        (with(14, 0), "a checkpoint"),
        (with(39, 1), "header is unsound"),
    ];
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let error = tables::Table::open(dir.path(), Variant::Neutron.into()).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("neutron.table"), "{error}");
    }
}

#[test]
fn a_file_that_shrinks_while_open_is_an_error() {
    let dir = folder();
    let table = open(&dir, Variant::Neutron);
    fs::File::options().write(true).open(table.path()).unwrap().set_len(100).unwrap();
    let error = table.probe(&position(Variant::Neutron, &table.header().longest.fen())).unwrap_err();
    assert!(matches!(error.problem, Problem::Truncated));
}

/// Saves a game with two pawns as it stands after `passes` passes.
fn save_early(path: &Path, kind: TableKind, passes: usize, finished: bool) {
    let mut solver = Solver::begin(kind, 2).unwrap();
    (0..passes).for_each(|_| assert!(solver.pass()));
    save(&solver, finished, &mut fs::File::create(path).unwrap(), |_| {}).unwrap();
}

#[test]
fn verifying_finds_wrong_values_behind_right_checksums() {
    let dir = folder();
    open(&dir, Variant::Neutron).verify_sample(500, &|_| {}).unwrap();
    save_early(&path_in(dir.path(), TableKind::Neutron), TableKind::Neutron, 1, true);
    let table = open(&dir, Variant::Neutron);
    table.verify_checksums(&|_| {}).unwrap();
    for result in [table.verify_sample(5000, &|_| {}), table.verify_all(&|_| {})] {
        assert!(matches!(result.unwrap_err(), Problem::Inconsistent { stored: Value::Draw, .. }));
    }
}

#[test]
fn a_resumed_build_writes_the_same_file() {
    let dir = folder();
    for (kind, passes) in [(TableKind::Neutron, 1), (TableKind::Neutron, 2), (TableKind::Bobail, 5)] {
        let path = path_in(dir.path(), kind);
        let (whole, checkpoint) = (fs::read(&path).unwrap(), path.with_extension("checkpoint"));
        save_early(&checkpoint, kind, passes, false);
        let events = build(dir.path(), kind, 2);
        assert!(matches!(events[0], Event::Resumed { turns, .. } if turns == passes));
        assert!(matches!(events[1], Event::Solving { turns, .. } if turns == passes + 1));
        assert!(fs::read(&path).unwrap() == whole && !checkpoint.exists());
    }
}

#[test]
fn a_damaged_checkpoint_is_not_trusted() {
    let dir = folder();
    let path = path_in(dir.path(), TableKind::Neutron);
    let (whole, checkpoint) = (fs::read(&path).unwrap(), path.with_extension("checkpoint"));
    save_early(&checkpoint, TableKind::Neutron, 3, false);
    let mut bytes = fs::read(&checkpoint).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&checkpoint, bytes).unwrap();
    assert!(matches!(build(dir.path(), TableKind::Neutron, 2)[0], Event::Discarded(_)));
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn a_build_says_what_stands_in_its_way() {
    let dir = tempdir().unwrap();
    let build = Build::new(dir.path(), Variant::Neutron.into(), Some(1)).unwrap();
    let _first = OutputFile::claim(build.path(), Replace::Anything).unwrap();
    assert!(matches!(build.run(None, |_| {}).unwrap_err().problem, Problem::Output(OutputProblem::Busy)));
    let memory = resources::check_memory(10u64.pow(18)).unwrap_err().to_string();
    assert!(memory.starts_with("needs 1000000000000 MB of memory, but only"), "{memory}");
    let disk = resources::check_disk(dir.path(), 10u64.pow(18)).unwrap_err().to_string();
    assert!(disk.starts_with("needs 1000000000000 MB of disk space, but only"), "{disk}");
}

/// The full tables against the published totals and every row of the exact vectors.
#[test]
#[ignore = "needs both full tables in the folder that NEUTRON_TABLES names"]
fn the_full_tables_have_the_known_values() {
    let dir = PathBuf::from(std::env::var_os("NEUTRON_TABLES").expect("NEUTRON_TABLES is set"));
    let open = |variant: Variant| tables::Table::open(&dir, variant.into()).unwrap().expect("the table is built");
    let totals = [
        (Variant::Neutron, [5_978_204_523, 1_379_466_659, 55_876_498], 111),
        (Variant::Bobail, [5_357_569_095, 1_903_372_628, 152_605_957], 180),
    ];
    for (variant, totals, longest) in totals {
        let table = open(variant);
        let counts = &table.summary().counts;
        let Count { won, lost } = Count::total(counts);
        assert_eq!([won, lost, table.summary().positions - won - lost], totals);
        assert_eq!(counts.len() - 1, longest);
    }
    for (variant, value) in [
        (Variant::Neutron, Value::Win(11)),
        (Variant::NeutronFull, Value::Win(11)),
        (Variant::CoNeutron, Value::Draw),
        (Variant::Bobail, Value::Win(31)),
    ] {
        assert_eq!(open(variant).probe(&variant.start()).unwrap(), Some(value));
    }
    let vectors = [
        include_str!("../../../../tests/data/exact-neutron.tsv"),
        include_str!("../../../../tests/data/exact-coneutron.tsv"),
        include_str!("../../../../tests/data/exact-bobail.tsv"),
    ];
    for row in vectors.iter().flat_map(|file| file.lines().skip(1)) {
        let [variant, fen, outcome, turns, best, keeping] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let (variant, turns) = (variant.parse::<Variant>().unwrap(), turns.parse().unwrap());
        let value = match outcome {
            "win" => Value::Win(turns),
            "loss" => Value::Loss(turns),
            _ => Value::Draw,
        };
        let (table, position) = (open(variant), position(variant, fen));
        assert_eq!(table.probe(&position).unwrap(), Some(value), "{row}");
        assert_eq!(table.line(&position, &mut |_| 0, &|| true).unwrap().unwrap().len(), usize::from(turns), "{row}");
        let ranked = table.rank(&position).unwrap().unwrap();
        let those = |test: &dyn Fn(Value) -> bool| -> BTreeSet<_> {
            ranked.iter().filter(|turn| test(turn.1)).map(|turn| turn.0.to_string()).collect()
        };
        let listed = |turns: &str| turns.split_whitespace().filter(|&turn| turn != "-").map(str::to_owned).collect();
        assert_eq!(those(&|other| other == value), listed(best), "{row}");
        assert_eq!(
            those(&|other| other > Value::Draw || (other, value) == (Value::Draw, Value::Draw)),
            listed(keeping),
            "{row}"
        );
    }
}
