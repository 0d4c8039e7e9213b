//! `neutron puzzles`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::de::DeserializeOwned;

use super::common::{EngineArgs, MoveLimitArg, RecordArgs};
use super::files::keep_apart;
use super::knowledge::KnowledgeArgs;
use super::streams::note;
use neutron::engine::jobs::{Job, PuzzlesProgress, PuzzlesRequest, to_json};
use neutron::engine::puzzles::Difficulty;
use neutron::engine::{Engine, Theme};
use neutron::record::Record;
use neutron::rules::{History, Ruleset};
use neutron::search::Control;

const AFTER_HELP: &str = "\
Examples:
  neutron puzzles --variant bobail --count 10 > bobail.epd
  neutron play --variant bobail --puzzles bobail.epd
  neutron puzzles games.pgn --max-turns 9";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Games of one variant to look through; `-` is standard input [default: the built-in puzzles, then games
    /// that the engine plays]
    file: Option<PathBuf>,
    #[command(flatten)]
    records: RecordArgs,
    /// Stop at this many puzzles [default: 10, or all that a file has]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The most games that the engine plays; each gives one puzzle at most
    #[arg(long, value_name = "N", default_value_t = 500, conflicts_with = "file")]
    games: u32,
    /// Fixes which puzzles are chosen
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "file")]
    seed: u32,
    /// The shortest win to take
    #[arg(long, value_name = "N", default_value_t = 3)]
    min_turns: u32,
    /// The longest win to take; this also leaves out the puzzles that save a draw
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
    /// Only puzzles with this theme, such as open_lane, two_lanes, trapped or forced_home
    #[arg(long, value_name = "WORD", value_parser = word::<Theme>)]
    theme: Option<Theme>,
    /// Only easy, medium or hard puzzles
    #[arg(long, value_name = "WORD", value_parser = word::<Difficulty>)]
    difficulty: Option<Difficulty>,
    #[command(flatten)]
    knowledge: KnowledgeArgs,
    #[command(flatten)]
    move_limit: MoveLimitArg,
    /// Print one JSON object a puzzle, instead of EPD
    #[arg(long)]
    json: bool,
}

/// Reads a word as a request has it.
fn word<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_value(text.to_lowercase().replace([' ', '-'], "_").into())
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    keep_apart(&[("the input", args.file.as_deref()), args.records.variant.catalog.file()], &[]);
    args.records.follow(args.file.as_ref())?;
    let (variant, _) = args.records.variant.read()?;
    let mut engine = args.knowledge.engine(EngineArgs { threads: 1, hash: Engine::DEFAULT_HASH })?;
    args.knowledge.prepare(&mut engine, variant);
    let wanted = args.count.map(|count| count as usize).or(args.file.is_none().then_some(10));
    let request = PuzzlesRequest {
        count: wanted.unwrap_or(usize::MAX),
        games: args.games,
        seed: args.seed,
        minturns: args.min_turns,
        maxturns: args.max_turns,
        theme: args.theme,
        difficulty: args.difficulty,
        ..PuzzlesRequest::default()
    };
    let limited = |game| args.move_limit.apply(game);

    let bar = wanted.map_or(ProgressBar::hidden(), |wanted| ProgressBar::new(wanted as u64));
    let (control, mut printed, mut status) = (&Control::default(), Ok(()), ExitCode::SUCCESS);
    let print = &mut |progress: &PuzzlesProgress| {
        let Some(puzzle) = &progress.puzzle else { return };
        let line = if args.json { to_json(puzzle).to_string() } else { puzzle.to_epd() };
        bar.inc(1);
        printed = bar.suspend(|| writeln!(io::stdout(), "{line}")).inspect_err(|_| control.stop());
    };
    let result = match &args.file {
        None => request.run(&mut engine, &limited(History::new(variant.start())), control, print),
        Some(path) => {
            let games = (1..).zip(args.records.reader(path)?).filter_map(|(number, record)| {
                let game =
                    record.map_err(|error| error.to_string()).and_then(|record| game_of(&record, number, variant));
                let game = game.inspect_err(|cause| {
                    note(format_args!("error: game {number}, {cause}"));
                    status = ExitCode::FAILURE;
                });
                Some((number, limited(game.ok()?)))
            });
            request.run_on_games(&mut engine, games, control, print)
        }
    };
    bar.finish_and_clear();
    printed?;
    let found = result?.puzzles.len();
    ensure!(found > 0, "found no position with exactly one solution that can be proved");
    if let Some(wanted) = wanted.filter(|&wanted| found < wanted) {
        note(format_args!("warning: found only {found} of {wanted} puzzles"));
    }
    Ok(status)
}

/// A list of positions has no place for their variant, so all must have the same.
fn game_of(record: &Record, number: u32, variant: Ruleset) -> Result<History, String> {
    record.warnings.iter().for_each(|warning| note(format_args!("warning: game {number}: {warning}")));
    if record.start.ruleset() != variant {
        return Err(format!("it is of {}; name its game with --variant", record.start.ruleset().unlike(variant)));
    }
    Ok(record.history())
}
