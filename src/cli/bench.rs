//! `neutron bench`. The node count identifies the evaluations and the search by depth on one thread.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::variant_parser;
use crate::engine::Engine;
use crate::game::{History, Position, Variant};
use crate::search::{Limits, Report};

/// A depth and a position for each variant. Its start is searched too.
const POSITIONS: [(Variant, u32, &str); 8] = [
    (Variant::Neutron, 12, "pPPpP/1P2P/5/4*/1pp1p b n 12"),
    (Variant::NeutronFull, 12, "pP1Pp/3p*/4P/2p1P/3pP w n 11"),
    (Variant::Neutron7, 13, "1pppppp/7/p6/P6/7/1*5/PPP1PPP w n 2"),
    (Variant::Bobail, 13, "pp1pp/p3*/P4/P4/PPP2 b n 5"),
    (Variant::CoNeutron, 13, "ppppp/5/2*2/5/PPPPP w n 1"),
    (Variant::Neutron45, 12, "x1pnppx/2hhh1c/Cp5/c*5/7/2HHH1C/xPPNPPx w n 2"),
    (Variant::NeutralKing, 11, "r1np4/rbbp4/ppp5/1n1p3k/3P4/PPPPN3/RB6/RBNP4 w - - 1 4"),
    (Variant::NeutralKingKo, 11, "r1npn3/rb1p4/pppb3k/3p4/P7/1PPP4/RBNPN3/RB1P4 w - - 2 4"),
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
    engine.warm_up();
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
