//! Why a proved line wins: how it ends, in words and as squares to draw.
//!
//! Everything here is read off the line by playing it out under the rules.

use serde::{Deserialize, Serialize};

use crate::rules::{Color, EMPTY, Family, Move, Position, Reason, Square, board_field};

/// The way in which a win comes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theme {
    /// The winner sends the neutron to the goal by the one lane that is open.
    OpenLane,
    /// Two lanes to the goal are open at once.
    TwoLanes,
    /// The neutron is shut in, with the loser to move.
    Trapped,
    /// The loser has no turn but to send the neutron to the winner's goal.
    ForcedHome,
    /// The loser sends it there without need.
    OwnGoal,
    /// The loser has no legal turn, though no neutron is shut in.
    Blocked,
    /// The winner makes a row in Neutreeko.
    ThreeInARow,
    /// The winner mates in Neutral King Chess.
    Checkmate,
    /// The win is proved, but its end is beyond the line that is known.
    ForcedWin,
    /// Nobody wins: one turn holds the draw.
    OnlyDefence,
}

impl Theme {
    pub(super) fn occurs_in(self, family: Family) -> bool {
        match self {
            Self::OpenLane | Self::TwoLanes | Self::Trapped | Self::ForcedHome | Self::OwnGoal => {
                family == Family::Neutron
            }
            Self::ThreeInARow => family == Family::Neutreeko,
            Self::Checkmate => family == Family::NeutralKing,
            Self::Blocked => family != Family::NeutralKing,
            Self::ForcedWin | Self::OnlyDefence => true,
        }
    }
}

/// What to draw on a board, to show a theme.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The position to draw on. For [`Theme::TwoLanes`] it may be half-way through a turn.
    pub fen: String,
    /// The whole turns that lead to it.
    pub moves: Vec<Move>,
    /// How many those are.
    pub turns: usize,
    /// The neutron's ways to a goal: each has the squares from its own to the last.
    pub lanes: Vec<Vec<Square>>,
    /// Squares to mark: a neutron and what shuts it in, a row of three, or a king that is mated.
    pub squares: Vec<Square>,
}

/// A proof in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Explanation {
    pub why: String,
    pub theme: Theme,
    pub drawing: Option<Drawing>,
}

impl Explanation {
    /// Of a turn that is proved to lose. `line` begins with it, and `was_lost` says that every other turn loses too.
    pub fn of_loss(position: Position, line: &[Move], was_lost: bool) -> Self {
        let (winner, win) = (!position.side_to_move(), if was_lost { "win sooner" } else { "force a win" });
        let ending = Ending::of(position, line, winner);
        let why = match (&ending, line) {
            (Some(ending), [_]) => format!("This loses at once: {}.", ending.words),
            (Some(Ending { theme: Theme::OpenLane, drawing, .. }), [turn, _]) => {
                let lane = &drawing.lanes[0];
                let vacated = turn.paths().last().is_some_and(|(from, _)| lane[1..].contains(&from));
                let (name, end) = (lane_name(lane), lane[lane.len() - 1]);
                let fault = if vacated { format!("opens {name}") } else { format!("leaves {name} open") };
                format!("This {fault}: {winner} sends the neutron to {end}.")
            }
            (Some(ending), [_, reply]) => format!("This loses to {reply}: {}.", ending.words),
            (Some(ending), [_, reply, ..]) => {
                format!("This lets {winner} {win} with {reply}. It can end like this: {}.", ending.words)
            }
            (_, [_, reply, ..]) => format!("This lets {winner} {win}, beginning with {reply}."),
            _ => format!("This lets {winner} {win}."),
        };
        Self::new(why, ending)
    }

    /// Of a turn that is proved to win. `line` begins with it, and `claim` is the sentence's beginning.
    pub fn of_win(position: Position, line: &[Move], claim: &str) -> Self {
        let ending = Ending::of(position, line, position.side_to_move());
        let why = match &ending {
            Some(ending) if line.len() <= 2 => format!("{claim}: {}.", ending.words),
            Some(ending) => format!("{claim}. It can end like this: {}.", ending.words),
            None => format!("{claim}."),
        };
        Self::new(why, ending)
    }

    /// Of the one turn that draws.
    pub fn of_only_defence(turn: Move) -> Self {
        Self {
            why: format!("Only {turn} holds the draw: every other turn loses."),
            theme: Theme::OnlyDefence,
            drawing: None,
        }
    }

    fn new(why: String, ending: Option<Ending>) -> Self {
        let theme = ending.as_ref().map_or(Theme::ForcedWin, |ending| ending.theme);
        Self { why, theme, drawing: ending.map(|ending| ending.drawing) }
    }
}

/// The last moments of a won game.
struct Ending {
    theme: Theme,
    drawing: Drawing,
    /// A clause, such as "the neutron is trapped on a2, and Black cannot move".
    words: String,
}

impl Ending {
    /// `None` unless the line ends in `winner`'s win.
    fn of(start: Position, line: &[Move], winner: Color) -> Option<Self> {
        let after = |turns: usize| line[..turns].iter().fold(start, |position, &turn| position.play(turn));
        let (length, loser) = (line.len(), !winner);
        let (before, end) = (after(length.checked_sub(1)?), after(length));
        let outcome = end.outcome().filter(|outcome| outcome.winner == Some(winner))?;
        let drawing = |turns: usize, lanes, squares| Drawing {
            fen: after(turns).to_string(),
            moves: line[..turns].to_vec(),
            turns,
            lanes,
            squares,
        };
        let (neutral, lanes) = (end.neutral(), lanes_to_goal(&before, winner));

        let (theme, drawing, words) = match outcome.reason {
            // A Castle has put the neutron there.
            Reason::NeutronHome if !before.neutron_due() || line[length - 1].paths().count() > 1 => return None,
            Reason::NeutronHome if before.side_to_move() == loser => {
                let is_forced = lanes.len() == before.legal_moves().len();
                let (theme, verb) =
                    if is_forced { (Theme::ForcedHome, "has to send") } else { (Theme::OwnGoal, "sends") };
                let taken = vec![path(before.neutral(), neutral)];
                let words = format!("{loser} {verb} the neutron to {neutral}, which wins for {winner}");
                (theme, drawing(length - 1, taken, Vec::new()), words)
            }
            Reason::NeutronHome if lanes.len() > 1 => {
                let words = format!("{winner} can send the neutron to {}", ends(&lanes, "or"));
                (Theme::TwoLanes, drawing(length - 1, lanes, Vec::new()), words)
            }
            Reason::NeutronHome => match (length > 2).then(|| fork(&after(length - 2), line[length - 2])).flatten() {
                Some((fen, lanes)) => {
                    let (stop, ends) = (lanes[0][0], ends(&lanes, "and"));
                    let words =
                        format!("the neutron on {stop} has open lanes to {ends}, and {loser} can close only one");
                    (Theme::TwoLanes, Drawing { fen, ..drawing(length - 2, lanes, Vec::new()) }, words)
                }
                None => {
                    let words =
                        format!("{} is open, and {winner} sends the neutron to {neutral}", lane_name(&lanes[0]));
                    (Theme::OpenLane, drawing(length - 1, lanes, Vec::new()), words)
                }
            },
            Reason::NoLegalTurn if end.neutron_due() && around(&end, neutral).all(|at| end.piece_at(at).is_some()) => {
                let squares = std::iter::once(neutral).chain(around(&end, neutral)).collect();
                let words = format!("the neutron is trapped on {neutral}, and {loser} cannot move");
                (Theme::Trapped, drawing(length, Vec::new(), squares), words)
            }
            Reason::NoLegalTurn => {
                (Theme::Blocked, drawing(length, Vec::new(), Vec::new()), format!("{loser} has no legal turn"))
            }
            Reason::ThreeInARow => {
                let row = row_of(&end, winner)?;
                let words = format!("{winner} has three in a row, from {} to {}", row[0], row[2]);
                (Theme::ThreeInARow, drawing(length, Vec::new(), row.to_vec()), words)
            }
            Reason::Checkmate => {
                let words = format!("{loser} is checkmated, with the king on {neutral}");
                (Theme::Checkmate, drawing(length, Vec::new(), vec![neutral]), words)
            }
            _ => return None,
        };
        Some(Self { theme, drawing, words })
    }
}

/// The lanes by which the side to move can send the neutron to `winner`'s goal.
fn lanes_to_goal(position: &Position, winner: Color) -> Vec<Vec<Square>> {
    let scores = |turn: &Move| position.play(*turn).winner() == Some(winner);
    let neutron_alone = |turn: &Move| position.neutron_due() && turn.paths().count() == 1;
    let turns = position.legal_moves().into_iter().filter(neutron_alone).filter(scores);
    turns.flat_map(Move::paths).map(|(from, to)| path(from, to)).collect()
}

/// The position after the neutron's step of the loser's turn and the lanes that are then open, if there are several and
/// no piece move closes them all.
fn fork(position: &Position, turn: Move) -> Option<(String, Vec<Vec<Square>>)> {
    let (ruleset, loser) = (position.ruleset(), position.side_to_move());
    let (from, stop) = turn.paths().next().filter(|_| position.neutron_due())?;
    let placement = board_field(ruleset.files(), ruleset.ranks(), |square| match square {
        _ if square == stop => position.letter_at(from),
        _ if square == from => EMPTY,
        _ => position.letter_at(square),
    });
    let fen = |side: Color, phase: char| {
        format!("{placement} {} {phase} {}", if side == Color::White { 'w' } else { 'b' }, position.move_number())
    };
    let lanes = lanes_to_goal(&ruleset.position(&fen(!loser, 'n')).ok()?, !loser);
    let leaves_a_lane = |turn: &Move| !lanes_to_goal(&position.play(*turn), !loser).is_empty();
    (lanes.len() > 1 && position.legal_moves_after(stop).iter().all(leaves_a_lane)).then(|| (fen(loser, 'p'), lanes))
}

/// The squares of a straight line, both ends included.
fn path(from: Square, to: Square) -> Vec<Square> {
    let (files, ranks) = (to.file().cmp(&from.file()) as i8, to.rank().cmp(&from.rank()) as i8);
    std::iter::successors(Some(from), |at| at.offset(files, ranks).filter(|_| *at != to)).collect()
}

fn around(position: &Position, square: Square) -> impl Iterator<Item = Square> {
    let offsets = (-1..=1).flat_map(|ranks| (-1..=1).map(move |files| (files, ranks)));
    let neighbours = offsets.filter_map(move |(files, ranks)| square.offset(files, ranks));
    neighbours.filter(move |&at| at != square && position.ruleset().has_square(at))
}

fn row_of(position: &Position, owner: Color) -> Option<[Square; 3]> {
    let pawn = Some(if owner == Color::White { 'P' } else { 'p' });
    let rows = (0..64).map(Square::from_index).flat_map(|first| {
        let row = move |(files, ranks)| Some([first, first.offset(files, ranks)?, first.offset(2 * files, 2 * ranks)?]);
        [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().filter_map(row)
    });
    rows.into_iter().find(|row| row.iter().all(|&square| position.piece_at(square) == pawn))
}

/// "the c-file", or "the diagonal from c3 to a1".
fn lane_name(lane: &[Square]) -> String {
    match (lane[0], lane[lane.len() - 1]) {
        (from, to) if from.file() == to.file() => format!("the {}-file", char::from(b'a' + from.file())),
        (from, to) => format!("the diagonal from {from} to {to}"),
    }
}

/// "a1 or c1", or "a1, c1 or e1".
fn ends(lanes: &[Vec<Square>], conjunction: &str) -> String {
    let mut names: Vec<String> = lanes.iter().flat_map(|lane| lane.last()).map(Square::to_string).collect();
    let last = names.pop().unwrap_or_default();
    format!("{} {conjunction} {last}", names.join(", "))
}
