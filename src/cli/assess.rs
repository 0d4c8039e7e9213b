//! `neutron assess`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;

use super::common::PositionArgs;
use super::solve::SolverArgs;
use super::streams::{note, status_line};
use neutron::Control;
use neutron::arena::seconds;
use neutron::engine::jobs::{AssessRequest, Job, JobError, to_json};

const AFTER_HELP: &str = "\
A game that fits in --hash is solved whole. In a larger one the engine looks for a proof for --time, and if it finds \
none, plays itself from the start.

Example:
  neutron assess --variant-path mine.toml --variant ponds

Exit status: 0 solved or estimated, 1 failure, 2 bad usage, 130 interrupted.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How long to look for proofs, in a game that is too large to solve whole
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    time: Duration,
    /// The games for an estimate
    #[arg(long, value_name = "N", default_value_t = AssessRequest::default().games)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(AssessRequest::MAX_GAMES)))]
    games: u32,
    /// The positions that a player searches for each turn of those games
    #[arg(long, value_name = "N", default_value_t = AssessRequest::default().nodes)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Another number gives other games
    #[arg(long, value_name = "N", default_value_t = AssessRequest::default().seed)]
    seed: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { time, games, nodes, seed, ref solver, .. } = args;
    let (game, mut engine) = solver.set_up(&args.position)?;
    let (movetime, hash, threads) = (time.as_millis() as u64, Some(solver.hash), Some(solver.threads()));
    let control = Control::stopped_by_signals().context("cannot catch signals")?;
    let bar = status_line();
    let request = AssessRequest { movetime, games, nodes, seed, hash, threads };
    let result = request.run(&mut engine, &game, &control, &mut |progress| {
        progress.notes.iter().for_each(|line| bar.suspend(|| note(line)));
        bar.set_message(progress.text.clone());
    });
    bar.finish_and_clear();
    match result {
        Err(JobError::Stopped) => note("Stopped before there was an answer."),
        result => {
            let result = result?;
            let text = if args.json { to_json(&result).to_string() } else { result.verdict };
            writeln!(io::stdout(), "{text}")?;
            solver.table_advice(&game).filter(|_| !result.solved && !args.json).inspect(|advice| note(advice));
        }
    }
    Ok(if control.is_stopped() { ExitCode::from(130) } else { ExitCode::SUCCESS })
}
