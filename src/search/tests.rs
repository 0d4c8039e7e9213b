//! The search against plain negamax, and against positions whose values are known.

use super::score::{self, INFINITE};
use super::*;
use crate::eval::{self, Evaluator};
use crate::rules::testing::{at_run_time, known_values, position, random_positions, random_rulesets, rulesets};
use crate::rules::{Family, History, Position, Ruleset, Steps, Variant};

fn searcher(threads: usize) -> Searcher {
    let mut searcher = Searcher::new(2).unwrap();
    searcher.set_threads(threads).unwrap();
    searcher
}

/// Searches, and checks that every line is legal and goes on no longer than the game.
fn search(searcher: &mut Searcher, game: &History, limits: &Limits, multi_pv: usize, selective: bool) -> Report {
    let (turns, control) = (&game.position().legal_moves(), &Control::default());
    let task = SearchTask { multi_pv, selective, ..SearchTask::plain(game, turns, limits, control) };
    let report = searcher.run(&task, &mut |_| {});
    for line in &report.lines {
        let mut outcomes = game.outcomes_along(&line.moves).take(line.moves.len() - 1);
        assert!(game.outcome().is_some() || outcomes.all(|outcome| outcome.is_none()), "{game:?} {line:?}");
    }
    report
}

fn network(variant: impl Into<Ruleset>) -> Evaluator {
    Evaluator::new(eval::default_network(variant.into()))
}

fn mate(turns: u32) -> Limits {
    Limits { mate: Some(turns), ..Limits::default() }
}

fn depth(turns: u32) -> Limits {
    Limits { depth: Some(turns), ..Limits::default() }
}

/// Every legal turn, no table and no order. Only the leaves, which would take too long, use a window.
fn negamax<G: Searchable>(position: &G, depth: i32, line: &mut Vec<u64>, network: &mut Evaluator) -> i32 {
    let ply = line.len() as i32;
    if line.contains(&position.key()) {
        return 0;
    }
    if depth == 0 || position.count_turns() == 0 || ply > 0 && position.verdict().is_some() {
        return leaf(position, ply, -INFINITE, INFINITE, network);
    }
    line.push(position.key());
    let best =
        position.legal_turns().iter().map(|&turn| -negamax(&position.play_turn(turn), depth - 1, line, network)).max();
    line.pop();
    best.unwrap()
}

fn leaf<G: Searchable>(position: &G, ply: i32, alpha: i32, beta: i32, network: &mut Evaluator) -> i32 {
    let mut steps = Steps::new();
    position.candidates(&mut steps);
    let doomed = position.count_turns() == 0 || steps.is_empty();
    if let Some(verdict) = position.verdict().or(doomed.then(|| position.forced_result())) {
        return score::of_verdict(verdict, ply, i32::MAX);
    }
    let mut best = -INFINITE;
    if !position.in_check() {
        best = position.evaluate(network);
        steps.clear();
        position.noisy_steps(&mut steps);
    }
    steps.sort_by_key(|&step| -position.gain(step));
    for step in steps {
        if best < beta {
            best = best.max(-leaf(&position.play(step), ply + 1, -beta, -alpha.max(best), network));
        }
    }
    best
}

#[test]
fn the_search_scores_as_plain_negamax_does() {
    let mut searcher = searcher(1);
    for variant in rulesets() {
        let positions = random_positions(variant, 400).into_iter().step_by(13).filter(|p| p.outcome().is_none());
        // In chess a stalemate at a leaf goes unseen, which needs few men.
        for position in positions.filter(|p| variant.family() != Family::NeutralKing || p.legal_moves().len() > 8) {
            for turns in 1..=if variant.terrain().squares.count_ones() <= 25 { 3 } else { 2 } {
                searcher.clear();
                let report = search(&mut searcher, &History::new(position), &depth(turns), 1, false);
                let expected = with_board!(&position.board, board => negamax(board, turns as i32, &mut Vec::new(), &mut network(variant)));
                assert_eq!(report.lines[0].score, Score::from_value(expected), "{position:?} at depth {turns}");
            }
        }
    }
}

#[test]
fn go_mate_finds_each_shortest_win_with_its_whole_line() {
    for threads in [1, 3] {
        let mut searcher = searcher(threads);
        for (position, truth, best) in known_values() {
            let Score::Win(turns @ ..=7) = truth else { continue };
            searcher.clear();
            let game = History::new(position);
            let report = search(&mut searcher, &game, &mate(7), 1, true);
            let Line { score, moves, .. } = &report.lines[0];
            assert_eq!((*score, moves.len()), (truth, turns as usize), "{position:?}");
            assert_eq!(game.outcomes_along(moves).last().flatten().unwrap().winner, Some(position.side_to_move()));
            assert!(best.is_empty() || best.contains(&moves[0].to_string().as_str()), "{position:?}");
            assert_eq!(search(&mut searcher, &game, &mate(turns - 1), 1, true).no_win_within, Some(turns - 1));
        }
    }
}

#[test]
fn go_mate_on_the_run_time_board_finds_the_same_wins() {
    let mut searcher = searcher(1);
    for (position, truth, _) in known_values() {
        let Score::Win(turns @ ..=5) = truth else { continue };
        if position.ruleset().family() != crate::rules::Family::Neutron {
            continue;
        }
        let game = History::new(at_run_time(position.ruleset()).position(&position.to_string()).unwrap());
        searcher.clear();
        assert_eq!(search(&mut searcher, &game, &mate(turns), 1, true).lines[0].score, truth, "{position:?}");
    }
}

/// By the bare rules: whether the side to move, or else its opponent, wins within `turns`.
fn is_won(position: &Position, by_mover: bool, turns: u32) -> bool {
    if let Some(outcome) = position.outcome() {
        return (outcome.winner == Some(position.side_to_move())) == by_mover;
    }
    let mut next = position.legal_moves().into_iter().map(|turn| is_won(&position.play(turn), !by_mover, turns - 1));
    turns > 0 && if by_mover { next.any(|won| won) } else { next.all(|won| won) }
}

#[test]
fn on_invented_boards_a_mate_is_what_the_bare_rules_give() {
    let (mut searcher, mut deep_wins) = (searcher(1), 0);
    let positions = random_rulesets(150).into_iter().flat_map(|variant| random_positions(variant, 12));
    for position in positions.filter(|p| (1..30).contains(&p.legal_moves().len())) {
        let shortest = (1..=3).find(|&turns| is_won(&position, true, turns)).map(Score::Win);
        for limits in [mate(3), depth(3)] {
            searcher.clear();
            let score = search(&mut searcher, &History::new(position), &limits, 1, false).lines[0].score;
            assert_eq!(Some(score).filter(|&score| score >= Score::Win(3)), shortest, "{position:?}");
        }
        deep_wins += usize::from(shortest.is_some_and(|score| score < Score::Win(1)));
    }
    assert!(deep_wins > 30, "only {deep_wins} wins took more than a turn");
}

#[test]
fn no_mate_score_contradicts_a_known_value() {
    for threads in [1, 3] {
        let (mut searcher, mut proofs, mut variant) = (searcher(threads), 0, Variant::default());
        for (position, truth, _) in known_values() {
            if std::mem::replace(&mut variant, position.ruleset().base()) != variant {
                searcher.clear();
            }
            let limits = Limits { nodes: Some(20_000), ..Limits::default() };
            let score = search(&mut searcher, &History::new(position), &limits, 1, true).lines[0].score;
            match (score, truth) {
                (Score::Centipawns(_), _) => continue,
                (Score::Win(claimed), Score::Win(turns)) | (Score::Loss(claimed), Score::Loss(turns))
                    if turns <= claimed => {}
                _ => panic!("{position:?} is {truth:?}, not {score:?}"),
            }
            proofs += 1;
        }
        assert!(proofs > 250, "only {proofs} positions were decided");
    }
}

#[test]
fn threads_leave_out_no_step_that_they_put_off() {
    let (mut searcher, mut searched) = (searcher(3), 0);
    for (position, truth, _) in known_values() {
        if let (Score::Win(turns @ 5..=7) | Score::Loss(turns @ 5..=7), 5) = (truth, position.ruleset().base().files())
        {
            searcher.clear();
            let report = search(&mut searcher, &History::new(position), &depth(turns), 1, false);
            assert_eq!(report.lines[0].score, truth, "{position:?}");
            searched += 1;
        }
    }
    assert!(searched > 50, "only {searched} positions were searched");
}

fn game(variant: &str, fen: &str, moves: &str) -> History {
    let mut game = History::new(position(variant, fen));
    moves.split_whitespace().for_each(|text| game.push(game.position().parse_move(text).unwrap()));
    game
}

#[test]
fn a_repetition_draws_only_in_the_game_that_has_it() {
    // Black, far behind, can repeat. Searching that first must not make the fresh position look drawn.
    let fen = "8/8/8/7k/8/8/PPP5/RRN5 w - - 0 1";
    let repeating = game("neutralking", fen, "h5g5 g5h5 h5g5");
    let mut searcher = searcher(1);
    let drawn = search(&mut searcher, &repeating, &depth(5), 1, true);
    assert_eq!(drawn.lines[0], Line::new(Score::Centipawns(0), vec![repeating.moves()[1]]));
    let fresh = search(&mut searcher, &History::new(repeating.position()), &depth(5), 1, true);
    assert!(fresh.lines[0].score < Score::Centipawns(-300), "{fresh:?}");
}

#[test]
fn a_win_that_a_count_would_cut_short_is_not_claimed() {
    let mut searcher = searcher(1);
    let (position, ..) = known_values().into_iter().find(|known| known.1 == Score::Win(5)).unwrap();
    let mut short = History::new(position);
    short.set_move_limit(position.move_number() + 1);
    let slow_mate = |clock: u32| game("neutralking", &format!("8/6k1/8/8/8/8/1R6/R7 w - - {clock} 90"), "");
    for (free, cut) in [(History::new(position), short), (slow_mate(0), slow_mate(99))] {
        for limits in [mate(7), depth(7)] {
            searcher.clear();
            let unhindered = search(&mut searcher, &free, &limits, 1, true).lines[0].score;
            assert!(unhindered > Score::Centipawns(300), "{unhindered:?}");
            let hindered = search(&mut searcher, &cut, &limits, 1, true).lines[0].score;
            // The move that `go mate` falls back on is not searched as far as the limit.
            assert!(
                matches!(hindered, Score::Centipawns(value) if value == 0 || limits.mate.is_some()),
                "{hindered:?}"
            );
        }
    }
}

#[test]
fn a_position_whose_count_has_run_out_does_not_take_a_fresh_ones_proof() {
    let mut searcher = searcher(1);
    let [fresh, late] = [0, 97].map(|clock| game("neutralking", &format!("8/6k1/8/8/8/8/1R6/R7 w - - {clock} 90"), ""));
    assert_eq!(search(&mut searcher, &fresh, &mate(7), 1, true).lines[0].score, Score::Win(5));
    assert_eq!(search(&mut searcher, &late, &mate(7), 1, true).no_win_within, Some(7));
}

#[test]
fn multi_pv_scores_each_turn_as_a_search_of_it_alone_would() {
    let position = Variant::Neutron.start();
    let report = search(&mut searcher(1), &History::new(position), &depth(3), 99, false);
    assert_eq!(report.lines.len(), 13);
    assert!(report.lines.is_sorted_by(|a, b| a.score >= b.score));
    for line in report.lines {
        let alone = with_board!(&position.play(line.moves[0]).board, next => -negamax(next, 2, &mut vec![position.key()], &mut network(Variant::Neutron)));
        assert_eq!(line.score, Score::from_value(alone));
    }
}

#[test]
fn a_turn_that_allows_a_win_still_draws_if_it_repeats() {
    let moves = "a2d2,e3e5 d2e3,e2e1 e3e2,e5e3 e2a2,e1e2 a2d2,e3e5 d2e3,e2e1 e3e2,e5e3";
    let repeating = game("neutron", "5/5/3PP/*3p/2P2 w n 1", moves);
    let score = |game: &History| search(&mut searcher(1), game, &depth(4), 1, true).lines[0].score;
    assert_eq!([score(&History::new(repeating.position())), score(&repeating)], [Score::Loss(2), Score::Centipawns(0)]);

    let mut before = repeating.clone();
    let turns = &[before.pop().unwrap()];
    let (limits, control) = (&mate(3), &Control::default());
    let task = SearchTask::plain(&before, turns, limits, control);
    assert_eq!(searcher(1).run(&task, &mut |_| {}).no_win_within, Some(3));
}

#[test]
fn a_search_cut_off_anywhere_has_a_move_and_keeps_what_it_has_proved() {
    let mut searcher = searcher(1);
    let mut search_for = |game: &History, limits: &Limits| {
        searcher.clear();
        search(&mut searcher, game, limits, 1, true)
    };
    let mut refutations = 0;
    for (position, ..) in known_values().into_iter().filter(|known| matches!(known.1, Score::Loss(7..=9))).take(12) {
        let game = History::new(position);
        let whole = search_for(&game, &depth(8)).nodes.min(4000);
        let mut lost = false;
        for nodes in (1..whole).step_by(97) {
            let report = search_for(&game, &Limits { nodes: Some(nodes), ..Limits::default() });
            let proved = matches!(report.lines[0].score, Score::Loss(_));
            assert!(report.best_move == Some(report.lines[0].moves[0]) && (proved || !lost), "{position:?} at {nodes}");
            lost = proved;
        }
        refutations += usize::from(lost);
    }
    assert!(refutations > 0);
}

#[test]
fn a_symmetric_position_does_not_take_another_ones_proof() {
    let mut searcher = searcher(1);
    let scores =
        [("p3p1p/1p4p/P3P1P/2p3*/5Pp/P5P/6P b p 1", "b6a6"), ("2p4/PP3PP/2P4/4p1*/p4P1/p1p2pp/P6 b p 1", "c2b2")].map(
            |(fen, turn)| {
                let game = &game("neutron7", fen, "");
                let (turns, limits, control) =
                    (&[game.position().parse_move(turn).unwrap()], &mate(5), &Control::default());
                let task = SearchTask::plain(game, turns, limits, control);
                searcher.run(&task, &mut |_| {}).no_win_within
            },
        );
    assert_eq!(scores, [None, Some(5)]);
}

#[test]
fn no_position_can_hold_a_search_long_past_its_limit() {
    let crowded = game("neutralking", "4Br1b/3RnrB1/1nN2N2/n2NBRn1/1R1rR3/1r1B2bb/1N2b2k/8 w - - 0 1", "");
    let others = Variant::ALL.iter().flat_map(|&variant| random_positions(variant, 40)).map(History::new);
    let mut searcher = searcher(1);
    for game in others.filter(|game| game.outcome().is_none()).chain([crowded]) {
        for (nodes, multi_pv) in [(1, 1), (1, 999), (3000, 1)] {
            searcher.clear();
            let report =
                search(&mut searcher, &game, &Limits { nodes: Some(nodes), ..Limits::default() }, multi_pv, true);
            assert!(report.best_move.is_some() && report.nodes < nodes + 4000, "{game:?}: {}", report.nodes);
        }
    }
}

#[test]
fn a_score_that_is_not_a_bound_is_one_that_the_iteration_settles_on() {
    let (mut searcher, mut bounds) = (searcher(1), 0);
    let mut search_for = |game: &History, limits: &Limits| {
        searcher.clear();
        search(&mut searcher, game, limits, 1, true)
    };
    for game in random_positions(Variant::Bobail, 12).into_iter().filter(|p| p.outcome().is_none()).map(History::new) {
        for nodes in (500..12_000).step_by(250) {
            let cut = search_for(&game, &Limits { nodes: Some(nodes), ..Limits::default() });
            let whole = search_for(&game, &depth(cut.depth));
            if cut.lines[0].lower_bound {
                assert!(whole.nodes > cut.nodes && !whole.lines[0].lower_bound);
                bounds += 1;
            } else if cut.best_move == whole.best_move && matches!(whole.lines[0].score, Score::Centipawns(_)) {
                assert_eq!(cut.lines[0].score, whole.lines[0].score, "{game:?} at {nodes}");
            }
        }
    }
    assert!(bounds > 0);
}
