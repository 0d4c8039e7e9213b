//! One example for each rule of Neutral King Chess.

use crate::rules::testing::{after, moves_from, position};
use crate::rules::{Color, Outcome, Position, Reason};

fn chess(fen: &str) -> Position {
    position("neutralking", fen)
}

#[test]
fn white_moves_the_king_up_or_sideways_and_black_down_or_sideways() {
    assert_eq!(moves_from(&chess("8/8/8/8/3k4/8/8/8 w - -"), "d4"), "d4c4 d4c5 d4d5 d4e4 d4e5");
    assert_eq!(moves_from(&chess("8/8/8/8/3k4/8/8/8 b - -"), "d4"), "d4c3 d4c4 d4d3 d4e3 d4e4");
}

#[test]
fn the_king_captures_men_of_either_colour_in_any_direction() {
    assert_eq!(moves_from(&chess("k7/Pp6/8/8/8/8/8/8 w - -"), "a8"), "a8a7 a8b7");
}

#[test]
fn in_check_the_king_may_go_backwards() {
    assert_eq!(moves_from(&chess("k6r/8/8/8/8/8/8/8 w - -"), "a8"), "a8a7 a8b7");
}

#[test]
fn the_king_avoids_squares_that_either_side_attacks() {
    assert_eq!(moves_from(&chess("4r3/8/8/8/3k4/8/8/2R5 w - -"), "d4"), "d4d5");
}

#[test]
fn the_king_does_not_shield_the_square_behind_it() {
    assert_eq!(moves_from(&chess("8/8/8/8/8/8/8/r2k4 w - -"), "d1"), "d1c2 d1d2 d1e2");
}

#[test]
fn the_king_blocks_men_and_is_never_captured() {
    assert_eq!(moves_from(&chess("8/8/8/8/8/k7/P7/8 w - -"), "a2"), "");
}

#[test]
fn a_man_may_not_uncover_the_opponents_attack() {
    assert_eq!(moves_from(&chess("8/8/8/8/8/8/8/r1N1k3 w - -"), "c1"), "");
}

#[test]
fn a_man_may_uncover_its_own_sides_attack_which_is_check() {
    let checked = after(&chess("8/p7/8/8/8/8/8/R1N1k3 w - -"), "c1a2");
    assert_eq!(moves_from(&checked, ""), "e1d2 e1e2 e1f2");
}

#[test]
fn a_pawn_on_its_first_rank_steps_once_and_then_may_step_twice() {
    let start = chess("8/p7/8/7k/8/8/8/3P4 w - -");
    assert_eq!(moves_from(&start, "d1"), "d1d2");
    assert_eq!(moves_from(&after(&start, "d1d2 a7a6"), "d2"), "d2d3 d2d4");
}

#[test]
fn en_passant_takes_the_pawn_that_stepped_twice() {
    let stepped = after(&chess("8/8/8/7k/1p6/8/P7/8 w - -"), "a2a4");
    assert_eq!(stepped.to_string(), "8/8/8/7k/Pp6/8/8/8 b - a3 0 1");
    assert_eq!(after(&stepped, "b4a3").to_string(), "8/8/8/7k/8/p7/8/8 w - - 0 2");
}

#[test]
fn the_en_passant_square_is_written_only_when_the_capture_is_legal() {
    assert_eq!(chess("8/8/8/r2pP2k/8/8/8/8 w - d6 0 2").to_string(), "8/8/8/r2pP2k/8/8/8/8 w - - 0 2");
}

#[test]
fn a_pawn_promotes_to_anything_but_a_queen() {
    assert_eq!(moves_from(&chess("8/P7/8/7k/8/8/8/8 w - -"), "a7"), "a7a8b a7a8n a7a8r");
}

#[test]
fn ko_forbids_moving_the_king_straight_back_unless_it_captured() {
    let start = position("neutralking-ko", "8/8/8/8/8/8/p7/k7 w - -");
    assert_eq!(moves_from(&after(&start, "a1b2"), "b2a1"), "");
    assert_eq!(moves_from(&after(&start, "a1a2"), "a2a1"), "a2a1");
}

#[test]
fn no_move_in_check_is_mate_even_on_the_fiftieth_move() {
    let mate = after(&chess("7k/R7/8/8/8/8/8/1R6 w - - 99 80"), "b1b8");
    assert_eq!(mate.outcome(), Some(Outcome::win(Color::White, Reason::Checkmate)));
}

#[test]
fn no_move_and_no_check_is_stalemate() {
    assert_eq!(chess("1R6/1R6/8/8/8/8/8/k7 b - -").outcome(), Some(Outcome::draw(Reason::Stalemate)));
}

#[test]
fn fifty_moves_without_a_capture_or_pawn_move_draw() {
    let start = chess("8/8/8/7k/8/8/P7/1R6 w - - 99 80");
    assert_eq!(after(&start, "b1b2").outcome(), Some(Outcome::draw(Reason::FiftyMoves)));
    assert_eq!(after(&start, "a2a3").outcome(), None);
}

#[test]
fn one_man_that_is_no_pawn_draws() {
    assert_eq!(chess("8/8/8/7k/8/8/8/R7 w - -").outcome(), Some(Outcome::draw(Reason::InsufficientMaterial)));
    assert_eq!(chess("8/8/8/7k/8/8/8/P7 w - -").outcome(), None);
}
