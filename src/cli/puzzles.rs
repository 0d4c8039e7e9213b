//! `neutron puzzles`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::common::{EngineArgs, RecordArgs};
use super::files::keep_apart;
use super::knowledge::KnowledgeArgs;
use super::streams::note;
use neutron::engine::Engine;
use neutron::engine::annotation::puzzle_epd;
use neutron::engine::json;
use neutron::engine::puzzles::{Finder, Puzzle};
use neutron::record::Record;
use neutron::rules::{Position, Ruleset};
use neutron::search::Control;

const AFTER_HELP: &str = "\
Examples:
  neutron puzzles --variant bobail --count 10 > bobail.epd
  neutron play --variant bobail --puzzles bobail.epd
  neutron puzzles games.pgn --max-turns 9";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Games of this variant to look through; `-` is standard input [default: games that the engine plays]
    file: Option<PathBuf>,
    #[command(flatten)]
    records: RecordArgs,
    /// Stop at this many puzzles [default: 10, or all that a file has]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// The most games that the engine plays; each gives one puzzle at most
    #[arg(long, value_name = "N", default_value_t = 500, conflicts_with = "file")]
    games: u32,
    /// Fixes those games
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "file")]
    seed: u32,
    /// The shortest win to take
    #[arg(long, value_name = "N", default_value_t = 3)]
    min_turns: u32,
    /// The longest win to take; this also leaves out the puzzles that save a draw
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
    #[command(flatten)]
    knowledge: KnowledgeArgs,
    /// Print one JSON object a puzzle, instead of EPD
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    keep_apart(&[("the input", args.file.as_deref()), args.records.variant.catalog.file()], &[]);
    let (variant, _) = args.records.variant.read()?;
    let mut engine = args.knowledge.engine(EngineArgs { threads: 1, hash: Engine::DEFAULT_HASH })?;
    args.knowledge.prepare(&mut engine, variant);
    let wanted = args.count.or(args.file.is_none().then_some(10)).map_or(u64::MAX, u64::from);
    let bar = if wanted == u64::MAX { ProgressBar::hidden() } else { ProgressBar::new(wanted) };
    let (control, mut status) = (Control::default(), ExitCode::SUCCESS);
    let mut finder = Finder::new(&mut engine, &control, args.min_turns, args.max_turns);
    let print = |puzzle: Option<Puzzle>, game: u32| {
        let Some(puzzle) = puzzle else { return Ok(()) };
        let id = puzzle.id(game);
        let line = if args.json { json::puzzle(&puzzle, &id).to_string() } else { puzzle_epd(&puzzle, &id) };
        bar.inc(1);
        bar.suspend(|| writeln!(io::stdout(), "{line}"))
    };
    let wants_more = || bar.position() < wanted;

    if let Some(path) = &args.file {
        for (number, game) in (1..).zip(args.records.reader(path)?).take_while(|_| wants_more()) {
            match game.map_err(|error| error.to_string()).and_then(|game| positions_of(&game, number, variant)) {
                Ok(positions) => {
                    for position in positions.iter().take_while(|_| wants_more()) {
                        print(finder.at(position)?, number)?;
                    }
                }
                Err(cause) => {
                    note(format_args!("error: game {number}, {cause}"));
                    status = ExitCode::FAILURE;
                }
            }
        }
    } else {
        for number in (1..=args.games).take_while(|_| wants_more()) {
            print(finder.in_casual_game(variant, args.seed, number)?, number)?;
        }
    }
    let found = bar.position();
    bar.finish_and_clear();
    ensure!(found > 0, "found no position with exactly one solution that can be proved");
    if found < wanted && wanted < u64::MAX {
        note(format_args!("warning: found only {found} of {wanted} puzzles"));
    }
    Ok(status)
}

/// A list of positions has no place for their variant, so all must have the same.
fn positions_of(game: &Record, number: u32, variant: Ruleset) -> Result<Vec<Position>, String> {
    game.warnings.iter().for_each(|warning| note(format_args!("warning: game {number}: {warning}")));
    if game.start.ruleset() != variant {
        return Err(format!("it is of {}; name its game with --variant", game.start.ruleset().unlike(variant)));
    }
    let later = game.turns.iter().scan(game.start, |position, turn| {
        *position = position.play(turn.mv);
        Some(*position)
    });
    Ok(std::iter::once(game.start).chain(later).collect())
}
