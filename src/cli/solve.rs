//! `neutron solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use indicatif::{DecimalBytes, HumanCount};

use super::common::{EngineArgs, MoveLimitArg, PositionArgs, Side, hash_parser, threads_parser};
use super::files::keep_apart;
use super::knowledge::KnowledgeArgs;
use super::proof::written;
use super::streams::{note, status_line};
use neutron::arena::seconds;
use neutron::engine::jobs::{Job, JobError, SolveRequest, SolveResult, to_json};
use neutron::engine::wording::texts;
use neutron::solve::tables::{Build, Size};
use neutron::{Control, Engine, History};

/// The megabytes for the ordinary search, which says whose win to look for and proves draws at the move limit.
const SEARCH_HASH: usize = 16;

/// A run that has lasted so long may be searching a draw, which only a table can prove.
const ADVICE_SECONDS: f64 = 20.0;

const AFTER_HELP: &str = "\
Examples:
  neutron solve --variant bobail --every-turn --time 60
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
    /// Look only for this player's win
    #[arg(long, value_enum, ignore_case = true)]
    winner: Option<Side>,
    /// Give the value of each legal turn, the best first
    #[arg(long, conflicts_with_all = ["winner", "split"])]
    every_turn: bool,
    /// Write the proof to this file, once the checker has accepted it
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Keep the work in this file, and resume from it if it exists [default: after a minute, in your data folder]
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,
    /// Neither keep the work nor resume it
    #[arg(long, conflicts_with_all = ["checkpoint", "checkpoint_interval"], help_heading = "Long runs")]
    no_checkpoint: bool,
    /// Seconds between checkpoints [default: 60, or more if they would take over a twelfth of the time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Long runs")]
    checkpoint_interval: Option<Duration>,
    /// After --time, print at least N lists of --moves that can be solved apart, in place of an answer
    #[arg(long, value_name = "N", requires = "time", conflicts_with_all = ["json", "proof"], help_heading = "Long runs")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=SolveRequest::MAX_PARTS as i64))]
    split: Option<u32>,
    /// Build on these proofs, such as those of the parts; abridged ones are proved again
    #[arg(long, value_name = "FILE", num_args = 0.., help_heading = "Long runs")]
    using: Vec<PathBuf>,

    #[command(flatten)]
    solver: SolverArgs,
}

/// What `solve` and `assess` share.
#[derive(clap::Args)]
pub struct SolverArgs {
    /// The most megabytes for the search, taken as they are needed; a game that fits in as many is solved whole
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = hash_parser())]
    pub hash: usize,
    /// Threads to solve with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
    #[command(flatten)]
    knowledge: KnowledgeArgs,
    #[command(flatten)]
    move_limit: MoveLimitArg,
}

impl SolverArgs {
    pub fn set_up(&self, position: &PositionArgs) -> anyhow::Result<(History, Engine)> {
        let game = self.move_limit.apply(position.game()?);
        let mut engine = self.knowledge.engine(EngineArgs { threads: 1, hash: SEARCH_HASH })?;
        self.knowledge.prepare(&mut engine, game.position().ruleset());
        Ok((game, engine))
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(Engine::one_thread_per_core)
    }

    /// How to get exact values, in a game that is too large for `--hash` but not for this machine.
    pub fn table_advice(&self, game: &History) -> Option<String> {
        let (position, variant) = (game.position(), game.position().ruleset());
        let size = Size::of(&position).filter(|size| size.memory >> 20 >= self.hash as u64)?;
        let has_all_pieces = size.positions == Size::of(&variant.start())?.positions;
        let memory = Build::new(&Engine::default_table_path()?, variant, None).ok()?.needs().ok()?.memory;
        (has_all_pieces && memory <= neutron::system::memory::free()?).then(|| {
            let memory = DecimalBytes(memory);
            format!("note: `neutron tables build` can solve this variant whole, draws included, in {memory} of memory")
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut inputs = vec![args.position.variant.catalog.file()];
    inputs.extend(args.solver.knowledge.files());
    inputs.extend(args.using.iter().map(|path| ("--using", Some(path.as_path()))));
    keep_apart(&inputs, &[("--proof", args.proof.as_deref()), ("--checkpoint", args.checkpoint.as_deref())]);
    let (game, mut engine) = args.solver.set_up(&args.position)?;

    let control = Control::stopped_by_signals().context("cannot catch signals")?;
    let bar = status_line();
    let (mut latest, mut is_advised) = (None, false);
    let result = args.request().run(&mut engine, &game, &control, &mut |result| {
        result.products.notes.iter().for_each(|line| bar.suspend(|| note(line)));
        if result.seconds >= ADVICE_SECONDS && !std::mem::replace(&mut is_advised, true) {
            args.solver.table_advice(&game).inspect(|advice| bar.suspend(|| note(advice)));
        }
        let effort = if result.nodes > 0 { effort(result) + "\n" } else { String::new() };
        bar.set_message(effort + &result.verdict);
        latest = Some(result.clone());
    });
    bar.finish_and_clear();
    result.iter().flat_map(|result| &result.products.notes).for_each(note);

    // The answer is worth having even if a file could not be written.
    let printed = result.as_ref().ok().or(latest.as_ref()).map(|result| args.print(result));
    match result {
        Err(JobError::Stopped) => note("Stopped before the proof was written."),
        Err(error) => return Err(error.into()),
        // After a signal the terminal may be gone.
        Ok(_) if control.is_stopped() => {}
        Ok(_) => printed.unwrap_or(Ok(()))?,
    }
    Ok(if control.is_stopped() { ExitCode::from(130) } else { ExitCode::SUCCESS })
}

impl Args {
    fn request(&self) -> SolveRequest {
        let milliseconds = |time: Duration| time.as_millis() as u64;
        SolveRequest {
            movetime: self.time.map(milliseconds),
            nodes: None,
            winner: self.winner.map(Into::into),
            every_turn: self.every_turn,
            hash: Some(self.solver.hash),
            threads: Some(self.solver.threads()),
            proof: self.proof.clone(),
            using: self.using.clone(),
            checkpoint: self.checkpoint.clone(),
            default_checkpoint: Some(!self.no_checkpoint),
            checkpoint_interval: self.checkpoint_interval.map(milliseconds),
            split: self.split.map(|parts| parts as usize),
        }
    }

    fn print(&self, result: &SolveResult) -> io::Result<()> {
        let out = &mut io::stdout().lock();
        if self.json {
            return writeln!(out, "{}", to_json(result));
        }
        if self.split.is_some() {
            let parts = result.products.parts.as_deref().unwrap_or_default();
            note(format_args!(
                "{}{}",
                if parts.is_empty() { "There is nothing to split. " } else { "" },
                result.verdict
            ));
            return parts.iter().try_for_each(|part| writeln!(out, "{}", texts(part).join(" ")));
        }
        writeln!(out, "{}", result.verdict)?;
        for value in result.every_turn.iter().flatten() {
            writeln!(out, "  {:<10} {}", value.turn.to_string(), value.in_words())?;
        }
        writeln!(out, "{}", effort(result))?;
        match (&self.proof, result.products.proof_positions) {
            (Some(path), Some(positions)) => writeln!(out, "{}", written(path, positions)),
            (Some(_), None) => writeln!(out, "No proof was written."),
            (None, _) => Ok(()),
        }
    }
}

fn effort(result: &SolveResult) -> String {
    match result.nodes {
        0 => "No search was needed.".to_owned(),
        nodes => format!("{} expansions in {:.1} s.", HumanCount(nodes), result.seconds),
    }
}
