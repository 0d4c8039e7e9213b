//! `neutron results`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::common::RecordArgs;
use super::files::keep_apart;
use super::streams::note;
use super::summary::{self, MatchReport};
use neutron::arena::{Merger, Omission, Scoreboard, Tally};
use neutron::system::text::{excerpt, shortened};

#[derive(clap::Args)]
#[command(override_usage = "neutron results <FILE>... [OPTIONS]")]
#[command(after_help = "--variant is for games without a Variant tag. The exit status is as for `neutron match`.")]
pub struct Args {
    /// PGN files, such as the shards of one match; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    summary: summary::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    keep_apart(&Vec::from_iter(args.files.iter().map(|path| ("the input", Some(path.as_path())))), &[]);
    let mut scoreboard = Scoreboard { tally: Tally::new(Vec::new()), sprt: args.summary.sprt() };
    let (mut merger, mut failed) = (Merger::default(), false);
    for path in &args.files {
        let (name, mut left_out) = (path.display(), BTreeMap::<Omission, u64>::new());
        for game in args.records.reader(path)? {
            game.iter().flat_map(|game| &game.warnings).for_each(|warning| note(format!("warning: {name}: {warning}")));
            match game.map(|game| merger.add(&game, &mut scoreboard.tally)) {
                Ok(Ok(())) => {}
                Ok(Err(why)) => *left_out.entry(why).or_default() += 1,
                Err(error) => {
                    failed = true;
                    note(format!("error: {name}: {error}"));
                }
            }
        }
        left_out.iter().for_each(|(why, count)| note(format!("warning: {name}: games left out as {why}: {count}")));
    }
    for (engine, kinds) in merger.unlike() {
        let kinds = shortened(&kinds.join("; "), 300);
        note(format!("warning: unlike games of {} are added up: {kinds}", excerpt(engine)));
    }
    let Tally { games, names, .. } = &scoreboard.tally;
    ensure!(*games > 0, "found no finished games");
    ensure!(
        scoreboard.sprt.is_none() || names.len() == 2,
        "--sprt compares two engines, and these games have {}",
        names.len()
    );
    let summary = MatchReport(&scoreboard);
    summary.print(args.summary.json, false)?;
    Ok(if failed { ExitCode::FAILURE } else { summary.exit_code() })
}
