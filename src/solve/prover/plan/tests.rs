use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::survey::Step;
use super::*;
use crate::rules::testing::known_values;
use crate::rules::{History, Variant};
use crate::search::Score;
use crate::solve::prover::tests::{checked_proof, deep_win, prover, run};
use crate::solve::prover::{Checkpoint, UNLIMITED};
use crate::solve::trusted::TrustedFiles;

fn goal_of(game: &History) -> Goal {
    Goal { winner: game.position().side_to_move(), within: UNLIMITED }
}

#[test]
fn a_plan_leads_to_a_proof_by_the_same_work_on_one_thread_and_on_two() {
    let game = deep_win(2);
    let [one, two] = [1, 2].map(|threads| {
        let mut prover = prover(&game, 32, threads);
        let mut plan = Plan::begin(&mut prover, &game.position(), goal_of(&game)).unwrap();
        while plan.advance(&mut prover, u64::MAX, &|| false) {}
        let (nodes, win) = (prover.nodes, run(&mut prover, &game, 0).win.unwrap());
        assert_eq!(plan.cost(), 0.0);
        (nodes, checked_proof(&mut prover, &game, win).claims)
    });
    assert!(one == two);
}

#[test]
fn a_run_goes_on_with_the_plan_in_a_checkpoint() {
    let (dir, game) = (tempfile::tempdir().unwrap(), deep_win(0));
    let open = |prover: &mut Prover| {
        Checkpoint::open(&dir.path().join("work"), &game, &TrustedFiles::in_folder(None), prover).unwrap().0
    };
    let (mut first, mut second) = (prover(&game, 16, 1), prover(&game, 8, 1));
    let mut checkpoint = open(&mut first);
    let mut plan = Plan::begin(&mut first, &game.position(), goal_of(&game)).unwrap();
    while plan.turn().is_none() {
        assert!(plan.advance(&mut first, u64::MAX, &|| false));
    }
    checkpoint.save(&first, std::time::Duration::ZERO).unwrap();
    drop(checkpoint);

    open(&mut second);
    let progress = run(&mut second, &game, 0).progress(&mut second).unwrap();
    assert_eq!((progress.best_move, progress.cost), (plan.turn(), plan.cost()));
    assert!(run(&mut second, &game, 100).win.is_some());
}

#[test]
fn a_search_that_is_stopped_leaves_no_forecast() {
    let game = deep_win(0);
    let mut prover = prover(&game, 16, 1);
    let mut plan = Plan::begin(&mut prover, &game.position(), goal_of(&game)).unwrap();
    let polls = AtomicU32::new(0);
    assert!(!plan.advance(&mut prover, u64::MAX, &|| polls.fetch_add(1, Relaxed) > 7));
    let survey = Survey::of(&mut prover, &game.position(), goal_of(&game));
    assert!(matches!(survey.tasks[..], [Task { need: Need::Search(10_000), .. }]));
}

#[test]
fn a_plan_ends_if_its_root_is_proved_before_it_is_searched() {
    let game = History::new(known_values().into_iter().find(|known| known.1 == Score::Win(3)).unwrap().0);
    let mut prover = prover(&game, 4, 1);
    let mut plan = Plan::begin(&mut prover, &game.position(), goal_of(&game)).unwrap();
    let got_on = [(); 2].map(|()| plan.advance(&mut prover, u64::MAX, &|| false));
    assert_eq!((got_on, plan.cost()), ([true, false], 0.0));
}

/// The positions after so many turns, none of which decides anything at a glance, that lead to `end`.
fn way(prover: &mut Prover, goal: Goal, from: &Position, end: &Position, turns: u32) -> Option<Vec<Position>> {
    if turns == 0 {
        return (from.key() == end.key()).then(Vec::new);
    }
    let branches = prover.look(from, goal).branches;
    let mut open = branches.iter().filter(|branch| !branch.status.is_settled()).map(|branch| from.play(branch.turn));
    open.find_map(|next| Some([vec![next], way(prover, goal, &next, end, turns - 1)?].concat()))
}

#[test]
fn a_turn_that_lets_the_defender_repeat_calls_for_another() {
    let game = History::new(Variant::Neutreeko.start());
    let (root, goal, prover) = (game.position(), goal_of(&game), &mut prover(&game, 4, 1));
    let circle = way(prover, goal, &root, &root, 4).unwrap();
    let mut forecast = |position: &Position, by_score| {
        revise(prover, position, goal, |_| Forecast { by_score, searched: 4e6, tried: 0.0 });
    };
    // Every other reply is easy.
    for defence in circle.iter().step_by(2) {
        defence.legal_moves().into_iter().for_each(|reply| forecast(&defence.play(reply), 1e3));
    }
    circle.iter().for_each(|position| forecast(position, 1e7));

    let survey = Survey::of(prover, &root, goal);
    let widens = |task: &Task| task.position.key() == circle[1].key() && matches!(task.need, Need::Rival(..));
    assert!(survey.cost > 1e7 && survey.tasks.iter().any(widens));
}

#[test]
fn a_position_is_reviewed_ever_deeper_as_its_work_grows_unless_it_is_nearly_proved() {
    let game = deep_win(0);
    let (root, winner) = (game.position(), goal_of(&game).winner);
    let reviews = |cost: f32| {
        let table = &mut prover(&game, 4, 1).table;
        let line = [Step { position: root, turn: root.legal_moves()[0], cost }];
        let mut after = |laps| review::count_lap(table, &line, winner).pop().map(|due| (laps, due.nodes >> 20));
        (1..=600).filter_map(&mut after).collect::<Vec<_>>()
    };
    assert_eq!(reviews(1e12), [(8, 16), (32, 64), (128, 256)]);
    assert_eq!(reviews(1e8), [(8, 16)]);
}

#[test]
fn a_review_outweighs_the_short_searches_but_not_a_hopeless_cost() {
    let game = History::new(Variant::Neutron7.start());
    let (root, goal, prover) = (game.position(), goal_of(&game), &mut prover(&game, 4, 1));
    let [cheap, advised] = ["a1a6", "c1c6"].map(|text| root.parse_move(text).unwrap());
    let mut choice = |nodes, cost: f32| {
        for (turn, searched, by_score) in [(cheap, 4e6, 1e7), (advised, nodes, cost)] {
            let next = root.play(turn);
            for reply in next.legal_moves() {
                revise(prover, &next.play(reply), goal, |_| Forecast { by_score, searched: 1.0, tried: 0.0 });
            }
            revise(prover, &next, goal, |_| Forecast { by_score, searched, tried: 0.0 });
        }
        revise(prover, &root, goal, |_| Forecast { by_score: 1e9, searched: nodes, tried: 0.0 });
        let survey = Survey::of(prover, &root, goal);
        assert_eq!(survey.line[0].position.key(), root.key());
        survey.turn.map(|turn| root.play(turn)).map(|next| key(&next, goal.winner))
    };
    let after = |turn| Some(key(&root.play(turn), goal.winner));
    assert!(choice(4e6, 1e9) == after(cheap));
    assert!(choice(16e6, 1e9) == after(advised));
    assert!(choice(16e6, 1e13) == after(cheap));
}

#[test]
fn a_review_is_trusted_until_one_further_down_its_line_finds_far_more_work() {
    let game = History::new(Variant::Neutron7.start());
    let (root, goal) = (game.position(), goal_of(&game));
    let mut next = root;
    let mut line = Vec::new();
    for [turn, reply] in [["b1b6", "d4d2,e7e2"], ["d2a2,e1a5", "a2a4,c7c2"]] {
        line.push(Step { position: next, turn: next.parse_move(turn).unwrap(), cost: 1e9 });
        next = [turn, reply].iter().fold(next, |position, text| position.play(position.parse_move(text).unwrap()));
    }
    let defence = root.play(line[0].turn);
    let is_still_trusted = |by_score| {
        let prover = &mut prover(&game, 4, 1);
        let promise = Forecast { by_score, searched: 16e6, tried: 0.0 };
        let own = revise(prover, &root, goal, |_| promise);
        revise(prover, &defence, goal, |_| promise);
        review::hold(prover, goal, &line, &[Question::new(next, 5000)], &|| false);

        let read = |position: Position| Forecast::read(&prover.table, key(&position, goal.winner));
        let picked = next.legal_moves().into_iter().filter_map(|turn| read(next.play(turn)));
        assert_eq!(picked.map(|forecast| forecast.searched).collect::<Vec<_>>(), [read(next).unwrap().searched]);
        own.advises(read(defence).unwrap())
    };
    // White's lead is narrow there, so the review foretells a large proof.
    assert_eq!([1e4, 1e15].map(is_still_trusted), [false, true]);
}

#[test]
fn a_lap_counts_even_if_it_ends_in_other_work_than_the_plan() {
    let game = deep_win(0);
    let prover = &mut prover(&game, 16, 1);
    let mut plan = Plan::begin(prover, &game.position(), goal_of(&game)).unwrap();
    while plan.turn().is_none() {
        assert!(plan.advance(prover, u64::MAX, &|| false));
    }
    while review::laps(prover) == 0 {
        prover.nodes += 1 << 20;
    }
    plan.advance(prover, 1, &|| false);
    let line = [Step { position: game.position(), turn: plan.turn().unwrap(), cost: 1e12 }];
    let is_due = |_: &u32| !review::count_lap(&mut prover.table, &line, goal_of(&game).winner).is_empty();
    assert_eq!((2..=8).find(is_due), Some(8));
}
