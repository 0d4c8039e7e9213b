//! Arguments that several subcommands take.

use std::io::BufRead;
use std::path::Path;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::error::ErrorKind;

use crate::engine::Engine;
use crate::game::{History, Position, Variant};
use crate::record;

/// Parses a variant's name, and lets clap list and complete the names.
pub fn variant_parser() -> impl TypedValueParser<Value = Variant> {
    PossibleValuesParser::new(Variant::ALL.iter().map(|variant| variant.name())).try_map(|name| name.parse::<Variant>())
}

pub fn threads_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Engine::MAX_THREADS as u64)
}

pub fn hash_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

/// Ends as clap does, for what it cannot check.
pub fn bad_usage(problem: String) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, problem + "\n").exit()
}

/// Opens a text file, or standard input for `-`.
pub fn open(path: &Path) -> anyhow::Result<impl BufRead + Send + use<>> {
    record::open(path).with_context(|| format!("cannot read {}", path.display()))
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// The game
    #[arg(long, default_value_t, value_parser = variant_parser(), ignore_case = true)]
    pub variant: Variant,
}

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    pub variant: VariantArg,
    /// The position [default: the start]
    #[arg(long)]
    pub fen: Option<String>,
    /// Turns to play from it first, such as "b1b4 c3d2,b5a4"
    #[arg(long)]
    pub moves: Option<String>,
}

impl PositionArgs {
    pub fn game(&self) -> anyhow::Result<History> {
        let variant = self.variant.variant;
        let start = self.fen.as_ref().map_or(Ok(variant.start()), |fen| Position::from_fen(variant, fen));
        let start = start.with_context(|| format!("--fen is not a position of {variant}"))?;
        record::play_moves(start, self.moves.as_deref().unwrap_or_default()).context("--moves")
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct EngineArgs {
    /// Threads to search with
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = threads_parser())]
    pub threads: usize,
    /// Size of the transposition table in megabytes
    #[arg(long, default_value_t = Engine::DEFAULT_HASH, value_name = "MB", value_parser = hash_parser())]
    pub hash: usize,
}
