//! `neutron review`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::ProgressBar;

use super::common::{EngineArgs, RecordArgs};
use super::files::keep_apart;
use super::review_report::Reviewed;
use super::streams::{even_if_closed, note};
use super::thinking::{ExactArg, ThinkingArgs};
use neutron::engine::jobs::{Job, ReviewRequest, to_json};
use neutron::search::Control;
use neutron::system::output::Journal;

#[derive(clap::Args)]
pub struct Args {
    /// Games in PGN, or as typed: `1. B1-B4 C3-D2, B5-A4 2. ...`. `-` is standard input
    file: PathBuf,
    /// Review only the game with this number, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    #[command(flatten)]
    records: RecordArgs,
    #[command(flatten)]
    thinking: ThinkingArgs,
    #[command(flatten)]
    require: ExactArg,
    #[command(flatten)]
    engine: EngineArgs,
    /// Write the games with the review's marks and comments to this new file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let [network, proof] = args.thinking.knowledge.files();
    keep_apart(
        &[("the input", Some(&args.file)), network, proof, args.records.variant.catalog.file()],
        &[("--pgn", args.pgn.as_deref())],
    );
    let games = args.records.reader(&args.file)?;
    let mut engine = args.thinking.knowledge.engine(args.engine)?;
    let annotated = args.pgn.as_deref().map(Journal::create).transpose()?;

    let (mut status, mut any) = (ExitCode::SUCCESS, false);
    let (before, count) = args.game.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
    for (number, game) in (1..).zip(games).skip(before).take(count) {
        any = true;
        let mut record = match game {
            Ok(record) => record,
            Err(error) => {
                note(format_args!("error: game {number}, {error}"));
                status = ExitCode::FAILURE;
                continue;
            }
        };
        record.warnings.iter().for_each(|warning| note(format_args!("warning: game {number}: {warning}")));
        let game = record.history();
        let under_own_limit = game.outcome();
        let game = args.thinking.move_limit.apply(game);
        let outcome = game.outcome();
        if outcome != under_own_limit {
            record.set_tag("MoveLimit", game.move_limit());
        }
        if let Some(recorded) = record.settle_result(outcome) {
            let found = record.result;
            note(format_args!("warning: game {number} is recorded as {recorded}, but its turns lead to {found}"));
        }
        args.thinking.knowledge.prepare(&mut engine, record.start.ruleset());
        let bar = ProgressBar::new(record.turns.len() as u64);
        let (result, opening) = (Some(record.result.to_string()), record.opening().len());
        let request = ReviewRequest { result, opening, ..args.thinking.review() };
        let mut review = request.run(&mut engine, &game, &Control::default(), &mut |_| bar.inc(1))?;
        bar.finish_and_clear();
        review.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        review.warnings.extend(record.warnings.iter().cloned());
        review.game = number;
        let reviewed = Reviewed { record: &record, outcome, review: &review };
        if let Some(turn) = review.turns.iter().find(|turn| args.require.exact && !turn.exact) {
            note(format_args!("error: game {number}: {}", args.thinking.knowledge.not_exact(&reviewed.before(turn))));
            status = ExitCode::FAILURE;
            continue;
        }

        let printed = if args.json {
            writeln!(io::stdout(), "{}", to_json(&review))
        } else {
            let printed = reviewed.write(&mut io::stdout().lock());
            for turn in &review.turns {
                args.thinking.knowledge.suggest_table(&reviewed.before(turn), turn.bestscore, turn.exact);
            }
            printed
        };
        let Some(annotated) = &annotated else {
            printed?;
            continue;
        };
        record.annotate_turns(&review.turns);
        annotated.append(record.to_string().as_bytes())?;
        even_if_closed(printed)?;
    }
    if let Some(number) = args.game {
        anyhow::ensure!(any, "there is no game {number} in {}", args.file.display());
    }
    anyhow::ensure!(any, "there is no game in {}; write turns like 1. b1b4 c3d2,b5a4", args.file.display());
    Ok(status)
}
