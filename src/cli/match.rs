//! `neutron match`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, io};

use anyhow::Context as _;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::common::VariantArg;
use super::kept_games::{self, SpareFile};
use super::streams::{bad_usage, note};
use super::summary;
use neutron::History;
use neutron::arena::{
    self, Adjudication, EngineLimits, EngineSpec, Match, MatchRequest, News, OpeningSource, RandomLines, TimeLimit,
    Tournament,
};
use neutron::system::shard::Shard;

const DEFAULT_GAMES: u32 = 20;
const DEFAULT_SPRT_GAMES: u32 = 1_000_000;

const ENGINE_HELP: &str = "\
An engine; repeat for each [default: this program, up to two]
  cmd=PATH args=WORDS dir=DIR   how to start it
  name=NAME                     else its file's name
  proto=ugi|uci                 else whichever it answers
  option.NAME=VALUE             an option that it lists
  tc= movetime= nodes= depth=   limits of its own; st= is movetime in seconds
  timemargin=MS                 a margin of its own
  ponder=on                     think on the opponent's time
  restart=on                    a new process for every game";

const AFTER_HELP: &str = "\
Examples:
  neutron match --games 100 --tc 1+0.01 --concurrency 2 --pgn games.pgn
  neutron match --engine cmd=./new --engine cmd=./old option.Hash=64 --sprt elo0=0 elo1=5

Exit status: 0 done, 1 failure, 2 bad usage, 130 interrupted.
With --sprt: 0 H1 accepted, 3 H0 accepted, 4 undecided.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, as for --engine
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    #[command(flatten)]
    variant: VariantArg,
    /// Games between each two engines that meet [default: 20; with --sprt, 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Openings to play, each with both colours: the same as --games 2N
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(u32::MAX / 2)))]
    rounds: Option<u32>,
    /// roundrobin, or gauntlet: the first engine against the rest
    #[arg(long, value_name = "KIND", default_value = "roundrobin")]
    tournament: Tournament,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Play only part I of N; `neutron results` adds the parts up
    #[arg(long, value_name = "I/N", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// Let this program play from its tables and built-in proofs; without it, a match measures the search
    #[arg(long)]
    use_tables: bool,
    /// A Neutron game is drawn when the move number passes this; 0 means never
    #[arg(long, value_name = "N", default_value_t = History::DEFAULT_MOVE_LIMIT, value_parser = value_parser!(u32).range(..=1_000_000))]
    move_limit: u32,

    /// The clock, in seconds, or inf for none [default: 1+0.01 for an engine with no other limit]
    #[arg(long, value_name = "BASE+INC", conflicts_with = "movetime", help_heading = "Limits")]
    tc: Option<String>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    movetime: Option<u32>,
    /// Nodes a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Limits")]
    nodes: Option<u64>,
    /// Depth a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Limits")]
    depth: Option<u32>,
    /// Milliseconds by which an engine may overstep its time
    #[arg(long, alias = "timemargin", value_name = "MS", default_value_t = 100, help_heading = "Limits")]
    time_margin: u32,
    /// The longest wait for an answer that has no time limit
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = arena::seconds, help_heading = "Limits")]
    timeout: Duration,

    /// A book: a FEN or moves on each line, or a .pgn or .json file of games [default: random openings]
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    openings: Option<PathBuf>,
    /// Take the book in its own order, not shuffled
    #[arg(long, requires = "openings", help_heading = "Openings")]
    sequential: bool,
    /// Turns in a random opening; 0 plays from the start
    #[arg(long, value_name = "N", default_value_t = 4, conflicts_with = "openings", help_heading = "Openings",
        value_parser = value_parser!(u32).range(..=i64::from(RandomLines::MAX_TURNS)))]
    opening_turns: u32,
    /// Fixes the random openings, or the order of the book
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Openings")]
    seed: u64,

    /// An engine loses when its own score stays low: score=CP [movecount=1] [twosided=off]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", help_heading = "Adjudication")]
    resign: Vec<String>,
    /// A draw when both scores stay near zero: score=CP [movecount=1] [movenumber=0]
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE", help_heading = "Adjudication")]
    draw: Vec<String>,
    /// A draw when each engine has made N moves; --move-limit still holds
    #[arg(long, alias = "maxmoves", value_name = "N", value_parser = value_parser!(u32).range(1..), help_heading = "Adjudication")]
    max_moves: Option<u32>,

    #[command(flatten)]
    summary: summary::Args,
    /// Write each game to this file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pgn: Option<PathBuf>,
    /// Keep the games in the --pgn file and play the rest
    #[arg(long, requires = "pgn", help_heading = "Results")]
    resume: bool,
    /// Print the running score to standard error every N games, on a terminal or not
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help_heading = "Results")]
    rating_interval: Option<u64>,
    /// Append every line to and from the engines to this file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    log: Option<PathBuf>,
    /// Keep the standings and the games in progress in this file, for `neutron-board --watch`
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    live: Option<PathBuf>,
}

/// The words of each `--engine`, which clap's derive cannot keep apart.
struct Engines(Vec<Vec<String>>);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut request = args.request()?;
    let mut spare = args.pgn.is_none().then(|| kept_games::new_file("matches").ok()).flatten().map(SpareFile::new);
    request.pgn = request.pgn.or(spare.as_ref().map(SpareFile::path));
    let mut played = match Match::new(request) {
        Err(error @ (arena::Error::Invalid(_) | arena::Error::SameFile(_))) => {
            drop(spare);
            bad_usage(error.to_string())
        }
        played => played?,
    };
    neutron::system::signals::catch(&played.stop_flag()).context("cannot catch signals")?;

    let style = ProgressStyle::with_template("{pos}/{len} games  {msg}")?;
    let bar = ProgressBar::new(played.progress().1).with_style(style);
    let note = |line: String| bar.suspend(|| note(line));
    bar.tick();
    let outcome = played.play(|news| match news {
        News::Note(text) => note(format!("note: {text}")),
        News::Warning(text) => note(format!("warning: {text}")),
        News::Progress(played) => {
            let (games, _) = played.progress();
            bar.set_position(games);
            spare.as_mut().and_then(SpareFile::news).into_iter().for_each(|news| note(format!("note: {news}")));
            if games > 0 && !bar.is_hidden() {
                bar.set_message(summary::running_score(&played.results()));
            }
            if games > 0 && args.rating_interval.is_some_and(|interval| games.is_multiple_of(interval)) {
                note(format!("{games} games  {}", summary::running_score(&played.results())));
            }
        }
    });
    bar.finish_and_clear();

    let results = played.results();
    if let Some(advice) = spare.filter(|_| results.interrupted).and_then(SpareFile::break_off) {
        note(format!("note: {advice}"));
    }
    if outcome.is_ok() || results.games > 0 {
        args.summary.print(&results, &results)?;
    }
    outcome?;
    if results.interrupted && args.pgn.is_some() {
        note("Interrupted. The same command with --resume plays the rest.".into());
    }
    Ok(if results.interrupted { ExitCode::from(130) } else { summary::exit_code(&results) })
}

impl Args {
    fn request(&self) -> anyhow::Result<MatchRequest> {
        let sprt = self.summary.sprt();
        let (variant, catalog) = self.variant.read_only_game()?;
        let millis = |ms: u32| Duration::from_millis(ms.into());
        let time = self.movetime.map(|ms| TimeLimit::PerMove(millis(ms)));
        let base = EngineSpec {
            program: this_program().context("cannot find this program")?,
            limits: EngineLimits { time, nodes: self.nodes, depth: self.depth },
            margin: millis(self.time_margin),
            ..EngineSpec::default()
        };
        let mut words = self.engines.0.clone();
        words.resize(words.len().max(2), Vec::new());
        let shared: Vec<_> = self.tc.iter().map(|tc| format!("tc={tc}")).chain(self.each.clone()).collect();
        let engines = base.with(&shared).and_then(|base| EngineSpec::roster(&base, &words));
        let engines = engines.unwrap_or_else(|problem| bad_usage(problem));
        let adjudication = Adjudication::parse(&self.resign, &self.draw, self.max_moves);
        let games = match (self.rounds, self.games) {
            // Beside its rounds, fastchess takes the games of one round.
            (Some(rounds), None | Some(2)) => 2 * rounds,
            (Some(_), Some(_)) => bad_usage("a round has two games; give --rounds or --games".into()),
            (None, games) => games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES }),
        };
        Ok(MatchRequest {
            variant,
            catalog,
            engines,
            tournament: self.tournament,
            games,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            concurrency: self.concurrency.into(),
            openings: match self.openings.clone() {
                Some(path) => OpeningSource::Book { path, shuffle: !self.sequential },
                None => OpeningSource::Random { turns: self.opening_turns },
            },
            seed: self.seed,
            adjudication: adjudication.unwrap_or_else(|problem| bad_usage(problem)),
            move_limit: self.move_limit,
            use_tables: self.use_tables,
            sprt,
            timeout: self.timeout,
            pgn: self.pgn.clone(),
            is_pgn_optional: self.pgn.is_none(),
            resume: self.resume,
            log: self.log.clone(),
            live: self.live.clone(),
        })
    }
}

/// Without /proc, Linux knows only the name by which it was called.
fn this_program() -> io::Result<PathBuf> {
    env::current_exe().or_else(|error| env::args_os().next().map(PathBuf::from).ok_or(error))
}

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..).action(ArgAction::Append);
        command.arg(engine.help(ENGINE_HELP))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(occurrences.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}
