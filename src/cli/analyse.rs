//! `neutron analyse`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use serde_json::json;

use super::common::{EncodingArg, EngineArgs, PositionArgs, hash_parser, threads_parser};
use super::files::keep_apart;
use super::streams::note;
use super::thinking::{ExactArg, ThinkingArgs, think};
use neutron::engine::json;
use neutron::engine::wording::in_words;
use neutron::engine::wording::texts;
use neutron::engine::{Engine, batch};
use neutron::record::{Listed, PositionList};
use neutron::rules::{Color, Ruleset};
use neutron::search::{Line, Report};
use neutron::system::text::shortened;

#[derive(clap::Args)]
pub struct Args {
    /// Positions, one a line: a FEN, moves from the start, or a FEN and then moves or EPD operations. `-` is standard input
    #[arg(conflicts_with_all = ["fen", "moves"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    encoding: EncodingArg,
    #[command(flatten)]
    thinking: ThinkingArgs,
    #[command(flatten)]
    require: ExactArg,
    /// How many of the best turns to show [default: 3, or 1 with --json]
    #[arg(long, value_name = "N")]
    multipv: Option<NonZero<usize>>,
    /// Threads, each of which takes its own positions of a file [default: one for each core with a file, else 1]
    #[arg(long, value_name = "N", value_parser = threads_parser())]
    threads: Option<usize>,
    /// Size of the transposition tables in megabytes, for each position in hand
    #[arg(long, value_name = "MB", default_value_t = Engine::DEFAULT_HASH, value_parser = hash_parser())]
    hash: usize,
    /// Print one JSON object a position
    #[arg(long)]
    json: bool,
}

struct Analysis {
    listed: Listed,
    report: Report,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let [network, proof] = args.thinking.knowledge.files();
    keep_apart(&[("the input", args.file.as_deref()), network, proof, args.position.variant.catalog.file()], &[]);
    let (variant, _) = args.position.variant.read()?;
    let Some(path) = &args.file else {
        let game = args.thinking.limited(args.position.game()?);
        let report = think(&mut args.engine(variant, args.threads.unwrap_or(1))?, &game, &args.thinking.limits());
        return Ok(args.print(&Analysis { listed: Listed::new(game), report })?);
    };

    let positions = PositionList::new(args.encoding.open(path)?, variant);
    let threads = args.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let engines = (0..threads).map(|_| args.engine(variant, 1)).collect::<Result<_, _>>()?;
    let thinking = args.thinking.clone();
    let analyses = batch::in_order(engines, positions, move |engine, entry| {
        entry.map(|listed| {
            let listed = Listed { game: thinking.limited(listed.game), ..listed };
            Analysis { report: think(engine, &listed.game, &thinking.limits()), listed }
        })
    })?;
    let (mut status, mut any, mut solved, mut tests) = (ExitCode::SUCCESS, false, 0, 0);
    for analysis in analyses {
        any = true;
        match analysis {
            Ok(analysis) => {
                status = if args.print(&analysis)? == ExitCode::SUCCESS { status } else { ExitCode::FAILURE };
                (solved, tests) =
                    analysis.is_solved().map_or((solved, tests), |is| (solved + u32::from(is), tests + 1));
            }
            Err(error) => {
                note(format_args!("error: {error}"));
                status = ExitCode::FAILURE;
            }
        }
    }
    match format!("Solved {solved} of {tests}.") {
        _ if tests == 0 => {}
        total if args.json => note(total),
        total => writeln!(io::stdout(), "{total}")?,
    }
    anyhow::ensure!(any, "there is no position in {}", path.display());
    Ok(status)
}

impl Args {
    fn engine(&self, variant: Ruleset, threads: usize) -> anyhow::Result<Engine> {
        let mut engine = self.thinking.knowledge.engine(EngineArgs { threads, hash: self.hash })?;
        self.thinking.knowledge.prepare(&mut engine, variant);
        engine.set_multi_pv(self.multipv.map_or(if self.json { 1 } else { 3 }, NonZero::get));
        Ok(engine)
    }

    fn print(&self, analysis: &Analysis) -> io::Result<ExitCode> {
        let (number, Analysis { listed: Listed { game, .. }, report }) = (analysis.line(), analysis);
        if self.require.exact && !report.exact {
            let place = number.map_or(String::new(), |number| format!("line {number}: "));
            note(format_args!("error: {place}{}", self.thinking.knowledge.not_exact(&game.position())));
            return Ok(ExitCode::FAILURE);
        }
        if self.json {
            writeln!(io::stdout(), "{}", analysis.json())?;
        } else {
            analysis.write(&mut io::stdout().lock())?;
            self.thinking.knowledge.suggest_table(&game.position(), report);
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Analysis {
    /// The position's line in the file.
    fn line(&self) -> Option<usize> {
        Some(self.listed.line).filter(|&line| line > 0)
    }

    fn is_solved(&self) -> Option<bool> {
        self.listed.is_solved_by(self.report.best_move)
    }

    fn json(&self) -> serde_json::Value {
        let Self { listed: Listed { game, id, .. }, report } = self;
        let line = |line: &Line| json!({ "score": json::score(line.score), "lowerbound": line.lower_bound, "pv": texts(&line.moves) });
        json!({
            "input_line": self.line(),
            "id": id,
            "solved": self.is_solved(),
            "variant": game.position().ruleset().name(),
            "fen": game.position().to_string(),
            "bestmove": report.best_move.map(|turn| turn.to_string()),
            "score": json::score(report.lines[0].score),
            "lowerbound": report.lines[0].lower_bound,
            "exact": report.exact,
            "depth": report.depth,
            "nodes": report.nodes,
            "pv": texts(&report.lines[0].moves),
            "lines": report.lines.iter().map(line).collect::<Vec<_>>(),
        })
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (position, report) = (self.listed.game.position(), &self.report);
        let id = self.listed.id.as_ref().map_or(String::new(), |id| format!(", {}", shortened(id, 200)));
        let place = self.line().map_or(String::new(), |number| format!("Line {number}{id}: "));
        writeln!(out, "{place}{position}\n\n{}\n", position.diagram())?;
        if let Some(outcome) = self.listed.game.outcome() {
            writeln!(out, "The game is over. {outcome}.")?;
        }
        if report.best_move.is_some() {
            let basis = match report.exact {
                true => "Exact values, from the table".to_owned(),
                false => format!("Depth {}, {} nodes; scores above 0 favour White", report.depth, report.nodes),
            };
            writeln!(out, "{} to move. {basis}.", position.side_to_move())?;
            for (rank, line) in (1..).zip(&report.lines) {
                let (score, moves) = (in_words(line.score, position.side_to_move(), report.exact), texts(&line.moves));
                let score = match position.side_to_move() {
                    _ if !line.lower_bound => score,
                    Color::White => format!("{score} or more"),
                    Color::Black => format!("{score} or less"),
                };
                writeln!(
                    out,
                    "{}",
                    format!("{rank:>3}. {:<10} {score:<24} {}", moves[0], moves[1..].join(" ")).trim_end()
                )?;
            }
        }
        let Listed { best, avoid, .. } = &self.listed;
        match self.is_solved() {
            Some(true) => writeln!(out, "Solved.")?,
            Some(false) if best.is_empty() => writeln!(out, "Not solved: avoid {}.", texts(avoid).join(" and "))?,
            Some(false) => writeln!(out, "Not solved: play {}.", texts(best).join(" or "))?,
            None => {}
        }
        writeln!(out)
    }
}
