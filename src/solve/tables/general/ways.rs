//! The rules as the solver sees them: each move that a piece could ever make, and what it needs of the board. This shares
//! no code with the engine's move generator, so each checks the other.

use super::scope::Scope;
use crate::rules::keys::{Landing, Lines, PawnMove, Switches};
use crate::rules::neutron::Kind;
use crate::rules::{Color, Square, squares};

const ORTHOGONAL: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [(i8, i8); 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const JUMPS: [(i8, i8); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// One move from one square. All fields are sets of squares.
#[derive(Clone, Copy, Default)]
pub struct Way {
    pub to: u64,
    /// The squares that must be empty, `to` among them.
    pub empty: u64,
    /// The square that must hold a piece, if there is one.
    pub blocker: u64,
    /// Where a Castle puts that piece.
    pub behind: u64,
}

pub fn of_neutron(scope: &Scope, from: u64) -> Vec<Way> {
    let Switches { neutron_steps, neutron_lines, .. } = scope.ruleset.switches();
    let directions = match neutron_lines {
        Lines::All => &[ORTHOGONAL, DIAGONAL][..],
        Lines::Orthogonal => &[ORTHOGONAL],
        Lines::Diagonal => &[DIAGONAL],
    };
    let reach = if neutron_steps { 1 } else { usize::MAX };
    directions.as_flattened().iter().flat_map(|&direction| slides(&ray(scope, from, direction, reach))).collect()
}

pub fn of_piece(scope: &Scope, owner: Color, kind: Kind, from: u64) -> Vec<Way> {
    // Every key is named, so that a new one cannot be overlooked here.
    let Switches { pawn, landing, neutron_steps: _, neutron_lines: _, far_goal: _, ko: _, double_step: _ } =
        scope.ruleset.switches();
    let mut ways = Vec::new();
    for direction in if kind == Kind::Knight { JUMPS.to_vec() } else { [ORTHOGONAL, DIAGONAL].concat() } {
        let is_short = kind == Kind::Knight || (kind, pawn) == (Kind::Pawn, PawnMove::Steps);
        let ray = ray(scope, from, direction, if is_short { 1 } else { usize::MAX });
        let slides = slides(&ray).into_iter();
        match kind {
            Kind::Pawn if pawn == PawnMove::Ranges => ways.extend(slides.map(|way| Way { blocker: 0, ..way })),
            Kind::Pawn | Kind::Knight => ways.extend(slides),
            Kind::Hopper => {
                let over = |(way, &blocker): (Way, &u64)| Way { empty: way.empty ^ blocker, blocker, ..way };
                ways.extend(slides.skip(1).zip(&ray).map(over));
            }
            Kind::Castle => {
                let rams = slides.zip(std::iter::once(&from).chain(&ray)).filter(|(way, _)| way.blocker != 0);
                ways.extend(rams.map(|(way, &behind)| Way { behind, ..way }));
            }
        }
    }
    let (own, other) = (scope.home(owner), scope.home(!owner));
    let barred = match landing {
        Landing::Anywhere => 0,
        Landing::DoubleRestricted if from & own == 0 => own | other,
        Landing::Restricted | Landing::DoubleRestricted => other,
    };
    ways.retain(|way| way.to & barred == 0);
    ways
}

/// Up to `reach` squares in one direction, as far as the edge or a hole.
fn ray(scope: &Scope, from: u64, (files, ranks): (i8, i8), reach: usize) -> Vec<u64> {
    let next = |at: &Square| at.offset(files, ranks).filter(|to| to.bit() & scope.squares() != 0);
    std::iter::successors(squares(from).next(), next).skip(1).take(reach).map(Square::bit).collect()
}

/// A slide can stop on each square of a ray: at its end, or before a piece.
fn slides(ray: &[u64]) -> Vec<Way> {
    let stop = |at: usize| {
        let blocker = ray.get(at + 1).copied().unwrap_or(0);
        Way { to: ray[at], empty: ray[..=at].iter().sum(), blocker, behind: 0 }
    };
    (0..ray.len()).map(stop).collect()
}
