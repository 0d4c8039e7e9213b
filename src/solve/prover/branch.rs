//! A position's turns as the search sees them, and which of them it works on next.

use super::cost;
use super::status::{HOPELESS, Status};
use super::table::Key;
use crate::rules::Move;

/// A turn, and the position after it.
#[derive(Clone, Copy)]
pub struct Branch {
    pub turn: Move,
    pub status: Status,
    pub(super) key: Key,
    /// The network's guess at the attacker's score.
    pub(super) score: i16,
    /// Whether the cost is only a first guess, which leans low. Most of an attacker's turns never need a better one.
    pub(super) is_rough: bool,
    /// 1, or more where the adviser prefers another turn, or another worker has taken this reply.
    pub(super) aversion: f32,
    /// For a reply: how many workers before this one are thought to be on it.
    pub(super) company: u16,
}

/// What a position's branches come to, and what to do about it.
pub struct Choice {
    pub status: Status,
    /// The branch to work on, until it is proved or costs `bound`.
    pub index: usize,
    pub bound: f32,
}

/// The attacker's two most promising branches, which may be one and the same.
#[inline(always)]
pub fn favourites(branches: &[Branch]) -> [usize; 2] {
    let [mut first, mut second] = [(f32::INFINITY, 0); 2];
    for (index, branch) in branches.iter().enumerate() {
        let next = (branch.status.cost() * branch.aversion, index);
        if next.0 < second.0 {
            (first, second) = if next.0 < first.0 { (next, first) } else { (first, next) };
        }
    }
    [first.1, second.1]
}

/// The attacker works on the cheapest turn, or goes on with the `resumed` one while that is nearly as cheap.
#[inline(always)]
pub fn attack(branches: &[Branch], [first, second]: [usize; 2], resumed: Option<usize>, bound: f32) -> Choice {
    let Some(favourite) = branches.get(first) else { return Choice { status: Status::HOPELESS, index: 0, bound } };
    if favourite.status.is_proved() {
        let won = quickest_win(branches).unwrap_or(favourite).status;
        return Choice { status: Status::proved(won.turns().unwrap_or(0) + 1, won.amount + 1.0), index: first, bound };
    }
    let against = |own: usize, rival: usize| {
        let Branch { status, aversion, .. } = branches[rival];
        if rival == own {
            bound
        } else {
            bound.min(status.amount * aversion / branches[own].aversion * cost::LOYALTY + 1.0)
        }
    };
    let resumed = resumed.filter(|&index| index != first && branches[index].status.amount < against(index, first));
    let (index, rival) = resumed.map_or((first, second), |index| (index, first));
    Choice { status: favourite.status, index, bound: against(index, rival) }
}

/// The defender's dearest reply goes first, since it is the likeliest to show that the attacker should try something
/// else. `others` is the status of the replies that have no branch.
#[inline(always)]
pub fn defend(branches: &[Branch], others: Status, resumed: Option<usize>, bound: f32) -> Choice {
    let (mut cost, mut size, mut turns) = (others.cost(), 0.0, others.turns().unwrap_or(0));
    let (mut dearest, mut most) = (0, 0.0);
    for (index, &Branch { status, aversion, .. }) in branches.iter().enumerate() {
        match status.turns() {
            Some(after) => (size, turns) = (size + status.amount, turns.max(after + 1)),
            None => cost += status.amount,
        }
        if status.cost() > most * aversion {
            (dearest, most) = (index, status.amount / aversion);
        }
    }
    let index = resumed.unwrap_or(dearest);
    let own = branches.get(index).map_or(0.0, |branch| branch.status.amount);
    let whole = cost + cost::of_refuted(size);
    let status = if cost == 0.0 { Status::proved(turns, size) } else { Status::open(whole) };
    Choice { status, index, bound: (bound - (whole - own)).max(1.01 * own).min(HOPELESS) }
}

pub fn quickest_win(branches: &[Branch]) -> Option<&Branch> {
    branches.iter().filter(|branch| branch.status.is_proved()).min_by_key(|branch| branch.status.turns())
}
