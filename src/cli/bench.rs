//! `neutron bench`. The node count identifies the evaluations and the search by depth on one thread.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::{CatalogArg, VariantName, find};
use neutron::engine::Engine;
use neutron::rules::History;
use neutron::search::{Limits, Report};

#[derive(clap::Args)]
pub struct Args {
    /// Only this game [default: all]
    #[arg(long, value_parser = VariantName)]
    variant: Option<String>,
    #[command(flatten)]
    catalog: CatalogArg,
    /// Search every position this many turns deep [default: a depth for each game]
    #[arg(long)]
    depth: Option<u32>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut engine, mut out) = (Engine::new()?, io::stdout());
    engine.warm_up();
    engine.set_use_tables(false);
    let catalog = args.catalog.read()?;
    let only = args.variant.map(|name| find(&catalog, &name));
    let mut total = Report::default();
    for variant in catalog.all().filter(|&variant| only.is_none_or(|only| only == variant)) {
        let (depth, fen) = variant.row().bench;
        for position in std::iter::once(variant.start()).chain(fen.map(|fen| variant.position(fen)).transpose()?) {
            engine.clear();
            let mut limits = Limits::default();
            limits.depth = args.depth.or(Some(depth));
            let report = engine.search(&History::new(position), &limits);
            writeln!(out, "{variant:<14} {position:<60}{:>10} nodes", report.nodes)?;
            total.nodes += report.nodes;
            total.time += report.time;
        }
    }
    writeln!(out, "{} nodes {} nps", total.nodes, total.nodes_per_second())?;
    Ok(ExitCode::SUCCESS)
}
