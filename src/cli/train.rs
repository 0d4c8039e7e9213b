//! `neutron train`: learning to play a variant.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{HumanCount, HumanDuration};

use super::common::{PositionArgs, threads_parser};
use super::files::keep_apart;
use super::streams::{note, status_line};
use neutron::arena::seconds;
use neutron::engine::Engine;
use neutron::engine::jobs::{self, Job, TrainRequest, TrainResult};
use neutron::learn::TrainProgress;
use neutron::search::Control;

/// Where standard error is no terminal, progress is a line so many times in a run.
const PROGRESS_LINES: u32 = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How long to train; the same command then goes on from there
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Duration,
    /// Write the network here, for --eval-file [default: your data folder, where the engine finds it for a variant of your own]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the run's state here; machines that share the folder train together [default: in your data folder]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Begin with this network, or with 'none' as a new variant does [default: the one that the engine uses]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Take exact labels from the solved tables in this folder [default: where `neutron tables build` puts them]
    #[arg(long, value_name = "DIR")]
    table_path: Option<PathBuf>,
    /// Take no labels from tables or built-in proofs
    #[arg(long, conflicts_with = "table_path")]
    no_tables: bool,
    /// Take labels from this proof too
    #[arg(long, value_name = "FILE")]
    proof_file: Option<PathBuf>,
    /// Threads to train with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    keep_apart(&[args.position.variant.catalog.file()], &[("--output", args.output.as_deref())]);
    let (game, mut engine) = (args.position.game()?, Engine::new()?);
    let tables = Engine::table_folder(args.table_path).map_err(|error| anyhow::anyhow!("--table-path {error}"))?;
    engine.set_table_path(tables);
    engine.set_use_tables(!args.no_tables);
    engine.set_proof_file(args.proof_file.as_deref())?;
    let Args { output, work, from, threads, time, .. } = args;
    let request = TrainRequest { time: time.as_millis() as u64, output, work, from, threads };

    let control = Control::stopped_by_signals().context("cannot catch signals")?;
    let bar = status_line();
    let mut last_line = Instant::now();
    let result = request.run(&mut engine, &game, &control, &mut |progress| {
        bar.set_message(in_words(progress));
        if bar.is_hidden() && last_line.elapsed() >= time / PROGRESS_LINES {
            note(in_words(progress));
            last_line = Instant::now();
        }
    });
    bar.finish_and_clear();

    let result = result?;
    match args.json {
        true => writeln!(io::stdout(), "{}", jobs::to_json(&result))?,
        false => writeln!(io::stdout(), "{}", summary(&result))?,
    }
    Ok(if control.is_stopped() { ExitCode::from(130) } else { ExitCode::SUCCESS })
}

fn in_words(&TrainProgress { generations, positions, elo, seconds_left, joined, .. }: &TrainProgress) -> String {
    let (positions, left) = (HumanCount(positions), HumanDuration(Duration::from_secs_f64(seconds_left)));
    let role = if joined { ", playing for another process" } else { "" };
    format!("Generation {generations}: {positions} positions, {elo:+.0} Elo so far, {left} left{role}")
}

fn summary(result: &TrainResult) -> String {
    let (path, positions) = (result.network.display(), HumanCount(result.positions));
    let gain = match result.elo > 0.0 {
        true => format!("The network is about {:.0} Elo stronger than the one that it began with.", result.elo),
        false => "No network has yet proved stronger than the one that it began with.".to_owned(),
    };
    let place = match (result.in_use, result.written) {
        (true, _) => format!("The engine now plays this game with {path}"),
        (false, true) => format!("To play with it, give --eval-file {path}"),
        (false, false) => format!("The network that was in use is kept. This run's best is {path}"),
    };
    format!(
        "{} generations, {positions} positions. {gain}\n{place}\nThe same command trains it further.",
        result.generations
    )
}
