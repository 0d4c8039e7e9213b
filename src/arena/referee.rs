//! One game between two players, who are trusted with nothing.

use std::time::Duration;

use super::Adjudication;
use super::player::{Entrant, Failure, GameClock, Info, Player, Protocol, TimeLimit};
use crate::record::collection::Termination;
use crate::record::{AnnotatedMove, GameResult, MAX_TURNS, Record};
use crate::rules::{Color, History, Move, Position};
use crate::system::text::excerpt;

pub struct Ending {
    pub winner: Option<Color>,
    pub termination: Termination,
    pub reason: String,
}

pub struct Referee<'a> {
    /// White, then Black, as in every pair here.
    entrants: [&'a Entrant; 2],
    clocks: [Option<GameClock>; 2],
    history: History,
    pub record: Record,
}

impl Termination {
    pub(super) fn of_failure(failure: Failure) -> Option<(Self, String)> {
        match failure {
            Failure::Crash(cause) => Some((Self::Crash, cause)),
            Failure::Silence(cause) => Some((Self::Silence, cause)),
            Failure::Flood => Some((Self::Flood, "too much output".into())),
            Failure::Stopped => None,
        }
    }
}

impl Ending {
    fn forfeit(loser: Color, termination: Termination, reason: String) -> Self {
        Self { winner: Some(!loser), termination, reason }
    }

    /// `None` if the match was stopped, so that the game does not count.
    pub fn of_failure(loser: Color, failure: Failure) -> Option<Self> {
        Termination::of_failure(failure).map(|(termination, reason)| Self::forfeit(loser, termination, reason))
    }
}

impl<'a> Referee<'a> {
    /// `record` has the opening and the move limit.
    pub fn new(entrants: [&'a Entrant; 2], record: Record) -> Self {
        Self {
            entrants,
            clocks: entrants.map(|entrant| entrant.spec.limits.clock()),
            history: record.history(),
            record,
        }
    }

    pub fn position(&self) -> Position {
        self.history.position()
    }

    pub fn times_left(&self) -> [Option<Duration>; 2] {
        self.clocks.map(|clock| Some(clock?.left))
    }

    /// Completes the record.
    pub fn close(&mut self, ending: &Ending) {
        self.record.result = GameResult::won_by(ending.winner);
        self.record.set_tag("Date", jiff::Timestamp::now().strftime("%Y.%m.%d"));
        self.record.set_tag("Termination", ending.termination);
        // The reader would take an engine's garbled bytes for a sign of the file's encoding.
        self.record.set_tag("Reason", ending.reason.replace(char::REPLACEMENT_CHARACTER, "?"));
    }

    /// Plays to the end, which may leave a player pondering. `None` if the match was stopped. `before_turn` is called
    /// while no clock runs.
    pub fn play(
        &mut self,
        players: [&mut Player; 2],
        adjudication: Adjudication,
        before_turn: impl Fn(&Self),
    ) -> Option<Ending> {
        let mut adjudicator = adjudication.begin();
        let mut ruling = None;
        loop {
            if let Some(outcome) = self.history.outcome() {
                let reason = outcome.reason.to_string();
                return Some(Ending { winner: outcome.winner, termination: Termination::Normal, reason });
            }
            // Without a move limit a game could outgrow what can be read back.
            let too_long = (self.record.turns.len() == MAX_TURNS).then_some((None, "drawn by length"));
            if let Some((winner, reason)) = ruling.or(too_long) {
                return Some(Ending { winner, termination: Termination::Adjudication, reason: String::from(reason) });
            }
            before_turn(self);
            let position = self.history.position();
            let mover = position.side_to_move();
            match self.turn(mover, &mut *players[mover as usize]) {
                Ok(info) => ruling = adjudicator.turn(mover, position.move_number(), info.score),
                Err(ending) => return ending,
            }
        }
    }

    fn turn(&mut self, mover: Color, player: &mut Player) -> Result<Info, Option<Ending>> {
        let spec = &self.entrants[mover as usize].spec;
        let time = match spec.limits.time {
            Some(TimeLimit::PerMove(time)) => Some(time),
            _ => self.clocks[mover as usize].map(|clock| clock.left),
        };
        let (best, spent) = player
            .think(&self.history, &self.limits(mover), time.map(|time| time + spec.margin))
            .map_err(|failure| Ending::of_failure(mover, failure))?;

        if let Some(time) = time.filter(|&time| spent >= time + spec.margin) {
            let reason = format!("took {:.3} s with {:.3} s left", spent.as_secs_f64(), time.as_secs_f64());
            return Err(Some(Ending::forfeit(mover, Termination::TimeForfeit, reason)));
        }
        let position = self.history.position();
        let mv = position.parse_move(&best.mv).map_err(|error| {
            let reason = format!("bestmove {} in {position}: {error}", excerpt(&best.mv));
            Ending::forfeit(mover, Termination::IllegalMove, reason)
        })?;

        self.history.push(mv);
        self.record.turns.push(AnnotatedMove { comment: comment(best.info, spent), ..AnnotatedMove::new(mv) });
        if let Some(clock) = &mut self.clocks[mover as usize] {
            clock.charge(spent);
        }
        if spec.ponder
            && self.history.outcome().is_none()
            && let Some(reply) = best.ponder.and_then(|text| self.history.position().parse_move(&text).ok())
        {
            self.ponder(mover, player, reply);
        }
        Ok(best.info)
    }

    fn ponder(&mut self, side: Color, player: &mut Player, reply: Move) {
        self.history.push(reply);
        if self.history.outcome().is_none() {
            player.ponder(&self.history, &self.limits(side));
        }
        self.history.pop();
    }

    /// What follows `go`.
    fn limits(&self, mover: Color) -> String {
        let Entrant { spec, protocol, .. } = self.entrants[mover as usize];
        let mut words = Vec::new();
        if let Some(own) = self.clocks[mover as usize] {
            // UGI wants both clocks, and above zero, even if the opponent plays without one.
            let clocks = self.clocks.map(|clock| clock.unwrap_or(own));
            let sides = if *protocol == Protocol::Ugi { ["p1", "p2"] } else { ["w", "b"] };
            let both = || sides.iter().zip(&clocks);
            words.extend(both().map(|(side, clock)| format!("{side}time {}", clock.left.as_millis().max(1))));
            words.extend(both().map(|(side, clock)| format!("{side}inc {}", clock.control.increment.as_millis())));
            words.extend(own.moves_to_go.map(|moves| format!("movestogo {moves}")));
        }
        if let Some(TimeLimit::PerMove(time)) = spec.limits.time {
            words.push(format!("movetime {}", time.as_millis()));
        }
        words.extend(spec.limits.nodes.map(|nodes| format!("nodes {nodes}")));
        words.extend(spec.limits.depth.map(|depth| format!("depth {depth}")));
        words.join(" ")
    }
}

/// `+0.35/12 0.104s`, as the chess runners write it.
fn comment(info: Info, spent: Duration) -> String {
    let spent = spent.as_secs_f64();
    match (info.score, info.depth) {
        (Some(score), Some(depth)) => format!("{score}/{depth} {spent:.3}s"),
        (Some(score), None) => format!("{score} {spent:.3}s"),
        (None, _) => format!("{spent:.3}s"),
    }
}
