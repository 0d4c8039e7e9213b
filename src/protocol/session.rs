//! The engine's side of the conversation: the current game, and an answer to each command.

use std::error::Error;
use std::path::PathBuf;
use std::{io, mem};

use web_time::Instant;

use super::command::{Command, Go, Setup};
use super::dialect::{Dialect, counters};
use super::margin::TimeMargin;
use super::options::{self, Defaults, Setting};
use super::output::Output;
use super::pending::{Held, Pending};
use super::perft::write_perft;
use super::reading::Text;
use crate::engine::Engine;
use crate::error::EngineError;
use crate::eval::NetworkSource;
use crate::rules::variants::{Catalog, parse_definition};
use crate::rules::{History, MoveError, Position, Ruleset, split_moves};
use crate::search::{Control, Limits, Report, Score};
use crate::solve::tables::Neutreeko;
use crate::system::text::excerpt;

const NO_POSITION: &str = "there is no position, because the last one was rejected";
const NO_SCORE: &str = "Static score: none, since only a piece is to move or the result is plain; try 'go depth 1'";

/// An engine with its options and its game. [`serve`](super::serve) or a [`Solo`](super::solo::Solo) gives it commands.
pub struct Session {
    out: Output,
    engine: Engine,
    defaults: Defaults,
    ponder: bool,
    margin: TimeMargin,
    /// `None` for the default folder.
    table_path: Option<PathBuf>,
    use_tables: bool,
    /// What the user was last told about tables.
    announced: Option<String>,
    /// What the user was last told about networks.
    announced_network: Vec<String>,
    dialect: Dialect,
    text: Text,
    catalog: Catalog,
    variant: Ruleset,
    move_limit: u32,
    /// `None` after a rejected `position`, so that nobody analyses the wrong board.
    game: Option<History>,
}

impl Session {
    /// A session that answers to `out`.
    pub fn new(defaults: Defaults, out: Output) -> Result<Self, EngineError> {
        let mut engine = Engine::new()?;
        engine.set_hash(defaults.hash)?;
        engine.set_threads(defaults.threads)?;
        Ok(Self {
            out,
            engine,
            ponder: false,
            margin: TimeMargin::default(),
            table_path: None,
            use_tables: true,
            announced: None,
            announced_network: Vec::new(),
            dialect: Dialect::default(),
            text: Text::default(),
            catalog: defaults.catalog.clone(),
            variant: defaults.variant,
            move_limit: History::DEFAULT_MOVE_LIMIT,
            game: Some(History::new(defaults.variant.start())),
            defaults,
        })
    }

    pub(super) fn output(&self) -> &Output {
        &self.out
    }

    /// The caller sends a search's `bestmove`, when it is due.
    pub(super) fn obey(&mut self, pending: Pending) -> io::Result<Option<Held>> {
        let control = pending.search.map(|search| search.control).unwrap_or_default();
        if let Command::Go(Ok(go)) = &pending.command {
            return Ok(self.go(go, &control)?.map(|line| Held { line, control, infinite: go.infinite }));
        }
        self.carry_out(pending.command, &control)?;
        // After the answer, so that the greeting is prompt, and before `readyok`.
        self.engine.warm_up();
        Ok(None)
    }

    fn carry_out(&mut self, command: Command, control: &Control) -> io::Result<()> {
        let out = self.out.clone();
        match (command, &self.game) {
            (Command::Greet(dialect), _) => self.greet(dialect),
            (Command::NewGame, _) => {
                self.new_game();
                Ok(())
            }
            (Command::SetOption { name, value }, _) => self.set_option(&name, &value).or_else(|cause| out.error(cause)),
            (Command::Define { name, definition }, _) => {
                self.define(&name, &definition).or_else(|cause| out.error(cause))
            }
            (Command::Prepare, _) => {
                self.engine.prepare(self.variant);
                Ok(())
            }
            (Command::Position(setup), _) => {
                self.game = None;
                setup.and_then(|setup| self.set_up(&setup)).or_else(|cause| out.error(cause))
            }
            (Command::Go(Ok(_)), _) => unreachable!("obey begins the searches"),
            (Command::Go(Err(cause)), _) => self.refuse_search(&cause),
            (Command::Query(query), game) => out.respond(query.map(|query| query.answer(self.variant, game.as_ref()))),
            (Command::Text(literal), _) => {
                self.text.add(&literal);
                Ok(())
            }
            (Command::Job(job), game) => {
                self.engine.set_move_overhead(self.margin.least);
                out.respond(
                    job.and_then(|job| job.run(&mut self.engine, game.as_ref().ok_or(NO_POSITION)?, control, &out)),
                )
            }
            (Command::ReadGames, _) => out.respond(mem::take(&mut self.text).games(self.variant, &self.catalog)),
            (Command::WritePgn, _) => out.respond(mem::take(&mut self.text).pgn(&self.catalog)),
            (Command::ReadTurns, game) => {
                let text = mem::take(&mut self.text);
                out.respond(game.as_ref().ok_or(NO_POSITION.to_owned()).and_then(|game| text.turns(game)))
            }
            (Command::Help, _) => out.send(include_str!("help.txt").trim_end()),
            (Command::Invalid(cause), _) => out.error(cause),
            (Command::Perft(depth), Some(game)) => write_perft(&out, &game.position(), depth, control),
            (Command::Display, Some(game)) => out.send(describe(game)),
            (Command::Eval, Some(game)) => out.send(match self.engine.static_score(&game.position()) {
                Some(score) => format!("Static score: cp {score} for {}", game.position().side_to_move()),
                None => NO_SCORE.to_owned(),
            }),
            (Command::Perft(_) | Command::Display | Command::Eval, None) => out.error(NO_POSITION),
        }
    }

    fn greet(&mut self, dialect: Dialect) -> io::Result<()> {
        self.dialect = dialect;
        self.out.send(concat!("id name Neutron ", env!("CARGO_PKG_VERSION")))?;
        self.out.send("id author the Neutron developers")?;
        options::list(&self.defaults, &self.catalog, dialect).try_for_each(|line| self.out.send(line))?;
        self.out.send(dialect.ok())
    }

    fn new_game(&mut self) {
        self.engine.clear();
        self.game = Some(self.begin_at(self.variant.start()));
    }

    fn begin_at(&self, start: Position) -> History {
        let mut game = History::new(start);
        game.set_move_limit(self.move_limit);
        game
    }

    fn set_variant(&mut self, variant: Ruleset) {
        self.variant = variant;
        self.new_game();
    }

    /// The game goes on only if its variant is still there, with the same rules.
    fn set_catalog(&mut self, catalog: Catalog) -> io::Result<()> {
        let (old, new) =
            (self.variant, catalog.find(self.variant.name()).unwrap_or(self.defaults.variant_in(&catalog)));
        self.catalog = catalog;
        if new == old {
            return Ok(());
        }
        self.set_variant(new);
        self.out.send(format_args!("info string {old} has been replaced; a new game of {new} begins"))
    }

    fn define(&mut self, name: &str, definition: &str) -> Result<(), Box<dyn Error>> {
        let mut catalog = self.catalog.clone();
        catalog.add(parse_definition(name, definition)?)?;
        Ok(self.set_catalog(catalog)?)
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
        match options::parse(&self.defaults, name, value)? {
            Setting::Variant(name) => self.set_variant(self.catalog.find(&name)?),
            Setting::VariantPath(file) => {
                self.set_catalog(file.as_deref().map(Catalog::read).transpose()?.unwrap_or_default())?
            }
            Setting::Hash(megabytes) => self.engine.set_hash(megabytes)?,
            Setting::Threads(threads) => self.engine.set_threads(threads)?,
            Setting::MultiPv(lines) => self.engine.set_multi_pv(lines),
            Setting::Ponder(on) => self.ponder = on,
            Setting::MoveOverhead(time) => self.margin.least = time,
            Setting::MoveLimit(limit) => {
                self.move_limit = limit;
                self.game.iter_mut().for_each(|game| game.set_move_limit(limit));
            }
            Setting::SkillLevel(level) => self.engine.set_skill_level(level),
            Setting::Seed(seed) => self.engine.set_seed(seed),
            Setting::EvalFile(file) => {
                self.engine.set_eval_file(file.as_deref())?;
                self.announced_network.clear();
            }
            Setting::TablePath(dir) => {
                self.engine
                    .set_table_path(Engine::table_folder(dir.clone()).map_err(|error| format!("Table Path {error}"))?);
                (self.table_path, self.announced) = (dir, None);
                self.announce_table()?;
            }
            Setting::UseTables(on) => {
                self.engine.set_use_tables(on);
                (self.use_tables, self.announced) = (on, None);
            }
            Setting::ProofFile(file) => {
                self.engine.set_proof_file(file.as_deref())?;
                if let Some(game) = self.engine.proof_ruleset() {
                    self.out.send(format_args!("info string using a proof of {game}"))?;
                }
            }
            Setting::UseProver(on) => self.engine.set_use_prover(on),
            Setting::ClearHash(true) => self.engine.clear(),
            Setting::ClearHash(false) => {}
        }
        Ok(())
    }

    fn announce_table(&mut self) -> io::Result<()> {
        let news = match (self.engine.load_table(self.variant), &self.table_path) {
            (Ok(Some(path)), _) => format!("using the table {}", path.display()),
            (Ok(None), Some(dir)) if self.use_tables && !Neutreeko::solves(self.variant) => {
                format!("no table for {} in {}", self.variant, dir.display())
            }
            (Ok(None), _) => return Ok(()),
            (Err(error), _) => return self.out.error(format_args!("{error}; searching instead")),
        };
        if self.announced.as_ref() == Some(&news) {
            return Ok(());
        }
        self.out.send(format_args!("info string {}", self.announced.insert(news)))
    }

    /// Says which network plays, unless the built-in one does as a matter of course.
    fn announce_network(&mut self) -> io::Result<()> {
        let (engine, variant) = (&self.engine, self.variant);
        let source = engine.network_source(variant);
        let is_news = source != NetworkSource::BuiltIn || !variant.is_built_in();
        let news = [
            engine.network_mismatch(variant).map(|own| format!("Eval File is for {own}, and is not used in {variant}")),
            engine.network_complaint(variant).map(|complaint| format!("error: {complaint}")),
            is_news.then(|| format!("playing {variant} with {source}")),
        ];
        let news: Vec<String> = news.into_iter().flatten().collect();
        for line in news.iter().filter(|line| !self.announced_network.contains(line)) {
            self.out.send(format_args!("info string {line}"))?;
        }
        self.announced_network = news;
        Ok(())
    }

    fn set_up(&mut self, setup: &Setup) -> Result<(), String> {
        let start = self.variant.position_or_start(setup.fen.as_deref());
        let mut game = self.begin_at(start.map_err(|error| error.to_string())?);
        for (count, text) in (1..).zip(split_moves(&setup.moves)) {
            let position = game.position();
            game.push(position.parse_move(&text).map_err(|error| format!("turn {count}: {error} (in {position})"))?);
        }
        self.game = Some(game);
        Ok(())
    }

    fn go(&mut self, go: &Go, control: &Control) -> io::Result<Option<String>> {
        self.announce_table()?;
        self.announce_network()?;
        let Some(game) = &self.game else { return self.refuse_search(NO_POSITION).map(|()| None) };
        let (position, dialect) = (game.position(), self.dialect);
        let (mut search_moves, mut unknown) = (Vec::new(), go.unknown.clone());
        for text in split_moves(&go.search_moves) {
            match position.parse_move(&text) {
                Ok(turn) => search_moves.push(turn),
                Err(MoveError::Malformed(_)) => unknown.push(text),
                Err(error) => return self.refuse_search(&format!("searchmoves: {error}")).map(|()| None),
            }
        }
        if !unknown.is_empty() {
            self.out.error(format_args!("skipped what is unknown in 'go': '{}'", excerpt(&unknown.join(" "))))?;
        }
        let limits = Limits { search_moves, ..go.limits(position.side_to_move(), dialect) };

        let tell = |line: String| self.out.tell(line, control);
        let pulse = |report: &Report| tell(format!("info {}", counters(report)));
        let observe = &mut |report: &Report| tell(dialect.info(report));
        let (start, margin) = (Instant::now(), self.margin.before_search(&position, &limits));
        self.engine.set_move_overhead(margin);
        let report = self.engine.search_with_pulse(game, &limits, control, observe, &pulse);
        if !go.ponder {
            self.margin.after_search(&position, &limits, limits.longest_search(game, margin), start.elapsed());
        }
        if let Some(error) = &report.table_error {
            self.out.error(format_args!("{error}; searched instead"))?;
        }
        if report.exact {
            self.out.send("info string exact")?;
        }
        if let Some(turns) = report.no_win_within {
            self.out.send(dialect.no_win(turns))?;
        }
        self.out.send(dialect.info(&report))?;
        Ok(Some(self.best_move(&report)))
    }

    fn best_move(&self, report: &Report) -> String {
        let line = &report.lines[0];
        match (report.best_move, &line.moves[..]) {
            (Some(best), [first, reply, ..]) if self.ponder && *first == best => {
                format!("bestmove {best} ponder {reply}")
            }
            (Some(best), _) => format!("bestmove {best}"),
            (None, _) if line.score == Score::Win(0) => "bestmove 0000".to_owned(),
            (None, _) => "bestmove (none)".to_owned(),
        }
    }

    fn refuse_search(&self, cause: &str) -> io::Result<()> {
        self.out.error(cause)?;
        self.out.send("bestmove (none)")
    }
}

fn describe(game: &History) -> String {
    let position = game.position();
    let state = game.outcome().map_or(format!("{} to move", position.side_to_move()), |outcome| outcome.to_string());
    format!("{}\nVariant: {}\nFen: {position}\n{state}", position.diagram(), position.ruleset())
}
