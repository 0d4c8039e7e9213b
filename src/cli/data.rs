//! `neutron data`: positions for training the networks.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;

use super::common::{EncodingArg, VariantArg, threads_parser};
use super::files::keep_apart;
use neutron::eval::{self, Evaluator, Network};
use neutron::learn::{self, Dataset, Source};
use neutron::system::shard::Shard;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write labelled positions to numbered files in a folder, skipping the files that are there
    Generate(Generate),
    /// Print a network's score for each position of a data file, to check a trainer against
    Score { network: PathBuf, data: PathBuf },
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
    /// Label by self-play with this many nodes a move
    #[arg(long, value_name = "N", default_value_t = 2000)]
    nodes: u64,
    /// Play with this network instead of the built-in one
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

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args {
        Args::Generate(args) => generate(&args),
        Args::Score { network, data } => score(&network, &data),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn generate(args: &Generate) -> anyhow::Result<()> {
    let (variant, catalog) = args.variant.read_only_game()?;
    let source = match args.exact || args.table_path.is_some() {
        true => Source::exact(variant, args.table_path.clone())?,
        false => Source::SelfPlay { nodes: args.nodes, network: args.eval_file.clone() },
    };
    let mut excluded = HashSet::new();
    for file in &args.exclude {
        excluded.extend(
            learn::listed_views(EncodingArg::default().open(file)?, &catalog)
                .with_context(|| file.display().to_string())?,
        );
    }
    let (dir, positions) = (&args.dir, args.positions as usize);
    let dataset = Dataset { dir: dir.clone(), variant, source, seed: args.seed, positions, excluded };
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;

    let missing = dataset.missing(args.files, args.shard.unwrap_or(Shard::WHOLE));
    let bar = ProgressBar::new(missing.len() as u64);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0)).build()?;
    pool.install(|| dataset.write(&missing, || bar.inc(1)))?;
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "Wrote {} file(s) of {positions} positions to {}.", missing.len(), dir.display())?)
}

fn score(network: &Path, data: &Path) -> anyhow::Result<()> {
    keep_apart(&[("the network", Some(network)), ("the data", Some(data))], &[]);
    let network = Network::read(network, &eval::built_in_layouts())
        .with_context(|| format!("cannot use {}", network.display()))?;
    let (layout, samples) = learn::read(data).with_context(|| data.display().to_string())?;
    ensure!(layout == network.layout, "the data is for {layout} and the network for {}", network.layout);
    let (mut evaluator, mut out) = (Evaluator::new(Arc::new(network)), BufWriter::new(io::stdout()));
    samples.iter().try_for_each(|sample| writeln!(out, "{}", evaluator.score_view(&sample.view)))?;
    Ok(out.flush()?)
}
