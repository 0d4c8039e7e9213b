//! Why a turn is illegal, and which legal turns are nearest to it.

use std::iter;

use crate::rules::keys::{Landing, Lines, PawnMove};
use crate::rules::{Color, Family, Move, Position, Square, Step};

/// How many legal turns are offered.
const OFFERED: usize = 3;

/// The position as the writer of a text sees it. Squares come in as the board numbers them, and go out as the text does.
#[derive(Clone, Copy)]
pub(crate) struct WritersView {
    pub position: Position,
    /// Whether the text numbers the ranks from the other end.
    pub reversed: bool,
}

impl WritersView {
    /// Turns the board's square into the text's, or back. A square beyond the last rank stays as it is.
    pub fn square(&self, square: Square) -> Square {
        let rank = (self.position.ruleset().ranks() - 1).checked_sub(square.rank()).filter(|_| self.reversed);
        rank.map_or(square, |rank| Square::new(square.file(), rank))
    }

    /// The turn as the text would write it.
    pub fn turn(&self, turn: Move) -> Move {
        let [first, second] = turn.halves().map(|step| match step {
            Step::NONE => step,
            _ => Step::new(self.square(step.from()), self.square(step.to())).promoting(step.promotion()),
        });
        Move::new(first, second)
    }

    /// What is wrong with the first wrong step, or `None` if a legal turn begins with these steps.
    pub fn why_illegal(&self, steps: &[Step]) -> Option<String> {
        let mut turns = self.position.legal_moves();
        for (index, &step) in steps.iter().enumerate() {
            if turns.iter().all(|turn| turn.steps().count() == index) {
                let is_neutrons = self.position.neutron_due() && index == 1;
                return Some(match is_neutrons {
                    true => "the neutron's move ends the game, so no piece move follows".to_owned(),
                    false => "only one piece moves in this turn".to_owned(),
                });
            }
            turns.retain(|turn| turn.steps().nth(index) == Some(step));
            if turns.is_empty() {
                return Some(self.wrong_step(step, steps[..index].first().copied()));
            }
        }
        None
    }

    /// A clause that offers the legal turns most like these steps. `target` is a square that was written alone after them.
    pub fn nearest(&self, steps: &[Step], target: Option<Square>) -> String {
        let is_neutrons = |step: &Step| self.position.neutron_due() && step.from() == self.position.neutral();
        let distance = |turn: &Move| {
            // The neutron's step is compared with the neutron's, wherever it was written.
            let to_step = |written: &Step| {
                let legal = turn.steps().find(|legal| is_neutrons(legal) == is_neutrons(written));
                legal.map_or(24, |legal| {
                    let veers = heading(legal) != heading(*written);
                    8 * gap(legal.from(), written.from()) + 4 * u32::from(veers) + gap(legal.to(), written.to())
                })
            };
            let to_target = target.zip(turn.steps().last()).map_or(0, |(target, last)| gap(target, last.to()));
            steps.iter().map(to_step).sum::<u32>() + to_target
        };
        let mut turns = self.position.legal_moves();
        turns.sort_by_cached_key(|turn| (distance(turn), self.turn(*turn).to_string()));
        let texts: Vec<String> = turns.iter().take(OFFERED).map(|&turn| self.turn(turn).to_string()).collect();
        match &texts[..] {
            [] => "there is no legal turn".to_owned(),
            [only] => format!("the only legal turn is {only}"),
            [others @ .., last] => format!("the nearest legal turns are {} and {last}", others.join(", ")),
        }
    }

    /// The first rule that a step breaks. `earlier` is the neutron's step, if that has been made.
    fn wrong_step(&self, step: Step, earlier: Option<Step>) -> String {
        let (position, ruleset) = (self.position, self.position.ruleset());
        let (from, to) = (self.square(step.from()), self.square(step.to()));
        let piece_at = |square| match earlier {
            Some(neutron) if square == neutron.to() => Some('*'),
            Some(neutron) if square == neutron.from() => None,
            _ => position.piece_at(square),
        };
        if let Some(missing) = [step.from(), step.to()].into_iter().find(|&square| !ruleset.has_square(square)) {
            return format!("the board has no square {}", self.square(missing));
        }
        let Some(letter) = piece_at(step.from()) else { return format!("there is no piece on {from}") };
        let (kind, mover) = (letter.to_ascii_lowercase(), position.side_to_move());
        let is_neutrons_step = position.neutron_due() && earlier.is_none();
        match kind {
            '*' if earlier.is_some() => return "a piece move must follow the neutron's".to_owned(),
            '*' if !is_neutrons_step => return "the neutron does not move in this turn".to_owned(),
            '*' | 'k' => {}
            _ if is_neutrons_step => {
                return format!("the neutron moves first, from {}", self.square(position.neutral()));
            }
            _ if letter.is_ascii_uppercase() != (mover == Color::White) => {
                return format!("the piece on {from} is {}'s, and {mover} is to move", !mover);
            }
            _ => {}
        }
        if from == to {
            return "a piece must leave its square".to_owned();
        }
        if ruleset.family() == Family::NeutralKing {
            return self.wrong_chess_move(step, kind);
        }
        if piece_at(step.to()).is_some() {
            return format!("{to} is occupied");
        }
        let switches = ruleset.switches();
        self.wrong_path(step, kind, |square| piece_at(square).is_some()).unwrap_or_else(|| {
            let on_own_rank = step.to().rank() == if mover == Color::White { 0 } else { ruleset.ranks() - 1 };
            match switches.landing {
                _ if kind == '*' => format!("with the neutron on {to}, {mover} could move no piece"),
                Landing::DoubleRestricted if on_own_rank => "no piece may return to its own home rank".to_owned(),
                Landing::Anywhere => format!("the piece on {from} cannot go to {to}"),
                _ => "no piece may land on the opponent's home rank".to_owned(),
            }
        })
    }

    /// Why a piece of this kind does not get from the one square to the other, which is empty. `None` if it does.
    fn wrong_path(&self, step: Step, kind: char, is_taken: impl Fn(Square) -> bool) -> Option<String> {
        let (ruleset, from, to) = (self.position.ruleset(), step.from(), step.to());
        let (files, ranks) = (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
        if kind == 'n' {
            return (files * ranks != 2).then(|| "a Knight jumps as in chess".to_owned());
        }
        let (switches, is_diagonal) = (ruleset.switches(), files == ranks);
        match switches.neutron_lines {
            _ if !is_diagonal && files * ranks != 0 => {
                return Some(format!("{} and {} are not on one line", self.square(from), self.square(to)));
            }
            Lines::Orthogonal if kind == '*' && is_diagonal => {
                return Some("the neutron moves only along ranks and files".to_owned());
            }
            Lines::Diagonal if kind == '*' && !is_diagonal => {
                return Some("the neutron moves only along diagonals".to_owned());
            }
            _ => {}
        }

        let (right, up) = heading(step);
        let line = iter::successors(from.offset(right, up), |at| at.offset(right, up));
        let line: Vec<Square> = line.take_while(|&at| ruleset.has_square(at)).collect();
        let (length, free) = (usize::from(files.max(ranks)), line.iter().take_while(|&&at| !is_taken(at)).count());
        let (name, reach) = match kind {
            '*' => ("the neutron", if switches.neutron_steps { PawnMove::Steps } else { PawnMove::Slides }),
            'c' => ("a Castle", PawnMove::Slides),
            _ => ("a pawn", switches.pawn),
        };
        Some(match reach {
            _ if line.len() < length => "a missing square is in the way".to_owned(),
            _ if kind == 'h' && length == free + 2 => return None,
            _ if kind == 'h' => "a Hopper lands directly beyond the first piece on its line".to_owned(),
            PawnMove::Steps if length > 1 => format!("{name} moves one square"),
            _ if free < length => format!("the piece on {} is in the way", self.square(line[free])),
            _ if kind == 'c' && free == line.len() => "a Castle moves only where a piece stops it".to_owned(),
            PawnMove::Slides if free > length => {
                format!("{name} must slide to the end, as far as {}", self.square(line[free - 1]))
            }
            _ => return None,
        })
    }

    fn wrong_chess_move(&self, step: Step, kind: char) -> String {
        let name = match kind {
            'k' => "king",
            'r' => "rook",
            'b' => "bishop",
            'n' => "knight",
            _ => "pawn",
        };
        let (from, to, mover) = (self.square(step.from()), self.square(step.to()), self.position.side_to_move());
        let same_path = self.position.legal_moves().into_iter().find(|turn| turn.halves()[0].path() == step.path());
        match same_path.map(Move::promotion) {
            Some(Some(_)) => "the pawn must become a rook, a bishop or a knight".to_owned(),
            Some(None) => "only a pawn that reaches its last rank is promoted".to_owned(),
            None if self.position.in_check() => format!("{mover} is in check, and {from} to {to} is no way out"),
            None => format!("the {name} on {from} cannot go to {to}"),
        }
    }
}

/// The signs of a step's change of file and of rank.
fn heading(step: Step) -> (i8, i8) {
    (step.to().file().cmp(&step.from().file()) as i8, step.to().rank().cmp(&step.from().rank()) as i8)
}

fn gap(a: Square, b: Square) -> u32 {
    (a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank())).into()
}
