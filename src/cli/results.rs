//! `neutron results`

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::common::VariantArg;
use super::summary::{self, Summary};
use crate::arena::{Tally, game_key};
use crate::record::{GameResult, Reader};

#[derive(clap::Args)]
pub struct Args {
    /// PGN files, such as the shards of one match; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    summary: summary::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut summary = Summary { tally: Tally::new(Vec::new()), sprt: args.summary.sprt() };
    let mut seen = HashSet::new();
    let mut failed = false;
    for path in &args.files {
        let name = path.display();
        let input: Box<dyn BufRead> = match path.to_str() {
            Some("-") => Box::new(io::stdin().lock()),
            _ => Box::new(BufReader::new(File::open(path).with_context(|| format!("cannot read {name}"))?)),
        };
        let (mut repeated, mut unfinished) = (0, 0);
        for game in Reader::new(input, args.variant.variant) {
            match game {
                Ok(game) if game.result == GameResult::Unfinished => unfinished += 1,
                // Only our own games are numbered well enough to be recognised.
                Ok(game) if game.tag("Seed").is_some() && !seen.insert(game_key(&game)) => repeated += 1,
                Ok(game) => summary.tally.add(&game),
                Err(error) => {
                    failed = true;
                    writeln!(io::stderr(), "error: {name}: {error}")?;
                }
            }
        }
        for (count, why) in [(repeated, "already counted (same engines, seed and round)"), (unfinished, "unfinished")] {
            if count > 0 {
                writeln!(io::stderr(), "warning: {name}: games left out as {why}: {count}")?;
            }
        }
    }
    let Tally { games, names, .. } = &summary.tally;
    ensure!(*games > 0, "found no finished games");
    ensure!(
        summary.sprt.is_none() || names.len() == 2,
        "--sprt compares two engines, and these games have {}",
        names.len()
    );
    summary.print(args.summary.json, false)?;
    Ok(if failed { ExitCode::FAILURE } else { summary.exit_code() })
}
