//! A match from its request to its results.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::live::{CurrentGames, LiveFile, MatchState};
use super::openings::Openings;
use super::pgn_file::PgnFile;
use super::player::{EngineLog, Entrant, Supervision};
use super::runner::{MatchEvent, MatchPlan};
use super::schedule::{Schedule, ScheduledGame};
use super::{Adjudication, EngineSpec, Error, OpeningSource, Tournament, resources};
use crate::record::Record;
use crate::record::collection::{Results, Standings};
use crate::rules::variants::Catalog;
use crate::rules::{Family, History, Ruleset};
use crate::stats::Sprt;
use crate::system::output::keep_apart;
use crate::system::shard::Shard;

const REPEATS: &str = "many pairs of games repeat earlier ones, and add no evidence; more openings would help";
const MOSTLY_REPEATS: &str = "the sequential test has ended undecided, since most pairs of games repeat earlier ones";

/// The repeated pairs that a sequential test always puts up with.
const MOST_REPEATS: u64 = 50;

/// Who plays what, and where the games go.
pub struct MatchRequest {
    /// The game.
    pub variant: Ruleset,
    /// If it was read from a file, the engines are given that file.
    pub catalog: Catalog,
    /// At least two, as [`EngineSpec::roster`] gives them.
    pub engines: Vec<EngineSpec>,
    /// Which of them meet.
    pub tournament: Tournament,
    /// For each two engines that meet.
    pub games: u32,
    /// The rounds that this run plays.
    pub shard: Shard,
    /// The games to play at once.
    pub concurrency: usize,
    /// Where the rounds begin.
    pub openings: OpeningSource,
    /// Fixes the random openings, or the order of the book.
    pub seed: u64,
    /// When a game is ended early.
    pub adjudication: Adjudication,
    /// A Neutron game is drawn when its move number passes this; 0 means never.
    pub move_limit: u32,
    /// Whether this program, as an engine, may play from its tables and built-in proofs.
    pub use_tables: bool,
    /// Ends the match once it is known whether the first of two engines is the stronger.
    pub sprt: Option<Sprt>,
    /// The longest wait for an answer that has no time limit.
    pub timeout: Duration,
    /// Gets each game as it ends.
    pub pgn: Option<PathBuf>,
    /// Whether the match goes on without that file, if it cannot be written.
    pub is_pgn_optional: bool,
    /// Whether to keep the games in that file, and play the rest.
    pub resume: bool,
    /// Gets every line to and from the engines.
    pub log: Option<PathBuf>,
    /// Is kept up to date with the standings and the games in progress.
    pub live: Option<PathBuf>,
}

impl MatchRequest {
    /// Twenty games for each two engines, one at a time, from random openings, with no tables and no files.
    pub fn new(variant: Ruleset, engines: Vec<EngineSpec>) -> Self {
        Self {
            variant,
            catalog: Catalog::default(),
            engines,
            tournament: Tournament::RoundRobin,
            games: 20,
            shard: Shard::WHOLE,
            concurrency: 1,
            openings: OpeningSource::Random { turns: 4 },
            seed: 1,
            adjudication: Adjudication::default(),
            move_limit: History::DEFAULT_MOVE_LIMIT,
            use_tables: false,
            sprt: None,
            timeout: Duration::from_secs(30),
            pgn: None,
            is_pgn_optional: false,
            resume: false,
            log: None,
            live: None,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let names: HashSet<_> = self.engines.iter().map(|spec| &spec.name).collect();
        if names.len() < self.engines.len().max(2) || self.concurrency == 0 {
            return Err(Error::Invalid(
                "a match needs two or more engines with distinct names, and one game at a time or more".into(),
            ));
        }
        if self.sprt.is_some() && self.engines.len() > 2 {
            return Err(Error::Invalid("--sprt compares two engines".into()));
        }
        if self.variant.family() == Family::NeutralKing && self.move_limit != History::DEFAULT_MOVE_LIMIT {
            return Err(Error::Invalid(format!("{} has no move limit; --max-moves ends long games", self.variant)));
        }
        self.sprt.map_or(Ok(()), |sprt| sprt.check()).map_err(Error::Invalid)?;
        let mut inputs = vec![("--openings", self.openings.file()), ("--variant-path", self.catalog.path())];
        inputs.extend(self.engines.iter().map(|spec| ("the engine", spec.file())));
        let outputs =
            [("--pgn", self.pgn.as_deref()), ("--log", self.log.as_deref()), ("--live", self.live.as_deref())];
        Ok(keep_apart(&inputs, &outputs)?)
    }
}

/// What a running match tells its caller.
pub enum News<'a> {
    /// The match has begun or resumed, or another game has been stored and counted.
    Progress(&'a Match),
    /// Something about how the match is played.
    Note(String),
    /// An engine has misbehaved, or the results are in doubt.
    Warning(String),
}

/// A match with its files open.
pub struct Match {
    plan: Arc<MatchPlan>,
    standings: Standings,
    pgn: Option<PgnFile>,
    live: Option<LiveFile>,
}

impl Match {
    /// Reads the openings and opens the outputs. No engine is started yet.
    pub fn new(request: MatchRequest) -> Result<Self, Error> {
        request.check()?;
        let openings = Openings::new(&request)?;
        let live = request.live.as_deref().map(LiveFile::claim).transpose()?;
        let pgn = request.pgn.as_deref().map(|path| PgnFile::open(path, request.resume));
        let pgn = pgn.filter(|opened| opened.is_ok() || !request.is_pgn_optional).transpose()?;
        let log = request.log.as_deref().map(EngineLog::open).transpose()?;
        let standings = Standings::new(request.engines.iter().map(|spec| spec.name.clone()).collect());
        let plan = MatchPlan {
            schedule: Schedule::new(request.tournament, request.engines.len(), request.games, request.shard),
            openings,
            supervision: Arc::new(Supervision { log, timeout: request.timeout, stop: Arc::default() }),
            current: live.is_some().then(CurrentGames::default),
            request,
        };
        Ok(Self { plan: Arc::new(plan), standings, pgn, live })
    }

    /// Setting this, from any thread or a signal handler, abandons the games in progress and ends [`Match::play`].
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        self.plan.supervision.stop.clone()
    }

    /// The games counted so far, and those of the whole match.
    pub fn progress(&self) -> (u64, u64) {
        (self.standings.games, self.plan.schedule.game_count())
    }

    /// The standings now.
    pub fn results(&self) -> Results {
        Results::new(&self.standings, self.plan.request.sprt, self.is_open() && self.stop_flag().load(Relaxed))
    }

    /// Plays until the last game, the end of the sequential test or a stop. After an error the games so far still count.
    /// Call it once.
    pub fn play(&mut self, mut tell: impl FnMut(News)) -> Result<(), Error> {
        let outcome = self.play_games(&mut tell);
        if self.is_test_over() && self.results().sprt.is_some_and(|test| test.accepted.is_none()) {
            tell(News::Warning(MOSTLY_REPEATS.into()));
        }
        self.stop_flag().store(true, Relaxed);
        self.show(if self.is_open() { MatchState::Interrupted } else { MatchState::Finished }, &mut tell);
        outcome
    }

    fn play_games(&mut self, tell: &mut impl FnMut(News)) -> Result<(), Error> {
        let plan = Arc::clone(&self.plan);
        plan.openings.warning().into_iter().for_each(|warning| tell(News::Warning(warning)));
        resources::reserve_files(plan.schedule.games().take(plan.request.concurrency).count())?;
        // All the games of one file are played alike.
        let is_old = plan.request.resume && self.pgn.as_ref().is_some_and(|pgn| pgn.is_from_before_0_3(&plan.request));
        let use_tables = (!is_old).then_some(plan.request.use_tables);
        let Some(entrants) = self.inspect_engines(use_tables)? else { return Ok(()) };
        let done = self.resume(&entrants)?;
        tell(News::Progress(self));
        if !self.is_open() {
            return Ok(());
        }
        note_on_tables(&entrants, use_tables).into_iter().for_each(|note| tell(News::Note(note)));
        let mut repeats = Some(REPEATS);
        plan.run(&entrants, &done, |event| {
            match event {
                MatchEvent::Warning(warning) => tell(News::Warning(warning)),
                // A game that ends after the test must not move its figures.
                MatchEvent::Finished(game) if self.is_open() => {
                    self.store(&game, tell)?;
                    self.standings.add(&game);
                    if let Some(warning) = repeats.take_if(|_| self.has_many_repeats()) {
                        tell(News::Warning(warning.into()));
                    }
                    plan.supervision.stop.fetch_or(self.is_test_over(), Relaxed);
                    tell(News::Progress(self));
                }
                MatchEvent::Finished(_) | MatchEvent::Tick => {}
            }
            self.show(MatchState::Running, tell);
            Ok(())
        })
    }

    fn store(&mut self, game: &Record, tell: &mut impl FnMut(News)) -> Result<(), Error> {
        match self.pgn.as_ref().map_or(Ok(()), |pgn| pgn.append(game)) {
            Err(error) if self.plan.request.is_pgn_optional => {
                self.pgn = None;
                tell(News::Warning(format!("the later games are not kept: {error}")));
                Ok(())
            }
            stored => stored,
        }
    }

    /// `None` if the match was stopped.
    fn inspect_engines(&self, use_tables: Option<bool>) -> Result<Option<Vec<Entrant>>, Error> {
        let MatchPlan { request, supervision, .. } = &*self.plan;
        request.engines.iter().map(|spec| Entrant::inspect(spec, request, use_tables, supervision)).collect()
    }

    /// Counts the games that the file already has, and returns them.
    fn resume(&mut self, entrants: &[Entrant]) -> Result<HashSet<ScheduledGame>, Error> {
        let Some(pgn) = self.pgn.as_ref().filter(|_| self.plan.request.resume) else { return Ok(HashSet::new()) };
        // A file that is refused counts for nothing.
        let mut standings = Standings::new(self.standings.names.clone());
        let done = pgn.resume(&self.plan, entrants, &mut standings)?;
        self.standings = standings;
        Ok(done)
    }

    /// Over a fifth of the pairs, and more than chance may bring in the first few.
    fn has_many_repeats(&self) -> bool {
        let total = self.standings.total(0);
        total.repeated_pairs > 1 && total.weight() < 0.8
    }

    /// A sequential test ends with its verdict, or once the games are mostly copies, which would never bring one.
    fn is_test_over(&self) -> bool {
        self.plan.request.sprt.is_some_and(|sprt| {
            let total = self.standings.total(0);
            sprt.accepted(total.llr(&sprt)).is_some() || total.repeated_pairs >= MOST_REPEATS && total.weight() < 0.5
        })
    }

    /// Whether there are games to play that could still change the result.
    fn is_open(&self) -> bool {
        self.standings.games < self.plan.schedule.game_count() && !self.is_test_over()
    }

    /// Brings the live file up to date. The match matters more than the view of it, so a failure only warns.
    fn show(&mut self, state: MatchState, tell: &mut impl FnMut(News)) {
        let Some(mut live) = self.live.take() else { return };
        if let Some(failure) = live.update(state, &self.plan, || self.results()) {
            tell(News::Warning(failure.to_string()));
        }
        self.live = Some(live);
    }
}

/// What the user should know about the engines' tables, unless they have asked for them.
fn note_on_tables(entrants: &[Entrant], use_tables: Option<bool>) -> Option<String> {
    let ours = entrants.iter().filter(|entrant| entrant.match_decides_on_tables);
    let names = ours.map(|entrant| entrant.spec.name.as_str()).collect::<Vec<_>>().join(", ");
    match use_tables {
        _ if names.is_empty() => None,
        Some(true) => None,
        Some(false) => Some(format!("tables and built-in proofs are off for {names}; --use-tables switches them on")),
        None => Some(format!("this match began with tables and built-in proofs on for {names}, so they stay on")),
    }
}
