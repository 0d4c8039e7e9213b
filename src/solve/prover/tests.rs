//! The solver against known values, against the checker, and under hard conditions.

use super::*;
use crate::eval;
use crate::rules::testing::{known_values, position, random_positions, random_rulesets, rows, rulesets};
use crate::rules::{Color, History, Position};
use crate::search::Score;
use crate::solve::proof::Proof;
use crate::solve::trusted::TrustedFiles;

const BOTH: [Color; 2] = [Color::White, Color::Black];

pub(super) fn prover(game: &History, megabytes: usize, threads: usize) -> Prover {
    let mut prover = Prover::new(megabytes, threads).unwrap();
    prover.begin(game, eval::default_network(game.position().ruleset()));
    prover
}

/// The run after so many stretches.
pub(super) fn run(prover: &mut Prover, game: &History, stretches: usize) -> Run {
    let mut run = Run::new(prover, game, &BOTH);
    for _ in 0..stretches {
        if run.is_open() {
            run.advance(prover, u64::MAX, &|| false);
        }
    }
    run
}

pub(super) fn checked_proof(prover: &mut Prover, game: &History, win: Win) -> Proof {
    let oracle = &mut |position: &Position, within| prover.winning_turn(position, within, &|| false);
    let proof = extract(game, win.winner, win.turns as u8, oracle).unwrap();
    proof.check().unwrap_or_else(|flaw| panic!("{:?}: {flaw}", game.position()));
    proof
}

/// One of the deep wins on 7×7.
pub(super) fn deep_win(row: usize) -> History {
    let row = rows(include_str!("../../../tests/data/wins-neutron7.tsv")).nth(row).unwrap();
    History::new(position(row[0], row[1]))
}

#[test]
fn no_result_contradicts_a_known_value() {
    let (mut solved, mut prover) = (0, Prover::new(4, 1).unwrap());
    for (position, truth, _) in known_values() {
        prover.begin(&History::new(position), eval::default_network(position.ruleset()));
        for winner in BOTH {
            let finding = prover.work(&position, Goal { winner, within: UNLIMITED }, 200, &|| false);
            let Some(claimed) = finding.status.turns().map(u32::from) else { continue };
            match (truth, winner == position.side_to_move()) {
                (Score::Win(turns), true) | (Score::Loss(turns), false) if turns <= claimed => solved += 1,
                _ => panic!("{position:?} is {truth:?}, and no win for {winner} within {claimed}"),
            }
        }
    }
    assert!(solved > 350, "only {solved} positions were solved");
}

#[test]
fn in_every_kind_of_game_the_checker_accepts_what_is_proved() {
    let mut claims = 0;
    for ruleset in rulesets().chain(random_rulesets(60)) {
        let mut prover = prover(&History::new(ruleset.start()), 1, 1);
        for position in random_positions(ruleset, 40).into_iter().step_by(3).filter(|at| at.outcome().is_none()) {
            for winner in BOTH {
                let finding = prover.work(&position, Goal { winner, within: UNLIMITED }, 100, &|| false);
                let Some(turns) = finding.status.turns() else { continue };
                let proof = checked_proof(
                    &mut prover,
                    &History::new(position),
                    Win { winner, turns: turns.into(), best_move: None },
                );
                let read = Proof::from_bytes(&proof.to_bytes()).unwrap();
                assert_eq!((read.game.position(), &read.claims), (position, &proof.claims));
                claims += proof.claims.len();
            }
        }
    }
    assert!(claims > 400, "only {claims} claims were checked");
}

#[test]
fn several_threads_prove_a_deep_win() {
    let game = deep_win(2);
    let mut prover = prover(&game, 16, 3);
    let win = run(&mut prover, &game, 8).win.unwrap();
    assert_eq!(win.winner, game.position().side_to_move());
    checked_proof(&mut prover, &game, win);
}

#[test]
fn the_work_does_not_depend_on_timing_and_two_threads_do_that_of_one() {
    // Long enough for the adviser to be asked.
    let game = History::new(position("neutron7", "ppppppp/7/7/3*3/7/7/PPPPPPP w p 1"));
    let entries = |threads| {
        let mut prover = prover(&game, 16, threads);
        prover.work(&game.position(), Goal { winner: Color::White, within: UNLIMITED }, 50_000, &|| false);
        let mut entries: Vec<_> = prover.table.entries().map(|entry| entry.0).collect();
        entries.sort_unstable();
        entries
    };
    let (one, five) = (entries(1), entries(5));
    assert!(one == entries(2) && five == entries(5));
    // Workers that repeated each other's work would leave fewer positions.
    assert!(five.len() > one.len() * 3 / 4, "{} against {}", five.len(), one.len());
}

#[test]
fn what_was_discarded_is_proved_again_within_its_turns() {
    let game = deep_win(1);
    let mut prover = prover(&game, 1, 1);
    let win = run(&mut prover, &game, 8).win.unwrap();
    let mut forgetful = 0;
    let oracle = &mut |position: &Position, within| {
        if within < 12 && within % 3 == 0 {
            prover.forget();
            forgetful += 1;
        }
        prover.winning_turn(position, within, &|| false)
    };
    extract(&game, win.winner, win.turns as u8, oracle).unwrap().check().unwrap();
    assert!(forgetful > 10);
}

#[test]
fn a_win_that_the_move_limit_would_cut_short_is_told_apart() {
    let (position, ..) = known_values().into_iter().find(|known| known.1 == Score::Win(7)).unwrap();
    let within = |turns: u32| {
        let mut game = History::new(position);
        game.set_move_limit(position.move_number() + turns / 2 - u32::from(position.side_to_move() == Color::White));
        let mut prover = prover(&game, 4, 1);
        let run = run(&mut prover, &game, 6);
        (run.win.map(|win| win.turns), run.late_win.is_some() || run.win.is_some(), game.turns_until_draw())
    };
    let (enough, short) = (within(8), within(4));
    assert!(enough.0.is_some_and(|turns| (7..=enough.2).contains(&(turns as i32))), "{enough:?}");
    assert_eq!((short.0, short.1), (None, true));
}

#[test]
fn a_turn_that_repeats_saves_the_game() {
    let mut game = History::new(position("neutron", "5/5/3PP/*3p/2P2 w n 1"));
    for text in "a2d2,e3e5 d2e3,e2e1 e3e2,e5e3 e2a2,e1e2 a2d2,e3e5 d2e3,e2e1 e3e2,e5e3".split(' ') {
        game.push(game.position().parse_move(text).unwrap());
    }
    let fresh = History::new(game.position());
    let mut prover = prover(&fresh, 1, 1);
    assert_eq!(run(&mut prover, &fresh, 2).win.map(|win| win.turns), Some(2));
    prover.begin(&game, eval::default_network(game.position().ruleset()));
    assert_eq!(run(&mut prover, &game, 2).win, None);
}

#[test]
fn a_checkpoint_restores_the_work_into_a_table_of_any_size() {
    let (dir, game) = (tempfile::tempdir().unwrap(), deep_win(1));
    let (path, trusted) = (dir.path().join("work"), TrustedFiles::in_folder(Some(dir.path().join("trusted"))));
    let open = |prover: &mut Prover| Checkpoint::open(&path, &game, &trusted, prover);
    let (mut first, mut second) = (prover(&game, 8, 1), prover(&game, 3, 1));
    let (mut checkpoint, _) = open(&mut first).unwrap();
    assert!(open(&mut second).err().unwrap().to_string().contains("another run"));
    let win = run(&mut first, &game, 8).win;
    checkpoint.save(&first, std::time::Duration::from_secs(7)).unwrap();
    drop(checkpoint);
    // A copy from between two runs is as good as the latest version.
    let copy = std::fs::read(&path).unwrap();
    open(&mut prover(&game, 8, 1)).unwrap().0.save(&first, std::time::Duration::from_secs(8)).unwrap();
    std::fs::write(&path, copy).unwrap();
    assert_eq!(open(&mut second).unwrap().1.map(|resumed| resumed.time.as_secs()), Some(7));
    assert!(second.nodes == first.nodes && win.is_some() && run(&mut second, &game, 0).win == win);

    // Elsewhere its wins are only hints, which save most of the work.
    let mut stranger = prover(&game, 8, 1);
    Checkpoint::open(&path, &game, &TrustedFiles::in_folder(None), &mut stranger).unwrap();
    assert!(run(&mut stranger, &game, 0).win.is_none() && run(&mut stranger, &game, 8).win.is_some());
    assert!(stranger.nodes - first.nodes < first.nodes * 2 / 3, "{} after {}", stranger.nodes, first.nodes);

    let sound = std::fs::read(&path).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 2], &sound[at + 1..]].concat();
    let cases = [(changed(0), "not a checkpoint"), (changed(8), "version 0"), (changed(20), "another position")];
    let more = [(changed(900), "damaged"), (sound[..900].to_vec(), "truncated"), (sound[..16].to_vec(), "truncated")];
    for (bytes, cause) in cases.into_iter().chain(more) {
        std::fs::write(&path, bytes).unwrap();
        second.forget();
        let error = open(&mut second).err().unwrap().to_string();
        assert!(error.contains(cause) && run(&mut second, &game, 0).win.is_none(), "{error}");
    }
}

#[test]
fn an_abridged_proof_is_small_and_can_be_made_whole() {
    let game = deep_win(0);
    let mut first = prover(&game, 8, 1);
    let win = run(&mut first, &game, 8).win.unwrap();
    let whole = checked_proof(&mut first, &game, win);
    let short = abridge(&whole, &mut first, 100).unwrap();
    assert!((1..whole.claims.len() / 10).contains(&short.claims.len()) && short.check().is_err());

    let mut second = prover(&game, 8, 1);
    let mut guide = Guide::new(&short, &mut second).unwrap();
    assert!(guide.advance(&mut second, u64::MAX, &|| false) && guide.is_done());
    let again = run(&mut second, &game, 0).win.unwrap();
    assert!(checked_proof(&mut second, &game, again).turns <= whole.turns);
}

#[test]
fn a_smaller_table_does_not_shrink_the_checkpoint() {
    let (dir, game) = (tempfile::tempdir().unwrap(), deep_win(1));
    let (path, trusted) = (dir.path().join("work"), TrustedFiles::in_folder(Some(dir.path().join("trusted"))));
    let resume = |megabytes, entries: u64| {
        let mut prover = prover(&game, megabytes, 1);
        let (mut checkpoint, _) = Checkpoint::open(&path, &game, &trusted, &mut prover).unwrap();
        prover.table.make_room(u64::MAX);
        let hashes = (1..=entries).map(|number| number.wrapping_mul(0xbf58_476d_1ce4_e5b9));
        hashes.for_each(|hash| prover.table.insert(table::Entry([hash, 1 << 56 | 3 << 48])));
        (0..2).for_each(|_| checkpoint.save(&prover, std::time::Duration::ZERO).unwrap());
        let mut held: Vec<_> = prover.table.entries().map(|entry| entry.0).collect();
        held.sort_unstable();
        held
    };
    let all = resume(8, 100_000);
    assert!(resume(1, 0).len() < all.len() && resume(8, 0) == all);
}

#[test]
fn a_split_takes_a_strong_turn_and_not_one_that_only_looks_cheap() {
    let mut game = History::new(position("neutron45", "xppnp1x/cPhhh1c/7/7/5p1/C1HHH*C/x1PNPPx w n 2"));
    let parts = split(&mut prover(&game, 16, 1), &game, Color::White, 2, &|| false);
    game.push(game.position().parse_move("f2g3,e2g4").unwrap());
    assert!(parts.len() > 1 && parts.iter().all(|part| part[0] == game.moves()[0]), "{parts:?}");
}
