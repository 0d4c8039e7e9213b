//! A game so far, and the draws that depend on more than its last position.

use std::collections::hash_map::{Entry, HashMap};

use super::{Color, Family, Move, Outcome, Position, Reason, Tactics, with_board};

/// A start position and the turns played from it.
#[derive(Clone, Debug)]
pub struct History {
    /// The start, then the position after each turn.
    positions: Vec<Position>,
    moves: Vec<Move>,
    occurrences: HashMap<u64, u32>,
    /// Each position as it stood for the second time, in order.
    repeated: Vec<Position>,
    move_limit: u32,
}

impl History {
    /// The move limit of a new history.
    pub const DEFAULT_MOVE_LIMIT: u32 = 250;

    /// A game that begins at `start`.
    pub fn new(start: Position) -> Self {
        let occurrences = HashMap::from([(start.key(), 1)]);
        Self {
            positions: vec![start],
            moves: Vec::new(),
            occurrences,
            repeated: Vec::new(),
            move_limit: Self::DEFAULT_MOVE_LIMIT,
        }
    }

    /// A Neutron game is drawn when its move number passes `limit`; 0 means never.
    pub fn set_move_limit(&mut self, limit: u32) {
        self.move_limit = limit;
    }

    /// See [`History::set_move_limit`].
    pub fn move_limit(&self) -> u32 {
        self.move_limit
    }

    /// Plays a turn.
    ///
    /// # Panics
    /// If the turn is not legal.
    pub fn push(&mut self, turn: Move) {
        let next = self.position().play(turn);
        let count = self.occurrences.entry(next.key()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 2 {
            self.repeated.push(next);
        }
        self.positions.push(next);
        self.moves.push(turn);
    }

    /// Takes back the last turn.
    pub fn pop(&mut self) -> Option<Move> {
        let turn = self.moves.pop()?;
        if let Entry::Occupied(mut count) = self.occurrences.entry(self.positions.pop()?.key()) {
            *count.get_mut() -= 1;
            match count.get() {
                0 => _ = count.remove(),
                1 => _ = self.repeated.pop(),
                _ => {}
            }
        }
        Some(turn)
    }

    /// The position in which the game began.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// The position after all the turns.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The position before the last turn.
    pub(crate) fn previous(&self) -> Option<Position> {
        self.moves.len().checked_sub(1).map(|index| self.positions[index])
    }

    /// The turns played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How the game has ended, if it has. A win on the last turn comes before any draw.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        self.judge(&position, self.occurrences[&position.key()])
    }

    /// The outcome after each of some further turns.
    pub(crate) fn outcomes_along(&self, turns: &[Move]) -> impl Iterator<Item = Option<Outcome>> {
        let (mut position, mut keys) = (self.position(), Vec::new());
        turns.iter().map(move |&turn| {
            position = position.play(turn);
            keys.push(position.key());
            let again = keys.iter().filter(|&&key| key == position.key()).count() as u32;
            self.judge(&position, self.occurrences.get(&position.key()).unwrap_or(&0) + again)
        })
    }

    /// Cuts further turns after the one that ends the game. A draw that has been played past already is no end.
    pub(crate) fn until_end(&self, mut turns: Vec<Move>) -> Vec<Move> {
        let ignored = self.outcome();
        let end = self.outcomes_along(&turns).position(|outcome| outcome.is_some() && outcome != ignored);
        turns.truncate(end.map_or(turns.len(), |index| index + 1));
        turns
    }

    fn judge(&self, position: &Position, occurrences: u32) -> Option<Outcome> {
        (position.outcome())
            .or((occurrences >= 3).then_some(Outcome::draw(Reason::Repetition)))
            .or((self.turns_left_in(position) == Some(0)).then_some(Outcome::draw(Reason::MoveLimit)))
    }

    /// Whether one more occurrence of `position` would draw.
    pub(crate) fn would_repeat(&self, position: &Position) -> bool {
        self.occurrences.get(&position.key()).is_some_and(|&count| count >= 2)
    }

    /// The positions that [`History::would_repeat`], in the order of their keys.
    pub(crate) fn seen_twice(&self) -> Vec<Position> {
        let mut seen = self.repeated.clone();
        seen.sort_unstable_by_key(Position::key);
        seen
    }

    /// Whether one of those is won at a glance, so that a turn which seems to lose may draw instead.
    pub(crate) fn win_was_missed(&self) -> bool {
        self.repeated.iter().any(|seen| with_board!(&seen.board, board => board.verdict().is_some()))
    }

    /// How many more turns may be played. A referee who has let the game pass the limit evidently has none.
    pub(crate) fn turns_until_limit(&self) -> i32 {
        let turns = self.turns_left_in(&self.position()).filter(|&turns| turns > 0);
        turns.and_then(|turns| turns.try_into().ok()).unwrap_or(i32::MAX)
    }

    /// How many more turns are sure not to be cut short by the move limit or the fifty-move rule.
    pub(crate) fn turns_until_draw(&self) -> i32 {
        self.turns_until_limit().min(with_board!(&self.position().board, board => board.turns_until_draw()))
    }

    /// Neutral King Chess has its fifty-move rule instead.
    fn turns_left_in(&self, position: &Position) -> Option<u64> {
        if self.move_limit == 0 || position.ruleset().family() == Family::NeutralKing {
            return None;
        }
        let moves = (u64::from(self.move_limit) + 1).saturating_sub(position.move_number().into());
        Some((2 * moves).saturating_sub(u64::from(position.side_to_move() == Color::Black)))
    }
}
