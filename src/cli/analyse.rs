//! `neutron analyse`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::common::{
    EncodingArg, EngineArgs, NumberingArg, PositionArgs, ensure_variant, hash_parser, threads_parser, warn_about,
};
use super::files::keep_apart;
use super::streams::note;
use super::thinking::{ExactArg, ThinkingArgs, think};
use neutron::engine::jobs::{SearchRequest, SearchResult, to_json};
use neutron::engine::wording::texts;
use neutron::engine::{Engine, parallel};
use neutron::record::{Listed, PositionList};
use neutron::rules::Ruleset;
use neutron::search::Score;
use neutron::system::text::shortened;

#[derive(clap::Args)]
pub struct Args {
    /// Positions, one a line: a FEN, moves from the start, or a FEN and then moves or EPD operations. `-` is standard input
    #[arg(conflicts_with_all = ["fen", "moves"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    numbering: NumberingArg,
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
    result: SearchResult,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let [network, proof] = args.thinking.knowledge.files();
    keep_apart(&[("the input", args.file.as_deref()), network, proof, args.position.variant.catalog.file()], &[]);
    let (variant, _) = args.position.variant.read()?;
    let lines = args.multipv.map_or(if args.json { 1 } else { 3 }, NonZero::get);
    let request = SearchRequest { multipv: Some(lines.min(Engine::MAX_MULTI_PV)), ..args.thinking.search() };
    let Some(path) = &args.file else {
        let game = args.thinking.move_limit.apply(args.position.game()?);
        let result = think(&mut args.engine(variant, args.threads.unwrap_or(1))?, &game, &request);
        return Ok(args.print(&Analysis { listed: Listed::new(game), result })?);
    };

    let positions = PositionList::new(args.encoding.open(path)?, variant).with_numbering(args.numbering.into());
    let threads = args.threads.unwrap_or_else(Engine::one_thread_per_core);
    let engines = (0..threads).map(|_| args.engine(variant, 1)).collect::<Result<_, _>>()?;
    let thinking = args.thinking.clone();
    let analyses = parallel::in_order(engines, positions, move |engine, entry| {
        let listed = entry?;
        ensure_variant(&listed, variant)?;
        let listed = Listed { game: thinking.move_limit.apply(listed.game), ..listed };
        anyhow::Ok(Analysis { result: think(engine, &listed.game, &request), listed })
    })?;
    let (mut status, mut any, mut solved, mut tests) = (ExitCode::SUCCESS, false, 0, 0);
    for analysis in analyses {
        any = true;
        match analysis {
            Ok(analysis) => {
                warn_about(&analysis.listed);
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
        Ok(engine)
    }

    fn print(&self, analysis: &Analysis) -> io::Result<ExitCode> {
        let (number, Analysis { listed: Listed { game, .. }, result }) = (analysis.line(), analysis);
        if self.require.exact && !result.exact {
            let place = number.map_or(String::new(), |number| format!("line {number}: "));
            note(format_args!("error: {place}{}", self.thinking.knowledge.not_exact(&game.position())));
            return Ok(ExitCode::FAILURE);
        }
        if self.json {
            writeln!(io::stdout(), "{}", analysis.json())?;
        } else {
            analysis.write(&mut io::stdout().lock())?;
            self.thinking.knowledge.suggest_table(&game.position(), result.best.score, result.exact);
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
        let mate = match self.result.best.score {
            Score::Win(turns) => Some(turns as i32),
            Score::Loss(turns) => Some(-(turns as i32)),
            Score::Centipawns(_) => None,
        };
        self.listed.is_solved_by(self.result.bestmove, mate)
    }

    fn json(&self) -> serde_json::Value {
        let mut object = to_json(&self.result);
        // Without the time, the same search prints the same line.
        object.as_object_mut().expect("a result is an object").remove("time");
        object["input_line"] = json!(self.line());
        object["id"] = json!(self.listed.id);
        object["solved"] = json!(self.is_solved());
        object
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (position, result) = (self.listed.game.position(), &self.result);
        let id = self.listed.id.as_ref().map_or(String::new(), |id| format!(", {}", shortened(id, 200)));
        let place = self.line().map_or(String::new(), |number| format!("Line {number}{id}: "));
        writeln!(out, "{place}{position}\n\n{}\n", position.diagram())?;
        if let Some(outcome) = self.listed.game.outcome() {
            writeln!(out, "The game is over. {outcome}.")?;
        } else {
            let basis = match result.exact {
                true => "Exact values".to_owned(),
                false => format!("Depth {}, {} nodes; scores above 0 favour White", result.depth, result.nodes),
            };
            writeln!(out, "{} to move. {basis}.", position.side_to_move())?;
            for (rank, line) in (1..).zip(&result.lines) {
                let (score, moves) = (&line.words, texts(&line.pv));
                writeln!(
                    out,
                    "{}",
                    format!("{rank:>3}. {:<10} {score:<32} {}", moves[0], moves[1..].join(" ")).trim_end()
                )?;
            }
        }
        match self.is_solved() {
            Some(true) => writeln!(out, "Solved.")?,
            Some(false) => writeln!(out, "Not solved: {}.", self.listed.task())?,
            None => {}
        }
        writeln!(out)
    }
}
