//! A solver for the tests: one position at a time, on coordinates, with no mirror images, masks or marks.

use std::collections::HashMap;

use super::board::{Each, GOAL, MIDDLE, Squares, TableKind, WRONG_RANK, flip};
use super::index::{Index, Setup};
use super::value::Value;

/// Every board with the neutron off the home ranks.
pub fn setups(pawns: u8) -> Vec<Setup> {
    let index = Index::new(pawns);
    let rows = index.sets().flat_map(|set| Each(MIDDLE & !set).map(move |neutron| (set, neutron)));
    rows.flat_map(|(set, neutron)| index.colourings.iter().map(move |&c| Setup::new(set, neutron, c))).collect()
}

/// Where a piece can go that moves as far as it can, but at most `range` squares.
fn moves(from: usize, occupied: Squares, range: i32) -> impl Iterator<Item = Squares> {
    (0..9).filter_map(move |direction| {
        let along =
            |steps| (from as i32 % 5 + steps * (direction % 3 - 1), from as i32 / 5 + steps * (direction / 3 - 1));
        let on_board = (1..=range).map(along).take_while(|(file, rank)| (0..5).contains(file) && (0..5).contains(rank));
        on_board.map(|(file, rank)| 1 << (5 * rank + file)).take_while(|square| square & occupied == 0).last()
    })
}

/// The value of each of `setups` with the neutron due.
pub fn solve(kind: TableKind, setups: &[Setup]) -> Vec<Value> {
    let numbers: HashMap<_, _> = setups.iter().copied().zip(0..).collect();
    let mut pawn_moves = vec![Vec::new(); setups.len()];
    let mut neutron_moves = pawn_moves.clone();
    // The best that each position offers without a pawn move.
    let mut at_once = vec![Value::Loss(0); setups.len()];
    for (i, &setup) in setups.iter().enumerate() {
        let occupied = setup.pawns() | setup.neutron;
        for from in Each(setup.mover) {
            let barred = match kind {
                TableKind::Restricted => WRONG_RANK,
                TableKind::DoubleRestricted => WRONG_RANK | if from < 5 { 0 } else { GOAL },
                TableKind::Neutron | TableKind::Bobail => 0,
            };
            for to in moves(from, occupied, 4).filter(|to| to & barred == 0) {
                let next = Setup { mover: setup.waiter, waiter: setup.mover ^ 1 << from ^ to, ..setup };
                pawn_moves[i].push(numbers[&next.map(flip)]);
            }
        }
        for to in moves(setup.neutron.ilog2() as usize, occupied, if kind == TableKind::Bobail { 1 } else { 4 }) {
            match (to & GOAL, to & WRONG_RANK) {
                (0, 0) => neutron_moves[i].push(numbers[&Setup { neutron: to, ..setup }]),
                (0, _) => at_once[i] = at_once[i].max(Value::Loss(1)),
                _ => at_once[i] = Value::Win(1),
            }
        }
    }

    let mut values = vec![Value::Draw; setups.len()];
    for turns in 0.. {
        let best_pawn_move = |moves: &Vec<usize>| moves.iter().map(|&next| values[next].before()).max();
        let half_way: Vec<_> = pawn_moves.iter().map(best_pawn_move).collect();
        let mut found = false;
        for ((value, moves), &at_once) in values.iter_mut().zip(&neutron_moves).zip(&at_once) {
            let best = moves.iter().filter_map(|&next| half_way[next]).fold(at_once, Value::max);
            if best == Value::Win(turns) || best == Value::Loss(turns) {
                (*value, found) = (best, true);
            }
        }
        if turns > 1 && !found {
            break;
        }
    }
    values
}
