//! `neutron results`

use std::path::PathBuf;
use std::process::ExitCode;

use super::common::RecordArgs;
use super::streams::note;
use super::summary;
use neutron::engine::jobs::{Job, ResultsRequest};
use neutron::record::collection::{GameFiles, Notice};
use neutron::{Control, Engine, History};

#[derive(clap::Args)]
#[command(override_usage = "neutron results <FILE>... [OPTIONS]")]
#[command(after_help = "--variant is for games without a Variant tag. The exit status is as for `neutron match`.")]
pub struct Args {
    /// Files of games, such as the shards of one match; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    summary: summary::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let GameFiles { files, variant_path, white_rank, encoding } = args.records.game_files(args.files);
    let request = ResultsRequest { files, variant_path, white_rank, encoding, sprt: args.summary.sprt() };
    let game = History::new(args.records.variant.read()?.0.start());
    let result = request.run(&mut Engine::new()?, &game, &Control::default(), &mut tell)?;
    args.summary.print(&result, &result.found)?;
    Ok(if result.errors.is_empty() { summary::exit_code(&result.found) } else { ExitCode::FAILURE })
}

pub fn tell(notice: &Notice) {
    match notice {
        Notice::Warning(text) => note(format_args!("warning: {text}")),
        Notice::Error(text) => note(format_args!("error: {text}")),
    }
}
