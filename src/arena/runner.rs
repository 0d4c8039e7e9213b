//! Plays a schedule on worker threads, and keeps their engines running.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use super::player::{Entrant, Player};
use super::process::Failure;
use super::referee::{Ending, Referee};
use super::schedule::Fixture;
use super::{Adjudication, BOOK, Context, EVENT, EngineSpec, Error, Openings, Schedule, Termination, TimeLimit};
use super::{hints, resources};
use crate::record::{AnnotatedMove, GameResult, Record};
use crate::rules::variants::Catalog;
use crate::rules::{Color, History, Ruleset};

const REPEATS: &str = "the openings have run out; without a time limit the games from here on are likely to be copies, \
                       which make the statistics look surer than they are";

pub struct Match {
    pub variant: Ruleset,
    pub catalog: Catalog,
    pub engines: Vec<EngineSpec>,
    pub schedule: Schedule,
    pub openings: Openings,
    pub seed: u64,
    pub adjudication: Adjudication,
    pub concurrency: usize,
    pub context: Arc<Context>,
}

pub(super) enum Event {
    Finished(Fixture, Box<Record>),
    /// An engine misbehaved, in a game or between two, or the results are in doubt.
    Warning(String),
}

/// One thread of a match, which plays one game at a time.
struct Court<'a> {
    plan: &'a Match,
    entrants: &'a [Entrant],
    /// The engines of the last game, with their places in the list.
    idle: Vec<(usize, Player)>,
    events: SyncSender<Result<Event, Error>>,
}

impl Match {
    /// Plays every game that is not `done`, until the end or until `context.stop` is set.
    pub(super) fn run(
        &self,
        done: &HashSet<Fixture>,
        mut on_event: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let to_play = || self.schedule.fixtures().filter(|fixture| !done.contains(fixture));
        let at_once = to_play().take(self.concurrency).count();
        resources::reserve_files(at_once)?;
        let entrants =
            self.engines.iter().map(|spec| Entrant::inspect(spec, self.variant, self.catalog.path(), &self.context));
        let Some(entrants) = entrants.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(()) };
        if let Some(warning) = self.crowding(at_once) {
            on_event(Event::Warning(warning))?;
        }
        let fixtures = Mutex::new(to_play());
        let next = || fixtures.lock().ok()?.next().filter(|_| !self.context.stop.load(Relaxed));
        let mut watch_repeats = self.engines.iter().all(|spec| spec.limits.time.is_none());
        let mut pass_on = |event: Event| {
            if let Event::Finished(fixture, _) = event
                && watch_repeats
                && self.openings.have_run_out(fixture.round)
            {
                watch_repeats = false;
                on_event(Event::Warning(REPEATS.into()))?;
            }
            on_event(event)
        };

        thread::scope(|scope| {
            // No buffer: a finished game is with its worker or on its way to the disk.
            let (sender, events) = mpsc::sync_channel(0);
            let started = (0..at_once).try_for_each(|_| {
                let worker = Court { plan: self, entrants: &entrants, idle: Vec::new(), events: sender.clone() };
                thread::Builder::new().spawn_scoped(scope, || worker.work(next)).map(drop)
            });
            drop(sender);
            let result =
                started.map_err(Error::Thread).and_then(|()| events.iter().try_for_each(|event| pass_on(event?)));
            self.context.stop.fetch_or(result.is_err(), Relaxed);
            result
        })
    }

    fn crowding(&self, games: usize) -> Option<String> {
        let pairings = self.schedule.pairings.iter().map(|pair| pair.map(|index| &self.engines[index]));
        resources::crowding(pairings, games, thread::available_parallelism().ok()?.get())
    }

    /// A game's record before the engines have moved.
    pub(super) fn blank_record(&self, fixture: Fixture, opening: &History) -> Record {
        let mut record = Record::new(opening.start());
        record
            .turns
            .extend(opening.moves().iter().map(|&mv| AnnotatedMove { comment: BOOK.into(), ..AnnotatedMove::new(mv) }));
        let [white, black] = fixture.engines.map(|index| &self.engines[index]);
        record.set_tag("Event", EVENT);
        record.set_tag("Round", fixture);
        record.set_tag("White", &white.name);
        record.set_tag("Black", &black.name);
        record.set_tag("WhiteSettings", white.describe());
        record.set_tag("BlackSettings", black.describe());
        record.set_tag("Adjudication", self.adjudication);
        record.set_tag("Seed", self.seed);
        if let Some(TimeLimit::Clock(control)) = white.limits.time.filter(|&time| Some(time) == black.limits.time) {
            record.set_tag("TimeControl", control);
        }
        record
    }
}

impl Court<'_> {
    fn work(mut self, next: impl Fn() -> Option<Fixture>) {
        while let Some(fixture) = next() {
            if let Err(error) = self.play(fixture) {
                let _ = self.events.send(Err(error));
                break;
            }
        }
        self.idle.into_iter().for_each(|(_, player)| player.quit());
    }

    fn play(&mut self, fixture: Fixture) -> Result<(), Error> {
        self.idle.extract_if(.., |(index, _)| !fixture.engines.contains(index)).for_each(|(_, player)| player.quit());
        let opening = self.plan.openings.get(fixture.round);
        let mut record = self.plan.blank_record(fixture, &opening);
        let mut referee = Referee::new(fixture.engines.map(|index| &self.entrants[index]), opening);
        let mut players = [self.seat(fixture.engines[0])?, self.seat(fixture.engines[1])?];
        let ending = match &mut players {
            [Ok(white), Ok(black)] => referee.play([white, black], self.plan.adjudication),
            [Err(failure), _] => Ending::of_failure(Color::White, failure.clone()),
            [_, Err(failure)] => Ending::of_failure(Color::Black, failure.clone()),
        };
        let Some(Ending { winner, termination, reason }) = ending else { return Ok(()) };

        record.turns.append(&mut referee.turns);
        record.result = GameResult::won_by(winner);
        record.set_tag("Date", jiff::Timestamp::now().strftime("%Y.%m.%d"));
        record.set_tag("Termination", termination);
        record.set_tag("Reason", &reason);
        self.report(Event::Finished(fixture, Box::new(record)));

        let culprit = winner.filter(|_| termination.is_forfeit()).map(|winner| fixture.engines[!winner as usize]);
        for (index, player) in fixture.engines.into_iter().zip(players) {
            let spec = &self.plan.engines[index];
            if culprit == Some(index) {
                let mut warning = format!("{} loses game {fixture} by {termination}: {reason}", spec.name);
                if termination == Termination::Silence {
                    warning = format!("{warning}; {}", hints::FLUSH);
                }
                self.report(Event::Warning(warning));
            } else if let Ok(mut player) = player {
                match player.stop_pondering() {
                    Ok(()) if spec.restart => player.quit(),
                    Ok(()) => self.idle.push((index, player)),
                    Err(failure) => self.warn_between_games(spec, failure),
                }
            }
        }
        self.plan.context.traffic.as_ref().map_or(Ok(()), |traffic| traffic.check())
    }

    /// An engine ready for a new game. If the old process fails a new one is tried; if that fails, the game is lost.
    fn seat(&mut self, index: usize) -> Result<Result<Player, Failure>, Error> {
        let entrant = &self.entrants[index];
        if let Some(place) = self.idle.iter().position(|&(idle, _)| idle == index) {
            let (_, mut player) = self.idle.swap_remove(place);
            match player.new_game(entrant.protocol) {
                Ok(()) => return Ok(Ok(player)),
                Err(failure) => self.warn_between_games(&entrant.spec, failure),
            }
        }
        let mut player = Player::spawn(&entrant.spec, &self.plan.context)?;
        Ok(player.set_up(entrant).and_then(|()| player.new_game(entrant.protocol)).map(|()| player))
    }

    fn warn_between_games(&self, spec: &EngineSpec, failure: Failure) {
        if let Some((termination, reason)) = Termination::of_failure(failure) {
            self.report(Event::Warning(format!(
                "{} is restarted between games after {termination}: {reason}",
                spec.name
            )));
        }
    }

    /// Nobody listens once the match has failed.
    fn report(&self, event: Event) {
        let _ = self.events.send(Ok(event));
    }
}
