//! `neutron perft`.

use std::process::ExitCode;

use super::common::PositionArgs;
use super::streams::standard_output;
use neutron::protocol::write_perft;
use neutron::rules::MAX_PERFT_DEPTH;
use neutron::search::Control;

#[derive(clap::Args)]
pub struct Args {
    /// How many turns to play
    #[arg(value_parser = clap::value_parser!(u8).range(..=MAX_PERFT_DEPTH as i64))]
    depth: u8,
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    write_perft(&standard_output(), &args.position.game()?.position(), args.depth, &Control::default())?;
    Ok(ExitCode::SUCCESS)
}
