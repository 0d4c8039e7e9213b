//! `neutron book`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use super::common::{PositionArgs, threads_parser};
use neutron::arena::{BalancedOpenings, Judge, RandomLines};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  neutron book --variant neutron7 --count 500 > book.txt")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Openings to find
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// Random turns in each
    #[arg(long, alias = "opening-turns", value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(RandomLines::MAX_TURNS)))]
    turns: u32,
    /// Nodes in the search that judges each
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The largest advantage allowed, in centipawns
    #[arg(long, value_name = "CP", default_value_t = 100)]
    max_score: u32,
    /// Fixes the book
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Openings to judge at once; the book does not depend on it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = threads_parser())]
    threads: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { position, count, turns, nodes, max_score, seed, threads } = args;
    let game = position.game()?;
    if let Some(outcome) = game.outcome() {
        bail!("the game is already over ({})", outcome.reason);
    }
    let (start, variant) = (game.position(), game.position().ruleset());
    let mut candidates = RandomLines::new(start, turns, seed)?;
    ensure!(candidates.is_viable(), "found no {turns} turns from this position that leave the game undecided");
    let openings = BalancedOpenings::new(candidates, Judge { nodes, max_score }, threads)?;

    let mut out = io::stdout();
    let fen = if start == variant.start() { String::new() } else { format!(" --fen \"{start}\"") };
    let file = position.variant.catalog.file().1.map_or(String::new(), |file| format!(" --variant-path {file:?}"));
    writeln!(
        out,
        "# neutron book --variant {variant}{file}{fen} --turns {turns} --nodes {nodes} --max-score {max_score} --seed {seed}"
    )?;
    let progress = ProgressBar::new(count.into());
    for position in openings.take(count as usize) {
        progress.suspend(|| writeln!(out, "{position}"))?;
        progress.inc(1);
    }
    let found = progress.position();
    progress.finish_and_clear();
    ensure!(found == u64::from(count), "found only {found} of {count} openings; raise --turns or --max-score");
    Ok(ExitCode::SUCCESS)
}
