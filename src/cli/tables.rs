//! `neutron tables`: builds, checks and describes the tables of solved games.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::common::{CatalogArg, VariantName, find, threads_parser, warn_if_unchosen};
use super::streams::{even_if_closed, note};

use neutron::engine::wording::texts;
use neutron::rules::{Ruleset, Variant};
use neutron::solve::tables::{
    self, Build, Count, Event, Existing, FULL_PAWNS, Neutreeko, Solution, Table, TableError, Tick,
};

/// The steps of the build's progress bar.
const STEPS: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Common {
    /// The folder of the tables [default: the user's data folder, where the engine looks]
    #[arg(long, visible_alias = "table-path", value_name = "DIR")]
    path: Option<PathBuf>,
    /// The game; neutron, neutron-full and coneutron share a table [default: neutron to build, else every table]
    #[arg(long, value_parser = VariantName, hide_possible_values = true)]
    variant: Option<String>,
    #[command(flatten)]
    catalog: CatalogArg,
    /// Threads to work with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Solve a game and write its table, resuming an interrupted build
    Build(BuildArgs),
    /// Check the checksums, and that values follow from those one turn on
    Verify(VerifyArgs),
    /// Print the counts by outcome and distance, and a longest win
    Info(Common),
}

#[derive(clap::Args)]
struct BuildArgs {
    #[command(flatten)]
    common: Common,
    /// Solve one of the 5x5 games with this many pawns a side [default: 5]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(FULL_PAWNS)))]
    pawns: Option<u8>,
    /// Seconds of solving between checkpoints [default: 60, or more if they would take over a twelfth of the time]
    #[arg(long, value_name = "SECONDS")]
    checkpoint_interval: Option<u64>,
    /// Replace the table's file, whatever it holds
    #[arg(long)]
    force: bool,
    /// Start even if free memory or disk space looks too small
    #[arg(long)]
    skip_checks: bool,
}

#[derive(clap::Args)]
struct VerifyArgs {
    #[command(flatten)]
    common: Common,
    /// How many random positions to check
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    samples: u64,
    /// Check every position and the counts, which is slow and unpacks the table into memory
    #[arg(long, conflicts_with = "samples")]
    all: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (Command::Build(BuildArgs { common, .. }) | Command::Verify(VerifyArgs { common, .. }) | Command::Info(common)) =
        &args.command;
    let dir = common.path.clone().or_else(tables::default_dir).context("this user has no data folder; give --path")?;
    let catalog = common.catalog.read()?;
    let variant = common.variant.as_ref().map(|name| find(&catalog, name));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0)).build()?;
    threads.install(|| match &args.command {
        Command::Build(args) => {
            let variant = variant.unwrap_or(Variant::default().into());
            warn_if_unchosen(variant, &catalog);
            build(&dir, variant, args).map(|()| ExitCode::SUCCESS)
        }
        Command::Verify(args) => for_each_table(&dir, variant, |table| verify(table, args)),
        Command::Info(_) => for_each_table(&dir, variant, info),
    })
}

fn build(dir: &Path, variant: Ruleset, args: &BuildArgs) -> Result<()> {
    if Neutreeko::solves(variant) {
        return Ok(say("Neutreeko needs no file: the engine solves it in memory when it is first played.")?);
    }
    let build = Build::new(dir, variant, args.pawns)?;
    let path = build.path();
    if !args.force {
        let existing = with_bar("checksums", |tick| build.existing(tick));
        match existing.map_err(|error| anyhow!("{error}; --force replaces it"))? {
            Existing::Nothing => {}
            Existing::Sound => {
                return Ok(say(format_args!("{} is already built; --force builds it again.", path.display()))?);
            }
            Existing::Damaged(error) => say(format_args!("Replacing {error}"))?,
        }
    }
    let (game, needs) = (build.game(), build.needs()?);
    let (positions, memory, disk) = (HumanCount(needs.positions), DecimalBytes(needs.memory), DecimalBytes(needs.disk));
    say(format_args!(
        "Solving {game} needs {memory} of memory and up to {disk} of disk space, for {positions} positions."
    ))?;
    if !args.skip_checks {
        build.check_room(needs)?;
    }

    let (started, bar) = (Instant::now(), progress_bar(STEPS, "starting"));
    let show = |done: f64, message: String| {
        bar.set_position((done * STEPS as f64) as u64);
        bar.set_message(message);
    };
    // A note that nobody reads is no reason to give up a long build.
    let tell = |text: String| bar.suspend(|| say(text).unwrap_or_default());
    build.run(args.checkpoint_interval.map(Duration::from_secs), |event| match event {
        Event::Resumed { turns, done } => {
            tell(format!("Resuming from the checkpoint at distance {turns}."));
            show(done, String::new());
            bar.reset_eta();
        }
        Event::Discarded(error) => tell(format!("Starting afresh: {error}")),
        Event::Solving { turns, done } => show(done, format!("distance {turns}")),
        Event::Checkpointing => bar.set_message("checkpoint"),
        Event::Saving { done } => show(done, "compressing".into()),
    })?;
    drop(bar);
    let size = DecimalBytes(path.metadata()?.len());
    Ok(say(format_args!("Wrote {} ({size}) in {}.", path.display(), HumanDuration(started.elapsed())))?)
}

/// Runs `job` on the game's table, or else on each one in the folder. A bad table does not hide the next.
fn for_each_table(dir: &Path, variant: Option<Ruleset>, job: impl Fn(&Table) -> Result<()>) -> Result<ExitCode> {
    let tables = match variant {
        Some(variant) if Neutreeko::solves(variant) => return job(Neutreeko::get()).map(|()| ExitCode::SUCCESS),
        Some(variant) => Vec::from_iter(Table::open(dir, variant).transpose()),
        None => Table::open_all(dir)?,
    };
    let game = Build::new(dir, variant.unwrap_or(Variant::Neutron.into()), None)?.game();
    let (dir, file) = (dir.display(), if game.is_built_in() { "" } else { " --variant-path FILE" });
    ensure!(!tables.is_empty(), "no {game} table in {dir}; `neutron tables build --variant {game}{file}` makes it");
    let mut status = ExitCode::SUCCESS;
    for table in tables {
        match table.map_err(anyhow::Error::from).and_then(|table| job(&table)) {
            Err(error) if error.is::<TableError>() => {
                note(format_args!("error: {error}"));
                status = ExitCode::FAILURE;
            }
            result => result?,
        }
    }
    Ok(status)
}

fn verify(table: &Table, args: &VerifyArgs) -> Result<()> {
    with_bar("checksums", |tick| table.verify_checksums(tick))?;
    let checked = if args.all {
        with_bar("values", |tick| table.verify_all(tick))?;
        "all values".into()
    } else {
        with_bar("values", |tick| table.verify_sample(args.samples, tick))?;
        format!("{} sampled values", HumanCount(args.samples))
    };
    let checksums = if table.summary().file.is_some() { "the checksums and " } else { "" };
    Ok(say(format_args!("{}: {checksums}{checked} are right", table.path().display()))?)
}

fn info(table: &Table) -> Result<()> {
    let (mut out, summary) = (io::stdout().lock(), table.summary());
    if summary.file.is_some() {
        writeln!(out, "Table        {}", table.path().display())?;
    }
    writeln!(out, "Game         {}", summary.game)?;
    if let Some(pawns) = summary.pawns {
        writeln!(out, "Pawns        {pawns} a side")?;
    }
    if let Some((version, bytes)) = summary.file {
        writeln!(out, "Format       version {version}, {}", DecimalBytes(bytes))?;
    }
    writeln!(out, "To move      {}", if summary.both_sides { "either side" } else { "one side; the other is alike" })?;
    let (all, counts, Count { won, lost }) = (summary.positions, &summary.counts, Count::total(&summary.counts));
    let drawn = all.saturating_sub(won).saturating_sub(lost);
    for (name, count) in [("Positions", all), ("Won", won), ("Lost", lost), ("Drawn", drawn)] {
        writeln!(out, "{name:13}{}", HumanCount(count))?;
    }
    if let Some((turns, position)) = tables::longest_win(counts).filter(|&turns| turns > 1).zip(summary.longest) {
        let line = table.line(&position, &mut |_| 0, &|| true)?.unwrap_or_default();
        writeln!(out, "Longest win  {turns} turns from {position}\nLine         {}", texts(&line).join(" "))?;
    }
    writeln!(out, "\n{:>5}{:>16}{:>16}", "Turns", "Won", "Lost")?;
    for (turns, count) in counts.iter().enumerate() {
        let [won, lost] = [count.won, count.lost].map(|count| HumanCount(count).to_string());
        writeln!(out, "{turns:>5}{won:>16}{lost:>16}")?;
    }
    Ok(writeln!(out)?)
}

/// A build or a check goes on when nobody reads about it, so that its exit status is true.
fn say(line: impl Display) -> io::Result<()> {
    even_if_closed(writeln!(io::stdout(), "{line}"))
}

fn with_bar<T>(message: &'static str, check: impl FnOnce(Tick) -> T) -> T {
    let (bar, sized) = (progress_bar(1, message), Once::new());
    check(&|steps| {
        sized.call_once(|| bar.set_length(steps));
        bar.inc(1);
    })
}

/// A bar on standard error that shows only on a terminal, and clears itself when dropped.
fn progress_bar(len: u64, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    ProgressBar::new(len).with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}
