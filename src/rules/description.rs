//! A variant's rules in words, put together from its keys.

use super::keys::{Landing, Lines, PawnMove, Switches};
use super::{Color, Family, History, Ruleset};

const TWO_STEPS: &str = "A turn has two steps: move the neutron, then one of your own pieces.";
const ALL_SLIDE: &str =
    "Everything slides in one of the eight directions, as far as it can. Nothing jumps or captures.";
const FAIRIES: [(&str, &str); 3] = [
    ("n", "A Knight (N) jumps as in chess, to an empty square."),
    ("h", "A Hopper (H) goes along a line to the first piece, and lands directly beyond it."),
    (
        "c",
        "A Castle (C) slides until a piece stops it; that piece then changes to the square directly behind the Castle.",
    ),
];
const HOLES: &str = "A missing square stops a piece as the edge does.";
const NOT_THEIRS: &str = "Your pieces may not end a move on your opponent's home rank.";
const NOT_BACK: &str = "Once one has left your own home rank, it may not come back.";
const HOME: &str = "You win when the neutron reaches your home rank, the row on your own side, whoever moved it, or when \
                    your opponent has no complete turn.";
const FAR: &str = "You win when the neutron reaches your opponent's home rank, whoever moved it, or when your opponent \
                   has no complete turn.";
const ROW: &str = "You win with three pawns side by side on a rank, a file or a diagonal.";
const CHESS: [&str; 5] = [
    "This is chess with no queens, no castling and one king, which belongs to neither side.",
    "Move one of your men or the king.",
    "You move the king sideways or away from your own side; to capture, or out of check, in any direction.",
    "It takes men of both colours, and never steps to a square that either side attacks.",
    "You are in check when your opponent's men attack the king, and checkmate wins.",
];
const CHESS_DRAWS: &str = "The game is drawn by stalemate, when a position stands for the third time, after fifty moves \
                           without a capture or a pawn move, or with no pawn and at most one man left.";

impl Ruleset {
    /// The rules, one sentence at a time.
    pub fn rules(self) -> Vec<String> {
        let (start, switches, moves) = (self.start(), self.switches(), self.moves());
        let mut rules: Vec<&str> = Vec::new();
        match self.family() {
            Family::Neutron => {
                rules.push(TWO_STEPS);
                rules.extend(moves.iter().map(String::as_str));
                rules.extend(self.barriers());
                rules.push(if switches.far_goal { FAR } else { HOME });
            }
            Family::Neutreeko => {
                rules.extend(["A turn moves one of your pawns.", self.pawn_move()]);
                rules.extend(self.barriers());
                rules.push(ROW);
            }
            Family::NeutralKing => {
                rules.extend(CHESS);
                rules.push("Pawns promote to rook, bishop or knight.");
                if !switches.double_step {
                    rules.push("They never step twice.");
                }
                rules.extend(
                    switches.ko.then_some("After a king move that took nothing, you may not move it straight back."),
                );
            }
        }
        let first = start.side_to_move();
        let opening = match self.family() == Family::Neutron && !start.neutron_due() {
            true => format!("{first} begins, with a piece move alone."),
            false => format!("{first} begins."),
        };
        let draws = match self.family() {
            Family::NeutralKing => CHESS_DRAWS.to_owned(),
            _ => format!(
                "The game is drawn when a position stands for the third time, or after the move limit, which is {} moves \
                 unless it is set otherwise.",
                History::DEFAULT_MOVE_LIMIT
            ),
        };
        rules.into_iter().map(str::to_owned).chain([draws, opening]).collect()
    }

    fn moves(self) -> Vec<String> {
        let Switches { neutron_steps, neutron_lines, pawn, .. } = self.switches();
        if (neutron_steps, neutron_lines, pawn) == (false, Lines::All, PawnMove::Slides) && !self.terrain().fairies {
            return vec![ALL_SLIDE.to_owned()];
        }
        let lines = match neutron_lines {
            Lines::All if neutron_steps => "in any of the eight directions",
            Lines::All => "in one of the eight directions",
            Lines::Orthogonal => "along a rank or a file",
            Lines::Diagonal => "along a diagonal",
        };
        let neutron = match neutron_steps {
            true => format!("The neutron steps one square {lines}."),
            false => format!("The neutron slides {lines}, as far as it can."),
        };
        let kinds = std::iter::once(("p", self.pawn_move())).chain(FAIRIES);
        let sides = [Color::White, Color::Black];
        let present = kinds.filter(|(letter, _)| sides.iter().any(|&side| self.at_start(letter, side) > 0));
        std::iter::once(neutron).chain(present.map(|(_, rule)| rule.to_owned())).collect()
    }

    fn pawn_move(self) -> &'static str {
        match self.switches().pawn {
            PawnMove::Slides => "A pawn slides in one of the eight directions, as far as it can.",
            PawnMove::Steps => "A pawn steps one square in any of the eight directions.",
            PawnMove::Ranges => "A pawn goes any number of free squares in one of the eight directions.",
        }
    }

    fn barriers(self) -> Vec<&'static str> {
        let landing: &[&str] = match self.switches().landing {
            Landing::Anywhere => &[],
            Landing::Restricted => &[NOT_THEIRS],
            Landing::DoubleRestricted => &[NOT_THEIRS, NOT_BACK],
        };
        (self.terrain().holes != 0).then_some(HOLES).into_iter().chain(landing.iter().copied()).collect()
    }
}
