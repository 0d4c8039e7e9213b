//! Plays a schedule on worker threads, and keeps their engines running.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::{iter, thread};

use super::live::{self, CurrentGames};
use super::openings::Openings;
use super::player::{Entrant, Failure, Player, Supervision, hints};
use super::referee::{Ending, Referee};
use super::schedule::{Schedule, ScheduledGame};
use super::{EVENT, EngineSpec, Error, MatchRequest, TimeLimit, resources};
use crate::record::collection::Termination;
use crate::record::{AnnotatedMove, BOOK, Record};
use crate::rules::{Color, History};

/// What the threads of a match share.
pub struct MatchPlan {
    pub request: MatchRequest,
    pub schedule: Schedule,
    pub openings: Openings,
    pub supervision: Arc<Supervision>,
    /// Kept only if the match is watched.
    pub current: Option<CurrentGames>,
}

pub enum MatchEvent {
    Finished(Box<Record>),
    /// An engine misbehaved, in a game or between two, or the results are in doubt.
    Warning(String),
    /// Nothing has happened for a moment.
    Tick,
}

/// One thread of a match, which plays one game at a time.
struct GameThread<'a> {
    number: usize,
    plan: &'a MatchPlan,
    entrants: &'a [Entrant],
    /// The engines of the last game, with their places in the list.
    idle: Vec<(usize, Player)>,
    events: SyncSender<Result<MatchEvent, Error>>,
}

impl MatchPlan {
    /// Plays every game that is not `done`, until the end or until the match is stopped.
    pub fn run(
        &self,
        entrants: &[Entrant],
        done: &HashSet<ScheduledGame>,
        mut on_event: impl FnMut(MatchEvent) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let to_play = || self.schedule.games().filter(|game| !done.contains(game));
        let at_once = to_play().take(self.request.concurrency).count();
        if let Some(warning) = self.crowding(at_once) {
            on_event(MatchEvent::Warning(warning))?;
        }
        let games = Mutex::new(to_play());
        let next = || games.lock().ok()?.next().filter(|_| !self.supervision.stop.load(Relaxed));

        thread::scope(|scope| {
            // No buffer: a finished game is with its worker or on its way to the disk.
            let (sender, receiver) = mpsc::sync_channel(0);
            let started = (0..at_once).try_for_each(|number| {
                let worker = GameThread { number, plan: self, entrants, idle: Vec::new(), events: sender.clone() };
                thread::Builder::new().spawn_scoped(scope, || worker.work(next)).map(drop)
            });
            drop(sender);
            let mut events = iter::from_fn(|| match receiver.recv_timeout(live::INTERVAL) {
                Err(RecvTimeoutError::Timeout) => Some(Ok(MatchEvent::Tick)),
                received => received.ok(),
            });
            let result = started.map_err(Error::Thread).and_then(|()| events.try_for_each(|event| on_event(event?)));
            self.supervision.stop.fetch_or(result.is_err(), Relaxed);
            result
        })
    }

    fn crowding(&self, games: usize) -> Option<String> {
        let pairings = self.schedule.pairings.iter().map(|pair| pair.map(|index| &self.request.engines[index]));
        resources::crowding(pairings, games, thread::available_parallelism().ok()?.get())
    }

    /// A game's record before the engines have moved.
    pub fn blank_record(&self, entrants: &[Entrant], game: ScheduledGame, opening: &History) -> Record {
        let mut record = Record::new(opening.start());
        let from_book = |&mv| AnnotatedMove { comment: BOOK.into(), ..AnnotatedMove::new(mv) };
        record.turns.extend(opening.moves().iter().map(from_book));
        let [white, black] = game.engines.map(|index| &entrants[index].spec);
        record.set_tag("Event", EVENT);
        record.set_tag("Round", game);
        record.set_tag("White", &white.name);
        record.set_tag("Black", &black.name);
        record.set_tag("WhiteSettings", white.describe());
        record.set_tag("BlackSettings", black.describe());
        record.set_tag("Adjudication", self.request.adjudication);
        record.set_tag("MoveLimit", self.request.move_limit);
        record.set_tag("Seed", self.request.seed);
        if let Some(TimeLimit::Clock(control)) = white.limits.time.filter(|&time| Some(time) == black.limits.time) {
            record.set_tag("TimeControl", control);
        }
        record
    }
}

impl GameThread<'_> {
    fn work(mut self, next: impl Fn() -> Option<ScheduledGame>) {
        while let Some(game) = next() {
            if let Err(error) = self.play(game) {
                let _ = self.events.send(Err(error));
                break;
            }
        }
        self.idle.into_iter().for_each(|(_, player)| player.quit());
    }

    fn play(&mut self, game: ScheduledGame) -> Result<(), Error> {
        self.idle.extract_if(.., |(index, _)| !game.engines.contains(index)).for_each(|(_, player)| player.quit());
        let record = self.plan.blank_record(self.entrants, game, &self.plan.openings.get(game.round));
        let mut referee = Referee::new(game.engines.map(|index| &self.entrants[index]), record);
        let mut players = [self.ready_player(game.engines[0])?, self.ready_player(game.engines[1])?];
        let ending = match &mut players {
            [Ok(white), Ok(black)] => {
                referee.play([white, black], self.plan.request.adjudication, |referee| self.show(referee))
            }
            [Err(failure), _] => Ending::of_failure(Color::White, failure.clone()),
            [_, Err(failure)] => Ending::of_failure(Color::Black, failure.clone()),
        };
        let Some(ending) = ending else { return Ok(()) };
        referee.close(&ending);
        self.show(&referee);
        self.report(MatchEvent::Finished(Box::new(referee.record)));

        let Ending { winner, termination, reason } = ending;
        let culprit = winner.filter(|_| termination.is_forfeit()).map(|winner| game.engines[!winner as usize]);
        for (index, player) in game.engines.into_iter().zip(players) {
            let spec = &self.entrants[index].spec;
            if culprit == Some(index) {
                let mut warning = format!("{} loses game {game} by {termination}: {reason}", spec.name);
                if termination == Termination::Silence {
                    warning = format!("{warning}; {}", hints::FLUSH);
                }
                self.report(MatchEvent::Warning(warning));
            } else if let Ok(mut player) = player {
                match player.stop_pondering() {
                    Ok(()) if spec.restart => player.quit(),
                    Ok(()) => self.idle.push((index, player)),
                    Err(failure) => self.warn_between_games(spec, failure),
                }
            }
        }
        Ok(self.plan.supervision.log.as_ref().map_or(Ok(()), |log| log.check())?)
    }

    /// An engine ready for a new game. If the old process fails a new one is tried; if that fails, the game is lost.
    fn ready_player(&mut self, index: usize) -> Result<Result<Player, Failure>, Error> {
        let entrant = &self.entrants[index];
        if let Some(place) = self.idle.iter().position(|&(idle, _)| idle == index) {
            let (_, mut player) = self.idle.swap_remove(place);
            match player.new_game(entrant.protocol) {
                Ok(()) => return Ok(Ok(player)),
                Err(failure) => self.warn_between_games(&entrant.spec, failure),
            }
        }
        let mut player = Player::spawn(&entrant.spec, &self.plan.supervision)?;
        Ok(player.set_up(entrant).and_then(|()| player.new_game(entrant.protocol)).map(|()| player))
    }

    fn show(&self, referee: &Referee) {
        if let Some(current) = &self.plan.current {
            current.set(self.number, &referee.record, referee.position(), referee.times_left());
        }
    }

    fn warn_between_games(&self, spec: &EngineSpec, failure: Failure) {
        if let Some((termination, reason)) = Termination::of_failure(failure) {
            self.report(MatchEvent::Warning(format!(
                "{} is restarted between games after {termination}: {reason}",
                spec.name
            )));
        }
    }

    /// Nobody listens once the match has failed.
    fn report(&self, event: MatchEvent) {
        let _ = self.events.send(Ok(event));
    }
}
