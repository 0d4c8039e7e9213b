//! `neutron proof`: checks, exports and abridges the files that `neutron solve` writes.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::json;

use super::common::threads_parser;
use super::files::keep_apart;
use super::streams::even_if_closed;
use neutron::engine::Engine;
use neutron::engine::wording::{in_turns, side_name, texts};
use neutron::rules::Family;
use neutron::rules::variants::own_definition;
use neutron::solve::proof::Proof;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Replay a proof with the bare rules; the status is 0 only if it holds
    Check {
        file: PathBuf,
        /// Threads to work with [default: one for each core]
        #[arg(long, value_name = "N", value_parser = threads_parser())]
        threads: Option<usize>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a proof as lines of FEN, winning turn and turns to the end, for another checker
    Export { file: PathBuf },
    /// Write a much smaller proof for play, without what the engine quickly proves again
    Abridge {
        file: PathBuf,
        output: PathBuf,
        /// Leave out each position that the solver wins in this many expansions
        #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
        expansions: u64,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (Args::Check { file, .. } | Args::Export { file } | Args::Abridge { file, .. }) = &args;
    let output = if let Args::Abridge { output, .. } = &args { Some(output.as_path()) } else { None };
    keep_apart(&[("the proof", Some(file))], &[("the output", output)]);
    match &args {
        Args::Check { threads, json, .. } => {
            let proof = Proof::read(file)?;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build()?;
            pool.install(|| check(&proof, file))?;
            even_if_closed(writeln!(io::stdout(), "{}", describe(&proof, *json)))?;
        }
        Args::Export { .. } => {
            let proof = Proof::read(file)?;
            ensure!(!proof.abridged, "{}: the proof is incomplete; {}", file.display(), how_to_expand(&proof));
            let mut out = BufWriter::new(io::stdout().lock());
            for (position, claim) in proof.essential_claims().map_err(|flaw| anyhow!("{}: {flaw}", file.display()))? {
                writeln!(out, "{position}\t{}\t{}", claim.turn, claim.turns)?;
            }
            out.flush()?;
        }
        Args::Abridge { output, expansions, .. } => {
            let abridged = Engine::new()?.abridge(file, output, *expansions)?;
            even_if_closed(writeln!(io::stdout(), "{}", written(output, abridged.claims.len())))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn how_to_expand(Proof { game, .. }: &Proof) -> String {
    let (start, variant) = (game.start(), game.start().ruleset());
    let path = if own_definition(variant).is_some() { " --variant-path FILE" } else { "" };
    let fen = if start == variant.start() { String::new() } else { format!(" --fen '{start}'") };
    let moves =
        if game.moves().is_empty() { String::new() } else { format!(" --moves '{}'", texts(game.moves()).join(" ")) };
    format!(
        "it is abridged, and `neutron solve{path} --variant {variant}{fen}{moves} --using THIS --proof WHOLE` expands it"
    )
}

fn check(proof: &Proof, file: &Path) -> Result<()> {
    proof.check().map_err(|flaw| match proof.abridged {
        true => anyhow!("{}: the proof is incomplete: {flaw}; {}", file.display(), how_to_expand(proof)),
        false => anyhow!("{}: the proof does not hold: {flaw}", file.display()),
    })
}

fn describe(proof: &Proof, as_json: bool) -> String {
    let (Proof { winner, turns, claims, .. }, position) = (proof, proof.game.position());
    let variant = position.ruleset();
    if as_json {
        let (fen, winner) = (position.to_string(), side_name(*winner));
        let positions = claims.len();
        return json!({ "variant": variant.name(), "fen": fen, "winner": winner, "turns": turns, "positions": positions }).to_string();
    }
    let rules = own_definition(variant).map_or(String::new(), |definition| format!(" = {definition}"));
    let limit = if variant.family() == Family::NeutralKing { "the fifty-move rule" } else { "a move limit" };
    format!(
        "The proof holds, with {} positions.\nIn {variant}{rules}, from {position}, {winner} wins within {}, \
         unless {limit} comes first.",
        HumanCount(claims.len() as u64),
        in_turns(*turns)
    )
}

/// A line that says what was written.
pub fn written(path: &Path, positions: usize) -> String {
    let size = path.metadata().map_or(String::new(), |metadata| format!(", {}", DecimalBytes(metadata.len())));
    format!("Wrote {} ({} positions{size}).", path.display(), HumanCount(positions as u64))
}
