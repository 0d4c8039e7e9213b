//! A review says only what is true, and says why.

use std::collections::HashSet;

use neutron::engine::jobs::{Job, PuzzlesRequest, ReviewRequest, ReviewedTurn};
use neutron::engine::{Drawing, Theme};
use neutron::rules::variants::parse_definition;
use neutron::{
    Color, Control, Engine, History, Limits, Mistake, Move, Position, Reason, Record, Ruleset, Score, Variant,
};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::process::{Process, command, own_engine, run};

fn review(engine: &mut Engine, game: &History, depth: u32) -> Vec<ReviewedTurn> {
    let request = ReviewRequest { depth: Some(depth), nodes: Some(3000), ..ReviewRequest::default() };
    request.run(engine, game, &Control::default(), &mut |_| {}).unwrap().turns
}

fn small_engine() -> Engine {
    let mut engine = own_engine();
    engine.set_hash(1).unwrap();
    engine
}

/// Random turns that do not lose at once, for as long as there are any.
fn careless_game(start: Position, rng: &mut Xoshiro256PlusPlus) -> History {
    let mut game = History::new(start);
    while game.outcome().is_none() && game.moves().len() < 12 {
        let (position, mut turns) = (game.position(), game.position().legal_moves());
        let tried: Vec<Move> = turns.sample(rng, 3).copied().collect();
        turns = tried.iter().copied().filter(|&turn| position.play(turn).outcome().is_none()).collect();
        game.push(*turns.first().unwrap_or(&tried[0]));
    }
    game
}

fn winner(position: &Position) -> Option<Color> {
    position.outcome()?.winner
}

/// Plays out a line that `side` is said to win, and holds the theme, the sentence and the drawing to what happens.
fn replay(start: Position, line: &[Move], side: Color, theme: Theme, why: &str, drawing: Option<&Drawing>) {
    let after = |turns: &[Move]| turns.iter().fold(start, |position, &turn| position.play(turn));
    let (before, end) = (after(&line[..line.len() - 1]), after(line));
    let context = format!("{start:?} {line:?} {theme:?} {why}");
    let Some(drawing) = drawing else { return assert_eq!(theme, Theme::ForcedWin, "{context}") };
    let board = start.ruleset().position(&drawing.fen).unwrap();
    assert!(winner(&end) == Some(side) && line[..drawing.turns] == drawing.moves, "{context}");
    assert!(board == after(&drawing.moves) || theme == Theme::TwoLanes && !board.neutron_due(), "{context}");
    for lane in &drawing.lanes {
        let is_clear = lane[1..].iter().all(|&square| board.piece_at(square).is_none());
        let goal = lane.last().unwrap();
        assert!(board.piece_at(lane[0]) == Some('*') && is_clear && why.contains(&goal.to_string()), "{context}");
        let is_low = (side == Color::White) != start.ruleset().has_far_goal();
        assert_eq!(goal.rank(), if is_low { 0 } else { start.ruleset().ranks() - 1 }, "{context}");
    }
    let (reason, last_mover) = (end.outcome().unwrap().reason, before.side_to_move());
    let all_lose = before.legal_moves().iter().all(|&turn| winner(&before.play(turn)) == Some(side));
    let marked: String = drawing.squares.iter().map(|&square| board.piece_at(square).unwrap()).collect();
    let holds = match theme {
        Theme::OpenLane => reason == Reason::NeutronHome && last_mover == side && drawing.lanes.len() == 1,
        Theme::TwoLanes => reason == Reason::NeutronHome && last_mover == side && drawing.lanes.len() > 1,
        Theme::ForcedHome => reason == Reason::NeutronHome && last_mover != side && all_lose,
        Theme::OwnGoal => reason == Reason::NeutronHome && last_mover != side && !all_lose,
        Theme::Trapped => reason == Reason::NoLegalTurn && marked.starts_with('*') && marked.len() > 2,
        Theme::Blocked => reason == Reason::NoLegalTurn,
        Theme::ThreeInARow => {
            reason == Reason::ThreeInARow && marked == if side == Color::White { "PPP" } else { "ppp" }
        }
        Theme::Checkmate => reason == Reason::Checkmate && marked == "k",
        _ => false,
    };
    assert!(holds, "{context}");
}

#[test]
fn every_explanation_comes_true_when_its_line_is_played() {
    let (mut engine, mut rng, mut themes) = (small_engine(), Xoshiro256PlusPlus::seed_from_u64(1), HashSet::new());
    let odd = ["{ start = 'pppp/1x2/1*2/4/PPPP w p' }", "{ neutron-lines = 'orthogonal', pawn = 'steps' }"];
    let odd = odd.map(|text| parse_definition("odd", text).unwrap());
    for ruleset in Ruleset::built_in().chain(odd) {
        for _ in 0..if ruleset.files() > 5 { 1 } else { 3 } {
            for turn in review(&mut engine, &careless_game(ruleset.start(), &mut rng), 3) {
                let is_proved = turn.score.turns().or(turn.bestscore.turns()).is_some();
                assert_eq!(turn.why.is_some(), turn.mark.is_some() && is_proved, "{turn:?}");
                let Some((theme, why)) = turn.theme.zip(turn.why) else { continue };
                let loses = matches!(turn.score, Score::Loss(_));
                let (line, side) = if loses { (turn.pv, !turn.side) } else { (turn.bestpv, turn.side) };
                replay(ruleset.position(&turn.fen).unwrap(), &line, side, theme, &why, turn.drawing.as_ref());
                themes.insert(theme);
            }
        }
        let stock = PuzzlesRequest { count: 1000, games: 0, ..PuzzlesRequest::default() };
        let game = History::new(ruleset.start());
        for puzzle in stock.run(&mut engine, &game, &Control::default(), &mut |_| {}).unwrap().puzzles {
            if puzzle.turns.is_some() {
                replay(
                    puzzle.fen,
                    &puzzle.pv,
                    puzzle.fen.side_to_move(),
                    puzzle.theme,
                    &puzzle.why,
                    puzzle.drawing.as_ref(),
                );
            }
            themes.insert(puzzle.theme);
        }
    }
    let common = [Theme::OpenLane, Theme::TwoLanes, Theme::Trapped, Theme::ForcedHome, Theme::ThreeInARow];
    assert!(common.iter().all(|theme| themes.contains(theme)), "{themes:?}");
}

#[test]
fn every_win_and_loss_in_a_review_is_true_of_its_turn() {
    let ruleset = parse_definition("small", "{ start = 'ppp1/4/1*2/4/1PPP w p' }").unwrap();
    let (mut engine, mut table, mut rng) = (small_engine(), small_engine(), Xoshiro256PlusPlus::seed_from_u64(1));
    engine.set_use_tables(false);
    assert!(table.solve(&History::new(ruleset.start()), &Limits::default()).unwrap().exact);
    let (mut limits, mut proved) = (Limits::default(), 0);
    limits.depth = Some(2);
    for _ in 0..300 {
        for turn in engine.review(&careless_game(ruleset.start(), &mut rng), &limits).turns {
            for line in [turn.best(), &turn.played_line].into_iter().filter(|line| line.score.turns().is_some()) {
                // The winner's turn is the first or the second.
                let at = usize::from(matches!(line.score, Score::Loss(_)));
                let Some(&winning) = line.moves.get(at) else { continue };
                let position = line.moves[..at].iter().fold(turn.position, |position, &mv| position.play(mv));
                let values = table.probe_moves(&position).unwrap().unwrap();
                let value = Score::from(values.iter().find(|it| it.0 == winning).unwrap().1);
                assert!(value >= Score::Win(line.score.turns().unwrap() - at as u32), "{position} {line:?}");
                proved += 1;
            }
        }
    }
    assert!(proved > 1000);
}

#[test]
fn a_turn_that_only_an_estimate_foresaw_is_not_called_a_win() {
    let game = "a1a4 c3b4,d5a2 b4b2,b1e4 b2e2,c5c2 e2e3,a4d4";
    let reviewed = run(&["review", "-", "--json", "--depth", "4"], game).json();
    assert!(reviewed[0]["turns"][4]["score"]["mate"].as_i64() < Some(0), "{reviewed:?}");
}

#[test]
fn the_loss_of_one_turn_is_not_taken_for_that_of_its_position() {
    // With so many nodes, the search of the last turn's position ends on a bound, and the turn that leads there loses.
    let game = "pp1p1/1P1*1/4p/2p1P/PPP2 w n 3\nd4e4,a1e5 e4d4,b5d3";
    let reviewed = run(&["review", "-", "--variant", "bobail", "--json", "--nodes", "1165"], game).json();
    assert!(reviewed[0]["turns"][0]["score"]["cp"].is_i64(), "{reviewed:?}");
}

fn reviewed(variant: &str, game: &str, more: &[&str]) -> Vec<Value> {
    let ended = run(&[&["review", "-", "--variant", variant, "--json", "--nodes", "5000"], more].concat(), game);
    ended.json()[0]["turns"].as_array().unwrap().clone()
}

#[test]
fn the_sentence_names_the_lane_or_the_trap() {
    let turn = &reviewed("neutron", "b1b4 c3c2,a5a2", &[])[1];
    assert_eq!(turn["why"], "This leaves the diagonal from c2 to b1 open: White sends the neutron to b1.");
    assert_eq!(turn["drawing"]["lanes"], json!([["c2", "b1"]]));
    let turn = &reviewed("neutron", "b1b4 c3c2,a5a2 c2c4,c1e3", &[])[2];
    assert!(turn["theme"] == "trapped" && turn["mark"] == "??", "{turn}");
}

#[test]
fn a_winning_first_turn_is_never_called_a_mistake() {
    for (variant, turn) in [("neutron7", "b1g6"), ("neutron7x5", "b1b4"), ("neutron7x5", "a1a4"), ("bobail", "d1d4")] {
        let known = &reviewed(variant, turn, &[])[0];
        assert!(known["mistake"].is_null() && known["score"]["mate"].as_i64() > Some(0), "{known}");
    }
    // The proof has a win here, and nothing is known of this turn.
    assert_eq!(reviewed("neutron7", "b1b6", &[])[0]["mistake"], Value::Null);
}

#[test]
fn without_a_table_no_claim_contradicts_the_solution() {
    let (mut solved, mut bare) = (small_engine(), small_engine());
    bare.set_use_tables(false);
    let (mut rng, mut claims) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
    for _ in 0..10 {
        let game = careless_game(Variant::Neutreeko.start(), &mut rng);
        for (exact, searched) in review(&mut solved, &game, 1).iter().zip(review(&mut bare, &game, 5)) {
            if matches!(searched.mistake, Some(Mistake::ThrewWin | Mistake::MissedWin)) {
                assert_eq!(exact.mistake, Some(Mistake::ThrewWin), "{searched:?}");
                claims += 1;
            }
            assert!(searched.score.turns().is_none() || searched.score.turns() >= exact.score.turns(), "{searched:?}");
        }
    }
    assert!(claims > 0);
}

#[test]
fn no_turn_is_blamed_after_a_first_turn_that_wins() {
    for (variant, game) in [("neutron7", "b1g6 d4d2,a7a2"), ("bobail", "d1d4 c3c2,a5a2")] {
        let reply = &reviewed(variant, game, &[])[1];
        assert!(reply["mistake"].is_null() && reply["bestscore"]["mate"].as_i64() < Some(0), "{reply}");
    }
}

#[test]
fn nothing_is_won_in_a_game_that_the_move_limit_has_ended() {
    let fen = "ppppp/5/P1*2/5/PP1PP b n 251";
    let analysed = &run(&["analyse", "--fen", fen, "--exact", "--json", "--depth", "3"], "").json()[0];
    assert_eq!((&analysed["score"], &analysed["words"]), (&json!({ "cp": 0 }), &json!("Draw")));
    assert!(run(&["analyse", "--fen", fen, "--depth", "3"], "").lines.iter().all(|line| !line.contains("wins")));

    let puzzles = |number: u32, more: &[&str]| {
        let game = format!("[FEN \"p4/5/1P3/2p2/Pp1P1 w p {number}\"]\n*");
        run(&[&["puzzles", "-", "--variant", "neutreeko"], more].concat(), game).lines.len()
    };
    assert_eq!(
        [puzzles(1, &[]), puzzles(240, &[]), puzzles(251, &[]), puzzles(251, &["--move-limit", "0"])],
        [1, 0, 0, 1]
    );
    let unlimited = "[Variant neutreeko] [MoveLimit \"0\"] [FEN \"p4/5/1P3/2p2/Pp1P1 w p 251\"]\n*";
    assert_eq!(run(&["puzzles", "-", "--variant", "neutreeko"], unlimited).lines.len(), 1);
    assert_eq!(reviewed("neutreeko", "p4/5/1P3/2p2/Pp1P1 w p 251\nd1e1", &[])[0]["mark"], Value::Null);
}

#[test]
fn a_reviewed_game_names_the_limit_that_has_drawn_it() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("out.pgn");
    run(&["review", "-", "--depth", "1", "--move-limit", "1", "--pgn", file.to_str().unwrap()], "b1b4 c3d2,b5a4");
    let game = Record::read(&std::fs::read(file).unwrap()[..], Variant::Neutron).next().unwrap().unwrap();
    assert_eq!((game.move_limit(), game.result.to_string()), (Some(1), "1/2-1/2".to_owned()));
}

#[test]
fn mirror_images_are_one_puzzle() {
    let games = include_str!("../data/records/mirror-puzzles.pgn");
    assert_eq!(run(&["puzzles", "-", "--variant", "neutreeko"], games).lines.len(), 2);
}

#[test]
fn puzzles_that_cannot_exist_are_refused_at_once() {
    for (wish, cause) in [
        ("--theme checkmate", "no puzzle of neutron can have this theme"),
        ("--difficulty easy --min-turns 5", "at once"),
        ("--theme only_defence --max-turns 30", "at once"),
        ("--min-turns 6 --max-turns 5", "at once"),
    ] {
        let ended = run(&Vec::from_iter(["puzzles"].into_iter().chain(wish.split(' '))), "");
        assert!(ended.status == Some(1) && ended.errors.contains(cause), "{ended:?}");
    }
}

#[test]
fn one_game_of_a_file_can_be_reviewed() {
    let games = include_str!("../data/records/mirror-puzzles.pgn");
    let review = |number| run(&["review", "-", "--variant", "neutreeko", "--json", "--game", number], games);
    assert_eq!(Vec::from_iter(review("2").json().iter().map(|review| review["game"].as_u64())), [Some(2)]);
    assert!(review("99").errors.contains("there is no game 99"));
}

#[test]
fn the_quiz_shows_a_solution_as_long_as_its_task_says() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("one.epd");
    std::fs::write(&file, "3pp/3PP/PPP2/3*p/1p2p b n bm d2e3,e1d2; c0 \"Black wins in 6 turns\";").unwrap();
    let quiz = run(&["play", "--variant", "bobail", "--depth", "4", "--puzzles", file.to_str().unwrap()], "skip\n");
    let solution = quiz.lines.iter().find_map(|line| line.split_once("The solution: ")).unwrap().1;
    assert_eq!(solution.split(' ').count(), 6, "{solution}");
}

#[test]
fn the_quiz_judges_a_turn_under_the_move_limit() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("start.epd");
    std::fs::write(&file, "ppppp/5/2*2/5/PPPPP w p bm b1b4;").unwrap();
    for (limit, is_lost) in [("250", true), ("2", false)] {
        let quiz = run(&["play", "--depth", "9", "--move-limit", limit, "--puzzles", file.to_str().unwrap()], "a1b2\n");
        assert_eq!(quiz.lines.iter().any(|line| line.contains("Black wins")), is_lost, "{quiz:?}");
    }
}

#[test]
fn a_killed_review_keeps_its_finished_games_and_a_second_one_is_kept_out() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("out.pgn");
    let args = ["review", "-", "--json", "--depth", "1", "--pgn", file.to_str().unwrap()];
    let mut first = Process::start(command(&args));
    first.send("[Event \"a\"]\n\n1. b1b4 *\n\n".repeat(3));
    // A game is in the file before the next is printed.
    (0..2).for_each(|_| _ = first.until("{"));
    let second = run(&args, "");
    assert!(second.status == Some(1) && second.errors.contains("another run"), "{second:?}");
    drop(first);
    let kept = std::fs::read(&file).unwrap();
    assert!(Record::read(&kept[..], Variant::Neutron).map(Result::unwrap).count() >= 1);
}

#[test]
fn a_turn_in_a_lost_position_is_not_blamed_for_the_loss() {
    let reviewed = run(&["review", "-", "--json", "--depth", "3"], "b1b4 c3d2,b5a4").json();
    let why = reviewed[0]["turns"][1]["why"].as_str().unwrap();
    assert!(why.starts_with("This lets White win sooner"), "{why}");
}
