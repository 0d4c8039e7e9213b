//! `neutron explore`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::common::{EncodingArg, NumberingArg, PositionArgs, game_files};
use super::results::tell;
use neutron::engine::jobs::{ExploreRequest, Job, to_json};
use neutron::record::collection::{Explored, GameCounts};
use neutron::{Control, Engine};

#[derive(clap::Args)]
#[command(override_usage = "neutron explore <FILE>... [OPTIONS]")]
#[command(after_help = "Example:\n  neutron explore games.pgn --variant neutron7 --moves b1b6")]
pub struct Args {
    /// Files of games; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    numbering: NumberingArg,
    #[command(flatten)]
    encoding: EncodingArg,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.position.variant.follow(args.files.first(), args.numbering, args.encoding)?;
    let request = ExploreRequest(game_files(args.files, &args.position.variant, args.numbering, args.encoding));
    let result = request.run(&mut Engine::new()?, &args.position.game()?, &Control::default(), &mut tell)?;
    let out = &mut io::stdout().lock();
    if args.json { writeln!(out, "{}", to_json(&result)) } else { write_text(&result.found, out) }?;
    Ok(if result.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_text(explored: &Explored, out: &mut impl Write) -> io::Result<()> {
    let Explored { fen, counts, turns, .. } = explored;
    writeln!(out, "{fen}\n\n{}\n", fen.diagram())?;
    if counts.games == 0 {
        return writeln!(out, "No game has this position.");
    }
    writeln!(out, "{0} to move. The wins, losses and scores are {0}'s.", fen.side_to_move())?;
    writeln!(out, "Turn         Games    Wins   Draws  Losses   Score")?;
    let rows = turns.iter().map(|row| (row.turn.to_string(), row.counts)).chain([("All".to_owned(), *counts)]);
    for (name, GameCounts { games, wins, draws, losses, score, .. }) in rows {
        let score = score.map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score));
        writeln!(out, "{name:10} {games:7} {wins:7} {draws:7} {losses:7} {score:>7}")?;
    }
    Ok(())
}
