//! `neutron bench`. The node count identifies the evaluations and the search by depth on one thread.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::{CatalogArg, VariantName, find};
use neutron::engine::Engine;
use neutron::rules::{History, Ruleset, Variant};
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

/// How deep a game is searched, and the position that is searched beside its start.
fn workload(ruleset: Ruleset) -> (u32, Option<&'static str>) {
    match ruleset.restates() {
        Some(Variant::Neutron) => (12, Some("pPPpP/1P2P/5/4*/1pp1p b n 12")),
        Some(Variant::NeutronFull) => (12, Some("pP1Pp/3p*/4P/2p1P/3pP w n 11")),
        Some(Variant::Neutron7) => (13, Some("1pppppp/7/p6/P6/7/1*5/PPP1PPP w n 2")),
        Some(Variant::Bobail) => (13, Some("pp1pp/p3*/P4/P4/PPP2 b n 5")),
        Some(Variant::CoNeutron) => (13, Some("ppppp/5/2*2/5/PPPPP w n 1")),
        Some(Variant::Neutron45) => (12, Some("x1pnppx/2hhh1c/Cp5/c*5/7/2HHH1C/xPPNPPx w n 2")),
        Some(Variant::NeutralKing) => (11, Some("r1np4/rbbp4/ppp5/1n1p3k/3P4/PPPPN3/RB6/RBNP4 w - - 1 4")),
        Some(Variant::NeutralKingKo) => (11, Some("r1npn3/rb1p4/pppb3k/3p4/P7/1PPP4/RBNPN3/RB1P4 w - - 2 4")),
        Some(_) => (12, None),
        None => (8, None),
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut engine, mut out) = (Engine::new()?, io::stdout());
    engine.warm_up();
    engine.set_use_tables(false);
    let catalog = args.catalog.read()?;
    let only = args.variant.map(|name| find(&catalog, &name));
    let mut total = Report::default();
    for variant in catalog.all().filter(|&variant| only.is_none_or(|only| only == variant)) {
        let (depth, fen) = workload(variant);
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
