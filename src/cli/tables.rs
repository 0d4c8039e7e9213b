//! `neutron tables`: builds, checks and describes the tables of the 5×5 games.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::common::{CatalogArg, VariantName, find, threads_parser};
use super::streams::{even_if_closed, note};

use neutron::engine::wording::texts;
use neutron::rules::Position;
use neutron::solve::tables::{
    self, Build, Count, Event, FULL_PAWNS, Neutreeko, Solution, Table, TableError, TableKind,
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
    /// A 5x5 game; neutron, neutron-full and coneutron share a table [default: neutron to build, else every table]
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
    /// Solve a reduced game with this many pawns a side
    #[arg(long, value_name = "N", default_value_t = FULL_PAWNS)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(FULL_PAWNS)))]
    pawns: u8,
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
    if variant.is_some_and(Neutreeko::solves) {
        return threads.install(|| neutreeko(&args.command)).map(|()| ExitCode::SUCCESS);
    }
    let kind = variant.map(|variant| {
        TableKind::of(variant).with_context(|| format!("{variant} has no table: only the 5x5 games are solved"))
    });
    let kind = kind.transpose()?;
    threads.install(|| match &args.command {
        Command::Build(args) => build(&dir, kind.unwrap_or(TableKind::Neutron), args).map(|()| ExitCode::SUCCESS),
        Command::Verify(args) => for_each_table(&dir, kind, |table| verify(table, args)),
        Command::Info(_) => for_each_table(&dir, kind, info),
    })
}

fn neutreeko(command: &Command) -> Result<()> {
    match command {
        Command::Build(_) => say("Neutreeko needs no file: the engine solves it in memory when it is first played.")?,
        Command::Verify(args) => {
            let solved = Neutreeko::get();
            let stride = if args.all { 1 } else { solved.position_count / args.samples.max(1) };
            say(format_args!("neutreeko: {} values are right", HumanCount(solved.verify(stride.max(1) as usize)?)))?;
        }
        Command::Info(_) => {
            let solved = Neutreeko::get();
            writeln!(io::stdout(), "Game         neutreeko")?;
            write_counts(solved, &solved.counts, solved.position_count, || Ok(Neutreeko::position(solved.longest)))?;
        }
    }
    Ok(())
}

fn build(dir: &Path, kind: TableKind, args: &BuildArgs) -> Result<()> {
    let path = tables::path_in(dir, kind);
    if !args.force && is_built(dir, kind, args.pawns)? {
        return Ok(say(format_args!("{} is already built; --force builds it again.", path.display()))?);
    }
    let build = Build::new(dir, kind, args.pawns)?;
    let (memory, disk) = (DecimalBytes(build.memory()), DecimalBytes(build.disk()));
    say(format_args!("Solving {kind} needs {memory} of memory and up to {disk} of disk space."))?;
    if !args.skip_checks {
        build.check_room()?;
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

/// Whether the table is there and sound. Fails if the file in its place may be worth keeping.
fn is_built(dir: &Path, kind: TableKind, pawns: u8) -> Result<bool> {
    let checked = |table: Table| verify_checksums(&table).map(|()| table.header().pawns);
    match Table::open(dir, kind.ruleset()).and_then(|table| table.map(checked).transpose()) {
        Ok(Some(found)) if found > pawns => {
            bail!("{} is for {found} pawns a side; --force replaces it", tables::path_in(dir, kind).display())
        }
        Ok(found) => Ok(found == Some(pawns)),
        Err(error) if error.is_damage() => {
            say(format_args!("Replacing {error}"))?;
            Ok(false)
        }
        Err(error) => bail!("{error}; --force replaces it"),
    }
}

/// Runs `job` on the game's table, or else on each one in the folder. A bad table does not hide the next.
fn for_each_table(dir: &Path, kind: Option<TableKind>, job: impl Fn(&Table) -> Result<()>) -> Result<ExitCode> {
    let kinds = kind.map_or(TableKind::ALL.to_vec(), |kind| vec![kind]);
    let tables: Vec<_> = kinds.iter().filter_map(|kind| Table::open(dir, kind.ruleset()).transpose()).collect();
    let (dir, kind) = (dir.display(), kinds[0]);
    ensure!(!tables.is_empty(), "no {kind} table in {dir}; `neutron tables build --variant {kind}` makes it");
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
    verify_checksums(table)?;
    let bar = progress_bar(if args.all { table.set_count() } else { args.samples }, "values");
    let checked = if args.all {
        table.verify_all(|| bar.inc(1))?;
        "all values".into()
    } else {
        table.verify_sample(args.samples, || bar.inc(1))?;
        format!("{} sampled values", HumanCount(args.samples))
    };
    drop(bar);
    Ok(say(format_args!("{}: the checksums and {checked} are right", table.path().display()))?)
}

fn verify_checksums(table: &Table) -> Result<(), TableError> {
    let bar = progress_bar(table.set_count(), "checksums");
    table.verify_checksums(|| bar.inc(1))
}

fn info(table: &Table) -> Result<()> {
    let (mut out, header) = (io::stdout(), table.header());
    writeln!(out, "Table        {}", table.path().display())?;
    writeln!(out, "Game         {}\nPawns        {} a side", header.kind, header.pawns)?;
    writeln!(out, "Format       version {}, {}", tables::VERSION, DecimalBytes(header.file_len))?;
    let longest = || Ok(header.kind.ruleset().position(&header.longest.fen())?);
    write_counts(table, &header.counts, table.position_count(), longest)
}

fn write_counts(
    solution: &dyn Solution,
    counts: &[Count],
    all: u64,
    longest: impl FnOnce() -> Result<Position>,
) -> Result<()> {
    let mut out = io::stdout().lock();
    let won: u64 = counts.iter().map(|count| count.won).sum();
    let lost: u64 = counts.iter().map(|count| count.lost).sum();
    for (name, count) in [("Positions", all), ("Won", won), ("Lost", lost), ("Drawn", all.saturating_sub(won + lost))] {
        writeln!(out, "{name:13}{}", HumanCount(count))?;
    }
    if let Some(turns) = tables::longest_win(counts).filter(|&turns| turns > 1) {
        let position = longest()?;
        let line = solution.line(&position, &mut |_| 0, &|| true)?.unwrap_or_default();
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

/// A bar on standard error that shows only on a terminal, and clears itself when dropped.
fn progress_bar(len: u64, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    ProgressBar::new(len).with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}
