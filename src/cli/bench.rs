//! `neutron bench`. The node count changes exactly when the search or an evaluation does.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::variant_parser;
use crate::engine::Engine;
use crate::game::{History, Position, Variant};
use crate::search::{Limits, Report};

/// Each variant's start is searched too, to the depth of its first row.
const POSITIONS: [(Variant, u32, &str); 8] = [
    (Variant::Neutron, 8, "p2Pp/p4/3*1/1PP2/1ppPP w n 10"),
    (Variant::NeutronFull, 7, "pp1pp/2*2/4P/P4/P1pPP w n 3"),
    (Variant::Neutron7, 6, "1pppppp/7/p6/P6/7/1*5/PPP1PPP w n 2"),
    (Variant::Bobail, 7, "p1p1p/1p3/2*1P/p4/PP1PP w n 3"),
    (Variant::CoNeutron, 7, "p1ppp/5/1*2P/p4/PP1PP w n 2"),
    (Variant::Neutron45, 6, "x1pnppx/2hhh1c/Cp5/c*5/7/2HHH1C/xPPNPPx w n 2"),
    (Variant::NeutralKing, 8, "r1np4/rbbp4/ppp5/1n1p3k/3P4/PPPPN3/RB6/RBNP4 w - - 1 4"),
    (Variant::NeutralKingKo, 8, "r1npn3/rb1p4/pppb3k/3p4/P7/1PPP4/RBNPN3/RB1P4 w - - 2 4"),
];

#[derive(clap::Args)]
pub struct Args {
    /// Only this game [default: all]
    #[arg(long, value_parser = variant_parser(), ignore_case = true)]
    variant: Option<Variant>,
    /// Search every position this many turns deep [default: a depth for each game]
    #[arg(long)]
    depth: Option<u32>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut engine, mut out) = (Engine::new()?, io::stdout());
    let mut total = Report::default();
    for (variant, depth, fen) in POSITIONS.into_iter().filter(|row| args.variant.is_none_or(|only| only == row.0)) {
        for position in [variant.start(), Position::from_fen(variant, fen)?] {
            engine.clear();
            let limits = Limits { depth: args.depth.or(Some(depth)), ..Limits::default() };
            let report = engine.search(&History::new(position), &limits);
            writeln!(out, "{variant:<15}{position:<60}{:>10} nodes", report.nodes)?;
            total.nodes += report.nodes;
            total.time += report.time;
        }
    }
    writeln!(out, "{} nodes {} nps", total.nodes, total.nodes_per_second())?;
    Ok(ExitCode::SUCCESS)
}
