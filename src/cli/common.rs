//! Arguments that several subcommands take.

use std::ffi::OsStr;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::{PossibleValue, RangedU64ValueParser, StringValueParser, TypedValueParser};
use clap::{Arg, Command};
use encoding_rs::Encoding;

use super::files::{Named, keep_apart};
use super::streams::{bad_usage, note};
use neutron::engine::Engine;
use neutron::engine::puzzles::variant_in;
use neutron::record::collection::GameFiles;
use neutron::record::{self, Listed, Numbering, Reader};
use neutron::rules::variants::Catalog;
use neutron::rules::{Color, History, Ruleset, Variant};

#[derive(Clone, Copy, clap::Args)]
pub struct MoveLimitArg {
    /// A Neutron game is drawn when the move number passes this; 0 means never [default: a game's MoveLimit tag, or 250]
    #[arg(long, value_name = "N")]
    move_limit: Option<u32>,
}

impl MoveLimitArg {
    pub fn apply(self, mut game: History) -> History {
        game.set_move_limit(self.move_limit.unwrap_or(game.move_limit()));
        game
    }
}

/// Lets clap list and complete the built-in names, and takes any, since a file may add more.
#[derive(Clone)]
pub struct VariantName;

impl TypedValueParser for VariantName {
    type Value = String;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Ruleset::built_in().map(|ruleset| PossibleValue::new(ruleset.name()))))
    }
}

pub fn threads_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Engine::MAX_THREADS as u64)
}

pub fn hash_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct EncodingArg {
    /// The input's encoding, such as latin1, which is PGN's standard one [default: UTF-8]
    #[arg(long, value_name = "LABEL")]
    #[arg(value_parser = |label: &str| Encoding::for_label_no_replacement(label.as_bytes()).ok_or("unknown encoding"))]
    encoding: Option<&'static Encoding>,
}

impl EncodingArg {
    /// Opens a text file, or standard input for `-`.
    pub fn open(self, path: &Path) -> anyhow::Result<impl BufRead + Send + use<>> {
        record::open(path, self.encoding).with_context(|| format!("cannot read {}", path.display()))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rank {
    /// Rank 1, unless a game is legal only the other way
    Auto,
    Bottom,
    Top,
}

#[derive(Clone, Copy, clap::Args)]
pub struct NumberingArg {
    /// The rank on which the text has White begin: the bottom one, rank 1, or the top one
    #[arg(long, value_enum, value_name = "RANK", default_value = "auto", ignore_case = true)]
    white_rank: Rank,
}

impl From<NumberingArg> for Numbering {
    fn from(arg: NumberingArg) -> Self {
        match arg.white_rank {
            Rank::Auto => Self::Either,
            Rank::Bottom => Self::Usual,
            Rank::Top => Self::Reversed,
        }
    }
}

/// How to read a file of games.
#[derive(clap::Args)]
pub struct RecordArgs {
    #[command(flatten)]
    pub variant: VariantArg,
    #[command(flatten)]
    numbering: NumberingArg,
    #[command(flatten)]
    encoding: EncodingArg,
}

/// Files of games as the library takes them. It is bad usage if the output goes to one of them.
pub fn game_files(
    files: Vec<PathBuf>,
    variant: &VariantArg,
    numbering: NumberingArg,
    encoding: EncodingArg,
) -> GameFiles {
    let inputs = files.iter().map(|path| ("the input", Some(path.as_path()))).chain([variant.catalog.file()]);
    keep_apart(&Vec::from_iter(inputs), &[]);
    let (variant_path, encoding) =
        (variant.catalog.variant_path.clone(), encoding.encoding.map(|known| known.name().to_owned()));
    GameFiles { files, variant_path, white_rank: numbering.into(), encoding }
}

impl RecordArgs {
    pub fn game_files(&self, files: Vec<PathBuf>) -> GameFiles {
        game_files(files, &self.variant, self.numbering, self.encoding)
    }

    /// See [`VariantArg::follow`].
    pub fn follow(&mut self, path: Option<&PathBuf>) -> anyhow::Result<()> {
        self.variant.follow(path, self.numbering, self.encoding)
    }

    pub fn reader(&self, path: &Path) -> anyhow::Result<Reader<impl BufRead + use<>>> {
        let (variant, catalog) = self.variant.read()?;
        Ok(Reader::new(self.encoding.open(path)?, variant, &catalog, self.numbering.into()))
    }
}

/// Tells the user what the reader has had to assume about a position.
pub fn warn_about(listed: &Listed) {
    let place = if listed.line > 0 { format!("line {}", listed.line) } else { "--moves".to_owned() };
    listed.warnings.iter().for_each(|warning| note(format_args!("warning: {place}: {warning}")));
}

/// A puzzle names its game, since the boards of several games look alike.
pub fn ensure_variant(listed: &Listed, variant: Ruleset) -> anyhow::Result<()> {
    match listed.id.as_deref().and_then(variant_in).filter(|&named| named != variant.name()) {
        Some(other) => anyhow::bail!("line {}: this puzzle is of {other}; add --variant {other}", listed.line),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Side {
    White,
    Black,
}

impl From<Side> for Color {
    fn from(side: Side) -> Self {
        if matches!(side, Side::White) { Self::White } else { Self::Black }
    }
}

#[derive(clap::Args)]
pub struct CatalogArg {
    /// A TOML file of more variants
    #[arg(long, value_name = "FILE")]
    variant_path: Option<PathBuf>,
}

impl CatalogArg {
    pub fn read(&self) -> anyhow::Result<Catalog> {
        Ok(self.variant_path.as_deref().map(Catalog::read).transpose()?.unwrap_or_default())
    }

    pub fn file(&self) -> Named<'_> {
        ("--variant-path", self.variant_path.as_deref())
    }
}

/// A name that the catalog does not have is bad usage.
pub fn find(catalog: &Catalog, name: &str) -> Ruleset {
    let hint = if catalog.path().is_none() { "; --variant-path adds those of a file" } else { "" };
    catalog.find(name).unwrap_or_else(|error| bad_usage(format!("{error}{hint}")))
}

/// A variants file without `--variant` is likely to be a slip.
pub fn warn_if_unchosen(variant: Ruleset, catalog: &Catalog) {
    if catalog.path().is_some() && variant == Variant::default().into() {
        note(format!("warning: the game is {variant}; --variant chooses one of the file's"));
    }
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// The game [default: neutron]
    #[arg(long, value_parser = VariantName)]
    variant: Option<String>,
    #[arg(skip)]
    from_games: Option<Ruleset>,
    #[command(flatten)]
    pub catalog: CatalogArg,
}

impl VariantArg {
    pub fn read(&self) -> anyhow::Result<(Ruleset, Catalog)> {
        let catalog = self.catalog.read()?;
        let variant = self.variant.as_deref().map(|name| find(&catalog, name)).or(self.from_games);
        Ok((variant.unwrap_or(Variant::default().into()), catalog))
    }

    pub fn is_given(&self) -> bool {
        self.variant.is_some()
    }

    /// Makes the variant of a file's first sound game the default. A pipe is left alone, since it can be read only once.
    pub fn follow(
        &mut self,
        path: Option<&PathBuf>,
        numbering: NumberingArg,
        encoding: EncodingArg,
    ) -> anyhow::Result<()> {
        if let Some(path) = path.filter(|path| self.variant.is_none() && path.is_file()) {
            let (variant, catalog) = self.read()?;
            let mut games = Reader::new(encoding.open(path)?, variant, &catalog, numbering.into());
            self.from_games = games.find_map(Result::ok).map(|game| game.start.ruleset());
        }
        Ok(())
    }

    /// As [`Self::read`], where nothing else can name a game.
    pub fn read_only_game(&self) -> anyhow::Result<(Ruleset, Catalog)> {
        let (variant, catalog) = self.read()?;
        warn_if_unchosen(variant, &catalog);
        Ok((variant, catalog))
    }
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
        let variant = self.variant.read_only_game()?.0;
        let start = variant.position_or_start(self.fen.as_deref());
        let start = start.with_context(|| format!("--fen is not a position of {variant}"))?;
        let listed = Listed::from_moves(start, self.moves.as_deref().unwrap_or_default()).context("--moves")?;
        warn_about(&listed);
        Ok(listed.game)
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
