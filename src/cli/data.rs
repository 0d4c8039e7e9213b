//! `neutron data`: the steps of training, one at a time.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{HumanCount, ProgressBar};

use super::common::{EncodingArg, VariantArg, threads_parser};
use super::files::keep_apart;
use super::streams::note;
use neutron::arena::seconds;
use neutron::eval::{self, Evaluator, Layout, Network};
use neutron::learn::{self, DataFile, Dataset, Fitting, GeneralTraining, Source};
use neutron::system::output::{OutputFile, Replace};
use neutron::system::shard::Shard;
use neutron::{Catalog, Engine};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write labelled positions to numbered files in a folder, skipping the files that are there
    Generate(Generate),
    /// Fit a network to the data files of some folders
    Fit(Fit),
    /// Print a network's score for each position of a data file, to check a trainer against
    Score { network: PathBuf, data: PathBuf },
    /// Learn the general evaluation afresh, for building into the engine
    General(General),
}

#[derive(clap::Args)]
#[command(override_usage = "neutron data generate <DIR> [OPTIONS]")]
pub struct Generate {
    /// The folder to write to
    dir: PathBuf,
    #[command(flatten)]
    variant: VariantArg,
    /// How many files to have, all shards together
    #[arg(long, value_name = "N", default_value_t = 20)]
    files: u32,
    /// Positions in each file
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Label by self-play with at least this many nodes a move
    #[arg(long, value_name = "N", default_value_t = 2000)]
    nodes: u64,
    /// Play with this network instead of the engine's own
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
    /// Label with exact values from the game's solution instead
    #[arg(long, conflicts_with_all = ["nodes", "eval_file"])]
    exact: bool,
    /// The same, with the table in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["nodes", "eval_file"])]
    table_path: Option<PathBuf>,
    /// Leave out the positions of these files, whose lines begin with a variant, a tab and a FEN
    #[arg(long, value_name = "FILE", num_args = 1..)]
    exclude: Vec<PathBuf>,
    /// The same seed and options give the same files
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Write only part I of N disjoint parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Threads, each writing its own files [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct Fit {
    /// The network file to write
    output: PathBuf,
    /// Folders of .data files
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    variant: VariantArg,
    /// Go on from this network [default: the general evaluation]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Widen the network to so many neurons
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = neurons)]
    neurons: usize,
    /// How many times each position is learned from
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Positions in each step
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    batch: u32,
    /// The peak learning rate
    #[arg(long, default_value_t = 0.005, value_parser = |text: &str| at_most(text, 1.0))]
    rate: f32,
    /// The weight decay of each anchor's own weights
    #[arg(long, default_value_t = 0.5, value_parser = |text: &str| at_most(text, 1000.0))]
    decay: f32,
    /// With one thread, the same seed and options give the same network
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to fit with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
}

#[derive(clap::Args)]
pub struct General {
    /// The file to write
    output: PathBuf,
    /// How long to train
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Duration,
    /// The width of the networks that it makes
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = neurons)]
    neurons: usize,
    /// Leave out the variants of this file, so that they can test it
    #[arg(long, value_name = "FILE")]
    unseen: Option<PathBuf>,
    /// Threads to train with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
}

fn neurons(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| Network::is_width(count)).ok_or("expected a multiple of 32, up to 1024")
}

fn at_most(text: &str, most: f32) -> Result<f32, String> {
    text.parse().ok().filter(|value| (0.0..=most).contains(value)).ok_or(format!("expected a number from 0 to {most}"))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let pool = |threads: Option<usize>| rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    match args {
        Args::Generate(args) => pool(args.threads)?.install(|| generate(&args)),
        Args::Fit(args) => pool(args.threads)?.install(|| fit(&args)),
        Args::General(args) => pool(args.threads)?.install(|| general(&args)),
        Args::Score { network, data } => score(&network, &data),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn generate(args: &Generate) -> anyhow::Result<()> {
    let ((variant, catalog), mut engine) = (args.variant.read_only_game()?, Engine::new()?);
    let source = if args.exact || args.table_path.is_some() {
        let dir = args.table_path.clone().or_else(Engine::default_table_path).unwrap_or_default();
        engine.set_table_path(Some(dir.clone()));
        let solution = engine.solution(&variant.start())?;
        Source::Exact(solution.with_context(|| format!("{} has no full table for {variant}", dir.display()))?)
    } else {
        let own = args.eval_file.as_deref().map(|path| read_for(path, variant)).transpose()?;
        Source::SelfPlay { nodes: args.nodes, network: own.unwrap_or_else(|| engine.network(variant)) }
    };
    let mut excluded = HashSet::new();
    for file in &args.exclude {
        let views = learn::listed_views(EncodingArg::default().open(file)?, &catalog);
        excluded.extend(views.with_context(|| file.display().to_string())?);
    }
    let (dir, positions) = (&args.dir, args.positions as usize);
    let dataset = Dataset { dir: dir.clone(), variant, source, seed: args.seed, positions, excluded };
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;

    let missing = dataset.missing(args.files, args.shard.unwrap_or(Shard::WHOLE))?;
    let bar = ProgressBar::new(missing.len() as u64);
    dataset.write(&missing, || bar.inc(1))?;
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "Wrote {} file(s) of {positions} positions to {}.", missing.len(), dir.display())?)
}

fn fit(args: &Fit) -> anyhow::Result<()> {
    keep_apart(&[args.variant.catalog.file(), ("--from", args.from.as_deref())], &[("the output", Some(&args.output))]);
    let (named, catalog) = args.variant.read()?;
    let DataFile { layout, samples, .. } = DataFile::read_folders(&args.folders)?;
    let ruleset = std::iter::once(named).chain(catalog.all()).find(|&ruleset| Layout::of(ruleset) == layout);
    let ruleset = ruleset.with_context(|| format!("the data is for {layout}; --variant-path names its file"))?;
    ensure!(ruleset == named || !args.variant.is_given(), "the data is for {layout}, and not for {named}");
    let output = learn::claim_network(&args.output, layout)?;
    let start =
        args.from.as_deref().map_or_else(|| Ok(eval::general_network(ruleset)), |path| read_for(path, ruleset))?;
    let &Fit { neurons, epochs, rate, decay, seed, .. } = args;
    let fitting = Fitting { ruleset, start, neurons, epochs, batch: args.batch as usize, rate, decay, seed };
    let network = fitting.run(&samples, |epoch, loss| note(format_args!("Epoch {epoch}: held-out loss {loss:.4}")));
    output.write(&network.to_bytes())?;
    Ok(writeln!(io::stdout(), "Wrote {}.", args.output.display())?)
}

fn general(args: &General) -> anyhow::Result<()> {
    keep_apart(&[("--unseen", args.unseen.as_deref())], &[("the output", Some(&args.output))]);
    let output = OutputFile::claim(&args.output, Replace::Format { magic: b"NEUTGENL", name: "a general evaluation" })?;
    let catalog = args.unseen.as_deref().map(Catalog::read).transpose()?.unwrap_or_default();
    let unseen = catalog.all().filter(|ruleset| !ruleset.is_built_in()).collect();
    let (bar, mut summary) = (ProgressBar::new_spinner(), "no positions".to_owned());
    let file = GeneralTraining { time: args.time, neurons: args.neurons, unseen }.run(|games, positions| {
        summary = format!("{} positions of {games} variants", HumanCount(positions));
        bar.set_message(summary.clone());
    })?;
    bar.finish_and_clear();
    output.write(&file)?;
    Ok(writeln!(io::stdout(), "Wrote {}, from {summary}.", args.output.display())?)
}

fn score(network: &Path, data: &Path) -> anyhow::Result<()> {
    keep_apart(&[("the network", Some(network)), ("the data", Some(data))], &[]);
    let network = Network::read(network).with_context(|| format!("cannot use {}", network.display()))?;
    let DataFile { layout, samples, .. } = DataFile::read(data).with_context(|| data.display().to_string())?;
    ensure!(layout == network.layout(), "the data is for {layout} and the network for {}", network.layout());
    let (mut evaluator, mut out) = (Evaluator::new(Arc::new(network)), BufWriter::new(io::stdout()));
    samples.iter().try_for_each(|sample| writeln!(out, "{}", evaluator.score_view(&sample.view)))?;
    Ok(out.flush()?)
}

fn read_for(path: &Path, ruleset: neutron::Ruleset) -> anyhow::Result<Arc<Network>> {
    Network::read_for(path, ruleset).map(Arc::new).with_context(|| format!("cannot use {}", path.display()))
}
