//! One example for each rule of the Neutron games.

use crate::rules::testing::{after, moves_from, position};
use crate::rules::{Color, Outcome, Reason, Variant};

#[test]
fn a_pawn_slides_as_far_as_it_can() {
    assert_eq!(moves_from(&Variant::Neutron.start(), "c1"), "c1a3 c1c2 c1e3");
}

#[test]
fn the_bobail_steps_one_square() {
    assert_eq!(moves_from(&position("bobail", "p4/5/5/*4/4P w n"), "a2a"), "a2a1 a2a3,e1a1 a2a3,e1b4 a2a3,e1e5");
}

#[test]
fn the_neutron_wins_for_the_owner_of_the_rank_whoever_moves_it() {
    let white_wins = Some(Outcome::win(Color::White, Reason::NeutronHome));
    assert_eq!(after(&position("neutron", "p4/5/2*2/5/P4 w n"), "c3c1").outcome(), white_wins);
    assert_eq!(after(&position("neutron", "p4/5/2*2/5/P4 b n"), "c3c1").outcome(), white_wins);
}

#[test]
fn in_coneutron_the_goal_is_the_far_rank() {
    let end = after(&position("coneutron", "p4/5/2*2/5/P4 w n"), "c3c5");
    assert_eq!(end.outcome(), Some(Outcome::win(Color::White, Reason::NeutronHome)));
}

#[test]
fn a_player_whose_neutron_is_shut_in_loses() {
    let shut_in = position("neutron", "pp3/*P3/PP3/3pp/PPp2 b n");
    assert_eq!(shut_in.outcome(), Some(Outcome::win(Color::White, Reason::NoLegalTurn)));
}

#[test]
fn a_neutron_move_must_leave_a_piece_move() {
    let cramped = position("neutron", "5/*4/5/1p3/Pp3 w n");
    assert_eq!(moves_from(&cramped, "a4a2"), "");
    assert_eq!(moves_from(&cramped, "a4e4"), "a4e4,a1a5");
}

#[test]
fn a_missing_corner_is_an_edge_and_its_neighbours_touch() {
    assert_eq!(moves_from(&position("neutron45", "x5x/7/7/3*3/7/P6/x5x w p"), "a2"), "a2a6 a2b1 a2f7 a2g2");
}

#[test]
fn a_knight_jumps_to_empty_squares() {
    assert_eq!(moves_from(&position("neutron45", "x5x/7/7/3*3/p6/1p5/xN4x w p"), "b1"), "b1c3 b1d2");
}

#[test]
fn a_hopper_lands_just_beyond_the_first_piece_the_neutron_too() {
    assert_eq!(moves_from(&position("neutron45", "x5x/7/7/H2*3/p6/7/x5x w p"), "a4"), "a4a2 a4e4");
}

#[test]
fn a_hopper_has_no_move_where_the_square_beyond_is_taken_or_missing() {
    assert_eq!(moves_from(&position("neutron45", "x5x/7/7/H2*p2/7/p6/x5x w p"), "a4"), "");
}

#[test]
fn a_castle_needs_room_and_a_piece_to_stop_it() {
    assert_eq!(moves_from(&position("neutron45", "x5x/7/p6/C2p3/7/5*1/x5x w p"), "a4"), "a4c4");
}

#[test]
fn a_castle_puts_the_piece_that_stopped_it_behind_itself() {
    let end = after(&position("neutron45", "x5x/7/7/C2h3/7/5*1/x5x w p"), "a4c4");
    assert_eq!(end.to_string(), "x5x/7/7/1hC4/7/5*1/x5x b n 1");
}

#[test]
fn a_castle_that_puts_the_neutron_on_a_home_rank_ends_the_game() {
    let end = after(&position("neutron45", "x5x/7/7/7/3*3/7/x2C2x w p"), "d1d2");
    assert_eq!(end.outcome(), Some(Outcome::win(Color::White, Reason::NeutronHome)));
}
