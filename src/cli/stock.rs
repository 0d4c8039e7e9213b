//! `neutron stock`, which only the project's maintainers need.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::common::EngineArgs;
use super::knowledge::KnowledgeArgs;
use neutron::engine::stock::{MAGIC, StockEffort, make_stock};
use neutron::rules::Variant;
use neutron::system::output::{OutputFile, Replace};

/// The megabytes in which the first turns of the larger boards are proved.
const HASH: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the files, such as src/engine/stock/files
    folder: PathBuf,
    /// The games [default: all that are built in]
    #[arg(long)]
    variant: Vec<Variant>,
    /// The prover's expansions for each first turn of a game without a table
    #[arg(long, value_name = "N", default_value_t = 16_000_000)]
    expansions: u64,
    /// The games in which to look for puzzles; 50 times as many with a table, and 10 times in Neutral King Chess
    #[arg(long, value_name = "N", default_value_t = 20)]
    games: u32,
    #[command(flatten)]
    knowledge: KnowledgeArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let effort = StockEffort { expansions: args.expansions, games: args.games };
    for &variant in if args.variant.is_empty() { Variant::ALL } else { &args.variant } {
        let path = args.folder.join(format!("{variant}.stock"));
        let file = OutputFile::claim(&path, Replace::Format { magic: MAGIC, name: "a stock file" })?;
        let bytes = make_stock(&mut args.knowledge.engine(EngineArgs { threads: 1, hash: HASH })?, variant, effort)?;
        file.write(&bytes)?;
        writeln!(io::stdout(), "Wrote {} ({} bytes).", path.display(), bytes.len())?;
    }
    Ok(ExitCode::SUCCESS)
}
