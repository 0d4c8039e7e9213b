//! `neutron solve`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::common::{EngineArgs, PositionArgs, Side, hash_parser, threads_parser};
use super::files::keep_apart;
use super::knowledge::KnowledgeArgs;
use super::proof::write_proof;
use super::streams::{even_if_closed, note};
use neutron::arena::seconds;
use neutron::engine::json;
use neutron::engine::solving::{Answer, Event, Orders};
use neutron::engine::wording::{progress_in_words, texts, verdict};
use neutron::rules::{Color, History};
use neutron::solve::proof::Proof;

const AFTER_HELP: &str = "\
Examples:
  neutron solve --variant neutron7 --proof neutron7.proof
  neutron solve --variant neutron45 --moves b1b6 --hash 8000 --time 3600 --checkpoint b1b6.checkpoint

Exit status: 0 solved or undecided, 1 failure, 2 bad usage, 130 interrupted.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Give up after this long [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The most memory for the search, in megabytes; it is taken as it is needed
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = hash_parser())]
    hash: usize,
    /// Threads to search with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
    /// Look only for this player's win
    #[arg(long, value_enum, ignore_case = true)]
    winner: Option<Side>,
    /// Write the proof to this file, once the checker has accepted it
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Keep the work in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints [default: 60, or more if they would take over a twelfth of the time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint", help_heading = "Long runs")]
    checkpoint_interval: Option<Duration>,
    /// After --time, print at least N lists of --moves that can be solved apart, in place of an answer
    #[arg(long, value_name = "N", requires = "time", conflicts_with_all = ["json", "proof"], help_heading = "Long runs")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    split: Option<u32>,
    /// Build on these proofs, such as those of the parts
    #[arg(long, value_name = "FILE", num_args = 0.., help_heading = "Long runs")]
    using: Vec<PathBuf>,

    #[command(flatten)]
    knowledge: KnowledgeArgs,
    /// A Neutron game is drawn when the move number passes this; 0 means never
    #[arg(long, value_name = "N", default_value_t = History::DEFAULT_MOVE_LIMIT)]
    move_limit: u32,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut inputs = vec![args.position.variant.catalog.file()];
    inputs.extend(args.knowledge.files());
    inputs.extend(args.using.iter().map(|path| ("--using", Some(path.as_path()))));
    keep_apart(&inputs, &[("--proof", args.proof.as_deref()), ("--checkpoint", args.checkpoint.as_deref())]);
    args.proof.as_deref().map(Proof::check_writable).transpose()?;
    let mut game = args.position.game()?;
    game.set_move_limit(args.move_limit);

    let mut engine = args.knowledge.engine(EngineArgs { threads: 1, hash: 2 })?;
    args.knowledge.prepare(&mut engine, game.position().ruleset());
    let threads = args.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let mut prover = engine.new_prover(&game, args.hash, threads)?;
    let built_in = engine.built_in_proof(&game);
    let mut solving = engine.solving(&game, &mut prover)?;
    if let Some(proof) = built_in {
        note("The built-in proof has this position; --no-tables searches afresh.");
        solving.build_on(&proof).map_err(anyhow::Error::msg)?;
    }
    args.using.iter().chain(&args.knowledge.proof_file).try_for_each(|path| solving.study(path))?;

    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted)).context("cannot catch signals")?;
    }
    let must_stop = &|| interrupted.load(Relaxed);
    let winners = &args.winner.map_or(vec![Color::White, Color::Black], |side| vec![side.into()]);
    let (checkpoint, checkpoint_interval) = (args.checkpoint.as_deref(), args.checkpoint_interval);
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_msg}")?);
    let orders = Orders { winners, time: args.time, nodes: None, checkpoint, checkpoint_interval, must_stop };
    let answer = solving.solve(&orders, |event| match event {
        Event::Resumed(spent) => bar.suspend(|| note(format_args!("Resuming after {}.", HumanDuration(spent)))),
        Event::Working(answer) => {
            bar.set_message(format!("{}  {}", effort(answer), progress_in_words(answer.progress.as_ref())))
        }
        Event::NotSaved(error) => bar.suspend(|| note(format_args!("warning: no checkpoint was written: {error}"))),
    });
    bar.finish_and_clear();
    let answer = answer?;

    let out = &mut io::stdout();
    even_if_closed(match (args.split, &answer.progress) {
        (Some(jobs), Some(progress)) if !must_stop() => {
            let lines = solving.split(progress.leader, jobs as usize);
            lines.iter().try_for_each(|line| writeln!(out, "{}", texts(&[game.moves(), line].concat()).join(" ")))
        }
        (Some(_), _) => {
            note(format_args!("There is nothing to split. {}", verdict(&answer, &game)));
            Ok(())
        }
        _ if args.json => writeln!(out, "{}", json::answer(&answer, &game)),
        _ => writeln!(out, "{}\n{}", verdict(&answer, &game), effort(&answer)),
    })?;
    if let Some((path, win)) = args.proof.as_ref().zip(answer.win.or(answer.late_win)) {
        let bar = ProgressBar::new_spinner().with_message("Writing out the proof, and checking it");
        bar.enable_steady_tick(Duration::from_millis(200));
        let proof = solving.proof(win, must_stop);
        bar.finish_and_clear();
        let report = write_proof(&proof?, path)?;
        even_if_closed(if args.json { Ok(()) } else { writeln!(out, "{report}") })?;
    }
    solving.unsaved.map_or(Ok(()), Err).context("the last checkpoint was not written")?;
    Ok(if must_stop() { ExitCode::from(130) } else { ExitCode::SUCCESS })
}

fn effort(answer: &Answer) -> String {
    match answer.exact {
        true => "No search was needed.".to_owned(),
        false => format!("{} expansions in {:.1} s.", HumanCount(answer.nodes), answer.time.as_secs_f64()),
    }
}
